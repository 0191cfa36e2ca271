"""The identities of the trigonometric, hyperbolic and special functions."""

from collections.abc import Callable, Iterator

from derivations.explain.calculation.forms import key
from derivations.explain.calculation.move import Rewrite, move
from derivations.explain.calculation.pieces import (
    bare,
    coefficient,
    difference,
    exponent_sum,
    negated,
    scaled,
    summands,
    total,
)
from derivations.explain.calculation.setting import Setting
from derivations.terms.algebra import Expr, call
from derivations.terms.build import HALF, MINUS_ONE, ONE, PI, TWO, ZERO, fn, is_fn, mul
from derivations.terms.nodes import Add, Big, Fn, Interval, Pow, Term

_ODD, _EVEN = ("sin", "tan", "sinh", "tanh", "asin", "atan", "erf"), ("cos", "cosh", "abs")
_INVERSES = {"sin": "asin", "cos": "acos", "tan": "atan", "sinh": "asinh", "cosh": "acosh", "tanh": "atanh"}
_DEFINITIONS: dict[str, tuple[str, Callable[..., Expr]]] = {
    "tan": (r"$\tan$", lambda x: call("sin", x) / call("cos", x)),
    "sinh": (r"$\sinh$", lambda x: (call("exp", x) - call("exp", -x)) / 2),
    "cosh": (r"$\cosh$", lambda x: (call("exp", x) + call("exp", -x)) / 2),
    "tanh": (r"$\tanh$", lambda x: (call("exp", x) - call("exp", -x)) / (call("exp", x) + call("exp", -x))),
    "beta": ("the beta function", lambda a, b: call("gamma", a) * call("gamma", b) / call("gamma", a + b)),
    "binom": (
        "the binomial coefficient",
        lambda n, k: (
            call("factorial", n) / (call("factorial", k) * call("factorial", difference(n.term, k.term)))
        ),
    ),
}


@move(*_DEFINITIONS, always=6)
def _definition(term: Fn, _: Setting) -> Iterator[Rewrite]:
    name, formula = _DEFINITIONS[term.name]
    yield Rewrite(formula(*map(Expr, term.args)).term, f"definition of {name}")


@move(*_ODD, *_EVEN, cost=0.8, always=4)
def _parity(term: Fn, _: Setting) -> Iterator[Rewrite]:
    if coefficient(summands(term.args[0])[0]) < 0:
        is_odd = term.name in _ODD
        new = scaled(fn(term.name, negated(term.args[0])), -1 if is_odd else 1)
        yield Rewrite(new, f"{term.name} is {'odd' if is_odd else 'even'}")


@move(*_INVERSES, say="a function undoes its inverse", always=2)
def _inverse(term: Fn, _: Setting) -> Iterator[Term]:
    if is_fn(term.args[0], _INVERSES[term.name]):
        yield term.args[0].args[0]


@move("sin", "cos", always=6)
def _angle_sum(term: Fn, _: Setting) -> Iterator[Rewrite]:
    angle = term.args[0]
    if isinstance(angle, Add):
        a, *rest = summands(angle)
        sign = -1 if coefficient(rest[0]) < 0 else 1
        b = negated(total(rest)) if sign < 0 else total(rest)
        (sin_a, cos_a), (sin_b, cos_b) = ((fn("sin", x), fn("cos", x)) for x in (a, b))
        parts = (
            (mul(sin_a, cos_b), scaled(mul(cos_a, sin_b), sign))
            if term.name == "sin"
            else (mul(cos_a, cos_b), scaled(mul(sin_a, sin_b), -sign))
        )
        yield Rewrite(total(parts), f"addition formula for {term.name}")
    elif coefficient(angle) % 2 == 0 and bare(angle) is not ONE:
        sin, cos = (call(name, scaled(angle, coefficient(TWO) ** -1)) for name in ("sin", "cos"))
        yield Rewrite((2 * sin * cos if term.name == "sin" else cos**2 - sin**2).term, "double angle")


@move(Pow, say=r"$\sin^2 + \cos^2 = 1$")
def _pythagoras_for_sine(term: Pow, _: Setting) -> Iterator[Term]:
    if is_fn(term.base, "sin") and term.exponent is TWO:
        yield difference(ONE, Pow(fn("cos", *term.base.args), TWO))


@move(Pow, say=r"$\sin^2 + \cos^2 = 1$", always=8)
def _pythagoras_for_cosine(term: Pow, _: Setting) -> Iterator[Term]:
    if is_fn(term.base, "cos") and term.exponent is TWO:
        yield difference(ONE, Pow(fn("sin", *term.base.args), TWO))


@move("gamma", "factorial", always=6)
def _recurrence(term: Fn, setting: Setting) -> Iterator[Rewrite]:
    """One step down, towards an argument that the step has elsewhere."""
    x = term.args[0]
    lower = exponent_sum([x, MINUS_ONE])
    others = {key(exponent_sum(other.args)) for other in setting.seen(Fn) if other.name == term.name}
    near = (exponent_sum([x, scaled(ONE, -n)]) for n in (1, 2, 3))
    if any(key(other) in others for other in near) or (bare(x) is ONE and 1 < coefficient(x) < 5):
        if term.name == "gamma":
            yield Rewrite(mul(lower, fn("gamma", lower)), r"$\Gamma(x + 1) = x \, \Gamma(x)$")
        else:
            yield Rewrite(mul(x, fn("factorial", lower)), r"$n! = n \, (n - 1)!$")


@move("factorial", say=r"$n! = \Gamma(n + 1)$", always=7)
def _as_gamma(term: Fn, setting: Setting) -> Iterator[Term]:
    if any(other.name in ("gamma", "beta") for other in setting.seen(Fn)):
        yield fn("gamma", exponent_sum([term.args[0], ONE]))


@move("erf", say=r"definition of $\operatorname{erf}$")
def _error_function(term: Fn, setting: Setting) -> Iterator[Term]:
    for other in (each for each in setting.seen(Big) if each.op == "integral"):
        bell = other.but(domain=Interval(ZERO, term.args[0]), body=call("exp", -(Expr(other.var) ** 2)).term)
        yield (2 / Expr(PI) ** HALF * bell).term
