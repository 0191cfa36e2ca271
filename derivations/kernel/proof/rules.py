"""The general rules on goals. Each checks its own side conditions, so tactics need not be trusted."""

from dataclasses import replace

from derivations.kernel.core import facts
from derivations.kernel.core.domains import conditions
from derivations.kernel.core.matching import label
from derivations.kernel.core.polynomials import term_of
from derivations.kernel.core.randomness import applied, random_families
from derivations.kernel.core.scope import Style
from derivations.kernel.proof import lemmas
from derivations.kernel.proof.goals import Goal, require, require_defined, require_equal, rule
from derivations.terms.build import (
    ONE,
    add,
    is_integer,
    mul,
    negation,
    sub,
)
from derivations.terms.nodes import ForAll, Identity, Rel, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import bound_by, children, free_symbols, substitute, subterms
from derivations.terms.traverse import replace as replaced


@rule("normal form")
def by_normal_form(goal: Goal) -> list[Goal]:
    """The goal's normal form is 0 or has the wanted sign, or the hypotheses of this case are at odds."""
    if goal.scope.absurd is not None:
        goal.scope.trail.extend(goal.scope.absurd)
    else:
        require(facts.holds(goal.scope, goal.statement), "the normal form does not settle the goal")
    return []


@rule("another normal form")
def restyle(goal: Goal, style: Style) -> list[Goal]:
    """Any of the normal forms may be used."""
    require({type(style.first), type(style.trim), type(style.angle_parts)} == {int}, "a count is no integer")
    require(style.angle_parts >= 1, "an angle has at least one part")
    return [replace(goal, style=style)]


@rule("simplify")
def simplify(goal: Goal) -> list[Goal]:
    """The goal may be replaced by its normal form, which is defined wherever the goal is."""
    term = term_of(goal.residual)
    return [goal.about(term).assuming(*(c for c in conditions(term) if not facts.holds(goal.scope, c)))]


@rule("cases")
def cases(goal: Goal, condition: Term) -> list[Goal]:
    """Prove the goal where a condition holds and where it fails. The condition is defined, and not random."""
    require_defined(goal, condition)
    require(not goal.scope.is_random(condition), "a random condition does not hold everywhere")
    require(not any(isinstance(part, ForAll) for part in subterms(condition)), "the condition is quantified")
    return [goal.assuming(condition), goal.assuming(negation(condition))]


@rule("intermediate claim")
def have(goal: Goal, statement: Term) -> list[Goal]:
    """Prove a statement that is defined, then the goal with its help."""
    require_defined(goal, statement)
    return [*goal.stating(statement), goal.assuming(statement)]


@rule("instance of a premise")
def instantiate(goal: Goal, general: ForAll, values: tuple[Term, ...]) -> list[Goal]:
    """A general hypothesis holds at any defined values that lie in its domain."""
    sources = next((h.sources for h in goal.hypotheses if h.statement is general), None)
    require(sources is not None and len(values) == len(general.vars), "no such hypothesis")
    change = dict(zip(general.vars, values, strict=True))
    require(all(shape_of(var) == shape_of(value) for var, value in change.items()), "the shapes differ")
    require_defined(goal, *values, substitute(general.where, change))
    require(facts.holds(goal.scope, substitute(general.where, change)), "the values are outside the domain")
    goal.scope.trail.extend(sources or ())
    return [goal.assuming(applied(goal.scope.random, general.body, change))]


@rule("split off")
def split(goal: Goal, part: Term, op: str) -> list[Goal]:
    """If a defined part is 0, it may be subtracted. So may a part that is ≥ 0 or > 0, from an inequality."""
    require_defined(goal, part)
    require(op == "=" or (op in (">=", ">") and goal.op in (">=", ">")), "only zero leaves an equation")
    shape_of(rest := sub(goal.term, part))
    return [goal.about(part, op), goal.about(rest, ">=" if op == ">" else goal.op)]


@rule("factors")
def factors(goal: Goal, first: Term, second: Term) -> list[Goal]:
    """A product of defined scalars is > 0, ≥ 0 or ≠ 0 if both are, and 0 if the first is."""
    require(not shape_of(first) and not shape_of(second), "the factors are not scalars")
    require_equal(goal, mul(first, second))
    return [goal.about(first)] + [goal.about(second)] * (goal.op != "=")


@rule("congruence")
def congruence(goal: Goal, old: Term, new: Term) -> list[Goal]:
    """An atom may be replaced by the same function of other defined arguments, once they are proved equal."""
    require(type(old) is type(new) and label(old) == label(new), "the functions differ")
    require(shape_of(old) == shape_of(new), "the shapes differ")
    require(children(old) and len(children(old)) == len(children(new)) and not bound_by(old), "no arguments")
    pairs = [(a, b) for a, b in zip(children(old), children(new), strict=True) if a is not b]
    require(all(shape_of(a) == shape_of(b) for a, b in pairs), "the shapes of the arguments differ")
    require_defined(goal, *(side for pair in pairs for side in pair))
    equal = [goal.about(sub(a, b), "=") for a, b in pairs]
    changed = replaced(goal.term, old, new)
    return [
        *equal,
        goal.about(changed).assuming(*(c for c in conditions(changed) if c not in conditions(goal.term))),
    ]


@rule("induction")
def induction(goal: Goal, n: Sym, start: Term) -> list[Goal]:
    """For an integer n ≥ start, in no shape: prove the goal at the start, and at n + 1 from the goal at n.

    Every hypothesis that mentions n is dropped, and the goal must be defined without them.
    """
    require_defined(goal, start)
    require(n not in free_symbols(start) and not goal.scope.is_random(add(n, start)), "a bad start")
    known = is_integer(n), is_integer(start), Rel(">=", n, start)
    require(all(facts.holds(goal.scope, part) for part in known), "n is not an integer from the start on")
    kept = tuple(h for h in goal.hypotheses if n not in free_symbols(h.statement))
    require(random_families(h.statement for h in kept) == goal.scope.random, "what is random depends on n")
    everything = [part for term in (goal.term, *(h.statement for h in kept)) for part in subterms(term)]
    require(
        all(n not in free_symbols(size) for part in everything for size in _sizes(part)), "n is a dimension"
    )
    without = replace(goal, hypotheses=kept)
    general = without.assuming(*known)
    mark = len(general.scope.trail)
    require(facts.is_defined(general.scope, goal.term), "the goal may be undefined for a smaller n")
    goal.scope.trail.extend(general.scope.trail[mark:])
    step = general.assuming(goal.statement).about(substitute(goal.term, {n: add(n, ONE)}))
    return [without.about(substitute(goal.term, {n: start})), step]


def _sizes(term: Term) -> tuple[Term, ...]:
    return (term.size,) if isinstance(term, Identity) else getattr(term, "shape", None) or ()


@rule("lemma")
def lemma(goal: Goal, name: str, *arguments: Term) -> list[Goal]:
    """The goal is an instance of a trusted lemma. The lemma's conditions are left to prove."""
    needed, op, term = lemmas.LEMMAS[name](*arguments)
    require(goal.op == op or (goal.op, op) == (">=", ">"), "the lemma states another relation")
    require_equal(goal, term)
    require_defined(goal, *needed)
    return [subgoal for condition in needed for subgoal in goal.stating(condition)]
