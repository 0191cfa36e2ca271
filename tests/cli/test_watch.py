import os
import signal
import subprocess
import sys
import threading
from functools import partial
from pathlib import Path

from watchfiles import Change

from derivations.runner import watch


def test_a_change_to_a_preamble_is_checked_again(tmp_path):
    (tmp_path / "macros.tex").write_text(r"\newcommand{\twice}{2}")
    (tmp_path / "main.tex").write_text(
        r"\input{macros} \begin{document} \[ x + x = \twice x \] \end{document}"
    )
    command = [sys.executable, "-m", "derivations", "check", "--watch", "--no-cache", "main.tex"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    # A test run in the background ignores Ctrl-C, and would pass that on.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, cwd=tmp_path, preexec_fn=heed, **pipes) as watcher:
        (backstop := threading.Timer(120, watcher.kill)).start()

        def report():
            lines = []
            while (line := watcher.stdout.readline()) and not line.startswith("Watching"):
                lines.append(line)
            return "".join(lines)

        first = report()
        (tmp_path / "macros.tex").write_text(r"\newcommand{\twice}{3}")
        second = report()
        watcher.send_signal(signal.SIGINT)
        status = watcher.wait()
        backstop.cancel()
    assert "0 refuted" in first and "1 refuted" in second and status == 130


def test_a_moved_folder_and_gitignore_count_and_our_own_report_does_not(project, monkeypatch):
    project({"part/a.md": "", "report.txt": "", "notes.txt": "", ".gitignore": "", "a.png": ""})
    filters = []
    monkeypatch.setattr(watch, "watch", lambda _, watch_filter, **__: filters.append(watch_filter) or [])
    list(watch.changes([Path()]))
    monkeypatch.setattr(os, "fstat", lambda _: Path("report.txt").stat())
    changes = {"part": Change.added, "gone": Change.deleted, "a.png": Change.added}
    changes |= dict.fromkeys((".gitignore", "notes.txt", "report.txt"), Change.modified)
    counted = {name for name, change in changes.items() if filters[0](change, os.path.abspath(name))}
    assert counted == {"part", "gone", ".gitignore", "notes.txt"}


def test_a_folder_that_is_not_there_cannot_be_watched(run, tmp_path):
    outcome = run("check", "--watch", str(tmp_path / "none" / "a.md"))
    assert outcome.status == 2 and "cannot watch" in outcome.err
