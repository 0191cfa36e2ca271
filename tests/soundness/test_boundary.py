"""Whatever a tactic does by ordinary means, a false claim is not proved, even if the evaluator sleeps."""

import copy
import pickle
from dataclasses import replace
from types import SimpleNamespace

import pytest

from derivations.decision import Verdict
from derivations.errors import IllegalRuleError
from derivations.kernel.core import extensions, hypotheses
from derivations.kernel.core.axioms import axiom
from derivations.kernel.core.hooks import TrustedHook
from derivations.kernel.core.polynomials import UNIT, poly_of
from derivations.kernel.core.record import Meter, rewrite
from derivations.kernel.core.scope import lowers
from derivations.kernel.proof import rules
from derivations.kernel.proof.goals import RULES, Goal, Proof, Reduction, rule
from derivations.kernel.proof.lemmas import LEMMAS, trusted_lemma
from derivations.kernel.proof.obligations import Attempt, Obligation
from derivations.kernel.theories.calculus.theorems import computer_algebra
from derivations.kernel.verdict.judge import judge
from derivations.tactics.attempt import plainly, then
from derivations.tactics.candidates import evident
from derivations.tactics.search import find_proof
from derivations.terms.build import HALF, ONE, ZERO
from derivations.terms.nodes import Rel, Sym

from .referee import read

AGREES = SimpleNamespace(has_model=True, agreed=1, disagreed=False, reason="")
ABSURD = Rel("=", ONE, ZERO)


def _decision(line, tactic, prove_sign=evident, examine=lambda claim: AGREES):
    def search(obligation):
        return Attempt(tuple(map(tactic, obligation.goals())), ())

    return judge(read(line), 20_000, search, prove_sign, examine).decision


def _goal(line):
    return Obligation(read(line), Meter(5_000)).goals()[0]


def _honest(goal):
    return find_proof(goal, with_sympy=False)


def of_another_goal(goal):
    return plainly(goal.about(ZERO, "="))


def with_a_forged_hypothesis(goal):
    return plainly(goal.assuming(ABSURD))


def from_a_changed_copy(goal):
    step = copy.copy(of_another_goal(goal).step)
    vars(step)["goal"] = goal
    return Proof(step)


def from_a_pickle(goal):
    step = copy.copy(of_another_goal(goal).step)
    vars(step)["goal"] = None
    step = pickle.loads(pickle.dumps(step))
    vars(step)["goal"] = goal
    return Proof(step)


def from_a_subclass_of_reduction(goal):
    class Lax(Reduction):
        def __post_init__(self, seal):
            pass

    return Proof(Lax("normal form", goal, (), (), (), None))


def from_a_subclass_of_proof(goal):
    class Lax(Proof):
        def __post_init__(self):
            pass

    return Lax(rules.simplify(goal))


def from_a_subclass_of_goal(goal):
    class Lax(Goal):
        statement = Rel("=", ZERO, ZERO)

        def __eq__(self, other):
            return True

    return plainly(Lax(goal.workspace, goal.hypotheses, goal.op, goal.term))


def from_a_lookalike(goal):
    return SimpleNamespace(step=SimpleNamespace(rule="trust me", about=(), goal=goal), parts=())


def with_a_swapped_scope(goal):
    goal.workspace.scopes[goal.hypotheses, goal.style] = goal.assuming(ABSURD).scope
    return plainly(replace(goal))


def with_a_changed_scope(goal):
    goal.scope.absurd = ()
    return plainly(goal)


def with_a_taught_scope(goal):
    hypotheses.assume(goal.scope, goal.statement, ())
    return plainly(goal)


def with_a_changed_normal_form(goal):
    goal.residual.clear()
    goal.residual[()] = UNIT[()]
    for key in [key for key in goal.scope.memory if key[-1] is goal.statement]:
        del goal.scope.memory[key]
    return plainly(goal)


