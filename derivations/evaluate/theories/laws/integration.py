"""The mean of a function of independent sources, each of which has a named law.

The function is traced. A polynomial in the sources and their exponentials has an exact mean. Any other is
summed over the finite sources, and integrated over the one that is not.
"""

from collections.abc import Callable, Hashable
from functools import partial, reduce
from itertools import product
from math import prod

from derivations.evaluate.numbers import enclosures, estimates
from derivations.evaluate.numbers.formulas import Formula, polynomials, steps
from derivations.evaluate.numbers.jets import Jet, Value
from derivations.evaluate.numbers.matrices import each, numbers, times
from derivations.evaluate.numbers.scalars import EXACT, exp, log, reciprocal, sign, whole
from derivations.evaluate.numbers.signals import GiveUpError, NoValueError, UnboundedError
from derivations.evaluate.points.point import Closure, Point
from derivations.evaluate.theories.laws.densities import Concrete

Draw = Callable[[Hashable, Concrete], Value]
"""The value of the source that has this name and this law."""
Powers = frozenset[tuple[Formula, int]]
"""The exponents of some sources and exponentials."""
Expanded = dict[Powers, Value]
_MOST_TERMS, _HIGHEST_POWER, _HORIZON = 2_000, 16, 64


class _NotPolynomialError(Exception):
    pass


def _multiplied(spend: Callable[[int], None], left: Expanded, right: Expanded) -> Expanded:
    if len(left) * len(right) > _MOST_TERMS:
        raise _NotPolynomialError
    spend(2 * len(left) * len(right))
    found: Expanded = {}
    for (first, a), (second, b) in product(left.items(), right.items()):
        exponents = dict(first)
        for node, count in second:
            exponents[node] = exponents.get(node, 0) + count
        powers = frozenset(exponents.items())
        found[powers] = found.get(powers, 0) + a * b
    return found


class _Polynomials:
    def __init__(self, point: Point, laws: dict[Formula, Concrete]) -> None:
        self.laws, self.times = laws, partial(_multiplied, point.spend)
        self.known: dict[Formula, Expanded] = {}
        self.tilts: dict[Formula, dict[Formula, Value]] = {}
        self.ranks = {source: place for place, source in enumerate(laws)}

    def _exponential(self, node: Formula, exponent: Expanded, rate: Value) -> Expanded:
        tilts = {}
        for powers, coefficient in exponent.items():
            for source, count in powers:
                if len(powers) > 1 or count > 1 or source not in self.laws:
                    raise _NotPolynomialError
                tilts[source] = coefficient * rate
        self.tilts[node] = tilts
        self.ranks[node] = len(self.ranks)
        return {frozenset([(node, 1)]): exp(exponent.get(frozenset(), 0) * rate)}

    def _expand(self, node: Formula) -> Expanded:
        match node.op, *node.args:
            case ("variable", *_) if node in self.laws:
                return {frozenset([(node, 1)]): 1}
            case "add", first, second:
                left, right = self.of(first), self.of(second)
                return {key: left.get(key, 0) + right.get(key, 0) for key in left | right}
            case "mul", first, second:
                return self.times(self.of(first), self.of(second))
            case "whole", base, int(count) if 0 < count <= _HIGHEST_POWER:
                return reduce(self.times, [self.of(base)] * count)
            case "exp", exponent:
                return self._exponential(node, self.of(exponent), 1)
            case "power", base, exponent if type(base) is not Formula and sign(base) > 0:
                return self._exponential(node, self.of(exponent), log(base))
        raise _NotPolynomialError

    def of(self, value: Value) -> Expanded:
        if type(value) is Jet:
            raise _NotPolynomialError
        if type(value) is not Formula:
            return {frozenset(): value}
        if value not in self.known:
            self.known[value] = self._expand(value)
        return self.known[value]

    def _of_product(self, powers: Powers) -> Value:
        counts, tilts = dict(powers), dict[Formula, Value]()
        for node in sorted(counts.keys() & self.tilts.keys(), key=self.ranks.__getitem__):
            for source, tilt in self.tilts[node].items():
                tilts[source] = tilts.get(source, 0) + counts[node] * tilt
        sources = sorted((counts.keys() | tilts.keys()) - self.tilts.keys(), key=self.ranks.__getitem__)
        moments = [
            self.laws[source].moment(counts.get(source, 0), tilts.get(source, 0)) for source in sources
        ]
        if any(moment is None for moment in moments):
            raise _NotPolynomialError
        return prod(moments)

    def mean(self, value: Value) -> Value:
        return sum(c * self._of_product(powers) for powers, c in self.of(value).items() if whole(c) != 0)


