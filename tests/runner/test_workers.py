"""A stuck or crashed step costs only itself."""

import multiprocessing
import os
import signal
import sys
from functools import partial

import pytest

from derivations.runner.workers import run_tasks


def steps(names, skip, starting, scratch=None):
    """Stands for a page: each step does what its name says."""
    results = []
    for name in names:
        starting(name)
        if name in skip:
            results.append((skip[name].reason, skip[name].timed_out))
            continue
        if name == "stuck":
            sum(range(10**18))  # one call in C, which no handler in Python can interrupt
        if name in ("crash", "") or (name == "killed once" and not scratch.exists()):
            if scratch:
                scratch.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        if name == "greedy":
            bytearray(10**10)
        results.append(name)
    return results


def results(*pages, jobs=1, seconds=30, **options):
    found = dict(run_tasks([partial(steps, names, **options) for names in pages], jobs, seconds))
    assert not multiprocessing.active_children()
    return [found[index] for index in range(len(pages))]


@pytest.mark.parametrize("jobs", [1, 2])
def test_stuck_and_crashed_steps(jobs):
    assert results(["a", "stuck", "b", "crash", "c"], ["d"], jobs=jobs, seconds=1) == [
        ["a", ("timed out after 1 s", True), "b", ("the checker crashed", False), "c"],
        ["d"],
    ]


def test_a_worker_that_is_killed_from_outside_costs_nothing(tmp_path):
    assert results(["a", "killed once", "b"], scratch=tmp_path / "killed") == [["a", "killed once", "b"]]


def test_a_crash_outside_any_step_is_an_error_of_that_page():
    error, other = results([""], ["a"])
    assert (str(error), other) == ("could not be checked: the checker crashed", ["a"])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_memory_is_limited():
    error, other = results(["greedy"], ["a"])
    assert "MemoryError" in str(error)
    assert other == ["a"]


def test_leaving_early_stops_the_workers():
    run = run_tasks([partial(steps, ["stuck"]), partial(steps, ["a"])], 2)
    assert next(run) == (1, ["a"])
    run.close()
    assert not multiprocessing.active_children()
