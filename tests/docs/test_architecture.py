"""The worked examples of `architecture.md`, added to a copy of the package as their comments say."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import derivations

PAGE = (Path(__file__).parents[2] / "docs" / "architecture.md").read_text("utf-8")
DECIDE = "import sys, derivations; print(*(derivations.verify(claim).verdict for claim in sys.argv[1:]))"


def test_new_files_alone_add_a_notation_and_a_theory(tmp_path):
    shutil.copytree(Path(derivations.__file__).parent, tmp_path / "derivations")
    for path, source in re.findall(r"```py\n# (\S+)\n(.*?)```", PAGE, re.S):
        (tmp_path / path).write_text(source, "utf-8")
    verdicts, claims = zip(*re.findall(r"^(proved|refuted): (.*)", PAGE, re.M), strict=True)
    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    run = subprocess.run(
        [sys.executable, "-c", DECIDE, *claims], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert tuple(run.stdout.split()) == verdicts, run.stderr
