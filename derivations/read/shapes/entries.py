"""Which indexed letters are the entries of an array, and which numbers stand for a whole vector."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from derivations.read.drafts import ones, unknown_size
from derivations.read.shapes.dimensions import Dimensions
from derivations.read.shapes.kinds import Kinds
from derivations.read.shapes.outlines import is_zero
from derivations.terms.build import ONE, ZERO, mul
from derivations.terms.nodes import Add, Big, Num, Range, Sym, Term
from derivations.terms.traverse import (
    Family,
    children,
    families,
    family,
    free_symbols,
    map_children,
    sort_key,
    subterms,
)


def _arrays_named(name: str, places: int) -> list[str]:
    """x_i may be an entry of x or of bold x, and a_{ij} of A too."""
    capital = [name.upper(), rf"\mathbf{{{name.upper()}}}"] if places == 2 and len(name) == 1 else []
    return [name, rf"\mathbf{{{name}}}", rf"\boldsymbol{{{name}}}", rf"\vec{{{name}}}", *capital]


def _counts(sums: list[Big], symbols: list[Sym]) -> Iterator[tuple[int, Term]]:
    """Each axis of the symbols that a sum counts from 1, with where it ends."""
    dummies = {big.var for big in sums}
    for big in sums:
        if (
            isinstance(big.domain, Range)
            and big.domain.low is ONE
            and free_symbols(big.domain).isdisjoint(dummies)
        ):
            for symbol in symbols:
                if big.var in symbol.indices and family(symbol) in families(big.body):
                    yield symbol.indices.index(big.var), big.domain.high


def _fit(dimensions: Dimensions, base: str, places: int, counts: Iterable[tuple[int, Term]]) -> bool:
    """Give the array these sizes, if it can have them."""
    trial = Dimensions(dimensions.kinds, dimensions.bindings)
    extents = [extent for extent in trial.of_family((base, 0)) if extent is not ONE]
    if (len(extents), places) == (2, 1):
        trial.unify(extents.pop(), ONE)
    if len(extents) != places:
        return False
    for axis, end in counts:
        trial.unify(extents[axis], end)
    if fits := trial.fits and not trial.has_collapsed():
        dimensions.bindings = trial.bindings
    return fits


def link_entries(dimensions: Dimensions, drafts: Sequence[Term]) -> dict[Family, Sym]:
    """The array of each family of entries. A sum over the entries tells the size of an undeclared array."""
    kinds, context = dimensions.kinds, dimensions.kinds.context
    parts = dict.fromkeys(part for draft in drafts if kinds.outlines for part in subterms(draft))
    sums = [part for part in parts if isinstance(part, Big)]
    uses: dict[Family, list[Sym]] = defaultdict(list)
    for part in parts:
        if isinstance(part, Sym) and len(part.indices) in (1, 2) and family(part) not in kinds.outlines:
            uses[family(part)].append(part)
    linked = {}
    for key, symbols in uses.items():
        base = next((name for name in _arrays_named(*key) if (name, 0) in kinds.outlines), None)
        if not base or (
            context.letters_are_reused and not any({key, (base, 0)} <= families(draft) for draft in drafts)
        ):
            continue
        is_stated = (base, 0) in kinds.declared and not context.letters_are_reused
        has_label = any(isinstance(index, Num) and index.value < 1 for s in symbols for index in s.indices)
        counts = () if is_stated else _counts(sums, symbols)
        if (is_stated or not has_label) and _fit(dimensions, base, key[1], counts):
            linked[key] = Sym(base)
    return linked


def with_array_numbers(draft: Term, kinds: Kinds, conditions: list[str]) -> Term:
    """The 1 of 1 - h, where h is a vector, is a vector of ones. The product A 0 is a zero of any shape."""
    if not kinds.outlines or not children(draft):
        return draft
    term = map_children(draft, lambda child: with_array_numbers(child, kinds, conditions))
    if is_zero(term):
        return ZERO
    if not isinstance(term, Add) or not any(isinstance(arg, Num) and arg is not ZERO for arg in term.args):
        return term
    others = [arg for arg in term.args if not isinstance(arg, Num)]
    if not others or not all(map(kinds.is_column, others)):
        return term
    conditions.append("a number that is added to a vector is added to each entry")
    column = ones(unknown_size(sort_key(term)))
    return Add(tuple(mul(arg, column) if isinstance(arg, Num) else arg for arg in term.args))
