"""Clocks, and the lines that a benchmark prints."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Finished:
    """`megabytes` is the peak of the largest process, workers included."""

    seconds: float
    megabytes: float
    output: str


def best_of(function, repeats=3):
    """The shortest of several times, which other work on the machine disturbs least."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def python(*arguments, cores=None, interpreter=None):
    """Run a new interpreter, on at most `cores` cores where the system can see to that.

    Another `interpreter` is isolated, so that it runs its own copy of the package.
    """
    program = [interpreter, "-I"] if interpreter else [sys.executable]

    def pin():
        if cores and hasattr(os, "sched_setaffinity"):
            os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])

    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        start = time.perf_counter()
        process = subprocess.Popen([*program, *map(str, arguments)], stdout=output, preexec_fn=pin)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read()
    # A refuted step gives status 1 and a report. A crash gives it without one.
    if process.returncode and (process.returncode != 1 or not text):
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Finished(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), text)


def command(*arguments, **options):
    return python("-m", "derivations", *arguments, **options)


def check(path, *flags, **options):
    return command("check", "--format", "json", path, *flags, **options)


def cold(path, **options):
    return check(path, "--no-cache", "--jobs", 1, cores=1, **options)


def shown(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def measure(what, seconds, remark=""):
    print(f"{what:46} {shown(seconds):>9}  {remark}".rstrip(), flush=True)


def compare(what, seconds, peer, peer_seconds, target=None):
    """`target` is the least that the peer's time, divided by ours, should come to."""
    speed = peer_seconds / seconds
    goal = f" (target {target:.3g}×: {'met' if speed >= target else 'MISSED'})" if target else ""
    measure(what, seconds, f"{speed:.3g}× the speed of {peer}, {shown(peer_seconds)}{goal}")
