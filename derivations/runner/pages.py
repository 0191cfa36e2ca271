"""The work on one page, in a worker: with the findings of its last check, or else with more cores."""

import pickle
from collections.abc import Callable, Mapping
from contextlib import suppress

from derivations.decision import Decision
from derivations.documents.check import check_page
from derivations.documents.memo.steps import Entry, Memo, packed_entries, unpacked_entries
from derivations.documents.policy.judge import check_step
from derivations.documents.sources.page import Page
from derivations.documents.step import CheckedStep
from derivations.runner.cache import Cache
from derivations.runner.scouts import Scouts

# With fewer formulas, a page is checked afresh about as fast as the command starts.
_LONG = 100


def _earlier(page: Page, cache: Cache | None) -> list[Entry]:
    with suppress(pickle.UnpicklingError, RecursionError):
        if content := cache and cache.load_memo(page):
            return unpacked_entries(content)
    return []


def judge_page(
    page: Page, cache: Cache | None, cores: int, skip: Mapping[str, Decision], starting: Callable[[str], None]
) -> tuple[tuple[CheckedStep, ...], bool]:
    """The steps of a page, and whether another run would give the same."""
    if skip or len(page.spans) < _LONG:
        cache, cores = None, 1
    memo = Memo(earlier := _earlier(page, cache))
    with Scouts(page, memo.check if cache else check_step, 1 if earlier else cores, starting) as scouts:
        steps = check_page(
            page, skip=skip, starting=scouts.starting, judge=scouts.check, answers=scouts.answers
        )
    if cache:
        cache.store_memo(page, packed_entries(memo.used))
    return tuple(steps), not skip and not any(step.decision.timed_out for step in steps)
