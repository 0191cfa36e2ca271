"""Sequences that come to rest, for which a recurrence beside a bound is a finite list of premises.

Once all sequences are constant, a premise that uses its variable only in subscripts says the same at each
further value. So a point that satisfies the list is a model of the premise for all values.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from derivations.terms.build import ZERO, all_of, conjuncts, is_integer, num
from derivations.terms.claim import Claim, Premise
from derivations.terms.nodes import Add, ForAll, Num, Rel, Sym, Term
from derivations.terms.shapes import dimension
from derivations.terms.traverse import (
    bound_by,
    children,
    family,
    free_symbols,
    map_children,
    substitute,
)

_REST, _REACH, _MOST_SEQUENCES = 4, 2, 4
"""The sequences rest after this index, and a premise looks this far to either side."""


def _is_shift(index: Term, var: Sym) -> bool:
    match dimension(index):
        case Add((own, Num(step))):
            return own is var and step.denominator == 1 and abs(step) <= _REACH
    return index is var


def _sequences(term: Term, var: Sym) -> list[Sym] | None:
    """Those that `var` indexes, if it has no other use."""
    if var not in free_symbols(term):
        return []
    if isinstance(term, Sym):
        return [term] if len(term.indices) == 1 and _is_shift(term.indices[0], var) else None
    found = [None if bound_by(term) else _sequences(child, var) for child in children(term)]
    return None if None in found else [own for part in found for own in part or ()]


def _start(premise: ForAll) -> int | None:
    """The first value of the variable that has to be looked at, if nothing but a small number bounds it."""
    (var,), start = premise.vars, -2 * _REACH
    for condition in conjuncts(premise.where):
        match condition:
            case Rel("<=", Num(low), own) | Rel(">=", own, Num(low)) if own is var and 0 <= low <= _REST:
                start = max(start, -(-low // 1))
            case _ if condition is not is_integer(var):
                return None
    return start if is_integer(var) in conjuncts(premise.where) else None


def _with_plain_indices(term: Term) -> Term:
    if isinstance(term, Sym):
        return term.but(indices=tuple(map(dimension, term.indices)))
    return map_children(term, _with_plain_indices)


def at_rest(claim: Claim) -> Iterator[Claim]:
    """The claim about sequences that end in zeros or in a constant. Its models are models of `claim`."""
    listed: list[Premise] = []
    sequences: dict[tuple[str, int], Sym] = {}
    linked = set()
    for premise in claim.premises:
        general = premise.statement
        is_simple = isinstance(general, ForAll) and len(general.vars) == 1 and isinstance(general.body, Rel)
        if isinstance(general, ForAll) and is_simple and (start := _start(general)) is not None:
            if own := _sequences(general.body, general.vars[0]):
                sequences |= {family(member): member for member in own}
                if twice := {family(a) for a in own for b in own if a is not b and family(a) == family(b)}:
                    linked |= twice
                    values = ({general.vars[0]: num(k)} for k in range(start, _REST + _REACH + 2))
                    instances = (_with_plain_indices(substitute(general.body, value)) for value in values)
                    premise = replace(premise, statement=all_of(*instances))
        listed.append(premise)
    if not linked or len(sequences) > _MOST_SEQUENCES:
        return
    k, order = Sym("k"), sorted(sequences, key=linked.__contains__)
    for choice in product(*([(True, False) if key in linked else (False, True) for key in order])):
        rests = []
        for key, keeps_last in zip(order, choice, strict=True):
            member = sequences[key]
            for op, end in ((">", num(_REST)), ("<", num(-1))):
                value = member.but(indices=(end,)) if keeps_last or member.shape else ZERO
                rest = Rel("=", member.but(indices=(k,)), value)
                rests.append(Premise(ForAll((k,), all_of(is_integer(k), Rel(op, k, end)), rest), "", True))
        yield replace(claim, premises=(*listed, *rests))
