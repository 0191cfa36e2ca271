"""Unfolding definitions, and with them all derivatives and evaluations at a point."""

from collections.abc import Sequence

from derivations.errors import UnsupportedError
from derivations.kernel.core.domains import conditions
from derivations.kernel.core.randomness import applied, check_binders
from derivations.kernel.core.record import Applied, Event, Meter, Used
from derivations.kernel.theories.calculus.derivatives import DIRECTION, derivative, renamed
from derivations.terms.build import INFINITY, MINUS_INFINITY
from derivations.terms.nodes import At, Big, Call, Define, Derivative, Entry, Fn, Limit, Sym, Term
from derivations.terms.traverse import (
    Family,
    bound_by,
    children,
    families,
    family,
    free_symbols,
    fresh,
    map_children,
    map_scopes,
    per_term,
    size,
    substitute,
)

_LARGEST_TERM = 200_000


class Definitions:
    """`trail` records the definitions that were unfolded."""

    def __init__(
        self, definitions: Sequence[tuple[Define, int]], random: frozenset[Family], meter: Meter
    ) -> None:
        self.random, self.meter = random, meter
        self.trail: list[Event] = []
        self.table: dict[Family, tuple[Define, int]] = {}
        self.others: list[tuple[Define, int]] = []
        """Those that are not unfolded: repeated, recursive, or for particular indices. They are equations."""
        for definition, premise in definitions:
            parameters = children(definition.name)
            general = len({p for p in parameters if isinstance(p, Sym) and not p.indices}) == len(parameters)
            key = family(definition.name)
            if general and key not in self.table and key not in self._reach(definition):
                self.table[key] = definition, premise
            else:
                self.others.append((definition, premise))
        self.global_symbols = frozenset[Sym]().union(*(free_symbols(d) for d, _ in self.table.values()))

    def _reach(self, definition: Define) -> set[Family]:
        found = set(families(definition.value)) - {family(p) for p in bound_by(definition)}
        pending = list(found)
        while pending:
            if (key := pending.pop()) in self.table:
                new = families(self.table[key][0]) - found
                found |= new
                pending += new
        return found

    def unfolded(self, term: Term, held: frozenset[Family] = frozenset()) -> Term:
        """`term` without definitions, except those `held` as variables, and without derivatives."""
        result = self._unfolded(term, held) if self.table or _needs_work(term) else term
        if size(result) > _LARGEST_TERM:
            raise UnsupportedError(
                f"with its definitions unfolded, a term has more than {_LARGEST_TERM} parts"
            )
        check_binders(self.random, result)
        return result

    def _unfolded(self, term: Term, held: frozenset[Family]) -> Term:
        if not _needs_work(term) and families(term).isdisjoint(self.table):
            return term
        self.meter.spend()
        match term:
            case Sym() | Call() if family(term) in self.table and family(term) not in held:
                return self._instance(term, held)
            case Derivative(body, by):
                return self._derivative(body, by, held)
        if not bound_by(term):
            return map_children(term, lambda child: self._unfolded(child, held))
        if not (isinstance(term, At | Limit) or (isinstance(term, Big) and term.op == "integral")):
            term = renamed(term, self.global_symbols)
        inner = held | {family(var) for var in bound_by(term)}
        term = map_scopes(
            term, lambda part: self._unfolded(part, held), lambda part: self._unfolded(part, inner)
        )
        if isinstance(term, At):
            if term.value in (INFINITY, MINUS_INFINITY):
                return Limit(term.var, term.value, "", term.body)
            return applied(self.random, term.body, {term.var: term.value})
        return term

    def _instance(self, term: Sym | Call, held: frozenset[Family]) -> Term:
        definition, premise = self.table[family(term)]
        self.trail += [Used(premise), Applied("definition")]
        parameters = bound_by(definition)
        taken = set(self.global_symbols | free_symbols(term) | set(parameters))
        names: dict[Sym, Term] = {}
        for parameter in parameters:  # so that the definitions within do not see them
            names[parameter] = new = fresh(parameter, taken)
            taken.add(new)
        value = self._unfolded(substitute(definition.value, names), held)
        for parameter, order in zip(parameters, term.orders if isinstance(term, Call) else (), strict=False):
            for _ in range(order):
                value = derivative(value, names[parameter], self.trail, self.meter)
        arguments = [self._unfolded(argument, held) for argument in children(term)]
        generic = {family(names[p]) for p in parameters if family(p) in self.random}  # type: ignore[arg-type]
        return applied(self.random | generic, value, dict(zip(names.values(), arguments, strict=True)))  # type: ignore[arg-type]

    def _derivative(self, body: Term, by: Term, held: frozenset[Family]) -> Term:
        variable = by.matrix if isinstance(by, Entry) else by
        if not isinstance(variable, Sym):
            raise UnsupportedError("a derivative is taken by something other than a variable")
        if variable.name.startswith(DIRECTION):
            return Derivative(self._unfolded(body, held), by)
        inner = held | {family(variable)}
        self.trail.append(Applied("derivative"))
        body = self._unfolded(body, inner)
        check_binders(self.random, body)
        slope = derivative(body, self._unfolded(by, inner), self.trail, self.meter)
        return self._unfolded(requiring(body, slope), held)


def requiring(original: Term, value: Term) -> Term:
    """`value`, which is defined only where `original` is."""
    return Fn("requiring", (value, original)) if conditions(original) else value


@per_term
def _needs_work(term: Term) -> bool:
    return isinstance(term, Derivative | At) or any(map(_needs_work, children(term)))
