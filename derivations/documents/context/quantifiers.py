"""The letters that stand for one value in a statement, so that it says nothing of any other."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from derivations.documents.structure.chains import Chain
from derivations.documents.structure.outline import Kind, Place
from derivations.documents.structure.prose import Quantifier, Status
from derivations.read.tex.tokens import is_letter

_FOR_ALL = re.compile(r"\\forall|\ball\b")
# What a proof supposes of x_i it supposes of every i, and what it supposes of S_k it may of one k.
_RUNNING = frozenset("ij")


def _letters(chain: Chain) -> set[str]:
    return {token.text for token in chain.whole.tokens if is_letter(token.text)}


def _quantified(chains: Sequence[Chain], quantifier: Quantifier) -> Iterator[str]:
    """The letters of `k`, `j, k` and `c \\in (a, b)`, where the words before them say `quantifier`."""
    for chain in (chain for chain in chains if chain.setting.quantifier is quantifier):
        texts = [token.text for token in (chain.links[0].left if chain.links else chain.whole).tokens]
        if all(is_letter(text) or text == "," for text in texts):
            yield from texts


def _own(chain: Chain) -> set[str]:
    """The letters that a statement holds still by being what it is."""
    setting = chain.setting
    is_case = setting.status is Status.CONDITION and setting.place.kind is Kind.CASE
    if setting.status is Status.POSED or (is_case and len(chain.whole.tokens) <= 3):
        return _letters(chain) - (set() if is_case else _RUNNING)
    return _letters(chain) - _RUNNING if setting.is_inductive and chain.is_premise else set()


def fixed_letters(chains: Sequence[Chain]) -> dict[Chain, frozenset[str]]:
    """A letter that is singled out stays so in its place, until the page speaks of all its values."""
    singled: dict[str, Place] = {}
    found = {}
    for _, group in groupby(chains, lambda chain: chain.setting.sentence):
        sentence = list(group)
        place, general = sentence[-1].setting.place, set(_quantified(sentence, Quantifier.EVERY))
        singled = {letter: home for letter, home in singled.items() if home in place.path}
        singled |= dict.fromkeys(
            _quantified(sentence, Quantifier.ONE), place.nearest(Kind.CASE) or place.part
        )
        for letter in general:
            singled.pop(letter, None)
        for chain in sentence:
            own = _own(chain) - general
            if chain.setting.place.kind is Kind.CASE:
                singled |= dict.fromkeys(own, chain.setting.place)
            is_general = chain.is_assumed or _FOR_ALL.search(chain.whole.text)
            found[chain] = frozenset(() if is_general else (*singled, *own))
    return found
