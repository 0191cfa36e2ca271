"""Whole claims through `verify`, from the lists in this folder. The claims are model-labelled."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from derivations import verify
from derivations.proving import prove
from derivations.terms.build import ONE, add, conjuncts, negation
from derivations.terms.nodes import Rel, Sym, Table
from derivations.terms.shapes import shape_of


def lines(name):
    text = Path(__file__).with_name(name).read_text(encoding="utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("#")]


def false_twin(statement):
    """An equation with 1 added to one side, or the opposite of an inequality."""
    link = conjuncts(statement)[-1]
    if link.op != "=":
        return negation(link)
    shape = shape_of(link.left)
    return Rel("=", add(link.left, Table(Sym("r"), Sym("c"), ONE, shape) if shape else ONE), link.right)


LABELLED = [
    json.loads(line) for path in sorted(Path(__file__).parent.glob("*.jsonl")) for line in lines(path.name)
]


@pytest.mark.parametrize("case", LABELLED, ids=lambda case: case["id"])
def test_labelled_claim(case):
    assert verify(case["claim"], assume=case["assume"]).verdict == ("proved" if case["holds"] else "refuted")


@pytest.mark.parametrize("line", lines("textbook.txt"), ids=lambda line: line[:60])
def test_textbook_claim_is_proved_and_its_twin_is_not(line):
    claim, *premises = line.split(" ;; ")
    result = verify(claim, assume=premises)
    assert result.verdict == "proved"
    twin = prove(replace(result.claim, statement=false_twin(result.claim.statement)), work=1500)
    assert twin.verdict == "open"
    assert "internal error" not in twin.reason, "the kernel proved it, and only the evaluator objected"


def meets(result, expected):
    """`expected` is "outright", "if" with words of a condition, "un" with a verdict, or those allowed."""
    if expected == "outright":
        return result.outright
    if expected.startswith("if "):
        words = expected.removeprefix("if ")
        return result.verdict == "proved" and any(words in condition.text for condition in result.conditions)
    if expected.startswith("un"):
        return result.verdict != expected.removeprefix("un")
    return result.verdict in expected.split()


@pytest.mark.parametrize("line", lines("conventions.txt") + lines("estimates.txt"), ids=lambda s: s[:70])
def test_claim_that_invites_a_wrong_verdict(line):
    expected, claim, *premises = line.split(" ;; ")
    result = verify(claim, assume=premises)
    assert meets(result, expected), result


def test_a_strict_inequality_with_a_tie_is_not_called_tested():
    entropy = r"-p \log p - (1 - p) \log(1 - p)"
    assert verify(rf"{entropy} < \log 2", assume=["0 < p < 1"]).verdict == "open"
    assert verify(rf"{entropy} < \log 3", assume=["0 < p < 1"]).verdict in ("tested", "proved")
