"""The premises, as a finite list of requirements on the current point.

A premise for all indices is required wherever the evaluation has touched its unknowns, and around there.
"""

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import product
from typing import Any, NamedTuple

from flint import arb, fmpq

from derivations.evaluate.closures.compiler import Compiler, Matcher
from derivations.evaluate.closures.findings import judge
from derivations.evaluate.models.everywhere import Generality
from derivations.evaluate.numbers.complexes import Complex
from derivations.evaluate.numbers.jets import Jet, Value, new_tag
from derivations.evaluate.numbers.matrices import each
from derivations.evaluate.numbers.scalars import maybe_zero
from derivations.evaluate.numbers.signals import (
    DegenerateError,
    GiveUpError,
    NoValueError,
    OutsideError,
    UndefinedError,
    UnsureError,
)
from derivations.evaluate.points.rules import is_plain, located, offset_variable
from derivations.evaluate.points.survey import Fact
from derivations.evaluate.points.unknowns import ORDER, Key, Unknown
from derivations.terms.build import ONE, TWO, ZERO, add
from derivations.terms.nodes import Add, Big, Call, Fn, Logic, Mul, Num, Pow, Property, Rel, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import bound_by, children, free_symbols, size, substitute, subterms

_REAL_PROBES = (fmpq(3, 8), fmpq(-5, 4), fmpq(9, 4))
_MAX_SPAN = 80
_PER_LEVEL = 5  # how much dearer each level of nested jets makes an unknown function


def _grows(fact: Fact) -> bool:
    """Whether a premise bounds something by its own index, as in x_i > i, which may fail only far out."""
    if not isinstance(fact.body, Rel) or fact.body.op not in ORDER:
        return False
    parts = [*subterms(fact.body)]
    users = [part for part in parts if not set(children(part)).isdisjoint(fact.variables)]
    return not any(isinstance(part, Big) for part in parts) and any(
        isinstance(p, Rel | Add | Mul) for p in users
    )


class CompiledFact:
    """A premise as closures, with the patterns that tell at which values it is required."""

    def __init__(self, compiler: Compiler, fact: Fact) -> None:
        self.compiler, self.fact, self.cost = compiler, fact, size(fact.body) + 10
        self.reals = [variable for variable in fact.variables if fact.is_real(variable)]
        self.scope, self.real_slots = compiler.bind_all(fact.variables, fact.where)
        self.slots = [self.scope[variable] for variable in fact.variables]
        self.where = compiler.compile(fact.where, self.scope)
        self.judge = judge(compiler, fact.body, self.scope)
        self.op = fact.body.op if isinstance(fact.body, Rel) else ""
        self.patterns: list[tuple[Unknown, Matcher]] = []
        self.reach = 0  # how far apart the places are that it links, as x_i and x_{i+1}
        self.far = [1_000, -1_000] if _grows(fact) else []
        self.is_direct = True  # whether its patterns show all that it reads
        self.has_pairs = False  # whether a pattern leaves a real variable open, as in f(x) g(y)
        if fact.variables:
            self._find_patterns()

    def _find_patterns(self) -> None:
        survey, variables = self.compiler.survey, self.fact.variables
        parts, reached = [*subterms(self.fact.body)], survey.reach(self.fact.body)
        dummies = frozenset(variable for part in parts for variable in bound_by(part))
        self.is_direct = not dummies and not any(unknown.definition for unknown in reached)
        for part in parts:
            atom = part.but(orders=()) if isinstance(part, Call) else part
            if atom not in variables and not free_symbols(atom).isdisjoint(variables):
                self._add_pattern(atom, dummies)

    def _add_pattern(self, atom: Term, dummies: frozenset[Sym]) -> None:
        if found := located(self.compiler.survey, atom):
            unknown, places = found
            unknown.traits.add("watched")
            self.has_pairs |= not free_symbols(atom).issuperset(self.reals)
            self.patterns.append((unknown, self.compiler.matcher(places, self.scope, dummies)))
            for place in places:
                self._note_link(place)

    def _note_link(self, place: Term) -> None:
        variables = self.fact.variables
        if not is_plain(place, variables) and free_symbols(place).isdisjoint(self.reals):
            found = offset_variable(place, variables)
            self.reach = max(self.reach, abs(found[1]) if found else 2)
            self.compiler.survey.recurrent = True

    def probes(self, variable: Sym) -> list[Value]:
        if not variable.shape:
            return [*_REAL_PROBES]
        height, width = (self.compiler.size(side)() for side in variable.shape)
        return [self.compiler.table(height, width, partial(_uneven, x)) for x in _REAL_PROBES]


def _uneven(value: Value, row: int, column: int) -> Value:
    return value + fmpq(row * row - column, 5)


