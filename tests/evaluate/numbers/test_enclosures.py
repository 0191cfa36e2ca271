"""Each enclosure holds the true value, and is narrow enough to tell it from a near one."""

import random

import pytest
from flint import arb, ctx, fmpq

from derivations.evaluate.numbers import enclosures
from derivations.evaluate.numbers.expansions import Expansion, expand
from derivations.evaluate.numbers.formulas import Formula
from derivations.evaluate.numbers.growth import Ray, power_of_t
from derivations.evaluate.numbers.scalars import HALF, exp, log, power, reciprocal
from derivations.evaluate.numbers.signals import DivergentError, GiveUpError, NoValueError, UnboundedError
from derivations.evaluate.numbers.special import UNARY, gamma, larger

INF = float("inf")
sin, cos, atan, floor = (UNARY[name] for name in ("sin", "cos", "atan", "floor"))


@pytest.fixture(autouse=True)
def _precision():
    with ctx.workprec(256):
        yield


def free(work):
    pass


def assert_encloses(found, value):
    assert arb(found).overlaps(arb(value))
    assert arb(found).rad() < 1e-5


@pytest.mark.parametrize(
    ("function", "low", "high", "value"),
    [
        (lambda x: exp(-x * x), -INF, INF, lambda: arb.pi().sqrt()),
        (lambda x: exp(-x * x + 200 * x - 10_000), 0, INF, lambda: arb.pi().sqrt()),
        (lambda x: power(x, HALF), 1, 4, lambda: fmpq(14, 3)),
        (lambda x: power(x * (1 - x), -HALF), 0, 1, arb.pi),
        (lambda x: power(x, fmpq(-999, 1000)), 0, 1, lambda: 1000),
        (lambda x: log(abs(x)), 1, -1, lambda: 2),
        (lambda x: x * x * x * reciprocal(exp(x) - 1), 0, INF, lambda: arb.pi() ** 4 / 15),
        (lambda x: floor(x * x), 0, 2, lambda: 5 - arb(2).sqrt() - arb(3).sqrt()),
        (lambda x: larger(x * x, 2), 0, 2, lambda: (4 * arb(2).sqrt() + 8) / 3),
        (lambda x: exp(x - exp(x)), -INF, INF, lambda: 1),
        (
            lambda x: enclosures.integrate(lambda y: reciprocal(1 + x * y), 0, 1, [], free),
            0,
            1,
            lambda: arb(2).zeta() / 2,
        ),
    ],
)
def test_integrals(function, low, high, value):
    assert_encloses(enclosures.integrate(function, low, high, [], free), value())


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (lambda k: power(k + 1, fmpq(-3, 2)), lambda: arb(1.5).zeta()),
        (lambda k: power(-1, k) * reciprocal(k + 1), lambda: arb(2).log()),
        (lambda k: power(40, k) * reciprocal(gamma(k + 1)) * exp(-40), lambda: 1),
        (lambda k: k * power(fmpq(9, 10), k), lambda: 90),
    ],
)
def test_series(term, value):
    assert_encloses(enclosures.sum_series(term, free), value())


@pytest.mark.parametrize(
    ("function", "point", "value"),
    [
        (lambda x: (x - sin(x)) * power(x, -3), 0, lambda: fmpq(1, 6)),
        (lambda x: power(x, x), 0, lambda: 1),
        (lambda n: power(1 + 2 * reciprocal(n), n), INF, lambda: arb(2).exp()),
        (lambda n: gamma(n + 1) * exp(n) * power(n, -n - HALF), INF, lambda: (2 * arb.pi()).sqrt()),
        (atan, -INF, lambda: -arb.pi() / 2),
    ],
)
def test_limits(function, point, value):
    assert_encloses(enclosures.limit(function, point, "", free), value())


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: enclosures.integrate(lambda x: power(x, -2), -1, 1, [], free),
        lambda: enclosures.integrate(lambda x: reciprocal(x * x - 2), 0, 2, [], free),
        lambda: enclosures.integrate(log, -2, -1, [], free),
        lambda: enclosures.integrate(sin, 0, INF, [], free),
        lambda: enclosures.sum_series(lambda k: power(-1, k), free),
        lambda: enclosures.sum_series(lambda k: reciprocal(k + 1), free),
        lambda: enclosures.limit(sin, INF, "", free),
        lambda: enclosures.limit(lambda x: abs(x) * reciprocal(x), 0, "", free),
    ],
)
def test_what_has_no_value_has_no_enclosure(attempt):
    with pytest.raises((UnboundedError, DivergentError, NoValueError)):
        attempt()


def random_function(rng, depth):
    if not depth:
        scale, shift, exponent = (
            rng.randint(-3, 3),
            rng.randint(-2, 2),
            rng.choice([-2, -1, -HALF, HALF, 1, 2]),
        )
        return lambda t: scale * power(t, exponent) + shift
    f, g = random_function(rng, depth - 1), random_function(rng, rng.randrange(depth))
    outer = rng.choice([reciprocal, *UNARY.values()])
    return rng.choice(
        [lambda t: outer(f(t))] * 3
        + [lambda t: f(t) + g(t), lambda t: f(t) * g(t), lambda t: power(abs(f(t)), g(t))]
    )


def value_of(ray, order, t):
    logarithm = sum(
        rate * (t.log().log() if scale == (0, 0) else t ** scale[0] * t.log() ** scale[1])
        for scale, rate in ray.rates(order)
    )
    return arb(logarithm).exp()


def test_an_expansion_holds_along_its_whole_ray():
    rng, variable, checked = random.Random(1), Formula("variable"), 0
    for _ in range(400):
        function, ray = random_function(rng, 3), Ray(16)
        try:
            found = expand(function(variable), variable, Expansion(ray, {power_of_t(1): 1}))
            values = {t: arb(function(t)) for t in (16, fmpq(35, 2), 41, 1_000)}
        except (GiveUpError, NoValueError, TypeError):
            continue
        checked += 1
        for t, value in values.items():
            centre, radius = (
                sum((size * value_of(ray, order, arb(t)) for order, size in part.items()), arb(0))
                for part in (found.terms, found.errors)
            )
            assert not abs(value - centre) > radius
    assert checked > 150
