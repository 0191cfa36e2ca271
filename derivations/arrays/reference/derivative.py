"""The derivative of a term in index notation, as another term. At a kink or a jump it has no value."""

from fractions import Fraction

from derivations.arrays.layout.entries import entry, index_along
from derivations.arrays.layout.indices import new_index
from derivations.errors import UnsupportedError
from derivations.terms.build import (
    MINUS_ONE,
    ONE,
    PI,
    TRUE,
    TWO,
    ZERO,
    add,
    all_of,
    div,
    fn,
    mul,
    neg,
    num,
    power,
    sub,
    summed,
    times,
)
from derivations.terms.definitions import DefinitionTable
from derivations.terms.fields.complex_numbers import OWN, is_complex
from derivations.terms.nodes import (
    Add,
    Big,
    Call,
    Cases,
    Const,
    Derivative,
    Entry,
    Fn,
    Mul,
    Num,
    Pow,
    Rel,
    Sym,
    Term,
)
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of, sides
from derivations.terms.traverse import children, families, family, substitute, subterms

_ROOT = Fraction(-1, 2)
_SLOPES = {
    "exp": lambda x: fn("exp", x),
    "log": lambda x: power(x, -1),
    "sin": lambda x: fn("cos", x),
    "cos": lambda x: neg(fn("sin", x)),
    "tan": lambda x: power(fn("cos", x), -2),
    "sinh": lambda x: fn("cosh", x),
    "cosh": lambda x: fn("sinh", x),
    "tanh": lambda x: sub(ONE, power(fn("tanh", x), 2)),
    "asin": lambda x: power(sub(ONE, power(x, 2)), _ROOT),
    "acos": lambda x: neg(power(sub(ONE, power(x, 2)), _ROOT)),
    "atan": lambda x: power(add(ONE, power(x, 2)), -1),
    "asinh": lambda x: power(add(power(x, 2), ONE), _ROOT),
    "acosh": lambda x: power(sub(power(x, 2), ONE), _ROOT),
    "atanh": lambda x: power(sub(ONE, power(x, 2)), -1),
    "erf": lambda x: mul(TWO, power(PI, _ROOT), fn("exp", neg(power(x, 2)))),
    "gamma": lambda x: mul(fn("gamma", x), fn("digamma", x)),
    "factorial": lambda x: mul(fn("factorial", x), fn("digamma", add(x, ONE))),
    "digamma": lambda x: fn("trigamma", x),
}


def worked_out(term: Derivative, row: Term, column: Term, definitions: DefinitionTable) -> Term:
    """An entry of a gradient or a Jacobian, or a derivative of a number by a number."""
    body, by = term.body, term.by
    if shape_of(body) and shape_of(by):
        if ONE not in sides(body) or ONE not in sides(by):
            raise UnsupportedError("the derivative of a matrix by a matrix is not computed on arrays")
        return Slopes(_along(by, column), definitions).of(_along(body, row))
    return Slopes(entry(by, row, column), definitions).of(entry(body, row, column))


def primed(call: Call, definitions: DefinitionTable) -> Term | None:
    """The value of f'(a), if f is a defined function of numbers."""
    places = tuple(new_index() for _ in call.args)
    if not any(call.orders) or any(map(shape_of, (call, *call.args))):
        return None
    if (value := definitions.meaning(call.but(args=places, orders=()))) is None:
        return None
    value = entry(value)
    for place, order in zip(places, call.orders, strict=True):
        for _ in range(order):
            value = Slopes(place, definitions).of(value)
    return substitute(value, dict(zip(places, call.args, strict=True)))


def _along(vector: Term, place: Term) -> Term:
    return entry(vector, place, ONE) if sides(vector)[1] is ONE else entry(vector, ONE, place)


def _parts(term: Term) -> tuple[Term, tuple[Term, ...]]:
    """An array and the place in it."""
    if isinstance(term, Entry):
        return term.matrix, (*children(term.matrix), term.row, term.column)
    return term, children(term)


def _over(index: Term, size: Term, body: Term) -> Term:
    return summed(index, ONE, size, body) if isinstance(index, Sym) and body is not ZERO else body


def _unless_tied(first: Term, second: Term, motion: Term) -> Term:
    """1, or no value where the two meet and `motion` may part them. `apart` is 1 only where they differ."""
    return Cases(((ONE, Rel("=", motion, ZERO)), (fn("apart", first, second), TRUE)))


