"""Each rule on goals, called directly as a careless tactic might call it."""

from contextlib import suppress

import pytest

from derivations.errors import IllegalRuleError
from derivations.kernel.core.record import Meter
from derivations.kernel.proof.goals import RULES
from derivations.kernel.proof.obligations import Obligation
from derivations.tactics.search import find_proof

from .cases import FIRST_PREMISE, THE_GOAL, case_files
from .referee import GIVING_UP, read

CALLS = {name: kinds for file in case_files() for name, kinds in file.get("CALLS", {}).items()}


def _argument(argument, line):
    premises = line.split(";;")[1:]
    if argument is FIRST_PREMISE:
        return read(line).premises[0].statement
    if argument is THE_GOAL:
        return read(line).statement.left
    if type(argument) is tuple:
        return tuple(_argument(item, line) for item in argument)
    if isinstance(argument, str) and argument.startswith("$$"):
        return read(";;".join([argument[2:], *premises])).statement
    if isinstance(argument, str) and argument.startswith("$"):
        return read(";;".join([f"{argument[1:]} = 0", *premises])).statement.left
    return argument


def _goal(line, work=5_000):
    (goal,) = Obligation(read(line), Meter(work)).goals()
    return goal


def _apply(name, line, *arguments):
    return RULES[name](_goal(line), *(_argument(argument, line) for argument in arguments))


def _is_finished(reduction):
    with suppress(*GIVING_UP):
        return all(find_proof(subgoal, with_sympy=False) for subgoal in reduction.subgoals)
    return False


def _calls(kind):
    calls = [(name, call) for name, kinds in CALLS.items() for call in kinds.get(kind, ())]
    return pytest.mark.parametrize(
        ("name", "call"), calls, ids=[f"{name}: {call[0]}" for name, call in calls]
    )


@pytest.mark.parametrize("name", sorted(RULES))
def test_each_rule_has_a_legal_call_and_a_wrong_twin(name):
    assert CALLS[name]["legal"]
    assert CALLS[name]["futile" if name == "simplify" else "illegal"]


@_calls("legal")
def test_a_legal_call_leads_to_a_proof(name, call):
    assert _is_finished(_apply(name, *call))


@_calls("illegal")
def test_an_illegal_call_is_refused(name, call):
    with pytest.raises(IllegalRuleError):
        _apply(name, *call)


@_calls("futile")
def test_no_call_helps_a_false_claim(name, call):
    assert not _is_finished(_apply(name, *call))
