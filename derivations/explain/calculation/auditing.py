"""The last word on a chain: each line is proved, or follows from what is proved by transitivity alone."""

from collections.abc import Sequence
from itertools import pairwise

from derivations.decision import Decision
from derivations.explain.calculation.checking import Checker
from derivations.explain.calculation.folding import Link
from derivations.explain.calculation.frames import Frame, frame_of
from derivations.explain.calculation.model import IMPLIES
from derivations.terms.fields.asymptotics import has_growth
from derivations.terms.nodes import Rel, Term


def _proof(link: Link, checker: Checker, may_search: bool) -> Decision | None:
    """An equation is also a weak inequality, a proportion and an approximation."""
    ask = checker.any_proof if may_search else checker.known_proof
    if link.relation == IMPLIES:
        return ask(link.after, link.before)
    own = Frame((link.before, link.after), link.relation).stating(link.before, link.after)
    statements = [own] if own else []
    if own is None or own.op in ("<=", ">="):
        statements.append(Rel("=", link.before, link.after))
    return next(filter(None, map(ask, statements)), None)


def _is_bridge(bridge: Link, links: Sequence[Link], statement: Term, checker: Checker) -> bool:
    """Whether its two lines equal the two sides of the proved `statement`, with no condition.

    An equation with a class of growth reads from left to right only, so it puts nothing in another's place.
    """
    if (frame := frame_of(statement)) is None or bridge.relation != frame.relation:
        return False
    others = [link for link in links[1:] if link is not bridge]
    ends = zip(frame.ends, (links[0].after, links[-1].after), strict=True)
    others += [Link(own, "=", shown, "") for own, shown in ends if own is not shown]
    return all(
        link.relation == "="
        and not (has_growth(link.before) or has_growth(link.after))
        and (proof := _proof(link, checker, may_search=True)) is not None
        and not proof.conditions
        for link in others
    )


def audited(links: Sequence[Link], statement: Term, checker: Checker) -> list[Link] | None:
    """The chain for a proved `statement`, with the conditions that the kernel found. None if a line fails."""
    start, *rest = links
    if any(link.before is not above.after for above, link in pairwise(links)):
        return None
    if isinstance(start.after, Rel) and start.after is not statement and not checker.any_proof(start.after):
        return None
    checked = [start]
    for link in rest:
        proof = _proof(link, checker, may_search=False)
        if (proof is None or proof.conditions) and _is_bridge(link, links, statement, checker):
            checked.append(link._replace(conditions=()))
        elif proof := proof or _proof(link, checker, may_search=True):
            checked.append(link._replace(conditions=tuple(each.text for each in proof.conditions)))
        else:
            return None
    return checked