class Slopes:
    """Derivatives by one number, or by one entry of an array."""

    def __init__(self, by: Term, definitions: DefinitionTable) -> None:
        array, self._place = _parts(by)
        if not isinstance(array, Sym):
            raise UnsupportedError(f"a derivative by ${latex(by)}$ is not computed on arrays")
        self._family, self._definitions = family(array), definitions
        self._is_by_complex = is_complex(array)
        self._known: dict[Term, Term] = {}

    def of(self, term: Term) -> Term:
        if term not in self._known:
            moves = self._family in families(term) | families(self._definitions.written_out(term))
            is_opaque = self._family in self._definitions.table or self._has_primes(term)
            self._known[term] = self._slope(term) if moves or is_opaque else ZERO
        return self._known[term]

    def _has_primes(self, term: Term) -> bool:
        """f' is not written out, though the definition of f may hold the variable."""
        calls = (part for part in subterms(term) if isinstance(part, Call) and any(part.orders))
        return any(family(call) in self._definitions.table for call in calls)

    def _slope(self, term: Term) -> Term:
        match term:
            case Num() | Const():
                return ZERO
            case Sym() | Entry(Sym()):
                return self._of_symbol(term)
            case Call() | Entry(Call()) if meaning := self._meaning(term):
                return self.of(meaning)
            case Derivative():
                return self.of(worked_out(term, ONE, ONE, self._definitions))
            case Entry(Derivative() as inner, row, column):
                return self.of(worked_out(inner, row, column, self._definitions))
            case Entry(Pow(matrix, exponent) as inverse, row, column) if exponent is MINUS_ONE:
                side = sides(matrix)[0]
                a, b = index_along(side), index_along(side)
                inner_sum = _over(a, side, times(Entry(inverse, row, a), self.of(entry(matrix, a, b))))
                return times(MINUS_ONE, _over(b, side, times(inner_sum, Entry(inverse, b, column))))
            case Add(parts):
                return add(*map(self.of, parts))
            case Mul(parts):
                return add(
                    *(times(self.of(part), *parts[:k], *parts[k + 1 :]) for k, part in enumerate(parts))
                )
            case Pow(Fn("abs", (x,)), exponent) if exponent is TWO:
                # It is smooth where |x| has its kink.
                is_real = not is_complex(self._definitions.written_out(x))
                return self.of(power(x, 2) if is_real else fn("Re", mul(fn("conjugate", x), x)))
            case Pow(base, exponent):
                lower = num(exponent.value - 1) if isinstance(exponent, Num) else sub(exponent, ONE)
                by_base = times(exponent, base if lower is ONE else Pow(base, lower), self.of(base))
                return add(by_base, times(term, fn("log", base), self.of(exponent)))
            case Fn():
                return self._of_function(term)
            case Cases(branches):
                slopes = Cases(tuple((self.of(value), condition) for value, condition in branches))
                return mul(slopes, *(edge for _, condition in branches for edge in self._edges(condition)))
            case Big():
                return self._of_reduction(term)
        raise UnsupportedError(f"the derivative of ${latex(term)}$ is not known: define it in assume")

    def _meaning(self, term: Term) -> Term | None:
        call, *place = children(term) if isinstance(term, Entry) else (term,)
        assert isinstance(call, Call)
        meaning = self._definitions.meaning(call) or primed(call, self._definitions)
        return meaning and entry(meaning, *place)

    def _of_symbol(self, term: Term) -> Term:
        array, place = _parts(term)
        if isinstance(array, Sym) and family(array) == self._family:
            return mul(*(fn("delta", a, b) for a, b in zip(place, self._place, strict=True) if a is not b))
        meaning = self._definitions.meaning(array)
        return self.of(entry(meaning, *place[len(children(array)) :])) if meaning else ZERO

    def _edges(self, condition: Term) -> list[Term]:
        relations = [part for part in subterms(condition) if isinstance(part, Rel)]
        motions = [(part, self.of(sub(part.left, part.right))) for part in relations]
        return [_unless_tied(part.left, part.right, motion) for part, motion in motions if motion is not ZERO]

    def _of_function(self, term: Fn) -> Term:
        x, *others = term.args
        if term.name in ("abs", *OWN) and is_complex(self._definitions.written_out(x)):
            return self._of_complex_part(term.name, x)
        match term.name:
            case "conjugate" | "Re" | "Im":
                return fn(term.name, self.of(x))
            case name if name in _SLOPES:
                return times(_SLOPES[name](x), self.of(x))
            case "abs":
                return times(fn("sign", x), self.of(x), _unless_tied(x, ZERO, self.of(x)))
            case "sign" | "floor" | "ceil":
                return mul(ZERO, _unless_tied(x, ZERO if term.name == "sign" else term, self.of(x)))
            case "delta":
                return times(*[mul(ZERO, edge) for edge in self._edges(Rel("=", x, others[0]))] or [ZERO])
            case "max" | "min":
                rest = others[0] if len(others) == 1 else Fn(term.name, tuple(others))
                return self.of(Cases(((x, Rel(">" if term.name == "max" else "<", x, rest)), (rest, TRUE))))
            case "beta":
                return self.of(div(mul(fn("gamma", x), fn("gamma", others[0])), fn("gamma", add(x, *others))))
            case "det":
                side = sides(x)[0]
                a, b = index_along(side), index_along(side)
                body = times(Entry(power(x, -1), b, a), self.of(entry(x, a, b)))
                return times(term, _over(b, side, _over(a, side, body)))
            case "apart":
                return ZERO
        raise UnsupportedError(f"the derivative of {term.name} is not computed on arrays")

    def _of_complex_part(self, name: str, z: Term) -> Term:
        if self._is_by_complex:
            raise UnsupportedError(f"${latex(fn(name, z))}$ has no derivative by a complex number")
        if name == "abs":
            return div(fn("Re", mul(fn("conjugate", z), self.of(z))), fn("abs", z))
        return fn("Im", div(self.of(z), z)) if name == "arg" else fn(name, self.of(z))

    def _of_reduction(self, term: Big) -> Term:
        index = new_index()
        where, body = (substitute(part, {term.var: index}) for part in (term.where, term.body))
        slope, edges = self.of(body), self._edges(where)
        match term.op:
            case "sum":
                total = Big("sum", index, term.domain, where, slope) if slope is not ZERO else ZERO
            case "product":
                others = term.but(where=all_of(term.where, Rel("!=", term.var, index)))
                total = Big("sum", index, term.domain, where, times(slope, others))
            case "max" | "min":
                at = Big(f"arg{term.op}", term.var, term.domain, term.where, term.body)
                total = Big("sum", index, term.domain, all_of(where, Rel("=", index, at)), slope)
            case _:
                raise UnsupportedError(f"the derivative of ${latex(term)}$ is not computed on arrays")
        return mul(total, *(Big("product", index, term.domain, TRUE, edge) for edge in edges))
