"""The calculation for a whole claim, which may have several links."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derivations.decision import Decision
from derivations.errors import DerivationsError, OutOfBudgetError, OutOfTimeError
from derivations.explain.calculation.composing import Composer
from derivations.explain.calculation.folding import Link, folded
from derivations.explain.calculation.frames import APPROXIMATE
from derivations.explain.calculation.leaps import ALGEBRA
from derivations.explain.calculation.model import Calculation, Line
from derivations.explain.calculation.wordings import as_written, plainer, with_decimals
from derivations.terms.applications import Density
from derivations.terms.build import ONE, conjuncts, unquantified
from derivations.terms.claim import Claim, Premise
from derivations.terms.nodes import Define, Rel, Sort, Sym
from derivations.terms.packing import unpacked
from derivations.terms.printing import latex
from derivations.terms.traverse import free_symbols, subterms


def _assumed(premises: Sequence[Premise]) -> Iterator[str]:
    """As a page would state them. The formula of a named density goes without saying."""
    for premise in premises:
        match statement := premise.statement:
            case Define(Density()) if "$" in premise.label:
                pass
            case Define(name, value) if name.name.startswith("{"):
                yield latex(Rel("=", name, value))
            case _ if not (premise.implicit and premise.label):
                yield latex(statement)


def _declared(claim: Claim) -> Iterator[str]:
    """The shapes of the matrices, which their use alone may not show."""
    wholes = (claim.statement, *(premise.statement for premise in claim.premises))
    for part in (part for whole in wholes for part in subterms(whole) if part in free_symbols(whole)):
        if isinstance(part, Sym) and part.shape and part.sort is Sort.REAL and not part.name.startswith("{"):
            sizes = r" \times ".join(map(latex, part.shape[: 1 + (part.shape[1] is not ONE)]))
            yield rf"{latex(part)} \in \mathbb{{R}}^{{{sizes}}}"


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
        links = composer.links(plainer(part) if is_reworded else part)
        if any(link.relation == APPROXIMATE for link in links):
            links = [link.mapped(with_decimals) for link in links]
        yield as_written(links, conjuncts(written)[place]) if is_reworded else links


def _worked_out(claim: Claim, decision: Decision) -> Calculation:
    composer, lines = Composer(claim, decision), list[Line]()
    for start, *links in _chains(claim, composer):
        if not lines or lines[-1].latex != latex(start.after):
            lines.append(Line("", latex(start.after), start.reason, start.cites, is_leap=start.is_leap))
        lines += folded(links)
    shapes = dict.fromkeys(_declared(replace(claim, premises=composer.used)))
    return Calculation(tuple(lines), tuple(dict.fromkeys(_assumed(composer.used))), tuple(shapes))
