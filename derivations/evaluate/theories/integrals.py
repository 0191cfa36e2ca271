"""Integrals: along a path, or of step functions where any measure would do.

A step function is constant on each of a few pieces, and 0 elsewhere. An unknown set is made of such pieces.
"""

from contextlib import suppress
from functools import partial

from flint import fmpq

from derivations.evaluate import hooks
from derivations.evaluate.closures.binding import Function, element_of, moving
from derivations.evaluate.closures.compiler import Compiler, Scope
from derivations.evaluate.closures.hoisting import sampled
from derivations.evaluate.numbers import enclosures, estimates
from derivations.evaluate.numbers.formulas import Formula, home
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.matrices import each, entries, times, with_entry
from derivations.evaluate.numbers.scalars import HALF, compare, sign
from derivations.evaluate.numbers.signals import GiveUpError, UnboundedError
from derivations.evaluate.points.point import Closure, Point
from derivations.evaluate.points.roots import linear_root
from derivations.evaluate.points.survey import Survey
from derivations.evaluate.points.unknowns import Key, Unknown
from derivations.terms.applications import Density
from derivations.terms.build import MINUS_INFINITY, TRUE, ZERO, sub
from derivations.terms.nodes import Add, Big, Call, Cases, Fn, Member, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import bound_by, free_symbols, size, subterms

Piece = tuple[Value, Value]
_MAX_CORNERS, _FAR = 4, 12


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
        case Density() if term.is_certain and term.distribution.support.low is MINUS_INFINITY:
            return sub(term.point, term.parameters[0])
    return term if isinstance(term, Add) else None


def _edge(member: int) -> Value:
    """These lie between 0 and 1, where most integrands have a value."""
    return HALF + fmpq(member - 2, 2 * abs(member - 2) + 2)


def _pieces(domain: Value, reach: int = 1) -> list[Piece]:
    """The outer pieces of the line are stretched by `reach`."""
    if type(domain) is not slice:
        return [(_edge(k), _edge(k + 1)) for k in (domain if type(domain) is tuple else (1, 2))]
    low, high = domain.start, domain.stop
    if compare(low, high) == 1:
        return [piece[::-1] for piece in _pieces(slice(high, low), reach)]
    line = ((fmpq(-7 * reach, 4), -1), (0, fmpq(5, 8)), (fmpq(5, 8), 1), (1, fmpq(9 * reach, 4)))
    return [(a, b) for a, b in line if compare(low, a) != 1 and compare(b, high) != 1]


def steps(element: Function, domain: Value) -> list[tuple[Value, Value]]:
    """The middle and the length of each piece of an unknown set."""
    return [(with_entry(element(x := (a + b) * HALF), 1, 1, x), b - a) for a, b in _pieces(domain)]


def _over_piece(point: Point, integrand: Function, element: Function, piece: Piece) -> Value:
    """For a vector the piece is the first side of a box, whose other sides have the length 1."""
    (low, high), middle = sorted(piece), sum(piece) * HALF
    centre = with_entry(element(middle), 1, 1, middle)

    def enclosure() -> Value:
        variables = each(partial(Formula, "variable"), centre)
        value = enclosures.traced(integrand, variables)
        for k, (variable, at) in enumerate(zip(entries(variables), entries(centre), strict=True)):
            side = [at - HALF, at + HALF] if k else [low, high]
            value = enclosures.integral_of(value, variable, side, point.spend)
        return value if piece[0] < piece[1] else -value

    return point.approximately(lambda: times(piece[1] - piece[0], integrand(centre)), enclosure)


@hooks.evaluates(Big, "integral")
def _integral(compiler: Compiler, term: Big, scope: Scope) -> Closure:
    body = term.body if term.where is TRUE else Cases(((term.body, term.where), (ZERO, TRUE)))
    row, element = sampled(compiler, term.var, body, scope), element_of(compiler, term)
    domain = compiler.compile(term.domain, scope)

    point = compiler.point

    def over_pieces() -> Value:
        pieces = point.layout["pieces", term.var] = _pieces(domain(), _FAR if point.trial.growth == 1 else 1)
        integrand = row()
        return sum(_over_piece(point, integrand, element, piece) for piece in pieces)

    if isinstance(term.domain, Sym | Call) or term.var.shape or term in compiler.survey.stepped:
        return over_pieces
    gaps = [moving(compiler, term.var, gap, scope) for gap in _corner_terms(compiler, term, scope)]

    def over_path() -> Value:
        if type(ends := domain()) is not slice:
            raise GiveUpError("an integral over a finite set is not evaluated")
        corners = []
        for gap in gaps:
            with suppress(UnboundedError):
                corners += [root] if (root := linear_root(gap, 1, 1)) is not None else []
        integrand, path = row(), (ends.start, ends.stop, corners[:_MAX_CORNERS])
        return point.approximately(
            lambda: estimates.integrate(point.foreseeing(integrand, estimates.FEWEST_SAMPLES), *path),
            lambda: enclosures.integrate(integrand, *path, point.spend),
        )

    return over_path


@hooks.refines(Member)
def _in_a_piece(compiler: Compiler, term: Member, scope: Scope) -> Closure | None:
    """An unknown set that is integrated over holds its pieces too."""
    domains = (part.domain for part in compiler.survey.analytic if isinstance(part, Big))
    if not isinstance(term.set, Sym | Call) or term.set not in domains:
        return None
    element, members = compiler.compile(term.element, scope), compiler.compile(term.set, scope)
    is_listed = compiler.plain(term, scope)

    def is_member() -> bool:
        first = entries(element())[0]
        is_inside = any(sign(home(first) - a) >= 0 > sign(home(first) - b) for a, b in _pieces(members()))
        return is_inside or (type(first) is not Formula and is_listed())

    return is_member


@hooks.surveys(Big, "integral")
def _note_integral(survey: Survey, term: Big) -> None:
    survey.analytic.append(term)


@hooks.shows()
def _steps(compiler: Compiler, tables: dict[Unknown, list[Key]]) -> list[tuple[str, str]]:
    """The pieces on which the unknown functions have the values that are shown at their middles."""
    return [
        (
            rf"\text{{steps in }} {latex(key[1])}",
            ", ".join(f"[{min(piece)}, {max(piece)}]" for piece in pieces),
        )
        for key, pieces in compiler.point.layout.items()
        if type(key) is tuple and key[0] == "pieces" and not key[1].shape
    ]
