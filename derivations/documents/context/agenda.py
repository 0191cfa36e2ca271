"""The order in which the chains of a page are checked, and what its later text says of each."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from derivations.documents.context.announcements import announcements, sequels
from derivations.documents.context.equations.patterns import is_name, quantities
from derivations.documents.context.equations.similarity import spelling
from derivations.documents.context.readings import Readings, is_equality
from derivations.documents.structure.chains import Chain, Formula, Link
from derivations.documents.structure.outline import Kind
from derivations.documents.structure.prose import Status
from derivations.documents.structure.rows import Joint

# How many chains after a display may still belong to its "where ...".
_LOOK_AHEAD = 12
_LONGEST_BOUND, _LONGEST_REASON = 6, 8
_LIMITED = (Kind.CASE, Kind.RANGE)


@dataclass(frozen=True)
class Turn:
    """A chain on the agenda. Nothing here depends on a verdict.

    `is_hypothesis` says that an arrow, or a row with no other quantities, leads on from it.

    `is_result` says that the page derives it, so that it is never given. One that `is_announced` stands
    before its derivation, and has its turn after it. `sequel` is the next display with the same left side,
    and `explanations` are the equations that follow to explain it, as in "..., where $a = b$".
    `conditions` follow to say where it holds, as in "... if $x > 0$". `descriptions` have words that it may
    rest on, as in "..., since $A$ is symmetric". `reasons` follow to justify it too, but are no facts for it.
    """

    chain: Chain
    is_hypothesis: bool = False
    is_result: bool = False
    is_announced: bool = False
    sequel: Chain | None = None
    explanations: tuple[Chain, ...] = ()
    conditions: tuple[Chain, ...] = ()
    descriptions: tuple[Chain, ...] = ()
    reasons: tuple[Chain, ...] = ()

    @property
    def steps(self) -> list["Step"]:
        return [Step(self, place) for place in range(len(self.chain.links))]


@dataclass(frozen=True)
class Step:
    """The link at `place` in the chain of `turn`."""

    turn: Turn
    place: int

    @property
    def link(self) -> Link:
        return self.turn.chain.links[self.place]


def _equation(readings: Readings, chain: Chain, place: int) -> tuple[str, ...]:
    """The spellings of the chain's first side and of the side at `place`. Empty if either is unread."""
    members = readings.members(chain)
    sides = [side for side in (members[0], members[place]) if side] if chain.links else []
    return tuple(map(spelling, sides)) if len(sides) == 2 else ()


def _rest_of_sentence(chains: Sequence[Chain], place: int) -> Iterator[Chain]:
    """The chains after a display, as far as the words go on explaining it."""
    chain = chains[place]
    for later in chains[place + 1 : place + 1 + _LOOK_AHEAD] if chain.is_display else ():
        if later.setting.sentence != chain.setting.sentence and not later.setting.explains:
            return
        yield later


def _descriptions(chains: Sequence[Chain], place: int) -> Iterator[Chain]:
    chain = chains[place]
    yield from [chain] if chain.is_display and chain.predicates else ()
    for later in _rest_of_sentence(chains, place):
        if later.is_display and later.span > chain.span:
            return
        if later.setting.explains and later.setting.is_claim and later.setting.place == chain.setting.place:
            yield later


def _explanations(chains: Sequence[Chain], place: int) -> Iterator[Chain]:
    chain = chains[place]
    for later in _rest_of_sentence(chains, place):
        is_beside = later.span == chain.span and later.joint is Joint.BESIDE
        is_premise = later.span > chain.span and later.is_premise and not later.setting.is_a_point
        if (is_beside or is_premise) and later.links:
            yield later


def _alternatives(explanations: Sequence[Chain]) -> list[Chain]:
    """Those that give one name several values, as in "for x = 0 and for x = 1"."""
    inline = [later for later in explanations if not later.is_display and is_equality(later.links[0])]
    equations = {(_texts(later.links[0].left), _texts(later.links[0].right)) for later in inline}
    values = Counter(name for name, _ in equations)
    return [later for later in inline if values[_texts(later.links[0].left)] > 1]


