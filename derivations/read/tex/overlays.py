"""Beamer's overlays. A formula that is built up over several slides is read as the last one shows it."""

import re

SLIDES = r"<[-+.,|:@()\d\sa-z]{1,60}>"
"""The slides that a command is about, such as `<2->` or `<+-| alert@+>`."""

# For each command, its argument that shows on those slides and the one that shows on the others, from 0.
# What is only covered keeps its place, and so belongs to the formula on every slide.
SHOWN: dict[str, tuple[int, int | None]] = {
    r"\only": (0, None),
    r"\alt": (0, 1),
    r"\temporal": (1, 2),
    **dict.fromkeys((r"\onslide", r"\uncover", r"\visible", r"\invisible", r"\action"), (0, 0)),
}
# With slides, these mean what they mean without.
STYLES = frozenset(
    rf"\{name}" for name in ("alert", "structure", "color", "textcolor", "textbf", "textit", "emph", "label")
)
_CALL = re.compile(rf"(?:{'|'.join(map(re.escape, sorted({*SHOWN, *STYLES})))})[*+]?\s*({SLIDES})")
_RELATIVE = re.compile(r"[+.](?:\((-?\d{1,4})\))?")


class Frame:
    """The slides of one formula. `+` counts them as its commands are met."""

    def __init__(self, text: str) -> None:
        self._pauses = 0
        numbers = [number for slides in _CALL.findall(text) for it in self._ranges(slides) for number in it]
        self._last, self._pauses = max(filter(None, numbers), default=1), 0

    def ends_on(self, slides: str) -> bool:
        """Whether the last slide is among `slides`."""
        ranges = self._ranges(slides)
        return not ranges or any(end is None or end >= self._last for _, end in ranges)

    def _ranges(self, slides: str) -> list[tuple[int | None, int | None]]:
        self._pauses += "+" in slides
        slides = _RELATIVE.sub(lambda it: str(max(self._pauses + int(it[1] or 0), 0)), slides.strip("<>"))
        # The other parts are for the handout, or for an action such as `alert@2`.
        parts = [re.sub(r"\s|beamer:|presentation:|all:", "", part) for part in slides.split("|")]
        found = (
            re.fullmatch(r"(\d*)(-?)(\d*)", it)
            for part in parts
            if not {":", "@"} & {*part}
            for it in part.split(",")
        )
        ends = [(it[1], it[3] if it[2] else it[1]) for it in found if it]
        return [(int(start) if start else None, int(end) if end else None) for start, end in ends]
