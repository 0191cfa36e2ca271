"""The premises, as a finite list of requirements on the current point.

A premise for all indices is required wherever the evaluation has touched its unknowns, and around there.
"""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any, NamedTuple

from flint import arb, fmpq

from derivations.refute.compiler import Compiler
from derivations.refute.jets import Jet, Value, new_tag
from derivations.refute.matrices import each, numbers
from derivations.refute.rules import is_plain, located, offset_variable
from derivations.refute.scalars import maybe_zero
from derivations.refute.signals import GiveUpError, NoValueError, OutsideError
from derivations.refute.statements import judge
from derivations.refute.survey import Fact
from derivations.refute.unknowns import ORDER, Key, Unknown
from derivations.terms.build import ONE, TWO, ZERO, add, neg
from derivations.terms.nodes import Add, Big, Call, Fn, Logic, Mul, Num, Pow, Property, Rel, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, free_symbols, size, substitute, subterms

_REAL_PROBES = (fmpq(3, 8), fmpq(-5, 4), fmpq(9, 4))
_MAX_SPAN = 80


def _grows(fact: Fact) -> bool:
    """Whether a premise bounds something by its own index, as in x_i > i, which may fail only far out."""
    if not isinstance(fact.body, Rel) or fact.body.op not in ORDER:
        return False
    parts = [*subterms(fact.body)]
    users = [part for part in parts if not set(children(part)).isdisjoint(fact.variables)]
    return not any(isinstance(part, Big) for part in parts) and any(
        isinstance(p, Rel | Add | Mul) for p in users
    )


class Premise:
    """A fact, compiled."""

    def __init__(self, compiler: Compiler, fact: Fact) -> None:
        self.compiler, self.fact, self.cost = compiler, fact, size(fact.body) + 10
        self.reals = [variable for variable in fact.variables if fact.is_real(variable)]
        scope, _ = compiler.bind({}, *(v for v in fact.variables if v not in self.reals), counting=True)
        self.scope, self.real_slots = compiler.bind(scope, *self.reals)
        self.slots = [self.scope[variable] for variable in fact.variables]
        self.where = compiler.compile(fact.where, self.scope)
        self.judge = judge(compiler, fact.body, self.scope)
        self.op = fact.body.op if isinstance(fact.body, Rel) else ""
        self.patterns: list[tuple[Unknown, Callable[[tuple[Any, ...]], dict[int, Value] | None]]] = []
        self.reach = 0  # how far apart the places are that it links, as x_i and x_{i+1}
        self.far = [1_000, -1_000] if _grows(fact) else []
        if fact.variables:
            self._find_patterns()

    def _find_patterns(self) -> None:
        survey, variables = self.compiler.survey, self.fact.variables
        for part in subterms(self.fact.body):
            atom = Call(part.name, part.args, (), part.shape) if isinstance(part, Call) else part
            if atom in variables or free_symbols(atom).isdisjoint(variables):
                continue
            if found := located(survey, atom):
                unknown, places = found
                unknown.traits.add("watched")
                self.patterns.append((unknown, self.compiler.matcher(places, self.scope)))
                for place in places:
                    self._note_link(place)
                if unknown.continuous and not self._is_sign(part):
                    survey.doubt = "a premise about an unknown function was checked only at some arguments"
        if self.reals and not self.patterns:
            survey.doubt = "a premise for all real numbers was checked only at some"

    def _note_link(self, place: Term) -> None:
        variables = self.fact.variables
        if is_plain(place, variables):
            return
        if free_symbols(place).isdisjoint(self.reals):
            found = offset_variable(place, variables)
            self.reach = max(self.reach, abs(found[1]) if found else 2)
            self.compiler.survey.recurrent = True
        elif place not in map(neg, self.reals):
            self.compiler.survey.doubt = "a functional equation was checked only at some arguments"

    def _is_sign(self, atom: Term) -> bool:
        unknowns = self.compiler.survey.reach(self.fact.body)
        if any(unknown.formula and unknown.formula.variables == self.fact.variables for unknown in unknowns):
            return True
        return self.op in ORDER and set(children(self.fact.body)) == {atom, ZERO}

    def probes(self, variable: Sym) -> list[Value]:
        if not variable.shape:
            return [*_REAL_PROBES]
        height, width = (self.compiler.size(side)() for side in variable.shape)
        return [
            self.compiler.table(height, width, lambda r, c, x=x: x + fmpq(r * r - c, 5))
            for x in _REAL_PROBES  # type: ignore[misc]
        ]


