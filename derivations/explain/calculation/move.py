"""What a move is, and where one registers. A move is untrusted: it proposes, and the kernel verifies."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from derivations.explain.calculation.setting import Setting
from derivations.terms.nodes import Fn, Term

EXPAND, COMBINE = "expand", "combine"
"""The two plans for simplifying a side: take it all apart, or make one fraction of it."""
DIFFERENTIATE = "differentiate"
"""The plan that works out the derivatives, innermost first. It opens a name only to differentiate it."""


class Rewrite(NamedTuple):
    """`term` may stand for a part. `reason` says why, and `back` says it to one who reads the other way.

    Both default to the words of the move. `first` is a rewrite of the same part that prepares for this one.
    """

    term: Term
    reason: str = ""
    back: str = ""
    cites: tuple[str, ...] = ()
    first: "Rewrite | None" = None


Proposer = TypeVar("Proposer", bound=Callable[[Any, Setting], Iterable[Term | Rewrite]])


@dataclass(frozen=True, eq=False)
class Move:
    """`ranks` says how early each plan takes it. A move that `is_minor` is made after every other."""

    propose: Callable[[Any, Setting], Iterable[Term | Rewrite]]
    reason: str
    back: str
    cost: float
    is_minor: bool
    ranks: Mapping[str, int] = field(default_factory=dict)

    def rewrites(self, term: Term, setting: Setting) -> Iterable[Rewrite]:
        for found in self.propose(term, setting):
            own = found if isinstance(found, Rewrite) else Rewrite(found)
            yield own._replace(reason=own.reason or self.reason, back=own.back or own.reason or self.back)


_MOVES: dict[type | str, list[Move]] = {}


def move(
    *kinds: type | str, say: str = "", back: str = "", cost: float = 1, minor: bool = False, **ranks: int
) -> Callable[[Proposer], Proposer]:
    """Register a move on the terms of some classes, or on the known functions of some names.

    `expand`, `combine` and `differentiate` are its ranks in the plans, and `always` is one rank for the first
    two. At a derivative, a move has for the third plan its rank in the first.
    """
    if "always" in ranks:
        ranks |= dict.fromkeys((EXPAND, COMBINE), ranks["always"])

    def register(propose: Proposer) -> Proposer:
        new = Move(propose, say, back or say, cost, minor, ranks)
        for kind in kinds:
            _MOVES.setdefault(kind, []).append(new)
        return propose

    return register


def moves_on(term: Term) -> list[Move]:
    kinds: list[type | str] = [*([term.name] if isinstance(term, Fn) else []), *type(term).__mro__]
    return [each for kind in kinds for each in _MOVES.get(kind, ())]
