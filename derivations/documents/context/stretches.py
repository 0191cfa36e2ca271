"""The stretches of a page in each of which a letter has one shape, so that its formulas are read together."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from derivations.documents.context.declarations import Declaration, subjects
from derivations.documents.structure.chains import Chain

# A long page reuses its letters, so a heading starts a new stretch once there are this many chains.
_LENGTH = 120
_MOST_INHERITED = 30
_COMMENTS_PER_LETTER = 4


class Shaping(NamedTuple):
    """A chain that says what shape a letter has: in a word such as "matrix", or by its sizes."""

    chain: Chain
    kind: str
    size: str


class Stretch(NamedTuple):
    """`inherited` are the earlier chains that still show something of its letters, and `assumed` the earlier
    `assume:` comments that may."""

    chains: list[Chain]
    inherited: list[Chain]
    shaped: dict[str, Shaping]
    assumed: Sequence[Chain] = ()


def _shapings(chain: Chain, said: Declaration) -> dict[str, Shaping]:
    kind = next((word for word in ("matrix", "vector", "scalar") if word in said.words), "")
    size = said.size
    for link in chain.links:
        texts = [token.text for token in link.right.tokens if token.text not in "{}"]
        if link.sign == r"\in" and texts[1:2] == ["^"] and texts[2:] != ["+"]:
            size = "".join(texts[2:])
    letters = ("".join(token.text for token in symbol) for symbol in subjects(chain))
    is_said = (kind or size) and chain.setting.status.gives_facts
    return dict.fromkeys(letters, Shaping(chain, kind, size)) if is_said else {}


def _is_anew(new: Shaping, old: Shaping | None) -> bool:
    if not old or old.chain.is_assumed or old.chain.setting.sentence == new.chain.setting.sentence:
        return False
    if old.size and new.size:
        return old.size != new.size
    is_other_kind = bool(old.kind and new.kind) and {old.kind, new.kind} - {"matrix", "vector"} == {"scalar"}
    return is_other_kind or (bool(old.size) and new.chain.setting.introduces)


def _mentions(chain: Chain, letters: set[str]) -> bool:
    return any(token.text in letters for token in chain.qualified.tokens) or any(
        token.text in letters for link in chain.links for token in link.right.tokens
    )


def _following(stretch: Stretch, chain: Chain, ended: set[str]) -> Stretch:
    """The stretch that `chain` is to join. It takes over the start of its section or sentence."""
    parts = {stretch.shaped[letter].chain.setting.part for letter in ended}
    here, moved = chain.setting, list[Chain]()
    while len(stretch.chains) > 1 and (last := stretch.chains[-1].setting).part == here.part:
        if last.sentence != here.sentence and here.part in parts:
            break
        moved.append(stretch.chains.pop())
    shaped = {letter: shaping for letter, shaping in stretch.shaped.items() if letter not in ended}
    earlier = [*(shaping.chain for shaping in shaped.values()), *stretch.inherited, *stretch.chains]
    kept = [
        c for c in earlier if not c.setting.place.is_shut_off_from(here.place) and not _mentions(c, ended)
    ]
    inherited = dict.fromkeys([*kept[: min(len(shaped), _MOST_INHERITED)], *kept[-_MOST_INHERITED:]])
    return Stretch(moved[::-1], list(inherited), shaped)


def _cut(chains: Sequence[Chain], declared: Mapping[Chain, Declaration]) -> Iterator[Stretch]:
    """A stretch ends where a letter is given another shape, or where the example that gave it one closes."""
    stretch = Stretch([], [], {})
    for chain in chains:
        shapings, place = _shapings(chain, declared[chain]), chain.setting.place
        is_new_part = bool(stretch.chains) and stretch.chains[-1].setting.part != chain.setting.part
        ended = {letter for letter, new in shapings.items() if _is_anew(new, stretch.shaped.get(letter))}
        if not chain.is_assumed:
            ended |= {
                letter
                for letter, old in stretch.shaped.items()
                if not old.chain.is_assumed and old.chain.setting.place.is_shut_off_from(place)
            }
        if len(stretch.chains) >= (_LENGTH if is_new_part else 5 * _LENGTH):
            yield stretch
            stretch = Stretch([], [], {})
        elif ended:
            following = _following(stretch, chain, ended)
            yield stretch
            stretch = following
        stretch.chains.append(chain)
        for letter, new in shapings.items():
            if new.size or letter not in stretch.shaped:
                stretch.shaped[letter] = new
    yield stretch


def _signs(chain: Chain) -> set[str]:
    formulas = (chain.qualified, *(link.right for link in chain.links))
    return {token.text for formula in formulas for token in formula.tokens}


def stretches(chains: Sequence[Chain], declared: Mapping[Chain, Declaration]) -> Iterator[Stretch]:
    """Of many comments a stretch takes the latest, and the first and last few with each of its letters."""
    comments: list[Chain] = []
    places: dict[str, list[int]] = defaultdict(list)
    for stretch in _cut(chains, declared):
        kept = set(range(len(comments))[-_MOST_INHERITED:])
        for sign in set[str]().union(*map(_signs, stretch.chains)) if len(comments) > len(kept) else ():
            kept.update(places[sign][:_COMMENTS_PER_LETTER], places[sign][-_COMMENTS_PER_LETTER:])
        yield stretch._replace(assumed=[comments[place] for place in sorted(kept)])
        for chain in (chain for chain in stretch.chains if chain.is_assumed):
            for sign in _signs(chain):
                places[sign].append(len(comments))
            comments.append(chain)
