"""Which norm the words say that double bars stand for."""

import re

SUBJECT = "norm"
"""That of a remark whose words are a kind of norm: `max`, `1`, `2`, or `any`."""

_KINDS = {
    "max": r"max(?:imum)?|sup(?:remum)?|uniform|infinity|chebyshev",
    "1": r"manhattan|taxicab|one|1",
    "2": r"euclidean|two|2|frobenius|usual|standard",
    "any": r"any|some|an?|arbitrary|general|operator|spectral|nuclear|trace|energy|weighted|induced",
}
_NAMED = re.compile(
    r"\b(?:{})[\s-]+(?:(?:vector|matrix)\s+)?norm\b".format(
        "|".join(f"(?P<kind{name}>{words})" for name, words in _KINDS.items())
    ),
    re.I,
)
_BARS = r"\s*(?:\\left|\\right)?(?:\\\||\|\||\\[lr]?Vert)\s*"
_PLAIN = re.compile(
    rf"{_BARS}(?:\\[,;]|\s)*(?:\\cdot|\.)(?:\\[,;]|\s)*{_BARS}|\s*\\norm\s*\{{\s*\\cdot\s*\}}\s*"
)
_STANDING = re.compile(r"\b(?:throughout|we\s+(?:will\s+|shall\s+|always\s+)?(?:use|work\s+with))\b", re.I)


def named_norm(sentence: str, formulas: list[str]) -> str:
    """The kind that the sentence gives to ‖·‖, or says that it uses. Empty if it does neither."""
    if not (found := _NAMED.search(sentence)):
        return ""
    kind = (found.lastgroup or "").removeprefix("kind")
    is_said = any(map(_PLAIN.fullmatch, formulas)) or (kind != "any" and _STANDING.search(sentence))
    return kind if is_said else ""
