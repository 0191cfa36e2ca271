"""From the verified steps to the lines that are shown, with the finer ones folded away."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from derivations.explain.calculation.marking import changed
from derivations.explain.calculation.model import Line
from derivations.explain.calculation.rewriting import SIMPLIFY
from derivations.terms.nodes import Term
from derivations.terms.printing import latex
from derivations.terms.traverse import families

MOST_LINES = 12


class Link(NamedTuple):
    """A verified line. One that `is_minor` is folded into its neighbour."""

    before: Term
    relation: str
    after: Term
    reason: str
    cites: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()
    cost: float = 1
    is_minor: bool = False
    is_leap: bool = False

    def mapped(self, change: Callable[[Term], Term]) -> "Link":
        return self._replace(before=change(self.before), after=change(self.after))


def _distinct(groups: Iterable[Iterable[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text for group in groups for text in group))


def _line(links: Sequence[Link]) -> Line:
    reasons = [link.reason for link in links if not link.is_minor] or [links[0].reason]
    if reasons == [SIMPLIFY] and not families(links[0].before):
        reasons = ["arithmetic"]
    elif links[-1].reason == SIMPLIFY and not any(link.cites for link in links):
        reasons.append(SIMPLIFY)
    return Line(
        next((link.relation for link in links if link.relation != "="), "="),
        latex(links[-1].after),
        "; ".join(_distinct([filter(None, reasons)])),
        _distinct(link.cites for link in links),
        changed(links[0].before, links[-1].after),
        _distinct(link.conditions for link in links),
        tuple(_line([link]) for link in links) if links[1:] else (),
        any(link.is_leap for link in links),
    )


def _weight(first: Sequence[Link], second: Sequence[Link]) -> int:
    """How much a reader would miss the line between two groups."""
    links = [link for link in (*first, *second) if not link.is_minor]
    reasons = {link.reason for link in links}
    return 3 * len(reasons) + len(links) + sum(4 * bool(link.cites) + 9 * link.is_leap for link in links)


def folded(links: Sequence[Link]) -> list[Line]:
    """A simplification joins the move that made room for it, which comes after it on the way back."""
    groups: list[list[Link]] = []
    earlier = [_distinct(link.conditions for link in links[:place]) for place in range(len(links))]
    links = [
        link._replace(conditions=tuple(text for text in link.conditions if text not in said))
        for link, said in zip(links, earlier, strict=True)
    ]
    for before, link in zip((None, *links), links, strict=False):
        is_waiting = before and before.is_minor and before.reason != SIMPLIFY
        if before and len(links) > 2 and (is_waiting or link.reason == SIMPLIFY):
            groups[-1].append(link)
        else:
            groups.append([link])
    while len(groups) >= MOST_LINES:
        place = min(range(len(groups) - 1), key=lambda n: _weight(groups[n], groups[n + 1]))
        groups[place : place + 2] = [groups[place] + groups[place + 1]]
    return [_line(group) for group in groups]
