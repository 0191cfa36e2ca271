"""Unknown functions.

Any finite table of values and derivatives belongs to some smooth function, so each is simply a free cell.
Only an integral or a limit reads infinitely many values. Along its variable the function is a bell curve
times a parabola, whose coefficients are such tables of the other arguments. In some trials a part is added
that does not die away.
"""

from collections.abc import Callable, Iterator
from functools import partial
from operator import mul

from derivations.evaluate.numbers.formulas import home
from derivations.evaluate.numbers.jets import Jet, Value, split
from derivations.evaluate.numbers.matrices import each, entries, extent, tabulate, times
from derivations.evaluate.numbers.scalars import HALF, exp, power
from derivations.evaluate.numbers.special import UNARY
from derivations.evaluate.points.point import Point
from derivations.evaluate.points.survey import Survey, is_infinite
from derivations.evaluate.points.unknowns import ORDER, Key, Rule, Unknown
from derivations.terms.applications import is_known_density
from derivations.terms.build import INFINITY, MINUS_INFINITY, MINUS_ONE, ONE, TRUE, ZERO
from derivations.terms.nodes import (
    Add,
    Big,
    Call,
    Derivative,
    Expect,
    Limit,
    Mul,
    Num,
    Pow,
    Sym,
    Term,
)
from derivations.terms.traverse import children, free_symbols, subterms

Slopes = tuple[tuple[int, int], ...]
"""A partial derivative: for each differentiation, the argument and its entry."""


class Functions:
    def __init__(self, point: Point, maker: Callable[[Unknown], Callable[[Key], Value]]) -> None:
        self.point, self._maker = point, maker

    def value(self, unknown: Unknown, args: list[Value]) -> Value:
        self.point.work -= 10
        if unknown.model:
            return unknown.model(args)
        if not unknown.continuous:
            return self.tabulated(unknown, args)
        along = [item for k in sorted(unknown.continuous) for item in entries(args[k])]
        others = [arg for k, arg in enumerate(args) if k not in unknown.continuous]

        scale, floor, shift, level, *slopes = self._coefficients(unknown, others, len(along))
        line = shift + sum(map(mul, slopes, along))
        radius, growth = sum(map(mul, along, along)), self.point.trial.growth
        bell = scale * (floor + line * line) * exp(-HALF * radius)
        if growth is None:
            return bell
        return bell + level * (2 + UNARY["tanh"](sum(along))) * power(1 + radius, HALF * growth)

    def _coefficients(self, unknown: Unknown, args: list[Value], count: int) -> list[Value]:
        key, names = ("curve", unknown, count), ("scale", "floor", "shift", "level", *range(count))
        if (found := self.point.derived.get(key)) is None:
            found = [self.tabulated(unknown.part(("coefficient", name)), args) for name in names]
            if not args and "random" not in unknown.traits:
                self.point.derived[key] = found
        return found

    def tabulated(self, table: Unknown, args: list[Value], slopes: Slopes = ()) -> Value:
        """A free value at these arguments, with free derivatives."""
        tags = [item.tag for arg in args for item in entries(arg) if type(item) is Jet]
        if not tags:
            return self._cell(table, args, slopes)
        tag = max(tags)
        still = [each(lambda item: split(item, tag)[0], arg) for arg in args]
        slope = sum(
            times(rate, self.tabulated(table, still, tuple(sorted((*slopes, (k, position))))))
            for k, arg in enumerate(args)
            for position, item in enumerate(entries(arg))
            if (rate := split(item, tag)[1]) != 0
        )
        return self.tabulated(table, still, slopes) + each(lambda item: Jet(tag, 0, item), slope)

    def _cell(self, table: Unknown, args: list[Value], slopes: Slopes) -> Value:
        point, places = self.point, [self.point.place(each(home, arg)) for arg in args]
        if not slopes:
            return point.get((self._ready(table), *places))
        point.order = max(point.order, len(slopes))
        value, derivative = point.get((self._ready(table), *places)), self._ready(table.part(slopes))
        if not table.atom.shape or table.whole:
            return point.get((derivative, *places))
        return tabulate(*extent(value), lambda r, c: point.get((derivative, *places, r, c)))

    def _ready(self, table: Unknown) -> Unknown:
        if table.make is None:
            if table.whole and table.tag[0] == "coefficient" and table.root.has_rule(*ORDER):
                table.rules.append(Rule(">", (), ZERO, (), TRUE))
            table.make = self._maker(table)
        return table