class Requirement(NamedTuple):
    """A premise at some values of its variables. Unless it is `needed`, it may also be undefined there."""

    premise: CompiledFact
    values: tuple[Value, ...] = ()
    needed: bool = True
    order: int = 0  # an equation between functions also binds their derivatives

    def _bind(self) -> bool:
        premise, point = self.premise, self.premise.compiler.point
        point.spend(premise.cost)
        for slot, value in zip(premise.slots, self.values, strict=True):
            point.slots[slot] = value
        if not premise.where():
            return False
        if self.order:
            point.spend(_PER_LEVEL ** (self.order * len(premise.real_slots)))
        for _ in range(self.order):
            for slot in premise.real_slots:
                point.slots[slot] = each(lambda x: Jet(new_tag(), x, 1), point.slots[slot])
        return True

    def residuals(self) -> list[Value]:
        """Left minus right, for every entry and every outcome."""
        if not self._bind():
            return []
        findings = self.premise.compiler.chance.everywhere(self.premise.judge)
        return [number for finding in findings for number in finding.gaps]

    def is_tight(self) -> bool:
        try:
            return any(map(maybe_zero, self.residuals()))
        except NoValueError:
            return False

    def holds(self) -> bool:
        return self.verdict() is not False

    def verdict(self) -> bool | None:
        """None where the premise says nothing: outside its range, or undefined where it is not needed."""
        try:
            if self.order:
                return all(map(maybe_zero, self.residuals()))
            if not self._bind():
                return None
            compiler = self.premise.compiler
            for finding in compiler.chance.everywhere(self.premise.judge):
                if not finding.holds:
                    return False
                has_ball = arb in (type(finding.left), type(finding.right)) or (
                    type(finding.left) is Complex and arb in map(type, finding.gaps)
                )
                compiler.point.rounded |= finding.op == "=" and has_ball
            return True
        except OutsideError:
            return None if self.values else False
        except (DegenerateError, UnsureError):
            return False
        except UndefinedError:
            return False if self.needed else None

    def options(self) -> list["Requirement"]:
        """The alternatives of a disjunction."""
        compiler, fact = self.premise.compiler, self.premise.fact
        if not isinstance(fact.body, Logic) or fact.body.op != "or":
            return []
        facts = [Fact(part, fact.label, fact.variables, fact.where) for part in fact.body.args]
        return [self._replace(premise=CompiledFact(compiler, option)) for option in facts]


def _checkable(compiler: Compiler, fact: Fact) -> Fact | None:
    """A construction needs no check, nor does independence that the layout of the sources guarantees."""
    if fact in compiler.survey.guaranteed:
        return None
    if not isinstance(fact.body, Property) or not fact.body.is_independence:
        return fact
    if fact not in compiler.chance.unchecked:
        return None
    if not fact.body.is_of_entries:
        return fact
    (member,) = fact.body.args
    if not fact.variables:
        raise GiveUpError("the independence of the entries of a defined vector cannot be checked")
    shifted = [substitute(member, {v: add(v, step)}) for v in fact.variables for step in (ONE, TWO)]
    return Fact(Property("independent", (member, *shifted)), fact.label, fact.variables, fact.where)


def _outwards(index: int) -> tuple[bool, int]:
    """The order in which to solve a recurrence from its first terms."""
    return index < 0, abs(index)


def _nowhere_defined(verdicts: list[tuple[Requirement, bool | None]]) -> list[Requirement]:
    """A premise that has a value at none of its instances is not satisfied."""
    met = {requirement.premise for requirement, verdict in verdicts if verdict}
    unmet = (item._replace(needed=True) for item, _ in verdicts if item.premise not in met)
    return [requirement for requirement in unmet if not requirement.holds()][:1]


