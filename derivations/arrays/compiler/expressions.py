"""Terms in index notation as vectorised NumPy code. Each running index is an axis."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from derivations.arrays.compiler.folds import folded
from derivations.arrays.compiler.matrices import MatrixCompiler, places_in
from derivations.arrays.compiler.overflow import logarithm, without_overflow
from derivations.arrays.compiler.refusal import refusal
from derivations.arrays.compiler.slopes import slope
from derivations.arrays.compiler.special import SPECIAL, special
from derivations.arrays.compiler.subscripts import subscripted
from derivations.arrays.compiler.sums import SumCompiler
from derivations.arrays.compiler.tensors import Axes, Tensor, Tensors
from derivations.arrays.layout.bounds import coefficients, length, never_negative, reach
from derivations.arrays.layout.entries import entry, index_along
from derivations.arrays.layout.indices import new_index
from derivations.arrays.layout.quantities import Layout
from derivations.errors import UnsupportedError
from derivations.terms import nodes
from derivations.terms.build import (
    HALF,
    MINUS_ONE,
    ONE,
    PI,
    TRUE,
    TWO,
    ZERO,
    add,
    any_of,
    conjuncts,
    divisor_of,
    mul,
    num,
    sub,
)
from derivations.terms.fields.complex_numbers import UNIT, is_complex
from derivations.terms.identifiers import python_name
from derivations.terms.nodes import Big, Entry, Fn, Mul, Num, Pow, Range, Rel, Sym, Term
from derivations.terms.shapes import dimension, sides
from derivations.terms.traverse import family, free_symbols, substitute

_NUMPY = {name: name for name in ("exp", "log", "abs", "sign", "floor", "ceil", "logaddexp")}
_NUMPY["plain log"] = "log"  # one that `logarithm` has already made safe from overflow
_NUMPY |= {name: name for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")}
_NUMPY |= {f"a{name}": f"arc{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")}
_NUMPY |= {"conjugate": "conj", "Re": "real", "Im": "imag", "arg": "angle"}


class Compiler:
    """`symbols` holds the code of the sizes and of the indices that are arguments.

    `prepare` gives an equal term for each entry of the result, and of a matrix that is needed whole.
    """

    def __init__(
        self,
        layout: Layout,
        program: Tensors,
        symbols: dict[Sym, str],
        axes: Axes,
        prepare: Callable[[Term], Term],
    ) -> None:
        self._prepare = prepare
        self.layout, self.program, self.symbols = layout, program, symbols
        self.axes = {axis: _canonical(layout.indices[axis]) for axis in axes}
        self.block_ends: dict[Sym, Range] = {}
        self._values: dict[Term, Tensor] = {}

    @property
    def scope(self) -> dict[Sym, Range]:
        return {**self.layout.indices, **self.block_ends, **self.axes}

    def array(self, term: Term, leading: Axes | None = None, squeeze: bool = True) -> Tensor:
        """All of a scalar or a matrix, with the axes of its rows and columns last."""
        row, column = (index_along(side) if squeeze else new_index() for side in sides(term))
        own = {axis: Range(ONE, side) for axis, side in zip((row, column), sides(term), strict=True)}
        trailing = {axis: span for axis, span in own.items() if isinstance(axis, Sym)}
        self.axes |= trailing
        row, column = (
            ONE if side is ONE else axis for axis, side in zip((row, column), sides(term), strict=True)
        )
        tensor = self.value(self._prepare(entry(term, row, column)))
        leading = tuple(axis for axis in tensor.axes if axis not in trailing) if leading is None else leading
        return self.spread(tensor, (*leading, *trailing))

    def spread(self, tensor: Tensor, axes: Axes) -> Tensor:
        code = self.program.aligned(tensor, axes)
        if len(tensor.axes) < len(axes):
            lengths = "".join(f"{self.count(length(self.axes[axis])).code}, " for axis in axes)
            code = self.program.emit(f"np.full(({lengths}), {code})")
        return Tensor(code, axes, tensor.finite)

    def enter(self, binder: Big, index: Sym) -> tuple[tuple[Term, ...], Term]:
        """Make `index` the binder's axis, and give its conditions and body. A ragged range is a condition."""
        span = binder.domain
        if binder.op == "integral" or not isinstance(span, Range) or _is_infinite(span):
            raise refusal(binder)
        guards = conjuncts(substitute(binder.where, {binder.var: index}))
        low, high = span.low, span.high
        if not free_symbols(low).isdisjoint(self.axes):
            guards, low = [*guards, Rel(">=", index, low)], reach(low, self.axes).low
        if not free_symbols(high).isdisjoint(self.axes):
            guards, high = [*guards, Rel("<=", index, high)], reach(high, self.axes).high
        self.axes[index] = _canonical(Range(low, high))
        return tuple(guards), substitute(binder.body, {binder.var: index})

    def is_integer(self, term: Term) -> bool:
        return all(
            count.denominator == 1 and (atom is ONE or atom in self.axes or atom in self.symbols)
            for atom, count in coefficients(term).items()
        )

    def integer(self, term: Term) -> Tensor:
        """Code for a subscript or a length."""
        if not self.is_integer(term):
            value = self.value(term)
            return self.program.apply("{}.astype(int)" if value.axes else "int({})", value)
        template, operands = "", []
        for atom, count in sorted(coefficients(self._counted_from_zero(term)).items(), key=_positive_first):
            scale = str(abs(count)) if atom is ONE else "{}" if abs(count) == 1 else f"{abs(count)} * {{}}"
            template += f" {'-' if count < 0 else '+'} {scale}"
            if isinstance(atom, Sym):
                operands.append(self._position(atom))
        template = template.removeprefix(" + ").strip()
        if template == "{}" or not operands:
            return operands[0] if operands else Tensor(self.program.emit(template), is_plain=True)
        return self.program.apply(template, *operands)

    def count(self, term: Term) -> Tensor:
        """`term`, or 0 where it is negative."""
        found = self.integer(term)
        return found if never_negative(term, self.scope) else self.program.apply("max({}, 0)", found)

    def _counted_from_zero(self, term: Term) -> Term:
        starts = {index: self.layout.origin(index) for index in self.layout.indices if index in self.symbols}
        starts |= {axis: span.low for axis, span in self.axes.items() if isinstance(span.low, Num)}
        return substitute(term, {index: add(index, start) for index, start in starts.items()})

    def _position(self, symbol: Sym) -> Tensor:
        if symbol in self.symbols:
            return Tensor(self.symbols[symbol], is_plain=True)
        span = self.axes[symbol]
        ends = [length(span)] if isinstance(span.low, Num) else [span.low, add(span.high, ONE)]
        return Tensor(
            self.program.emit(f"np.arange({', '.join(self.integer(e).code for e in ends)})"), (symbol,)
        )

    def value(self, term: Term) -> Tensor:
        if term not in self._values:
            self._values[term] = self._value(term)
        return self._values[term]

    def _value(self, term: Term) -> Tensor:
        if found := slope(term, self.layout.definitions):
            return self.value(without_overflow(found))
        match term:
            case nodes.Const() if term is UNIT:
                return Tensor("1j", is_plain=True)
            case Num(value):
                return Tensor(self.program.emit(_literal(value)), is_plain=True)
            case nodes.Const("pi" | "infinity" as name):
                return Tensor("np.pi" if name == "pi" else "np.inf", finite=name == "pi", is_plain=True)
            case Sym() if term in self.axes:
                # As floats, since powers of NumPy's integers wrap around.
                return self.program.apply("{}.astype(float)", self.integer(term))
            case Sym() if term in self.symbols:
                return self.integer(term)
            case Sym() | nodes.Call():
                return self._symbol(term, ONE, ONE)
            case Entry(Sym() | nodes.Call() as matrix, row, column):
                return self._symbol(matrix, row, column)
            case Entry(matrix, row, column):
                return MatrixCompiler(self).entry(matrix, row, column)
            case nodes.Add(parts):
                return self._total(parts)
            case Mul(factors):
                return self.product(factors)
            case Pow():
                return self._power(term)
            case Fn():
                return self._function(term)
            case Big():
                return self._reduction(term)
            case nodes.Cases(branches):
                return self._cases(branches)
        return self._condition(term)

    def _symbol(self, symbol: Sym | nodes.Call, row: Term, column: Term) -> Tensor:
        if meaning := self.layout.definitions.meaning(symbol):
            tensor = self.value(without_overflow(entry(meaning, row, column)))
            self.program.name(tensor.code, python_name(symbol.name))
            return tensor
        if isinstance(symbol, nodes.Call):
            raise refusal(symbol)
        quantity = self.layout.quantities[family(symbol)]
        places = [*map(entry, symbol.indices), *places_in(symbol, row, column)]
        return subscripted(self, Tensor(quantity.name), quantity.axes, places)

    def _total(self, parts: Sequence[Term]) -> Tensor:
        total = self.value(parts[0])
        for part in parts[1:]:
            match part:
                case Num(value) if value < 0:
                    sign, part = "-", num(-value)
                case Mul((Num(value), *rest)) if value < 0:
                    sign, part = "-", mul(num(-value), *rest)
                case _:
                    sign = "+"
            total = self.program.apply(f"{{}} {sign} {{}}", total, self.value(part))
        return total

    def product(self, factors: Sequence[Term], *known: Tensor) -> Tensor:
        """Small factors go first, so that few operations touch the large ones."""
        divisors = [divisor for factor in reversed(factors) if (divisor := divisor_of(factor))]
        others = [self.value(each) for each in factors if each is not MINUS_ONE and not divisor_of(each)]
        tensors = [tensor for tensor in (*others, *known) if tensor != self.value(ONE)]
        result, *rest = sorted(tensors, key=lambda tensor: len(tensor.axes)) or [self.value(ONE)]
        if factors.count(MINUS_ONE) % 2:
            result = self.program.apply("-{}", result)
        for tensor in rest:
            result = self.program.apply("{} * {}", result, tensor)
        for divisor in sorted(divisors, key=lambda divisor: len(self.value(divisor).axes)):
            result = self._quotient(result, divisor)
        return result

    def _quotient(self, top: Tensor, divisor: Term) -> Tensor:
        bottom, is_safe = self.value(divisor), self.is_positive(divisor)
        # Python raises at a pole, even at one that a condition leaves out.
        is_risky = top.is_plain and bottom.is_plain and not is_safe
        template = "np.divide({}, {}).item()" if is_risky else "{} / {}"
        return self.program.apply(template, top, bottom, finite=is_safe)

    def is_positive(self, term: Term) -> bool:
        match term:
            case Num(value):
                return value > 0
            case Pow(base):
                return self.is_positive(base)
            case Mul(parts) | nodes.Add(parts) if all(map(self.is_positive, parts)):
                return True
        return term is PI or (self.is_integer(term) and never_negative(sub(term, ONE), self.scope))

    def _power(self, term: Pow) -> Tensor:
        if term.exponent is MINUS_ONE:
            return self.product([term])
        if term.exponent is HALF:
            return self.program.apply("np.sqrt({})", self.value(term.base), finite=False)
        natural = (
            isinstance(term.exponent, Num) and self.is_integer(term.exponent) and term.exponent.value >= 0
        )
        base, exponent = self.value(term.base), self.value(term.exponent)
        # Python's powers raise, turn complex, or grow into integers that NumPy does not take.
        is_risky = base.is_plain and exponent.is_plain and term.exponent is not TWO
        template = "np.float_power({}, {}).item()" if is_risky else "{} ** {}"
        return self.program.apply(template, base, exponent, finite=natural)

    def _function(self, term: Fn) -> Tensor:
        places = ", ".join(["{}"] * len(term.args))
        match term:
            case Fn("log", (Fn("det", (matrix,)),)):
                return MatrixCompiler(self).determinant(matrix, logarithm=True)
            case Fn("log", (inner,)) if stable := logarithm(
                entry(self.layout.definitions.written_out(inner))
            ):
                return self.value(without_overflow(stable))
            case Fn("det", (matrix,)):
                return MatrixCompiler(self).determinant(matrix, logarithm=False)
            case Fn("delta", (Sym() as first, Sym() as second)) if self.are_twin_axes(first, second):
                return Tensor(
                    self.program.emit(f"np.eye({self.count(length(self.axes[first])).code})"),
                    (first, second),
                )
            case Fn("delta", args):
                return self.program.apply("np.where({}, 1.0, 0.0)", self.value(Rel("=", *args)))
            case Fn("max" | "min" as name, (first, *others)):
                rest = others[0] if len(others) == 1 else Fn(name, tuple(others))
                return self.program.apply(f"np.{name}imum({{}}, {{}})", self.value(first), self.value(rest))
            case Fn("apart", args):
                return self.value(nodes.Cases(((ONE, Rel("!=", *args)),)))
            case Fn(name) if name in _NUMPY:
                template = f"np.{_NUMPY[name]}({places})"
            case Fn("sign of" | "log of modulus" as outer, (Fn() as call,)):
                return self._special(call, outer)
            case Fn(name) if name in SPECIAL:
                return self._special(term)
            case _:
                raise UnsupportedError(f"to_numpy cannot compute {term.name}")
        return self.program.apply(template, *map(self.value, term.args), finite=False)

    def _special(self, call: Fn, outer: str = "") -> Tensor:
        if is_complex(self.layout.definitions.written_out(call)):
            raise UnsupportedError(f"to_numpy cannot compute {call.name} of a complex number")
        return special(self.program, call.name, list(map(self.value, call.args)), outer)

    def are_twin_axes(self, first: Sym, second: Term) -> bool:
        """Whether they are two axes with one range."""
        spans = [span for axis, span in self.axes.items() if axis in (first, second)]
        return len(spans) == 2 and spans[0] is spans[1]

    def _reduction(self, term: Big) -> Tensor:
        if isinstance(term.domain, nodes.Finite) and term.op == "sum":
            cases = nodes.Cases(((term.body, term.where), (ZERO, TRUE)))
            return self.value(
                add(*(substitute(cases, {term.var: item}) for item in dict.fromkeys(term.domain.items)))
            )
        if term.op == "sum":
            return SumCompiler(self)(term)
        return folded(self, term)

    def _cases(self, branches: Sequence[tuple[Term, Term]]) -> Tensor:
        if not branches:
            return Tensor("np.nan", finite=False)
        (value, condition), *rest = branches
        if condition is TRUE:
            return self.value(value)
        return self.program.apply(
            "np.where({}, {}, {})", self.value(condition), self.value(value), self._cases(rest)
        )

    def _condition(self, term: Term) -> Tensor:
        match term:
            case Rel(op, left, right):
                compiled = self.value
                if self.is_integer(left) and self.is_integer(right):
                    start = coefficients(self._counted_from_zero(left)).get(ONE, Fraction(0))
                    left, right, compiled = add(left, num(-start)), add(right, num(-start)), self.integer
                return self.program.apply(
                    f"{{}} {'==' if op == '=' else op} {{}}", compiled(left), compiled(right)
                )
            case nodes.Logic("not", (inner,)):
                return self.program.apply("np.logical_not({})", self.value(inner))
            case nodes.Logic(op, ()):
                return Tensor(str(op == "and"))
            case nodes.Logic(op, args):
                joint = " & " if op == "and" else " | "
                return self.program.apply(joint.join(["{}"] * len(args)), *map(self.value, args))
            case nodes.Member(element, nodes.Finite(items)):
                return self.value(any_of(*(Rel("=", element, item) for item in items)))
        raise refusal(term)


def _canonical(span: Range) -> Range:
    return Range(dimension(span.low), dimension(span.high))


def _is_infinite(span: Range) -> bool:
    return any(isinstance(atom, nodes.Const) for atom in coefficients(length(span)))


def _positive_first(part: tuple[Term, Fraction]) -> tuple[bool, bool]:
    return part[0] is ONE, part[1] < 0


def _literal(value: Fraction) -> str:
    if value.denominator == 1:
        return str(value) if abs(value) < 2**63 else f"{value}.0"  # NumPy takes no larger integer
    decimal = str(float(value))
    return decimal if Fraction(decimal) == value else f"{value.numerator} / {value.denominator}"
