"""Random variables, as functions on a small product of finite probability spaces.

Each factor of the product is a source. Variables that must be independent read different sources, and the
others share as many as they can, so that no independence holds by accident.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product
from typing import Any

from flint import fmpq

from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.matrices import times, transpose
from derivations.evaluate.numbers.scalars import sign
from derivations.evaluate.numbers.signals import DegenerateError
from derivations.evaluate.points.draws import Domain, pick
from derivations.evaluate.points.networks import network
from derivations.evaluate.points.point import Closure, Point
from derivations.evaluate.points.survey import Fact, Survey, is_average
from derivations.evaluate.points.unknowns import Key, Unknown
from derivations.terms.fields.probability import CONDITIONALLY_INDEPENDENT
from derivations.terms.nodes import Call, Entry, Measure, Property, Rel, Sort, Sym, Term
from derivations.terms.traverse import children

Source = tuple[Any, ...]
Distribution = list[tuple[Value, Value]]
"""Pairs of a probability and a value."""

_PROBABILITY = Domain()
_PROBABILITY.restrict(">", 0)
_PROBABILITY.restrict("<", 1)
_WEIGHTS = Unknown(Sym("P"))
# Any two of u, v, u + v and u + 2v are independent modulo 3, but no three are. Likewise for sums of bits.
_LINES: dict[int, list[tuple[int, ...]]] = {
    3: [(1, 0), (0, 1), (1, 1), (1, 2)],
    2: [bits[::-1] for bits in product((0, 1), repeat=4)][1:],
}


def mean(distribution: Distribution) -> Value:
    return sum(times(weight, value) for weight, value in distribution)


def covariance(joint: Distribution) -> Value:
    """Of a distribution whose values are pairs."""
    left, right = (mean([(weight, pair[side]) for weight, pair in joint]) for side in (0, 1))
    return mean([(weight, times(a - left, transpose(b - right))) for weight, (a, b) in joint])


class Chance:
    def __init__(self, survey: Survey, point: Point, ready: Callable[[Sym | Call], Unknown]) -> None:
        self.survey, self.point, self._ready = survey, point, ready
        self.variables = [unknown for unknown in survey.unknowns.values() if "random" in unknown.traits]
        self.variables = [unknown for unknown in self.variables if not unknown.meaning]
        self.apart: set[tuple[Unknown, Unknown]] = set()
        self.spread: set[Unknown] = set()  # those whose members are independent of each other
        self.spread_entries: set[Unknown] = set()
        self.mutual = False
        self.unchecked: list[Fact] = []  # independence that the layout of the sources does not guarantee
        self.outcome: dict[Source, int] | None = None
        stated = {f: f.body for f in survey.facts if isinstance(f.body, Property) and f.body.is_independence}
        separable = self._separations(list(stated.values()))
        is_conditional = any(body.name == CONDITIONALLY_INDEPENDENT for body in stated.values())
        self.separations = separable if separable and is_conditional else []
        self._between_events = separable if self._has_stated_chances() else None
        for fact, body in stated.items() if not self.separations else ():
            self._record(fact, body)

    def _has_stated_chances(self) -> bool:
        """Whether all variables are events, and a premise gives a probability its value."""
        are_events = (
            all(v.atom.sort is Sort.EVENT for v in self.variables) and self.variables == self._nodes()
        )
        equations = (fact.body for fact in self.survey.facts if isinstance(fact.body, Rel))
        return are_events and any(is_average(side) for equation in equations for side in children(equation))

    def occurs(self, event: Unknown) -> int | None:
        """In some trials an event has a coin for each value of its parents, which the solver can weigh."""
        point = self.point
        if self._between_events is None or point.trial.outcomes > 2 or self._pairwise:
            return None
        parents = self._parents(event, self._between_events)
        return 1 - self.show((event, *(point.get((parent,)) for parent in parents)))

    def _parents(self, variable: Unknown, separations: list[list[list[Unknown]]]) -> list[Unknown]:
        point = self.point
        if "network" not in point.layout:
            nodes = [self._ready(node.atom) for node in self._nodes()]
            point.layout["network"] = network(nodes, separations, point.random)
        return point.layout["network"].get(variable, [])

    def _separations(self, stated: list[Property]) -> list[list[list[Unknown]]] | None:
        """What a network must separate, if all independences are of plain variables."""
        nodes: dict[Term, Unknown] = {node.atom: node for node in self._nodes()}
        found: list[Sequence[Sequence[Term]]] = []
        for body in stated:
            if body.name == CONDITIONALLY_INDEPENDENT:
                found.append([children(group) for group in body.args])
            elif body.name == "independent":
                found += [([arg], body.args[:place], []) for place, arg in enumerate(body.args)]
            else:
                return None
        members = [[member for group in groups for member in group] for groups in found]
        if any(len(nodes.keys() & own) < len(own) for own in members):
            return None
        return [[[nodes[member] for member in group] for group in groups] for groups in found]

    def _nodes(self) -> list[Unknown]:
        return [
            v for v in self.variables if not children(v.atom) and not v.atom.shape and not v.has_rule("=")
        ]

    def _in_network(self, key: Key) -> tuple[Any, ...]:
        """A variable is a function of a source of its own, and of the values of its parents."""
        point, parents = self.point, self._parents(key[0], self.separations)
        return self.show((key[0].root, *key[1:])), *(point.steady_place(point.get((p,))) for p in parents)

    def _variable(self, term: Term) -> Unknown | None:
        term = term.matrix if isinstance(term, Entry) else term
        unknown = self.survey.unknown(term) if isinstance(term, Sym | Call) else None
        return unknown if unknown in self.variables else None

    def _record(self, fact: Fact, stated: Property) -> None:
        variables = [found for arg in stated.args if (found := self._variable(arg))]
        if len(set(variables)) < len(stated.args):
            self.unchecked.append(fact)
        elif stated.name == "independent":
            self.apart.update(pair for a, b in combinations(variables, 2) for pair in ((a, b), (b, a)))
            self.mutual |= len(variables) > 2 or bool(fact.variables) or any(v.atom.shape for v in variables)
        else:
            self.mutual |= stated.name == "independent entries"
            family = isinstance(stated.args[0], Call) or bool(getattr(stated.args[0], "indices", ()))
            (self.spread if family else self.spread_entries).add(variables[0])

    def _colours(self) -> dict[Unknown, tuple[int, ...]]:
        """The groups of sources that each variable reads."""
        colours: dict[Unknown, tuple[int, ...]] = {}
        constrained = [variable for variable in self.variables if "independent" in variable.traits]
        for variable in self.point.random.sample(constrained, len(constrained)):
            taken = {colours[other][0] for other in colours if (variable, other) in self.apart}
            least = min(set(range(len(taken) + 1)) - taken)
            colours[variable] = (len(colours) if self._pairwise else least,)
        everything = tuple(sorted({colour for (colour,) in colours.values()})) or (0,)
        return {variable: colours.get(variable, everything) for variable in self.variables}

    def _sources(self, key: Key) -> list[Source]:
        unknown, layout = key[0], self.point.layout
        root, count = unknown.root, len(key) - (3 if unknown.tag == "entries" else 1)
        places, position = key[1 : count + 1], key[count + 1 :]
        if self.unchecked or self.point.trial.dependence == "none":
            return [(root, *places, *position)]
        if self not in layout:
            layout[self] = self._colours()
        # Stated covariances are built from independent parts, unless there is room to solve for them.
        is_built = root.has_rule("shared") and self.point.trial.outcomes < 4
        slot = [*places] if root in self.spread or is_built else []
        if root in self.spread_entries or (position and root.has_rule("variance", "square")):
            slot += position
        while slot and slot[-1] == 1:
            slot.pop()
        return [(colour, *slot) for colour in layout[self][root]]

    @property
    def _pairwise(self) -> bool:
        trial = self.point.trial
        return trial.dependence == "pairwise" and not (self.mutual or self.unchecked or self.separations)

    def outcome_of(self, key: Key) -> tuple[int, ...]:
        """What the sources of a variable show now. Outside an expectation they show their first outcome."""
        if self.separations:
            return self._in_network(key)
        if (sources := self.point.layout.get(("sources", key))) is None:
            sources = self.point.layout["sources", key] = self._sources(key)
        if self.outcome is None:
            return (0,) * len(sources)
        return tuple(map(self.show, sources))

    def show(self, source: Source) -> int:
        outcome = self.outcome if self.outcome is not None else {}
        if self._pairwise:
            count, taken = self.point.trial.outcomes, self.point.layout.setdefault("lines", {})
            if (line := taken.setdefault(source, len(taken))) < len(_LINES[count]):
                weights = enumerate(_LINES[count][line])
                return sum(k * outcome.setdefault(("coin", coin), 0) for coin, k in weights if k) % count
        return outcome.setdefault(source, 0)

    def _weights(self, law: Measure | None, source: Source) -> list[Value]:
        point, count = self.point, self.point.trial.outcomes
        if self._pairwise:
            return [fmpq(1, count)] * count
        if (weights := point.derived.get(key := (_WEIGHTS, law, source))) is None:

            def draw() -> Value:
                even = point.pool.plain and not law
                return fmpq(1, count) if even else fmpq(pick(point.random, range(3, 17)), 16 * count)

            weights = [point.cell((*key, k), _PROBABILITY, draw) for k in range(count - 1)]
            weights.append(1 - sum(weights))
            if min(map(sign, weights)) <= 0:
                raise DegenerateError
            point.derived[key] = weights
        return weights

    def _outcomes(self, body: Closure) -> Iterator[tuple[dict[Source, int], Value]]:
        """Counts through just those sources that `body` turns out to read."""
        point, last = self.point, self.point.trial.outcomes - 1
        outcome: dict[Source, int] = {}
        while True:
            saved = self.outcome, point.cache
            self.outcome, point.cache = outcome, dict(point.overrides)
            try:
                point.spend(30)
                value = body()
            finally:
                self.outcome, point.cache = saved
            yield outcome, value
            while outcome and outcome[next(reversed(outcome))] == last:
                outcome.popitem()
            if not outcome:
                return
            outcome[next(reversed(outcome))] += 1

    def everywhere(self, body: Closure) -> list[Value]:
        """The values of `body` at all outcomes."""
        return [value for _, value in self._outcomes(body)] if self.variables else [body()]

    def sources_read(self, body: Closure) -> dict[Source, None]:
        return {source: None for outcome, _ in self._outcomes(body) for source in outcome}

    def distribution(self, body: Closure, law: Measure | None = None) -> Distribution:
        found = []
        for outcome, value in self._outcomes(body):
            weight = 1
            for source, shown in outcome.items():
                weight *= self._weights(law, source)[shown]
            found.append((weight, value))
        return found
