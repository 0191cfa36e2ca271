"""The evaluator alone, on the model-labelled claims of the text files here.

A line holds a label, a claim and its premises, with ;; between. T is true, F is false, and N has no model:
its premises conflict, or a side never has a value.
"""

import json
from pathlib import Path

import pytest

from derivations.evaluate import Effort, examine
from derivations.read.claims import read_claim

HERE = Path(__file__).parent


def _rows():
    for line in (line for path in sorted(HERE.glob("*.txt")) for line in path.read_text().splitlines()):
        if line and not line.startswith("#"):
            label, claim, *assume = line.split(" ;; ")
            yield label, claim, assume
    # The tests of `verify` run the true ones of these through the evaluator too.
    for line in (HERE.parents[1] / "claims" / "labelled.jsonl").read_text().splitlines():
        if not (row := json.loads(line))["holds"]:
            yield "F", row["claim"], row["assume"]


def labelled(wanted):
    return pytest.mark.parametrize(("claim", "assume"), [row[1:] for row in _rows() if row[0] == wanted])


def evidence(claim, *assume, effort=Effort.SEARCH, tame=False):
    return examine(read_claim(claim, assume), effort, tame)


@labelled("T")
def test_a_true_claim_has_a_model_and_never_disagrees(claim, assume):
    for effort in Effort.CONFIRM, Effort.SEARCH:
        found = evidence(claim, *assume, effort=effort)
        assert (found.has_model, found.agreed > 0, found.disagreed) == (True, True, False)
    assert not evidence(claim, *assume, effort=Effort.GLANCE).disagreed


@labelled("F")
def test_a_false_claim_has_a_counterexample(claim, assume):
    assert evidence(claim, *assume).counterexample


@labelled("N")
def test_conflicting_premises_and_undefined_sides_have_no_model(claim, assume):
    for effort in Effort:
        found = evidence(claim, *assume, effort=effort)
        assert not found.has_model
        assert found.reason
