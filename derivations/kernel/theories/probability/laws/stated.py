"""What the premises say: which variables have a law, and which are independent."""

from collections.abc import Iterator

from derivations.kernel.core import matching
from derivations.kernel.core.domains import defined_where
from derivations.kernel.core.extensions import entails, learns
from derivations.kernel.core.randomness import variables
from derivations.kernel.core.record import Event
from derivations.kernel.core.scope import Quantifier, Scope
from derivations.kernel.theories.probability.independence import are_independent
from derivations.terms.build import (
    conjuncts,
    fn,
    is_integer,
)
from derivations.terms.fields.laws import Distributed, Law
from derivations.terms.nodes import Entry, Property, Sym, Term
from derivations.terms.traverse import Family, bound_by, children, family, substitute, subterms


@defined_where(Law)
def _of_law(term: Law) -> list[Term]:
    """The parameters are in their ranges."""
    return term.requirements


@entails(Distributed)
def _consequences(statement: Distributed) -> list[Term]:
    """A variable lies in the support of its law. A normal vector has its mean and its variance."""
    own = statement.law
    return statement.moments if own.is_multivariate else conjuncts(own.contains(statement.variable))


@learns(Distributed)
def _learn(scope: Scope, at: Quantifier, statement: Distributed, light: bool) -> bool:
    """It is kept. If a parameter is random, it is the law given the random variables of the parameters."""
    scope.statements += (at.fact(statement),)
    return True


def has_laws(scope: Scope) -> bool:
    return any(isinstance(fact.content, Distributed) for fact in scope.statements)


def stated_law(scope: Scope, term: Term) -> Law | None:
    for fact in scope.statements:
        if isinstance(fact.content, Distributed) and not any(
            isinstance(term, Sym) and scope.is_random(index) for index in children(term)
        ):
            values = matching.instance(scope, fact, (fact.content.variable,), (term,))
            if values is not None and not any(map(scope.is_random, values.values())):
                return Law(fact.content.law.name, children(substitute(fact.content.law, values))).general
    return None


def fixed_law(scope: Scope, term: Term) -> Law | None:
    own = stated_law(scope, term)
    return own if own and not scope.is_random(own) else None


def variables_in(scope: Scope, term: Term) -> list[Term]:
    """The random variables of `term`, with a whole vector for each entry."""
    found = (v.matrix if isinstance(v, Entry) else v for v in variables(scope.random, term))
    return [*dict.fromkeys(found)]


def runs_through(scope: Scope, term: Term) -> bool:
    """Whether a variable of `term` may stand for many members of its family."""
    return any(bound_by(part) and scope.is_random(part) for part in subterms(term))


def _general_facts(scope: Scope, name: str) -> Iterator[tuple[list[Family], tuple[Event, ...]]]:
    """The families of each independence that holds of all their members, with its sources."""
    for fact in scope.statements:
        if isinstance(fact.content, Property) and fact.content.name == name:
            members = [member for member in fact.content.args if isinstance(member, Sym)]
            indices = [index for member in members for index in member.indices]
            is_general = len(set(indices)) == len(indices) and set(indices) <= set(fact.vars)
            is_unrestricted = set(conjuncts(fact.where)) <= set(map(is_integer, fact.vars))
            if len(members) == len(fact.content.args) and is_general and is_unrestricted:
                yield [*map(family, members)], fact.sources


def whole_families(scope: Scope, name: str, members: list[Term]) -> bool:
    wanted = {family(member) for member in members if isinstance(member, Sym)}
    if not all(isinstance(m, Sym) and not any(map(scope.is_random, m.indices)) for m in members):
        return False
    for stated, sources in _general_facts(scope, name):
        if wanted <= set(stated):
            scope.trail.extend(sources)
            return True
    return False


def are_apart(scope: Scope, first: Term, second: Term) -> bool:
    """Whether two terms are independent."""
    left, right = variables_in(scope, first), variables_in(scope, second)
    if not left or not right or not set(left).isdisjoint(right):
        return not left or not right
    if not runs_through(scope, fn("", first, second)) and are_independent(scope, left, right, ()):
        return True
    names = [{getattr(variable, "name", "") for variable in own} for own in (left, right)]
    return names[0].isdisjoint(names[1]) and whole_families(scope, "independent", left + right)


def all_apart(scope: Scope, terms: list[Term]) -> bool:
    return all(are_apart(scope, term, fn("", *terms[:place])) for place, term in enumerate(terms))
