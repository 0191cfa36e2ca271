"""The named laws by the other ways in, and the two tables against each other."""

import pytest
import sympy as sp
from sympy import stats

from derivations import verify
from derivations.evaluate import Effort, examine
from derivations.kernel.theories.probability.laws.table import density
from derivations.read.claims import read_claim
from derivations.runner.run import check_paths
from derivations.tactics.closed_forms import guesses
from derivations.terms.applications import Density
from derivations.terms.build import HALF, TRUE, num, power
from derivations.terms.claim import Claim
from derivations.terms.fields.laws import LAWS, law
from derivations.terms.fields.probability import Average
from derivations.terms.nodes import Big, Mul, Rel, Sym
from derivations.terms.printing import latex

EXAMPLES = [
    law("normal", 1, 3),
    law("log-normal", 1, HALF),
    law("gamma", 3, 2),
    law("inverse gamma", 6, 2),
    law("stretched beta", 2, 3, 1, 4),
    law("Student", 7),
    law("Fisher", 4, 12),
    law("Cauchy", 1, 2),
    law("Laplace", 1, 2),
    law("logistic", 1, 2),
    law("Gumbel", 1, 2),
    law("Pareto", 2, 5),
    law("Weibull", 3, 2),
    law("binomial", 5, power(num(3), -1)),
    law("Poisson", 3),
    law("shifted negative binomial", 3, power(num(3), -1), 2),
    law("hypergeometric", 9, 4, 3),
    law("discrete uniform", 2, 7),
]
x = Sym("x")


def own_density(example, point):
    return Density("f(#1)", (point, *example.parameters)).but(law=example.name, is_certain=True)


def holds(statement):
    evidence = examine(Claim(statement), Effort.CONFIRM)
    return evidence.agreed and not evidence.disagreed


def test_each_law_of_scalars_has_an_example():
    assert {example.name for example in EXAMPLES} == LAWS.keys() - {"matrix normal"}


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_the_kernel_and_the_evaluator_have_one_density(example):
    assert holds(Rel("=", density(example, num(3)), own_density(example, num(3))))
    assert not holds(Rel("=", density(example, num(3)), Mul((HALF, own_density(example, num(3))))))


@pytest.mark.parametrize("example", [e for e in EXAMPLES if e.name != "Cauchy"], ids=lambda e: e.name)
def test_the_second_moments_are_those_of_the_density(example):
    mean = Average("E", (x,), own_density(example, x), power(x, 2))
    weighted = Mul((power(x, 2), own_density(example, x)))
    total = Big("sum" if example.is_discrete else "integral", x, example.support, TRUE, weighted)
    assert holds(Rel("=", mean, total))
    assert holds(Rel("=", mean, next(guesses(mean, (), 10_000, with_sympy=False))))


@pytest.mark.parametrize(
    ("claim", "premises"),
    [
        (r"\frac{d}{d\lambda} E[X] = 0", [r"X \sim \mathrm{Poisson}(\lambda)"]),
        (r"\sum_{i=1}^n X_i \sim N(0, n)", [r"X_i \sim N(0, 1)", r"X_i \perp X_j \text{ pairwise}"]),
        (r"X + Y \sim N(0, 2)", [r"X, Y \sim N(0, 1)", r"\operatorname{Cov}(X, Y) = 0"]),
        (r"E[X] = 0", [r"X \sim \mathrm{Cauchy}(0, 1)"]),
        (r"E[e^{t X}] = \frac{1}{1 - t}", [r"X \sim \mathrm{Exp}(1)", "t > 1"]),
        (r"\frac{X}{2 X + Y} \sim \mathrm{Beta}(1, 1)", [r"X, Y \overset{iid}{\sim} \mathrm{Exp}(1)"]),
        (r"H(Y) \ge 0", [r"X \sim U(0, a)", "Y := 2 X"]),
    ],
)
def test_what_is_false_or_has_no_value_is_not_proved(claim, premises):
    assert verify(claim, assume=premises).verdict != "proved"


@pytest.mark.parametrize(("value", "meaning"), [(r"\frac{a}{b}", "rate"), ("a b", "scale")])
def test_a_proof_names_the_parametrisation_that_it_needs(value, meaning):
    result = verify(f"E[X] = {value}", assume=[r"X \sim \operatorname{Gamma}(a, b)"])
    assert result
    assert not result.outright
    assert f"given by its {meaning}" in str(result)


def test_a_law_reads_back():
    claim = read_claim(r"X^2 \sim \chi^2_1", [r"X \sim N(0, 1)"])
    assert read_claim(latex(claim.statement), [r"X \sim N(0, 1)"]).statement is claim.statement


def test_a_sign_slip_is_repaired():
    result = verify(r"E[X^2] = \mu^2 - \sigma^2", assume=[r"X \sim \mathcal{N}(\mu, \sigma^2)"])
    assert "help: it is proved" in str(result)


def test_sympy():
    mu, sigma = sp.Symbol("mu", real=True), sp.Symbol("sigma", positive=True)
    mean = stats.Expectation(sp.exp(stats.Normal("X", mu, sigma)))
    assert verify(sp.Eq(mean, sp.exp(mu + sigma**2 / 2), evaluate=False))
    assert verify(sp.Eq(mean, sp.exp(mu + sigma / 2), evaluate=False)).verdict == "refuted"
    spread = stats.Variance(stats.Gamma("Y", 3, sigma))
    assert verify(sp.Eq(spread, 3 * sigma**2, evaluate=False))


@pytest.mark.parametrize(("last", "verdict"), [("n", "proved"), ("n^2", "refuted")])
def test_a_sample_on_a_page(tmp_path, last, verdict):
    (tmp_path / "page.md").write_text(
        r"Let $X_1,\dots,X_n$ be i.i.d. with $X_i \sim \text{Bernoulli}(p)$." + "\n\n"
        r"$$ v = \frac{1}{n^2}\operatorname{Var}\Big(\sum_{i=1}^n X_i\Big)"
        r" = \frac1{n^2}\sum_{i=1}^n\operatorname{Var}(X_i) = \frac{p(1-p)}{" + last + "} $$\n"
    )
    (checked,) = check_paths([tmp_path / "page.md"], jobs=1, cache=False)
    assert [str(step.decision.verdict) for step in checked.steps][-2:] == ["proved", verdict]


@pytest.mark.parametrize(("value", "verdict"), [(r"\frac{2 a}{b}", "proved"), ("2 a b", "open")])
def test_a_law_with_two_readings_raises_no_alarm(tmp_path, value, verdict):
    (page := tmp_path / "page.md").write_text(
        r"Let $X \sim \mathrm{Gamma}(a, b)$." + "\n\n" + r"$$ m = E[X + X] = 2 E[X] = " + value + " $$\n"
    )
    (checked,) = check_paths([page], jobs=1, cache=False)
    assert checked.steps[-1].decision.verdict == verdict


def test_no_condition_gives_a_named_law_other_values():
    def total(first):
        return verify(
            rf"\sum_{{j={first}}}^\infty P(K = j) = 1", assume=[r"K \sim \operatorname{Poisson}(3)"]
        )

    assert total(0).outright
    assert not total(1)
