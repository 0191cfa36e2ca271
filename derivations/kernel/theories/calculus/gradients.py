"""Reading a gradient off a derivative along a direction, in which it is linear."""

from derivations.kernel.core import arithmetic
from derivations.kernel.core.lifting import table
from derivations.kernel.core.polynomials import Monomial, Poly, plus, product_term, scaled, without
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Scope, lowers
from derivations.kernel.theories.matrices import words
from derivations.kernel.theories.matrices.letters import letters
from derivations.kernel.theories.sums import totals
from derivations.terms.build import ONE, fn, mul
from derivations.terms.nodes import Derivative, Entry, Expect, Fn, Identity, Sym, Table, Term
from derivations.terms.shapes import shape_of, sides
from derivations.terms.traverse import free_symbols, fresh, substitute, subterms


@lowers(Derivative)
@rewrite("gradient")
def _gradient(scope: Scope, term: Derivative) -> Poly:
    """If the derivative along H is tr(Gᵀ H), the gradient is G. If it is J H, the Jacobian is J."""
    body = term.body if sides(term.body)[1] is ONE else fn("transpose", term.body)
    return plus(*(scaled(_coefficient(scope, term, m), c) for m, c in scope.normal(body).items()))


def _coefficient(scope: Scope, term: Derivative, monomial: Monomial) -> Poly:
    direction = term.by
    holders = [atom for atom, _ in monomial if direction in free_symbols(atom)]
    if len(holders) == 1:
        rest = product_term(without(monomial, *holders))
        if not shape_of(holders[0]) and (found := _of_scalar(scope, holders[0], direction)) is not None:
            if not shape_of(rest):
                return arithmetic.times(scope, scope.normal(rest), found)
            row = words.transposed(scope, found) if sides(direction)[1] is ONE else found
            return words.product(scope, scope.normal(rest), row)
        *before, last = letters(holders[0])
        if last is direction and direction not in free_symbols(mul(*before)) and sides(direction)[1] is ONE:
            return scope.normal(mul(rest, *before, Identity(sides(direction)[0])))
    return table(scope, sides(term), lambda i, j: _entry(product_term(monomial), direction, i, j))


def _of_scalar(scope: Scope, atom: Term, direction: Term) -> Poly | None:
    match atom:
        case Fn("tr", (inner,)):
            own = letters(inner)
            places = [place for place, letter in enumerate(own) if direction in free_symbols(letter)]
            if len(places) == 1:
                others = mul(Identity(sides(own[places[0]])[1]), *own[places[0] + 1 :], *own[: places[0]])
                if own[places[0]] is direction:
                    return scope.normal(fn("transpose", others))
                if own[places[0]] is fn("transpose", direction):
                    return scope.normal(others)
        case Expect(body, law):
            return scope.normal(Expect(Derivative(body, direction), law))
        case _ if totals.is_total(atom):
            binders, guards, body = totals.opened(scope, atom)
            if not any(isinstance(part, Entry) and part.matrix is direction for part in subterms(body)):
                return totals.total(scope, binders, guards, Derivative(body, direction))
    return None


def _entry(body: Term, direction: Term, row: Term, column: Term) -> Term:
    """An entry of a gradient or a Jacobian is the derivative along a unit direction."""
    i, j = (fresh(Sym(letter), free_symbols(body)) for letter in "rc")
    if shape_of(body):
        unit: Term = fn("delta", i if sides(direction)[1] is ONE else j, column)
        body = Entry(body, row, ONE)
    else:
        unit = mul(fn("delta", i, row), fn("delta", j, column))
    return substitute(body, {direction: Table(i, j, unit, sides(direction))})  # type: ignore[dict-item]
