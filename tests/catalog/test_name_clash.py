"""A user's own `numeric.py` and the catalog's twins do not hide each other."""

import subprocess
import sys

import pytest

SCRIPT = """
{}
assert numeric.MINE
gradient = softmax.gradient
"""
IMPORTS = ["import numeric", "from derivations.catalog import softmax"]


def run(folder, *arguments):
    (folder / "numeric.py").write_text("MINE = True\n")
    done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("imports", [IMPORTS, IMPORTS[::-1]])
def test_a_script_gets_both(tmp_path, imports):
    (tmp_path / "script.py").write_text(SCRIPT.format("\n".join(imports)))
    assert "proved" in run(tmp_path, "-m", "derivations", "check", "script.py", "--jobs", "1")


def test_the_whole_catalog_loads_and_leaves_the_name_free(tmp_path):
    code = "from derivations import catalog; catalog.chapters(); import numeric; print(numeric.MINE)"
    assert run(tmp_path, "-c", code) == "True\n"
