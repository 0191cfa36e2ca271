"""Pages within a project: its LaTeX main file, and the files that a page includes."""

from pathlib import Path

import pytest

from derivations.documents.sources.includes import included
from derivations.documents.sources.library import Library
from derivations.runner.discovery import read_paths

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


def read_page(path):
    return read_paths([path])[0]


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


def shown(name):
    """The formulas that a page shows through its includes."""
    parts = included(read_page(Path(name)))
    return [span.latex.strip() for it in parts for span in it.page.spans if span.line in it.lines]


PARTS = ":math:`a`\n\n.. middle\n\n:math:`b`\n\n.. last\n\n:math:`c`\n"


@pytest.mark.parametrize(
    ("options", "formulas"),
    [
        ("", "abc"),
        (":start-after: .. middle", "bc"),
        (":start-after: .. middle\n   :end-before: .. last", "b"),
        (":start-line: 4\n   :end-line: 5", "b"),
        (":start-line: -1", "c"),
        (":literal:", ""),
        (":code: rst", ""),
    ],
)
def test_an_include_shows_the_part_that_it_names(project, options, formulas):
    project({"page.rst": f".. include:: part.inc\n   {options}\n", "part.inc": PARTS})
    assert shown("page.rst") == list(formulas)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("page.md", "```{include} ../part.md\n```\n"),
        ("page.md", ":::{include} /../part.md\n:::\n"),
        ("page.qmd", "{{< include ../part.md >}}\n"),
        ("page.rst", ".. include:: ../part.md\n   :parser: myst_parser.sphinx_\n"),
    ],
)
def test_the_macros_of_an_included_file_reach_the_page(project, name, text):
    project({f"docs/{name}": text, "docs/conf.py": "", "part.md": r"$\def\x{1} a$"})
    assert shown(f"docs/{name}") == ["a"]
    assert read_page(Path("docs", name)).macros == (r"\def\x{1}",)


@pytest.mark.parametrize(
    ("name", "message"),
    [("../outside.rst", "not a file inside"), ("missing", "not a file inside"), ("page.rst", "itself")],
)
def test_an_include_that_is_not_read_is_reported(project, name, message):
    project({"page.rst": f".. include:: {name}\n", "../outside.rst": PARTS})
    [page] = read_paths([Path("page.rst")])
    assert message in page.omissions[0].message


def test_deep_and_doubling_includes(project):
    project({f"{n}.rst": f".. include:: {n + 1}.rst\n" * 2 for n in range(100)})
    assert len(read_paths([Path("0.rst")])) == 31


@pytest.mark.parametrize("name", ["a.txt", "z.txt"])
def test_an_included_file_is_read_once_and_as_its_page_is(project, name):
    project({"page.rst": f".. include:: {name}\n", name: PARTS})
    assert sorted(len(page.spans) for page in read_paths([Path()])) == [0, 3]
