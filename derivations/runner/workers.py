"""Runs tasks in processes that can be killed, so that a stuck or crashed step costs only itself.

A task says which step it is starting. If it stays there too long, or its process dies, the task is run again
with that step's verdict fixed as `open`.
"""

import ctypes
import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pebble import CONSTS, ProcessExpired, ProcessPool

from derivations.decision import Decision, Verdict
from derivations.documents.sources.limits import STEP_SECONDS, WORKER_BYTES
from derivations.errors import DerivationsError

# Called as `task(skip=..., starting=...)`. It must pickle: a function of a module, or a `partial` of one.
Task = Callable[..., Any]


_WATCH_SECONDS = 0.1
# A pool takes one such sleep to stop, and the default would be a third of a short run.
CONSTS.sleep_unit = 0.02


class _Progress(ctypes.Structure):
    """Shared by a worker and its parent: how many steps were started, and the name of the last."""

    _fields_ = (("count", ctypes.c_longlong), ("step", ctypes.c_char * 65536))


@dataclass
class Job:
    index: int
    task: Task
    skip: dict[str, Decision] = field(default_factory=dict)
    crashed_in: set[str] = field(default_factory=set)


class Worker:
    """A pool of one: the workers of a larger pool share a lock, which a killed one may take with it."""

    def __init__(self, context: Any = multiprocessing) -> None:
        self.progress = context.RawValue(_Progress)
        self.pool = ProcessPool(1, initializer=_prepare, initargs=(self.progress,), context=context)
        self._seen = -1, 0.0

    def start(self, job: Job) -> Future[Any]:
        self.progress.step = b""
        self._seen = -1, 0.0
        return self.pool.schedule(_run, (job.task, job.skip))

    @property
    def step(self) -> str:
        return str(self.progress.step.decode(errors="surrogatepass"))

    def seconds_in_step(self) -> float:
        if self._seen[0] != self.progress.count:
            self._seen = self.progress.count, time.monotonic()
        return time.monotonic() - self._seen[1]

    def stop(self) -> None:
        self.pool.stop()
        self.pool.join()


def run_tasks(
    tasks: Sequence[Task], jobs: int | None, seconds: float = STEP_SECONDS
) -> Iterator[tuple[int, Any]]:
    """The index of each task as it ends, with its result, or with a `DerivationsError` if it has none."""
    waiting = deque(Job(index, task) for index, task in enumerate(tasks))
    running: dict[Future[Any], tuple[Worker, Job]] = {}
    idle: list[Worker] = []
    jobs = jobs or usable_cores()
    try:
        while waiting or running:
            _start_jobs(waiting, idle, running, jobs)
            wait(running, _WATCH_SECONDS, FIRST_COMPLETED)
            ended = []
            for future, (worker, job) in list(running.items()):
                stuck = not future.done() and worker.seconds_in_step() > seconds
                if stuck or _has_crashed(future):
                    worker.stop()
                    del running[future]
                    if error := _give_up_step(job, worker.step, seconds if stuck else None):
                        ended.append((job.index, error))
                    else:
                        waiting.appendleft(job)
                elif future.done():
                    idle.append(running.pop(future)[0])
                    ended.append((job.index, future.result()))
            _start_jobs(waiting, idle, running, jobs)
            yield from ended
    finally:
        for worker in (*idle, *(worker for worker, _ in running.values())):
            worker.stop()


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _has_crashed(future: Future[Any]) -> bool:
    return future.done() and isinstance(future.exception(), ProcessExpired | BrokenExecutor)


def _start_jobs(
    waiting: deque[Job], idle: list[Worker], running: dict[Future[Any], tuple[Worker, Job]], jobs: int
) -> None:
    while waiting and len(running) < jobs:
        if not idle:
            idle.append(Worker())
        if idle[-1].pool.active:
            job = waiting.popleft()
            future = idle[-1].start(job)
            running[future] = idle[-1], job
            idle.pop()
        else:
            idle.pop().stop()


def _give_up_step(job: Job, step: str, seconds: float | None) -> DerivationsError | None:
    """Make `job` ready to run again, or say why that is of no use."""
    if seconds is None and step not in job.crashed_in:
        # The process may have been killed from outside, through no fault of the step.
        job.crashed_in.add(step)
        return None
    reason = "the checker crashed" if seconds is None else f"timed out after {seconds:g} s"
    if not step or step in job.skip:
        return DerivationsError(f"could not be checked: {reason}")
    job.skip[step] = Decision(Verdict.OPEN, reason, timed_out=seconds is not None)
    return None


_progress: _Progress


def _prepare(progress: _Progress) -> None:
    global _progress
    _progress = progress
    gc.freeze()
    # Most garbage is a compiled claim. It is collected while in the processor's cache, and the rest seldom.
    gc.set_threshold(10_000, 25, 40)
    # A handler in Python would have to wait for a stuck call in C to return.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if sys.platform == "linux":
        import resource

        in_use = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (in_use + WORKER_BYTES, hard))


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _starting(step: str) -> None:
    with suppress(ValueError):
        _progress.step = step.encode(errors="surrogatepass")
    _progress.count += 1


def _run(task: Task, skip: Mapping[str, Decision]) -> Any:
    try:
        return task(skip=skip, starting=_starting)
    except DerivationsError as error:
        return DerivationsError(str(error))
    except Exception as error:
        return DerivationsError(f"could not be checked: internal error ({type(error).__name__}: {error})")
