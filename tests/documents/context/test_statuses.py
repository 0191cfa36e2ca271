"""A fact holds as far as the page says it: if it is asserted, at its point, and under its conditions."""

import pytest

from derivations.decision import Verdict

USE = "\n\nNow $$ S = f(a) + c = b + c $$"


@pytest.mark.parametrize(
    "words",
    [
        "One might think that @.",
        "It is tempting to write @.",
        "It is not true that @.",
        "A common mistake is @.",
        "Some write @, which is wrong.",
        "Some write @. This is false.",
        "Note that @ does not hold.",
        "We cannot conclude that @.",
        "Is @?",
        "Students often believe that @.",
        "Beware: @ is a myth.",
        "A student wrote @.",
        "We ask whether @.",
        "We conjecture that @.",
        "Show that @.",
        "We have $c = d$ if and only if @.",
        "Suppose, for contradiction, that @. Then $0 = 1$, which is absurd.",
        "常见的错误是 @。",
    ],
)
def test_what_is_not_asserted_is_no_fact(check, words):
    assert check(words.replace("@", "$f(a) = b$") + USE)[-1].verdict is not Verdict.PROVED


@pytest.mark.parametrize(
    "words",
    [
        "We know that @.",
        "One might think that $f(a) = 0$, but in fact @.",
        "Let @. Is $c = 0$?",
        "Let @. The claim $c = 0$ is false.",
        "The false positive rate obeys @.",
    ],
)
def test_what_is_asserted_beside_a_denial_is_a_fact(check, words):
    assert check(words.replace("@", "$f(a) = b$") + USE)[-1].verdict is Verdict.PROVED


