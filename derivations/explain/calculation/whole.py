"""The calculation for a whole claim, which may have several links."""

from collections.abc import Iterator

from derivations.decision import Decision
from derivations.errors import DerivationsError, OutOfBudgetError, OutOfTimeError
from derivations.explain.calculation.composing import Composer
from derivations.explain.calculation.declarations import assumed, declared
from derivations.explain.calculation.folding import Link, folded
from derivations.explain.calculation.frames import APPROXIMATE
from derivations.explain.calculation.model import Calculation, Line
from derivations.explain.calculation.reasons.leaps import ALGEBRA
from derivations.explain.calculation.strategies.choosing import chains_of
from derivations.explain.calculation.wordings import as_written, plainer, with_decimals
from derivations.terms.build import conjuncts, unquantified
from derivations.terms.claim import Claim
from derivations.terms.packing import unpacked
from derivations.terms.printing import latex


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
        chains = chains_of(composer, plainer(part) if is_reworded else part, part)
        for links in chains:
            if is_reworded and len(chains) == 1:
                links = as_written(links, plainer(part), conjuncts(written)[place])
            is_rounded = any(link.relation == APPROXIMATE for link in links)
            yield [link.mapped(with_decimals) for link in links] if is_rounded else links


def _worked_out(claim: Claim, decision: Decision) -> Calculation:
    composer, lines = Composer(claim, decision), list[Line]()
    for start, *links in _chains(claim, composer):
        if not lines or start.reason or lines[-1].latex != latex(start.after):
            lines.append(Line("", latex(start.after), start.reason, start.cites, is_leap=start.is_leap))
        lines += folded(links)
    premises = assumed(claim.statement, composer.used)
    shapes = declared(claim, composer.used)
    return Calculation(tuple(lines), tuple(dict.fromkeys(premises)), tuple(dict.fromkeys(shapes)))
