"""What is not understood spreads: it may be an operator, a matrix or a complex number.

All that is safe under every meaning is to add such things, and to multiply them by a real number from the
left. Anything else that is made of them is an atom of its own, so no law of the reals reaches inside.
"""

from collections.abc import Sequence

from derivations.terms.build import factors_of, mul
from derivations.terms.nodes import Add, Call, Derivative, Fn, Mul, Num, Pow, Sort, Sym, Term
from derivations.terms.sorts import own_sorts
from derivations.terms.traverse import children, map_children

_OF_STATEMENTS = ("space", "opaque")
_SPELLINGS = {
    "bars": r"\lvert#1\rvert",
    "exp": "e^{#1}",
    "inverse": "(#1)^{-1}",
    "transpose": r"(#1)^{\top}",
    "inner": r"\langle#1,#2\rangle",
    "factorial": "(#1)!",
}
_LONGEST_POWER = 8


def is_unknown(term: Term) -> bool:
    return Sort.UNKNOWN in own_sorts(term)


def _atom(template: str, *args: Term) -> Call:
    return Call(template, args, (), None, Sort.UNKNOWN)


def _in_a_row(factors: Sequence[Term]) -> str:
    holes = (f"(#{n})" if isinstance(factor, Add) else f"#{n}" for n, factor in enumerate(factors, 1))
    return r"\,".join(holes)


def _is_word(term: Term) -> bool:
    return isinstance(term, Call) and term.name == _in_a_row(term.args)


def _word(factors: list[Term]) -> Term:
    """The factors in their order, from the first unknown one on: it may act on what follows it."""
    factors = [part for factor in factors for part in (children(factor) if _is_word(factor) else [factor])]
    start = next(place for place, factor in enumerate(factors) if is_unknown(factor))
    numbers = [factor for factor in factors[start:] if isinstance(factor, Num)]
    letters = [factor for factor in factors[start:] if not isinstance(factor, Num)]
    word = _atom(_in_a_row(letters), *letters) if letters[1:] else letters[0]
    return mul(*factors[:start], *numbers, word)


def _enclosed(draft: Term) -> Term:
    if not is_unknown(draft):
        return draft
    match term := map_children(draft, _enclosed):
        case Mul():
            return _word(factors_of(term))
        case Pow(base, Num(value)) if value.denominator == 1 and 0 < value <= _LONGEST_POWER:
            return _word(factors_of(base) * int(value))
        case Pow(base, exponent):
            return _atom("{#1}^{#2}" if isinstance(base, Sym | Num) else "(#1)^{#2}", base, exponent)
        case Fn(name, args) if name not in _OF_STATEMENTS:
            holes = ",".join(f"#{place + 1}" for place in range(len(args)))
            spelling = rf"\mathrm{{{name.replace(' ', '')}}}({holes})"
            return _atom(_SPELLINGS.get(name, spelling), *args)
        case Derivative(body, by) if is_unknown(by):
            return _atom(r"\frac{d#1}{d#2}", body, by)
    return term


def _unmarked(term: Term) -> Term:
    if not is_unknown(term):
        return term
    term = map_children(term, _unmarked)
    return term.but(sort=Sort.REAL) if isinstance(term, Sym | Call) and term.sort is Sort.UNKNOWN else term


def spread(draft: Term) -> Term:
    """The draft with no mark left, and with an atom wherever a mark made the laws of the reals unsafe."""
    return _unmarked(_enclosed(draft))
