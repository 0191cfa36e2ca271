"""The kernel's terms in the notation of the readers, for people and for the evaluator."""

from derivations.kernel.core import brackets
from derivations.kernel.core.domains import GENERIC, SERIES
from derivations.kernel.core.dummies import is_direction, is_dummy, shown_direction, unused_names
from derivations.kernel.core.extensions import written_as
from derivations.kernel.core.hooks import kind_of
from derivations.kernel.core.polynomials import minus, poly_of, term_of
from derivations.kernel.theories.sums import ranges, totals
from derivations.terms.build import INFINITY, INTEGERS, MINUS_INFINITY, ONE, TRUE, ZERO, all_of, conjuncts
from derivations.terms.nodes import (
    Big,
    Cases,
    Fn,
    Interval,
    Logic,
    Mul,
    Num,
    Pow,
    Property,
    Range,
    Rel,
    Sym,
    Term,
)
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import free_symbols, map_children, subterms


def ordinary(term: Term) -> Term:
    """The same value in the notation of the readers, with letters for bound variables."""
    letters = unused_names("ijklmpqrst", subterms(term))
    names: dict[str, str] = {}

    def convert(part: Term) -> Term:
        if isinstance(part, Big) and totals.is_total(part):
            part = _unnested(part)
        part = map_children(part, convert)
        if (written := written_as.first(kind_of(part), part)) is not None:
            return written
        match part:
            case Sym(_, ()) if is_direction(part):
                return shown_direction(part)
            case Sym(name, (), shape) if is_dummy(part):
                return Sym(names.get(name) or names.setdefault(name, next(letters)), (), shape)
            case Mul(factors) if not any(map(shape_of, factors)):
                return Mul(tuple(sorted(factors, key=_is_denominator)))
            case Fn("when", (condition,)):
                return Cases(((ONE, balanced(condition)), (ZERO, TRUE)))
            case Logic("and", parts):
                return all_of(*parts)
            case Property(name) if name == GENERIC:
                return TRUE
        return part

    return convert(term)


def _is_denominator(factor: Term) -> bool:
    return isinstance(factor, Pow) and isinstance(factor.exponent, Num) and factor.exponent.value < 0


def balanced(condition: Term) -> Term:
    """A comparison with 0, with its negative terms moved to the other side."""
    if not isinstance(condition, Rel) or condition.right is not ZERO:
        return condition
    parts = poly_of(condition.left)
    left, right = (term_of({m: c * side for m, c in parts.items() if c * side > 0}) for side in (1, -1))
    return Rel(condition.op, left, right)


def _unnested(total: Big) -> Term:
    """A total as sums and integrals inside each other. Each guard goes to the innermost that it mentions."""
    binders, body = [total], total.body
    while totals.is_joint(body):
        binders, body = [*binders, body], body.body
    guards = conjuncts(binders[-1].where)
    for binder in reversed(binders):
        var, domain = binder.var, binder.domain
        own = [guard for guard in guards if var in free_symbols(guard) or binder is total]
        guards = [guard for guard in guards if guard not in own]
        op = "integral" if isinstance(domain, Interval | Fn) else "sum"
        if domain in (INTEGERS, SERIES):
            ends: dict[int, Term] = {}
            for guard in list(own):
                found = ranges.solved(brackets.side_of(guard), var)
                if found and isinstance(guard, Rel) and guard.op == ">=" and found[0] not in ends:
                    ends[found[0]] = term_of(found[1])
                    own.remove(guard)
            if len(ends) == 2:  # the outer dummies need run only where this range is not empty
                inhabited = minus(poly_of(ends[-1]), poly_of(ends[1]))
                if any(other.var in free_symbols(term_of(inhabited)) for other in binders):
                    guards.append(brackets.compared(">=", inhabited))
            domain = Range(ends.get(1, MINUS_INFINITY), ends.get(-1, INFINITY))
        body = Big(
            op, var, domain.args[0] if isinstance(domain, Fn) else domain, all_of(*map(balanced, own)), body
        )
    return body
