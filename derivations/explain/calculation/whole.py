"""The calculation for a whole claim, which may have several links."""

from collections.abc import Iterator

from derivations.decision import Decision
from derivations.errors import DerivationsError, OutOfBudgetError, OutOfTimeError
from derivations.explain.calculation.composing import Composer
from derivations.explain.calculation.folding import Link, folded
from derivations.explain.calculation.frames import APPROXIMATE
from derivations.explain.calculation.leaps import ALGEBRA
from derivations.explain.calculation.model import Calculation, Line
from derivations.explain.calculation.wordings import as_written, with_decimals, without_primes
from derivations.terms.build import conjuncts, unquantified
from derivations.terms.claim import Claim, Premise
from derivations.terms.nodes import Define, Rel
from derivations.terms.packing import unpacked
from derivations.terms.printing import latex


def _assumed(premise: Premise) -> str:
    statement = premise.statement
    if isinstance(statement, Define) and statement.name.name.startswith("{"):
        return latex(Rel("=", statement.name, statement.value))
    return latex(statement)


def _in_one_line(claim: Claim, decision: Decision) -> Calculation:
    return Calculation((Line("", latex(claim.statement), ALGEBRA, decision.uses, is_leap=True),))


def calculation_of(decision: Decision) -> Calculation:
    """A step that is too large to take apart stays one line."""
    claim = unpacked(decision.basis)
    try:
        return _worked_out(claim, decision)
    except (DerivationsError, OutOfBudgetError, OutOfTimeError, RecursionError):
        return _in_one_line(claim, decision)


def _chains(claim: Claim, composer: Composer) -> Iterator[list[Link]]:
    written, read = claim.wordings or (claim.statement,) * 2
    parts = [unquantified(part) for part in conjuncts(claim.statement)]
    is_reworded = written is not claim.statement is read and len(conjuncts(written)) == len(parts)
    for place, part in enumerate(parts):
        links = composer.links(without_primes(part) if is_reworded else part)
        if any(link.relation == APPROXIMATE for link in links):
            links = [link.mapped(with_decimals) for link in links]
        yield as_written(links, conjuncts(written)[place]) if is_reworded else links


def _worked_out(claim: Claim, decision: Decision) -> Calculation:
    composer, lines = Composer(claim, decision), list[Line]()
    for start, *links in _chains(claim, composer):
        if not lines or lines[-1].latex != latex(start.after):
            lines.append(Line("", latex(start.after), start.reason, start.cites, is_leap=start.is_leap))
        lines += folded(links)
    stated = (premise for premise in composer.used if not (premise.implicit and premise.label))
    return Calculation(tuple(lines), tuple(dict.fromkeys(map(_assumed, stated))))
