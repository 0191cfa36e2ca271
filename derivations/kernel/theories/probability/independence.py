"""What follows from statements of independence: by symmetry, decomposition, weak union and contraction."""

from collections.abc import Collection, Hashable, Iterator
from functools import lru_cache
from itertools import combinations, product

from derivations.kernel.core import facts, matching
from derivations.kernel.core.scope import Fact, Scope
from derivations.terms.build import TRUE, any_of, conjuncts
from derivations.terms.fields.probability import CONDITIONALLY_INDEPENDENT
from derivations.terms.nodes import Property, Rel, Sym, Term
from derivations.terms.traverse import children, free_symbols, sort_key, substitute

Group = frozenset[Hashable]
Independence = tuple[Group, Group, Group]
"""The first group is independent of the second, given the third."""
_MOST_VARIABLES = 7


def _subsets(group: Group) -> Iterator[Group]:
    return (frozenset(some) for count in range(len(group) + 1) for some in combinations(group, count))


@lru_cache(maxsize=256)
def _closure(stated: frozenset[Independence]) -> frozenset[tuple[Hashable, Hashable, Group]]:
    """All that follows about two single variables. The rest is made of these."""
    known = set()
    for first, second, given in stated:
        if len(first | second) <= _MOST_VARIABLES and first.isdisjoint(second):
            for a, b in product(first - given, second - given):
                for more in _subsets((first | second) - {a, b}):
                    known |= {(a, b, given | more), (b, a, given | more)}
    count, names = 0, {a for a, _, _ in known}
    while count < len(known):
        count = len(known)
        for (a, b, given), c in product([*known], names):
            if (a, c, given | {b}) in known:
                known |= {(a, c, given), (c, a, given), (a, b, given | {c}), (b, a, given | {c})}
    return frozenset(known)


def follows(
    stated: Collection[Independence], first: list[Hashable], second: list[Hashable], given: Group
) -> bool:
    known = _closure(frozenset(stated))
    return all(
        (a, b, given.union(first[:m], second[:n])) in known
        for m, a in enumerate(first)
        for n, b in enumerate(second)
    )


def _mutually(members: Collection[Term]) -> Iterator[Independence]:
    return ((frozenset([own]), frozenset(members) - {own}, frozenset()) for own in members)


def _instances(scope: Scope, fact: Fact, variables: list[Term]) -> Iterator[Term]:
    """A statement for all t, at the indices that the variables have."""
    if not fact.vars and fact.where is TRUE:
        yield fact.content
    letters = {
        letter for variable in variables for index in children(variable) for letter in free_symbols(index)
    }
    for value in sorted(letters, key=sort_key) if len(fact.vars) == 1 else ():
        change: dict[Sym, Term] = {fact.vars[0]: value}
        if not scope.is_random(value) and facts.holds(scope, substitute(fact.where, change)):
            yield substitute(fact.content, change)


def _among_entries(scope: Scope, fact: Fact, variables: list[Term]) -> list[Term]:
    """Those of `variables` that are certainly different members of a mutually independent family."""
    if not fact.vars or any(isinstance(part, Rel) for part in conjuncts(fact.where)):
        return []
    found: list[Term] = []
    for variable in variables:
        is_member = matching.instance(scope, fact, fact.content.args, (variable,)) is not None
        if is_member and not any(map(scope.is_random, children(variable))):
            pairs = (zip(children(variable), children(other), strict=True) for other in found)
            if all(facts.holds(scope, any_of(*(Rel("!=", *pair) for pair in own))) for own in pairs):
                found.append(variable)
    return found


def _stated(scope: Scope, fact: Fact, variables: list[Term]) -> Iterator[Independence]:
    if fact.content.name == "independent entries":
        yield from _mutually(_among_entries(scope, fact, variables))
    for statement in _instances(scope, fact, variables):
        if fact.content.name == "independent":
            yield from _mutually([*map(scope.tidy, children(statement))])
        elif fact.content.name == CONDITIONALLY_INDEPENDENT:
            first, second, given = (
                frozenset(map(scope.tidy, children(group))) for group in children(statement)
            )
            yield first, second, given


def are_independent(scope: Scope, first: list[Term], second: list[Term], given: Collection[Term]) -> bool:
    """Whether the premises show it of these random variables. If so, they are recorded as used."""
    known = [f for f in scope.statements if isinstance(f.content, Property) and f.content.is_independence]
    variables = [*first, *second, *given]
    stated = {independence for fact in known for independence in _stated(scope, fact, variables)}
    if not stated or not follows(stated, [*first], [*second], frozenset(given)):
        return False
    scope.trail.extend(source for fact in known for source in fact.sources)
    return True
