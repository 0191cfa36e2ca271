"""Writing a file so that a reader, or a run that is killed, leaves all of it or none."""

import uuid
from pathlib import Path


def write_atomically(path: Path, content: str | bytes) -> None:
    path = path.resolve()
    draft = path.with_name(f".{uuid.uuid4().hex}")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
