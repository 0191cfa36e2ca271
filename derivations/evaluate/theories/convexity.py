"""Functions that are convex, smooth, Lipschitz or monotone by construction.

Each has two pieces along each coordinate. If its slope is bounded they are lines along the first coordinate,
and otherwise parabolas whose curvatures lie within the bounds that the premises set.
"""

from collections.abc import Callable
from functools import reduce

from flint import fmpq

from derivations.evaluate import hooks
from derivations.evaluate.closures.compiler import Compiler
from derivations.evaluate.numbers.digits import show
from derivations.evaluate.numbers.jets import Value, primal
from derivations.evaluate.numbers.matrices import entries
from derivations.evaluate.numbers.scalars import HALF, sign
from derivations.evaluate.numbers.signals import UndefinedError
from derivations.evaluate.numbers.special import larger, smaller
from derivations.evaluate.points.draws import ANY, Domain
from derivations.evaluate.points.rules import RuleWriter
from derivations.evaluate.points.survey import Fact, Survey
from derivations.evaluate.points.unknowns import GUESSED, ORDER, Key, Unknown
from derivations.terms.build import ZERO, neg
from derivations.terms.fields import bounds as words
from derivations.terms.nodes import Call, Derivative, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import children, free_symbols, subterms

_JOINT = fmpq(1, 17)  # no drawn number lies here, where a derivative may be missing
_SHARE, _EXCESS = Domain(), Domain()
for _op, _end in ((">", 0), ("<=", 1)):
    _SHARE.restrict(_op, _end)
_EXCESS.restrict(">", 0)

Ends = tuple[list[Term], list[Term]]
"""Lower and upper bounds."""


@hooks.constructs(words.OfFunction)
def _note(writer: RuleWriter, said: words.OfFunction) -> bool:
    f, survey = said.args[0], writer.survey
    is_fixed = all(free_symbols(constant).isdisjoint(writer.fact.variables) for constant in said.args[1:])
    if type(f) is not Call or f.shape or survey.unknown(f).meaning or not is_fixed:
        return False
    survey.notes.setdefault((words.OfFunction, survey.unknown(f)), []).append(said)
    survey.guaranteed.add(writer.fact)
    return True


def _bounds(stated: list[words.OfFunction]) -> tuple[Ends, Ends]:
    """Those of the slope, and those of the curvature."""
    slope: Ends = [], []
    curvature: Ends = [], []
    for said in stated:
        constant = said.args[-1]
        if said.name in (words.SMOOTH, words.LIPSCHITZ):
            low, high = curvature if said.name == words.SMOOTH else slope
            low.append(neg(constant))
            high.append(constant)
        elif said.name in words.MONOTONE:
            slope["<" in words.MONOTONE[said.name]].append(ZERO)
        else:
            curvature[said.name == words.CONCAVE].append(constant if said.args[1:] else ZERO)
    return slope, curvature


