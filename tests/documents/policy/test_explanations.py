"""Each kind of explanation wins where it should, and has a twin where it must not."""

import pytest

from derivations.decision import Verdict

# The page, then what takes the place of @ with the verdict of the last step.
TWINS = {
    "a premise that cannot hold": (r"Let $$ \sin^2 t + \cos^2 t = @ $$", {"u": "given", "3": "refuted"}),
    "another branch": (r"$$ w = (e^{i t})^{@} = e^{2 i t} e^{i \pi} $$", {"p": "open", "2": "refuted"}),
    "a second case": (
        r"$$ u \to 1 \Rightarrow y = (a+b)^2 \\ @ y = (a-b)^2 $$",
        {r"u \to 2 \Rightarrow": "open", "": "refuted"},
    ),
    "a mark on one letter": (r"Let $A^\dagger = A$. $$ C = @^\dagger = @ $$", {"A": "proved", "B": "open"}),
    "a name after an arrow": (
        r"$$ F(k) = (k+q)^2 $$ And $$ f(x) = x @ F(k) = (k-q)^2 $$",
        {r"\to": "open"},
    ),
    "a star between formulas in t": (r"$$ y = t @ t = t^3/6 $$", {"*": "proved", r"\cdot": "refuted"}),
    "a sign before an infinite bound": (
        r"$$ y = \int_{@\infty}^0 e^x dx = 1 $$",
        {"-": "proved", "—": "proved", "§": "open"},
    ),
    "a side after a zero": (
        r"Let $f(x) = x^3 - a x$. Then $$ f'(x) = 0 = 3x^2 @ a $$",
        {"-": "proved", "+": "refuted"},
    ),
    "an approximation that is only spoken of": (
        r"The approximate law follows: $$ S = \log(a b) = \log a @ \log b $$",
        {"+": "proved", "-": "refuted"},
    ),
    "a sign that is explained": (
        r"Here $b^x$ denotes the number $b$ @ $x$. $$ S = (a+c)^2 = a^2 + 2ac + c^2 $$",
        {"to the power": "proved", "xor": "open"},
    ),
    "a recurrence of a closed form": (
        r"The total $s_n = \sum_{k=1}^n x_k$ satisfies $$ s_n = s_{n-1} @ x_n $$",
        {"+": "proved", "-": "refuted"},
    ),
    "a law that the evaluator cannot build": (
        r"Let $y_i \sim \mathcal{N}(\mu, \sigma^2)$ be independent, and $m = \frac1n \sum_{i=1}^n y_i$."
        r"$$ S = E[\frac1n \sum_{i=1}^n (y_i - m)^2] = \frac1n E[\sum_{i=1}^n (y_i @ m)^2] $$",
        {"-": "proved", "+": "refuted"},
    ),
    "a sum over a set that words describe": (
        r"Let $J$ be the set of all good $x$. $$ S = \sum_{x \in J} (p(x) - q(x)) = "
        r"\sum_{x \in J} p(x) @ \sum_{x \in J} q(x) $$",
        {"-": "proved", "+": "refuted"},
    ),
    "a rational formula in a letter that may be complex": (
        r"We need $\operatorname{Re}(\sqrt{r - b})$. So $$ S = (b^2/4 - 0)/2 = b^2/@ $$",
        {"8": "proved", "2": "refuted"},
    ),
    "a decimal without its zero": (r"So $$ S = 1 - .524 = @ $$", {".476": "proved", ".376": "refuted"}),
    "a comma between thousands": (r"So $$ S = @ - 75^2 = 6075 $$", {"11,700": "open", "11700": "proved"}),
    "differentials": (r"So $$ S = @(XY) = (@X) Y + X (@Y) $$", {"d": "open", "c": "refuted"}),
    "a formula sheet": (r"$$ \cosh^2 u - \sinh^2 u = @ $$", {"1": "proved", "2": "refuted"}),
    "a constraint": (r"$$ x^2 + @ = 1 $$", {"y^2": "open", "2 - x^2": "refuted"}),
    "complex roots": (r"@ $$ r^2 + 1 = 0 $$", {"Solve": "given", "": "open"}),
    "numbers after a premise's words": (
        r"Suppose that we count: $$ 6 \cdot 7 = @ $$",
        {"42": "proved", "44": "refuted"},
    ),
    "a derivative after a premise's words": (
        r"Consider $$ \frac{d}{dt} t^4 = @ $$",
        {"4t^3": "proved", "3t^3": "refuted", "0": "given"},
    ),
    "an equation with a solution": (r"$$ 3^{x+1} = 3^x @ $$", {"+ 6": "open", r"\cdot 4": "refuted"}),
    "an equation with no solution but 0": (r"$$ (b^2/4 - 0)/2 = b^2/@ $$", {"8": "proved", "2": "refuted"}),
    "a law of known functions": (r"$$ \sin 2t = @ \sin t \cos t $$", {"2": "proved", "3": "refuted"}),
    "a polynomial equation": (r"$$ 3x - x^2 = x + @ $$", {"x": "open"}),
    "a rule of calculus": (
        r"$$ \frac{d}{dt} (f(t) g(t)) = f'(t) g(t) @ f(t) g'(t) $$",
        {"+": "proved", "-": "refuted"},
    ),
    "a differential equation": (r"$$ f''(t) = @ f(t) $$", {"-4": "open"}),
    "a name that is solved for": (
        "Let $a = x+y$ and $b = x-y$. Then\n\n$$ x = (a @ b)/2 $$",
        {"+": "proved", "-": "refuted"},
    ),
    "an approximation": ("@\n\n$$ S = (1+x)^n = 1 + nx $$", {"To first order,": "open", "So": "refuted"}),
    "a constant that absorbs a factor": (r"$$ m v = a t + C \\ v = \frac{a}{m} t + @ $$", {"C": "open"}),
    "a logarithm of e": (r"$$ S = \log e = \frac{1}{\ln @} $$", {"2": "proved", "3": "refuted"}),
    "a slope that is set to zero": (r"$$ \frac{d}{dx} (x^2 - 6x) = 2x - 6 = @ $$", {"0": "given"}),
    "a difference that is zero": (r"$$ D = (a+b)(a-b) - a^2 @ b^2 = 0 $$", {"+": "proved", "-": "refuted"}),
    "a lone result": (r"@ $$ V = n p (1 - p) $$", {"Let": "given", "Therefore": "open"}),
    "a percentage": (r"$$ \frac{5}{7} = @\% $$", {"71": "proved", "71.4": "proved", "75": "refuted"}),
    "a decimal": (r"$$ \sqrt{2} = @ $$", {"1.414": "proved", "1.415": "open", "1.514": "refuted"}),
    "a constant of integration": (
        r"$$ \int (2x+4)\,dx = (x+2)^2 + C = x^2 @ 4x + C $$",
        {"+": "proved", "-": "refuted"},
    ),
    "the variable of a proportionality": (
        r"$$ p(k \mid \lambda) = \frac{\lambda^k e^{-\lambda}}{k!} \propto \lambda^k e^{@\lambda} $$",
        {"-": "open", "": "refuted"},
    ),
    "a slip in a proportionality": (
        r"$$ p(t \mid y) \propto e^{-(t-y)^2} \propto e^{-t^2 @ 2ty} $$",
        {"+": "proved", "-": "refuted"},
    ),
    "a rival parametrisation": (
        r"$$ L = \mathcal{N}(0; 0, s) = \frac{1}{\sqrt{2\pi} @} $$",
        {r"\sqrt{s}": "proved", "s": "open", r"\sqrt{s^3}": "refuted"},
    ),
    "a symmetry of an unknown function": (
        r"The signal is even. $$ S = h(t) + g(-t) = h(t) @ g(t) $$",
        {"+": "open"},
    ),
    "a limit whose value is proved": (
        r"$$ g''(t) = \lim_{h \to 0} \frac{g(t+h) - 2 g(t) + g(t-h)}{@} $$",
        {"h^2": "proved", "h": "refuted"},
    ),
    "an integer": (r"$$ S = \lfloor c + 2 \rfloor - 1 = c @ 1 $$", {"+": "open"}),
    "an estimate": (
        r"$$ S = (\hat a + b)^2 = \hat a^2 @ 2 \hat a b + b^2 $$",
        {"+": "proved", "-": "refuted"},
    ),
    "an inequality": (r"$$ S = (p + 2q)^2 @ p^2 + q^2 $$", {r"\le": "refuted"}),
    "an inequality on a usual range": (r"$$ S = p^2 + 1 \le p + @ $$", {"1": "open"}),
    "an equation from a cited one": (
        "$$ y = e^{x/T}/c \\tag{1} $$\n\nLet $z = 1$. By (1),\n\n$$ x = T \\ln y + @ \\ln c $$",
        {"T": "proved", "": "refuted"},
    ),
    "an implication": (
        r"$$ \sum_{i=1}^n w_i (y_i - m) = 0 \Rightarrow m = \frac{\sum_{i=1}^n w_i y_i}{@} $$",
        {r"\sum_{i=1}^n w_i": "proved", "n": "refuted"},
    ),
}
CASES = {
    f"{name}: {at}": (text.replace("@", at), verdict)
    for name, (text, ways) in TWINS.items()
    for at, verdict in ways.items()
}


