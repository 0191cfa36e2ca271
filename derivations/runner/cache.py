"""Verdicts kept from earlier runs, one JSON file a page.

The files lie in the user's cache folder, where a checked repository cannot put any. A key covers all that
verdicts depend on, the checker's own source included. Trouble with the cache only ever costs time.
"""

import hashlib
import json
import os
import shutil
import sys
import time
import uuid
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from derivations.documents.sources.page import Page
from derivations.documents.step import CheckedStep

_LIBRARIES = ("python-flint", "mpmath", "sympy")
_DIGITS = 32
_KEEP_SECONDS = 30 * 24 * 3600


def cache_folder() -> Path:
    if chosen := os.environ.get("DERIVATIONS_CACHE_DIR"):
        return Path(chosen)
    base = (
        os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/.cache")
    )
    return Path(base, "derivations")


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:_DIGITS]


@cache
def _checker_digest() -> str:
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    texts = [source.read_text(encoding="utf-8") for source in sources]
    return _digest(sys.version, *map(version, _LIBRARIES), *texts)


class Cache:
    def __init__(self) -> None:
        self.folder = cache_folder() / f"checker-{_checker_digest()}"

    def load(self, page: Page) -> tuple[CheckedStep, ...] | None:
        entry = self._entry(page)
        with suppress(OSError, ValueError):
            checksum, _, content = entry.read_text(encoding="ascii").partition("\n")
            if checksum == _digest(entry.name, content):
                return tuple(map(CheckedStep.from_data, json.loads(content)))
        return None

    def store(self, page: Page, steps: Sequence[CheckedStep]) -> None:
        entry, content = self._entry(page), json.dumps([step.to_data() for step in steps])
        with suppress(OSError):
            if not self.folder.exists():
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._forget_old_checkers()
            # Written aside and then renamed, so that a concurrent run sees all of it or none.
            draft = entry.with_suffix(f".{uuid.uuid4().hex}")
            draft.write_text(f"{_digest(entry.name, content)}\n{content}", encoding="ascii")
            draft.replace(entry)

    def _entry(self, page: Page) -> Path:
        return self.folder / f"{page.digest[:_DIGITS]}.json"

    def _forget_old_checkers(self) -> None:
        for folder in self.folder.parent.glob("checker-" + "[0-9a-f]" * _DIGITS):
            if time.time() - folder.stat().st_mtime > _KEEP_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)
