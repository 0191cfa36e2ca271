"""SymPy objects as terms. Only their structure is read: SymPy is never asked to evaluate anything."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational
from sympy.matrices import expressions as matrices
from sympy.matrices.expressions.applyfunc import ElementwiseApplyFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from derivations.errors import UnsupportedError
from derivations.read.applications import application
from derivations.read.conventions.sorting import key_of
from derivations.read.sympy.notation import Definition, SumExcept
from derivations.terms import build, nodes
from derivations.terms.build import ONE, ZERO, add, all_of, any_of, fn, mul, num, power
from derivations.terms.fields.asymptotics import Growth, Tends
from derivations.terms.fields.calculus import Antiderivative, UpToConstant
from derivations.terms.fields.complex_numbers import UNIT, adjoint, conjugate
from derivations.terms.fields.probability import Conditional, indicator
from derivations.terms.nodes import Big, Entry, Rel, Sym, Term
from derivations.terms.shapes import dimension, entry_of, shape_of, sides
from derivations.terms.traverse import free_symbols, fresh, substitute

_CONSTANTS = {
    sympy.pi: build.PI,
    sympy.I: UNIT,
    sympy.EulerGamma: build.neg(fn("digamma", ONE)),
    sympy.E: build.EULER,
    sympy.oo: build.INFINITY,
    -sympy.oo: build.MINUS_INFINITY,
    sympy.true: build.TRUE,
    sympy.false: build.FALSE,
}
_SAME_NAME = nodes.ELEMENTWISE - {"abs", "ceil"} | {"beta"}
_RENAMED = {
    "Abs": "abs",
    "ceiling": "ceil",
    "Max": "max",
    "Min": "min",
    "binomial": "binom",
    "Trace": "tr",
    "Determinant": "det",
    "Transpose": "transpose",
    "DiagMatrix": "diag",
    "Variance": "Var",
    "VarianceMatrix": "Var",
    "Covariance": "Cov",
    "CrossCovarianceMatrix": "Cov",
}
_COMPOSED: dict[str, Callable[..., Term]] = {
    "cot": lambda x: build.div(fn("cos", x), fn("sin", x)),
    "sec": lambda x: power(fn("cos", x), -1),
    "csc": lambda x: power(fn("sin", x), -1),
    "coth": lambda x: build.div(fn("cosh", x), fn("sinh", x)),
    "sech": lambda x: power(fn("cosh", x), -1),
    "csch": lambda x: power(fn("sinh", x), -1),
    "erfc": lambda x: build.sub(ONE, fn("erf", x)),
    "loggamma": lambda x: fn("log", fn("gamma", x)),
    "Heaviside": lambda x, at_zero: nodes.Cases(
        ((ONE, Rel(">", x, ZERO)), (ZERO, Rel("<", x, ZERO)), (at_zero, build.TRUE))
    ),
    "HadamardProduct": lambda *factors: reduce(lambda a, b: fn("hadamard", a, b), factors),
    "KroneckerProduct": lambda *factors: reduce(lambda a, b: fn("kron", a, b), factors),
    "Mod": lambda x, y: build.sub(x, mul(y, fn("floor", build.div(x, y)))),
    "UnevaluatedExpr": lambda x: x,
    "And": all_of,
    "Or": any_of,
    "Not": build.negation,
    "Implies": lambda condition, consequence: any_of(build.negation(condition), consequence),
}
_OF_COMPLEX: dict[str, Callable[[Term], Term]] = {
    "conjugate": conjugate,
    "Adjoint": adjoint,
    "adjoint": adjoint,
    "re": partial(fn, "Re"),
    "im": partial(fn, "Im"),
    "arg": partial(fn, "arg"),
}
_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}


def unsupported(obj: Any) -> UnsupportedError:
    return UnsupportedError(f"SymPy's {type(obj).__name__} is not read, in {obj}")


def has_property(term: Term, name: str) -> Term | None:
    """What a SymPy assumption or predicate, such as `positive`, says about `term`."""
    if name in _SIGNS:
        return Rel(_SIGNS[name], term, ZERO)
    match name:
        case "zero":
            return Rel("=", term, ZERO)
        case "integer":
            return build.is_integer(term)
        case "even" | "odd":
            return build.is_integer(mul(build.HALF, add(term, num(name == "odd"))))
        case "symmetric":
            return Rel("=", fn("transpose", term), term)
        case "orthogonal":
            return Rel("=", mul(fn("transpose", term), term), nodes.Identity(sides(term)[1]))
        case "positive_definite" | "invertible":
            return nodes.Property(name.replace("_", " "), (term,))
    return None


class Translator:
    """Translates the objects of one claim, and remembers the symbols that it meets."""

    def __init__(self) -> None:
        self.symbols: dict[tuple[str, int], sympy.Basic] = {}
        """By LaTeX name and number of indices."""
        self.random: dict[Term, sympy.Basic] = {}
        self.complex: set[str] = set()
        """The keys of the letters that are complex, by assumption or because they are conjugated."""
        self.moments: list[sympy.Basic] = []
        self.outside_moments: set[sympy.Basic] = set()
        self._depth_of_moments = 0
        self._dummies: dict[sympy.Dummy, str] = {}

    def __call__(self, obj: Any) -> Term:
        match obj:
            case Definition(name, value):
                return self._definition(self(name), self(value))
            case sympy.Basic():
                return self._atom(obj) or self._matrix(obj) or self._binder(obj) or self._operation(obj)
            case int() | float() | Fraction() | sympy.MatrixBase():
                return self(sympy.sympify(obj))
        raise TypeError(f"expected LaTeX or a SymPy object, not {type(obj).__name__}")

    def _all(self, objects: Iterable[Any]) -> tuple[Term, ...]:
        return tuple(map(self, objects))

    def _name(self, symbol: sympy.Basic, indices: int = 0) -> str:
        if isinstance(symbol, sympy.Dummy):
            return self._dummies.setdefault(symbol, sympy.latex(symbol) + "'" * (len(self._dummies) + 1))
        name = sympy.latex(sympy.Symbol(symbol.name))
        known = self.symbols.setdefault((name, indices), symbol)
        if known != symbol:
            raise UnsupportedError(
                f"two different symbols are both written ${name}$, and SymPy does not take them for one: "
                f"{sympy.srepr(known)} and {sympy.srepr(symbol)}"
            )
        if symbol.assumptions0.get("complex") and not symbol.assumptions0.get("real"):
            self.complex.add(key_of(Sym(name, (ONE,) * indices)))
        return name

    def _variable(self, obj: sympy.Basic) -> Sym:
        var = self(obj)
        if not isinstance(var, Sym) or var.indices or var.shape:
            raise UnsupportedError(f"only a plain symbol can be a bound variable, not {obj}")
        return var

    def _definition(self, name: Term, value: Term) -> Term:
        places = name.indices if isinstance(name, Sym) else name.args if isinstance(name, nodes.Call) else ()
        plain = {place for place in places if isinstance(place, Sym) and not place.indices}
        if not isinstance(name, Sym | nodes.Call) or len(plain) < len(places):
            raise UnsupportedError("define a symbol, or an entry or call whose places hold distinct symbols")
        return nodes.Define(name, value)

    def _atom(self, obj: sympy.Basic) -> Term | None:
        match obj:
            case sympy.Rational():
                return num(Fraction(obj.p, obj.q))
            case sympy.Float():
                return num(Fraction(str(obj)))
            case sympy.Symbol() | sympy.Idx():
                return Sym(self._name(obj))
            case sympy.Indexed():
                return Sym(self._name(obj.base, len(obj.indices)), self._all(obj.indices))
            case AppliedUndef():
                places = ",".join(f"#{place}" for place in range(1, len(obj.args) + 1))
                return application(f"{sympy.latex(obj.func)}({places})", self._all(obj.args))
            case _ if obj.is_Atom and obj in _CONSTANTS:
                return _CONSTANTS[obj]
        # Matched by name, since importing sympy.stats takes longer than most proofs.
        if type(obj).__name__ in ("RandomSymbol", "RandomIndexedSymbol", "RandomMatrixSymbol"):
            variable = self(sympy.MatrixSymbol(*obj.args[:3]) if obj.is_Matrix else obj.symbol)
            if self.random.setdefault(variable, obj) != obj:
                raise UnsupportedError(f"two different random variables are both written {obj}")
            if not self._depth_of_moments:
                self.outside_moments.add(obj)
            return variable
        return None

    def _shape(self, matrix: sympy.Basic) -> nodes.Shape:
        return dimension(self(matrix.rows)), dimension(self(matrix.cols))

    def _table(self, matrix: sympy.Basic, entry: Callable[[Term, Term], Term]) -> Term:
        shape = self._shape(matrix)
        taken = free_symbols(nodes.Add((entry(ONE, ONE), *shape)))
        row, column = fresh(Sym("r"), taken), fresh(Sym("c"), taken)
        return nodes.Table(row, column, entry(row, column), shape)

    def _applied(self, function: sympy.Lambda, *args: Term) -> Term:
        values = dict(zip(map(self._variable, function.variables), args, strict=True))
        return substitute(self(function.expr), values)

    def _matrix(self, obj: sympy.Basic) -> Term | None:
        match obj:
            case sympy.MatrixSymbol():
                shape = self._shape(obj)
                return Sym(self._name(obj), (), None if shape == (ONE, ONE) else shape)
            case MatrixElement():
                # SymPy counts entries from 0.
                return entry_of(self(obj.parent), self(obj.i + 1), self(obj.j + 1))
            case sympy.MatrixBase():
                return nodes.Blocks(tuple(map(self._all, obj.tolist())))
            case sympy.BlockMatrix():
                return nodes.Blocks(tuple(map(self._all, obj.blocks.tolist())))
            case sympy.Identity():
                return nodes.Identity(self._shape(obj)[0])
            case sympy.ZeroMatrix():
                return ZERO
            case sympy.OneMatrix():
                return self._table(obj, lambda row, column: ONE)
            case sympy.FunctionMatrix():
                return self._table(obj, lambda *at: self._applied(obj.lamda, *map(_from_zero, at)))
            case ElementwiseApplyFunction():
                return self._table(
                    obj, lambda *at: self._applied(obj.function, entry_of(self(obj.expr), *at))
                )
            case matrices.HadamardPower() if not obj.exp.is_Matrix:
                return self._table(obj, lambda *at: nodes.Pow(entry_of(self(obj.base), *at), self(obj.exp)))
            case matrices.DiagonalOf():
                return fn("diagonal", self(obj.arg))
            case matrices.DotProduct():
                left, right = (arg if arg.cols == 1 else arg.T for arg in obj.args)
                return mul(fn("transpose", self(left)), self(right))
        return None

    def _binder(self, obj: sympy.Basic) -> Term | None:
        match obj:
            case sympy.Order() if len(obj.variables) == 1:
                return Growth("O", self(obj.expr), Tends(self._variable(*obj.variables), self(*obj.point)))
            case sympy.Integral() if [*map(len, obj.limits)] == [1]:
                return Antiderivative(self(obj.function), self._variable(*obj.variables))
            case sympy.Sum() | sympy.Product() | sympy.Integral():
                return self._repeated(obj)
            case SumExcept():
                body, (index, low, high), *skipped = obj.args
                var = self._variable(index)
                kept = all_of(*(Rel("!=", var, value) for value in self._all(skipped)))
                return build.summed(var, self(low), self(high), self(body), kept)
            case sympy.Limit():
                body, var, point, direction = obj.args
                side = "" if point.is_infinite or str(direction) == "+-" else str(direction)
                return nodes.Limit(self._variable(var), self(point), side, self(body))
            case sympy.Subs() if len(obj.variables) == 1:
                return nodes.At(self._variable(obj.variables[0]), self(obj.point[0]), self(obj.expr))
            case sympy.Derivative() if all(order.is_Integer for _, order in obj.variable_count):
                variables = [var for var, order in obj.variable_count for _ in range(order)]
                if not all(isinstance(self(var), Sym | Entry) for var in variables):
                    raise UnsupportedError(f"a derivative must be by a symbol or an entry, in {obj}")
                return reduce(nodes.Derivative, self._all(variables), self(obj.expr))
        return None

    def _repeated(self, obj: sympy.Basic) -> Term:
        _reject_escaped_index(obj)
        op = {sympy.Sum: "sum", sympy.Product: "product"}.get(type(obj), "integral")
        domain = nodes.Interval if op == "integral" else nodes.Range
        term = self(obj.function)
        for var, *bounds in obj.limits:
            if len(bounds) != 2:
                raise UnsupportedError(f"an integral needs both of its limits, in {obj}")
            term = Big(op, self._variable(var), domain(*self._all(bounds)), build.TRUE, term)
        return term

    def _operation(self, obj: sympy.Basic) -> Term:
        match obj:
            case sympy.Add():
                return add(*self._all(_as_written(obj)))
            case sympy.Mul():
                return self._product(obj)
            case sympy.Pow() | sympy.MatPow():
                return self._power(obj)
            case sympy.Piecewise():
                return nodes.Cases(tuple((self(value), self(condition)) for value, condition in obj.args))
            case sympy.Eq() if var := _variable_of_antiderivatives(obj):
                slopes = (nodes.Derivative(side, self._variable(var)) for side in self._all(obj.args))
                return Rel("=", *map(UpToConstant, slopes))
            case Relational():
                return Rel(obj.rel_op.replace("==", "="), self(obj.lhs), self(obj.rhs))
            case sympy.Contains():
                return self._member(self(obj.args[0]), obj.args[1])
            case sympy.AppliedPredicate() if stated := has_property(
                self(obj.arguments[0]), obj.function.name
            ):
                return stated
        return self._function(obj)

    def _product(self, product: sympy.Mul) -> Term:
        factors = self._all(product.args if product.is_Matrix else _in_order(product))
        if any(map(shape_of, factors)):
            return mul(*factors)
        if isinstance(first := factors[0], nodes.Num) and any(map(build.divisor_of, factors)):
            top, bottom = first.value.as_integer_ratio()
            factors = (num(top), *[power(num(bottom), -1)] * (bottom > 1), *factors[1:])
        return mul(*sorted(factors, key=_place_in_product))

    def _power(self, obj: sympy.Basic) -> Term:
        base, exponent = self._all(obj.args)
        if isinstance(exponent, nodes.Num) and exponent.value < 0 and not obj.is_Matrix:
            return power(power(base, -exponent.value), -1)
        return nodes.Pow(base, exponent)

    def _function(self, obj: sympy.Basic) -> Term:
        name = type(obj).__name__
        if name in _OF_COMPLEX:
            self._note_complex(obj.args[0])
            return _OF_COMPLEX[name](self(obj.args[0]))
        if name in _COMPOSED:
            return _COMPOSED[name](*self._all(obj.args))
        if name.startswith(("Expectation", "Variance", "Covariance", "CrossCovariance", "Probability")):
            return self._moment(obj)
        match name, obj.args:
            case "log", (value, base):
                return build.div(fn("log", self(value)), fn("log", self(base)))
            case "exp", (value,) if value.is_Matrix and shape_of(self(value)):
                return fn("expm", self(value))
            case "polygamma", (sympy.S.Zero, value):
                return fn("digamma", self(value))
            case "KroneckerDelta", (first, second, *_):
                return fn("delta", self(first), self(second))
            case "beta", (value,):
                return fn("beta", self(value), self(value))
            case "harmonic", (count, *order):
                k = sympy.Dummy("k")
                return self(sympy.Sum(1 / k ** (order[0] if order else 1), (k, 1, count)))
        if name in _SAME_NAME or name in _RENAMED:
            return fn(_RENAMED.get(name, name), *self._all(obj.args))
        raise unsupported(obj)

    def _note_complex(self, obj: sympy.Basic) -> None:
        """SymPy keeps the conjugate or a part of a symbol only if that may be complex."""
        term = self(obj)
        if isinstance(term, Sym | nodes.Call):
            self.complex.add(key_of(term))
        elif not obj.is_extended_real:
            for arg in obj.args[:1] if isinstance(term, Big | nodes.Pow | Entry) else obj.args:
                if isinstance(arg, sympy.Expr) and not arg.is_extended_real:
                    self._note_complex(arg)

    def _moment(self, obj: sympy.Basic) -> Term:
        self.moments.append(obj)
        self._depth_of_moments += 1
        is_chance = type(obj).__name__ == "Probability"
        condition = obj.args[1] if is_chance and obj.args[1:] else getattr(obj, "_condition", None)
        args = self._all(obj.args[: 1 if is_chance else len(obj.args) - (condition is not None)])
        given = None if condition is None else self(condition)
        self._depth_of_moments -= 1
        name, args = _RENAMED.get(type(obj).__name__), (indicator(args[0]),) if is_chance else args
        if given is None:
            return fn(name, *args) if name else nodes.Expect(args[0])
        if isinstance(given, nodes.Rel | nodes.Logic | nodes.Member):
            return Conditional(name or "E", args, indicator(given))
        return Conditional(name or "E", args, build.ONE, (given,))

    def _member(self, element: Term, domain: sympy.Set) -> Term:
        match domain:
            case sympy.FiniteSet():
                return nodes.Member(element, nodes.Finite(self._all(domain.args)))
            case sympy.S.Reals:
                return nodes.Member(element, build.REALS)
            case sympy.S.Integers | sympy.S.Naturals | sympy.S.Naturals0:
                return build.inside(element, nodes.Range(self(domain.inf), build.INFINITY))
            case sympy.Range(step=1):
                return build.inside(element, nodes.Range(self(domain.start), self(domain.stop - 1)))
            case sympy.Interval(start=low, end=high):
                above = Rel("<" if domain.left_open else "<=", self(low), element)
                below = Rel("<" if domain.right_open else "<=", element, self(high))
                return all_of(*(bound for bound, end in ((above, low), (below, high)) if not end.is_infinite))
        raise unsupported(domain)


def _variable_of_antiderivatives(equation: sympy.Eq) -> sympy.Symbol | None:
    """That of the integrals without limits, if a constant multiple of one is a summand of a side."""
    found = {limit[0] for part in equation.atoms(sympy.Integral) for limit in part.limits if len(limit) == 1}
    summands = (summand for side in equation.args for summand in sympy.Add.make_args(side))
    parts = (summand.as_independent(*found, as_Add=False)[1] for summand in summands if len(found) == 1)
    is_linear = any(isinstance(part, sympy.Integral) and len(part.limits[0]) == 1 for part in parts)
    return found.pop() if is_linear else None


def _from_zero(index: Term) -> Term:
    return build.sub(index, ONE)


def _in_order(product: sympy.Mul) -> list[sympy.Expr]:
    return sorted(product.args, key=lambda factor: (not factor.is_Number, factor.sort_key()))


def _place_in_product(factor: Term) -> int:
    """Numbers, letters, brackets and calls, divisors, and last sums: the order in which one writes them."""
    match factor:
        case nodes.Num():
            return 0
        case _ if build.divisor_of(factor):
            return 3
        case nodes.Const() | Sym() | nodes.Pow(Sym()):
            return 1
    return 4 if isinstance(factor, Big) else 2


def _as_written(total: sympy.Add) -> list[sympy.Expr]:
    """SymPy forgets the order of terms. Put the deepest sums first, and what is subtracted last."""
    if total.is_Matrix:
        return sorted(total.args, key=lambda term: term.could_extract_minus_sign())

    def place(term: sympy.Expr) -> tuple[bool, int, bool]:
        depth = sum(isinstance(part, sympy.Sum | SumExcept) for part in sympy.preorder_traversal(term))
        return term.could_extract_minus_sign(), -depth, isinstance(term, sympy.exp)

    return sorted(total.as_ordered_terms(), key=place)


def _reject_escaped_index(outer: sympy.Basic) -> None:
    """SymPy's constructor lifts a `Piecewise` out of an inner sum, and so frees that sum's index."""
    if not isinstance(outer.function, sympy.Piecewise):
        return
    tested = set().union(*(condition.free_symbols for _, condition in outer.function.args))
    for inner in outer.function.atoms(sympy.Sum, sympy.Product, sympy.Integral, SumExcept):
        for index in inner.bound_symbols:
            if index in tested and index not in outer.bound_symbols:
                raise UnsupportedError(
                    f"SymPy has moved the condition of a Piecewise out of the sum over {index}. "
                    "Use SumExcept or KroneckerDelta to skip an index, or write this formula in LaTeX"
                )
