"""An alarm is raised where no unstated context could explain a failure, and nowhere else."""

import pytest

from derivations.decision import Verdict

ERRORS = {
    "sign": (r"$$ S = (a - b)(a + b) = a^2 + b^2 $$", "`-` in place of `+`"),
    "exponent": (r"$$ S = a (a + b) = a^3 + ab $$", "`2` in place of `3`"),
    "factor": (r"$$ S = \frac{a + b}{2} = \frac{1}{4} a + \frac{b}{2} $$", "`2` in place of `4`"),
    "bound": (r"$$ S = \sum_{i=1}^n 2 x_i = 2 \sum_{i=2}^n x_i $$", "`1` in place of `2`"),
    "through a definition": (r"Let $u = a + b$. $$ S = u^2 - b^2 = a^2 - 2ab $$", "from line 1"),
    "mixed-up symbol": (r"$$ S = b^a c^{-a} e^c = (b/a)^a e^c $$", "`c` in place of `a`"),
    "dropped term": (r"$$ (a + b)^2 = a^2 + b^2 $$", "2 a b"),
    "two edits": (r"$$ S = \frac{a^2}{s^2} + \frac{b^2}{s^2} = (\frac{a}{s^2})^2 + (\frac{b}{s^2})^2 $$", ""),
    "stray index": (
        r"$$ S = 2 \sum_{i=1}^n a_i^2 + \sum_{j=1}^n b_j = \sum_{i=1}^n (2 a_i a_j + b_j) $$",
        "",
    ),
    "theorem against its proof": (
        "**Theorem:** $$ h = a + \\log b $$\n\n**Proof:** $$ h = \\log e^a - \\log b = a - \\log b $$",
        r"`-` in place of `+`",
    ),
}


@pytest.mark.parametrize("name", ERRORS)
def test_an_error_is_refuted_with_a_counterexample(check, name):
    text, repair = ERRORS[name]
    (step,) = (step for step in check(text) if step.verdict is Verdict.REFUTED)
    assert step.decision.counterexample.left != step.decision.counterexample.right
    assert repair in "".join(step.hints)


def test_the_side_that_its_neighbours_disagree_with_is_refuted(check):
    steps = check(r"$$ S = \frac{1}{Z(c)} x^a x^b = x^a x^b + x = \frac{x^{a+b}}{Z(c)} $$")
    assert steps.verdicts == "given refuted open"


def test_so_is_the_display_that_its_neighbours_disagree_with(check):
    steps = check(r"""
        $$ S = \frac{1}{Z(c)} x^a x^b $$
        Thus
        $$ S = x^a x^b + x $$
        and so
        $$ S = \frac{x^{a+b}}{Z(c)} $$""")
    assert steps.verdicts == "given refuted proved"


INNOCENT = {
    "a function that is defined anew": "Let $f(x) = x^2 + x$. Another is $$ f(t) = t^2 - t $$",
    "an unstated definition": r"$$ S = a P(X=1) = a p $$",
    "a derivative set to zero": r"$$ \frac{d}{dx} (x^2 - 4x) = 2x - 4 = 0 $$",
    "an equation to solve": r"Solve $$ (x+1)^2 = x^2 + 3x $$",
    "a system": r"$$ x + y = 3 \\ x - y = 1 $$",
    "a condition": r"$$ s_{ij} = s_{ji} $$",
    "an update": r"$$ w = 2g $$ $$ w = w - 2g $$",
    "a second example": "$$ f(x) = x^2 + x $$\n\nAnother is\n\n$$ f(x) = x^2 - x $$",
    "a list of exercises": "1. $$f(x) = x^2 + x$$\n2. $$f(x) = x^2 - x$$",
    "another case": r"If $a > 0$, then $$ g = h(y)/a, $$ and if $a < 0$, then $$ g = -h(y)/a $$",
    "a symmetric matrix": r"$$ g = (A + A^\top) x = 2 A x $$",
    "independence": r"$$ V = \mathrm{Var}(X + Y) = \mathrm{Var}(X) + \mathrm{Var}(Y) $$",
    "weights that sum to one": r"$$ S = \sum_{i=1}^n w_i (x_i + c) = \sum_{i=1}^n w_i x_i + c $$",
    "a bound for large x": r"$$ S = x + 1 \le x^2 + 1 $$",
    "another base": r"$$ -\log \frac12 = 1 $$",
    "terms left out": r"Ignoring constants, $$ L = -(x - m)^2 + 1 = 2xm - m^2 + 1 $$",
    "rounding on the way": r"$$ \frac{0.12 \cdot 0.37}{0.7} = 0.0636 $$",
    "broadcasting": r"Let $X \in \mathbb{R}^{n \times d}$ and $b \in \mathbb{R}^{1 \times d}$."
    " $$ H = X + b $$",
    "sizes that may agree": r"Let $A \in \mathbb{R}^{n \times p}$. $$ [A, A] \in \mathbb{R}^{n \times q} $$",
    "a start value": r"$$ S = \sum_{k=0}^n w_k = \sum_{k=1}^n w_k + 1 $$",
}


