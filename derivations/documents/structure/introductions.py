"""How the words next to a formula bring in the letter with which it begins."""

import re

from derivations.documents.structure.languages import PHRASES, PROPERTIES, REMARKS, whole
from derivations.documents.structure.prose import Quantifier

NEAR = 60
"""How many characters before a formula may speak of it."""

_ONE, _EVERY, _LET, _FRESH = (
    whole(rf"(?:{PHRASES[key]})[\s~]*\Z") for key in ("one", "every", "let", "fresh")
)
_IS_ONE, _IS_A = (whole(rf"\s*(?:{PHRASES[key]})") for key in ("is one", "is a"))
_ALSO = whole(PHRASES["also"])
_FOR_SUCH, _ANY_VALUE = whole(rf"{REMARKS['for such']}[\s~]*\Z"), whole(REMARKS["any value"])
_PICKING = whole("|".join([*PROPERTIES.values(), REMARKS["limiting"]]))
_LOCAL = whole(rf"[\s~(]*(?:holds\s+)?(?:{REMARKS['somewhere']}|{REMARKS['somewhere after']})")
_OF_SOME = whole(rf"(?:{REMARKS['of some']})[\s~]*\Z")
_POINT = whole(rf"(?:{REMARKS['point']})[\s~]*\Z")
_LOCUS = whole(rf"(?:{REMARKS['locus']})[\s~]*\Z")
_SAYS_KIND = re.compile(r"\\(?:in|sim)\b")


def quantifier(before: str, after: str) -> Quantifier:
    if _EVERY.search(before):
        return Quantifier.EVERY
    return Quantifier.ONE if _ONE.search(before) or _IS_ONE.match(after) else Quantifier.NONE


def such(before: str) -> str:
    """The "even" of "for all even n". The noun of "for each layer l" picks out nothing."""
    if not (found := _FOR_SUCH.search(before)):
        return ""
    *words, last = found["such"].split()
    is_noun = found["all"] and not _PICKING.search(last)
    return " ".join(_ANY_VALUE.sub("", " ".join(words if is_noun else [*words, last])).split())


def is_local(after: str) -> bool:
    """Whether the words after a formula say where it holds."""
    return bool(_LOCAL.match(after))


def is_locus(before: str) -> bool:
    return bool(_LOCUS.search(before))


def is_a_point(before: str) -> bool:
    return bool(_POINT.search(before))


def is_of_some(before: str) -> bool:
    return bool(_OF_SOME.search(before))


def introduces(before: str, latex: str, after: str) -> bool:
    """Whether the letter is new from here on. After "also" it is not."""
    is_let = _LET.search(before) and (_IS_A.match(after) or _SAYS_KIND.search(latex))
    return bool(is_let or _FRESH.search(before)) and not _ALSO.search(before)
