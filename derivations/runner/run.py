"""Checks files: from the cache where it can, and else in worker processes."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from derivations.documents.sources.limits import STEP_SECONDS
from derivations.documents.sources.page import Page
from derivations.errors import DerivationsError
from derivations.runner.cache import Cache
from derivations.runner.discovery import read_paths
from derivations.runner.outcome import CheckedFile

# Told how many files are done, and how many there are.
Progress = Callable[[int, int], None]


def check_paths(
    paths: Sequence[Path],
    jobs: int | None = None,
    cache: bool = True,
    progress: Progress | None = None,
    seconds: float = STEP_SECONDS,
) -> list[CheckedFile]:
    """Check documents, the chapters that they include, and named scripts. A step may take `seconds`."""
    if not (found := read_paths(paths)):
        raise DerivationsError(f"no documents in {', '.join(map(str, paths))}")
    pages = [it for it in found if isinstance(it, Page)]
    checked = iter(check_pages(pages, jobs, cache, progress, seconds))
    files: list[CheckedFile] = []
    for it in found:
        if isinstance(it, Path):
            files += _check_script(it, seconds)
        else:
            files.append(next(checked) if isinstance(it, Page) else it)
    return files


def check_pages(
    pages: Sequence[Page],
    jobs: int | None = None,
    cache: bool = True,
    progress: Progress | None = None,
    seconds: float = STEP_SECONDS,
) -> list[CheckedFile]:
    store = Cache() if cache else None
    files: dict[int, CheckedFile] = {}
    for index, page in enumerate(pages):
        steps = (store.load(page) if store else None) if page.spans else ()
        if steps is not None:
            files[index] = CheckedFile(page.path, page, steps)
    # The longest go first, so that no worker is left with one at the end.
    left = sorted(set(range(len(pages))) - set(files), key=lambda index: (-_size(pages[index]), index))
    for place, result in _judge_all([pages[index] for index in left], jobs, seconds, store):
        page = pages[left[place]]
        if isinstance(result, DerivationsError):
            files[left[place]] = CheckedFile(page.path, error=str(result))
        else:
            steps, repeatable = result
            files[left[place]] = CheckedFile(page.path, page, steps)
            if store and repeatable:
                store.store(page, steps)
        if progress:
            progress(len(files), len(pages))
    return [files[index] for index in range(len(pages))]


def _size(page: Page) -> int:
    return sum(len(span.latex) for span in page.spans)


def _judge_all(
    pages: Sequence[Page], jobs: int | None, seconds: float, store: Cache | None
) -> Iterator[tuple[int, Any]]:
    # A run that the cache answers loads neither the prover nor the workers.
    if pages:
        from derivations.runner.pages import judge_page
        from derivations.runner.workers import run_tasks, usable_cores

        # A page that is more than one core's share of the run is split.
        share = (sum(map(_size, pages)) or 1) / (jobs or usable_cores())
        tasks = [partial(judge_page, page, store, round(_size(page) / share)) for page in pages]
        yield from run_tasks(tasks, jobs, seconds)


def _check_script(path: Path, seconds: float) -> list[CheckedFile]:
    """A script has a process to itself, since it may change anything there, and is never cached."""
    from derivations.runner.scripts import check_script
    from derivations.runner.workers import run_tasks

    [(_, result)] = run_tasks([partial(check_script, path)], 1, seconds)
    return [CheckedFile(path, error=str(result))] if isinstance(result, DerivationsError) else result
