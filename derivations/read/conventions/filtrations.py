"""On a page, 𝓕_n is what is known at the time n: the earlier σ-algebras, and what has an index up to n."""

from dataclasses import replace

from derivations.read.conventions.randomness import has_moment, outside_moments
from derivations.terms.build import sub
from derivations.terms.claim import Claim, Premise
from derivations.terms.fields.probability import Conditional
from derivations.terms.nodes import Num, Property, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import dimension
from derivations.terms.traverse import bound_by, free_symbols, map_children, subterms


def _is_filtration(term: Term) -> bool:
    is_timed = isinstance(term, Sym) and len(term.indices) == 1
    return is_timed and isinstance(term, Sym) and term.parts.font in ("mathcal", "mathscr")


def _is_known(member: Sym, given: Term) -> bool:
    if not isinstance(given, Sym) or not _is_filtration(given) or len(member.indices) != 1:
        return False
    if _is_filtration(member) and member.name != given.name:
        return False
    return isinstance(gap := dimension(sub(given.indices[0], member.indices[0])), Num) and gap.value >= 0


def with_filtrations(claim: Claim) -> Claim:
    """Only a step that takes a factor out of a mean, or that has two times, needs this."""
    parts = [*subterms(claim.statement)] if has_moment(claim.statement) else []
    means = [part for part in parts if isinstance(part, Conditional)]
    times = [*dict.fromkeys(given for mean in means for given in mean.given if _is_filtration(given))]
    if not times:
        return claim
    inside = {part for mean in means for part in subterms(mean.args[0])}
    outside = dict.fromkeys(outside_moments(claim.statement))
    taken_out = [s for s in outside if s in inside and s.indices and s.parts.is_capital]
    dummies = {var for part in parts for var in bound_by(part)}
    known = [
        symbol
        for symbol in (*taken_out, *times)
        if isinstance(symbol, Sym) and dummies.isdisjoint(free_symbols(symbol))
        if any(symbol is not time and _is_known(symbol, time) for time in times)
    ]

    def widened(term: Term) -> Term:
        term = map_children(term, widened)
        if not isinstance(term, Conditional):
            return term
        more = (symbol for symbol in known if any(_is_known(symbol, given) for given in term.given))
        return term.but(given=tuple(dict.fromkeys((*term.given, *more))))

    pairs = ((s, time) for s in known for time in times if s is not time and _is_known(s, time))
    conditions = [f"${latex(symbol)}$ is known given ${latex(time)}$" for symbol, time in pairs]
    # A member of a process is no constant that could leave any mean.
    random = [Premise(Property("random", (symbol,)), "", implicit=True) for symbol in (*taken_out, *known)]
    premises = (*(replace(p, statement=widened(p.statement)) for p in claim.premises), *random)
    return Claim(widened(claim.statement), premises, (*claim.conditions, *conditions), claim.notes)
