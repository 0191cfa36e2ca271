"""The kernel without its safety net, and brute force as its referee.

In the product the evaluator checks each proof, which would hide a fault of the kernel from these tests.
"""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from derivations.errors import OutOfBudgetError, UnsupportedError
from derivations.evaluate import Effort, examine
from derivations.kernel.core import signs
from derivations.kernel.core.domains import conditions
from derivations.kernel.core.polynomials import matrix_shape, term_of
from derivations.kernel.core.record import Applied, Meter, Used
from derivations.kernel.proof.obligations import Obligation
from derivations.kernel.theories.matrices.words import SELECTOR
from derivations.kernel.theories.special import REGULAR
from derivations.kernel.verdict.notation import ordinary
from derivations.read.claims import read_claim
from derivations.tactics.side_conditions import find_proofs
from derivations.terms.build import ZERO, any_of, fn, sub
from derivations.terms.claim import Premise
from derivations.terms.nodes import Derivative, Property, Rel
from derivations.terms.printing import latex
from derivations.terms.traverse import children, map_children, subterms

GIVING_UP = (OutOfBudgetError, UnsupportedError, RecursionError)
_RELATIONS = {allowed: op for op, allowed in signs.SIGNS.items()}


def read(line):
    """A claim and its premises, with `;;` between them."""
    statement, *premises = (part.strip() for part in line.split(";;"))
    return read_claim(statement, premises)


def written(claim):
    return " ;; ".join(latex(part) for part in (claim.statement, *(p.statement for p in claim.premises)))


def sections(name):
    """The lines of a data file by the `[heading]` that they stand under. `%` starts a comment."""
    found = {}
    for line in (Path(__file__).parent / name).read_text(encoding="utf-8").splitlines():
        if line.startswith("[") and line.endswith("]"):
            lines = found.setdefault(line[1:-1], [])
        elif line and not line.startswith("%"):
            lines.append(line)
    return found


class Record(NamedTuple):
    """What a proof applied, the premises that it reports, and the corners of derivatives that it excludes."""

    names: frozenset
    premises: frozenset
    corners: tuple


def _corners(claim, obligation):
    """A verdict shows these as side conditions, though a derivative may have a value where they fail."""
    slopes = any(
        isinstance(part, Derivative) or getattr(part, "orders", ()) for part in subterms(claim.statement)
    )
    return tuple(
        Premise(ordinary(_spelled_out(c)), "")
        for c in obligation.conditions
        if slopes and _is_for_brute_force(c)
    )


def kernel_proof(claim, work=40_000):
    """The record of a proof that the evaluator has not seen, or None."""
    with suppress(*GIVING_UP):
        obligation = Obligation(claim, Meter(work))
        attempt = (
            None if obligation.is_void else find_proofs(obligation, assume_signs=False, with_sympy=False)
        )
        if attempt:
            obligation = Obligation(claim, Meter(work))
            attempt = obligation.checked(attempt)
            steps = [step for proof in attempt.proofs for step in proof.steps()]
            events = [*obligation.events, *(event for step in steps for event in step.events)]
            return Record(
                frozenset([*(s.rule for s in steps), *(e.rewrite for e in events if isinstance(e, Applied))]),
                frozenset(event.premise for event in events if isinstance(event, Used)),
                _corners(claim, obligation),
            )
    return None


def as_reported(claim, record):
    """The claim with only the premises that its proof admits to, beside conventions and what is random."""

    def is_kept(place, premise):
        random = any(isinstance(p, Property) and p.name == "random" for p in subterms(premise.statement))
        return place in record.premises or premise.implicit or random

    kept = tuple(premise for place, premise in enumerate(claim.premises) if is_kept(place, premise))
    return replace(claim, premises=kept + record.corners)


def _assertions(goal, difference):
    poly = goal.residual
    normal = term_of(poly)
    if not any(getattr(part, "name", "") == SELECTOR for part in subterms(normal)):
        yield Rel("=", difference, normal)
        yield from (part for part in conditions(normal) if _is_for_brute_force(part))
    if poly and not matrix_shape(poly) and (op := _RELATIONS.get(signs.sign(goal.scope, poly))):
        yield Rel(op, difference, ZERO)


def _is_for_brute_force(condition):
    names = {part.name for part in subterms(condition) if isinstance(part, Property)}
    return names <= {"invertible", REGULAR}


def _spelled_out(term):
    """The kernel's words for a domain, as comparisons."""
    match term:
        case Property("invertible", (matrix,)):
            return Rel("!=", fn("det", matrix), ZERO)
        case Property(name, (argument,)) if name == REGULAR:
            return any_of(Rel(">", argument, ZERO), Rel("!=", fn("floor", argument), argument))
    return map_children(term, _spelled_out)


def by_products(claim, style, work):
    """What the normaliser asserts of any claim: a normal form, that it is defined, and its sign."""
    with suppress(*GIVING_UP):
        obligation = Obligation(claim, Meter(work))
        goal = replace(obligation.goals()[0], style=style)
        if goal.scope.absurd is None and isinstance(claim.statement, Rel):
            op, left, right = claim.statement.fields
            difference = sub(right, left) if "<" in op else sub(left, right)
            defined = Premise(Rel("=", difference, difference), "")
            claim = replace(claim, premises=(*claim.premises, *_corners(claim, obligation)))
            guarded = replace(claim, premises=(*claim.premises, defined))
            return [
                replace(claim if difference in children(s) else guarded, statement=ordinary(_spelled_out(s)))
                for s in _assertions(goal, difference)
            ]
    return []


def is_refuted(claim, effort=Effort.SEARCH):
    return examine(claim, effort).counterexample is not None
