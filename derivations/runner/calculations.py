"""The calculations of many steps: from the cache where it can, and else in worker processes."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from functools import partial
from hashlib import sha256
from typing import Any

from derivations.decision import Decision, Verdict
from derivations.documents.sources.limits import STEP_SECONDS
from derivations.explain.calculation import Calculation, Line, calculate, in_notation_of
from derivations.runner.cache import Cache
from derivations.runner.run import Progress


class Calculations:
    """They are all worked out at once. One that crashes or outlasts `seconds` is missing, and not cached."""

    def __init__(
        self,
        decisions: Iterable[Decision] = (),
        jobs: int | None = None,
        progress: Progress | None = None,
        cache: bool = True,
        seconds: float = STEP_SECONDS,
    ) -> None:
        wanted = {_digest(it): it for it in decisions if it.verdict is Verdict.PROVED and it.basis}
        self._known: dict[str, Calculation] = {}
        if wanted:
            self._work_out(wanted, jobs, progress, Cache() if cache else None, seconds)

    def of(self, decision: Decision, source: str = "") -> Calculation | None:
        """With the signs of the LaTeX `source`."""
        found = self._known.get(_digest(decision)) if decision.verdict is Verdict.PROVED else None
        return found and in_notation_of(source, found)

    def _work_out(
        self,
        wanted: dict[str, Decision],
        jobs: int | None,
        progress: Progress | None,
        cache: Cache | None,
        seconds: float,
    ) -> None:
        from derivations.runner.workers import run_tasks

        if cache:
            self._known = {key: _calculation(data) for key in wanted if (data := cache.load_calculation(key))}
        left = [key for key in wanted if key not in self._known]
        results = run_tasks([partial(_task, wanted[key]) for key in left], jobs, seconds)
        for done, (index, result) in enumerate(results, 1):
            if isinstance(result, Calculation):
                self._known[left[index]] = result
                if cache:
                    cache.store_calculation(left[index], json.dumps(asdict(result)).encode())
            if progress:
                progress(done, len(left))


def _task(decision: Decision, **_: object) -> Calculation | None:
    return calculate(decision)


def _digest(decision: Decision) -> str:
    return sha256(ascii((decision, decision.basis)).encode()).hexdigest()


def _frozen(value: Any) -> Any:
    """JSON has made lists of tuples, and objects of lines."""
    if isinstance(value, dict):
        return Line(**{name: _frozen(field) for name, field in value.items()})
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _calculation(data: bytes) -> Calculation:
    return Calculation(**{name: _frozen(field) for name, field in json.loads(data).items()})
