"""What is offered on a page can be pasted as it stands, and the step is then proved."""

import json
import random
import re

import pytest

from derivations.explain.rewording import Rewording, Splice


def applied(text, fix):
    lines = text.splitlines(keepends=True)
    ends = (fix.line, fix.column), (fix.end_line, fix.end_column)
    start, end = (len("".join(lines[: line - 1])) + column - 1 for line, column in ends)
    return text[:start] + fix.text + text[end:]


def refuted(steps):
    return next(step for step in steps if step.verdict == "refuted")


MACROS = r"$\newcommand{\sq}[1]{\left(#1\right)^2} \newcommand{\half}{\frac{1}{2}} \newcommand{\al}{\alpha}$"


@pytest.mark.parametrize(
    ("formula", "wrong", "right"),
    [
        (r"(a - b)^2 = a^2 @ 2ab + b^2", "+", "-"),
        (r"a^2 - 2ab + b^2 = \left( a @ b \right)^2", "+", "-"),
        (r"a^2 - 2ab + b^2 = \sq{a @ b}", "+", "-"),
        (r"\frac{d}{dx} x^3 = 3 x^{@}", "3", "2"),
        (r"\frac{d}{dx} \frac{x^2}{2} = x@", "^{2}", ""),
        (r"\frac{d}{dx} \cos x = @\sin x", "", "-"),
        (r"\int_0^1 x y \, dx = \frac1@ y", "4", "2"),
        (r"\int_0^1 x^3 y \, dx = @ y", r"\half", r"\frac{1}{4}"),
        (r"\frac{n (n + 1)}{2} = \sum\limits_{k=@}^n k^2 / k", "2", "1"),
        (r"\frac{d}{dx} e^{\al x} = @e^{\al x} \cdot 1", "", r"\al "),
        (r"x (y + z) = xy + xz@", " + xz^2", ""),
        (r"(a + b)^2 = a^2 + b^2@", "", " + 2 a b"),
        ("\\begin{aligned} (a - b)^2 &= a^2 + b^2 \\\\\n &\\quad @ 2ab \\label{x} \\end{aligned}", "+", "-"),
        (r"(x + 1)^2 @ x^2 + 2x", r"\leq", r"\ge"),
    ],
)
def test_the_first_fix_is_the_smallest_edit_of_the_source(check, formula, wrong, right):
    page = f"{MACROS}\n\nHence\n$$ {formula} $$\n"
    slipped = page.replace("@", wrong)
    assert applied(slipped, refuted(check(slipped)).fixes[0]) == page.replace("@", right)


def test_a_slip_that_was_copied_is_mended_in_each_place(check):
    page = (
        "Let $Q \\in \\mathbb{R}^{n \\times n}$ be symmetric. Then\n"
        "$$ x^\\top Q x + 2 x^\\top Q c + c^\\top Q c = (x - c)^\\top Q (x - c) $$\n"
    )
    step = refuted(check(page))
    assert step.hints[0].startswith("with `+` in place of `-` here, in both places, the step is proved")
    assert applied(page, step.fixes[0]) == page.replace("-", "+")


@pytest.mark.parametrize(
    ("source", "splices", "words"),
    [
        ("a^z b", [(2, 2, "{-"), (3, 3, "}")], "with `{-z}` in place of `z`"),
        ("2 x + y", [(2, 2, "("), (7, 7, ")")], "with `(x + y)` in place of `x + y`"),
        (
            r"1 + \frac{a b}{c}",
            [(11, 12, "}{"), (13, 15, " ")],
            r"with `\frac{a}{b c}` in place of `\frac{a b}{c}`",
        ),
        ("a - b", [(0, 0, "-"), (2, 3, "+")], "with `-` added and with `+` in place of `-`"),
    ],
)
def test_half_a_pair_of_brackets_is_never_named_as_a_change(source, splices, words):
    assert Rewording(source, tuple(Splice(*it) for it in splices)).words("") == words


def test_a_side_that_the_step_before_vouches_for_is_left_alone(check):
    page = "$$\n2 (x + y)\n= 2x + 2y\n= 2 (x - y)\n$$\n"
    assert [fix.line for fix in refuted(check(page)).fixes] == [4]


def test_a_side_that_the_next_step_goes_on_from_is_left_alone(check):
    page = "Hence\n$$\nf(x) + g(y)\n= 2 (x - y)\n= 2x + 2y\n= y + 2x + y\n$$\n"
    step = refuted(check(page))
    assert applied(page, step.fixes[0]) == page.replace("-", "+")
    assert "on line 4" in step.hints[0]


