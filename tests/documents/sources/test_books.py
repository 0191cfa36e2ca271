"""Pages within a project: its settings, its LaTeX main file, and the search of its folders."""

from pathlib import Path

import pytest

from derivations.documents.sources.library import Library, read_page
from derivations.errors import DerivationsError
from derivations.runner.discovery import find_documents

MAIN = r"""\documentclass{book}
\usepackage{amsmath, % installed
  style/notation}
\input macros
% assume: T > 0
\begin{document}
\include{parts/one}
% \include{parts/draft}
\renewcommand{\x}{y}
\input{parts/two.tex}
\end{document}
"""
BOOK = {
    "main.tex": MAIN,
    "style/notation.sty": r"\def\my@own{1} \DeclareMathOperator{\tr}{tr}",
    "macros.tex": r"\newcommand{\x}{x}",
    "parts/one.tex": "% assume: a > 0\n$a$",
    "parts/two.tex": "$b$",
    "parts/draft.tex": "$c$",
}
PREAMBLE = (r"\DeclareMathOperator{\tr}{tr}", r"\newcommand{\x}{x}")


@pytest.fixture
def project(tmp_path, monkeypatch):
    def write(files):
        for name, text in files.items():
            path = tmp_path / "project" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        monkeypatch.chdir(tmp_path / "project")

    return write


def test_a_main_file_brings_its_chapters(project):
    project(BOOK)
    pages = Library(Path()).pages(Path("main.tex"))
    assert [page.path.as_posix() for page in pages] == [
        "main.tex",
        "macros.tex",
        "parts/one.tex",
        "parts/two.tex",
    ]
    assert not any(page.omissions for page in pages)


def test_a_lone_chapter_has_the_macros_in_force_where_it_is_included(project):
    project(BOOK)
    one, two = read_page(Path("parts/one.tex")), read_page(Path("parts/two.tex"))
    assert one.macros == PREAMBLE
    assert two.macros == (*PREAMBLE, r"\renewcommand{\x}{y}")
    assert [it.latex for it in one.assumptions] == ["T > 0", "a > 0"]
    assert [it.latex for it in two.assumptions] == ["T > 0"]


def test_a_chapter_that_is_left_out_belongs_to_the_only_book(project):
    project(BOOK | {"pyproject.toml": ""})
    assert read_page(Path("parts/draft.tex")).macros[:2] == PREAMBLE
    project({"other.tex": r"\documentclass{article}"})
    assert read_page(Path("parts/draft.tex")).macros == ()


def test_a_chapter_may_name_its_main_file(project):
    main = r"\documentclass{book}\def\x{1}\input{../text/one}"
    project({"pyproject.toml": "", "build/book.tex": main, "text/one.tex": "% !TEX root = ../build/book.tex"})
    assert read_page(Path("text/one.tex")).macros == (r"\def\x{1}",)


@pytest.mark.parametrize(
    "name", ["../outside", "link", "notes.txt", "missing", "a" * 5000], ids=lambda it: it[:10]
)
def test_input_reads_only_tex_sources_inside_the_project(project, name):
    project({"main.tex": rf"\input{{{name}}} $a$", "../outside.tex": r"\def\x{1}", "notes.txt": r"\def\x{1}"})
    Path("link.tex").symlink_to("../outside.tex")
    [page] = Library(Path()).pages(Path("main.tex"))
    assert (page.macros, len(page.spans)) == ((), 1)
    assert "not a TeX source inside the project" in page.omissions[0].message


def test_cyclic_input(project):
    project({"a.tex": r"\input{b} $a$", "b.tex": r"\input{a} $b$"})
    first, second = Library(Path()).pages(Path("a.tex"))
    assert (first.spans[0].latex, second.spans[0].latex) == ("a", "b")
    assert "includes itself" in second.omissions[0].message


def test_deep_and_doubling_input(project):
    project({f"{n}.tex": rf"\input{{{n + 1}}}" * 2 for n in range(100)})
    pages = Library(Path()).pages(Path("0.tex"))
    assert len(pages) == 31
    assert "more than 30 deep" in pages[-1].omissions[0].message


@pytest.mark.parametrize(
    "macros", ['["notation.tex"]', r"'\newcommand{\sq}[1]{#1^2}'", "{ sq = '#1^2' }", r"{ '\sq' = '#1^2' }"]
)
def test_shared_macros_and_premises(project, macros):
    settings = f"[tool.derivations]\nmacros = {macros}\nassume = ['T > 0']"
    project({"pyproject.toml": settings, "notation.tex": r"\newcommand{\sq}[1]{#1^2}", "part/page.md": "$a$"})
    page = read_page(Path("part/page.md"))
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
    with pytest.raises(DerivationsError, match=message):
        read_page(Path("page.md"))


def test_a_folder_is_searched_for_documents_only(project):
    skipped = (
        "run.py .hidden/a.md _build/a.md env/pyvenv.cfg env/a.md drafts/a.md b/old-a.md b/c/a.tex ../out.md"
    )
    settings = "[tool.derivations]\nexclude = ['drafts', 'old-*', 'b/c/*.tex']"
    project(
        dict.fromkeys(["z.md", "b/a.rst", "b/c/a.ipynb", *skipped.split()], "") | {"pyproject.toml": settings}
    )
    Path("link.md").symlink_to("../out.md")
    found = find_documents([Path(), Path("z.md"), Path("drafts/a.md"), Path("run.py")])
    assert [path.as_posix() for path in found] == ["z.md", "b/a.rst", "b/c/a.ipynb", "drafts/a.md", "run.py"]
