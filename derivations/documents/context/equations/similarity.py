"""How two terms are alike, and where they differ. These guide the search, and no proof rests on them."""

from collections.abc import Iterator

from derivations.explain.edits import with_children
from derivations.terms.build import add, mul
from derivations.terms.nodes import Add, Fn, Mul, Num, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, per_term, sort_key, subterms


def _operands(term: Term) -> list[Term]:
    nested = (_operands(child) if type(child) is type(term) else [child] for child in children(term))
    return [operand for operands in nested for operand in operands]


@per_term
def spelling(term: Term) -> str:
    """A text for the term that does not depend on brackets, or on the order of terms and factors."""
    if isinstance(term, Add | Mul):
        return f"{type(term).__name__}({','.join(sorted(map(spelling, _operands(term))))})"
    if not children(term) or isinstance(term, Sym):
        return sort_key(term)
    label = [field for field in term.fields if isinstance(field, str)]
    return f"{type(term).__name__}{label}({','.join(map(spelling, children(term)))})"


@per_term
def _landmarks(term: Term) -> frozenset[Term]:
    return frozenset(part for part in subterms(term) if not isinstance(part, Num))


def unlikeness(left: Term, right: Term) -> float:
    """The share of their parts that only one of the terms has."""
    ours, theirs = _landmarks(left), _landmarks(right)
    return len(ours ^ theirs) / max(len(ours | theirs), 1)


def has_logarithm(term: Term) -> bool:
    return any(isinstance(part, Fn) and part.name == "log" for part in subterms(term))


def have_one_form(left: Term, right: Term) -> bool:
    """Whether the terms differ at most in their direct parts."""
    if type(left) is not type(right) or len(children(left)) != len(children(right)):
        return False
    return with_children(left, children(right)) is right


def trimmed(left: Term, right: Term, kind: type[Term]) -> tuple[list[Term], list[Term]]:
    """The terms or the factors of each side, without those that both have."""
    ours, theirs = (list(children(side)) if isinstance(side, kind) else [side] for side in (left, right))
    for part in list(ours):
        if part in theirs and (kind is Add or not shape_of(part)):
            ours.remove(part)
            theirs.remove(part)
    for end in (0, -1):
        while ours and theirs and ours[end] is theirs[end]:
            del ours[end], theirs[end]
    return ours, theirs


def differing_part(left: Term, right: Term) -> tuple[Term, Term]:
    """Each side without the summands that the other has too."""
    ours, theirs = trimmed(left, right, Add)
    return add(*ours), add(*theirs)


def differences(left: Term, right: Term) -> Iterator[tuple[Term, Term]]:
    """The smallest pairs of parts in which two terms differ."""
    if left is right:
        return
    if isinstance(left, Add | Mul) or isinstance(right, Add | Mul):
        kind, build = (Add, add) if Add in (type(left), type(right)) else (Mul, mul)
        ours, theirs = trimmed(left, right, kind)
        if len(ours) != len(theirs):
            yield build(*ours), build(*theirs)
            return
    elif not isinstance(left, Sym) and have_one_form(left, right):
        ours, theirs = list(children(left)), list(children(right))
    else:
        yield left, right
        return
    for pair in zip(ours, theirs, strict=True):
        yield from differences(*pair)
