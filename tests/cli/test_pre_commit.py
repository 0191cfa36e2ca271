import os
import shutil
import subprocess
import sys
from pathlib import Path

HOOKS = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"
GIT = ["git", "-c", "user.name=Author", "-c", "user.email=author@example.org"]


def test_the_hook_stops_a_commit_with_a_refuted_step(tmp_path):
    environment = os.environ | {
        "PRE_COMMIT_HOME": str(tmp_path / "store"),
        "DERIVATIONS_CACHE_DIR": str(tmp_path / "cache"),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
    }

    def run(folder, *command):
        return subprocess.run(command, cwd=tmp_path / folder, env=environment, capture_output=True, text=True)

    def commit(folder):
        run(folder, *GIT, "add", ".")
        return run(folder, *GIT, "commit", "-m", "Write")

    for folder in ("hooks", "book"):
        run(".", *GIT, "init", folder)
    shutil.copy(HOOKS, tmp_path / "hooks")
    commit("hooks")
    revision = run("hooks", *GIT, "rev-parse", "HEAD").stdout.strip()
    # The installed command stands in for an environment of the hook's own, which would need the network.
    hook = "{id: derivations, language: system}"
    configuration = f"repos: [{{repo: '{tmp_path / 'hooks'}', rev: '{revision}', hooks: [{hook}]}}]"
    (tmp_path / "book" / ".pre-commit-config.yaml").write_text(configuration)
    run("book", sys.executable, "-m", "pre_commit", "install")

    (tmp_path / "book" / "notes.md").write_text("$$ (a + b)^2 = a^2 - 2ab + b^2 $$")
    refused = commit("book")
    assert refused.returncode == 1 and "notes.md:1: refuted" in refused.stderr
    (tmp_path / "book" / "notes.md").write_text("$$ (a + b)^2 = a^2 + 2ab + b^2 $$")
    assert commit("book").returncode == 0
