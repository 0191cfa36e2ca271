"""Case distinctions, made lazily on what is left of a goal."""

from collections.abc import Iterable

from derivations.kernel import facts, rules
from derivations.kernel.goals import Goal, Proof, Reduction
from derivations.kernel.polynomials import atoms_of, brackets_of, term_of
from derivations.tactics.attempt import Search, step, then
from derivations.terms.build import conjuncts, negation, num
from derivations.terms.nodes import Finite, Logic, Member, Rel, Term
from derivations.terms.traverse import free_symbols, subterms

_LARGEST_SMALL_SIZE = 8


def _undecided(goal: Goal, conditions: Iterable[Term]) -> Reduction | None:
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
    return _undecided(
        goal, (negation(c) if isinstance(c, Rel) and c.op == "!=" else c for c in outer + nested)
    )


def on_small_sizes(goal: Goal, search: Search) -> Proof | None:
    """An integer that the premises confine to a few values takes each in turn."""
    scope = goal.scope
    for symbol in (part for part in subterms(term_of(goal.residual)) if part in scope.integers):
        if facts.holds(scope, Rel("<=", symbol, num(_LARGEST_SMALL_SIZE))):
            if facts.holds(scope, Rel(">=", symbol, num(-1))):
                values = (Rel("<=", symbol, num(value)) for value in range(-1, _LARGEST_SMALL_SIZE))
                return then(_undecided(goal, values), search.case)
    return None


def on_choices(goal: Goal, search: Search) -> Proof | None:
    """A member of a finite set takes each of its values, and a disjunction each of its options."""
    scope, parts = goal.scope, list(subterms(term_of(goal.residual)))
    options: list[Term] = []
    for fact in scope.statements:
        if isinstance(fact.content, Member) and isinstance(choices := fact.content.set, Finite):
            members = [part for part in parts if isinstance(part, type(fact.content.element))]
            members = [member for member in members if facts.is_listed(scope, Member(member, choices))]
            options += [Rel("=", member, item) for member in members for item in choices.items]
    for statement, sources in goal.hypotheses:
        if sources and isinstance(statement, Logic) and statement.op == "or":
            options += [option for option in statement.args if isinstance(option, Rel)]
    return then(_undecided(goal, options), search.case)


def on_doubts(goal: Goal, search: Search) -> Proof | None:
    """Decide what the normaliser would have liked to know: a sign, an empty range, a zero base."""
    present = set(subterms(term_of(goal.residual)))
    wanted = []
    for statement, customary in goal.doubts:
        for part in conjuncts(statement):
            if isinstance(part, Rel) and free_symbols(part) and free_symbols(part) <= present:
                wanted.append(
                    (customary and not facts.is_integer(goal.scope, goal.scope.normal(part.left)), part)
                )
    return then(_undecided(goal, (part for _, part in sorted(wanted, key=lambda pair: pair[0]))), search.case)
