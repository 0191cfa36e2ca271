"""Power series are compared once each is written in the same powers."""

from derivations.kernel.core.domains import SERIES
from derivations.kernel.core.polynomials import offset_of, poly_of, term_of
from derivations.kernel.proof import rules
from derivations.kernel.proof.goals import Goal, Proof, Reduction
from derivations.kernel.theories.calculus.interiors import coefficient
from derivations.kernel.theories.sums import reindexing
from derivations.tactics.attempt import Search, step, tactic, then
from derivations.tactics.methods.summation import termwise
from derivations.terms.build import INFINITY, ONE, TRUE, ZERO, factors_of, num
from derivations.terms.nodes import Big, Num, Pow, Range, Sym, Term
from derivations.terms.traverse import free_symbols, subterms

_FURTHEST = 6


def _degree(goal: Goal, series: Big) -> tuple[Sym, int, int] | None:
    """The x and the c of a series in x^(k + c), and the plain power of x beside that in its terms."""
    found = [
        (part.base, goal.scope.normal(part.exponent))
        for part in factors_of(series.body)
        if isinstance(part, Pow) and isinstance(part.base, Sym) and series.var in free_symbols(part.exponent)
    ]
    if len(found) != 1 or found[0][1].get(((series.var, 1),)) != 1:
        return None
    x, exponent = found[0]
    plain = (
        part for part in factors_of(series.body) if part is x or (isinstance(part, Pow) and part.base is x)
    )
    powers = (ONE if part is x else part.fields[1] for part in plain)
    return x, int(offset_of(exponent)), int(sum(own.value for own in powers if isinstance(own, Num)))


def _pieces(goal: Goal) -> list[tuple[Big, Term, int, int]]:
    """Each series, a monomial before it, their joint degree, and the part of that in plain powers."""
    found = []
    for series in subterms(goal.term):
        match series:
            case Big("sum", _, Range(Num(), high), where) if high is INFINITY and where is TRUE:
                factor = coefficient(goal.term, series)
                if factor is not ZERO and (degree := _degree(goal, series)):
                    for monomial, scale in goal.scope.normal(factor).items():
                        outer = int(dict(monomial).get(degree[0], 0)) + degree[2]
                        found.append((series, term_of({monomial: scale}), degree[1] + outer, outer))
    return found


@tactic(rank=1650)
def by_like_powers(goal: Goal, search: Search) -> Proof | None:
    if goal.op != "=" or SERIES not in subterms(term_of(goal.residual)) or len(pieces := _pieces(goal)) < 2:
        return None
    # No exponent is to fall below the index, so that x^k x = x^(k + 1) needs nothing of x.
    common = max(plain for *_, plain in pieces)
    reductions: list[Reduction] = []
    starts = [1]
    for series, factor, degree, _ in pieces:
        starts.append(int(offset_of(poly_of(series.domain.fields[0]))) + degree - common)
        if degree != common:
            if not (reduction := step(reindexing.moved, goal, series, num(degree - common), factor)):
                return None
            reductions.append(reduction)
            (goal,) = reduction.subgoals
    if max(map(abs, starts)) > _FURTHEST:
        return None
    proof = then(step(rules.restyle, goal, goal.style._replace(first=max(starts))), search.only(termwise))
    for reduction in reversed(reductions):
        proof = proof and Proof(reduction, (proof,))
    return proof
