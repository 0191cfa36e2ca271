"""A hook: the handlers that notations register at one place of the reader, in the order they are tried."""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

PARTICULAR = 10
"""For a special case of what another notation reads, as P(A | B) is of a call."""
USUAL = 20
GENERAL = 30
"""For the plain reading of a sign that has other uses, as a fraction is beside dy/dx."""
FALLBACK = 40
"""For what is left. Such a handler seldom declines."""

Signs = str | tuple[str, ...]


class _Rank(NamedTuple):
    """The order does not depend on which file happened to be imported first."""

    precedence: int
    is_for_any_sign: bool
    module: str
    place: int


class Hook(Generic[_Arguments, _Result]):
    """Use it as a decorator, with the signs that the handler is for. With none, it is for any sign.

    The lowest precedence goes first, and among equals a handler that names its signs. One file's handlers
    keep their order. A handler declines by returning None, and then should have noted nothing.

    >>> greeting = Hook()
    >>> @greeting(precedence=FALLBACK)
    ... def anyone(name): return "hello"
    >>> @greeting("fr")
    ... def french(name): return None if name == "Bob" else "bonjour"
    >>> greeting.first("fr", "Anne"), greeting.first("fr", "Bob"), greeting.first("de", "Anne")
    ('bonjour', 'hello', 'hello')
    """

    def __init__(self) -> None:
        self.signs: frozenset[str] = frozenset()
        self._entries: list[tuple[_Rank, frozenset[str], Callable[_Arguments, _Result | None]]] = []
        self._by_sign: dict[str, Sequence[Callable[_Arguments, _Result | None]]] = {}
        self._for_any: Sequence[Callable[_Arguments, _Result | None]] = ()

    def __call__(
        self, *signs: str, precedence: int = USUAL
    ) -> Callable[[Callable[_Arguments, _Result | None]], Callable[_Arguments, _Result | None]]:
        def register(handler: Callable[_Arguments, _Result | None]) -> Callable[_Arguments, _Result | None]:
            rank = _Rank(precedence, not signs, handler.__module__, len(self._entries))
            self._entries = sorted([*self._entries, (rank, frozenset(signs), handler)])
            self.signs = self.signs.union(signs)
            self._by_sign = {sign: self.handlers((sign,)) for sign in self.signs}
            self._for_any = self.handlers(())
            return handler

        return register

    def handlers(self, signs: Signs) -> Sequence[Callable[_Arguments, _Result | None]]:
        """Those for a sign, or for any of several."""
        if isinstance(signs, str):
            return self._by_sign.get(signs, self._for_any)
        return [handler for _, own, handler in self._entries if not own or not own.isdisjoint(signs)]

    def first(self, signs: Signs, /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result | None:
        """The answer of the first handler that does not decline."""
        for handler in self.handlers(signs):
            if (result := handler(*args, **kwargs)) is not None:
                return result
        return None

    def each(self, signs: Signs, /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> None:
        for handler in self.handlers(signs):
            handler(*args, **kwargs)
