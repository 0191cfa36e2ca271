"""Whether a premise for all values, which was checked at a few, can be made to hold at the others too.

It can if it speaks of each argument by itself: then the tables are filled in one argument at a time. A
differential equation can be continued from one point, and a recurrence from its last terms, unless a bound
stands in the way. Anything else needs a model that is constructed, or proved to be one.
"""

from derivations.evaluate.points.rules import is_plain
from derivations.evaluate.points.survey import Fact, Survey
from derivations.evaluate.points.unknowns import ORDER, Key, Unknown
from derivations.terms.build import REALS, ZERO, conjuncts, neg
from derivations.terms.nodes import Big, Call, Derivative, Entry, Fn, Member, Property, Rel, Sym, Term
from derivations.terms.traverse import children, free_symbols

Places = tuple[tuple[int, Term], ...]
"""The places of an unknown that depend on the variables, with their positions."""


def _has_an_end(fact: Fact, variable: Sym) -> bool:
    for condition in conjuncts(fact.where):
        match condition:
            case Rel("<" | "<=", low, high) | Rel(">" | ">=", high, low):
                if variable in free_symbols(low) and variable not in free_symbols(high):
                    return True
            case Member(element, Sym() | Call()) if element is variable:
                return True
    return False


class Generality:
    """How a premise depends on those of its variables that have infinitely many values."""

    def __init__(self, survey: Survey, fact: Fact) -> None:
        self.survey, self.fact = survey, fact
        self.reals = frozenset(filter(fact.is_real, fact.variables))
        self.variables = self.reals.union(v for v in fact.variables if not _has_an_end(fact, v))
        self.tables: dict[Unknown, dict[Places, None]] = {}
        self.differentiated: set[Unknown] = set()
        self.is_explicit = False  # whether a variable is used as a number, and not only as a place
        self.is_bound = _is_bound(fact.body)
        formulas = (unknown.formula for unknown in survey.unknowns.values() if unknown.formula)
        if not any(formula.premise is fact.body for formula in formulas):
            self._visit(fact.body, False)

    def _visit(self, term: Term, under_derivative: bool) -> None:
        parts = children(term)
        match term:
            case _ if term in self.variables:
                self.is_explicit = True
            case _ if self.variables.isdisjoint(free_symbols(term)):
                return
            case Sym() | Call():
                unknown, orders = self.survey.unknown(term), getattr(term, "orders", ())
                under_derivative |= any(orders[k] for k, _ in self._moving(parts) if orders)
                if not unknown.meaning:
                    self._note(unknown, parts, under_derivative)
                parts = (unknown.applied_to(parts),) if unknown.meaning else _atoms_among(parts)
            case Entry(Sym() as whole, row, column) if not self.survey.unknown(whole).meaning:
                self._note(self.survey.unknown(whole), (*whole.indices, row, column), under_derivative)
                return
            case Entry(whole):
                parts = (whole,)
            case Derivative(body, by):
                parts, under_derivative = (
                    (body,),
                    under_derivative or not self.reals.isdisjoint(free_symbols(by)),
                )
            case Big(_, _, domain, _, body):
                parts = domain, body
            case Fn("delta"):
                return
        for part in parts:
            self._visit(part, under_derivative)

    def _moving(self, places: tuple[Term, ...]) -> Places:
        return tuple(
            item for item in enumerate(places) if not self.variables.isdisjoint(free_symbols(item[1]))
        )

    def _note(self, unknown: Unknown, places: tuple[Term, ...], differentiated: bool) -> None:
        self.tables.setdefault(unknown, {})[self._moving(places)] = None
        if differentiated:
            self.differentiated.add(unknown)

    @property
    def is_linking(self) -> bool:
        """Whether it ties the values of one unknown at different places."""
        return any(len(readings) > 1 for readings in self.tables.values())

    def _places(self) -> list[Term]:
        return [place for readings in self.tables.values() for places in readings for _, place in places]

    def _is_solved_for(self, unknown: Unknown) -> bool:
        tables = unknown, *unknown.parts.values()
        return any(rule.premise is self.fact.body for table in tables for rule in table.rules)

    def _suits_a_curve(self, unknown: Unknown) -> bool:
        """The curve that stands in for a function is positive if that is asked of it."""
        match self.fact.body:
            case Rel(">" | ">=", Call(orders=()) as call, bound) | Rel(
                "<" | "<=", bound, Call(orders=()) as call
            ):
                is_own = self.survey.unknown(call) is unknown and self._is_solved_for(unknown)
                return bound is ZERO and is_own and not unknown.model
        return False

    def _sides_of_conditions(self) -> list[Term]:
        return [side for condition in conjuncts(self.fact.where) for side in children(condition)]

    def _suits_steps(self) -> bool:
        """Whether it holds on the whole of a step if it does in the middle."""
        if self.is_explicit or not all(place in self.variables for place in self._places()):
            return False
        conditions = (part for part in conjuncts(self.fact.where) if isinstance(part, Rel))
        return all(self.reals.isdisjoint(free_symbols(condition)) for condition in conditions)

    def _holds_for_all_reals(self) -> bool:
        reals = tuple(self.reals)
        for unknown, readings in self.tables.items():
            along = {k for places in readings for k, _ in places}
            if (unknown.model or along & unknown.continuous) and not self._suits_a_curve(unknown):
                return False
        if self.survey.stepped and not self._suits_steps():
            return False
        if self.is_linking:
            is_simple = all(is_plain(place, reals) or place in map(neg, reals) for place in self._places())
            is_ordinal = all(is_plain(side, reals) for side in self._sides_of_conditions())
            return is_simple and is_ordinal and not self.is_explicit and not self.differentiated
        if not self.is_explicit:
            return True
        is_everywhere = all(
            self.reals <= frozenset().union(*(free_symbols(place) for _, place in places))
            for readings in self.tables.values()
            for places in readings
        )
        is_free = bool(self.differentiated) or any(map(self._is_solved_for, self.tables))
        return is_everywhere and is_free

    def _drifts(self) -> bool:
        """Whether it may push the values of an unknown across a bound, far from where that was checked."""
        is_shifted = not all(is_plain(place, self.fact.variables) for place in self._places())
        is_sorting = self.is_bound and all(isinstance(side, Sym | Entry) for side in children(self.fact.body))
        return (
            self.is_explicit
            or bool(self.differentiated)
            or (is_shifted and self.is_linking and not is_sorting)
        )

    def extends(self, others: list["Generality"]) -> bool:
        """Whether it does so from every point, beside the other premises."""
        if not self.tables:
            return not self.is_explicit
        if self.reals and not self._holds_for_all_reals():
            return False
        bounds = (other for other in self._tied(others) if other.fact.body is not self.fact.body)
        return not self._drifts() or not any(other.is_bound for other in bounds)

    def _tied(self, others: list["Generality"]) -> list["Generality"]:
        """The other premises that share a table with it, or with one that does."""
        tied = [self]
        for premise in tied:
            tied += [other for other in others if other not in tied and other.tables.keys() & premise.tables]
        return tied[1:]

    def extends_from(self, read: list[Key]) -> bool:
        """Whether a function whose derivative it speaks of was read at one point only."""
        for unknown in self.differentiated:
            along = sorted({k for places in self.tables[unknown] for k, _ in places})
            if len({tuple(key[1 + k] for k in along) for key in read if key[0].root is unknown}) > 1:
                return False
        return True


def _is_bound(statement: Term) -> bool:
    if isinstance(statement, Rel):
        return statement.op in (*ORDER, "!=")
    return not isinstance(statement, Property) and not (
        isinstance(statement, Member) and statement.set is REALS
    )


def _atoms_among(places: tuple[Term, ...]) -> tuple[Term, ...]:
    """The unknowns inside some places, as x(t) in V(2 x(t))."""
    found: list[Term] = []
    for place in places:
        is_atom = isinstance(place, Sym | Call) and children(place)
        found += (place,) if is_atom else _atoms_among(children(place))
    return tuple(found)
