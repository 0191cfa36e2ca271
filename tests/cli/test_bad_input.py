"""Bad input gets a quick, clear answer, costs no other step its result, and leaves no process behind."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

TRUE = "$$ (u + v)^2 = u^2 + 2uv + v^2 $$\n"
FALSE = "$$ (p + q)^2 = p^2 - 2pq + q^2 $$\n"
JSON = ("check", "--format", "json", "--timeout", "10")
INDICES = "ijklmrstabcfg"
EXCLUSIONS = "".join(
    rf"\sum_{{{index}=1, " + ", ".join(rf"{index} \ne {outer}" for outer in INDICES[:k]) + "}^n "
    for k, index in enumerate(INDICES)
    if k
)
# None of these is true.
HARD = {
    "recursive macro": r"\def\a{\a} \a + 1 = 2",
    "doubling macro": r"\def\a{\a\a} \a + 1 = 2",
    "growing argument": r"\def\a#1{\a{#1#1}} \a{x} + 1 = 2",
    "nested brackets": "(" * 10_000 + "x" + ")" * 10_000 + " + 1 = x",
    "nested braces": "{" * 10_000 + "x" + "}" * 10_000 + " + 1 = x",
    "nested fractions": r"\frac{1}{" * 3000 + "x" + "}" * 3000 + " + 1 = x",
    "long sum": "x + " * 1000 + "1 = " + "x + " * 1000 + "2",
    "tower": "10^{10^{10}} = 10^{10^{10}} + 1",
    "factorial": "(10^{9})! = 7",
    "long number": "9" * 10_000 + " + 1 = 7",
    "high power": "(a+b+c+d)^{500} = (a+b+c-d)^{500}",
    "long range": r"\sum_{i=1}^{10^{12}} \sin(i^2) = 7",
    "nested exclusions": f"{EXCLUSIONS} x_{{{INDICES[-1]}}} = {EXCLUSIONS} x_{{{INDICES[1]}}} + 1",
}


@pytest.mark.parametrize("name", HARD)
def test_a_hard_step_costs_only_itself(run, name):
    outcome = run(*JSON, files={"page.md": f"{TRUE}Expanding gives\n$$ {HARD[name]} $$\n\n{FALSE}"})
    steps = outcome.report["steps"]
    assert [step["verdict"] for step in steps if step["line"] != 3] == ["proved", "refuted"]
    [hard] = [step for step in steps if step["line"] == 3]
    assert hard["verdict"] in ("open", "refuted")
    assert not hard["timed_out"]
    assert "crashed" not in hard["reason"]
    assert "internal" not in hard["reason"]


@pytest.mark.parametrize("name", [name for name in HARD if "\\def" not in HARD[name]])
def test_a_hard_claim(run, name):
    outcome = run("prove", "--timeout", "10", HARD[name])
    assert outcome.status == 1
    assert outcome.out.startswith(("open", "refuted"))
    assert not any(word in outcome.out for word in ("timed out", "crashed", "internal"))


def test_cyclic_definitions(run):
    outcome = run("prove", "a = 1", "--assume", "a := b + 1", "--assume", "b := a + 1")
    assert (outcome.status, outcome.out[:4]) == (1, "open")
    page = "$$ a := b + 1 $$\n$$ b := a + 1 $$\n$$ 2a + 1 = 2b + 7 $$\n" + TRUE
    *_, cyclic, other = run(*JSON, files={"page.md": page}).verdicts
    assert cyclic != "proved"
    assert other == "proved"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("binary.md", bytes(range(256)), "is not a text file"),
        ("binary.tex", bytes(range(256)), "is not a text file"),
        ("broken.ipynb", '{"cells": [', "is not a valid notebook"),
    ],
    ids=lambda value: value[:12],
)
def test_an_unreadable_file_leaves_the_others_checked(run, name, content, message):
    outcome = run(*JSON, files={name: content, "empty.md": "", "page.md": FALSE})
    assert (outcome.status, outcome.verdicts) == (2, ["refuted"])
    assert outcome.err.startswith(f"{name}: error: {message}")
    assert [error["path"] for error in outcome.report["errors"]] == [name]


def test_cyclic_input(run):
    outcome = run(*JSON, "a.tex", files={"a.tex": TRUE + r"\input{b}", "b.tex": FALSE + r"\input{a}"})
    assert outcome.verdicts == ["proved", "refuted"]


def wait_for(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


SLOW_SCRIPT = """import os, pathlib, time
pathlib.Path("started").write_text(str(os.getpid()))
os.rename("started", "pid")
time.sleep(60)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="looks for the worker in /proc")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_no_worker_outlives_the_command(run, name):
    Path("slow.py").write_text(SLOW_SCRIPT)
    process = subprocess.Popen(
        [sys.executable, "-m", "derivations", "check", "slow.py"],
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_for(Path("pid").exists)
    # Ctrl-C goes to the whole group.
    (os.killpg if name == "SIGINT" else os.kill)(process.pid, getattr(signal, name))
    _, errors = process.communicate(timeout=20)
    wait_for(lambda: not is_running(Path("pid").read_text()))
    if name == "SIGINT":
        assert (process.returncode, errors) == (130, b"derivations: interrupted\n")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("corpus.txt", "a" * 5_000_001, "is larger than the limit"),
        ("weights.txt", bytes(range(256)), "is not a text file"),
    ],
    ids=["large", "binary"],
)
def test_data_in_a_folder_is_left_out_unless_it_is_named(run, name, content, message):
    outcome = run("check", files={name: content, "page.md": TRUE})
    assert outcome.status == 0 and "1 proved" in outcome.out and "1 file left out" in outcome.out
    assert f"{name}: warning: left out: it {message}" in outcome.out
    assert [(it["path"], it["line"]) for it in run(*JSON).report["unchecked"]] == [(name, None)]
    assert f"::warning file={name},title=" in run("check", "--format", "github").out
    named = run(*JSON, ".", name)
    assert (named.status, named.verdicts) == (2, ["proved"])
    assert named.err.startswith(f"{name}: error: {message}")


def test_only_the_project_s_own_settings_must_be_valid(run):
    template = "[project]\nname = {{ name }}\n"
    outcome = run("check", files={"t/pyproject.toml": template, "t/notes.md": TRUE, "page.md": TRUE})
    assert outcome.status == 0 and "2 proved" in outcome.out
    assert "pyproject.toml: warning: left out: it is not valid TOML" in outcome.out
    ours = run(*JSON, files={"t/pyproject.toml": template + "[tool.derivations]"})
    assert (ours.status, ours.verdicts) == (2, ["proved"])
    assert run("check", files={"t/pyproject.toml": "", "pyproject.toml": template}).status == 2
