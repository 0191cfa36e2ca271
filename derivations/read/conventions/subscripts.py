"""When a subscript is an integer. Where it is not, x_t is a function of the real number t."""

from collections.abc import Iterator, Sequence

from derivations.read.context import Context
from derivations.read.conventions.completion import subscripts
from derivations.terms.build import INTEGERS, ONE, ZERO
from derivations.terms.claim import Choice, Option
from derivations.terms.nodes import Add, Big, Call, Entry, Fn, Member, Num, Range, Rel, Sym, Term
from derivations.terms.traverse import (
    Family,
    children,
    families,
    family,
    free_symbols,
    map_children,
    per_term,
    sort_key,
    subterms,
)

_COUNTERS = frozenset(map(Sym, "ijklmn"))


def _counted(term: Term) -> Iterator[Term]:
    """The parts of `term` itself that have to be integers."""
    match term:
        case Big(op, var) if op != "integral":
            yield var
        case Range(low, high) | Entry(_, low, high):
            yield from (low, high)
        case Fn("delta" | "space" | "factorial" | "binom", args):
            yield from args
        case Member(element, domain) if domain is INTEGERS:
            yield element
        case Sym(_, indices):
            yield from (i for i in indices if isinstance(i, Add) and any(isinstance(a, Num) for a in i.args))


@per_term
def _values(term: Term) -> frozenset[Sym]:
    """The letters that are computed with: those outside subscripts, and not alone on a side."""
    if isinstance(term, Sym):
        return frozenset() if term.indices else frozenset([term])
    parts = (
        part for part in children(term) if not (isinstance(term, Rel | Member) and isinstance(part, Sym))
    )
    return frozenset[Sym]().union(*map(_values, parts))


def _reals(parts: Sequence[Term]) -> set[Term]:
    """The letters that are declared real, or that lie between 0 and 1."""
    orders = [part for part in parts if isinstance(part, Rel) and part.op in ("<", "<=")]
    between = {part.right for part in orders if part.left is ZERO} & {
        part.left for part in orders if part.right is ONE
    }
    real = Fn("space", (ONE, ONE))
    return (between - _COUNTERS) | {
        part.element for part in parts if isinstance(part, Member) and part.set is real
    }


def _as_calls(term: Term, keys: set[Family]) -> Term:
    if families(term).isdisjoint(keys):
        return term
    new = map_children(term, lambda child: _as_calls(child, keys))
    if not isinstance(new, Sym) or family(new) not in keys:
        return new
    holes = ",".join(f"#{place + 1}" for place in range(len(new.indices)))
    return Call(new.name if new.places_its_indices else f"{new.name}_{{{holes}}}", new.indices)


class Subscripts:
    """A subscript is an integer if it is declared so, is in a δ, is stepped, or shares a slot with one."""

    def __init__(self, drafts: Sequence[Term]) -> None:
        parts = list(dict.fromkeys(part for draft in drafts for part in subterms(draft)))
        self._whole = {var for part in parts for counted in _counted(part) for var in free_symbols(counted)}
        arrays = {part.element for part in parts if isinstance(part, Member) and isinstance(part.set, Fn)}
        members = [part for part in parts if isinstance(part, Sym) and part.indices]
        slots = {
            family(s) for s in members if Sym(s.name) in arrays or not self._whole.isdisjoint(free_symbols(s))
        }
        self._whole.update(
            var for member in members if family(member) in slots for var in free_symbols(member)
        )
        self._real = _reals(parts) - self._whole

    def apply(
        self, drafts: Sequence[Term], context: Context, choices: list[Choice], notes: list[str]
    ) -> list[Term]:
        """The drafts, with a call for each array whose subscript is taken as real."""
        loose = {var for draft in drafts for var in subscripts(draft)} - self._whole
        if not loose:
            return list(drafts)
        real = loose & self._real
        notes += [
            f"a premise about the subscript ${var.name}$ is taken at one value"
            for var in sorted(real, key=sort_key)
        ]
        computed = loose.intersection(frozenset[Sym]().union(*map(_values, drafts))) - real
        for var in sorted(computed - _COUNTERS if context.follows_customs else computed, key=sort_key):
            options = (
                Option("integer", f"${var.name}$ is an integer"),
                Option("real", f"${var.name}$ is real", is_wider=True),
            )
            if context.choose(choices, f"subscript {var.name}", *options) == "real":
                real.add(var)
        members = (
            part for draft in drafts for part in subterms(draft) if isinstance(part, Sym) and part.indices
        )
        keys = {family(member) for member in members if not real.isdisjoint(free_symbols(member))}
        return [_as_calls(draft, keys) for draft in drafts]