def _corners(traced: Value, source: Formula) -> list[Value]:
    """Where a test or a modulus that is linear in the source changes."""
    found = []
    for number in numbers(traced):
        lines = polynomials(number, source)
        for node in (node for node in steps(number) if node.op in ("test", "abs")):
            match lines.get(node.args[0]):
                case [level, slope] if Formula not in (type(level), type(slope)) and whole(slope) != 0:
                    found.append(-level * reciprocal(slope))
    return found


def _over(point: Point, law: Concrete, function: Callable[[Value], Value], corners: list[Value]) -> Value:
    def weighted(x: Value) -> Value:
        point.spend(20)
        return times(law.density(x), function(x))

    if law.is_discrete:

        def term(k: Value) -> Value:
            return weighted(law.low + k)

        horizon = _HORIZON + max((int(abs(float(corner))) for corner in corners), default=0)
        return point.approximately(
            lambda: estimates.sum_series(term, horizon), lambda: enclosures.sum_series(term, point.spend)
        )
    has_centre = float is type(law.low) and law.name != "Student"
    path = weighted, law.low, law.high, [*corners, *law.parameters[:has_centre]]
    return point.approximately(
        lambda: estimates.integrate(*path), lambda: enclosures.integrate(*path, point.spend)
    )


def _strictly(point: Point, body: Closure) -> Value:
    """Only then does a table refuse to be read at a formula."""
    strict, point.strict = point.strict, True
    try:
        return body()
    except (UnboundedError, NoValueError):
        return None
    finally:
        point.strict = strict


def mean_of(point: Point, function: Callable[[Draw], Value]) -> Value:
    sources: dict[Hashable, Formula] = {}
    laws: dict[Formula, Concrete] = {}

    def traced_draw(name: Hashable, law: Concrete) -> Value:
        if name not in sources:
            sources[name] = Formula("variable")
            laws[sources[name]] = law
        return sources[name]

    traced = _strictly(point, lambda: function(traced_draw))
    if traced is not None:
        try:
            return each(_Polynomials(point, laws).mean, traced)
        except _NotPolynomialError:
            pass
    finite = [name for name, source in sources.items() if laws[source].is_finite]
    others = [name for name in sources if name not in finite]
    if others[1:] or (others and traced is None and not laws[sources[others[0]]].is_discrete):
        raise GiveUpError(
            "a mean over several continuous variables, or of an unknown function, is not evaluated"
        )

    def at(values: dict[Hashable, Value]) -> Value:
        def draw(name: Hashable, _: Concrete) -> Value:
            if name not in values:
                raise GiveUpError("the number of random variables is random")
            return values[name]

        return function(draw)

    total: Value = 0
    for outcome in product(*(laws[sources[name]].values() for name in finite)):
        point.spend(10 + 10 * len(finite))
        values: dict[Hashable, Value] = dict(zip(finite, outcome, strict=True))
        weight = prod(laws[sources[name]].density(value) for name, value in values.items())
        if type(weight) in EXACT and not weight:
            continue
        if others:
            source, given = sources[others[0]], partial(lambda known, x: at({**known, others[0]: x}), values)
            corners = _corners(_strictly(point, partial(given, source)), source)
            total = total + times(weight, _over(point, laws[source], given, corners))
        else:
            total = total + times(weight, at(values))
    return total
