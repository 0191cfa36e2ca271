"""Derivatives, taken on the term as written and before any premise applies."""

from collections.abc import Callable, Iterator
from typing import Any

from derivations.errors import UnsupportedError
from derivations.kernel.core.domains import is_unbounded
from derivations.kernel.core.dummies import is_direction, new_direction
from derivations.kernel.core.elaboration import Elaborator, derivative_of, elaborates, requiring
from derivations.kernel.core.extensions import slope_of
from derivations.kernel.core.hooks import TrustedHook, kind_of
from derivations.kernel.core.randomness import check_binders
from derivations.kernel.core.record import Applied, Event, Meter, Proviso
from derivations.kernel.theories.matrices.letters import squared_norm
from derivations.kernel.theories.powers.laws import spelled_out
from derivations.terms.build import (
    HALF,
    MINUS_ONE,
    ONE,
    TRUE,
    ZERO,
    add,
    all_of,
    fn,
    is_fn,
    mul,
    power,
    sub,
    times,
)
from derivations.terms.fields.probability import condition_of, is_moment
from derivations.terms.nodes import (
    Add,
    Big,
    Blocks,
    Call,
    Cases,
    Derivative,
    Entry,
    Expect,
    Fn,
    Interval,
    Mul,
    Num,
    Pow,
    Rel,
    Sym,
    Table,
    Term,
)
from derivations.terms.printing import latex
from derivations.terms.shapes import entry_of, shape_of, sides
from derivations.terms.traverse import (
    Family,
    families,
    family,
    free_symbols,
    fresh,
    renamed,
    substitute,
    subterms,
)

_LINEAR = ("transpose", "tr", "diag", "diagonal", "vec")
_BILINEAR = ("hadamard", "kron", "Cov")
_LEIBNIZ = Proviso("the derivative may be taken under the integral, series or expectation", "convergence")
_SMOOTH = Proviso("the unknown functions are smooth", "defined")


differentiates: TrustedHook[Callable[["Along", Any], Term | None]] = TrustedHook("Derivative")
"""By kind, before the rules here: the derivative of a term, from `Along.of` for those of its parts."""


