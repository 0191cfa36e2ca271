"""Matrix goals: words first, indices second."""

from derivations.kernel import inverses, matrices, rules
from derivations.kernel.goals import Goal, Proof
from derivations.kernel.polynomials import term_of
from derivations.tactics.atoms import simplified
from derivations.tactics.attempt import Search, first, step, then
from derivations.terms.nodes import Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import size, subterms

_MOST_MULTIPLICATIONS = 4


def _at_the_ends(goal: Goal) -> list[tuple[Term, str]]:
    """The inverses that begin or end a word, the largest first."""
    words = [own for own in matrices.by_word(goal.residual) if own]
    ends = [(own[end], side) for own in words for end, side in ((0, "left"), (-1, "right"))]
    return sorted(
        dict.fromkeys(end for end in ends if inverses.is_inverse(end[0])), key=lambda end: -size(end[0])
    )


def cancel_inverses(goal: Goal, search: Search) -> Proof | None:
    """Multiply an equation until no word begins or ends with an inverse that the others lack."""

    def multiplied(goal: Goal, left: int) -> Proof | None:
        if (proof := then(step(rules.by_normal_form, goal))) or not left:
            return proof

        def by(end: tuple[Term, str]) -> Proof | None:
            return then(step(rules.cancel_inverse, goal, *end), lambda subgoal: multiplied(subgoal, left - 1))

        return first(map(by, _at_the_ends(goal)[:3]))

    if goal.op != "=" or not _at_the_ends(goal):
        return None
    return simplified(
        goal, lambda goal: first(multiplied(goal, depth) for depth in range(1, _MOST_MULTIPLICATIONS + 1))
    )


def by_entries(goal: Goal, search: Search) -> Proof | None:
    parts = list(subterms(term_of(goal.residual)))
    if goal.style.entries or not any(shape_of(part) for part in parts):
        return None

    def restyled(goal: Goal) -> Proof | None:
        if not shape_of(goal.term):
            return search.again(goal)
        return then(step(rules.entrywise, goal), search.again)

    return then(step(rules.restyle, goal, goal.style._replace(entries=True)), restyled)
