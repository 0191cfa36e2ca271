import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from derivations.cli import main


@dataclass(frozen=True)
class Outcome:
    status: int
    out: str
    err: str

    @property
    def report(self):
        return json.loads(self.out)

    @property
    def verdicts(self):
        return [step["verdict"] for step in self.report["steps"]]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Write files into an empty project, and run the command there."""
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.setenv("DERIVATIONS_CACHE_DIR", str(tmp_path / "cache"))

    def run(*arguments, files=None):
        for name, content in (files or {}).items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        try:
            status = main(arguments)
        except SystemExit as exit:
            status = exit.code
        return Outcome(status, *capsys.readouterr())

    return run
