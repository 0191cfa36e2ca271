"""Formulas that their sentence gives another sense than the one that they would be read in."""

import re
from collections.abc import Sequence

from derivations.documents.structure.languages import DISPLAY, INLINE, REMARKS, whole

_IN_LAW, _BERNOULLI = whole(REMARKS["in law"]), whole(REMARKS["bernoulli"])
_ABOUT_LAWS = re.compile(r"\b(?:[EPF]|[Vv]ar|Pr)\}?(?:_\w|_\{\w+\})?\s*(?:\\left)?[(\[]")
_SIGNS = re.compile(r"(?:.*\\in)?\s*(?:\\\{)?\s*(?:\\pm\s*1|(?:\+?1\s*,\s*)?-\s*1(?:\s*,\s*\+?1)?)[\s\\}.,]*")
_DEFINED_VARIABLE = re.compile(r"\s*[A-Z](?:_\w)?\s*:?=")


def _is_signed_bernoulli(sentence: str, formulas: Sequence[str]) -> bool:
    """In "X = 2B − 1 takes the values ±1" they are not the values of B."""
    is_named = _BERNOULLI.search(sentence) or any("Ber" in latex for latex in formulas)
    is_signed = is_named and any(map(_SIGNS.fullmatch, formulas))
    return bool(is_signed) and not any(map(_DEFINED_VARIABLE.match, formulas))


def figurative(sentence: str, formulas: Sequence[str]) -> list[bool]:
    """For each formula of the sentence, whether it is an equation in law, or names a law loosely."""
    if _is_signed_bernoulli(sentence, formulas):
        return ["=" not in latex and not _SIGNS.fullmatch(latex) for latex in formulas]
    # The words are about the formula that they begin with, or else about the next.
    leads = (sentence[: words.start()] for words in _IN_LAW.finditer(sentence))
    places = {lead.count(INLINE) + lead.count(DISPLAY) for lead in leads}
    return [
        at in places and "=" in latex and not _ABOUT_LAWS.search(latex) for at, latex in enumerate(formulas)
    ]
