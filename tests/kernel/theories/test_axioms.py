"""Each axiom has an instance, and a near miss that it refuses."""

import pytest

from derivations.kernel.core.axioms import AXIOMS
from derivations.read.applications import application
from derivations.terms.build import INFINITY, MINUS_INFINITY, ONE, TRUE, TWO, add, fn, mul, sub
from derivations.terms.fields.probability import Conditional, indicator
from derivations.terms.nodes import Big, Expect, Interval, Pow, Range, Rel, Sym
from derivations.terms.printing import latex

X, Y, CAPITAL, INDEX = map(Sym, "xyXi")


def call(template, *args):
    return application(template, args)


def integral(body, low=MINUS_INFINITY):
    return Big("integral", X, Interval(low, INFINITY), TRUE, body)


def product(body):
    return Big("product", INDEX, Range(ONE, Sym("n")), TRUE, body)


def state(time):
    return Sym("x", (time,))


INVERSE = call("g^{-1}(#1)", Y)
P, JOINT, GIVEN = call("p(#1)", X), call("p(#1,#2)", X, Y), call("p(#1|#2)", Y, X)
ARGMAX, BELOW = r"\mathrm{argmax}_{#1}(#2)", call(r"P(#1\le#2)", CAPITAL, X)
CASES = {
    "named density": (
        [call(r"\mathrm{Bern}(#1;#2)", X, Y)],
        r"a^x (1 - a)^{1 - x}",
        [call(r"\mathrm{Bern}(#1,#2)", X, Y)],
    ),
    "product rule": ([GIVEN], r"\frac{p(x,y)}{p(x)}", [call("g(#1|#2)", Y, X)]),
    "parameters left out": (
        [call("p(#1;#2)", X, Sym("a")), call("p(#1,#2;#3,#4)", X, Y, Sym("a"), Sym("b"))],
        "p(x;a,b)",
        [call("p(#1;#2)", X, Sym("c")), call("p(#1,#2;#3,#4)", X, Y, Sym("a"), Sym("b"))],
    ),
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
    "mass under a conditional density": (
        [call("p(#1>#2|#3)", X, ONE, Y), integral(call("p(#1|#2)", X, Y))],
        "p(x>1|y)",
        [call("p(#1>#2|#3)", X, ONE, Y), integral(P)],
    ),
    "mass of a density": ([integral(call("g(#1)", X)), "g"], "1", [integral(call("g(#1)", X), ONE), "g"]),
    "upper tail": (
        [integral(P, ONE)],
        r"1 - \int_{-\infty}^{1} p(x) \, \mathrm{d}x",
        [integral(GIVEN, ONE)],
    ),
    "inverse function": ([call("g(#1)", INVERSE)], "y", [call("h(#1)", INVERSE)]),
    "bound through an inverse function": (
        [call(r"P(#1\le#2)", CAPITAL, INVERSE), False],
        r"P(g(X)\ge y)",
        [call(r"P(#1\le#2)", CAPITAL, INVERSE), None],
    ),
    "moment by its name": ([Sym(r"\mu_{X}"), [CAPITAL]], r"\mathbb{E}[X]", [Sym(r"\mu_{Y}"), [CAPITAL]]),
    "entropy of a density": (
        [call("h(#1)", P), integral(fn("log", P))],
        r"-\int_{-\infty}^{\infty} p(x) \log(p(x)) \, \mathrm{d}x",
        [call("h(#1)", P), integral(fn("log", P), ONE)],
    ),
    "generating function": (
        [call("P_{X}(#1)", Y), Expect(Pow(Y, CAPITAL))],
        r"\mathbb{E}[y^X]",
        [call("P_{Y}(#1)", Y), Expect(Pow(Y, CAPITAL))],
    ),
    "chain rule of probability": (
        [product(call("p(#1|#2)", state(INDEX), Sym("x_{1:#1-1}", (INDEX,))))],
        "p(x_{1:n})",
        [product(call("p(#1|#2)", state(INDEX), state(sub(INDEX, ONE))))],
    ),
    "law of a sample": (
        [product(call("p(#1)", state(INDEX))), "x"],
        "p(x_{1:n})",
        [product(call("p(#1|#2)", state(INDEX), Sym("y", (INDEX,)))), "x"],
    ),
    "Markov property": (
        [call("p(#1|#2,#3)", state(add(INDEX, ONE)), state(INDEX), state(sub(INDEX, ONE))), "x"],
        "p(x_{i + 1}|x_i)",
        [call("p(#1|#2,#3)", state(INDEX), state(add(INDEX, ONE)), state(sub(INDEX, ONE))), "x"],
    ),
    "optimum of a difference": (
        [call(ARGMAX, X, P), False],
        r"\mathrm{argmax}_{x}(\frac{p(x) - p(\check{x})}{1})",
        [call(ARGMAX, X, add(P, Sym("x_{1}"))), False],
    ),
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
