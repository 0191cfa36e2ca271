"""The named laws: how each is written, which parameters it takes, and where its values lie."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from derivations.errors import ShapeError
from derivations.terms.algebra import Expr, Operand, as_term
from derivations.terms.build import (
    HALF,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    TWO,
    ZERO,
    all_of,
    fn,
    inside,
    is_integer,
)
from derivations.terms.nodes import Expect, Finite, Interval, Member, Property, Range, Rel, Shape, Term
from derivations.terms.printing import ATOM, STATEMENT, Printed, fenced, latex, listed
from derivations.terms.registry import has_shape, prints
from derivations.terms.shapes import shape_of, sides


class Law(Term):
    """A law of `LAWS` or of `SPECIAL_CASES`, with its parameters in the order and the sense given there."""

    name: str
    parameters: tuple[Term, ...]

    @property
    def general(self) -> "Law":
        """The same law, as one of `LAWS`."""
        if self.name not in SPECIAL_CASES:
            return self
        return SPECIAL_CASES[self.name].general(*map(Expr, self.parameters))

    @property
    def is_multivariate(self) -> bool:
        return any(map(shape_of, self.parameters))

    @property
    def requirements(self) -> list[Term]:
        """What its parameters must satisfy."""
        if self.is_multivariate:
            name = "positive semidefinite" if self.name == "normal" else "positive definite"
            return [Property(name, (spread,)) for spread in self.parameters[1:]]
        law = self.general
        found = LAWS[law.name].requires(*map(Expr, law.parameters))
        return [Rel(">", part.term, ZERO) if isinstance(part, Expr) else part for part in found]

    @property
    def support(self) -> Range | Interval:
        law = self.general
        return LAWS[law.name].support(*map(Expr, law.parameters))

    @property
    def is_discrete(self) -> bool:
        return isinstance(self.support, Range)

    def contains(self, value: Term, order: str = "<") -> Term:
        """That `value` lies in the support. With the order `<=`, the ends of an interval belong to it."""
        support = self.support
        if support is Range(ZERO, ONE):
            return Member(value, Finite((ZERO, ONE)))
        if isinstance(support, Range):
            return inside(value, support)
        pairs = (support.low, value), (value, support.high)
        return all_of(*(Rel(order, a, b) for a, b in pairs if a is not MINUS_INFINITY and b is not INFINITY))


class Distributed(Term):
    """The statement that `variable` has the law."""

    variable: Term
    law: Law

    @property
    def moments(self) -> list[Term]:
        """The mean and the variance, where they are the parameters."""
        if self.law.name != "normal":
            return []
        own = Expect(self.variable), fn("Var", self.variable)
        return [Rel("=", *sides) for sides in zip(own, self.law.parameters, strict=True)]


class Parameter(Term):
    """The parameter at `place` of the true law of the variable, if that is of the claimed family."""

    claim: Distributed
    place: int


def law(name: str, *parameters: Operand) -> Law:
    return Law(name, tuple(map(as_term, parameters)))


class Kind(NamedTuple):
    """`requires` gives statements, and the expressions that must be positive."""

    spelling: str
    parameters: str
    requires: Callable[..., Sequence[Term | Expr]]
    support: Callable[..., Range | Interval] = lambda *_: Interval(MINUS_INFINITY, INFINITY)


class SpecialCase(NamedTuple):
    spelling: str
    parameters: str
    general: Callable[..., Law]


def _all_positive(*parameters: Expr) -> Sequence[Expr]:
    return parameters


def _positive_scale(_location: Expr, *scales: Expr) -> Sequence[Expr]:
    return scales


def _half_line(*_: Expr) -> Interval:
    return Interval(ZERO, INFINITY)


def _whole(*counts: Expr) -> list[Term]:
    return [is_integer(count.term) for count in counts]


LAWS = {
    "normal": Kind(r"\mathcal{N}", "mean, variance", _positive_scale),
    "matrix normal": Kind(r"\mathcal{MN}", "mean, variance of rows, variance of columns", _positive_scale),
    "log-normal": Kind("LogNormal", "mean, variance", _positive_scale, _half_line),
    "gamma": Kind("Gamma", "shape, rate", _all_positive, _half_line),
    "inverse gamma": Kind("InvGamma", "shape, scale", _all_positive, _half_line),
    "stretched beta": Kind(
        "Beta",
        "first shape, second shape, lower end, upper end",
        lambda a, b, low, high: (a, b, low < high),
        lambda a, b, low, high: Interval(low.term, high.term),
    ),
    "Student": Kind("t", "degrees of freedom", _all_positive),
    "Fisher": Kind("F", "degrees of freedom above, degrees of freedom below", _all_positive, _half_line),
    "Cauchy": Kind("Cauchy", "location, scale", _positive_scale),
    "Laplace": Kind("Laplace", "location, scale", _positive_scale),
    "logistic": Kind("Logistic", "location, scale", _positive_scale),
    "Gumbel": Kind("Gumbel", "location, scale", _positive_scale),
    "Pareto": Kind("Pareto", "scale, shape", _all_positive, lambda m, a: Interval(m.term, INFINITY)),
    "Weibull": Kind("Weibull", "scale, shape", _all_positive, _half_line),
    "binomial": Kind(
        "Bin",
        "trials, chance",
        lambda n, p: (*_whole(n), n >= 0, p >= 0, p <= 1),
        lambda n, p: Range(ZERO, n.term),
    ),
    "Poisson": Kind("Poisson", "mean", _all_positive, lambda rate: Range(ZERO, INFINITY)),
    "shifted negative binomial": Kind(
        "NB",
        "successes, chance, least value",
        lambda r, p, start: (r, p, p <= 1, *_whole(start)),
        lambda r, p, start: Range(start.term, INFINITY),
    ),
    "hypergeometric": Kind(
        "Hypergeometric",
        "population, marked members, draws",
        lambda size, k, n: (*_whole(size, k, n), k >= 0, k <= size, n >= 0, n <= size),
        lambda size, k, n: Range(ZERO, n.term),
    ),
    "discrete uniform": Kind(
        "DiscreteUniform",
        "least value, greatest value",
        lambda a, b: (*_whole(a, b), a <= b),
        lambda a, b: Range(a.term, b.term),
    ),
}
_WAITING = "shifted negative binomial"
SPECIAL_CASES = {
    "exponential": SpecialCase("Exp", "rate", lambda rate: law("gamma", 1, rate)),
    "chi-squared": SpecialCase(r"\chi^2", "degrees of freedom", lambda k: law("gamma", k / 2, HALF)),
    "beta": SpecialCase("Beta", "first shape, second shape", lambda a, b: law("stretched beta", a, b, 0, 1)),
    "uniform": SpecialCase("Uniform", "lower end, upper end", lambda a, b: law("stretched beta", 1, 1, a, b)),
    "Rayleigh": SpecialCase("Rayleigh", "scale", lambda s: law("Weibull", Expr(TWO) ** HALF * s, 2)),
    "Bernoulli": SpecialCase("Bernoulli", "chance", lambda p: law("binomial", 1, p)),
    "geometric": SpecialCase("Geom", "chance", lambda p: law(_WAITING, 1, p, 1)),
    "geometric from 0": SpecialCase("Geom", "chance", lambda p: law(_WAITING, 1, p, 0)),
    "negative binomial": SpecialCase("NB", "successes, chance", lambda r, p: law(_WAITING, r, p, r)),
    "negative binomial from 0": SpecialCase("NB", "successes, chance", lambda r, p: law(_WAITING, r, p, 0)),
}


def described(name: str) -> Kind | SpecialCase:
    return LAWS[name] if name in LAWS else SPECIAL_CASES[name]


@prints(Law)
def _law(term: Law) -> Printed:
    name = described(term.name).spelling
    is_word = name.isalpha() and len(name) > 1
    return (rf"\operatorname{{{name}}}" if is_word else name) + fenced(listed(term.parameters)), ATOM


@prints(Distributed)
def _distributed(term: Distributed) -> Printed:
    return rf"{latex(term.variable)} \sim {latex(term.law)}", STATEMENT


@has_shape(Distributed)
def _fits(term: Distributed) -> None:
    """A normal vector has the shape of its mean, and a square variance. All other laws are of scalars."""
    (rows, columns), own = sides(term.variable), term.law
    wanted = [(rows, ONE), (rows, rows)] if own.name == "normal" else [(ONE, ONE)] * len(own.parameters)
    given = [shape if p is ZERO else sides(p) for p, shape in zip(own.parameters, wanted, strict=True)]
    if given != wanted or (rows, columns) != wanted[0]:
        raise ShapeError(
            f"the shapes do not match: ${latex(term.variable)}$ cannot have the law ${latex(own)}$"
        )


@prints(Parameter)
def _parameter(term: Parameter) -> Printed:
    meaning = described(term.claim.law.general.name).parameters.split(", ")[term.place]
    return rf"\text{{{meaning}}}" + fenced(latex(term.claim.variable)), ATOM


@has_shape(Parameter)
def _shape_of_parameter(term: Parameter) -> Shape | None:
    rows = sides(term.claim.variable)[0]
    return shape_of(term.claim.variable) and (rows, rows if term.place else ONE)