SUM = r"$$ S = \sum_{j=1}^n y_j p_j = \sum_{j=1}^n p_j $$"
# Each page is true with the first of its two fillings, and false with the second.
TWINS = {
    "for all": (r"For @ $x$, $f(-x) = f(x)$. $$ S = f(-a) + f(a) = 2f(a) $$", "all", "some"),
    "a descent": (
        r"Assume that for all $x, y$, $$ f(y) \le f(x) + L (y-x)^2 $$"
        r" Then $$ S = f(x - h) \le f(x) @ L h^2 $$",
        "+",
        "-",
    ),
    "a quantifier sign": (
        r"Let $$ f(x+y) = f(x) + f(y) \quad @ $$ So $$ S = f(a+1) = f(a) + f(1) $$",
        r"\forall x, y",
        r"\text{for some } x, y",
    ),
    "all of some": (r"Let $f(x) \ge 1$ for all $x@$. $$ S = f(-2) + 1 \ge 2 $$", "", "> 0"),
    "an odd function": (r"Let $f$ be an @ function. $$ S = f(-a) + 2f(a) = f(a) $$", "odd", "even"),
    "a bare fixed point": (r"Since $g(c) = c$, $$ S = g(@) + 1 = @ + 1 $$", "c", "x"),
    "a meeting": (r"The curves meet where $f(x) = x^2$. $$ S = f(@) + 1 = @^2 + 1 $$", "x", "b"),
    "an alternative": (r"Let $b = 0$ @ $a = 1$. $$ S = (b + a)^2 = a^2 $$", "and", "or"),
    "a sign afterwards": (r"$$ S = \sqrt{x^2} = x, $$ where $x @ 0$.", ">", "<"),
    "no symmetry": (
        r"Let $\Sigma$ be a @ matrix. $$ S = a^\top \Sigma b = b^\top \Sigma a $$",
        "square",
        "non-symmetric",
    ),
    "no mean": (r"Let $\bar{x}$ be the @. $$ S = \sum_{i=1}^n (x_i - \bar{x}) = 0 $$", "average", "median"),
    "independent": (
        r"Let $X$ and $Y$ be @. $$ S = E[XY] = E[X] E[Y] $$",
        "independent",
        "independent given $Z$",
    ),
    "uncorrelated": (
        r"If $X$ and $Y$ are @, $$ S = E[X^2 Y] = E[X^2] E[Y] $$",
        "independent",
        "uncorrelated",
    ),
    "a hypothesis": (r"The induction hypothesis is $S_k = k^2$. So $$ T = S_@ + 1 = @^2 + 1 $$", "k", "m"),
    "it holds": (r"Suppose it holds for $n = k$: $S_k = k^2$. So $$ T = S_@ + 1 = @^2 + 1 $$", "k", "m"),
    "only one": (f"@ $y_k = 1$. {SUM}", "Let", "Only"),
    "an index": (f"Let $k$ be @ index, and $y_k = 1$. {SUM}", "any", "the largest"),
    "a value outside the domain": (r"Let $x = @$. $$ S = \log x^2 = 2 \log x $$", "2", "-1"),
    "a fixed point": (r"Let $c$ be the fixed point, so $g(c) = c$. $$ S = g(@) - 1 = @ - 1 $$", "c", "x"),
    "there is": (r"There is a $c$ with $g(c) = 2c$. $$ S = g(@) - 1 = 2@ - 1 $$", "c", "x"),
    "for some": (r"We have $g(c) = c^2$ for @ $c$. $$ S = g(3) + 1 = 10 $$", "all", "some"),
    "one class": (f"For @ class $k$ we have $y_k = 1$. {SUM}", "every", "the true"),
    "one index": (f"We know $y_k = 1$ for @ $k$. {SUM}", "each", "some"),
    "one bound": (r"We know $y_k > 0$ for @ $k$. $$ S = |y_1 y_2| + 1 \ge 1 + y_1 y_2 > 1 $$", "all", "some"),
    "an induction": (r"By induction, assume that $S_k = k^2$. Then $$ T = S_@ + 1 = @^2 + 1 $$", "k", "m"),
    "the next step": (
        r"**Proof.** Suppose $$ S_k = k^2. $$ Then $$ T = S_@ + 1 = @^2 + 1 $$",
        "k",
        "{(k+1)}",
    ),
    "a solution": (r"Solve $f(x) = 2x$. $$ S = f(@) + 1 = 2@ + 1 $$", "x", "t"),
    "what a sign gave": (r"Let $x > 0$. So $$ f(x) = |x| = x. $$ Now $$ S = f(@) + 1 = @ + 1 $$", "x", "-2"),
    "a series": (
        r"$$ G(r) = \sum_{k=0}^\infty r^k = \frac{1}{1-r} $$ So $$ S = G(@) = \frac{1}{1-@} $$",
        "0.5",
        "3",
    ),
    "a root": (r"$$ \sqrt{x^2} = x $$ Now let $x = @$. $$ S = \sqrt{x^2} + 1 = @ + 1 $$", "3", "-3"),
    "a range": (r"Let $f(x) = x$ for $x > 0$. Now $$ S = f(@) + 1 = @ + 1 $$", "2", "-2"),
    "a sign": (r"Let $x @ 0$. $$ S = \sqrt{x^2} + 1 = x + 1 $$", ">", "<"),
    "a sign in words": (r"Let $x$ be @. $$ S = \sqrt{x^2} + 1 = x + 1 $$", "positive", "negative"),
    "a sign through a name": (r"Let $x = @t^2 - 1$. $$ S = \sqrt{x^2} + c = x + c $$", "2 + ", "-"),
    "a domain": (r"Let $x @ 0$. $$ S = \log x^2 = 2 \log x $$", ">", "<"),
    "a whole law": (r"$$ S = \sum_{x=0}^{@} \mathrm{Poiss}(x; 3) = 1 $$", r"\infty", "3"),
    "a whole line": (r"$$ S = \int_{@}^\infty p(x) \, dx = 1 $$", r"-\infty", "0"),
    "deep definitions": (
        r"Let $a = 2w$, $b = 2a$, $c = 2b$, $g = 2c$, $h = 2g$ and $r = 2h$."
        r" $$ D = \frac{\partial}{\partial w} (r + 1) = @ $$",
        "64",
        "0",
    ),
    "a limit": (r"Let $h = 1/n$. $$ L = \lim_{n \to \infty} \frac{1}{nh} = @ $$", "1", "0"),
    "a hidden parameter": (
        r"Let $f(x) = ax$. $$ D = \frac{\partial}{\partial a} (f(2) + 1) = @ $$",
        "2",
        "0",
    ),
    "noise": (
        r"Let $r$ be random and $z = m + r$. $$ D = \frac{\partial}{\partial m} z^2 = @ $$",
        "2z",
        "0",
    ),
    "functions of": (
        r"Let $u$ and $v$ be smooth functions of $x$."
        r" $$ D = \frac{\partial}{\partial x}(uv) = u \frac{\partial v}{\partial x} @ $$",
        r"+ v \frac{\partial u}{\partial x}",
        "",
    ),
    "negative": (r"For negative $x$, $$ y = \sqrt{x^2} = @x $$", "-", ""),
    "no sign": (r"There are the @ $x$. $$ y = |x| = -x $$", "negative numbers", "negative samples"),
    "not": (r"Here $x$ is @ negative. $$ y = |x| = -x $$", "", "not"),
    "idempotent": (r"The matrix $H$ is idempotent, so $$ V = H^2 + H = @H $$", "2", "3"),
    "logistic": (r"Let $\sigma$ be the logistic function. $$ h = \sigma(z) + \sigma(@z) = 1 $$", "-", ""),
    "even": (r"Let $n$ be @. $$ S = (-1)^n + c = 1 + c $$", "even", "odd"),
    "a unit vector": (r"Let $u$ be a @ vector. $$ S = \|u\| + c = 1 + c $$", "unit", "long"),
    "a probability": (
        r"Let $p$ be a @. $$ S = |1 - p| + |p| + c \le 1 + c $$",
        "probability",
        "log probability",
    ),
    "a repeating decimal": (r"$$ S = \frac{@}{6} = 0.1\overline{6} $$", "1", "2"),
    "a whole period": (r"$$ S = \frac{@}{3} = 10.\overline{6} $$", "32", "30"),
    "words between rows": (r"$$ S &= 2(a+b) \intertext{(use $c = 6/n$)} &= 2a @ 2b $$", "+", "-"),
    "code": (r"$$ S = #a.size()#/3 + #a.size()# = \frac{@}{3}#a.size()# $$", "4", "2"),
    "an exclamation": (r"$$ S = x + x = 2x@! $$", "\\ ", ""),
}


