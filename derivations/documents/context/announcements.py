"""The results that a page states before it derives them. No step is proved from one of these."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from derivations.documents.context.equations.patterns import quantities
from derivations.documents.context.equations.similarity import spelling, unlikeness
from derivations.documents.structure.chains import Chain
from derivations.documents.structure.prose import Cue, Zone
from derivations.terms.nodes import Sym, Term

_MARGIN = 0.1
_LAST_ARRIVALS = 8

Members = Callable[[Chain], list[Term | None]]
"""The sides of a chain in order, with None for one that could not be read."""


def _ends_of_proofs(chains: Sequence[Chain]) -> dict[int, int]:
    """For each theorem that has a proof, the place of the proof's last chain."""
    return {
        chain.setting.part: place for place, chain in enumerate(chains) if chain.setting.zone is Zone.PROOF
    }


def _is_said_to_follow(chain: Chain, head: Term | None) -> bool:
    """Whether the words announce the chain. In `the variance of $Y = aX$ is`, they do not."""
    if chain.is_premise or not (chain.setting.zone is Zone.THEOREM or chain.setting.cue is Cue.GOAL):
        return False
    return chain.is_display or not isinstance(head, Sym)


def _arrivals(chains: Sequence[Chain], members: Members) -> dict[Hashable, list[int]]:
    """For each pair of sides, the chains that lead from one to the other by way of a third."""
    arrivals: dict[Hashable, list[int]] = defaultdict(list)
    latest: dict[str, str] = {}
    for place, chain in enumerate(chains):
        head, *rest = [member and spelling(member) for member in members(chain)]
        if head and rest and chain.is_display and not chain.is_premise:
            is_last_step = len(rest) == 1 and latest.get(head, rest[0]) != rest[0]
            for member in rest:
                if member != rest[0] or is_last_step:
                    arrivals[frozenset((head, member))].append(place)
            latest[head] = rest[-1] or ""
    return arrivals


def _is_reached(value: Term, later: list[Term | None]) -> bool:
    """Whether a later chain ends nearer to `value` than it starts, in whatever spelling."""
    first, last = later[1], later[-1]
    if not first or not last or quantities(value) != quantities(last):
        return False
    return unlikeness(value, last) + _MARGIN < unlikeness(value, first)


def _sees(later: Chain, chain: Chain) -> bool:
    return not chain.setting.place.is_shut_off_from(later.setting.place)


def sequels(chains: Sequence[Chain], members: Members) -> dict[int, int]:
    """For the place of each display, that of the next one with the same left side."""
    following: dict[int, int] = {}
    latest: dict[Term | None, int] = {}
    for place, chain in enumerate(chains):
        if chain.is_display and (head := members(chain)[0]):
            if head in latest and _sees(chain, chains[latest[head]]):
                following[latest[head]] = place
            latest[head] = place
    return following


def announcements(chains: Sequence[Chain], members: Members) -> dict[Chain, int]:
    """Each chain that announces a result, with the place of the last chain of its derivation."""
    proofs, arrivals = _ends_of_proofs(chains), _arrivals(chains, members)
    parts = {chain.setting.part: place for place, chain in enumerate(chains)}
    following, found = sequels(chains, members), {}
    resumed = set(following.values())
    for place, chain in enumerate(chains):
        if not chain.links or chain.is_assumed or not chain.setting.is_claim:
            continue
        head, *_, last = members(chain)
        ends = [place]
        if _is_said_to_follow(chain, head):
            ends.append((parts if chain.setting.cue is Cue.GOAL else proofs).get(chain.setting.part, place))
        may_be_result = not chain.is_premise or (chain.setting.zone is Zone.THEOREM and chain.is_display)
        if head and last and len(chain.links) == 1 and may_be_result:
            arriving = arrivals.get(frozenset((spelling(head), spelling(last))), [])[-_LAST_ARRIVALS:]
            ends += [end for end in arriving if _sees(chains[end], chain)]
            is_first = place not in resumed and place in following
            ends += (
                [following[place]]
                if is_first and _is_reached(last, members(chains[following[place]]))
                else []
            )
        if max(ends) > place:
            found[chain] = max(ends)
    return found
