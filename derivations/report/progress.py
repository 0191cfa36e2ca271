"""The progress bar."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from derivations.runner.run import Progress


@contextmanager
def progress_bar(title: str = "Checking") -> Iterator[Progress | None]:
    """A bar on standard error, if that is a terminal. It leaves no trace."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import console, progress

    columns = title, progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn()
    # No thread to redraw it and no redirected streams: the workers are forked from this process.
    with progress.Progress(
        *columns,
        console=console.Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)
