"""The inverse Laplace transform of a sum of partial fractions, for t ≥ 0."""

from itertools import zip_longest

from derivations.terms.build import HALF, ONE, TWO, ZERO, add, div, factors_of, fn, mul, neg, num, power, sub
from derivations.terms.nodes import Add, Mul, Num, Pow, Sym, Term
from derivations.terms.shapes import dimension
from derivations.terms.traverse import families, family

S, T = Sym("s"), Sym("t")
_HIGHEST = 8


def _has_s(term: Term) -> bool:
    return family(S) in families(term)


def _coefficients(term: Term) -> list[Term] | None:
    """Those of 1, s and s², if it has no others."""
    if not _has_s(term) or term is S:
        return [ZERO, ONE] if term is S else [term]
    if isinstance(term, Pow) and term.exponent is TWO:
        term = Mul((term.base, term.base))
    if not isinstance(term, Add | Mul):
        return None
    total: list[Term] = [ZERO if isinstance(term, Add) else ONE]
    for part in map(_coefficients, term.args):
        if not part:
            return None
        if isinstance(term, Add):
            total = [add(*pair) for pair in zip_longest(total, part, fillvalue=ZERO)]
        else:
            products = [(i + j, mul(a, b)) for i, a in enumerate(total) for j, b in enumerate(part)]
            total = [add(*(it for k, it in products if k == n)) for n in range(len(total) + len(part) - 1)]
    return total if len(total) <= 3 else None


def _of_fraction(above: Term, below: Term, order: int) -> Term | None:
    """That of `above` / `below` to the power `order`."""
    match _coefficients(above), _coefficients(below):
        case [c], [b, a]:
            size = div(c, mul(power(a, order), fn("factorial", num(order - 1))))
            return mul(size, *[T] * (order - 1), fn("exp", neg(div(mul(b, T), a))))
        case [n0, *n1], [c, b, a] if order == 1 and len(n1) < 2:
            decay, slope = div(b, mul(TWO, a)), add(*n1)
            rate = power(dimension(sub(div(c, a), mul(decay, decay))), HALF.value)
            cosine, sine = (fn(name, mul(rate, T)) for name in ("cos", "sin"))
            wave = add(mul(slope, cosine), div(mul(sub(n0, mul(slope, decay)), sine), rate))
            return div(mul(fn("exp", neg(mul(decay, T))), wave), a)
    return None


def original(image: Term) -> Term | None:
    """The function of t whose transform is `image`, if that is made of simple fractions in s."""
    if family(T) in families(image):
        return None
    if isinstance(image, Add):
        parts = list(map(original, image.args))
        return add(*filter(None, parts)) if all(parts) else None
    above: list[Term] = []
    poles: list[tuple[Term, int]] = []
    for factor in factors_of(image):
        match factor:
            case Pow(Pow(base, Num(order)), Num(-1)) if _has_s(base) and order in range(1, _HIGHEST):
                poles.append((base, int(order)))
            case Pow(base, Num(order)) if _has_s(base) and -order in range(1, _HIGHEST):
                poles.append((base, int(-order)))
            case _:
                above.append(factor)
    return _of_fraction(mul(*above), *poles[0]) if len(poles) == 1 else None
