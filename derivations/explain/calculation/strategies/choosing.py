"""The best of the ways to explain one statement, audited."""

from collections.abc import Sequence

from derivations.explain.calculation.auditing import audited
from derivations.explain.calculation.composing import Composer
from derivations.explain.calculation.folding import Link
from derivations.explain.calculation.frames import Frame, frame_of
from derivations.explain.calculation.strategies import induction
from derivations.explain.calculation.strategies.estimates import by_estimating
from derivations.explain.calculation.strategies.inverses import without_inverses
from derivations.explain.calculation.strategies.slopes import by_differentiating
from derivations.explain.calculation.strategies.taylor import by_expanding
from derivations.terms.nodes import Term

_LONG = 12


def _has_leap(links: Sequence[Link]) -> bool:
    return any(link.is_leap for link in links)


def _chain(composer: Composer, statement: Term, proved: Term) -> list[Link]:
    if (frame := frame_of(statement)) is None:
        return composer.links(proved)

    def checked(links: list[Link] | None) -> list[Link] | None:
        if links and links[0].relation:
            links = [Link(frame.ends[0], "", frame.ends[0], frame.opening), *links]
        return links and audited(links, proved, composer.checker)

    # Moves from both ends would open every definition, and lose the names that keep a derivative short.
    slopes = checked(by_differentiating(composer, frame))
    if slopes and composer.has_definitions and not _has_leap(slopes):
        return slopes
    own = checked(composer.links(statement))
    if own and not _has_leap(own) and (len(own) <= _LONG or not slopes or _has_leap(slopes)):
        return own
    if slopes and not _has_leap(slopes):
        return slopes
    others = (checked(way(composer, frame)) for way in (by_estimating, by_expanding, without_inverses))
    return next(filter(None, others), None) or slopes or own or _in_one_leap(composer, proved, frame)


def _in_one_leap(composer: Composer, proved: Term, otherwise: Frame) -> list[Link]:
    frame = frame_of(proved) or otherwise
    return [Link(frame.ends[0], "", frame.ends[0], frame.opening), composer.leap(*frame.ends, frame)]


def chains_of(composer: Composer, statement: Term, proved: Term) -> list[list[Link]]:
    """`statement` is what was `proved`, or a plainer spelling of that."""
    links = _chain(composer, statement, proved)
    if not _has_leap(links) or not (cases := induction.cases_of(composer, proved)):
        return [links]
    chains = []
    for opening, case in cases:
        start, *rest = _chain(case, case.claim.statement, case.claim.statement)
        if any(link.is_leap and "induction" in link.reason for link in rest):
            return [links]
        start = start._replace(reason="; ".join(filter(None, [opening, start.reason])))
        chains.append([induction.worded(link) for link in (start, *rest)])
    return chains
