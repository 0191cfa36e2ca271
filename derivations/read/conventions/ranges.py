"""The range of an index that no one states: the union of the ranges that its array is summed over."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy

from derivations.errors import UnsupportedError
from derivations.terms.build import ONE, REALS, ZERO, add, conjuncts, sub
from derivations.terms.nodes import Big, Call, Const, Define, Entry, Num, Range, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import dimension, sides
from derivations.terms.traverse import (
    bound_by,
    children,
    free_symbols,
    map_children,
    per_term,
    substitute,
    subterms,
)

UNRANGED = Const("unranged")
"""The domain of a sum without bounds, until `Ranges.fill` finds it."""

Slot = tuple[str, int, int]
"""A place for an index: the array's name, its number of indices, and which of them."""


@per_term
def has_unranged(term: Term) -> bool:
    return term is UNRANGED or any(map(has_unranged, children(term)))


def _uses(term: Term, var: Sym) -> Iterator[Term]:
    """The subterms in which `var` is free."""
    if var in free_symbols(term):
        yield term
        for child in children(term):
            if var not in bound_by(term) or (isinstance(term, Big) and child is term.domain):
                yield from _uses(child, var)


def _slots(term: Term, var: Sym) -> Iterator[tuple[Slot, Term]]:
    """Each slot that holds `var` plus a number, with that number."""
    for part in _uses(term, var):
        if isinstance(part, Sym | Call):
            for place, index in enumerate(indices := children(part)):
                if var in free_symbols(index) and isinstance(shift := dimension(sub(index, var)), Num):
                    yield (part.name, len(indices), place), shift


def shape_ranges(term: Term, var: Sym) -> list[Range]:
    """The ranges of the rows and columns that `var` picks."""
    found = [
        Range(ONE, extent)
        for part in _uses(term, var)
        if isinstance(part, Entry)
        for index, extent in zip((part.row, part.column), sides(part.matrix), strict=True)
        if index is var
    ]
    return list(dict.fromkeys(found))


def _widened(domain: Range, outer: Mapping[Sym, Range]) -> Range:
    """The range of an inner sum of a triangle, such as j from 1 to i, over all of the outer sum."""
    low, high = domain.low, domain.high
    for var, around in outer.items():
        if isinstance(dimension(sub(low, var)), Num):
            low = substitute(low, {var: around.low})
        if isinstance(dimension(sub(high, var)), Num):
            high = substitute(high, {var: around.high})
    return Range(low, high)


def _gap(first: Term, second: Term) -> Num | None:
    gap = dimension(sub(first, second))
    return gap if isinstance(gap, Num) else None


def _joined(first: Term, second: Term) -> Range | None:
    """One range for two whose ends differ by numbers."""
    if not isinstance(first, Range) or not isinstance(second, Range):
        return None
    lower, higher = _gap(first.low, second.low), _gap(first.high, second.high)
    if lower is None or higher is None:
        return None
    return Range((first if lower.value <= 0 else second).low, (first if higher.value >= 0 else second).high)


def _union(domains: Iterable[Term]) -> list[Term]:
    kept: list[Term] = []
    for domain in dict.fromkeys(domains):
        for place, other in enumerate(kept):
            if joined := _joined(other, domain):
                kept[place] = joined
                break
        else:
            kept.append(domain)
    return kept


def all_values(name: str) -> Sym:
    """The set that a dummy without bounds runs through. That of x′ is that of x."""
    return Sym(r"\mathcal{D}_{" + name.rstrip("'") + "}")


