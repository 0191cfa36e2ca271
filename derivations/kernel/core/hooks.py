"""How theories register with the core, and why nothing else can.

Importing any part of the kernel loads all of it. After that its registers are closed.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any, Generic, TypeVar

from derivations.errors import IllegalRuleError
from derivations.terms.nodes import Big, Fn, Property, Term
from derivations.terms.traverse import per_term

F = TypeVar("F", bound=Callable[..., Any])

EARLY, USUAL = 100, 500
"""Ranks. A handler that narrows another's case, such as a power of a matrix, comes before it."""

_is_open = True


def close() -> None:
    global _is_open
    _is_open = False


def _require_open() -> None:
    if not _is_open:
        raise IllegalRuleError("only a file of the kernel can add to what is trusted")


@per_term
def kind_of(term: Term) -> Hashable:
    """What handlers are filed under: a function's name, `(Big, op)`, `(Property, name)`, or else a class."""
    if isinstance(term, Fn):
        return term.name
    if isinstance(term, Big):
        return Big, term.op
    return (Property, term.name) if isinstance(term, Property) else type(term)  # type: ignore[return-value]


class Hook(Generic[F]):
    """A decorator that files handlers under kinds, or under no kind. A handler declines by returning None."""

    def __init__(self) -> None:
        self._entries: list[tuple[int, F, tuple[Hashable, ...]]] = []
        self._by_kind: dict[Hashable, tuple[F, ...]] = {}

    def __call__(self, *kinds: Hashable, rank: int = USUAL) -> Callable[[F], F]:
        def register(handler: F) -> F:
            self._add(handler, kinds or (None,), rank)
            return handler

        return register

    def _add(self, handler: F, kinds: tuple[Hashable, ...], rank: int) -> None:
        self._entries.append((rank, handler, kinds))
        self._entries.sort(key=lambda entry: (entry[0], entry[1].__module__))  # whatever the order of imports
        for kind in kinds:
            self._by_kind[kind] = tuple(own for _, own, filed in self._entries if kind in filed)

    def of(self, kind: Hashable = None) -> tuple[F, ...]:
        """The handlers of a kind, the lowest rank first."""
        return self._by_kind.get(kind, ())

    def first(self, kind: Hashable, *arguments: Any) -> Any:
        """The answer of the first handler that does not decline, or None."""
        for handler in self._by_kind.get(kind, ()):
            if (answer := handler(*arguments)) is not None:
                return answer
        return None

    def __iter__(self) -> Iterator[tuple[F, tuple[Hashable, ...]]]:
        return ((handler, kinds) for _, handler, kinds in self._entries)


class TrustedHook(Hook[F]):
    """A hook of the kernel. The manual lists each handler under `title`, with its docstring."""

    all: "tuple[TrustedHook[Any], ...]" = ()

    def __init__(self, title: str) -> None:
        _require_open()
        super().__init__()
        self.title = title
        TrustedHook.all += (self,)

    def _add(self, handler: F, kinds: tuple[Hashable, ...], rank: int) -> None:
        _require_open()
        super()._add(handler, kinds, rank)


class Trait:
    """The kinds of term that share a property."""

    def __init__(self) -> None:
        self.kinds: frozenset[Hashable] = frozenset()

    def add(self, *kinds: Hashable) -> None:
        _require_open()
        self.kinds = self.kinds.union(kinds)


class Register(Mapping[str, F]):
    """Trusted functions by the names that proofs show."""

    def __init__(self) -> None:
        self._functions: dict[str, F] = {}

    def add(self, name: str, function: F) -> None:
        _require_open()
        if self._functions.setdefault(name, function) is not function:
            raise IllegalRuleError(f"the name '{name}' is taken")

    def __getitem__(self, name: str) -> F:
        return self._functions[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._functions)

    def __len__(self) -> int:
        return len(self._functions)
