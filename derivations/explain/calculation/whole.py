"""The calculation for a whole claim, which may have several links."""

from derivations.decision import Decision
from derivations.errors import DerivationsError, OutOfBudgetError, OutOfTimeError
from derivations.explain.calculation.composing import Composer
from derivations.explain.calculation.folding import Link, folded
from derivations.explain.calculation.frames import frame_of
from derivations.explain.calculation.leaps import ALGEBRA
from derivations.explain.calculation.model import Calculation, Line
from derivations.terms.build import conjuncts, unquantified
from derivations.terms.claim import Claim, Premise
from derivations.terms.fields.probability import is_moment
from derivations.terms.nodes import Big, Define, Rel, Sym, Term
from derivations.terms.packing import unpacked
from derivations.terms.printing import latex
from derivations.terms.traverse import bound_by, free_symbols, map_children, substitute, subterms


def _assumed(premise: Premise) -> str:
    statement = premise.statement
    if isinstance(statement, Define) and statement.name.name.startswith("{"):
        return latex(Rel("=", statement.name, statement.value))
    return latex(statement)


def _without_primes(term: Term, outer: frozenset[Sym] = frozenset()) -> Term:
    """A convention that writes out a mean gives each dummy new primes, of which few are needed."""
    if isinstance(term, Big) and term.var.name.endswith("'"):
        var = term.var.but(name=term.var.name.rstrip("'"))
        while var in outer | free_symbols(term):
            var = var.but(name=var.name + "'")
        term = term.but(
            var=var,
            where=substitute(term.where, {term.var: var}),
            body=substitute(term.body, {term.var: var}),
        )
    return map_children(term, lambda child: _without_primes(child, outer.union(bound_by(term))))


def _convention(written: Term) -> str:
    if any(map(is_moment, subterms(written))):
        return "definitions, in terms of the joint law"
    return "definition of conditional probability" if "|" in latex(written) else "in terms of the joint law"


def _as_written(links: list[Link], written: Term) -> list[Link]:
    """With a first and a last line in the author's words, where the reading has put them in others."""
    (start, *rest), frame = links, frame_of(written)
    if frame is None or not rest or isinstance(start.after, Rel):
        return links
    (left, right), last = frame.ends, rest[-1].after
    if latex(left) != latex(start.after):
        rest.insert(0, Link(left, "=", start.after, _convention(left)))
    if latex(right) != latex(last):
        rest.append(Link(last, "=", right, _convention(right)))
    moving = [link for link in rest if link.relation != "=" or latex(link.before) != latex(link.after)]
    return [start._replace(after=left), *(moving or rest)]


def _in_one_line(claim: Claim, decision: Decision) -> Calculation:
    return Calculation((Line("", latex(claim.statement), ALGEBRA, decision.uses, is_leap=True),))


def calculation_of(decision: Decision) -> Calculation:
    """A step that is too large to take apart stays one line."""
    claim = unpacked(decision.basis)
    try:
        return _worked_out(claim, decision)
    except (DerivationsError, OutOfBudgetError, OutOfTimeError, RecursionError):
        return _in_one_line(claim, decision)


def _worked_out(claim: Claim, decision: Decision) -> Calculation:
    parts = written = [unquantified(part) for part in conjuncts(claim.statement)]
    if claim.wordings and claim.wordings[0] is not claim.statement is claim.wordings[1]:
        written, parts = conjuncts(claim.wordings[0]), list(map(_without_primes, parts))
    composer, lines = Composer(claim, decision), list[Line]()
    for place, statement in enumerate(parts):
        links = composer.links(statement)
        start, *links = (
            _as_written(links, written[place])
            if len(written) == len(parts) and written is not parts
            else links
        )
        if not lines or lines[-1].latex != latex(start.after):
            lines.append(Line("", latex(start.after), start.reason, start.cites, is_leap=start.is_leap))
        lines += folded(links)
    stated = (premise for premise in composer.used if not (premise.implicit and premise.label))
    return Calculation(tuple(lines), tuple(dict.fromkeys(map(_assumed, stated))))
