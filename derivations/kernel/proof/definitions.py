"""Unfolding definitions, and with them all derivatives and evaluations at a point."""

from collections.abc import Sequence

from derivations.errors import UnsupportedError
from derivations.kernel.core.domains import conditions
from derivations.kernel.core.randomness import applied, check_binders
from derivations.kernel.core.record import Applied, Event, Meter, Used
from derivations.kernel.theories.calculus.derivatives import DIRECTION, derivative
from derivations.terms.build import INFINITY, MINUS_INFINITY
from derivations.terms.definitions import DefinitionTable
from derivations.terms.nodes import At, Call, Define, Derivative, Entry, Fn, Limit, Sym, Term
from derivations.terms.traverse import (
    Family,
    bound_by,
    children,
    families,
    family,
    per_term,
    size,
)

_LARGEST_TERM = 200_000


class Definitions(DefinitionTable):
    """`trail` records the definitions that were unfolded."""

    def __init__(
        self, definitions: Sequence[tuple[Define, int]], random: frozenset[Family], meter: Meter
    ) -> None:
        super().__init__()
        self.random, self.meter = random, meter
        self.trail: list[Event] = []
        self.premises: dict[Family, int] = {}
        self.others: list[tuple[Define, int]] = []
        """Those that are not unfolded: repeated, recursive, or for particular indices. They are equations."""
        for definition, premise in definitions:
            if self.enter(definition):
                self.premises[family(definition.name)] = premise
            else:
                self.others.append((definition, premise))

    def unfolded(self, term: Term, held: frozenset[Family] = frozenset()) -> Term:
        """`term` without definitions, except those `held` as variables, and without derivatives."""
        result = self.written_out(term, held) if self.table or _needs_work(term) else term
        if size(result) > _LARGEST_TERM:
            raise UnsupportedError(
                f"with its definitions unfolded, a term has more than {_LARGEST_TERM} parts"
            )
        check_binders(self.random, result)
        return result

    def written_out(self, term: Term, held: frozenset[Family] = frozenset()) -> Term:
        if not _needs_work(term) and families(term).isdisjoint(self.table):
            return term
        self.meter.spend()
        if isinstance(term, Derivative):
            return self._derivative(term.body, term.by, held)
        result = super().written_out(term, held)
        if isinstance(term, At) and isinstance(result, At):
            if result.value in (INFINITY, MINUS_INFINITY):
                return Limit(result.var, result.value, "", result.body)
            return applied(self.random, result.body, {result.var: result.value})
        return result

    def _instance(self, term: Sym | Call, held: frozenset[Family]) -> Term:
        self.trail += [Used(self.premises[family(term)]), Applied("definition")]
        value, parameters = self._generic(term)
        value = self.written_out(value, held)
        for parameter, order in zip(parameters, term.orders if isinstance(term, Call) else (), strict=False):
            for _ in range(order):
                value = derivative(value, parameter, self.trail, self.meter)
        arguments = [self.written_out(argument, held) for argument in children(term)]
        written = zip(bound_by(self.table[family(term)]), parameters, strict=True)
        generic = {family(new) for old, new in written if family(old) in self.random}
        return applied(self.random | generic, value, dict(zip(parameters, arguments, strict=True)))

    def _derivative(self, body: Term, by: Term, held: frozenset[Family]) -> Term:
        variable = by.matrix if isinstance(by, Entry) else by
        if not isinstance(variable, Sym):
            raise UnsupportedError("a derivative is taken by something other than a variable")
        if variable.name.startswith(DIRECTION):
            return Derivative(self.written_out(body, held), by)
        inner = held | {family(variable)}
        self.trail.append(Applied("derivative"))
        body = self.written_out(body, inner)
        check_binders(self.random, body)
        slope = derivative(body, self.written_out(by, inner), self.trail, self.meter)
        return self.written_out(requiring(body, slope), held)


def requiring(original: Term, value: Term) -> Term:
    """`value`, which is defined only where `original` is."""
    return Fn("requiring", (value, original)) if conditions(original) else value


@per_term
def _needs_work(term: Term) -> bool:
    return isinstance(term, Derivative | At) or any(map(_needs_work, children(term)))
