"""The real and imaginary parts of a term without definitions. What no case here reads is refused.

The parts are defined wherever the term is, so their conditions may be assumed.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from derivations.kernel.core.domains import is_unbounded
from derivations.kernel.core.record import Meter
from derivations.kernel.theories.complex_numbers import matrices, pairs
from derivations.kernel.theories.complex_numbers.forms import (
    as_exponentials,
    is_concerned,
    is_exponential,
    refused,
)
from derivations.kernel.theories.complex_numbers.pairs import Pair, Polar, negated
from derivations.terms.build import (
    INTEGERS,
    ONE,
    REALS,
    TRUE,
    ZERO,
    add,
    any_of,
    conjuncts,
    div,
    factors_of,
    fn,
    is_fn,
    mul,
    power,
    summands_of,
    times,
)
from derivations.terms.fields.complex_numbers import (
    UNIT,
    at_parts,
    is_complex,
    is_source,
    mentions_complex,
    part_of,
)
from derivations.terms.nodes import (
    Add,
    Big,
    Blocks,
    Call,
    Cases,
    Entry,
    Expect,
    Finite,
    Fn,
    ForAll,
    Limit,
    Logic,
    Member,
    Mul,
    Num,
    Pow,
    Property,
    Range,
    Rel,
    Sort,
    Sym,
    Table,
    Term,
)
from derivations.terms.shapes import shape_of, sides
from derivations.terms.traverse import (
    Family,
    bound_by,
    family,
    free_symbols,
    map_children,
    subterms,
)

_LINEAR = ("transpose", "tr", "diag", "diagonal", "vec")
_MOST_FACTORS = 16


@dataclass(frozen=True)
class Splitter:
    """`is_integer` speaks of terms without bound variables. The unknowns in `polar` are taken as r exp(iφ),
    and all others as x + iy. `closes` gives the parts of a sum or an integral from the plain ones.
    """

    meter: Meter
    is_integer: Callable[[Term], bool]
    polar: frozenset[Family]
    closes: "Callable[[Splitter, Big, Pair], Pair] | None" = None
    originals: dict[Term, Term] = field(default_factory=dict)
    bound: frozenset[Sym] = frozenset()
    counters: frozenset[Term] = frozenset()
    known: dict[Term, Pair] = field(default_factory=dict)

    def under(self, variables: Sequence[Sym], integers: Iterable[Term] = ()) -> "Splitter":
        counters = self.counters.difference(variables).union(integers)
        return replace(self, bound=self.bound.union(variables), counters=counters, known={})

    def inside(self, binder: Term) -> "Splitter":
        variables = bound_by(binder)
        if isinstance(binder, ForAll):
            stated = (p for p in conjuncts(binder.where) if isinstance(p, Member) and p.set is INTEGERS)
            return self.under(variables, (part.element for part in stated))
        counts = isinstance(binder, Table) or (isinstance(binder, Big) and isinstance(binder.domain, Range))
        return self.under(variables, variables if counts else ())

    def is_whole(self, term: Term) -> bool:
        """Whether `term` is plainly an integer."""
        if term in self.counters or is_fn(term, "floor", "ceil"):
            return True
        match term:
            case Num(value):
                return value.denominator == 1
            case Add(args) | Mul(args) if all(map(self.is_whole, args)):
                return True
            case Pow(base, Num(value)) if value >= 0 and value.denominator == 1 and self.is_whole(base):
                return True
        return self.bound.isdisjoint(free_symbols(term)) and self.is_integer(term)

    def real(self, term: Term) -> Term:
        """A term that must be real where it stands."""
        if (pair := self.of(term)).im is not ZERO:
            raise refused(term)
        return pair.re

    def of(self, term: Term) -> Pair:
        if not is_concerned(term):
            return Pair(term)
        if term not in self.known:
            self.meter.spend()
            pair = self._of(term)
            if shape_of(term) and pair == Pair(ZERO):
                pair = Pair(Table(Sym("r"), Sym("c"), ZERO, sides(term)))
            self.known[term] = pair
        return self.known[term]

    def _of(self, term: Term) -> Pair:
        if any(map(is_source, bound_by(term))) and not isinstance(term, ForAll):
            raise refused(term)
        match term:
            case _ if term is UNIT:
                return Pair(ZERO, ONE)
            case Sym() | Call() if is_complex(term):
                return self._unknown(term)
            case Add(args):
                return pairs.total(*map(self.of, args))
            case Mul():
                return self._product(term)
            case Pow():
                return self._power(term)
            case Fn() if (found := self._function(term)) is not None:
                return found
            case Entry(matrix, row, column):
                return self.of(matrix).each(lambda part: Entry(part, self.real(row), self.real(column)))
            case Blocks(rows):
                return matrices.blocks([[(block, self.of(block)) for block in row] for row in rows])
            case Cases(branches):
                split = [(self.of(value), self.statement(test)) for value, test in branches]
                re, im = (Cases(tuple((pair[k], test) for pair, test in split)) for k in (0, 1))
                return Pair(re, im if any(pair.im is not ZERO for pair, _ in split) else ZERO)
            case Big():
                return self._big(term)
            case Table(body=body) | Limit(body=body):
                if isinstance(term, Limit) and mentions_complex(term.point):
                    raise refused(term)
                return self.inside(term).of(body).each(lambda part: term.but(body=part))
            case Expect(body) if not any(is_source(part) and part is not UNIT for part in subterms(body)):
                return self.of(body).each(lambda part: term.but(body=part))
            case Rel() | Logic() | Member() | ForAll() | Property():
                return Pair(self.statement(term))
        if bound_by(term) or isinstance(term, Expect) or is_fn(term, "Var", "Cov"):
            raise refused(term)
        return Pair(map_children(term, self.real))

    def _unknown(self, term: Sym | Call) -> Pair:
        """A function of a complex argument is one of its two parts, and its value may be complex."""
        if isinstance(term, Call) and any(map(is_complex, term.args)):
            if type(term) is not Call or any(term.orders):
                raise refused(term)
            parts = [self.of(arg) for arg in term.args]
            term = at_parts(term, [p.re for p in parts], [p.im for p in parts])
        else:
            term = map_children(term, self.real)  # type: ignore[assignment]
        if found := self._polar_letter(term):
            return found.pair
        return Pair(part_of(term, "Re"), part_of(term, "Im"))

    def _polar_letter(self, term: Term) -> Polar | None:
        if not isinstance(term, Sym) or not is_source(term) or term.shape or family(term) not in self.polar:
            return None
        letter = term.but(indices=tuple(map(self.real, term.indices)), sort=Sort.REAL)
        return Polar(fn("abs", part_of(letter, "abs")), part_of(letter, "arg"))

    def polar_form(self, term: Term) -> Polar | None:
        """Of a scalar, where its spelling shows one."""
        if shape_of(term):
            return None
        if not is_complex(term):
            return Polar(self.real(term), ZERO)
        match term:
            case _ if term is UNIT:
                return Polar(ONE, pairs.QUARTER_TURN)
            case Fn("exp", (exponent,)):
                re, im = self.of(exponent)
                return Polar(ONE if re is ZERO else fn("exp", re), im)
            case Fn("conjugate", (inner,)):
                return (found := self.polar_form(inner)) and Polar(found.radius, negated(found.angle))
            case Mul(args):
                if len(forms := [*filter(None, map(self.polar_form, args))]) < len(args):
                    return None
                return Polar(mul(*(form.radius for form in forms)), add(*(form.angle for form in forms)))
            case Pow(base, exponent) if self.is_whole(exponent):
                return (found := self.polar_form(base)) and found.raised(self.real(exponent))
            case Add():
                return pairs.on_circle(self.of(term))
        return self._polar_letter(term)

    def _product(self, term: Mul) -> Pair:
        """Exponentials are multiplied first, which keeps the parts short."""
        factors = factors_of(term) if not any(map(shape_of, term.args)) else list(term.args)
        turns = {f: found for f in factors if is_exponential(f) and (found := self.polar_form(f))}
        forms = [turns[factor] for factor in factors if factor in turns]
        turned = Polar(mul(*(form.radius for form in forms)), add(*(form.angle for form in forms)))
        others = [factor for factor in factors if factor not in turns]
        scalars = [self.of(factor) for factor in others if not shape_of(factor)]
        runs = matrices.runs([(factor, self.of(factor)) for factor in others if shape_of(factor)])
        return pairs.product(*scalars, turned.pair, *runs)

    def _power(self, term: Pow) -> Pair:
        base, exponent = term.base, term.exponent
        count = exponent.value if isinstance(exponent, Num) else None
        if is_fn(base, "abs", "norm") and count and count % 2 == 0 and not shape_of(base):
            return Pair(power(self.squared_size(base.args[0]), count / 2))
        if not is_complex(base) and not is_complex(exponent):
            return Pair(Pow(self.real(base), self.real(exponent)))
        is_few = count is not None and count.denominator == 1 and 0 < abs(count) <= _MOST_FACTORS
        if shape_of(base):
            if not is_few or not count or count < 0:
                raise refused(term)
            return pairs.product(*[self.of(base)] * int(count))
        if isinstance(base, Pow) and isinstance(base.exponent, Num) and is_few and count:
            if base.exponent.value.denominator > 1:  # a whole power of a principal root
                return self.of(power(base.base, base.exponent.value * count))
        if base is not UNIT or not is_few:
            if found := self.polar_form(term):
                return found.pair
        if is_few and count:
            return pairs.product(*[self.of(base) if count > 0 else self._reciprocal(base)] * int(abs(count)))
        angle = self._angle(base)
        if not is_complex(exponent):
            return Polar(self.size(base), angle).raised(self.real(exponent)).pair
        # The logarithm must not be asked for where 0 is raised to a power that happens to be real.
        re, im = self.of(exponent)
        logarithm = Cases(((fn("log", self.size(base)), Rel(">", self.size(base), ZERO)), (ZERO, TRUE)))
        radius = mul(Pow(self.size(base), re), fn("exp", negated(times(im, angle))))
        return Polar(radius, add(times(re, angle), times(im, logarithm))).pair

    def _reciprocal(self, term: Term) -> Pair:
        if isinstance(term, Mul) and not any(map(shape_of, term.args)):
            return self.of(mul(*(power(factor, -1) for factor in term.args)))
        if isinstance(term, Pow) and isinstance(term.exponent, Num) and term.exponent.value in range(2, 9):
            return self.of(power(term.base, -term.exponent.value))
        self.originals[Rel("!=", pairs.squared_size(self.of(term)), ZERO)] = Rel("!=", term, ZERO)
        return pairs.reciprocal(self.of(term))

    def _angle(self, term: Term) -> Term:
        return pairs.principal_angle(self.of(term))

    def squared_size(self, term: Term) -> Term:
        if found := self.polar_form(term):
            return power(found.radius, 2)
        return self._by_factors(term, self.squared_size) or pairs.squared_size(self.of(term))

    def size(self, term: Term) -> Term:
        """The modulus of a scalar, or the norm of a matrix."""
        if found := self.polar_form(term):
            return fn("abs", found.radius)
        return self._by_factors(term, self.size) or pairs.size(self.of(term))

    def _by_factors(self, term: Term, measure: Callable[[Term], Term]) -> Term | None:
        """The modulus is multiplicative, and blind to conjugation."""
        match term:
            case Mul(args) if scalars := [arg for arg in args if not shape_of(arg)]:
                rest = [arg for arg in args if shape_of(arg)]
                return mul(*map(measure, scalars), *([measure(mul(*rest))] if rest else []))
            case Pow(base, exponent) if not shape_of(base) and not is_complex(exponent):
                return Pow(measure(base), self.real(exponent))
            case Fn("conjugate", (inner,)):
                return measure(inner)
        return None

    def _function(self, term: Fn) -> Pair | None:
        name, x = term.name, term.args[0]
        match name:
            case "conjugate":
                return self.of(x).conjugate
            case "Re" | "Im":
                return Pair(self.of(x)[name == "Im"])
            case "requiring":
                needed = add(*self.of(term.args[1]))
                return self.of(x).each(lambda part: fn(name, part, needed))
            case _ if name in _LINEAR:
                return self.of(x).each(partial(fn, name))
            case "hadamard" | "kron":
                return pairs.bilinear(partial(fn, name), *map(self.of, term.args))
            case "norm":
                return Pair(self.size(x))
            case "det" if is_complex(x):
                plainer = matrices.determinant(x)
                return self.of(plainer) if plainer else matrices.unknown_determinant(self.of(x))
            case "arg" if not shape_of(x):
                return Pair(self._angle(x))
        return self._elementary(name, x) if is_complex(x) and not shape_of(x) else None

    def _elementary(self, name: str, z: Term) -> Pair | None:
        match name:
            case "abs":
                return Pair(self.size(z))
            case "exp":
                return self._exponential(z)
            case "log":
                self.originals[Rel(">", self.size(z), ZERO)] = Rel("!=", z, ZERO)
                return Pair(fn("log", self.size(z)), self._angle(z))
            case "tan" | "tanh":
                return self.of(div(fn(name.replace("tan", "sin"), z), fn(name.replace("tan", "cos"), z)))
        return self.of(plainer) if (plainer := as_exponentials(name, z)) else None

    def _exponential(self, exponent: Term) -> Pair:
        """exp(log z) = z and exp(i arg z) = z / |z|, where these are defined."""
        factors = []
        for part in summands_of(exponent):
            match factors_of(part):
                case [Fn("log", (z,))]:
                    factors.append(self.of(z))
                case [first, Fn("arg", (z,))] if first is UNIT and not shape_of(z):
                    factors.append(self.of(div(z, fn("abs", z))))
                case _:
                    re, im = self.of(part)
                    factors.append(Polar(ONE if re is ZERO else fn("exp", re), im).pair)
        return pairs.product(*factors)

    def _big(self, term: Big) -> Pair:
        inner = self.inside(term)
        shell = term.but(domain=self.real(term.domain), where=inner.statement(term.where))
        if term.op in ("sum", "integral"):
            plain = inner.of(term.body).each(lambda part: shell.but(body=part))
            return self.closes(self, shell, plain) if self.closes else plain
        if term.op == "product" and is_complex(term.body) and (found := inner.polar_form(term.body)):
            if isinstance(term.domain, Range) and not is_unbounded(term.domain):
                return Polar(shell.but(body=found.radius), shell.but(op="sum", body=found.angle)).pair
        return Pair(shell.but(body=inner.real(term.body)))

    def statement(self, term: Term) -> Term:
        """A statement about real numbers that says the same."""
        if not is_concerned(term):
            return term
        match term:
            case Logic(op, args):
                return Logic(op, tuple(map(self.statement, args)))
            case ForAll(variables, where, body):
                inner = self.inside(term)
                halves = [part for var in variables for part in self._variables(var)]
                return term.but(vars=tuple(halves), where=inner.statement(where), body=inner.statement(body))
            case Rel():
                return pairs.related(term.op, self.of(term.left), self.of(term.right))
            case Member(element, Finite(items)) if any(map(is_complex, (element, *items))):
                return any_of(*(self.statement(Rel("=", element, item)) for item in items))
            case Member(element, domain) if domain is REALS:
                return Rel("=", self.of(element).im, ZERO)
            case Member() | Property():
                return map_children(term, self.real)
        raise refused(term)

    def _variables(self, var: Sym) -> list[Term]:
        """The real variables that a bound one is made of."""
        if self._polar_letter(var):
            raise refused(var)
        return [part for part in self.of(var) if part is not ZERO]
