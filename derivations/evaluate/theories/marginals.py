"""Joint laws as small tables: each variable has positive weights, given its parents in a network."""

from functools import partial
from itertools import product
from typing import Any

from derivations.evaluate import hooks
from derivations.evaluate.closures.binding import element_of
from derivations.evaluate.closures.compiler import Compiler
from derivations.evaluate.numbers.digits import show
from derivations.evaluate.numbers.formulas import home
from derivations.evaluate.numbers.jets import Jet, Value
from derivations.evaluate.numbers.matrices import each, entries
from derivations.evaluate.numbers.scalars import reciprocal
from derivations.evaluate.points.networks import network
from derivations.evaluate.points.point import Maker
from derivations.evaluate.points.rules import RuleWriter
from derivations.evaluate.points.survey import Survey
from derivations.evaluate.points.unknowns import Key, Rule, Unknown
from derivations.evaluate.theories.integrals import steps
from derivations.terms.build import ONE, TRUE, ZERO, divisor_of, factors_of
from derivations.terms.fields.probability import Factorisation, Marginal
from derivations.terms.nodes import Big, Call, Num, Rel, Sym
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of

_MOST_ROWS = 12


class _Law:
    def __init__(self, compiler: Compiler, name: str) -> None:
        survey = compiler.survey
        self.compiler, self.point, self.name = compiler, compiler.point, name
        calls = [
            u.atom for u in survey.unknowns.values() if isinstance(u.atom, Marginal) and u.atom.law == name
        ]
        values = {axis: value for call in calls for axis, value in call.values.items()}
        self.axes = {axis.name: axis for axis in values}
        stated = [f.body for f in survey.facts if isinstance(f.body, Factorisation) and f.body.law == name]
        self.stated = [(each.first, each.second, each.given) for each in stated]
        self.variables = [
            *dict.fromkeys([*self.axes, *(variable for each in stated for variable in each.names)])
        ]
        self.domains = {axis.name: compiler.compile(axis.domain, {}) for axis in values}
        self.elements = {
            axis.name: element_of(
                compiler, Big(axis.op, Sym("x", (), shape_of(value)), axis.domain, TRUE, ONE)
            )
            for axis, value in values.items()
        }
        self.tables = {
            variable: survey.unknown(Call(f"{name} of {variable}", ())) for variable in self.variables
        }
        for table in self.tables.values():
            table.traits.add("weights")
            table.rules.append(Rule(">", (), ZERO, (), TRUE))

    def _members(self, variable: str) -> list[tuple[Value, Value]]:
        """Each value of a variable, with its measure."""
        if variable not in self.axes:
            return [(0, 1), (1, 1)]
        key, derived = ("values", self, variable), self.point.derived
        if key not in derived:
            domain, element = self.domains[variable](), self.elements[variable]
            is_summed = self.axes[variable].op == "sum"
            derived[key] = (
                [(element(member), 1) for member in domain] if is_summed else steps(element, domain)
            )
        return derived[key]

    def _kept(self, tag: Any, args: list[Value], compute: Any) -> Value:
        if any(type(item) is Jet for arg in args for item in entries(arg)):
            return compute()
        key = (self, tag, *[self.point.place(each(home, arg)) for arg in args])
        if (value := self.point.derived.get(key)) is None:
            value = self.point.derived[key] = compute()
        return value

    def _conditional(self, variable: str, value: Value, given: list[Value]) -> Value:
        weight = partial(self.compiler.functions.tabulated, self.tables[variable])

        def scale() -> Value:
            return reciprocal(
                sum(size * weight([member, *given]) for member, size in self._members(variable))
            )

        return weight([value, *given]) * self._kept(variable, given, scale)

    def _mass(self, parameters: list[Value], values: dict[str, Value]) -> Value:
        if self not in self.point.layout:
            self.point.layout[self] = network(self.variables, self.stated, self.point.random)
        parents, needed = self.point.layout[self], [*values]
        for variable in needed:
            needed += [parent for parent in parents[variable] if parent not in needed]
        hidden, total = needed[len(values) :], 0
        for members in product(*map(self._members, hidden)):
            self.point.spend(10 * len(needed))
            known, mass = dict(values), 1
            for variable, (member, size) in zip(hidden, members, strict=True):
                known[variable], mass = member, mass * size
            for variable in needed:
                given = [*(known[parent] for parent in parents[variable]), *parameters]
                mass = mass * self._conditional(variable, known[variable], given)
            total += mass
        return total

    def density(self, call: Marginal, args: list[Value]) -> Value:
        count = len(call.parameters)
        values = {axis.name: value for axis, value in zip(call.axes, args[count:], strict=True)}
        return self._kept(call.but(args=()), args, lambda: self._mass(args[:count], values))


@hooks.surveys(Marginal)
def _note_domains(survey: Survey, call: Marginal) -> None:
    for axis in call.axes:
        survey.mark(axis.domain, "set", deep=False)
        survey.mark(axis.domain, "values", deep=False)
        if isinstance(value := call.values[axis], Num) and value.value.denominator == 1:
            survey.notes.setdefault(_note_domains, {}).setdefault(axis.domain, set()).add(int(value.value))


@hooks.constructs(Factorisation)
def _by_network(writer: RuleWriter, stated: Factorisation) -> bool:
    writer.survey.guaranteed.add(writer.fact)
    return True


@hooks.constructs(Rel, ">", ">=", "!=")
def _positive_anyway(writer: RuleWriter, stated: Rel) -> bool:
    factors = (divisor_of(factor) or factor for factor in factors_of(stated.left))
    if stated.right is not ZERO or not all(isinstance(f, Marginal) and not f.orders for f in factors):
        return False
    writer.survey.guaranteed.add(writer.fact)
    return True


@hooks.draws()
def _few_values(compiler: Compiler, unknown: Unknown, plain: Maker) -> Maker | None:
    """A table grows with the product of the sizes of its axes."""
    if "values" not in unknown.traits or unknown.has_rule("count"):
        return None
    point = compiler.point
    asked = sorted(compiler.survey.notes.get(_note_domains, {}).get(unknown.atom, ()))

    def members(key: Key) -> Value:
        if asked:  # The values that are written, and one more.
            return (*asked, asked[-1] + 1)
        if key not in point.layout:
            first = point.random.choice((0, 0, 1, -1))
            point.layout[key] = tuple(range(first, first + 2 + (point.trial.steps.get(unknown, 0) == 2)))
        return point.layout[key]

    return members


@hooks.models(Marginal)
def _from_tables(compiler: Compiler, unknown: Unknown) -> Any:
    call, laws = unknown.atom, compiler.survey.notes.setdefault(_Law, {})
    assert isinstance(call, Marginal)
    if call.law not in laws:
        laws[call.law] = _Law(compiler, call.law)
    return partial(laws[call.law].density, call)


@hooks.shows()
def _masses(compiler: Compiler, tables: dict[Unknown, list[Key]]) -> list[tuple[str, str]]:
    """The densities that were asked for, in place of the weights that they are made of."""
    for table in [
        table for table in tables if "weights" in table.root.traits or isinstance(table.atom, Marginal)
    ]:
        del tables[table]
    point, rows = compiler.point, []
    for key, value in point.derived.items():
        if isinstance(key[0], _Law) and isinstance(key[1], Marginal):
            args = tuple(Sym(show(point.argument(place))) for place in key[2:])
            rows.append((latex(key[1].but(args=args)), show(value)))
    return sorted(rows, key=lambda row: (-row[0].count("="), row[0]))[:_MOST_ROWS]