class Along:
    """The derivative along one change of one variable, array or matrix."""

    def __init__(self, by: Sym, change: Term, trail: list[Event], meter: Meter) -> None:
        self.by, self.change, self.trail, self.meter = by, change, trail, meter
        self.named = free_symbols(change).union(*map(free_symbols, by.indices))
        self.known: dict[Term, Term] = {}

    def varies(self, term: Term) -> bool:
        return family(self.by) in families(term)

    def of(self, term: Term) -> Term:
        if not self.varies(term):
            return ZERO
        if term not in self.known:
            self.meter.spend()
            self.known[term] = self._of(renamed(term, self.named))
        return self.known[term]

    def _fixed(self, *terms: Term) -> None:
        if any(map(self.varies, terms)):
            raise UnsupportedError("a derivative is taken by an index, a bound or a condition")

    def _wrapped(self, inner: Term, wrap: Callable[[Term], Term]) -> Term:
        slope = self.of(inner)
        return ZERO if slope is ZERO else wrap(slope)

    def _of(self, term: Term) -> Term:
        if (known := differentiates.first(kind_of(term), self, term)) is not None:
            return known
        match term:
            case Sym(_, indices):
                self._fixed(*indices)
                same = (fn("delta", a, b) for a, b in zip(indices, self.by.indices, strict=True))
                return mul(*same, self.change)
            case Add(args):
                return add(*map(self.of, args))
            case Mul(args):
                return add(*(times(*args[:n], self.of(arg), *args[n + 1 :]) for n, arg in enumerate(args)))
            case Pow():
                return self._of_power(term)
            case Fn():
                return self._of_function(term)
            case Call():
                return add(*(self._of_call(term, place) for place in range(len(term.args))))
            case Big():
                return self._of_big(term)
            case Cases():
                return self._of_cases(term)
            case Entry(matrix, row, column):
                self._fixed(row, column)
                return self._wrapped(matrix, lambda slope: Entry(slope, row, column))
            case Table(row, column, body, shape):
                return self._wrapped(body, lambda slope: Table(row, column, slope, shape))
            case Blocks(rows):
                return Blocks(tuple(tuple(self._shaped(block) for block in row) for row in rows))
            case Expect(body, law):
                if law:
                    raise UnsupportedError(
                        "the law of an expectation may depend on the variable of a derivative"
                    )
                self._fixed(*filter(None, map(condition_of, subterms(body))))  # its mean has a slope
                self.trail.append(_LEIBNIZ)
                return self._wrapped(body, Expect)
            case Derivative(body, direction):
                return self._wrapped(body, lambda slope: Derivative(slope, direction))
        raise UnsupportedError("this kind of term cannot be differentiated")

    def _shaped(self, term: Term) -> Term:
        slope = self.of(term)
        return mul(ZERO, term) if slope is ZERO and shape_of(term) else slope

    def _of_power(self, term: Pow) -> Term:
        base, exponent = term.base, term.exponent
        if shape_of(base):
            if exponent is MINUS_ONE:
                return times(MINUS_ONE, term, self.of(base), term)
            if not (
                isinstance(exponent, Num) and exponent.value.denominator == 1 and abs(exponent.value) < 16
            ):
                raise UnsupportedError("the derivative of this power of a matrix is not known")
            count = int(exponent.value)
            return self.of(mul(*[base if count > 0 else power(base, -1)] * abs(count)))
        if isinstance(exponent, Num):
            if is_fn(base, "abs", "norm") and exponent.value % 2 == 0:
                return self.of(power(squared_norm(base.args[0]), exponent.value / 2))
            return times(exponent, power(base, exponent.value - 1), self.of(base))
        lower = mul(exponent, Pow(base, sub(exponent, ONE)))
        if not self.varies(exponent):  # the power 0 has a slope even where the base is 0
            lower = Cases(((ZERO, Rel("=", exponent, ZERO)), (lower, TRUE)))
        by_base = times(lower, self.of(base))
        return add(by_base, times(term, fn("log", base), self.of(exponent)))

    def _of_logarithm(self, inner: Term) -> Term:
        """No factor of a product under a logarithm is zero, so each may be taken alone."""
        match inner:
            case Mul(factors) if not any(map(shape_of, factors)):
                return add(*map(self._of_logarithm, factors))
            case Big("product", var, domain, where, body) if not is_unbounded(domain) and not shape_of(body):
                return self.of(Big("sum", var, domain, where, fn("logabs", body)))
            case Fn("exp", (exponent,)):
                return self.of(exponent)
            case Fn("det", (matrix,)):
                return self._wrapped(matrix, lambda slope: fn("tr", mul(power(matrix, -1), slope)))
        return times(self.of(inner), power(inner, -1))

    def _of_function(self, term: Fn) -> Term:
        name, x = term.name, term.args[0]
        if name in _LINEAR:
            return self._wrapped(x, lambda slope: fn(name, slope))
        if name == "requiring":
            return fn(name, self._shaped(x), term.args[1])
        if name in _BILINEAR:
            slopes = [(n, self.of(arg)) for n, arg in enumerate(term.args)]
            return add(
                *(fn(name, *term.args[:n], s, *term.args[n + 1 :]) for n, s in slopes if s is not ZERO)
            )
        if name == "Var":
            return self.of(fn("Cov", x, x))
        if name == "norm":
            return self.of(power(squared_norm(x), HALF.value))
        if name == "det":
            return times(term, self._of_logarithm(term))
        if shape := shape_of(term):
            row, column = (fresh(Sym(letter), free_symbols(term)) for letter in "rc")
            arguments = (entry_of(arg, row, column) for arg in term.args)
            return self.of(Table(row, column, fn(name, *arguments), shape))
        if name in ("log", "logabs"):
            return self._of_logarithm(x)
        if (plainer := spelled_out(name, term.args)) is not None:
            return self.of(plainer)
        if (slope := slope_of.first(name, x)) is None:
            raise UnsupportedError(f"the derivative of {name} is not known")
        return times(slope, self.of(x))

    def _of_call(self, term: Call, place: int) -> Term:
        argument = term.args[place]
        slope = self.of(argument)
        if slope is ZERO:
            return ZERO
        self.trail.append(_SMOOTH)
        orders = list(term.orders or [0] * len(term.args))
        orders[place] += 1
        if not shape_of(argument):
            return mul(slope, term.but(orders=tuple(orders)))
        if not shape_of(term):
            gradient = term.but(orders=tuple(orders), shape=shape_of(argument))
            return fn("tr", mul(fn("transpose", gradient), slope))
        if sides(term)[1] is ONE is sides(argument)[1] and max(orders) == sum(orders):
            return mul(term.but(orders=tuple(orders), shape=(sides(term)[0], sides(argument)[0])), slope)
        raise UnsupportedError("the derivative of a matrix by a matrix is not a matrix")

    def _of_big(self, term: Big) -> Term:
        var, domain, where, body = term.var, term.domain, term.where, term.body
        self._fixed(where)
        slope = ZERO if var is self.by else self.of(body)
        if slope is not ZERO and (term.op == "integral" or is_unbounded(domain)):
            self.trail.append(_LEIBNIZ)
        inside = ZERO if slope is ZERO else Big(term.op, var, domain, where, slope)
        if term.op == "integral" and isinstance(domain, Interval) and where is TRUE:
            ends = domain.high, domain.low
            top, bottom = (
                ZERO if is_unbounded(e) else times(self.of(e), substitute(body, {var: e})) for e in ends
            )
            if top is not ZERO or bottom is not ZERO:
                self.trail.append(Proviso("the integrand is continuous at the bounds", "defined"))
            return add(inside, top, times(MINUS_ONE, bottom))
        self._fixed(domain)
        if term.op in ("sum", "integral") or slope is ZERO:
            return inside
        if term.op != "product" or is_unbounded(domain) or shape_of(body):
            raise UnsupportedError(f"the derivative of this {term.op} is not known")
        other = fresh(var, free_symbols(term) | self.named | {var})
        kept = all_of(substitute(where, {var: other}), Rel("!=", other, var))
        others = Big("product", other, domain, kept, substitute(body, {var: other}))
        return Big("sum", var, domain, where, mul(slope, others))

    def _of_cases(self, term: Cases) -> Term:
        """Branch by branch, away from the boundaries between them."""
        tests = [part for _, test in term.branches for part in subterms(test) if isinstance(part, Rel)]
        if any(self.varies(test) and not any(map(self.varies, tests)) for _, test in term.branches):
            raise UnsupportedError("a derivative is taken by a condition")
        away = all_of(*(Rel("!=", test.left, test.right) for test in tests if self.varies(test)))
        slope = Cases(tuple((self.of(value), test) for value, test in term.branches))
        return slope if away is TRUE else Cases(((slope, away),))


