"""On a page, what is not understood obeys only the laws that hold whatever it means."""

import pytest

from derivations.decide import prove
from derivations.read.claims import parse_text
from derivations.read.pages import Scope
from derivations.readings import settle
from derivations.terms.claim import Weight
from derivations.terms.nodes import Rel

QUATERNIONS = r"p, q \in \mathbb{H}"


def decided(equation, *others, hints=None):
    tree = parse_text(equation)
    scope = Scope([*map(parse_text, others), tree])
    return settle(
        lambda picks: scope.sides(*tree.parts, picks=picks, hints=hints),
        lambda reading: prove(scope.claim(Rel("=", *reading.terms), [], reading)),
    ).decision


@pytest.mark.parametrize(
    ("safe", "unsafe"),
    [
        ("2 p + q - p = q + p", "p q = q p"),
        ("p^2 = p p", "(p + q)^2 = p^2 + 2 p q + q^2"),
        ("p 2 q = 2 p q", "|p|^2 = p^2"),
        ("e^p + e^p = 2 e^p", "e^{p + q} = e^p e^q"),
        ("w + w = 2 w", r"\sqrt{w^2} = |w|"),
    ],
)
def test_a_letter_of_an_unknown_space_is_no_real_number(safe, unsafe):
    page = QUATERNIONS, "w = 2 p"
    assert decided(safe, *page).verdict == "proved"
    assert decided(unsafe, *page).verdict == "open"
    assert decided(unsafe).verdict == "proved"


def test_an_unknown_command_is_a_factor_only_on_a_condition():
    assert not decided(r"\foo x + 2 \foo x = 3 \foo x").conditions
    assert [condition.text for condition in decided(r"\foo x = x \foo").conditions] == [
        r"$\foo$ stands for a real number"
    ]


@pytest.mark.parametrize(
    "call", [r"\foo[3]{%s}", r"\foo[]{%s}", r"\foo[3](%s)", r"\foo[a][%s]", r"\foo{a}[b]{%s}"]
)
def test_what_follows_an_option_of_an_unknown_command_is_its_argument(call):
    assert decided(f"{call % '4 x'} = 4 {call % 'x'}").verdict != "proved"
    assert decided(f"{call % 'x'} + {call % 'x'} = 2 {call % 'x'}").verdict == "proved"


def test_a_root_with_an_empty_degree_is_a_square_root():
    assert decided(r"\sqrt[]{4 x^2} = 2 |x|").verdict == "proved"
    assert decided(r"\sqrt[]{4 x^2} = 4 |x|").verdict != "proved"


def test_a_page_can_state_the_base_of_its_logarithms():
    assert decided(r"\log 2^n = n").verdict == "open"
    found = decided(r"\log 2^n = n", hints={("log", "2"): Weight.STATED})
    assert found.verdict == "proved"
    assert not found.conditions
