"""A summand or an integrand, multiplied out into terms whose variable may stand only in exponents."""

from itertools import product
from math import prod
from typing import NamedTuple

from derivations.kernel.core.domains import is_unbounded
from derivations.kernel.theories.complex_numbers.forms import as_exponentials
from derivations.terms.build import HALF, MINUS_ONE, ONE, ZERO, add, fn, mul, sub, times
from derivations.terms.fields.complex_numbers import UNIT, conjugate, is_complex
from derivations.terms.nodes import Add, Big, Fn, Mul, Num, Pow, Range, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import free_symbols, fresh, substitute, subterms

_MOST_WAVES = 32


class Wave(NamedTuple):
    """The product of the scalars `factors`, under the finite `sums`, whose own bodies mean nothing."""

    sums: tuple[Big, ...]
    factors: tuple[Term, ...]

    def summed(self, body: Term) -> Term:
        for binder in reversed(self.sums):
            body = binder.but(body=body)
        return body


class Expansion:
    """Multiplies out what depends on `var`. Each sum that is taken out gets a dummy of its own."""

    def __init__(self, var: Sym, whole: Term) -> None:
        self.var = var
        self.taken = {part for part in subterms(whole) if isinstance(part, Sym)}

    def of(self, term: Term) -> list[Wave]:
        if self.var not in free_symbols(term):
            return [Wave((), (term,))]
        match term:
            case Add(args):
                return [wave for arg in args for wave in self.of(arg)]
            case Mul(args) if not any(map(shape_of, args)):
                parts = [self.of(arg) for arg in args]
                if prod(map(len, parts)) <= _MOST_WAVES:
                    return [_joined(choice) for choice in product(*parts)]
            case Fn("conjugate", (inner,)):
                return [w._replace(factors=tuple(map(_conjugated, w.factors))) for w in self.of(inner)]
            case Big("sum", var, Range() as domain, where, body) if not is_unbounded(domain):
                if self.var not in free_symbols(term.but(body=ONE)):
                    self.taken.add(new := fresh(var, self.taken))
                    binder = Big("sum", new, domain, substitute(where, {var: new}), ONE)
                    inner_waves = self.of(substitute(body, {var: new}))
                    return [wave._replace(sums=(binder, *wave.sums)) for wave in inner_waves]
            case _ if plainer := _plainer(term):
                return self.of(plainer)
        return [Wave((), (term,))]


def _joined(waves: tuple[Wave, ...]) -> Wave:
    sums = tuple(binder for wave in waves for binder in wave.sums)
    return Wave(sums, tuple(factor for wave in waves for factor in wave.factors))


def _conjugated(term: Term) -> Term:
    match term:
        case Fn("exp", (exponent,)) if is_complex(term):
            return fn("exp", conjugate(exponent))
    return conjugate(term) if is_complex(term) else term


def _plainer(term: Term) -> Term | None:
    match term:
        case Pow(Fn("abs", (inner,)), Num(count)) if count == 2:
            return mul(inner, conjugate(inner))
        case Pow(base, Num(count)) if count in (2, 3, 4) and not shape_of(base):
            return Mul((base,) * int(count))
        case Fn("Re", (inner,)):
            return mul(HALF, add(inner, conjugate(inner)))
        case Fn("Im", (inner,)):
            return mul(MINUS_ONE, HALF, UNIT, sub(inner, conjugate(inner)))
        case Fn(name, (inner,)):
            return as_exponentials(name, inner)
    return None


def coefficients(term: Term, var: Sym) -> list[Term] | None:
    """Those of a polynomial in the real `var`, from the constant up."""
    if var not in free_symbols(term):
        return [term]
    if term is var:
        return [ZERO, ONE]
    match term:
        case Fn("conjugate", (inner,)):
            found = coefficients(inner, var)
            return found and [_conjugated(part) for part in found]
        case Pow(base, Num(count)) if count == 2:
            return coefficients(Mul((base, base)), var)
        case Add(args) | Mul(args) if not any(map(shape_of, args)):
            result: list[Term] = [ZERO if isinstance(term, Add) else ONE]
            for arg in args:
                if (found := coefficients(arg, var)) is None:
                    return None
                result = (_plus if isinstance(term, Add) else _times)(result, found)
            return result
    return None


def _plus(first: list[Term], second: list[Term]) -> list[Term]:
    return [add(*first[k : k + 1], *second[k : k + 1]) for k in range(max(len(first), len(second)))]


def _times(first: list[Term], second: list[Term]) -> list[Term]:
    return [
        add(*(times(a, second[k - j]) for j, a in enumerate(first) if 0 <= k - j < len(second)))
        for k in range(len(first) + len(second) - 1)
    ]