def _taken_as_fixed(body: Term, variable: Sym) -> Iterator[Proviso]:
    """What the notation leaves open, and the derivative takes to be constant."""
    for part in subterms(body):
        if is_moment(part):
            yield Proviso(f"the distribution does not depend on ${latex(variable)}$", "reading")
        elif isinstance(part, Sym) and part.name == variable.name and family(part) != family(variable):
            yield Proviso(f"${latex(part)}$ does not depend on ${latex(variable)}$", "reading")


@derivative_of()
def derivative(body: Term, by: Term, trail: list[Event], meter: Meter) -> Term:
    """The rules for sums, products and chains, on a body that holds no definitions and no derivatives."""
    shape = shape_of(Derivative(body, by))
    if isinstance(variable := by.matrix if isinstance(by, Entry) else by, Sym):
        trail += _taken_as_fixed(body, variable)
    match by:
        case Entry(Sym() as matrix, row, column):
            i, j = (fresh(Sym(letter), free_symbols(by)) for letter in "rc")
            unit = Table(i, j, mul(fn("delta", i, row), fn("delta", j, column)), sides(matrix))
            slope = Along(matrix, unit, trail, meter).of(body)
        case Sym() if not shape_of(by):
            slope = Along(by, ONE, trail, meter).of(body)
        case Sym():
            if shape_of(body) and not (ONE in sides(body) and ONE in sides(by)):
                raise UnsupportedError("the derivative of a matrix by a matrix is not a matrix")
            direction = new_direction(sides(by), body)
            slope = Along(by, direction, trail, meter).of(body)
            slope = ZERO if slope is ZERO else Derivative(slope, direction)
        case _:
            raise UnsupportedError("a derivative is taken by something other than a variable")
    return Table(Sym("r"), Sym("c"), ZERO, shape) if slope is ZERO and shape else slope


@elaborates(Derivative)
def _taken(elaborator: Elaborator, term: Derivative, held: frozenset[Family]) -> Term:
    """A derivative is taken once the definitions in its body are unfolded, all but that of its variable."""
    variable = term.by.matrix if isinstance(term.by, Entry) else term.by
    if not isinstance(variable, Sym):
        raise UnsupportedError("a derivative is taken by something other than a variable")
    if is_direction(variable):
        return Derivative(elaborator.written_out(term.body, held), term.by)
    inner = held | {family(variable)}
    elaborator.trail.append(Applied("derivative"))
    body = elaborator.written_out(term.body, inner)
    check_binders(elaborator.random, body)
    slope = derivative(body, elaborator.written_out(term.by, inner), elaborator.trail, elaborator.meter)
    return elaborator.written_out(requiring(body, slope), held)