def _uses(survey: Survey, term: Term, moving: frozenset[Term]) -> Iterator[tuple[Sym | Call, int]]:
    """The free unknowns under `term` and the places of them that depend on the `moving` symbols."""
    seen, pending = set(), [(term, moving)]
    while pending:
        term, moving = pending.pop()
        for atom in (part for part in subterms(term) if isinstance(part, Sym | Call)):
            unknown = survey.unknown(atom)
            moved = [k for k, place in enumerate(children(atom)) if _moves(survey, place, moving)]
            if is_known_density(atom):
                continue
            if not unknown.meaning:
                yield from ((atom, k) for k in moved)
            elif (inner := (unknown.meaning, moving | {unknown.parameters[k] for k in moved})) not in seen:
                seen.add(inner)
                pending.append(inner)


def _moves(survey: Survey, term: Term, moving: frozenset[Term]) -> bool:
    return not moving.isdisjoint(free_symbols(term)) or any(
        other.atom in moving for other in survey.reach(term)
    )


def _is_weighted(survey: Survey, term: Term, var: Sym) -> bool:
    """Whether each summand of an integrand has an unknown function of `var` as a factor."""
    weighted = partial(_is_weighted, survey, var=var)
    match term:
        case Call(_, args) if not survey.unknown(term).meaning:
            return var in args and not is_known_density(term)
        case Sym() | Call() if meaning := survey.unknown(term).meaning:
            pairs = zip(children(term), survey.unknown(term).parameters, strict=True)
            inner = next((parameter for place, parameter in pairs if place is var), var)
            return isinstance(inner, Sym) and _is_weighted(survey, meaning, inner)
        case Add(args):
            return all(map(weighted, args))
        case Mul(args):
            return any(map(weighted, args))
        case Pow(body, Num(exponent)) if exponent > 0:
            return weighted(body)
        case Big("sum" | "integral", body=body) | Expect(body) | Derivative(body):
            return weighted(body)
    return False


def _fits_any_measure(survey: Survey, integral: Big) -> bool:
    """Whether the integral is used in a way that makes sense for step functions, and for any measure."""
    var = integral.var
    for atom, place in _uses(survey, integral.body, frozenset({var})):
        if not isinstance(children(atom)[place], Sym) or any(getattr(atom, "orders", ())):
            return False
    inside = survey.unfolded(integral.body)
    if any(isinstance(part, Derivative) and part.by is var for part in inside):
        return False
    return _is_weighted(survey, integral.body, var) or _is_over_support(survey, integral)


def _is_over_support(survey: Survey, integral: Big) -> bool:
    """Whether it runs through the values of a joint law, which may be a bounded set, and has no formula."""
    domain, parts = integral.domain, survey.unfolded(integral.body)
    users = (part for part in parts if integral.var in children(part) and part is not integral)
    is_support = isinstance(domain, Sym) and "values" in survey.unknown(domain).traits
    return is_support and all(isinstance(user, Call) and not survey.unknown(user).meaning for user in users)


def plan_analysis(survey: Survey) -> None:
    """Mark the unknowns that must be smooth or decay, and the integrals to take of step functions."""
    integrals = [term for term in survey.analytic if isinstance(term, Big) and term.op == "integral"]
    stepped = {term for term in integrals if isinstance(term.domain, Sym | Call) or term.var.shape}
    general = [term for term in integrals if _fits_any_measure(survey, term)]
    if not stepped.issubset(general):
        survey.doubt = "an integral over an unknown set was only modelled"
    unbounded = [term for term in integrals if term not in stepped]
    if all(term in general and is_infinite(term.domain) and _has_fixed_ends(term) for term in unbounded):
        stepped.update(unbounded)
    for term in survey.analytic:
        if term not in stepped:
            for atom, place in _uses(survey, term.body, frozenset({term.var})):
                smooth = isinstance(atom, Call) and (isinstance(term, Limit) or term.op == "integral")
                (survey.unknown(atom).continuous if smooth else survey.unknown(atom).decaying).add(place)
    survey.stepped = stepped


def _has_fixed_ends(integral: Big) -> bool:
    """Whether the steps lie on both sides of each end."""
    return set(children(integral.domain)) <= {ZERO, ONE, MINUS_ONE, INFINITY, MINUS_INFINITY}
