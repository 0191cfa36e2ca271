"""Matrix goals: words first, indices second."""

from collections.abc import Iterator

from derivations.kernel.core.polynomials import term_of
from derivations.kernel.proof import rules
from derivations.kernel.proof.goals import Goal, Proof
from derivations.kernel.theories.matrices import inverses, reductions
from derivations.kernel.theories.matrices.letters import by_word
from derivations.tactics.attempt import Search, first, plainly, step, tactic, then
from derivations.tactics.methods.atoms import closed_parts, simplified
from derivations.terms.build import add, mul, power, sub
from derivations.terms.nodes import Identity, Rel, Term
from derivations.terms.shapes import shape_of, sides
from derivations.terms.traverse import children, size, subterms

_MOST_MULTIPLICATIONS = 4


def _at_the_ends(goal: Goal) -> list[tuple[Term, str]]:
    """The inverses that begin or end a word, the largest first."""
    words = [own for own in by_word(goal.residual) if own]
    ends = [(own[end], side) for own in words for end, side in ((0, "left"), (-1, "right"))]
    return sorted(
        dict.fromkeys(end for end in ends if inverses.is_inverse(end[0])), key=lambda end: -size(end[0])
    )


@tactic(rank=600)
def cancel_inverses(goal: Goal, search: Search) -> Proof | None:
    """Multiply an equation until no word begins or ends with an inverse that the others lack."""

    def multiplied(goal: Goal, left: int) -> Proof | None:
        if (proof := plainly(goal)) or not left:
            return proof

        def by(end: tuple[Term, str]) -> Proof | None:
            return then(
                step(reductions.cancel_inverse, goal, *end), lambda subgoal: multiplied(subgoal, left - 1)
            )

        return first(map(by, _at_the_ends(goal)[:3]))

    if goal.op != "=" or not _at_the_ends(goal):
        return None
    return simplified(
        goal, lambda goal: first(multiplied(goal, depth) for depth in range(1, _MOST_MULTIPLICATIONS + 1))
    )


def _woodbury(goal: Goal, letter: Term) -> Iterator[Term]:
    """Expansions of the inverse of A + U V."""
    grouped = by_word(goal.scope.normal(children(letter)[0]))
    for own, factor in grouped.items() if len(grouped) > 1 else ():
        base = power(add(*(mul(term_of(f), *other) for other, f in grouped.items() if other is not own)), -1)
        for place in range(1, len(own)):
            u, v = mul(term_of(factor), *own[:place]), mul(*own[place:])
            if sides(v)[0] is not sides(letter)[0]:
                core = power(add(Identity(sides(v)[0]), mul(v, base, u)), -1)
                yield sub(base, mul(base, u, core, v, base))


@tactic(rank=700)
def by_woodbury(goal: Goal, search: Search) -> Proof | None:
    """An inverse inside a trace cannot be multiplied away, so it is expanded, if the expansion is defined."""
    letters = [
        part for part in closed_parts(term_of(goal.residual)) if shape_of(part) and inverses.is_inverse(part)
    ]
    claims = (Rel("=", letter, value) for letter in letters for value in _woodbury(goal, letter))
    reduction = next(filter(None, (step(rules.have, goal, claim) for claim in claims)), None)
    return then(reduction, search.without(by_woodbury))


@tactic(rank=1600)
def by_entries(goal: Goal, search: Search) -> Proof | None:
    parts = list(subterms(term_of(goal.residual)))
    if goal.style.entries or not any(shape_of(part) for part in parts):
        return None

    def restyled(goal: Goal) -> Proof | None:
        if not shape_of(goal.term):
            return search.again(goal)
        return then(step(reductions.entrywise, goal), search.again)

    return then(step(rules.restyle, goal, goal.style._replace(entries=True)), restyled)
