"""Several cores on one page.

A step's context depends on the verdicts before it. A scout is a fork that guesses those, checks a later part
of the page, and sends back the answers of the prover and the evaluator. Most of its claims come up again in
the real check. An answer depends on its claim alone, so a scout can save time and cannot change a verdict.
"""

import os
import signal
import sys
import threading
from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from itertools import accumulate, islice
from multiprocessing import Pipe
from multiprocessing.connection import Connection, wait
from typing import Any, NoReturn, Self

from derivations.documents.context.agenda import Step
from derivations.documents.context.context import Context
from derivations.documents.context.finding import Finding
from derivations.documents.policy.judge import Judge, check_step, guess_step
from derivations.documents.sources.page import Page
from derivations.recall import Answers

# The share of a scout's work that is still left to the real check. More scouts would only wait for that.
_LEFT_OVER, _MOST_SCOUTS = 0.25, 3


def _parts(page: Page, scouts: int) -> list[range]:
    """The spans of each scout, such that all should be done at about the same time."""
    work = list(accumulate(len(span.latex) if span.display else 0 for span in page.spans))
    own = 1 - _LEFT_OVER * scouts
    cuts = [bisect_left(work, work[-1] * (own + part) / (own + scouts)) for part in range(scouts)]
    return list(map(range, cuts, (*cuts[1:], len(work))))


class Scouts:
    """`check`, `starting` and `answers` are for `check_page`. The scouts set out at its first step."""

    def __init__(self, page: Page, judge: Judge, cores: int, starting: Callable[[str], None]) -> None:
        self.answers: Answers = {}
        self._judge, self._starting = judge, starting
        # Elsewhere it is not safe to fork.
        self._waiting = (
            _parts(page, min(cores - 1, _MOST_SCOUTS)) if cores > 1 and sys.platform == "linux" else []
        )
        self._scouts: list[int] = []
        self._pipes: list[Connection] = []
        self._part: range | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._part is not None:
            _leave()
        for scout in self._scouts:
            os.kill(scout, signal.SIGKILL)
            os.waitpid(scout, 0)
        for pipe in self._pipes:
            pipe.close()

    def starting(self, step: str) -> None:
        if self._part is None:
            self._starting(step)

    def check(self, step: Step, context: Context) -> Finding:
        while self._waiting:
            with suppress(OSError):
                self._send_out(self._waiting.pop())
        if self._part is not None:
            return self._scouted(step, context, self._part)
        while self._pipes and (ready := wait(self._pipes, 0)):
            self._hear(ready[0])
        return self._judge(step, context)

    def _send_out(self, part: range) -> None:
        ours, theirs = Pipe()
        if scout := os.fork():
            theirs.close()
            self._scouts.append(scout)
            self._pipes.append(ours)
            return
        for pipe in (ours, *self._pipes):
            pipe.close()
        self._part, self._waiting, self._pipes = part, [], [theirs]
        threading.Thread(target=_leave_with_parent, args=(theirs,), daemon=True).start()

    def _hear(self, pipe: Any) -> None:
        try:
            self.answers.update(pipe.recv())
        except (EOFError, OSError, RecursionError):  # The scout is done, or has died.
            self._pipes.remove(pipe)
            pipe.close()

    def _scouted(self, step: Step, context: Context, part: range) -> Finding:
        if step.link.span >= part.stop:
            _leave()
        if step.link.span < part.start:
            return guess_step(step, context)
        known = len(self.answers)
        finding = check_step(step, context)
        if new := list(islice(reversed(self.answers.items()), len(self.answers) - known)):
            self._pipes[0].send(new)
        return finding


def _leave() -> NoReturn:
    os._exit(0)


def _leave_with_parent(pipe: Connection) -> None:
    """The parent sends nothing, so the pipe is ready only once it is closed."""
    wait([pipe])
    _leave()
