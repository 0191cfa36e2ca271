"""When two terms are the same to a reader, and how far apart they are if not.

A reader does not see the order of terms and of scalar factors, the layout of a fraction, or a dummy's name.
"""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from derivations.explain.calculation.pieces import coefficient, factors, summands
from derivations.terms.build import ZERO, is_fn
from derivations.terms.fields.probability import Joint
from derivations.terms.nodes import Add, Big, Call, Fn, Mul, Num, Pow, Rel, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import bound_by, children, free_symbols, per_term

_UNORDERED = ("Cov", "delta", "max", "min", "union", "intersection", "hadamard")
_MIRRORED = {">": "<", ">=": "<="}
_ONE_SIDED = 3
"""How many differing parts it is worth that a letter or an operation occurs on one side alone."""


class _Form(NamedTuple):
    """`blind` does not tell one dummy from another. `parts` has that of each subterm, and its head."""

    key: str
    blind: str
    parts: tuple[str, ...]


def _node(head: str, inner: Iterable[_Form], is_ordered: bool = True) -> _Form:
    forms = list(inner)
    keys, blinds = [form.key for form in forms], [form.blind for form in forms]
    if not is_ordered:
        keys.sort()
        blinds.sort()
    blind = f"{head}({','.join(blinds)})"
    parts = (blind, head, *(part for form in forms for part in form.parts))
    return _Form(f"{head}({','.join(keys)})", blind, parts)


def _number(value: Fraction) -> _Form:
    text = f"{value.numerator:x}/{value.denominator:x}"
    return _Form(text, text, (f"({text})",))


def _head(term: Term) -> str:
    if isinstance(term, Sym | Call):
        return f"@{term.name}{getattr(term, 'orders', '') or ''}"
    words = (field for field in term.fields if isinstance(field, str))
    return "@" + ":".join(words) if isinstance(term, Fn | Big) else f"@{type(term).__name__}{':'.join(words)}"


def _factor(term: Term, divides: bool, bound: tuple[Sym, ...]) -> _Form:
    if not divides:
        return _form(term, bound)
    if isinstance(term, Pow) and isinstance(term.exponent, Num):
        return _node("^", (_form(term.base, bound), _number(-term.exponent.value)))
    return _node("^", (_form(term, bound), _number(Fraction(-1))))


def _product(term: Term, bound: tuple[Sym, ...]) -> _Form:
    rest = [factor for factor in factors(term) if not isinstance(factor.term, Num)]
    forms = [_factor(*factor, bound) for factor in rest if not shape_of(factor.term)]
    if word := [_form(factor.term, bound) for factor in rest if shape_of(factor.term)]:
        forms.append(_node("word", word) if word[1:] else word[0])
    if not forms:
        return _number(coefficient(term))
    form = _node("*", forms, is_ordered=False) if forms[1:] else forms[0]
    if coefficient(term) == 1:
        return form
    number = _number(coefficient(term))
    blind = f"{number.key}·{form.blind}"
    return _Form(f"{number.key}·{form.key}", blind, (blind, *form.parts))


def _form(term: Term, bound: tuple[Sym, ...]) -> _Form:
    return _form_within(term, () if free_symbols(term).isdisjoint(bound) else bound)


@lru_cache(maxsize=20_000)
def _form_within(term: Term, bound: tuple[Sym, ...]) -> _Form:
    match term:
        case Num(value):
            return _number(value)
        case Sym() if term in bound:
            return _Form(f"#{bound.index(term)}", "#", ())
        case Sym(_, ()):
            return _Form(_head(term), _head(term), (_head(term),))
        case Add():
            forms = [_form(part, bound) for part in summands(term) if part is not ZERO] or [_form(ZERO, ())]
            return _node("+", forms, is_ordered=False) if forms[1:] else forms[0]
        case Mul() | Pow() if factors(term)[0].term is not term:
            return _product(term, bound)
        case Rel(op, left, right):
            sides = (right, left) if op in _MIRRORED else (left, right)
            return _node(_MIRRORED.get(op, op), (_form(side, bound) for side in sides), op not in ("=", "!="))
    inner = (*bound_by(term), *bound)
    is_ordered = not is_fn(term, *_UNORDERED) or (is_fn(term, "Cov") and shape_of(term) is not None)
    is_ordered &= not isinstance(term, Joint)
    head = "^" if isinstance(term, Pow) else _head(term)
    return _node(head, (_form(child, inner) for child in children(term)), is_ordered)


@per_term
def key(term: Term) -> str:
    """Equal for the terms that a reader takes for the same."""
    return _form_within(term, ()).key


@per_term
def _profile(term: Term) -> tuple[frozenset[tuple[str, int]], frozenset[str]]:
    counts = Counter(_form_within(term, ()).parts)
    heads = frozenset(part for part in counts if part[0] == "@" and not part.endswith(")"))
    return frozenset((part, n) for part, times in counts.items() for n in range(times)), heads


def distance(left: Term, right: Term) -> int:
    """How many parts one has and the other has not."""
    (parts, heads), (other_parts, other_heads) = _profile(left), _profile(right)
    return len(parts ^ other_parts) + _ONE_SIDED * len(heads ^ other_heads)
