"""The premises that SymPy symbols carry with them: assumptions, ranges and distributions."""

from collections.abc import Collection, Iterator

import sympy

from derivations.errors import UnsupportedError
from derivations.read.sympy.laws import named_law
from derivations.read.sympy.terms import Translator, has_property
from derivations.terms.build import fn, inside, power
from derivations.terms.claim import Premise
from derivations.terms.fields.laws import Distributed
from derivations.terms.nodes import Expect, Property, Range, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import children, fresh

_SIGNS = ("zero", "positive", "negative", "nonnegative", "nonpositive", "nonzero")
_UNREAD = {
    "prime": True,
    "composite": True,
    "noninteger": True,
    "transcendental": True,
    "infinite": True,
    "real": False,
    "commutative": False,
}


def carried_premises(translate: Translator, free: Collection[Sym]) -> Iterator[Premise]:
    """Of the symbols that `translate` has met. A scalar outside `free` is bound, and so carries nothing."""
    yield from _randomness(translate)
    for (name, places), symbol in list(translate.symbols.items()):
        if isinstance(symbol, sympy.MatrixSymbol) or not (places or Sym(name) in free):
            continue
        term = Sym(name, _indices(places, set(free)))
        if isinstance(symbol, sympy.Idx) and symbol.lower is not None:
            yield _stated(inside(term, Range(translate(symbol.lower), translate(symbol.upper))))
        yield from _assumptions(term, symbol)


def _stated(statement: Term, implicit: bool = False) -> Premise:
    return Premise(statement, latex(statement), implicit)


def _indices(count: int, taken: set[Sym]) -> tuple[Sym, ...]:
    indices: list[Sym] = []
    for place in range(count):
        indices.append(fresh(Sym("ijkl"[place % 4]), taken.union(indices)))
    return tuple(indices)


def _assumptions(term: Sym, symbol: sympy.Basic) -> Iterator[Premise]:
    known = symbol.assumptions0
    for name, value in _UNREAD.items():
        if known.get(name) is value:
            raise UnsupportedError(f"the assumption {name}={value} on {symbol} is not read")
    sign = next((name for name in _SIGNS if known.get(name)), "")
    for name in ("integer", "even", "odd", sign):
        if known.get(name) and (statement := has_property(term, name)):
            yield _stated(statement, implicit=name == "integer")


def _randomness(translate: Translator) -> Iterator[Premise]:
    if not translate.random:
        return
    yield _stated(Property("random", tuple(translate.random)), implicit=True)
    distributed = {term: obj for term, obj in translate.random.items() if hasattr(obj.pspace, "distribution")}
    if len(distributed) > 1:
        yield _stated(Property("independent", tuple(distributed)))
    for term, variable in distributed.items():
        if not children(term) and (law := named_law(variable.pspace.distribution, translate)):
            yield _stated(Distributed(term, law))
            continue
        if variable in translate.outside_moments:
            raise UnsupportedError(
                f"of the distribution of {variable} only the moments are read, not its values"
            )
        try:
            yield from map(_stated, _moments(translate, term, variable))
        except NotImplementedError as error:
            raise UnsupportedError(f"SymPy gives no moments for {variable}") from error


def _moments(translate: Translator, term: Term, variable: sympy.Basic) -> Iterator[Term]:
    """Any other distribution enters through its moments, which is all that a polynomial can see of it."""
    from sympy import stats

    if variable.is_Matrix or term.indices or stats.rv.random_symbols(variable.pspace.distribution):  # type: ignore[attr-defined]
        raise UnsupportedError(f"only a scalar distribution with constant parameters is read, not {variable}")
    for order in range(1, max((_degree(moment, variable) for moment in translate.moments), default=0) + 1):
        if order == 2:
            yield Rel("=", fn("Var", term), translate(sympy.factor(stats.variance(variable))))
        else:
            yield Rel("=", Expect(power(term, order)), translate(sympy.factor(stats.E(variable**order))))


def _degree(moment: sympy.Basic, variable: sympy.Basic) -> int:
    from sympy import stats

    if isinstance(moment, stats.Probability) or moment._condition is not None:
        raise UnsupportedError(f"{moment} needs more of the distribution of {variable} than its moments")
    body = moment.args[0] ** 2 if isinstance(moment, stats.Variance) else sympy.Mul(*moment.args)
    stand_in = sympy.Dummy()
    inner = {part: sympy.Dummy() for part in body.atoms(stats.Expectation, stats.Variance, stats.Covariance)}
    body = body.xreplace({**inner, variable: stand_in})
    if not body.is_polynomial(stand_in):
        raise UnsupportedError(
            f"of the distribution of {variable} only the moments are read, and {moment} needs more. "
            "Write it as an integral, or use a RandomSymbol without a distribution"
        )
    return max(int(sympy.degree(body, stand_in)), 0) if body.has(stand_in) else 0
