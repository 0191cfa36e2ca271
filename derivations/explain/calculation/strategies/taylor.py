"""An equation with a remainder, by a Taylor polynomial for each function in it."""

from fractions import Fraction
from itertools import cycle, islice
from math import factorial

from derivations.explain.calculation.composing import Composer
from derivations.explain.calculation.folding import Link
from derivations.explain.calculation.frames import Frame
from derivations.explain.calculation.pieces import bare, coefficient, factors, raised, scaled, summands, total
from derivations.terms.build import ONE, ZERO, mul, num
from derivations.terms.fields.asymptotics import Growth, Tends
from derivations.terms.nodes import Call, Fn, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import free_symbols, map_children, subterms

_ORDERS = range(2, 8)
_SLOPES_AT_ZERO = {"exp": (1,), "sin": (0, 1, 0, -1), "cos": (1, 0, -1, 0), "sinh": (0, 1), "cosh": (1, 0)}


def _slopes(term: Call | Fn, centre: Term, count: int) -> list[Term] | None:
    if isinstance(term, Call):
        orders = range(sum(term.orders), sum(term.orders) + count)
        return [term.but(args=(centre,), orders=(order,) if order else ()) for order in orders]
    if term.name == "log" and centre is ONE:
        return [ZERO, *(num((-1) ** n * factorial(n)) for n in range(count - 1))]
    if term.name in _SLOPES_AT_ZERO and centre is ZERO:
        return list(map(num, islice(cycle(_SLOPES_AT_ZERO[term.name]), count)))
    return None


def _expanded(term: Term, limit: Tends, order: int) -> Term:
    """With a polynomial and a remainder for each function whose argument moves by a multiple of h."""
    h = limit.var
    if isinstance(term, Call | Fn) and len(term.args) == 1 and not shape_of(term.args[0]):
        moving = [part for part in summands(term.args[0]) if h in free_symbols(part)]
        centre = total(part for part in summands(term.args[0]) if part not in moving)
        is_linear = len(moving) == 1 and (h, False) in factors(moving[0])
        if is_linear and (slopes := _slopes(term, centre, order)):
            step, ratio = bare(moving[0]), coefficient(moving[0])
            parts = (
                scaled(mul(raised(step, num(n)), slope), ratio**n * Fraction(1, factorial(n)))
                for n, slope in enumerate(slopes)
            )
            return total([*parts, Growth("O", raised(h, num(order)), limit)])
    return map_children(term, lambda child: _expanded(child, limit, order))


def by_expanding(composer: Composer, frame: Frame) -> list[Link] | None:
    left, right = frame.ends
    limit = next((part.limit for part in subterms(right) if isinstance(part, Growth)), None)
    if frame.relation != "=" or not limit or limit.point is not ZERO or not isinstance(limit.var, Sym):
        return None
    for order in _ORDERS if not isinstance(left, Call | Fn) else ():
        if (middle := _expanded(left, limit, order)) is left:
            break
        if composer.checker.holds(Rel("=", middle, right)):
            return [
                Link(left, "=", middle, f"Taylor's theorem, as ${latex(limit)}$"),
                Link(middle, "=", right, f"multiply out, and collect the powers of ${latex(limit.var)}$"),
            ]
    return None
