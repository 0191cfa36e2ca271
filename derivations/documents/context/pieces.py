"""A function that a sentence gives in pieces: "f(x) = 2x for 0 ≤ x ≤ 1, and f(x) = 0 otherwise"."""

from collections.abc import Sequence
from dataclasses import replace

from derivations.documents.context.facts import Fact, Facts
from derivations.terms.build import TRUE, all_of
from derivations.terms.nodes import Call, Cases, ForAll, Rel, Term
from derivations.terms.traverse import families, free_symbols


def _branches(piece: Fact) -> tuple[tuple[Term, Term], ...]:
    """Its values, each with where it is taken. Nothing, unless that is known for each argument."""
    name, value = piece.sides
    bounds = [proviso.statement for proviso in piece.provisos]
    if isinstance(piece.statement, ForAll):
        bounds.append(piece.statement.where)
    if isinstance(value, Cases) and not bounds:
        return value.branches
    where = all_of(*filter(None, bounds))
    is_known = all(bounds) and not piece.narrowed and free_symbols(name) <= free_symbols(where)
    return ((value, where),) if is_known else ()


def pieces_of(facts: Facts, name: Term | None, sentence: int) -> list[Fact]:
    """What a sentence has said so far of the values of a function, in order."""
    found = reversed(facts.relations_about(families(name))) if isinstance(name, Call) else ()
    return [
        fact
        for fact in found
        if fact.sides[:1] == (name,) and fact.sentence == sentence and fact.grounds is None
    ]


def with_other_pieces(facts: Facts, new: Sequence[Fact]) -> tuple[list[Fact], list[Fact]]:
    """What is left of the `new` facts, which hold "otherwise", and the earlier ones that those replace."""
    if len(new) != 1 or not new[0].sides or not isinstance(name := new[0].sides[0], Call):
        return [*new], []
    last = new[0]
    pieces = pieces_of(facts, name, last.sentence)
    earlier = [fact for fact in pieces if fact.chain is not last.chain]
    if not earlier:
        return [*new], []
    branches = [*map(_branches, earlier)]
    if not all(branches) or any(where is TRUE for own in branches for _, where in own):
        return [], [fact for fact in pieces if fact not in earlier]
    whole = Rel("=", name, Cases((*(branch for own in branches for branch in own), (last.sides[1], TRUE))))
    return [
        replace(earlier[0], statement=whole, provisos=(), doubts=(*earlier[0].doubts, *last.doubts))
    ], pieces
