"""Finding the instance of a general fact that mentions given terms."""

from collections.abc import Hashable, Sequence

from derivations.kernel.core import facts
from derivations.kernel.core.scope import Fact, Scope
from derivations.terms.build import TRUE
from derivations.terms.fields.probability import is_moment
from derivations.terms.nodes import Big, Call, Fn, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import (
    bound_by,
    children,
    family,
    free_symbols,
    per_term,
    substitute,
    subterms,
)


@per_term
def head(term: Term) -> Hashable:
    """What a pattern and each of its instances have in common."""
    match term:
        case Sym() | Call():
            return family(term)
        case Fn(name):
            return name
    return type(term)  # type: ignore[return-value]


def label(term: Term) -> tuple[object, ...]:
    """All of a term but its children."""
    match term:
        case Call(name, _, orders, shape):
            return name, orders, shape
        case Sym(name, _, shape):
            return name, shape
        case Fn(name) | Big(name):
            return (name,)
    return tuple(field for field in term.fields if isinstance(field, str)), getattr(term, "shape", None)


def bind(
    variables: tuple[Sym, ...], patterns: Sequence[Term], targets: Sequence[Term]
) -> dict[Sym, Term] | None:
    """Values of all `variables` that turn `patterns` into `targets`."""
    if any(p not in variables and head(p) != head(t) for p, t in zip(patterns, targets, strict=True)):
        return None
    values: dict[Sym, Term] = {}

    def agree(pattern: Term, target: Term, bound: tuple[Sym, ...]) -> bool:
        if isinstance(pattern, Sym) and pattern in variables:
            allowed = free_symbols(target).isdisjoint(bound) and shape_of(pattern) == shape_of(target)
            return allowed and values.setdefault(pattern, target) is target
        if free_symbols(pattern).isdisjoint(variables):
            return pattern is target
        if type(pattern) is not type(target) or label(pattern) != label(target):
            return False
        left, right, bound = children(pattern), children(target), bound + bound_by(target)
        return len(left) == len(right) and all(agree(a, b, bound) for a, b in zip(left, right, strict=True))

    matched = all(agree(pattern, target, ()) for pattern, target in zip(patterns, targets, strict=True))
    return values if matched and len(values) == len(variables) else None


def fits(variables: tuple[Sym, ...], pattern: Term, target: Term) -> bool:
    """Whether `target` is an instance of `pattern`, which need not hold all `variables`."""
    own = tuple(var for var in variables if var in free_symbols(pattern))
    return bind(own, (pattern,), (target,)) is not None if own else pattern is target


def instance(
    scope: Scope, fact: Fact, patterns: Sequence[Term], targets: Sequence[Term]
) -> dict[Sym, Term] | None:
    """As `bind`, if the instance lies in the fact's domain. The fact is then recorded as used."""
    values = bind(fact.vars, patterns, targets)
    if values and scope.random and any(map(scope.is_random, values.values())):
        if any(is_moment(part) for pattern in patterns for part in subterms(pattern)):
            return None
    if values is None or not (fact.where is TRUE or facts.holds(scope, substitute(fact.where, values))):
        return None
    scope.trail.extend(fact.sources)
    return values
