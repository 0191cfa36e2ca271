"""The terms of estimates: what is said of a function in words, the ends of a spectrum, and extrema.

- `Fn(name, (A,))` with a name of `SPECTRAL`. An eigenvalue is that of a matrix whose spectrum is real.
- `Big(op, x, REALS, where, body)` with an op of `OVER_REALS`. An `argmax` is the one point at which the
  maximum is taken, and has the shape of x. It may run over a finite domain too.
"""

from derivations.terms.nodes import Call, Fn, Property, Sort, Sym, Term
from derivations.terms.printing import ATOM, POWER, STATEMENT, Printed, latex
from derivations.terms.registry import prints

CONVEX, CONCAVE, STRONGLY_CONVEX = "convex", "concave", "strongly convex"
SMOOTH, LIPSCHITZ = "smooth", "Lipschitz"
MONOTONE = {
    "nondecreasing": ">=",
    "strictly increasing": ">",
    "nonincreasing": "<=",
    "strictly decreasing": "<",
}
"""How f(y) compares with f(x) for y > x."""
WITH_A_CONSTANT = (STRONGLY_CONVEX, SMOOTH, LIPSCHITZ)

GREATEST_EIGENVALUE, LEAST_EIGENVALUE = "greatest eigenvalue", "least eigenvalue"
SPECTRAL_NORM, LEAST_SINGULAR_VALUE = "spectral norm", "least singular value"
SPECTRAL = {
    GREATEST_EIGENVALUE: r"\lambda_{\max}",
    LEAST_EIGENVALUE: r"\lambda_{\min}",
    SPECTRAL_NORM: r"\sigma_{\max}",
    LEAST_SINGULAR_VALUE: r"\sigma_{\min}",
}

PLACES = ("argmax", "argmin")
OVER_REALS = ("sup", "inf", *PLACES)
UPWARDS = ("max", "sup", "argmax")


class OfFunction(Property):
    """f is `convex`, `smooth` and so on, in its last argument and on the whole space.

    `args` are a call of f, whose last argument `is_placeholder`, and then the constant if the name has one.
    """


def is_placeholder(term: Term) -> bool:
    return isinstance(term, Sym) and term.sort is Sort.FUNCTION


@prints(OfFunction)
def _in_words(term: OfFunction) -> Printed:
    f, *constants = term.args
    name = latex(f).partition("(")[0].removesuffix(r"\left") if isinstance(f, Call) else latex(f)
    if constants:
        return rf"{name} \text{{ is }} {latex(constants[0])}\text{{-{term.name}}}", STATEMENT
    return rf"{name} \text{{ {term.name}}}", STATEMENT


@prints(*SPECTRAL)
def _spectral(term: Fn) -> Printed:
    inside = latex(term.args[0])
    if term.name == SPECTRAL_NORM:
        return rf"\lVert {inside} \rVert_2", ATOM
    return f"{SPECTRAL[term.name]}({inside})", POWER