class Ranges:
    """What the sums of some terms say about the ranges of their arrays."""

    def __init__(self, terms: Iterable[Term]) -> None:
        self._summed: dict[Slot, list[Term]] = defaultdict(list)
        self._by_letter: dict[Sym, list[Term]] = defaultdict(list)
        self._linked: dict[Slot, list[Slot]] = defaultdict(list)
        self._invented: dict[Slot | Sym, Term] = {}
        self._arbitrary: Range | None = None
        for term in terms:
            self._visit(term, {})

    def copy(self) -> "Ranges":
        """What `fill` settles in it does not reach this one."""
        other = copy(self)
        other._by_letter = defaultdict(list, {var: list(its) for var, its in self._by_letter.items()})
        other._invented = dict(self._invented)
        return other

    def _visit(self, term: Term, outer: Mapping[Sym, Range]) -> None:
        match term:
            case Big(op, var, domain, _, body) if op != "integral" and domain is not REALS:
                if domain is UNRANGED:
                    self._link([slot for slot, _ in _slots(body, var)])
                else:
                    domain = _widened(domain, outer) if isinstance(domain, Range) else domain
                    self._record(var, domain, body)
                    outer = {**outer, var: domain} if isinstance(domain, Range) else outer
            case Define(name, value):
                for var in bound_by(term) if isinstance(name, Sym) else ():
                    self._link([slot for part in (name, value) for slot, _ in _slots(part, var)])
        for child in children(term):
            self._visit(child, outer)

    def _link(self, slots: list[Slot]) -> None:
        for slot in slots:
            self._linked[slot] += slots

    def _record(self, var: Sym, domain: Term, body: Term) -> None:
        self._by_letter[var].append(domain)
        for slot, shift in _slots(body, var):
            if isinstance(domain, Range):
                ends = (dimension(add(end, shift)) for end in (domain.low, domain.high))
                self._summed[slot].append(Range(*ends))
            else:
                self._summed[slot].append(domain)

    def _related(self, slot: Slot) -> list[Slot]:
        found = [slot]
        for known in found:
            found += [other for other in dict.fromkeys(self._linked.get(known, ())) if other not in found]
        return found

    def _of_slot(self, slot: Slot) -> list[Term]:
        related = [slot] if slot in self._summed else self._related(slot)
        return _union(domain for other in related for domain in self._summed.get(other, ()))

    def of_index(self, term: Term, var: Sym) -> list[list[Term]]:
        """For each array of `term` that `var` indexes, the domains in one of which it lies."""
        if by_shape := shape_ranges(term, var):
            return [[extent] for extent in by_shape]
        slots = dict.fromkeys(slot for slot, shift in _slots(term, var) if shift is ZERO)
        unions = ([d for d in self._of_slot(slot) if var not in free_symbols(d)] for slot in slots)
        return [list(union) for union in dict.fromkeys(map(tuple, unions)) if union]

    def fill(
        self,
        term: Term,
        stated: Mapping[Sym, Term],
        new_size: Callable[[], Sym],
        notes: list[str] | None = None,
    ) -> Term:
        """Give each sum without bounds its domain. `stated` has the known domains of free indices.

        If there are `notes` to say so in, a range that is not clear is an arbitrary one.
        """
        if not has_unranged(term):
            return term
        if isinstance(term, Big):
            if term.domain is UNRANGED:
                domain = self._domain(term, stated, new_size, notes)
                term = Big(term.op, term.var, domain, term.where, term.body)
            stated = {**stated, term.var: term.domain}
        return map_children(term, lambda child: self.fill(child, stated, new_size, notes))

    def _domain(
        self, big: Big, stated: Mapping[Sym, Term], new_size: Callable[[], Sym], notes: list[str] | None
    ) -> Term:
        found = _union(domain for union in self.of_index(big.body, big.var) for domain in union)
        own = _union(self._by_letter.get(big.var, ()))
        if not _is_index(big) and len(own) == 1:
            found = own  # The x of p(x) ranges as x does elsewhere, whatever the y of p(y) does.
        others = (var for var in subterms(big.where) if isinstance(var, Sym) and var is not big.var)
        partners = [stated[var] for var in others if var in stated]
        if len(found) > 1 and len(set(partners)) == 1 and partners[0] in found:
            found = partners[:1]  # In j ≠ i, j ranges as i does.
        if len(found) > 1 and notes is not None:
            notes.append(f"the range of ${latex(big.var)}$ is not clear")
            self._arbitrary = self._arbitrary or Range(ONE, new_size())
            return self._arbitrary
        if len(found) > 1:
            raise UnsupportedError(f"the range of ${latex(big.var)}$ is not clear: write its bounds")
        slots = [other for slot, _ in _slots(big.body, big.var) for other in self._related(slot)]
        found = found or partners
        found = found or [self._invented[slot] for slot in slots if slot in self._invented]
        found = found or (own if len(own) == 1 or not slots else [])
        if found:
            domain = found[0]
        elif _is_index(big):
            domain = Range(ONE, new_size())
        else:
            domain = all_values(latex(big.var))
        self._by_letter[big.var].append(domain)
        # A function such as p(x), p(y) may stand for several densities, each with a domain of its own.
        self._invented.update(dict.fromkeys(slots if isinstance(domain, Range) else (), domain))
        return domain


def _is_index(big: Big) -> bool:
    uses = (part for term in (big.where, big.body) for part in _uses(term, big.var))
    return big.var.name in "ijk" or any(isinstance(part, Sym) and part.indices for part in uses)


def stated_domains(statements: Iterable[Term]) -> dict[Sym, Term]:
    """The domains that premises such as 1 ≤ i ≤ n give to their letters."""
    low: dict[Term, Term] = {}
    high: dict[Term, Term] = {}
    for fact in (part for statement in statements for part in conjuncts(statement)):
        match fact:
            case Rel("<=", smaller, larger) | Rel(">=", larger, smaller):
                low.setdefault(larger, smaller)
                high.setdefault(smaller, larger)
    return {var: Range(low[var], high[var]) for var in low if isinstance(var, Sym) and var in high}