class _Model:
    def __init__(self, compiler: Compiler, unknown: Unknown, stated: list[words.OfFunction]) -> None:
        self.point, self.table = compiler.point, unknown.part("pieces")
        self.slope, self.curvature = (
            [[compiler.compile(term, {}) for term in side] for side in ends] for ends in _bounds(stated)
        )

    def _ends(self, ends: list[list[Callable[[], Value]]]) -> tuple[Value, Value]:
        low, high = (
            reduce(choose, [self.point.undisturbed(end) for end in side]) if side else None
            for choose, side in zip((larger, smaller), ends, strict=True)
        )
        if low is not None and high is not None and sign(high - low) < 0:
            raise UndefinedError
        return low, high

    def _between(self, low: Value, high: Value, key: Key) -> Value:
        """It stays within its bounds when they are moved, and off a bound of 0 that may be strict."""
        if low is None and high is None:
            return self.point.cell(key, ANY)
        if low is None or high is None:
            return (
                high - self.point.cell(key, _EXCESS) if low is None else low + self.point.cell(key, _EXCESS)
            )
        share = self.point.cell(key, _SHARE)
        return high + share * (low - high) if high == 0 else low + share * (high - low)

    def _lines(self, key: Key) -> list[Value]:
        slopes = [self._between(*self._ends(self.slope), (*key, "slope", side)) for side in (0, 1)]
        least, most = self._ends(self.curvature)
        if least is not None and sign(least) > 0:
            raise UndefinedError
        if least is not None and most is not None:
            return slopes[:1] * 2
        ordered = [smaller(*slopes), larger(*slopes)]
        return ordered if least is not None else ordered[::-1] if most is not None else slopes

    def _pieces(self, key: Key) -> list[tuple[Value, Value]]:
        """The slope and the curvature, below and above the joint."""
        if any(self.slope):
            return [(slope, 0) for slope in self._lines(key)]
        slope, ends = self.point.cell((*key, "slope", 0), ANY), self._ends(self.curvature)
        return [(slope, self._between(*ends, (*key, "curvature", side))) for side in (0, 1)]

    def __call__(self, args: list[Value]) -> Value:
        key = (self.table, *map(self.point.steady_place, args[:-1]))
        total = self.point.cell((*key, "level"), ANY)
        items = entries(args[-1])[: 1 if any(self.slope) else None]
        self.point.derived[key] = len(items)
        for k, item in enumerate(items, 1):
            self.point.spend(10)
            pieces, t = self._pieces((*key, k)), item - _JOINT
            slope, curvature = pieces[sign(primal(t)) > 0]
            total = total + t * (slope + HALF * curvature * t)
        return total

    def formula(self, key: Key, size: int) -> str:
        parts = [show(self.point.cell((*key, "level"), ANY))]
        for k in range(1, size + 1):
            t = f"t{k}" if size > 1 else "t"
            below, above = (f"{show(a)}·{t} + {show(HALF * b)}·{t}²" for a, b in self._pieces((*key, k)))
            parts.append(below if below == above else f"({below} if {t} < 0, else {above})")
        first = "the first entry of " * (size == 1 and any(self.slope))
        return f"{' + '.join(parts)}, where t = {first}x - {_JOINT}"


@hooks.models(Call)
def _model(compiler: Compiler, unknown: Unknown) -> _Model | None:
    stated = compiler.survey.notes.get((words.OfFunction, unknown))
    return _Model(compiler, unknown, stated) if stated else None


def _bounds_curvature(survey: Survey, fact: Fact, unknown: Unknown) -> bool:
    """Whether it is an inequality between two points that speaks of the gradient."""
    if (
        not isinstance(fact.body, Rel)
        or fact.body.op not in ORDER
        or sum(map(fact.is_real, fact.variables)) < 2
    ):
        return False
    slopes = (
        part
        for part in subterms(fact.body)
        if isinstance(part, Derivative) or (isinstance(part, Call) and part.orders)
    )
    return any(unknown in survey.reach(slope) for slope in slopes)


@hooks.models(Call)
def _paraboloid(compiler: Compiler, unknown: Unknown) -> Callable[[list[Value]], Value] | None:
    """A table seldom meets such a premise. A paraboloid that meets it at some points is likely to at all."""
    survey, point, table = compiler.survey, compiler.point, unknown.part("paraboloid")
    if unknown.meaning or unknown.atom.shape or len(children(unknown.atom)) > 1 or survey.analytic:
        return None
    if not any(_bounds_curvature(survey, fact, unknown) for fact in survey.facts):
        return None
    unknown.traits.add(GUESSED)

    def value(args: list[Value]) -> Value:
        items = entries(args[0])
        point.spend(4 * len(items))
        bend = point.cell((table, "curvature"), ANY)
        rises = (t * (point.cell((table, k), ANY) + HALF * bend * t) for k, t in enumerate(items))
        return sum(rises, point.cell((table, "level"), ANY))

    return value


@hooks.shows()
def _rows(compiler: Compiler, tables: dict[Unknown, list[Key]]) -> list[tuple[str, str]]:
    rows = []
    for unknown in compiler.survey.unknowns.values():
        if isinstance(model := unknown.model, _Model) and isinstance(unknown.atom, Call):
            tables.pop(unknown, None)
            for key, size in [item for item in compiler.point.derived.items() if item[0][0] is model.table]:
                places = (*(Sym(show(place)) for place in key[1:]), Sym("x"))
                rows.append((latex(unknown.atom.but(args=places, orders=())), model.formula(key, size)))
    return rows