@pytest.mark.parametrize("name", TWINS)
def test_only_the_true_twin_is_proved(check, name):
    text, true, false = TWINS[name]
    assert check(text.replace("@", true))[-1].verdict is Verdict.PROVED
    assert check(text.replace("@", false))[-1].verdict is not Verdict.PROVED


def test_a_condition_is_passed_on_at_the_new_argument(check):
    steps = check(r"$$ G(r) = \sum_{k=0}^\infty r^k = \frac{1}{1-r} $$ So $$ S = 2G(t) = \frac{2}{1-t} $$")
    assert steps[-1].verdict is Verdict.PROVED
    assert any("t" in condition and "1" in condition for condition in steps.conditions(-1))


def test_a_claim_is_not_proved_from_its_induction_hypothesis(check):
    steps = check("**Claim.** $$ S_n = n^2 $$\n\n**Proof.** Assume $S_n = n^2$. Then $$ T = 2S_n = 2n^2 $$")
    assert steps.verdicts == "open given proved"


def test_a_second_column_behind_a_brace_holds_conditions(check):
    steps = check(r"$$ \begin{cases} w x + b \ge 1, & y = 1 \\ w x + b \le -1, & y = -1 \end{cases} $$")
    assert len(steps) == 2
    assert "refuted" not in steps.verdicts


def test_listed_examples_do_not_go_on_from_each_other(check):
    rows = r" $$ f(x) &= x + 2 \\ f(x) &= x - 2 $$"
    assert "refuted" in check("We find" + rows).verdicts
    assert "refuted" not in check("Two examples are" + rows).verdicts


@pytest.mark.parametrize(("sign", "is_proved"), [(">", True), ("<", False)])
def test_a_bound_beside_a_step_holds_for_it(check, sign, is_proved):
    steps = check(rf"$$ S = \sqrt{{x^2}} = x, \quad x {sign} 0 $$")
    assert (steps[1].verdict is Verdict.PROVED) is is_proved
