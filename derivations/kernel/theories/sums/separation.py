"""Taking a multiple sum apart: constant factors, independent sums, and an inner sum that is known."""

from derivations.kernel.core import arithmetic, facts, hypotheses
from derivations.kernel.core.domains import is_unbounded
from derivations.kernel.core.extensions import matrix_product
from derivations.kernel.core.polynomials import Poly, minus, monomial_of, product_term, without, word_of
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Scope
from derivations.kernel.theories.matrices.letters import scalars_of, varying_part
from derivations.kernel.theories.sums import ranges, totals
from derivations.kernel.theories.sums.steps import reduces_total
from derivations.kernel.theories.sums.totals import Total
from derivations.terms.build import fn, mul
from derivations.terms.nodes import Big, Interval, Sym, Term
from derivations.terms.traverse import free_symbols, substitute


def _components(piece: Total) -> tuple[list[Total], Total]:
    """The parts that share no bound variable, and the part that has none."""
    groups = [[var] for var in piece.vars]
    for term in (*piece.guards, *(atom for atom, _ in piece.summand)):
        linked = [group for group in groups if not free_symbols(term).isdisjoint(group)]
        if len(linked) > 1:
            joint = [var for group in linked for var in group]
            groups = [*(group for group in groups if group not in linked), joint]

    def part(group: list[Sym]) -> Total:
        def belongs(term: Term) -> bool:
            return not free_symbols(term).isdisjoint(group) if group else not piece.involves(term)

        binders = tuple(binder for binder in piece.binders if binder[0] in group)
        factors = tuple(factor for factor in piece.summand if belongs(factor[0]))
        return Total(binders, tuple(filter(belongs, piece.guards)), factors)

    return [part(group) for group in groups], part([])


@reduces_total(rank=400)
@rewrite("constant factor")
def _separated(scope: Scope, piece: Total) -> Poly | None:
    """Factors without a dummy leave the sum, and independent sums multiply.

    If a range may be empty, the other factors must have a value all the same.
    """
    parts, fixed = _components(piece)
    before, inner, after = varying_part(piece.summand, piece.involves)
    if len(parts) == 1 and not fixed.guards and not fixed.summand and not before and not after:
        return _measure(scope, piece) if not piece.summand and not piece.guards else None
    for part in parts:
        others = [fixed, *(other for other in parts if other is not part)]
        if before or after:
            others.append(Total((), (), ((mul(*before), 1), (mul(*after), 1))))
        if any(other.summand for other in others) and not ranges.is_inhabited(scope, part, fixed.guards):
            if not all(totals.has_value(scope, other, other.guards) for other in others):
                return None
    scalars: list[Poly] = []
    matrix: list[Poly] = []
    for part in parts:
        if (before or after) and word_of(part.summand):
            part = part._replace(summand=monomial_of(dict(scalars_of(part.summand)) | {mul(*inner): 1}))
        value = part.under(scope, *part.guards)
        if not value:
            return {}
        (matrix if word_of(part.summand) else scalars).append(value)
    if before or after:
        matrix = matrix_product.first(
            None, scope, [*map(scope.normal, before), *matrix, *map(scope.normal, after)]
        )
    return arithmetic.times(scope, fixed.under(scope, *fixed.guards), *scalars, *matrix)


def _measure(scope: Scope, piece: Total) -> Poly | None:
    match piece.binders:
        case ((_, Sym() as domain),):
            return scope.normal(fn("size", domain))
        case ((_, Interval(low, high) as domain),) if not is_unbounded(domain):
            return minus(scope.normal(high), scope.normal(low))
    return None


@reduces_total(rank=900)
@rewrite("inner sum first")
def _regrouped(scope: Scope, piece: Total) -> Poly | None:
    """Any dummy of a multiple sum may be summed first, where a premise or a denominator knows that sum."""
    below = [atom for atom, exponent in piece.summand if exponent < 0 and totals.is_total(atom)]
    if len(piece.binders) < 2 or not (below or Big in scope.atom_rules) or word_of(piece.summand):
        return None
    for binder in piece.binders:
        others = tuple(other for other in piece.binders if other is not binder)
        own = Total((binder,), (), ())
        outer = tuple(guard for guard in piece.guards if not own.involves(guard))
        factors = tuple(factor for factor in piece.summand if own.involves(factor[0]))
        rest = without(piece.summand, *dict(factors))
        if not facts.is_defined_under(scope, others, outer, product_term(rest)):
            continue
        inside = hypotheses.under(scope, others, outer)
        var = scope.fresh_like(binder[0], piece.binders)
        guards = tuple(substitute(guard, {binder[0]: var}) for guard in piece.guards if guard not in outer)
        start = len(scope.trail)
        value = totals.total(
            inside, ((var, binder[1]),), guards, substitute(product_term(factors), {binder[0]: var})
        )
        remaining = [a for monomial in value for a, _ in monomial if totals.is_total(a) and piece.involves(a)]
        if all(atom in below for atom in remaining) and (len(value) < 2 or not remaining):
            return totals.total(
                scope, others, outer, mul(product_term(rest), arithmetic.canonical(inside, value))
            )
        del scope.trail[start:]
    return None
