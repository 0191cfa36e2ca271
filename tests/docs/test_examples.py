"""The examples of the README, the manual and the docstrings do what they say.

Those that need a project of their own, in `pytest.md` and `sphinx.md`, run with the plugin's and the
extension's tests.
"""

import doctest
import re
import shlex
from importlib import import_module
from pathlib import Path

import pytest

from derivations.cli import main

ROOT = Path(__file__).parents[2]
PAGES = {page.name: page.read_text("utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def blocks(page, *languages):
    """The language and the text of each fenced block in one of `languages`."""
    fences = re.findall(r"^(`{3,})(\S*)\n(.*?)^\1$", PAGES[page], re.M | re.S)
    return [(language, text) for _, language, text in fences if language in languages]


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run a command line in an empty project that has `files`. Gives its status and its output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DERIVATIONS_CACHE_DIR", str(tmp_path / ".cache"))

    def run(line, files=()):
        for name in files:
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(files[name], "utf-8")
        try:
            status = main(shlex.split(line)[1:])
        except SystemExit as exit:
            status = exit.code
        return status, capsys.readouterr().out

    return run


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python", "pycon")])
def test_the_python_of_a_page_runs(page):
    namespace = {}
    for language, text in blocks(page, "python", "pycon"):
        if language == "python":
            exec(text, namespace)
        else:
            example = doctest.DocTestParser().get_doctest(text, namespace, page, page, 0)
            failed, attempted = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(example)
            assert failed == 0 < attempted
    for name in [name for name in namespace if name.startswith("test_")]:
        namespace[name]()


CHECKED_PAGES = re.findall(r"```markdown\n([^`]*)```\n\n```text\n([^`]*)```", PAGES["documents.md"])


@pytest.mark.parametrize(("notes", "shown"), CHECKED_PAGES, ids=range(len(CHECKED_PAGES)))
def test_check_prints_what_the_tutorial_shows(command, notes, shown):
    _, output = command("derivations check --verbose notes.md", {"notes.md": notes})
    assert [line for line in shown.splitlines() if line not in output.splitlines()] == []


def test_the_claim_of_the_command_line_s_page_is_proved(command):
    [(_, line)] = blocks("command-line.md", "sh")
    status, output = command(line)
    assert status == 0 and output.startswith("proved")


def test_the_settings_of_the_command_line_s_page_apply(command):
    [(_, settings)] = blocks("command-line.md", "toml")
    files = {
        "pyproject.toml": settings,
        "notation.tex": r"\newcommand{\half}{\frac{1}{2}}",
        "notes.md": r"For $x \in \R$, $$ \half x (s_{ij} + s_{ji}) = x s_{ij} $$",
        "drafts/wrong.md": "$$ 2 + 2 = 5 $$",
    }
    status, output = command("derivations check --strict", files)
    assert status == 0 and "1 proved, 0 refuted" in output


@pytest.mark.parametrize("name", ["check", "prove", "site", "demo"])
def test_every_option_is_in_the_manual(command, name):
    _, usage = command(f"derivations {name} --help")
    options = set(re.findall(r"--[a-z-]+", usage)) - {"--help"}
    assert options and options <= set(re.findall(r"--[a-z-]+", PAGES["command-line.md"]))


WITH_EXAMPLES = [
    ".".join(source.relative_to(ROOT).with_suffix("").parts)
    for source in sorted(ROOT.glob("derivations/**/*.py"))
    if re.search(r"^ +>>> ", source.read_text("utf-8"), re.M)
]


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_the_examples_of_a_docstring_run(module):
    failed, attempted = doctest.testmod(import_module(module))
    assert failed == 0 < attempted


def test_the_readme_shows_the_output_of_the_first_tutorial():
    [(_, session)] = blocks("README.md", "console")
    _, output = session.split("\n", 1)
    assert any(text.startswith(output) for _, text in blocks("documents.md", "text"))
