"""From a file to its text."""

import re
from contextlib import suppress
from io import BytesIO
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from derivations.documents.sources.limits import MAX_TEXT_BYTES
from derivations.errors import DerivationsError

# Of the encodings that fit, the lowest rank is taken, and within a rank the library's favourite. Mac Roman
# fits any bytes, and like every encoding of one byte a character it leaves the ASCII of a formula as it is.
_RANKS = {
    "utf_8": 0,
    "utf_16": 0,
    "utf_32": 0,
    "cp932": 1,
    "gb18030": 1,
    "cp1252": 2,
    "cp1250": 3,
    "mac_roman": 3,
}
# Hiragana and the stops of Japanese and Chinese.
_EAST_ASIAN = re.compile("[ぁ-ん、。・，]")

UNSAVED: dict[Path, str] = {}
"""By real path, the texts that an editor holds in place of the files. The server's workers fill it."""


class TooLargeError(DerivationsError):
    """A file past a limit on its size."""


class NotTextError(DerivationsError):
    """A file of binary data."""


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    """The text of a file, with no byte order mark and with plain newlines."""
    unsaved = UNSAVED.get(path.resolve()) if UNSAVED else None
    try:
        with path.open("rb") if unsaved is None else BytesIO(unsaved.encode(errors="replace")) as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise DerivationsError(f"cannot be read: {error.strerror}") from None
    if len(data) > limit:
        raise TooLargeError(f"is larger than the limit of {limit // 1_000_000} MB")
    with suppress(UnicodeDecodeError):
        if b"\0" not in data:
            return _with_plain_newlines(data.decode("utf-8-sig"))
    # Mathematics looks like noise to the library, so that alone must not rule an encoding out. It must see
    # the whole file, since samples miss a lone accent.
    matches = from_bytes(
        data, steps=1, chunk_size=len(data), cp_isolation=[*_RANKS], threshold=10, preemptive_behaviour=False
    )
    match = min(matches, key=_rank, default=None)
    if match is None or "\0" in str(match):
        raise NotTextError("is not a text file")
    return _with_plain_newlines(str(match))


def text_or_nothing(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    """For a file that only serves others, whose results it must not cost."""
    try:
        return read_text(path, limit)
    except DerivationsError:
        return ""


def _with_plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _rank(match: CharsetMatch) -> int:
    """Two bytes a character would join an é with the backslash after it, so that needs the text's support."""
    rank = min(_RANKS.get(name, 0) for name in match.could_be_from_charset)
    return len(_RANKS) if rank == _RANKS["cp932"] and not _EAST_ASIAN.search(str(match)) else rank


def existing(path: Path) -> Path | None:
    """The regular file at `path`, with links followed. The name comes from a document and may be anything."""
    try:
        return path.resolve() if path.is_file() else None
    except (OSError, ValueError):
        return None
