"""Following the leads on a failed step in order of cost, so that a dear one is never verified in vain."""

from collections.abc import Callable, Iterable
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from derivations.documents.context.finding import Finding
from derivations.documents.policy.costs import Cost
from derivations.errors import DerivationsError, OutOfTimeError

Grounds = tuple[Cost, ...]


def total(grounds: Grounds) -> int:
    return sum(ground.amount for ground in grounds)


class Lead(NamedTuple):
    """A possible explanation. `verify` gives its finding, nothing if it fails, or a dearer lead if it has
    turned up evidence against itself."""

    grounds: Grounds
    verify: Callable[[], "Finding | Lead | None"]
    is_alarm: bool = False

    @property
    def cost(self) -> int:
        return total(self.grounds)


def given(*evidence: tuple[Cost, object]) -> Grounds:
    """The costs whose conditions hold."""
    return tuple(cost for cost, holds in evidence if holds)


def _verified(lead: Lead) -> Finding | Lead | None:
    try:
        return lead.verify()
    except OutOfTimeError:
        raise
    except DerivationsError:
        return None


def cheapest(leads: Iterable[Lead]) -> Finding | None:
    queue: list[tuple[int, bool, int, Lead]] = []
    order = count()

    def offer(lead: Lead) -> None:
        heappush(queue, (lead.cost, lead.is_alarm, next(order), lead))

    for lead in leads:
        offer(lead)
    while queue:
        found = _verified(heappop(queue)[-1])
        if isinstance(found, Lead):
            offer(found)
        elif found:
            return found
    return None