@pytest.mark.parametrize("name", INNOCENT)
def test_what_context_could_explain_raises_no_alarm(check, name):
    steps = check(INNOCENT[name])
    assert steps[-1].verdict in (Verdict.OPEN, Verdict.GIVEN)
    assert "refuted" not in steps.verdicts


def test_a_wrong_decimal_is_no_rounding(check):
    assert check(r"$$ \frac{0.12 \cdot 0.37}{0.7} = 0.0834 $$").verdicts == "refuted"


@pytest.mark.parametrize(("size", "verdict"), [("(n+1)", "given"), ("n", "refuted")])
def test_entries_are_counted_against_their_space(check, size, verdict):
    steps = check(rf"$$ X = (x_0, x_1, \ldots, x_n) \in \mathbb{{R}}^{{1 \times {size}}} $$")
    assert steps.verdicts == f"given {verdict}"


@pytest.mark.parametrize(("shape", "verdict"), [(r"3 \times 2", "proved"), (r"2 \times 3", "refuted")])
def test_factors_must_fit_their_declared_shapes(check, shape, verdict):
    declared = rf"Let $A \in \mathbb{{R}}^{{2 \times 3}}$ and $B \in \mathbb{{R}}^{{{shape}}}$. "
    assert check(declared + r"Then $$ (AB)^\top = B^\top A^\top $$").verdicts == verdict


def test_a_constant_may_hold_what_defines_the_variable(check):
    steps = check(r"""
        Let $\mathbf z = \mathbf W^\top \mathbf x$.
        $$ J = \mathbf z^\top \mathbf z - 2 \mathbf z^\top \mathbf W^\top \mathbf x + \mathbf x^\top \mathbf x
        = -\mathbf z^\top \mathbf z + \text{const} $$
    """)
    assert steps.verdicts == "given open"


def test_a_constant_does_not_swallow_the_first_term_of_a_sum(check):
    steps = check(r"""
        Let $z_i = w x_i$.
        $$ J = \sum_{i=1}^m z_i^2 + \text{const} = \sum_{i=2}^m w^2 x_i^2 + \text{const} $$
    """)
    assert "proved" not in steps.verdicts


@pytest.mark.parametrize(("sign", "verdict"), [("-", "proved"), ("+", "refuted")])
def test_what_was_derived_about_a_function_does_not_hide_a_slip(check, sign, verdict):
    steps = check(rf"""
        Let $s(a) = 1/(1 + e^{{-a}})$.
        $$ \frac{{d}}{{da}} s(a) = \frac{{e^{{-a}}}}{{(1 + e^{{-a}})^2}} = s(a) (1 - s(a)) $$
        $$ \tanh a = \frac{{e^a - e^{{-a}}}}{{e^a + e^{{-a}}}} = 2 s(2a) {sign} 1 $$
    """)
    assert steps[-1].verdict == verdict


def test_a_strict_inequality_whose_sides_tie_is_not_called_tested(check):
    page = r"Let $x_i > 1$. $$ G = \frac1n \sum_{i=1}^n \log x_i < \log(\frac{%d}{n} \sum_{i=1}^n x_i) $$"
    assert check(page % 1).verdicts.split()[-1] == "open"  # the sides are equal at n = 1
    assert check(page % 2).verdicts.split()[-1] in ("tested", "proved")
