"""No line is shown unless the kernel proved it, or it joins lines that equal the sides of the step."""

import pytest

from derivations import verify
from derivations.explain.calculation.auditing import audited
from derivations.explain.calculation.composing import Composer
from derivations.explain.calculation.folding import Link
from derivations.explain.calculation.frames import frame_of
from derivations.read.claims import read_claim
from derivations.terms.packing import unpacked

LIMIT = [r"h \to 0"]


def passes(claim, lines, premises=()):
    """`lines` alternates sides and relations."""
    decision = verify(claim, premises).decision
    composer = Composer(proved := unpacked(decision.basis), decision)
    sides = [read_claim(f"{side} = 0", premises).statement.left for side in lines[::2]]
    links = [Link(sides[0], "", sides[0], "")]
    links += [Link(*row, "") for row in zip(sides, lines[1::2], sides[1:], strict=False)]
    return audited(links, proved.statement, composer.checker)


@pytest.mark.parametrize(
    ("claim", "true", "false"),
    [
        ("x + x = 2 x", ["x + x", "=", "x (1 + 1)", "=", "2 x"], ["x + x", "=", "3 x", "=", "2 x"]),
        (r"x^2 + 2 \ge 0", ["x^2 + 2", r"\ge", "2", ">", "0"], ["x^2 + 2", ">", "2", ">", "0"]),
        (r"x^2 + 2 \ge 0", ["x^2 + 2", r"\ge", "1", r"\ge", "0"], ["x^2 + 2", r"\ge", "3", r"\ge", "0"]),
        (r"x^2 \ge 0", ["x^2", r"\ge", "0"], ["x^2", ">", "0"]),
        (r"x^2 \ge 0", ["x^2", r"\ge", "-1"], ["x^2", r"\ge", "1"]),
    ],
)
def test_a_false_line_fails_though_the_ends_are_right(claim, true, false):
    assert passes(claim, true)
    assert not passes(claim, false)


def test_an_equation_with_a_remainder_is_not_read_backwards():
    assert passes("h = O(h)", ["h", "=", "2 h - h", "=", "O(h)"], LIMIT)
    assert not passes("h = O(h)", ["h", "=", "O(h^2)", "=", "O(h)"], LIMIT)


def test_a_line_carries_the_condition_that_the_kernel_needed():
    lines = passes(r"\log(x y) = \log(y x)", [r"\log(x y)", "=", r"\log x + \log y", "=", r"\log(y x)"])
    assert lines[1].conditions


def test_a_chain_that_fails_gives_way_to_the_step_itself(monkeypatch):
    def wishful(self, statement):
        left, right = statement.left, statement.right
        wrong = left.args[0]
        return [
            Link(left, "", left, ""),
            Link(left, "=", wrong, "wishful"),
            Link(wrong, "=", right, "wishful"),
        ]

    monkeypatch.setattr(Composer, "links", wishful)
    assert [line.latex for line in verify("x + x = 2 x").calculation.lines] == ["x + x", "2 x"]


def test_only_a_comparison_at_two_points_is_a_proportion():
    def relation(text):
        return frame_of(read_claim(text).statement).relation

    assert relation(r"f(x) g(\check{x}) = f(\check{x}) g(x)") == r"\propto"
    assert relation(r"f(x) g(\check{x}) = g(\check{x}) f(x)") == "="


def test_a_reading_is_a_line_only_if_that_line_is_proved(monkeypatch):
    claim = r"p(x \mid y) p(y) = p(y \mid x) p(x)"
    first, second, *_ = verify(claim).calculation.lines
    assert (first.latex, second.reason) == ("p(x|y) p(y)", "definition of conditional probability")

    monkeypatch.setattr("derivations.explain.calculation.wordings._is_proved_as_printed", lambda *_: False)
    first, *_ = verify(claim).calculation.lines
    assert (first.latex, first.reason) == (second.latex, "this is how $p(x|y) p(y)$ is read")