class Requirement(NamedTuple):
    """A premise at some values of its variables. Unless it is `needed`, it may also be undefined there."""

    premise: Premise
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
        for _ in range(self.order):
            for slot in premise.real_slots:
                point.slots[slot] = each(lambda x: Jet(new_tag(), x, 1), point.slots[slot])
        return True

    def residuals(self) -> list[Value]:
        """Left minus right, for every entry and every outcome."""
        if not self._bind():
            return []
        findings = self.premise.compiler.chance.everywhere(self.premise.judge)
        return [number for finding in findings for number in numbers(finding.left - finding.right)]

    def holds(self) -> bool:
        try:
            if self.order:
                return all(map(maybe_zero, self.residuals()))
            if not self._bind():
                return True
            compiler = self.premise.compiler
            for finding in compiler.chance.everywhere(self.premise.judge):
                if not finding.holds:
                    return False
                compiler.point.rounded |= finding.op == "=" and arb in (
                    type(finding.left),
                    type(finding.right),
                )
            return True
        except OutsideError:
            return bool(self.values)
        except NoValueError:
            return not self.needed

    def options(self) -> list["Requirement"]:
        """The alternatives of a disjunction."""
        compiler, fact = self.premise.compiler, self.premise.fact
        if not isinstance(fact.body, Logic) or fact.body.op != "or":
            return []
        facts = [Fact(part, fact.label, fact.variables, fact.where) for part in fact.body.args]
        return [self._replace(premise=Premise(compiler, option)) for option in facts]


def _checkable(compiler: Compiler, fact: Fact) -> Fact | None:
    """Independence needs no check where the layout of the sources guarantees it."""
    if not isinstance(fact.body, Property) or "independent" not in fact.body.name:
        return fact
    if fact not in compiler.chance.unchecked:
        return None
    if fact.body.name == "independent":
        return fact
    (member,) = fact.body.args
    if not fact.variables:
        raise GiveUpError("the independence of the entries of a defined vector cannot be checked")
    shifted = [substitute(member, {v: add(v, step)}) for v in fact.variables for step in (ONE, TWO)]
    return Fact(Property("independent", (member, *shifted)), fact.label, fact.variables, fact.where)


class Requirements:
    def __init__(self, compiler: Compiler) -> None:
        self.compiler, self.point = compiler, compiler.point
        self._domains: dict[Term, Requirement] = {}
        facts = [found for fact in compiler.survey.facts if (found := _checkable(compiler, fact))]
        premises = [Premise(compiler, fact) for fact in facts]
        self.ground = [Requirement(premise) for premise in premises if not premise.fact.variables]
        self.general = [premise for premise in premises if premise.fact.variables]

    def domain_of(self, term: Term) -> Requirement | None:
        """That the argument of a logarithm or a root is positive, if it mentions no bound variable."""
        match term:
            case Fn("log", (arg,)) | Pow(arg, Num()) if not shape_of(arg) and self.compiler.survey.is_closed(
                arg
            ):
                if term not in self._domains:
                    self._domains[term] = Requirement(Premise(self.compiler, Fact(Rel(">", arg, ZERO), "")))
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
            fresh = [
                found.setdefault(name, self._requirement(name, needed))
                for name, needed in self._instances(touched, first=not round_)
                if name not in found
            ]
            failing += [requirement for requirement in fresh if not requirement.holds()]
            if failing or not fresh:
                break
        return [*found.values()], failing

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
        window = self._window(tables) if first else [1, 2]
        for premise in self.general:
            if premise.reach and first:
                yield from self._along(premise, window)
            elif not premise.reach:
                yield from self._matched(premise, tables, window)
                if first:
                    around = window + premise.far if len(premise.slots) == 1 else [1, 2]
                    yield from (((premise, *places), False) for places in self._grid(premise, {}, around))

    def _window(self, tables: dict[Unknown, list[Key]]) -> list[int]:
        seen = {place for keys in tables.values() for key in keys for place in key[1:] if type(place) is int}
        sizes = [self.point.cells.get((axis,)) for axis in self.point.trial.steps]
        seen.update([1, *(size for size in sizes if type(size) is int)])
        return sorted({place + step for place in seen for step in (-1, 0, 1)}, key=lambda k: (k < 0, abs(k)))

    def _grid(
        self, premise: Premise, known: dict[int, Value], integers: list[int]
    ) -> Iterator[tuple[Any, ...]]:
        axes = [
            [known[slot]]
            if slot in known
            else [*map(self.point.place, premise.probes(variable)), *self._arguments(premise)]
            if slot in premise.real_slots
            else integers
            for variable, slot in zip(premise.fact.variables, premise.slots, strict=True)
        ]
        for places in product(*axes):
            self.point.spend(2)
            yield places

    def _arguments(self, premise: Premise) -> list[Any]:
        """With several real variables, as in monotonicity, a premise relates the touched arguments."""
        if len(premise.reals) < 2 or premise.op == "=" or any(variable.shape for variable in premise.reals):
            return []
        tables = [unknown for unknown, _ in premise.patterns]
        keys = [key for key in self.point.touched if key[0] in tables]
        return [*{place: None for key in keys for place in key[1:] if type(place) is not tuple}]

    def _matched(
        self, premise: Premise, tables: dict[Unknown, list[Key]], window: list[int]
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

    def _along(self, premise: Premise, window: list[int]) -> Iterator[tuple[tuple[Any, ...], bool]]:
        """A recurrence must hold without a gap, and far enough out to meet any bound on its terms."""
        bounded = any(unknown.has_rule(*ORDER) for unknown, _ in premise.patterns)
        low, high = min(window) - premise.reach, max(window) + premise.reach + (12 if bounded else 0)
        if high - low > _MAX_SPAN:
            raise GiveUpError("a recurrence is needed over too long a range")
        span = sorted(range(low, high + 1), key=lambda k: (k < 0, abs(k)))
        return (((premise, *places), False) for places in self._grid(premise, {}, span))
