"""Which indexed letters are the entries or rows of an array, and which numbers stand for a whole vector."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from string import ascii_lowercase
from typing import Literal, NamedTuple

from derivations.read.drafts import ones, unknown_size
from derivations.read.shapes.dimensions import Dimensions
from derivations.read.shapes.kinds import Kinds
from derivations.read.shapes.outlines import is_zero
from derivations.read.tex.syntax import core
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

_SAMPLE, _ENTRY_OF_SAMPLE = "^{(#1)}", "_{#1}^{(#2)}"


class Link(NamedTuple):
    """The `array` whose parts a family names. Its index `axis` picks the part, and any other the array."""

    array: Family
    parts: Literal["entries", "rows", "columns"] = "entries"
    axis: int = 0

    def applies_to(self, names: Container[Family]) -> bool:
        """Vectors are taken for the rows of a matrix only where that is written too."""
        return self.parts == "entries" or self.array in names


def _in_any_font(letter: str) -> list[str]:
    return [letter, rf"\mathbf{{{letter}}}", rf"\boldsymbol{{{letter}}}", rf"\vec{{{letter}}}"]


def _entry_links(name: str, places: int) -> Iterator[Link]:
    """x_i may be an entry of x or of bold x, a_{ij} of A or of the vector a_i, and x_j^{(i)} of x^{(i)}."""
    if name.endswith(_ENTRY_OF_SAMPLE):
        yield from (Link((own + _SAMPLE, 1)) for own in _in_any_font(name.removesuffix(_ENTRY_OF_SAMPLE)))
        return
    yield from (Link((own, 0)) for own in _in_any_font(name.removesuffix(_SAMPLE)))
    if places == 2:
        yield from (Link((own, 0)) for own in _in_any_font(name.upper())[:2] if len(name) == 1)
        yield from (Link((own, 1), axis=1) for own in _in_any_font(name))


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


def _fit(dimensions: Dimensions, link: Link, places: int, counts: Iterable[tuple[int, Term]]) -> bool:
    """Give the array these sizes, if it can have them."""
    trial = Dimensions(dimensions.kinds, dimensions.bindings)
    extents = [extent for extent in trial.of_family(link.array) if extent is not ONE]
    if link.parts != "entries":
        extents = [trial.of_family(link.array)[link.parts == "columns"]]
    elif (len(extents), places, link.array[1]) == (2, 1, 0):
        trial.unify(extents.pop(), ONE)
    if len(extents) != places - link.array[1]:
        return False
    for axis, end in counts:
        if 0 <= axis - link.axis < len(extents):
            trial.unify(extents[axis - link.axis], end)
    if fits := trial.fits and not trial.has_collapsed():
        dimensions.bindings = trial.bindings
    return fits


def _line_links(dimensions: Dimensions, key: Family) -> Iterator[Link]:
    """The vectors x_i may be the rows or the columns of X, if their length tells which."""
    length, width = dimensions.of_family(key)
    letter = core(key[0])
    for name in _in_any_font(letter.upper())[:3] if width is ONE and letter in ascii_lowercase else ():
        rows, columns = dimensions.of_family((name, 0))
        if ONE not in (rows, columns) and (rows is length) != (columns is length):
            yield Link((name, 0), "rows" if columns is length else "columns")


def link_entries(dimensions: Dimensions, drafts: Sequence[Term]) -> dict[Family, Link]:
    """The array of each family of parts. A sum over the parts tells the size of an undeclared array."""
    kinds, context = dimensions.kinds, dimensions.kinds.context
    parts = dict.fromkeys(part for draft in drafts if kinds.outlines for part in subterms(draft))
    sums = [part for part in parts if isinstance(part, Big)]
    uses: dict[Family, list[Sym]] = defaultdict(list)
    for part in parts:
        if isinstance(part, Sym) and len(part.indices) in (1, 2):
            uses[family(part)].append(part)
    linked = {}
    for key, symbols in uses.items():
        if key not in kinds.outlines:
            link = next((own for own in _entry_links(*key) if own.array in kinds.outlines), None)
        else:
            is_plain = key[1] == 1 and not symbols[0].parts.accents and key not in kinds.definitions
            link = next(_line_links(dimensions, key), None) if is_plain and context.follows_customs else None
        if not link or (
            context.letters_are_reused and not any({key, link.array} <= families(draft) for draft in drafts)
        ):
            continue
        is_stated = link.array in kinds.declared and not context.letters_are_reused
        has_label = any(isinstance(index, Num) and index.value < 1 for s in symbols for index in s.indices)
        counts = () if is_stated else _counts(sums, symbols)
        if (is_stated or not has_label) and _fit(dimensions, link, key[1], counts):
            linked[key] = link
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
