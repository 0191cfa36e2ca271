"""A worker that can be awaited, and that is replaced when it is stuck or has died."""

import asyncio
import multiprocessing
import os
from concurrent.futures import BrokenExecutor
from functools import partial
from importlib import import_module
from typing import Any

from pebble import ProcessExpired

from derivations.errors import DerivationsError
from derivations.runner.workers import Job, Worker

_WATCH_SECONDS = 0.1


class StuckError(DerivationsError):
    """The worker was lost, with all that it knew, on the step with this id."""

    def __init__(self, step: str, seconds: float, *, has_crashed: bool) -> None:
        self.step, self.has_crashed = step, has_crashed
        self.reason = "the checker crashed" if has_crashed else f"timed out after {seconds:g} s"
        super().__init__(f"could not be checked: {self.reason}")


def _call(name: str, *arguments: object, skip: object, starting: object) -> object:
    # Standard output belongs to the protocol.
    os.dup2(2, 1)
    return getattr(import_module("derivations.server.work"), name)(*arguments, starting)


class Process:
    """It runs one function of `work` at a time."""

    def __init__(self) -> None:
        self._worker: Worker | None = None
        self._turn = asyncio.Lock()

    async def run(self, seconds: float, name: str, *arguments: object) -> Any:
        """A step may take `seconds`. If the caller is cancelled, begun work is watched to its end."""
        await self._turn.acquire()
        task = asyncio.ensure_future(self._run(seconds, Job(0, partial(_call, name, *arguments))))
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
        task.add_done_callback(lambda _: self._turn.release())
        return await asyncio.shield(task)

    async def _run(self, seconds: float, job: Job) -> Any:
        if self._worker and not self._worker.pool.active:
            await asyncio.to_thread(self.stop)
        if not (worker := self._worker):
            # A fork would inherit the lock of the thread that reads standard input.
            worker = self._worker = Worker(multiprocessing.get_context("spawn"))
            await self._result(worker, float("inf"), Job(0, partial(_call, "ready")))
        return await self._result(worker, seconds, job)

    async def _result(self, worker: Worker, seconds: float, job: Job) -> Any:
        future = asyncio.wrap_future(worker.start(job))
        while not future.done() and worker.seconds_in_step() <= seconds:
            await asyncio.wait([future], timeout=_WATCH_SECONDS)
        if not future.done() or isinstance(future.exception(), ProcessExpired | BrokenExecutor):
            has_crashed = not future.cancel()
            await asyncio.to_thread(self.stop)
            raise StuckError(worker.step, seconds, has_crashed=has_crashed)
        if isinstance(result := future.result(), DerivationsError):
            raise result
        return result

    def stop(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.stop()
