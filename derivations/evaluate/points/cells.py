"""Where the value of an unknown comes from: a rule, a construction, or a draw."""

from collections.abc import Callable
from functools import partial
from typing import Any

from derivations.evaluate.numbers import structured
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.matrices import tabulate
from derivations.evaluate.numbers.scalars import integer
from derivations.evaluate.numbers.signals import GiveUpError, NoValueError, UndefinedError
from derivations.evaluate.points.chance import Chance
from derivations.evaluate.points.draws import ANY, COUNTING, Domain, pick
from derivations.evaluate.points.point import Closure, Maker, Point
from derivations.evaluate.points.unknowns import ORDER, Key, Rule, Unknown
from derivations.terms.nodes import Interval, Term

MAX_ENTRIES, _MAX_DEPTH = 4_096, 12
_POSITIVE = Domain()
_POSITIVE.restrict(">", 0)


class _CycleError(Exception):
    """A rule needs the very cell that it is helping to draw."""

    def __init__(self, through_bound: bool) -> None:
        self.through_bound = through_bound


class Cells:
    def __init__(
        self,
        point: Point,
        chance: Chance,
        compile_rule: Callable[[Rule], Callable[[tuple[Any, ...]], Value]],
        size: Callable[[Term], Closure],
        refine: Callable[[Unknown, Maker], Maker],
    ) -> None:
        self.point, self.chance, self._compile_rule, self._size = point, chance, compile_rule, size
        self._refine = refine
        self._pending: dict[Key, bool] = {}  # the cells being drawn, and whether for the sake of a bound

    def maker(self, unknown: Unknown) -> Maker:
        root = unknown.root
        make: Maker
        if "set" in root.traits:
            make = self._set
        elif unknown is root and root.atom.shape:
            root.part("entries").make = self.maker(root.part("entries"))
            rows, columns = map(self._size, root.atom.shape)
            make = partial(self._matrix, rows, columns)
        else:
            make = self._random if "random" in root.traits else self._scalar
        make = self._refine(unknown, make)
        return partial(self._by_equation, make) if any(rule.op == "=" for rule in unknown.rules) else make

    def stated(self, key: Key, op: str) -> Value:
        """The value of the first rule of this kind that speaks of `key`."""
        for rule in key[0].rules:
            if rule.op == op and (value := self._apply(rule, key)) is not None:
                return value
        return None

    def _apply(self, rule: Rule, key: Key) -> Value:
        rule.apply = rule.apply or self._compile_rule(rule)
        return rule.apply(key[1:])

    def _by_equation(self, otherwise: Maker, key: Key) -> Value:
        point = self.point
        if (value := point.derived.get(key)) is not None:
            return value
        if key in point.cells or key in point.layout:
            return otherwise(key)
        if key in self._pending or len(self._pending) > _MAX_DEPTH:
            raise _CycleError(self._pending.get(key, False))
        self._pending[key] = False
        try:
            value = self._solved(key)
        finally:
            del self._pending[key]
        if value is None:
            return otherwise(key)
        if "random" not in key[0].root.traits:
            point.derived[key] = value
        return value

    def _solved(self, key: Key) -> Value:
        """A cell that only circular equations speak of is free, and the others follow from it."""
        is_circular = False
        for rule in key[0].rules:
            try:
                if rule.op == "=" and (value := self._apply(rule, key)) is not None:
                    return value
            except _CycleError as cycle:
                if cycle.through_bound:
                    raise
                is_circular = True
        if is_circular:
            self.point.layout[key] = "free"
        return None

    def domain(self, key: Key) -> Domain:
        unknown = key[0]
        counted = not unknown.traits.isdisjoint(("size", "index"))
        if not counted and all(rule.op == "=" for rule in unknown.rules):
            return ANY
        # A bound such as x_i ≤ x_{i+1} may use only the entries that are there already.
        if any(other[0] is unknown and for_bound for other, for_bound in self._pending.items()):
            raise _CycleError(through_bound=True)
        domain, self._pending[key] = Domain(), True
        domain.integer = counted
        try:
            for rule in unknown.rules:
                if rule.op in ORDER or rule.op == "in":
                    self._restrict(domain, rule, key)
        finally:
            del self._pending[key]
        return domain

    def _restrict(self, domain: Domain, rule: Rule, key: Key) -> None:
        try:
            value = self._apply(rule, key)
        except (_CycleError, NoValueError):
            return
        if value is None:
            return
        if rule.op != "in":
            domain.restrict(rule.op, value)
        elif isinstance(value, slice):
            domain.integer |= not isinstance(rule.value, Interval)
            domain.restrict(">=", value.start)
            domain.restrict("<=", value.stop)
        else:
            domain.choices = tuple(item for item in value if domain.choices is None or item in domain.choices)

    def _scalar(self, key: Key) -> Value:
        point = self.point
        if (value := point.cells.get(key)) is not None:
            point.reads[key] = None
            return value
        return self._draw(key, key)

    def _draw(self, key: Key, cell: Key) -> Value:
        point, unknown = self.point, key[0]
        domain = self.domain(key)
        if unknown in point.trial.steps and domain.choices is None:
            step = point.trial.steps[unknown]
            if len(cell) > 1 or point.pool is not point.trial.pool:
                step = pick(point.random, range(min(step, 0), max(step, 0) + 2))
            return point.cell(cell, domain, lambda: domain.size(step))
        if "index" in unknown.traits and domain.low is None and point.trial.tame:
            return point.cell(cell, domain, lambda: domain.draw(point.random, COUNTING))
        if unknown.root.decaying and not domain.discrete:
            distance = sum(abs(key[1 + k]) for k in unknown.root.decaying if type(key[1 + k]) is int)
            scale = point.trial.damping(min(distance, 4_096))
            value = domain.draw(point.random, point.pool)
            return point.cell(cell, domain, lambda: value * scale if domain.admits(value * scale) else value)
        return point.cell(cell, domain)

    def _random(self, key: Key) -> Value:
        point, outcome = self.point, self.chance.outcome_of(key)
        if (cell := (*key, outcome)) in point.cells:
            return point.cell(cell, ANY)
        # A variable that happens to be constant would hide too much.
        first = point.cells.get((*key, (0,) * len(outcome)))
        for _ in range(6):
            if self._draw(key, cell) != first:
                break
            del point.cells[cell]
        return self._draw(key, cell) if cell not in point.cells else point.cells[cell]

    def _set(self, key: Key) -> tuple[int, ...]:
        point = self.point
        if key not in point.layout:
            count = max(point.trial.steps.get(key[0], 1), 0) + 1
            if len(key) > 1:
                count = pick(point.random, range(1, count + 1))
            if (size := self.stated(key, "count")) is not None:
                point.spend(count := integer(size))
            first = min(*point.pool.integers, 1)
            point.layout[key] = tuple(sorted(point.random.sample(range(first, first + count + 1), count)))
        return point.layout[key]

    def structure(self, unknown: Unknown) -> set[str]:
        stated = unknown.traits & structured.STRUCTURES
        shape = unknown.atom.shape
        if self.point.trial.tame and shape and shape[0] is shape[1] and not unknown.has_rule("=", "in"):
            if stated <= {"symmetric", "positive semidefinite"} and "random" not in unknown.traits:
                return {"positive definite"}
        return stated

    def _matrix(self, rows: Closure, columns: Closure, key: Key) -> Value:
        point, unknown = self.point, key[0]
        height, width = integer(rows()), integer(columns())
        if height * width > MAX_ENTRIES:
            raise GiveUpError("a matrix is too large to evaluate")
        if min(height, width) < 1:
            raise UndefinedError
        traits, table = self.structure(unknown), unknown.part("entries")

        def stated(row: int, column: int) -> Value:
            return point.get((table, *key[1:], row, column))

        def factor(domain: Domain, *position: Any) -> Value:
            return point.cell((unknown.part("factors"), *key[1:], *position), domain)

        if not traits:
            return tabulate(height, width, stated)
        point.spend(3 * height * width * height)
        ranks = Domain()
        ranks.choices = (*range(height + 1), *range(1, height), *range(1, height))
        free = stated if traits <= {"symmetric", "antisymmetric"} else partial(factor, ANY)
        return structured.build(
            traits, height, width, free, partial(factor, _POSITIVE), lambda: min(factor(ranks), height)
        )
