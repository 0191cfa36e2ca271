"""The search of a project's folders, and its settings."""

from pathlib import Path

import pytest

from derivations.runner.discovery import read_paths


@pytest.mark.parametrize(
    "macros", ['["notation.tex"]', r"'\newcommand{\sq}[1]{#1^2}'", "{ sq = '#1^2' }", r"{ '\sq' = '#1^2' }"]
)
def test_shared_macros_and_premises(project, macros):
    settings = f"[tool.derivations]\nmacros = {macros}\nassume = ['T > 0']"
    project({"pyproject.toml": settings, "notation.tex": r"\newcommand{\sq}[1]{#1^2}", "part/page.md": "$a$"})
    [page] = read_paths([Path("part/page.md")])
    assert page.macros[: page.spans[0].macro_count] == (r"\newcommand{\sq}[1]{#1^2}",)
    assert [(it.latex, it.line) for it in page.assumptions] == [("T > 0", 0)]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("asume = []", "unknown setting `asume`"),
        ("assume = [1]", "`assume` must hold strings"),
        ("macros = ['../outside.tex']", "not a file inside the project"),
        ("macros = [", "cannot read"),
    ],
)
def test_wrong_settings(project, settings, message):
    project({"pyproject.toml": f"[tool.derivations]\n{settings}", "page.md": "", "../outside.tex": ""})
    assert message in read_paths([Path("page.md")])[0].error


def test_a_folder_is_searched_for_documents_only(project):
    skipped = (
        "run.py .hidden/a.md _build/a.md env/pyvenv.cfg env/a.md drafts/a.md b/old-a.md b/c/a.tex ../out.md"
    )
    settings = "[tool.derivations]\nexclude = ['drafts', 'old-*', 'b/c/*.tex']"
    project(
        dict.fromkeys(["z.md", "b/a.rst", "b/c/a.ipynb", *skipped.split()], "") | {"pyproject.toml": settings}
    )
    Path("link.md").symlink_to("../out.md")
    found = read_paths([Path(), Path("z.md"), Path("drafts/a.md"), Path("run.py")])
    assert [getattr(it, "path", it).as_posix() for it in found] == [
        "z.md",
        "b/a.rst",
        "b/c/a.ipynb",
        "drafts/a.md",
        "run.py",
    ]


def test_what_git_ignores_is_not_searched_unless_it_is_named(project):
    ignores = {".gitignore": "out/\n*.md\n!notes.md\n!\n", "part/.gitignore": "!kept.md\n/own.tex"}
    names = "notes.md draft.md out/a.tex out/b/c.tex part/kept.md part/lost.md part/own.tex own.tex .git/HEAD"
    project(dict.fromkeys(names.split(), "") | ignores)

    def found(path):
        return [it.path.as_posix() for it in read_paths([Path(path)])]

    assert found(".") == ["notes.md", "own.tex", "part/kept.md"]
    assert found("part") == ["part/kept.md"]
    assert found("out") == ["out/a.tex", "out/b/c.tex"] and found("draft.md") == ["draft.md"]


@pytest.mark.parametrize(
    ("patterns", "kept"),
    [
        ("out/**\n!out/a.md", ["out/a.md"]),
        ("/*\n!out/", ["out/a.md", "out/deep/b.md"]),
        ("out/**/", ["out/a.md"]),
        ("*/\n!out/", ["out/a.md"]),
        ("*\n!*/\n!b.md", ["out/deep/b.md"]),
        ("a.md/", ["out/a.md", "out/deep/b.md"]),
    ],
)
def test_a_pattern_for_the_contents_of_a_folder_is_read_as_git_does(project, patterns, kept):
    project({".gitignore": patterns, "out/a.md": "", "out/deep/b.md": ""})
    assert [it.path.as_posix() for it in read_paths([Path()])] == kept
