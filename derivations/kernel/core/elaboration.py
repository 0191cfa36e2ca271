"""What is done to a statement as written, before any premise applies: definitions are unfolded, and with
them evaluations at a point and whatever a theory `elaborates`, such as derivatives.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from derivations.errors import UnsupportedError
from derivations.kernel.core.domains import conditions
from derivations.kernel.core.extensions import written_as
from derivations.kernel.core.hooks import TrustedHook, kind_of
from derivations.kernel.core.polynomials import Poly
from derivations.kernel.core.randomness import applied, check_binders
from derivations.kernel.core.record import Applied, Event, Meter, Used
from derivations.kernel.core.scope import Scope, lowers
from derivations.terms.build import INFINITY, MINUS_INFINITY
from derivations.terms.definitions import DefinitionTable
from derivations.terms.nodes import At, Call, Define, Fn, Limit, Sym, Term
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


elaborates: TrustedHook[Callable[[Elaborator, Any, frozenset[Family]], Term | None]] = TrustedHook(
    "Elaboration"
)
"""By kind: an equal term, whose parts the handler has passed through `written_out` with the families held."""

restates: TrustedHook[Callable[[Elaborator, Term, bool], Term | None]] = TrustedHook("Restatement")
"""Under no kind, each in turn, on a whole unfolded statement: one that implies it if the flag says that it
is the claim, and else one that follows from it.
"""

derivative_of: TrustedHook[Callable[[Term, Term, list[Event], Meter], Term]] = TrustedHook("Derivative")
"""Under no kind: the derivative of a term by a variable, for the primes on a defined function."""


class Elaborator(DefinitionTable):
    """`statements` are the premises. `trail` records those that were used, and what else was applied."""

    def __init__(self, statements: Sequence[Term], random: frozenset[Family], meter: Meter) -> None:
        super().__init__()
        self.statements, self.random, self.meter = statements, random, meter
        self.trail: list[Event] = []
        self.premises: dict[Family, int] = {}
        self.originals: dict[Term, Term] = {}
        """For a condition of a restated term, the same condition on the term as it was written."""
        self.others: list[tuple[Define, int]] = []
        """Those that are not unfolded: repeated, recursive, or for particular indices. They are equations."""
        for premise, definition in enumerate(statements):
            if not isinstance(definition, Define):
                continue
            if self.enter(definition):
                self.premises[family(definition.name)] = premise
            else:
                self.others.append((definition, premise))

    def elaborated(self, statement: Term, is_claim: bool) -> Term:
        result = self.written_out(statement, frozenset())
        for restate in restates.of():
            result = restate(self, result, is_claim) or result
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
        if (known := elaborates.first(kind_of(term), self, term, held)) is not None:
            return known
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
                value = derivative_of.first(None, value, parameter, self.trail, self.meter)
        arguments = [self.written_out(argument, held) for argument in children(term)]
        written = zip(bound_by(self.table[family(term)]), parameters, strict=True)
        generic = {family(new) for old, new in written if family(old) in self.random}
        return applied(self.random | generic, value, dict(zip(parameters, arguments, strict=True)))


def requiring(original: Term, value: Term) -> Term:
    """`value`, which is defined only where `original` is."""
    return Fn("requiring", (value, original)) if conditions(original) else value


@per_term
def _needs_work(term: Term) -> bool:
    return bool(isinstance(term, At) or elaborates.of(kind_of(term))) or any(map(_needs_work, children(term)))


@lowers("requiring")
def _requiring(scope: Scope, term: Fn) -> Poly:
    return scope.normal(term.args[0])


@written_as("requiring")
def _written(term: Fn) -> Term:
    """A value that is defined only where another term is, shows as that value."""
    return term.args[0]
