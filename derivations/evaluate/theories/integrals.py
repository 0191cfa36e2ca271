"""Integrals: along a path, or over a few point masses where any measure would do."""

from flint import fmpq

from derivations.evaluate import hooks
from derivations.evaluate.closures.binding import element_of, moving
from derivations.evaluate.closures.compiler import Compiler, Scope
from derivations.evaluate.numbers import estimates
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.matrices import times
from derivations.evaluate.numbers.scalars import compare
from derivations.evaluate.numbers.signals import GiveUpError
from derivations.evaluate.points.point import Closure
from derivations.evaluate.points.roots import linear_root
from derivations.evaluate.points.survey import Survey
from derivations.evaluate.points.unknowns import Key, Unknown
from derivations.terms.build import TRUE, ZERO, sub
from derivations.terms.nodes import Add, Big, Call, Cases, Fn, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import bound_by, free_symbols, size, subterms

_MASSES = tuple(
    (fmpq(*node), fmpq(*weight))
    for node, weight in (((-7, 8), (3, 8)), ((5, 16), (5, 8)), ((11, 16), (7, 16)), ((13, 8), (9, 16)))
)
_MAX_CORNERS = 4


def _corner_terms(compiler: Compiler, term: Big, scope: Scope) -> list[Term]:
    """The subterms at whose zeros the integrand may peak, bend or jump."""
    parts = [*compiler.survey.unfolded(term.body), *subterms(term.where)]
    for call in [part for part in parts if isinstance(part, Call)]:
        if (unknown := compiler.survey.unknown(call)).meaning:
            parts += subterms(unknown.applied_to(call.args))
    hidden = {variable for part in parts for variable in bound_by(part)}.difference(scope, [term.var])
    gaps = [gap for gap in dict.fromkeys(map(_gap_of, parts)) if gap and term.var in free_symbols(gap)]
    return [
        gap for gap in gaps if size(gap) < 16 and not shape_of(gap) and hidden.isdisjoint(free_symbols(gap))
    ]


def _gap_of(term: Term) -> Term | None:
    match term:
        case Rel(_, first, second) | Fn("max" | "min", (first, second)):
            return sub(first, second)
    return term if isinstance(term, Add) else None


def _masses(domain: Value) -> list[tuple[Value, Value]]:
    """The nodes and weights that stand in for the measure on an unknown set or an infinite interval."""
    if type(domain) is not slice:
        members = domain if type(domain) is tuple else (1, 2)
        return [(fmpq(2 * k - 1, 2 * k + 6), fmpq(k * k + 2, 8)) for k in members]
    low, high = domain.start, domain.stop
    direction = -1 if compare(low, high) == 1 else 1
    return [
        (node, direction * weight) for node, weight in _MASSES if compare(low, node) != compare(high, node)
    ]


@hooks.evaluates(Big, "integral")
def _integral(compiler: Compiler, term: Big, scope: Scope) -> Closure:
    body = term.body if term.where is TRUE else Cases(((term.body, term.where), (ZERO, TRUE)))
    integrand, element = moving(compiler, term.var, body, scope), element_of(compiler, term)
    domain = compiler.compile(term.domain, scope)

    def over_masses() -> Value:
        masses = compiler.point.layout["masses", term.var] = _masses(domain())
        return sum(times(weight, integrand(element(node))) for node, weight in masses)

    if isinstance(term.domain, Sym | Call) or term.var.shape or term in compiler.survey.massed:
        return over_masses
    gaps = [moving(compiler, term.var, gap, scope) for gap in _corner_terms(compiler, term, scope)]

    def over_path() -> Value:
        if type(ends := domain()) is not slice:
            raise GiveUpError("an integral over a finite set is not evaluated")
        corners = [root for gap in gaps if (root := linear_root(gap, 1, 1)) is not None]
        return estimates.integrate(integrand, ends.start, ends.stop, corners[:_MAX_CORNERS])

    return over_path


@hooks.surveys(Big, "integral")
def _note_integral(survey: Survey, term: Big) -> None:
    survey.analytic.append(term)


@hooks.shows()
def _measures(compiler: Compiler, tables: dict[Unknown, list[Key]]) -> list[tuple[str, str]]:
    """The point masses that stand in for the measure of an integral."""
    return [
        (rf"\mathrm{{d}}{latex(key[1])}", ", ".join(f"mass {weight} at {node}" for node, weight in masses))
        for key, masses in compiler.point.layout.items()
        if type(key) is tuple and key[0] == "masses" and not key[1].shape
    ]