def _reasons(chains: Sequence[Chain], place: int, readings: Readings) -> Iterator[Chain]:
    """The displays that follow to justify a chain, and are no definitions."""
    for later in _rest_of_sentence(chains, place):
        is_reason = later.is_display and later.span > chains[place].span and later.setting.explains
        if is_reason and later.links and (left := readings.members(later)[0]) and not is_name(left):
            yield later


def _is_side_bound(chain: Chain, later: Chain) -> bool:
    """Whether `later` is a short bound that `chain` may rest on, and that is none of its own steps."""
    if chain.links and all(map(is_equality, chain.links)):
        return len(later.whole.tokens) <= _LONGEST_BOUND
    sides = {_texts(side) for link in chain.links for side in (link.left, link.right)}
    is_reason = later.setting.explains and not later.is_display and len(later.links) == 1
    if not (is_reason and chain.is_display and sides) or len(later.whole.tokens) > _LONGEST_REASON:
        return False
    own = _texts(later.links[0].left), _texts(later.links[0].right)
    return any(side.isdigit() for side in own) and all(side.isdigit() or side not in sides for side in own)


def _texts(side: Formula) -> str:
    return "".join(token.text for token in side.tokens if token.text not in "{}")


def _conditions(chains: Sequence[Chain], place: int) -> Iterator[Chain]:
    """A chain may also be followed by "where x < 0", or by that bound alone."""
    chain, setting = chains[place], chains[place].setting
    is_argued = setting.is_claim or (setting.status is Status.GUESSED and len(chain.links) > 1)
    for later in chains[place + 1 : place + 1 + _LOOK_AHEAD] if is_argued else ():
        is_sequel = later.setting.explains and later.span == chain.span + 1 and setting.place.kind in _LIMITED
        is_here = later.setting.place == setting.place and (
            later.setting.sentence == setting.sentence or is_sequel
        )
        is_remark = later.joint is Joint.BESIDE if later.span == chain.span else later.setting.explains
        if is_here and (
            later.setting.status is Status.CONDITION or (is_remark and _is_side_bound(chain, later))
        ):
            yield later


def _leads_to(readings: Readings, chain: Chain, later: Chain) -> bool:
    if later.joint is not Joint.ROW or later.span != chain.span or len(chain.links) != 1:
        return later.joint is Joint.IMPLIED
    ours, theirs = (
        {q for side in readings.members(each) if side for q in quantities(side)} for each in (chain, later)
    )
    return bool(theirs) and theirs <= ours


def agenda(chains: Sequence[Chain], readings: Readings) -> Iterator[Turn]:
    """Each chain once, in the order written, except that an announced result waits for its derivation."""
    announced = announcements(chains, readings.members)
    following = {place: chains[later] for place, later in sequels(chains, readings.members).items()}
    results = {_equation(readings, chain, -1) for chain in announced} - {()}
    due: dict[int, list[Turn]] = defaultdict(list)
    for place, chain in enumerate(chains):
        if chain in announced:
            due[announced[chain]].append(Turn(chain, is_result=True, is_announced=True))
        else:
            explanations = [later for later in _explanations(chains, place) if later not in announced]
            alternatives = _alternatives(explanations)
            yield Turn(
                chain,
                is_hypothesis=any(
                    _leads_to(readings, chain, later) for later in chains[place + 1 : place + 2]
                ),
                is_result=_equation(readings, chain, 1) in results if chain.links else False,
                sequel=following.get(place),
                explanations=tuple(later for later in explanations if later not in alternatives),
                conditions=tuple(_conditions(chains, place)),
                descriptions=tuple(_descriptions(chains, place)),
                reasons=(*alternatives, *_reasons(chains, place, readings)),
            )
        yield from due.pop(place, ())
