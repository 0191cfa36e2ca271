"""The triangle inequality on terms as they are written, partial sums, and Bernoulli's inequality."""

from collections.abc import Iterator
from itertools import product

from derivations.kernel.core.domains import is_unbounded
from derivations.kernel.proof import rules
from derivations.kernel.proof.goals import Goal, Proof
from derivations.tactics.attempt import Search, step, tactic, then
from derivations.tactics.candidates import CLASSICAL, Candidate, lemma_candidate, suggests
from derivations.tactics.methods.estimation.monotony import written_sides
from derivations.tactics.methods.estimation.sources import written_parts
from derivations.tactics.methods.inequalities import is_inequality
from derivations.terms.build import MINUS_ONE, ONE, add, factors_of, is_fn, mul, sub
from derivations.terms.nodes import Big, Num, Pow, Range, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children

_MOST_TERMS = 4


def _unbarred(addends: list[Term]) -> list[Term]:
    """Those that have a modulus as a factor, without the bars."""
    return [
        mul(*(factor.args[0] if is_fn(factor, "abs") else factor for factor in factors))
        for factors in map(factors_of, addends)
        if any(is_fn(factor, "abs") for factor in factors) and not any(map(shape_of, factors))
    ]


@tactic(rank=768)
def by_triangle(goal: Goal, search: Search) -> Proof | None:
    """A term or its modulus is at most the moduli of terms that add up to it, with some signs."""
    greater, lesser = written_sides(goal) if is_inequality(goal) else ([], [])
    if not 1 <= len(large := _unbarred(greater)) <= _MOST_TERMS or len(small := _unbarred(lesser)) > 1:
        return None
    name = "triangle inequality for terms" if small else "moduli bound their terms"
    if small:
        large += [addend for addend in greater[:_MOST_TERMS] if isinstance(addend, Num)]
    else:
        small = [sub(add(*lesser), add(*(addend for addend in greater if not _unbarred([addend]))))]
    for signs in product((ONE, MINUS_ONE), repeat=len(large)):
        terms = list(map(mul, signs, large))
        if not goal.scope.normal(sub(small[0], add(*terms))):
            estimate = lemma_candidate(search, name, *terms)
            return then(step(rules.split, goal, estimate.term, ">="), estimate.prove, search.again)
    return None


@suggests(CLASSICAL, rank=160)
def _partial_sums(goal: Goal, search: Search) -> Iterator[Candidate]:
    sums = [p for p in written_parts(goal.term) if isinstance(p, Big) and p.op == "sum" and not shape_of(p)]
    for series, part in product(sums, sums):
        if is_unbounded(series.domain) and isinstance(part.domain, Range) and not is_unbounded(part.domain):
            yield lemma_candidate(search, "a series bounds its partial sums", series, *children(part.domain))


@suggests(CLASSICAL, rank=150)
def _bernoulli(goal: Goal, search: Search) -> Iterator[Candidate]:
    for part in written_parts(goal.term):
        if isinstance(part, Pow) and not isinstance(part.exponent, Num) and not shape_of(part):
            yield lemma_candidate(search, "Bernoulli's inequality", part.base, part.exponent)
