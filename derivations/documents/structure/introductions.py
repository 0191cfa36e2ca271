"""How the words next to a formula bring in the letter with which it begins."""

import re

from derivations.documents.structure.languages import PHRASES, whole
from derivations.documents.structure.prose import Quantifier

NEAR = 60
"""How many characters before a formula may speak of it."""

_ONE, _EVERY, _LET, _FRESH = (
    whole(rf"(?:{PHRASES[key]})[\s~]*\Z") for key in ("one", "every", "let", "fresh")
)
_IS_ONE, _IS_A = (whole(rf"\s*(?:{PHRASES[key]})") for key in ("is one", "is a"))
_ALSO = whole(PHRASES["also"])
_SAYS_KIND = re.compile(r"\\(?:in|sim)\b")


def quantifier(before: str, after: str) -> Quantifier:
    if _EVERY.search(before):
        return Quantifier.EVERY
    return Quantifier.ONE if _ONE.search(before) or _IS_ONE.match(after) else Quantifier.NONE


def introduces(before: str, latex: str, after: str) -> bool:
    """Whether the letter is new from here on. After "also" it is not."""
    is_let = _LET.search(before) and (_IS_A.match(after) or _SAYS_KIND.search(latex))
    return bool(is_let or _FRESH.search(before)) and not _ALSO.search(before)