@pytest.mark.parametrize(("text", "verdict"), CASES.values(), ids=CASES)
def test_twins(check, text, verdict):
    assert check(text)[-1].verdict == verdict


def test_a_rounded_decimal_is_a_condition(check):
    assert check(r"$$ \frac{2}{3} = 0.667 $$").conditions(0) == ["$0.667$ is rounded"]


def test_an_offered_integer_closes_the_step(check):
    text = r"$$ S = \lfloor c + 2 \rfloor - 1 = c + 1 $$"
    (premise,) = check(text)[-1].assume
    assert check(f"<!-- assume: {premise} -->\n{text}")[-1].verdict in (Verdict.PROVED, Verdict.TESTED)


@pytest.mark.parametrize("step", [r"S = 2 f(x) = 2 g(x)", r"S = x \le y", r"S = a^\top = a"])
def test_an_offered_premise_is_not_the_step_in_disguise(check, step):
    last = check(f"Hence $$ {step} $$")[-1]
    assert (last.verdict, last.assume) == (Verdict.OPEN, ())


def test_what_rests_on_an_asserted_statement_is_not_outright(check):
    first, *_, last = check(r"""
        Recall that

        $$ E[XY] = E[X] E[Y] $$

        So

        $$ D = E[XY] - E[X] E[Y] + 1 = 1 $$""")
    assert (first.verdict, last.verdict, last.decision.outright) == (Verdict.OPEN, Verdict.PROVED, False)


@pytest.mark.parametrize(("first", "is_proved"), [("-t", True), ("t", False)])
def test_a_name_that_is_given_a_second_value_is_checked_against_the_first(check, first, is_proved):
    steps = check(rf"""
        $$ a = \sum_{{k=1}}^n w_k x_k - t $$

        $$ X = (x_0, x_1, \ldots, x_n), \quad W = (w_0, w_1, \ldots, w_n)^\top $$

        With $x_0 = 1$ and $w_0 = {first}$ in mind. The total in short:

        $$ a = X W $$""")
    assert steps[-1].verdict in ((Verdict.PROVED,) if is_proved else (Verdict.OPEN, Verdict.REFUTED))


@pytest.mark.parametrize(("words", "is_outright"), [(r"Let $\pi \in (0,1)$.", False), ("So", True)])
def test_a_range_for_pi_puts_the_constant_in_doubt(check, words, is_outright):
    assert check(words + r" $$ \cos(2\pi) = 1 $$")[-1].decision.outright is is_outright
