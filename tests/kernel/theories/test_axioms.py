"""Each axiom has an instance, and a near miss that it refuses."""

import pytest

from derivations.kernel.core.axioms import AXIOMS
from derivations.read.applications import application
from derivations.terms.build import INFINITY, MINUS_INFINITY, ONE, TRUE, TWO, add, mul
from derivations.terms.fields.probability import Conditional, indicator
from derivations.terms.nodes import Big, Expect, Interval, Rel, Sym
from derivations.terms.printing import latex

X, Y, CAPITAL = map(Sym, "xyX")


def call(template, *args):
    return application(template, args)


def integral(body, low=MINUS_INFINITY):
    return Big("integral", X, Interval(low, INFINITY), TRUE, body)


P, JOINT, GIVEN = call("p(#1)", X), call("p(#1,#2)", X, Y), call("p(#1|#2)", Y, X)
ARGMAX, BELOW = r"\mathrm{argmax}_{#1}(#2)", call(r"P(#1\le#2)", CAPITAL, X)
CASES = {
    "named density": (
        [call(r"\mathrm{Bern}(#1;#2)", X, Y)],
        r"a^x (1 - a)^{1 - x}",
        [call(r"\mathrm{Bern}(#1,#2)", X, Y)],
    ),
    "product rule": ([GIVEN], r"\frac{p(x,y)}{p(x)}", [call("g(#1|#2)", Y, X)]),
    "sum rule": ([integral(JOINT)], "p(y)", [integral(GIVEN)]),
    "mean as a weighted sum": (
        [Expect(CAPITAL), integral(P), P],
        r"\int_{-\infty}^{\infty} p(x) x \, \mathrm{d}x",
        [Expect(CAPITAL), integral(P, ONE), P],
    ),
    "mean under several weights": (
        [Conditional("E", (CAPITAL,), indicator(Rel("=", Sym("Y"), Y))), integral(call("p(#1|#2)", X, Y))],
        r"\int_{-\infty}^{\infty} p(x|y) x \, \mathrm{d}x",
        [Expect(CAPITAL), integral(call("p(#1|#2)", X, Y))],
    ),
    "mass of an interval": (
        [BELOW, call("f_{X}(#1)", Y)],
        r"\int_{-\infty}^{x} f_{X}(t) \, \mathrm{d}t",
        [BELOW, call("f_{Y}(#1)", Y)],
    ),
    "distribution function as a probability": (
        [call("F_{Y}(#1)", Y), BELOW],
        r"P(Y\le y)",
        [call("F_{Y}(#1)", CAPITAL), BELOW],
    ),
    "distribution function": ([BELOW, call("F_{X}(#1)", Y)], "F_{X}(x)", [BELOW, call("F_{Y}(#1)", Y)]),
    "same optimum": (
        [call(ARGMAX, X, add(mul(TWO, P), Y)), False],
        r"\mathrm{argmax}_{x}(\frac{2 p(x)}{2})",
        [call(ARGMAX, X, add(P, X)), False],
    ),
}


@pytest.mark.parametrize("name", AXIOMS)
def test_an_axiom_applies_only_where_it_holds(name):
    fitting, value, near_miss = CASES[name]
    assert latex(AXIOMS[name](*fitting).right) == value
    assert AXIOMS[name](*near_miss) is None
