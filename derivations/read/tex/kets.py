"""Where the bras and kets of a formula begin and end. They pair up as no other brackets do."""

from collections.abc import Sequence

from derivations.read.tex.vocabulary import RELATIONS

BARS = ("|", r"\mid", r"\lvert", r"\rvert")
ANGLES = (r"\langle", r"\rangle")
ARROWS = {r"\uparrow": r"\mathit{up}", r"\downarrow": r"\mathit{down}"}
_NESTING = {"(": 1, "[": 1, "{": 1, r"\{": 1, ")": -1, "]": -1, "}": -1, r"\}": -1}


def next_mark(texts: Sequence[str], start: int, step: int) -> int | None:
    """The nearest bar or angle outside brackets, in one direction."""
    depth = 0
    for place in range(start + step, len(texts) if step > 0 else -1, step):
        depth += step * _NESTING.get(texts[place], 0)
        if depth < 0 or (not depth and texts[place] in RELATIONS and texts[place] not in ARROWS):
            return None
        if not depth and texts[place] in (*BARS, *ANGLES):
            return place
    return None


def labels(texts: Sequence[str]) -> dict[int, int]:
    """For the angle of each bra and each ket, the place of its bar."""
    found = {}
    for place, text in enumerate(texts):
        step = 1 if text == ANGLES[0] else -1
        if text in ANGLES and (bar := next_mark(texts, place, step)) is not None and texts[bar] in BARS:
            label = texts[min(place, bar) + 1 : max(place, bar)]
            if label and label[-1] != "," and label[0] not in ("^", "_", ","):
                found[place] = bar
    return found


def spans(texts: Sequence[str]) -> dict[int, int]:
    """For the first token of each bra, ket or ⟨a|b⟩, the place of its last."""
    ends: dict[int, list[int]] = {}
    for angle, bar in labels(texts).items():
        ends.setdefault(bar, []).append(angle)
    return {min(bar, *angles): max(bar, *angles) for bar, angles in ends.items()}