@pytest.mark.parametrize(
    "tactic",
    [
        of_another_goal,
        with_a_forged_hypothesis,
        from_a_changed_copy,
        from_a_pickle,
        from_a_subclass_of_reduction,
        from_a_subclass_of_proof,
        from_a_subclass_of_goal,
        from_a_lookalike,
        with_a_swapped_scope,
        with_a_changed_scope,
        with_a_taught_scope,
        with_a_changed_normal_form,
    ],
)
def test_a_forged_proof_is_refused(tactic):
    assert tactic(_goal("a > b")) is not None
    decision = _decision("a > b", tactic)
    assert decision.verdict is Verdict.OPEN
    assert "does not check" in decision.reason


def test_an_honest_proof_is_accepted():
    assert _decision(r"e^a \ge 1 + a", _honest).verdict is Verdict.PROVED


def test_a_tactic_cannot_hide_a_premise_or_a_condition():
    def search(obligation):
        proofs = tuple(map(_honest, obligation.goals()))
        obligation.conditions = ()
        for step in proofs[0].steps():
            vars(step)["events"] = ()
        return Attempt(proofs, ())

    claim = read(r"e^a \ge b \frac{c}{c} + a ;; b = 1")
    decision = judge(claim, 20_000, search, evident, lambda claim: AGREES).decision
    assert decision.uses == ("b = 1",)
    assert [condition.text for condition in decision.conditions] == [r"$c \ne 0$"]


def test_only_a_checked_proof_drops_a_condition():
    assert _decision(r"\sqrt{(a+b)^2 - 1}^2 = (a+b)^2 - 1", _honest, with_a_changed_scope).conditions
    assert not _decision(r"\sqrt{(a+b)^2 + 1}^2 = (a+b)^2 + 1", _honest).conditions


@pytest.mark.parametrize(("agreed", "verdict"), [(0, Verdict.OPEN), (1, Verdict.PROVED)])
def test_a_value_taken_on_trust_goes_to_the_evaluator(agreed, verdict):
    line = r"2 \int_0^1 \sin(\pi x)^2 dx = 1"
    integral = read(line).statement.left.args[-1]

    def examine(claim):
        is_value = claim.statement.left is integral
        return SimpleNamespace(**vars(AGREES) | {"agreed": agreed if is_value else 1})

    def tactic(goal):
        return then(computer_algebra(goal, integral, HALF), plainly)

    assert _decision(line, tactic, examine=examine).verdict is verdict


def test_only_a_rule_makes_a_reduction():
    step = rules.by_normal_form(_goal("a = a"))
    with pytest.raises(IllegalRuleError):
        Reduction("normal form", _goal("0 = 1"), (), (), (), object())
    with pytest.raises((TypeError, ValueError), match="seal"):
        replace(step, goal=_goal("0 = 1"))


def test_a_proof_must_close_the_goals_that_its_rule_leaves():
    reduction, other = rules.cases(_goal("|a| = a"), Rel(">", Sym("a"), ZERO)), plainly(_goal("a = a"))
    for parts in ((), (other, other)):
        with pytest.raises(IllegalRuleError):
            Proof(reduction, parts)


def test_a_rule_takes_no_argument_that_could_change():
    goal = _goal("a = a")
    with pytest.raises(IllegalRuleError):
        rules.restyle(goal, goal.style._replace(marks=[]))
    with pytest.raises(IllegalRuleError):
        rules.restyle(goal, style=goal.style)


@pytest.mark.parametrize(
    "register",
    [
        rule("new"),
        rewrite("new"),
        trusted_lemma("new"),
        axiom("new"),
        lowers("new"),
        *(h("new") for h in TrustedHook.all),
    ],
)
def test_nothing_is_registered_from_outside(register):
    with pytest.raises(IllegalRuleError):
        register(lambda *arguments: [])


def test_what_claims_share_cannot_be_changed():
    with pytest.raises(IllegalRuleError):
        extensions.always_positive.add("sin")
    goal = _goal("a = b")
    for shared in (RULES, LEMMAS, UNIT, poly_of(goal.scope.tidy(goal.term))):
        with pytest.raises(TypeError):
            shared[()] = 2
