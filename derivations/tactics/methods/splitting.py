"""Case distinctions, made lazily on what is left of a goal."""

from collections.abc import Iterable

from derivations.kernel.core import facts, matching
from derivations.kernel.core.polynomials import atoms_of, brackets_of, term_of
from derivations.kernel.proof import rules
from derivations.kernel.proof.goals import Goal, Proof, Reduction
from derivations.tactics.attempt import Search, step, tactic, then
from derivations.terms.build import conjuncts, negation, num
from derivations.terms.nodes import Finite, ForAll, Logic, Member, Rel, Term
from derivations.terms.traverse import families, free_symbols, substitute, subterms

_LARGEST_SMALL_SIZE = 8


def undecided(goal: Goal, conditions: Iterable[Term]) -> Reduction | None:
    """The split on the first condition that is new, allowed and not yet decided."""
    assumed = {hypothesis.statement for hypothesis in goal.hypotheses}
    for condition in dict.fromkeys(conditions):
        if condition not in assumed and negation(condition) not in assumed:
            reduction = step(rules.cases, goal, condition)
            if reduction and not any(
                facts.holds(goal.scope, side) for side in (condition, negation(condition))
            ):
                return reduction
    return None


def on_brackets(goal: Goal) -> Reduction | None:
    residual = goal.residual
    outer = [condition for monomial in residual for condition in brackets_of(monomial)]
    parts = (part for atom in atoms_of(residual) for part in subterms(atom))
    nested = [condition for part in parts for condition in brackets_of(((part, 1),))]
    return undecided(
        goal, (negation(c) if isinstance(c, Rel) and c.op == "!=" else c for c in outer + nested)
    )


@tactic(rank=100)
def on_small_sizes(goal: Goal, search: Search) -> Proof | None:
    """An integer that the premises confine to a few values takes each in turn."""
    scope = goal.scope
    for symbol in (part for part in subterms(term_of(goal.residual)) if part in scope.integers):
        if facts.holds(scope, Rel("<=", symbol, num(_LARGEST_SMALL_SIZE))):
            if facts.holds(scope, Rel(">=", symbol, num(-1))):
                values = (Rel("<=", symbol, num(value)) for value in range(-1, _LARGEST_SMALL_SIZE))
                return then(undecided(goal, values), search.case)
    return None


@tactic(rank=2000)
def on_choices(goal: Goal, search: Search) -> Proof | None:
    """A member of a finite set takes each of its values, and a disjunction each of its options."""
    parts, options = list(subterms(term_of(goal.residual))), []
    assumed = {hypothesis.statement for hypothesis in goal.hypotheses}
    for statement, sources in goal.hypotheses:
        match statement:
            case Member(element, Finite(items)) if not families(element).isdisjoint(families(goal.term)):
                options += [Rel("=", element, item) for item in items]
            case Logic("or", alternatives) if sources:
                options += [option for option in alternatives if isinstance(option, Rel)]
            case ForAll(variables, _, Member(element, Finite()) as member):
                for values in filter(None, (matching.bind(variables, (element,), (part,)) for part in parts)):
                    if substitute(member, values) not in assumed:
                        own = tuple(values[var] for var in variables)
                        if reduction := step(rules.instantiate, goal, statement, own):
                            return then(reduction, search.case)
    return then(undecided(goal, options), search.case)


@tactic(rank=2100)
def on_doubts(goal: Goal, search: Search) -> Proof | None:
    """Decide what the normaliser would have liked to know: a sign, an empty range, a zero base."""
    present = set(subterms(term_of(goal.residual)))
    others: list[Term] = []
    signs: list[Term] = []
    for statement, customary in goal.doubts:
        for part in conjuncts(statement):
            if isinstance(part, Rel) and free_symbols(part) and free_symbols(part) <= present:
                is_sign = customary and not facts.is_integer(goal.scope, goal.scope.normal(part.left))
                (signs if is_sign else others).append(part)
    return then(undecided(goal, others + signs), search.case)
