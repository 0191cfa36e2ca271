"""From a file to its text."""

from pathlib import Path

from charset_normalizer import from_bytes

from derivations.documents.sources.limits import MAX_TEXT_BYTES
from derivations.errors import DerivationsError

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "cp932", "gb18030"]


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    """The text of a file, with no byte order mark and with plain newlines."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise DerivationsError(f"cannot be read: {error.strerror}") from None
    if len(data) > limit:
        raise DerivationsError(f"is larger than the limit of {limit // 1_000_000} MB")
    # Mathematics looks like noise to the library, so that alone must not rule an encoding out, nor rank a
    # legacy one above valid UTF-8. It must see the whole file, since samples miss a lone accent.
    matches = from_bytes(
        data, steps=1, chunk_size=len(data), cp_isolation=ENCODINGS, threshold=10, preemptive_behaviour=False
    )
    match = min(matches, key=lambda it: "utf_8" not in it.could_be_from_charset, default=None)
    if match is None or "\0" in str(match):
        raise DerivationsError("is not a text file")
    return str(match).replace("\r\n", "\n").replace("\r", "\n")
