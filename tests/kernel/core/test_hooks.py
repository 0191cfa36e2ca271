"""How theories register, and that the manual can say what each registration is."""

import subprocess
import sys

import pytest

from derivations.kernel.core import hooks
from derivations.kernel.core.elaboration import restates
from derivations.kernel.core.hooks import EARLY, Hook, TrustedHook
from derivations.kernel.core.record import Meter
from derivations.kernel.core.scope import lowers
from derivations.kernel.proof.obligations import Obligation
from derivations.read.claims import read_claim


def test_handlers_are_tried_by_rank_until_one_answers():
    hook = Hook()
    hook("exp", "log")(lambda x: "usual")
    hook("exp", rank=EARLY)(lambda x: "early" if x else None)
    assert [hook.first(kind, x) for kind, x in (("exp", 1), ("exp", 0), ("log", 1), ("sin", 1))] == [
        "early",
        "usual",
        "usual",
        None,
    ]


def test_a_theory_can_restate_the_claim_and_the_premises_differently(monkeypatch):
    monkeypatch.setattr(hooks, "_is_open", True)
    monkeypatch.setattr(restates, "_entries", [])
    monkeypatch.setattr(restates, "_by_kind", {})
    restates()(lambda elaborator, statement, is_claim: statement.but(op=">" if is_claim else ">="))
    (goal,) = Obligation(read_claim(r"a \ge 0", ["b > 0"]), Meter(1000)).goals()
    assert (goal.op, [hypothesis.statement.op for hypothesis in goal.hypotheses]) == (">", [">="])


@pytest.mark.parametrize(
    "hook", [hook for hook in TrustedHook.all if hook is not lowers], ids=lambda h: h.title
)
def test_each_handler_states_its_law(hook):
    assert [handler.__qualname__ for handler, _ in hook if not handler.__doc__] == []


def test_any_part_of_the_kernel_loads_every_theory():
    code = "from derivations.kernel.core.record import REWRITES; assert 'Pythagoras' in REWRITES"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