class Requirements:
    def __init__(self, compiler: Compiler) -> None:
        self.compiler, self.point = compiler, compiler.point
        self._domains: dict[Term, Requirement] = {}
        facts = [found for fact in compiler.survey.facts if (found := _checkable(compiler, fact))]
        premises = [CompiledFact(compiler, fact) for fact in facts]
        self.ground = [Requirement(premise) for premise in premises if not premise.fact.variables]
        self.general = [premise for premise in premises if premise.fact.variables]
        self._checked: list[Requirement] = []

    @cached_property
    def _generalities(self) -> list[Generality]:
        return [Generality(self.compiler.survey, premise.fact) for premise in self.general]

    @cached_property
    def may_be_met(self) -> bool:
        """Whether there are points at which the premises for all values can be trusted."""
        return all(premise.extends(self._generalities) for premise in self._generalities)

    def are_met_everywhere(self, read: list[Key]) -> bool:
        """Whether the point last checked extends to a model. `read` is what the claim reads of it."""
        if not self.may_be_met or not all(premise.extends_from(read) for premise in self._generalities):
            return False
        if not self.point.order:
            return True
        # A bound on a function bounds its derivatives too, where it is tight.
        if any(premise.reals and premise.is_bound and premise.is_linking for premise in self._generalities):
            return False
        bounds = (item for item in self._checked if item.premise.reals and item.premise.op in ORDER)
        return not any(item.is_tight() for item in bounds)

    def domain_of(self, term: Term) -> Requirement | None:
        """That the argument of a logarithm or a root is positive, if it mentions no bound variable."""
        is_closed = self.compiler.survey.is_closed
        match term:
            case Fn("log", (arg,)) | Pow(arg, Num()) if not shape_of(arg) and is_closed(arg):
                if term not in self._domains:
                    self._domains[term] = Requirement(
                        CompiledFact(self.compiler, Fact(Rel(">", arg, ZERO), ""))
                    )
                return self._domains[term]
        return None

    def check_general(self) -> tuple[list[Requirement], list[Requirement]]:
        """The requirements of the premises for all values, and those of them that fail."""
        found: dict[tuple[Any, ...], Requirement] = {}
        failing: list[Requirement] = []
        done = 0
        for round_ in range(3 if self.general else 0):
            touched = [*self.point.touched][done:]
            done += len(touched)
            # What a definition was read at by an earlier round has been checked, and binds nothing further.
            touched = [key for key in touched if not round_ or not key[0].meaning]
            fresh = [
                found.setdefault(name, self._requirement(name, needed))
                for name, needed in self._instances(touched, first=not round_)
                if name not in found
            ]
            verdicts = [(requirement, requirement.verdict()) for requirement in fresh]
            failing += [requirement for requirement, verdict in verdicts if verdict is False]
            failing += _nowhere_defined(verdicts) if not round_ else []
            if failing or not fresh:
                break
        self._checked = [*found.values()]
        return self._checked, failing

    def _requirement(self, name: tuple[Any, ...], needed: bool) -> Requirement:
        premise = name[0]
        if not premise.reals:
            return Requirement(premise, name[1:], needed)
        order = self.point.order if premise.op == "=" else 0
        return Requirement(premise, tuple(map(self.point.argument, name[1:])), needed, order)

    def _instances(self, touched: list[Key], first: bool) -> Iterator[tuple[tuple[Any, ...], bool]]:
        tables: dict[Unknown, list[Key]] = {}
        for key in touched:
            if "watched" in key[0].traits:
                tables.setdefault(key[0], []).append(key)
        window = self._window(touched) if first else [1, 2]
        for premise in self.general:
            if premise.reach and first:
                yield from self._along(premise, window)
            elif not premise.reach:
                yield from self._matched(premise, tables, window)
                if first:
                    around = [1, 2] if premise.is_direct and premise.slots[1:] else window + premise.far
                    yield from (((premise, *places), False) for places in self._grid(premise, {}, around))

    def _window(self, touched: list[Key]) -> list[int]:
        """The indices touched, all up to each size, and their neighbours."""
        seen = {place for key in touched for place in key[1:]}
        for axis in self.point.trial.steps:
            if type(size := self.point.cells.get((axis,))) is int:
                seen.update(range(1, min(size, _MAX_SPAN) + 1))
        around = {place + step for place in (1, *seen) if type(place) is int for step in (-1, 0, 1)}
        return sorted(around, key=_outwards)

    def _grid(
        self, premise: CompiledFact, known: dict[int, Any], integers: list[int]
    ) -> Iterator[tuple[Any, ...]]:
        def options(variable: Sym, slot: int) -> list[Any]:
            if slot in known:
                return [known[slot]]
            return self._arguments(premise, variable) if slot in premise.real_slots else integers

        for places in product(*map(options, premise.fact.variables, premise.slots)):
            self.point.spend(2)
            yield places

    def _arguments(self, premise: CompiledFact, variable: Sym) -> list[Any]:
        """A few probes, and the touched arguments where the patterns alone would miss some."""
        found = [*map(self.point.place, premise.probes(variable))]
        if not premise.is_direct or (premise.reals[1:] and (premise.op != "=" or premise.has_pairs)):
            calls = [key for key in self.point.touched if isinstance(key[0].atom, Call)]
            found += [
                place for key in calls for place in key[1:] if (type(place) is tuple) == bool(variable.shape)
            ]
        return [*dict.fromkeys(found)]

    def _matched(
        self, premise: CompiledFact, tables: dict[Unknown, list[Key]], window: list[int]
    ) -> Iterator[tuple[tuple[Any, ...], bool]]:
        slots = premise.slots
        for unknown, match in premise.patterns:
            for key in tables.get(unknown, ()):
                if (known := match(key[1:])) is None:
                    continue
                if len(known) == len(slots):
                    yield (premise, *[known[slot] for slot in slots]), True
                else:
                    yield from (((premise, *places), False) for places in self._grid(premise, known, window))

    def _along(self, premise: CompiledFact, window: list[int]) -> Iterator[tuple[tuple[Any, ...], bool]]:
        """A recurrence must hold without a gap, and far enough out to meet any bound on its terms."""
        bounded = any(unknown.has_rule(*ORDER) for unknown, _ in premise.patterns)
        low, high = min(window) - premise.reach, max(window) + premise.reach + (12 if bounded else 0)
        if high - low > _MAX_SPAN:
            raise GiveUpError("a recurrence is needed over too long a range")
        span = sorted(range(low, high + 1), key=_outwards)
        return (((premise, *places), False) for places in self._grid(premise, {}, span))