FORMATS = {
    "markdown": "> So\n> $$\n> (a + b)^2 =\n> a^2 @ 2ab + b^2\n> $$\n",
    "latex": "\\begin{align}\n(a + b)^2 &= a^2 % not -\n  @ 2ab + b^2\n\\end{align}\n",
    "rst": "So\n\n.. math::\n\n   (a + b)^2 = a^2\n   @ 2ab + b^2\n",
    "text": "𝛼 é \\[ (a + b)^2 = a^2 @ 2ab + b^2 \\]\n",
}


@pytest.mark.parametrize("format", FORMATS)
def test_a_fix_is_placed_in_the_file_and_not_in_the_formula(check, format):
    page = FORMATS[format].replace("@", "-")
    assert applied(page, refuted(check(page, format)).fixes[0]) == FORMATS[format].replace("@", "+")


def test_a_fix_counts_its_lines_within_the_cell(check):
    cells = ["Words\n\nand more", "So\n$$ (a + b)^2 = a^2 - 2ab + b^2 $$"]
    notebook = json.dumps({"cells": [{"cell_type": "markdown", "source": cell} for cell in cells]})
    assert applied(cells[1], refuted(check(notebook, "notebook")).fixes[0]) == cells[1].replace("-", "+")


TRUE = [
    r"(x + 2 y)^2 - x^2 = x^2 + 4 x y + 4 y^2 - x^2 = 4 y \left( x + y \right)",
    r"\sum_{i=1}^n (x_i - m)^2 = \sum_{i=1}^n x_i^2 - 2 m \sum_{i=1}^n x_i + n m^2",
    r"\frac{d}{dx} \frac{1}{2} (a x - b)^2 = a \cdot (a x - b) = a^2 x - a b",
    r"\log \left( e^{-\frac{1}{2} z^2} e^{z + 1} \right) = - \frac{1}{2} z^2 + z + 1",
    r"\mathrm{E}[(X - c)^2] = \mathrm{E}[X^2 - 2 c X + c^2] = \mathrm{E}[X^2] - 2 c \, \mathrm{E}[X] + c^2",
    r"\frac{1}{x - 1} - \frac{1}{x + 1} = \frac{(x + 1) - (x - 1)}{x^2 - 1} = \frac{2}{x^2 - 1}",
]
SLIPS = [(" + ", " - "), (" - ", " + "), ("^2", "^3"), ("{1}{2}", "{1}{4}"), ("=1}^", "=2}^")]


def test_every_fix_for_a_planted_slip_proves_the_step_and_the_first_mostly_undoes_it(check):
    rng, undone = random.Random(0), []
    for chain in TRUE * 4:
        page = f"Hence\n$$ {chain} $$\n"
        spots = [(it, new) for old, new in SLIPS for it in re.finditer(re.escape(old), page)]
        found, new = rng.choice([spot for spot in spots if spot[0].start() > page.index(" = ")])
        slipped = page[: found.start()] + new + page[found.end() :]
        for place, step in enumerate(check(slipped)):
            assert all(check(applied(slipped, fix))[place].verdict == "proved" for fix in step.fixes)
            if step.verdict == "refuted":
                undone.append(bool(step.fixes) and applied(slipped, step.fixes[0]) == page)
    assert len(undone) >= 20
    assert sum(undone) >= 0.8 * len(undone)


UNSAID = [
    r"g = \nabla_x (x^\top A x) = (A + A^\top) x = 2 A x",
    r"v = \mathrm{Var}(X + Y) = \mathrm{Var}(X) + \mathrm{Var}(Y)",
    r"s = \sum_{i=1}^n \sum_{j=1}^n w_{ij} x_i = \sum_{i=1}^n \sum_{j=1}^n w_{ij} x_j",
    r"F = B A + c = B L v t + c",
    r"E = U + K + c = \frac12 k x^2 + \frac12 m v^2 + c",
    r"h = c + m k = c + k (\psi(a) - \ln b)",
    r"h = c + m k = c + k \frac{d}{da} \ln \Gamma(a)",
    r"y = c + r k = c + k \, (a \pm b)",
    r"y = c + T u = c + u",
]


def test_every_offered_premise_closes_its_step(check):
    offered = 0
    for chain in UNSAID:
        page = f"Hence\n\n$$ {chain} $$\n"
        for place, step in enumerate(check(page)):
            if step.assume:
                comments = "".join(f"<!-- assume: {premise} -->\n" for premise in step.assume)
                pasted = [it for it in check(comments + page) if it.line > len(step.assume)]
                assert pasted[place].verdict == "proved", step.assume
                offered += 1
    assert offered >= 6


@pytest.mark.parametrize("chain", [UNSAID[-1], r"u = c + K x_k = c + K x_{k + L}"])
def test_no_premise_only_strikes_out_a_factor_or_gives_a_name_by_itself(check, chain):
    assert not check(f"Hence\n$$ {chain} $$")[-1].assume
