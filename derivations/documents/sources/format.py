"""What a file format is. Each file in `formats/` has one, under the name `FORMAT`."""

from collections.abc import Callable
from dataclasses import dataclass

from derivations.documents.sources.draft import Draft
from derivations.documents.sources.limits import MAX_TEXT_BYTES

# Called as `new_draft(text)` or `new_draft(text, cells=...)`. The draft has what the project shares.
NewDraft = Callable[..., Draft]


@dataclass(frozen=True)
class Format:
    """`scan` finds the formulas in a file's text. `remark` is a comment, with `{}` for its words."""

    name: str
    suffixes: tuple[str, ...]
    scan: Callable[[str, NewDraft], Draft]
    remark: str = "<!-- {} -->"
    max_bytes: int = MAX_TEXT_BYTES
