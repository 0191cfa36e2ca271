"""Python scripts with `Derivation` objects. A script is run, and so only when it is named."""

import os
import runpy
import sys
import traceback
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from pathlib import Path

from derivations.decision import Decision, Verdict
from derivations.documents.sources.files import read_text
from derivations.documents.sources.page import Page
from derivations.documents.step import CheckedStep
from derivations.errors import DerivationsError
from derivations.runner.outcome import CheckedFile
from derivations.scripts.derivation import Derivation, Line, derivations_in


def load_script(path: Path) -> list[Derivation]:
    """Run a script, with its own folder importable, and return its derivations."""
    read_text(path)
    folder = str(path.resolve().parent)
    if folder not in sys.path:
        sys.path.insert(0, folder)
    try:
        # What the script prints must not end up inside a report.
        with redirect_stdout(sys.stderr):
            namespace = runpy.run_path(os.path.abspath(path), run_name=path.stem)
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == os.path.abspath(path)]
        where = f" at line {lines[-1]}" if lines else ""
        raise DerivationsError(f"raised {type(error).__name__}{where}: {error}") from None
    if not (found := derivations_in(namespace)):
        raise DerivationsError("has no Derivation: assign one to a variable at the top level")
    return list(found.values())


def check_script(
    path: Path, skip: Mapping[str, Decision], starting: Callable[[str], None]
) -> list[CheckedFile]:
    """One record for each file in which the script's steps are written: it may import a derivation."""
    script = os.path.abspath(path)
    lines: dict[str, dict[str, Line]] = {script: {}}
    for number, derivation in enumerate(load_script(path), 1):
        for line in derivation.checks:
            written_in = os.path.abspath(line.path) if os.path.isfile(line.path) else script
            lines.setdefault(written_in, {})[f"{number}.{line.id}"] = line
    with redirect_stdout(sys.stderr):
        return [
            _check_lines(path if file == script else Path(file), its_lines, skip, starting)
            for file, its_lines in lines.items()
        ]


def _check_lines(
    path: Path, lines: Mapping[str, Line], skip: Mapping[str, Decision], starting: Callable[[str], None]
) -> CheckedFile:
    steps, failures, marks = [], {}, {}
    for id, line in lines.items():
        starting(id)
        decision = skip.get(id) or (
            line.result.decision if line.result is not None else Decision(Verdict.GIVEN)
        )
        if failure := decision.reason if id in skip else line.failure:
            failures[id] = failure
        if line.erratum or line.test_only:
            marks[id] = "erratum" if line.erratum else "test-only"
        at, label = line.lineno, line.label or ""
        steps.append(
            CheckedStep(id, 0, at, at, 0, line.statement, decision, label=label, title=label and f"({label})")
        )
    return CheckedFile(path, Page(path, "python", read_text(path), ()), tuple(steps), "", failures, marks)
