"""The calculation for a whole claim, which may have several links."""

from derivations.decision import Decision
from derivations.explain.calculation.composing import Composer
from derivations.explain.calculation.folding import folded
from derivations.explain.calculation.model import Calculation, Line
from derivations.terms.build import conjuncts, unquantified
from derivations.terms.claim import Premise
from derivations.terms.nodes import Define, Rel
from derivations.terms.packing import unpacked
from derivations.terms.printing import latex


def _assumed(premise: Premise) -> str:
    statement = premise.statement
    if isinstance(statement, Define) and statement.name.name.startswith("{"):
        return latex(Rel("=", statement.name, statement.value))
    return latex(statement)


def calculation_of(decision: Decision) -> Calculation:
    claim = unpacked(decision.basis)
    composer, lines = Composer(claim, decision), list[Line]()
    for statement in conjuncts(claim.statement):
        start, *links = composer.links(unquantified(statement))
        if not lines or lines[-1].latex != latex(start.after):
            lines.append(Line("", latex(start.after), start.reason, start.cites, is_leap=start.is_leap))
        lines += folded(links)
    stated = (premise for premise in composer.used if not (premise.implicit and premise.label))
    return Calculation(tuple(lines), tuple(dict.fromkeys(map(_assumed, stated))))
