"""The table of sums and integrals against direct summation and quadrature."""

from dataclasses import replace

import mpmath
import pytest

from derivations.evaluate import Effort, Grid, examine, samples
from derivations.kernel.core.polynomials import term_of
from derivations.kernel.core.record import REWRITES, Applied, Meter
from derivations.kernel.core.scope import Style
from derivations.kernel.proof.obligations import Obligation
from derivations.kernel.theories.sums import totals
from derivations.kernel.verdict.notation import ordinary
from derivations.terms.build import TRUE
from derivations.terms.claim import Claim
from derivations.terms.nodes import Rel
from derivations.terms.traverse import subterms

from .referee import read

INF, exp, log = mpmath.inf, mpmath.exp, mpmath.log
MODULES = (".integrals", ".series")
POWERS = {"1": lambda x: 1, "x": lambda x: x, "x^4": lambda x: x**4}
ROOTS = {**POWERS, r"\sqrt{x}": mpmath.sqrt, r"x \log(x)": lambda x: x * log(x)}
STEP = r"\begin{cases} 1 & %s \\ 0 & \text{otherwise} \end{cases}"
# The entry, the path with its corners, the factors to try, and what they multiply.
INTEGRALS = [
    ("Gaussian integral", (-INF, 0, INF), POWERS, "e^{-3 x^2 + 2 x}", lambda x: exp(-3 * x**2 + 2 * x)),
    ("gamma integral", (0, 1, INF), ROOTS, "e^{-3 x}", lambda x: exp(-3 * x)),
    ("gamma integral", (0, 1, INF), ROOTS, "e^{-3 x^2}", lambda x: exp(-3 * x**2)),
    ("beta integral", (0, 1), ROOTS, "(1-x)^{3/2}", lambda x: (1 - x) ** 1.5),
    ("beta integral", (0, 1), ROOTS, r"\log(x)^2", lambda x: log(x) ** 2),
    ("antiderivative", (-1, 2), POWERS, "e^{-3 x}", lambda x: exp(-3 * x)),
    ("antiderivative", (2, -1), POWERS, "x", lambda x: x),
    ("antiderivative", (2, 5), POWERS, "x^{-5}", lambda x: x**-5),
    ("antiderivative", (0, 3), POWERS, "x^{1/3}", mpmath.cbrt),
    ("half-lines", (-INF, 2, INF), POWERS, "e^{-3 |x-2|}", lambda x: exp(-3 * abs(x - 2))),
    ("half-lines", (-INF, 2), POWERS, "e^{3 x}", lambda x: exp(3 * x)),
    ("half-lines", (2, INF), POWERS, "e^{-3 x}", lambda x: exp(-3 * x)),
    ("half-lines", (2, INF), POWERS, "x^{-6}", lambda x: x**-6),
    ("narrowed path", (-1, 1, 3), POWERS, STEP % r"x \ge 1", lambda x: x >= 1),
    ("narrowed path", (-1, 2, 3), POWERS, STEP % "x < 2", lambda x: x < 2),
]
SERIES = [
    ("geometric series", "(-2/3)^k", lambda k: mpmath.mpf(-2) ** k / 3**k),
    ("binomial and exponential series", r"\frac{(-3)^k}{k!}", lambda k: (-3) ** k / mpmath.factorial(k)),
]
FINITE_SUMS = [
    ("geometric series", r"\sum_{k=m}^{n} (-3)^k"),
    ("geometric series", r"\sum_{k=2}^{n} z^k ;; z \ne 1"),
    ("binomial and exponential series", r"\sum_{k=0}^{n} k^3 \binom{n}{k} z^k ;; n \in \mathbb{N}"),
    ("binomial and exponential series", r"\sum_{k=2}^{n-1} \binom{n}{k} z^k ;; n \ge 2"),
    ("binomial and exponential series", r"\sum_{k=0}^{n} \frac{z^k}{n-k+1} \binom{n}{k} ;; z > 0"),
    ("Vandermonde's identity", r"\sum_{k=0}^{n} \binom{a}{k} \binom{b}{n-k}"),
    ("Vandermonde's identity", r"\sum_{k=1}^{n} \binom{n}{k} \binom{m}{k} ;; m \in \mathbb{N} ;; m \ge n"),
]


def _closed_form(entry, line):
    """The claim that an expression equals what the table makes of it."""
    expression, *premises = line.split(";;")
    claim = read(";;".join([f"{expression} = 0", *premises]))
    goal = replace(Obligation(claim, Meter(100_000)).goals()[0], style=Style(closed_forms=True))
    value = term_of(goal.residual)
    assert Applied(entry) in goal.scope.trail
    assert not any(map(totals.is_total, subterms(value)))
    return replace(claim, statement=Rel("=", claim.statement.left, ordinary(value)))


def _number(entry, expression):
    return samples(Claim(TRUE), [Grid(_closed_form(entry, expression).statement.right)])[0][0]


def test_each_entry_is_tried():
    entries = {name for name, function in REWRITES.items() if function.__module__.endswith(MODULES)}
    assert {row[0] for row in INTEGRALS + SERIES + FINITE_SUMS} == entries


@pytest.mark.parametrize(("entry", "path", "factors", "text", "function"), INTEGRALS)
def test_an_integral_agrees_with_quadrature(entry, path, factors, text, function):
    low, high = ({INF: r"\infty", -INF: r"-\infty"}.get(end, end) for end in (path[0], path[-1]))
    for factor_text, factor in factors.items():
        value = _number(entry, rf"\int_{{{low}}}^{{{high}}} {factor_text} \cdot {text} dx")
        assert value == pytest.approx(float(mpmath.quad(lambda x, f=factor: f(x) * function(x), path)))


@pytest.mark.parametrize(("entry", "text", "function"), SERIES)
@pytest.mark.parametrize(("start", "degree"), [(0, 0), (0, 3), (2, 1)])
def test_a_series_agrees_with_its_partial_sum(entry, text, function, start, degree):
    value = _number(entry, rf"\sum_{{k={start}}}^{{\infty}} (k + 1)^{degree} \cdot {text}")
    assert value == pytest.approx(float(sum((k + 1) ** degree * function(k) for k in range(start, 150))))


@pytest.mark.parametrize(("entry", "line"), FINITE_SUMS)
def test_a_finite_sum_agrees_with_brute_force(entry, line):
    evidence = examine(_closed_form(entry, line), Effort.SEARCH)
    assert evidence.agreed
    assert not evidence.disagreed
