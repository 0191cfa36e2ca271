"""The open documents, and what is checked when.

An edit is previewed at once, from the formulas around it. When the typing pauses, the whole page is checked
as `derivations check` does it, and then the other open pages, which may depend on it.
"""

import asyncio
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from derivations.decision import Verdict
from derivations.documents.sources.limits import STEP_SECONDS
from derivations.documents.sources.page import Omission
from derivations.documents.sources.registry import is_document
from derivations.errors import DerivationsError
from derivations.server.buffer import Buffer, Part
from derivations.server.process import Process, StuckError
from derivations.server.shown import Explained, Opened, Shown, Slice, Stuck

_PAUSE_SECONDS = 0.3
_PREVIEW_SECONDS = _EXPLAIN_SECONDS = 5.0
# A long page has many diagnostics, and each report sends them all.
_REPORT_SECONDS = 0.25
# A pasted chapter is left to the whole check.
_MOST_PREVIEWED_LINES = 30


class Session:
    """`report` is told of a buffer whose steps have changed, and whether its check is complete."""

    def __init__(self, report: Callable[[Buffer, bool], None]) -> None:
        self.buffers: dict[str, Buffer] = {}
        self.step_seconds = STEP_SECONDS
        self._report = report
        self._whole, self._quick, self._explainer = Process(), Process(), Process()
        self._waiting: list[Buffer] = []
        self._due, self._is_outdated = 0.0, False
        self._checking: asyncio.Task[None] | None = None
        self._previewing: asyncio.Task[None] | None = None
        self._explained: tuple[str, Explained] = "", Explained(None, [])

    def update(self, uri: str, path: Path, parts: dict[int | None, Part]) -> None:
        if buffer := self.buffers.get(uri):
            buffer.change(parts)
        else:
            self.buffers[uri] = Buffer(path, parts)
        self.check_again(self.buffers[uri], pause=_PAUSE_SECONDS if buffer else 0)
        if not self._previewing or self._previewing.done():
            self._previewing = asyncio.ensure_future(self._preview_all())

    def close(self, uri: str) -> None:
        if buffer := self.buffers.pop(uri, None):
            buffer.change({})
            self.check_again()

    def check_again(self, first: Buffer | None = None, pause: float = _PAUSE_SECONDS) -> None:
        """Any file may be the preamble of any other. A page that has not changed costs only its reading."""
        order = {id(it): it for it in (first, *self._waiting, *self.buffers.values()) if it and it.parts}
        self._waiting = [it for it in order.values() if is_document(it.path)]
        self._due, self._is_outdated = time.monotonic() + pause, True
        if not self._checking or self._checking.done():
            self._checking = asyncio.ensure_future(self._check_all())

    def stop(self) -> None:
        for task in filter(None, (self._checking, self._previewing)):
            task.cancel()
        for process in (self._whole, self._quick, self._explainer):
            process.stop()

    async def explained(self, shown: Shown) -> Explained:
        """The calculation of a step. The last is kept, since hover and quick fix ask for the same."""
        decision = shown.step.decision
        if decision.verdict is not Verdict.PROVED or shown.is_previewed:
            return Explained(None, [])
        if self._explained[0] != decision.basis + shown.step.source:
            try:
                found = await self._explainer.run(_EXPLAIN_SECONDS, "explained", decision, shown.step.source)
            except DerivationsError:
                found = Explained(None, [])
            self._explained = decision.basis + shown.step.source, found
        return self._explained[1]

    async def _preview_all(self) -> None:
        with suppress(DerivationsError):
            await self._quick.run(_PREVIEW_SECONDS, "ready")
        while buffer := next((it for it in self.buffers.values() if it.edited), None):
            edited, revision, buffer.edited = buffer.edited, buffer.revision, None
            if not (edited and buffer.project) or edited.last - edited.first > _MOST_PREVIEWED_LINES:
                continue
            with suppress(DerivationsError):
                asked = buffer.path, buffer.text, buffer.project, edited
                steps = await self._quick.run(_PREVIEW_SECONDS, "preview", *asked)
                if buffer.revision == revision and any(it is buffer for it in self._waiting):
                    buffer.add(steps)
                    self._report(buffer, False)

    async def _check_all(self) -> None:
        """An edit does not cancel this, or a step that is stuck would never be found out while one types."""
        while self._waiting:
            if (pause := self._due - time.monotonic()) > 0:
                await asyncio.sleep(pause)
                continue
            buffer, self._is_outdated = self._waiting[0], False
            texts = {Path(os.path.realpath(it.path)): it.text for it in self.buffers.values()}
            try:
                is_complete = await self._check_or_give_up_step(buffer, texts)
            except DerivationsError as error:
                if is_complete := not self._is_outdated:
                    buffer.steps, buffer.omissions = {}, (Omission(str(error), line=1),)
            if is_complete:
                del self._waiting[0]
                self._report(buffer, True)

    async def _check_or_give_up_step(self, buffer: Buffer, texts: dict[Path, str]) -> bool:
        try:
            try:
                return await self._check(buffer, texts)
            except StuckError as error:
                if not error.has_crashed:
                    raise
            # The worker may have been killed from outside, through no fault of the step.
            return not self._is_outdated and await self._check(buffer, texts)
        except StuckError as error:
            if not error.step:
                raise
            source = await self._whole.run(self.step_seconds, "source_of", buffer.path, texts, error.step)
            stuck = Stuck(source, error.reason)
            if buffer.stuck.get(error.step) == stuck:
                raise
            buffer.stuck[error.step] = stuck
            return False

    async def _check(self, buffer: Buffer, texts: dict[Path, str]) -> bool:
        """Whether it came to the end, and nothing has changed meanwhile."""
        opened: Opened = await self._whole.run(self.step_seconds, "begin", buffer.path, texts, buffer.stuck)
        if self._is_outdated:
            return False
        buffer.omissions, buffer.project = opened.omissions, opened.project
        steps, due = opened.steps, 0.0
        while True:
            found: Slice | None = await self._whole.run(self.step_seconds, "go_on", buffer.path)
            if not found or self._is_outdated:
                return False
            steps += found.steps
            if found.is_last:
                break
            buffer.add(found.steps)
            if time.monotonic() > due:
                self._report(buffer, False)
                due = time.monotonic() + _REPORT_SECONDS
        buffer.steps = {}
        buffer.add(steps)
        return True
