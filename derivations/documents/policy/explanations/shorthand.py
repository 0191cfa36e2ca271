"""Reread: the notation leaves unwritten where a sum ends, what an integral is over, or what a bar does."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from derivations.documents.context.finding import Finding, undecided
from derivations.documents.policy.costs import Cost
from derivations.documents.policy.failure import Failure
from derivations.documents.policy.ingredients import arbitrary_constant
from derivations.documents.policy.weighing import Lead
from derivations.documents.search.goal import Attempt
from derivations.evaluate import Effort, examine
from derivations.terms.build import INFINITY
from derivations.terms.fields.calculus import Antiderivative, UpToConstant
from derivations.terms.nodes import Range, Sort, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import children, free_symbols, map_children, subterms


def _put(term: Term, values: Mapping[Term, Term]) -> Term:
    return values[term] if term in values else map_children(term, partial(_put, values=values))


def _if_mended(attempt: Attempt, values: Mapping[Term, Term], words: str) -> Finding | None:
    claim = attempt.claim
    premises = tuple(replace(it, statement=_put(it.statement, values)) for it in claim.premises)
    mended = replace(claim, statement=_put(claim.statement, values), premises=premises)
    is_wrong = examine(mended, Effort.CONFIRM).disagreed
    return None if is_wrong else undecided(f"it fails as it was read, but may hold if {words}")


def _ends(side: Term) -> list[Term]:
    return [part.high for part in subterms(side) if isinstance(part, Range)]


def _other_ends(failure: Failure, attempt: Attempt) -> Iterator[Lead]:
    link, (left, right) = failure.step.link, attempt.sides
    for written, ours, theirs in ((link.left, left, right), (link.right, right, left)):
        if INFINITY in _ends(ours) and "dots" in written.source and r"\infty" not in written.source:
            for end in [end for end in _ends(theirs) if end is not INFINITY][:1]:
                words = f"the dots end at ${latex(end)}$"
                yield Lead((Cost.OTHER_END,), partial(_if_mended, attempt, {INFINITY: end}, words))


def _conjugates(attempt: Attempt) -> Iterator[Lead]:
    """A letter that was read as real is its own conjugate."""
    letters = [part for part in subterms(attempt.claim.statement) if isinstance(part, Sym)]
    if any(letter.sort is Sort.COMPLEX for letter in letters):
        real = (letter for letter in letters if letter.sort is not Sort.COMPLEX)
        barred = {it.but(name=it.parts.with_accent("bar").spelling): it for it in real}
        if values := dict[Term, Term]((it, barred[it]) for it in letters if it in barred):
            yield Lead((Cost.CONJUGATE,), partial(_if_mended, attempt, values, "a bar is a conjugate"))


def _written(side: Term) -> Term:
    return children(side.slope)[0] if isinstance(side, UpToConstant) else side


def _is_over_all_values(integral: Term, value: Term) -> bool:
    """An antiderivative in another letter has a letter that the integral lacks."""
    if not isinstance(integral, Antiderivative) or arbitrary_constant(value):
        return False
    return free_symbols(value) <= free_symbols(integral.body) - free_symbols(integral.at)


def leads(failure: Failure) -> Iterator[Lead]:
    for attempt in failure.candidates[:1]:
        yield from _other_ends(failure, attempt)
        yield from _conjugates(attempt)
        left, right = map(_written, attempt.sides)
        if _is_over_all_values(left, right) or _is_over_all_values(right, left):
            reason = "the integral may be over a whole domain that the page does not give"
            yield Lead((Cost.WHOLE_DOMAIN,), partial(undecided, reason))
