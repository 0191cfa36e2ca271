"""Verdicts kept from earlier runs.

The files lie in the user's cache folder, where a checked repository cannot put any. A key covers all that
verdicts depend on, the checker's own source included. Trouble with the cache only ever costs time.
"""

import hashlib
import json
import os
import shutil
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_dir

from derivations.documents.sources.page import Page
from derivations.documents.step import CheckedStep
from derivations.runner.atomic import write_atomically

_LIBRARIES = ("python-flint", "mpmath", "sympy")
_DIGITS = 32
_KEEP_SECONDS = 30 * 24 * 3600


def cache_folder() -> Path:
    return Path(os.environ.get("DERIVATIONS_CACHE_DIR") or user_cache_dir("derivations", appauthor=False))


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:_DIGITS]


def _checksum(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).hexdigest().encode()


@cache
def _checker_digest() -> str:
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    texts = [source.read_text(encoding="utf-8") for source in sources]
    return _digest(sys.version, *map(version, _LIBRARIES), *texts)


class Cache:
    """Each path has two entries, which a later check replaces: its steps, and the memo of their findings."""

    def __init__(self) -> None:
        self.folder = cache_folder() / f"checker-{_checker_digest()}"

    def load(self, page: Page) -> tuple[CheckedStep, ...] | None:
        content = self._read(page, ".json", page.digest)
        return tuple(map(CheckedStep.from_data, json.loads(content))) if content else None

    def store(self, page: Page, steps: Sequence[CheckedStep]) -> None:
        self._write(page, ".json", page.digest, json.dumps([step.to_data() for step in steps]).encode())

    def load_memo(self, page: Page) -> bytes:
        return self._read(page, ".memo", "")

    def store_memo(self, page: Page, content: bytes) -> None:
        self._write(page, ".memo", "", content)

    def load_calculation(self, digest: str) -> bytes:
        return self._read(digest, ".calculation", digest)

    def store_calculation(self, digest: str, content: bytes) -> None:
        self._write(digest, ".calculation", digest, content)

    def _entry(self, subject: Page | str, suffix: str) -> Path:
        name = os.path.abspath(subject.path) if isinstance(subject, Page) else subject
        return self.folder / (_digest(name) + suffix)

    def _read(self, subject: Page | str, suffix: str, key: str) -> bytes:
        with suppress(OSError):
            checksum, _, content = self._entry(subject, suffix).read_bytes().partition(b"\n")
            if checksum == _checksum(key, content):
                return content
        return b""

    def _write(self, subject: Page | str, suffix: str, key: str, content: bytes) -> None:
        with suppress(OSError):
            if not self.folder.exists():
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._forget_old_checkers()
            write_atomically(self._entry(subject, suffix), _checksum(key, content) + b"\n" + content)

    def _forget_old_checkers(self) -> None:
        for folder in self.folder.parent.glob("checker-" + "[0-9a-f]" * _DIGITS):
            if time.time() - folder.stat().st_mtime > _KEEP_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)
