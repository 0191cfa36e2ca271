r"""Where a new kind of term says how it prints, what shape it has and what it binds.

A kind is the name of an `Fn`, or a class of terms. The terms of a field stand in one file of `terms.fields`.

    @prints("conjugate")
    def _conjugate(term): return rf"\overline{{{latex(term.args[0])}}}", ATOM
"""

from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

from derivations.terms.nodes import Fn, Shape, Sym, Term

Handler = TypeVar("Handler", bound=Callable[..., Any])


class ByKind(Generic[Handler]):
    def __init__(self) -> None:
        self._handlers: dict[Hashable, Handler] = {}

    def __call__(self, *kinds: Hashable) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            self._handlers |= dict.fromkeys(kinds, handler)
            return handler

        return register

    def of(self, term: Term) -> Handler | None:
        return self._handlers.get(term.name if isinstance(term, Fn) else type(term))  # type: ignore[arg-type]


prints: ByKind[Callable[[Any], tuple[str, int]]] = ByKind()
"""Its LaTeX, and how tightly that holds together: one of the levels of `printing`."""

has_shape: ByKind[Callable[[Any], Shape | None]] = ByKind()
"""Its shape, or a `ShapeError`. Without one it is a scalar or a statement."""

binds: ByKind[Callable[[Any], tuple[Sym, ...]]] = ByKind()
"""The variables that it binds in all of its parts."""
