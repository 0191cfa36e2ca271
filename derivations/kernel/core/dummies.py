"""The symbols that the kernel makes up. No other file of it looks inside a name."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count

from derivations.terms.nodes import Shape, Sym, Term
from derivations.terms.traverse import free_symbols, fresh

_OPEN, _LASTING, _DIRECTION = "~", "#", "∂"


@lru_cache(maxsize=1024)
def dummy(number: int, shape: Shape | None = None) -> Sym:
    """The variable of an open binder.

    These names sort after all others and in the order of nesting, which keeps normal forms canonical.
    """
    return Sym(f"{_OPEN}{number:03}", (), shape)


def number_of(dummy: Sym) -> int:
    return int(dummy.name[1:])


def lasting_dummy(number: int, shape: Shape | None) -> Sym:
    """The variable that an atom binds."""
    return Sym(f"{_LASTING}{number}", (), shape)


def is_open_dummy(symbol: Sym) -> bool:
    return symbol.name[0] == _OPEN


def is_lasting_dummy(symbol: Sym) -> bool:
    return symbol.name[0] == _LASTING


def is_dummy(symbol: Sym) -> bool:
    return symbol.name[0] in (_OPEN, _LASTING)


def is_closed(term: Term) -> bool:
    """Whether it uses no bound variable from outside."""
    return not any(map(is_dummy, free_symbols(term)))


def new_direction(shape: Shape, beside: Term) -> Sym:
    """The letter that a gradient is taken along. What is left of a `Derivative` is linear in it."""
    return fresh(Sym(_DIRECTION, (), shape), free_symbols(beside))


def is_direction(symbol: Sym) -> bool:
    return symbol.name.startswith(_DIRECTION)


def shown_direction(symbol: Sym) -> Sym:
    return Sym(symbol.name.replace(_DIRECTION, r"\Delta"), (), symbol.shape)


def unused_names(letters: str, parts: Iterable[Term]) -> Iterator[str]:
    """The letters, and then the same with primes, that name no symbol among `parts`."""
    taken = {part.name for part in parts if isinstance(part, Sym)}
    names = (letter + "'" * primes for primes in count() for letter in letters)
    return (name for name in names if name not in taken)
