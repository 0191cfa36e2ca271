"""The rules on readings, on made-up steps whose verdict under each reading is given."""

from typing import NamedTuple

import pytest

from derivations import Derivation
from derivations.decision import Condition, Decision, Verdict
from derivations.errors import ShapeError, UnsupportedError
from derivations.kernel.verdict.judge import CONTRADICTION
from derivations.read.context import CLAIM
from derivations.readings import MOST_READINGS, settle
from derivations.terms.claim import Option, Weight

PROVED, REFUTED, OPEN = (Decision(verdict) for verdict in (Verdict.PROVED, Verdict.REFUTED, Verdict.OPEN))
VOID = Decision(Verdict.OPEN, CONTRADICTION)
IF_POSITIVE = Decision(Verdict.PROVED, conditions=(Condition("x > 0", "sign"),))


class Read(NamedTuple):
    names: tuple
    choices: tuple


def reader(weight=Weight.PLAUSIBLE, topics="t", error=None, context=CLAIM, is_wider=False):
    def read(picks):
        made = []
        options = {t: (Option("a", f"{t} is a"), Option("b", f"{t} is b", weight, is_wider)) for t in topics}
        names = tuple(context.taking(picks).choose(made, topic, *options[topic]) for topic in topics)
        if error and "b" in names:
            raise error
        return Read(names, tuple(made))

    return read


def outcome(read, usual, other, fixed=None):
    decision = settle(read, lambda reading: other if reading.names[0] == "b" else usual, fixed).decision
    return decision.verdict, [condition.text for condition in decision.conditions]


@pytest.mark.parametrize(
    ("weight", "usual", "other", "expected"),
    [
        (Weight.PLAUSIBLE, PROVED, PROVED, ("proved", [])),
        (Weight.PLAUSIBLE, PROVED, REFUTED, ("proved", ["t is a"])),
        (Weight.PLAUSIBLE, PROVED, IF_POSITIVE, ("proved", ["t is a"])),
        (Weight.PLAUSIBLE, PROVED, VOID, ("proved", [])),
        (Weight.PLAUSIBLE, VOID, PROVED, ("proved", [])),
        (Weight.PLAUSIBLE, REFUTED, REFUTED, ("refuted", [])),
        (Weight.PLAUSIBLE, REFUTED, OPEN, ("open", [])),
        (Weight.PLAUSIBLE, REFUTED, VOID, ("refuted", [])),
        (Weight.REMOTE, PROVED, REFUTED, ("proved", [])),
        (Weight.REMOTE, REFUTED, PROVED, ("proved", ["t is b"])),
        (Weight.FAINT, REFUTED, PROVED, ("open", [])),
        (Weight.FAINT, REFUTED, OPEN, ("refuted", [])),
        (Weight.NONE, REFUTED, PROVED, ("refuted", [])),
        (Weight.STATED, PROVED, REFUTED, ("refuted", [])),
    ],
)
def test_the_verdict_follows_from_those_under_each_reading(weight, usual, other, expected):
    assert outcome(reader(weight), usual, other) == expected


def test_a_rival_that_is_not_understood_counts_and_one_that_is_ill_shaped_does_not():
    unread, ill_shaped = reader(error=UnsupportedError("?")), reader(error=ShapeError("?"))
    assert outcome(unread, PROVED, None) == ("proved", ["t is a"])
    assert outcome(unread, REFUTED, None) == ("open", [])
    assert outcome(ill_shaped, PROVED, None) == ("proved", [])
    assert outcome(ill_shaped, REFUTED, None) == ("refuted", [])


def test_a_wider_rival_fails_with_the_usual_reading():
    assert outcome(reader(is_wider=True), REFUTED, OPEN) == ("refuted", [])


def test_only_the_options_that_matter_are_named():
    assert outcome(reader(topics="tu"), PROVED, REFUTED) == ("proved", ["t is a"])


def test_a_chain_keeps_the_reading_that_an_earlier_step_needed():
    assert outcome(reader(), REFUTED, PROVED, {"t": "a"}) == ("open", [])
    assert outcome(reader(), REFUTED, PROVED, {"t": "b"}) == ("proved", ["t is b"])


def test_a_script_may_not_read_one_side_in_two_ways():
    def verdicts(last):
        chain = Derivation("Half")
        chain.start(r"\frac{g}{2}")
        return [chain.equals(side).result.verdict for side in ("1/2g", last)]

    assert verdicts("0.5 g") == ["proved", "proved"]
    assert verdicts(r"\frac{1}{2g}") == ["proved", "open"]


def test_what_the_text_states_is_no_condition():
    read = reader(Weight.NONE, context=CLAIM.hinted({("t", "b"): Weight.STATED}))
    assert outcome(read, REFUTED, PROVED) == ("proved", [])


def test_a_special_case_of_what_the_text_suggests_gives_no_proof():
    context = CLAIM.hinted({("t", "b"): Weight.PLAUSIBLE})
    assert outcome(reader(context=context, is_wider=True), PROVED, REFUTED) == ("open", [])
    assert outcome(reader(context=context), PROVED, REFUTED) == ("proved", ["t is a"])


def test_too_many_readings_refute_nothing():
    assert outcome(reader(topics="tuvwxyz"[: MOST_READINGS.bit_length()]), REFUTED, REFUTED) == ("open", [])
