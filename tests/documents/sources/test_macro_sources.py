"""Macros from where authors keep them, and the book of a page."""

import json
from pathlib import Path

import pytest

from derivations.documents.sources.library import Library
from derivations.documents.sources.page import Page
from derivations.read.tex.macros import expand, find_macros
from derivations.runner.discovery import read_paths
from derivations.runner.run import check_paths

USE, DEFINE = r"$$\f{x}$$", r"\newcommand{\f}[1]{\hat #1}"
SCRIPT = r"""// macros: {f: "no"}
MathJax = {tex: {macros: {g: h(1, {a: 2}), f: ['\\hat #1', 1], /* f: "no" */ }}};"""
NAMED = "    f: ['\\hat #1', 1]\n"


def last_formula(page):
    span = page.spans[-1]
    macros = find_macros("\n".join(page.macros[: span.macro_count]))
    return "".join(piece[0] for piece in expand(span.latex, macros)).strip()


def expanded(name):
    """The last formula of a page, which must be the same however the page is reached."""
    file = Path(name).resolve()
    found = {
        last_formula(page)
        for named in (Path(name), file, Path(), file.parent)
        for page in read_paths([named])
        if isinstance(page, Page) and page.path.resolve() == file
    }
    [formula] = found
    return formula


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": kind, "source": source} for kind, source in cells]})


SITES = {
    "jupyter book": {"_config.yml": "sphinx:\n config:\n  mathjax3_config:\n   macros:\n" + NAMED},
    "its scripts": {"_toc.yml": "root: docs/page", "_static/tex.js": SCRIPT},
    "myst": {"myst.yml": "project:\n math:\n  '\\f': {macro: '\\hat #1'}"},
    "quarto text": {"_quarto.yml": f"format:\n html:\n  include-in-header:\n   - text: '{DEFINE}'"},
    "quarto file": {"_quarto.yml": "include-before-body: {file: inc/m.html}", "inc/m.html": f"${DEFINE}$"},
    "quarto style": {"_quarto.yml": r"header-includes: \usepackage{inc/m}", "inc/m.sty": DEFINE},
    "web before print": {"_quarto.yml": f"html: {{a: '{DEFINE}'}}\npdf: {{a: '\\def\\f{{no}}'}}"},
    "sphinx": {"conf.py": "raise SystemExit\nm = {}\nm['f'] = [r'\\hat #1', 1]\nc = dict(tex={'macros': m})"},
    "sphinx preamble": {"conf.py": f"p = ''\np += r'{DEFINE}'\nlatex_elements = {{'preamble': p}}"},
    "sphinx file": {"conf.py": "for line in open('inc/m.tex'): pass", "inc/m.tex": DEFINE},
    "sphinx template": {"conf.py": "templates_path = ['t']", "t/a.html": f"{{% block a %}}{DEFINE}"},
    "mkdocs": {"mkdocs.yml": "a: !!python/name:os.x\nextra_javascript: [js/m.js]", "docs/js/m.js": SCRIPT},
    "jekyll": {"_config.yml": "", "_includes/head.html": f"<script>{SCRIPT}</script><!-- \\def\\f{{no}} -->"},
    "katex": {"_layouts/a.html": r'<script>f({"macros": {"\\f": String.raw`\hat #1`}})</script>'},
    "bookdown": {"_output.yml": "pdf_book:\n includes:\n  in_header: inc/m.tex", "inc/m.tex": DEFINE},
}


@pytest.mark.parametrize("site", SITES)
def test_the_macros_of_a_site(project, site):
    project(SITES[site] | {"docs/page.md": USE})
    assert expanded("docs/page.md") == r"\hat x"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"---\nmath:\n  '\\f': '\\hat #1'\n---\n{USE}"),
        ("a.qmd", f"---\ninclude-in-header: inc/m.tex\n---\n{USE}"),
        ("a.md", f"<script>{SCRIPT}</script>\n\n{USE}"),
        ("a.md", f"{{% include inc/m.tex %}}\n\n{USE}"),
        ("a.md", f'--8<-- "inc/m.tex"\n\n{USE}'),
        ("a.Rmd", f"```{{r child='inc/m.tex'}}\n```\n\n{USE}"),
        ("a.rst", f".. raw:: html\n\n   ${DEFINE}$\n\n:math:`\\f{{x}}`"),
        ("a.ipynb", notebook(("raw", "---\ninclude-in-header: inc/m.tex\n---"), ("markdown", USE))),
        ("a.ipynb", notebook(("code", f"%%javascript\n{SCRIPT}"), ("markdown", USE))),
        ("a.ipynb", notebook(("code", f"display(Latex(r'${DEFINE}$'))"), ("markdown", USE))),
    ],
    ids=range(10),
)
def test_the_macros_of_a_header(project, name, text):
    project({name: text, "inc/m.tex": DEFINE})
    assert expanded(name) == r"\hat x"


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
BROKEN = {
    "syntax": {"_quarto.yml": "a: [", "conf.py": "def (", "mkdocs.yml": "\0", "myst.yml": "[" * 2000},
    "types": {"_toc.yml": "root: [1]\nglob: '**x'", "mkdocs.yml": "[]", "myst.yml": "macros: {f: [[]]}"},
    "aliases": {"_config.yml": BOMB, "conf.py": "a = 'x'\nb = [a]\n" + "a += a\nb = [b, b]\n" * 60},
    "circle": {"_quarto.yml": "metadata-files: [_quarto.yml]", "_toc.yml": "root: &a [*a]"},
    "numbers": {"conf.py": "macros = {0xN: 1, 'g': ['a', 0xN]}".replace("N", "f" * 5000)},
    "pages outside": {"mkdocs.yml": "docs_dir: ..\nnav: ['*.md', project/docs/page.md]", "../m.md": DEFINE},
    "brace": {"_config.yml": "macros: {f: '{'}"},
    "outside": {"_quarto.yml": "include-in-header: ../m.tex", "../m.tex": DEFINE},
    "layouts that differ": {"_layouts/a.html": DEFINE, "_layouts/b.html": r"\def\f{no}"},
}


@pytest.mark.parametrize("site", BROKEN)
def test_a_configuration_that_gives_nothing_costs_nothing(project, site):
    project(BROKEN[site] | {"docs/page.md": USE})
    assert expanded("docs/page.md") == r"\f{x}"


CONTENTS = {
    "_toc.yml": "root: z\nchapters:\n- file: b/m\n  sections:\n  - glob: a*",
    "myst.yml": "project:\n toc:\n - file: z.md\n - children: [{file: b/m.md}, {file: a.md}]",
    "_quarto.yml": "book:\n chapters: [z.md, {part: A, chapters: [b/m.md]}]\n appendices: [a.md]",
    "mkdocs.yml": "docs_dir: .\nnav: [z.md, {Part: [{M: b/m.md}]}, a.md]",
    "_bookdown.yml": "rmd_files: [z.md, b/m.md, a.md]",
    "conf.py": "root_doc = 'z'",
}


@pytest.mark.parametrize("name", CONTENTS)
def test_macros_reach_the_later_pages_of_a_table_of_contents(project, name):
    tree = "```{toctree}\n:hidden:\n\nTitle <b/m>\n/a\n```\n"
    project({name: CONTENTS[name], "z.md": tree + USE, "b/m.md": f"${DEFINE}$", "a.md": USE})
    assert (expanded("z.md"), expanded("a.md")) == (r"\f{x}", r"\hat x")
    book = Library(Path()).book(Path("a.md"))
    assert [page.name for page in book.pages] == ["z.md", "m.md", "a.md"]
    assert book.before(book.pages[1]) == book.pages[:1]


def test_a_toctree_is_followed_depth_first(project):
    tree = ".. toctree::\n   :glob:\n\n   {}\n\nindex\n".format
    project({"conf.py": "", "index.rst": tree("p/z\n   a"), "p/z.rst": tree("*"), "p/b.rst": "", "a.rst": ""})
    assert [page.stem for page in Library(Path()).book(Path("a.rst")).pages] == ["index", "z", "b", "a"]


def test_a_saved_meaning_crosses_pages(project):
    first = r"$\def\g{1} \let\f\g \def\g{2}$"
    project({"_toc.yml": "root: a\nchapters: [file: b]", "a.md": first, "b.md": r"$$\f + \g$$"})
    assert expanded("b.md") == "1 + 2"


@pytest.mark.parametrize("suffix", [".md", ".tex"])
def test_a_folder_lends_what_is_missing_and_undisputed(project, suffix):
    own = r"$\def\own{1}$ $$\f{x} \own \both \vec{x}$$"
    others = {"b": rf"${DEFINE} \def\own{{2}} \def\both{{1}} \def\vec{{3}}$", "c": r"$\def\both{2}$"}
    project({name + suffix: text for name, text in (others | {"a": own, "sub/d": USE}).items()})
    assert expanded("a" + suffix) == r"\hat x 1 \both \vec{x}"
    assert expanded("sub/d" + suffix) == r"\f{x}"
    book = Library(Path()).book(Path("c" + suffix))
    assert (len(book.pages), book.before(book.pages[-1])) == (3, ())


def test_a_folder_lends_its_displays(project):
    preamble = r"\def\be{\begin{equation}}\def\ee{\end{equation}}"
    project({"macros.sty": preamble, "a.tex": r"\be x \ee"})
    assert expanded("a.tex") == "x"


def test_an_included_file_has_the_macros_of_its_page(project):
    include = "\n\n```{include} parts/p.md\n```\n\n"
    project({"a.md": rf"${DEFINE}${include}$\def\f{{late}}$", "parts/p.md": USE})
    assert expanded("parts/p.md") == r"\hat x"
    project({"b.md": rf"$\def\f{{other}}${include}"})
    assert expanded("parts/p.md") == r"\f{x}"


@pytest.mark.parametrize(
    "preamble",
    [
        r"\def\top{inc}\newcommand*{\dir}{\top/}\providecommand{\dir}{no}\input{\dir m}",
        r"\def\file{inc/m}\input\file",
        r"\InputIfFileExists{inc/m}{}{}",
        r"\newcommand{\load}[1]{\input{inc/#1}}\load{m}",
        r"\newif\ifweb\webtrue\ifweb\input{inc/m}\else\def\f{no}\fi",
        r"\input{inc/m}\newif\ifweb\ifweb\def\f{no}\fi",
    ],
)
def test_a_preamble_behind_macros_and_switches(project, preamble):
    main = r"\documentclass{book}" + preamble + r"\input{text/a}"
    project({"main.tex": main, "other.tex": r"\documentclass{book}", "inc/m.tex": DEFINE, "text/a.tex": USE})
    assert expanded("text/a.tex") == r"\hat x"


def test_main_files_may_share_their_class(project):
    main = "\\input{head}\n\\begin{document}\\input{z}\\input{a}"
    project({"head.tex": r"\documentclass{book}" + DEFINE, "n/main.tex": main, "n/a.tex": USE, "n/z.tex": ""})
    assert expanded("n/a.tex") == r"\hat x"
    assert [page.stem for page in Library(Path()).book(Path("n/a.tex")).pages] == ["main", "head", "z", "a"]


def test_a_chapter_that_can_stand_alone_belongs_to_its_book(project):
    chapter = r"\ifdefined\whole\else\documentclass{article}\fi" + USE
    project({"main.tex": r"\documentclass{book}" + DEFINE + r"\input{one}", "one.tex": chapter})
    assert expanded("one.tex") == r"\hat x"


def test_the_cache_follows_the_macros_that_a_page_uses(project, tmp_path, monkeypatch):
    monkeypatch.setenv("DERIVATIONS_CACHE_DIR", str(tmp_path / "cache"))

    def verdict(macros):
        project({"_config.yml": f"macros: {{{macros}}}", "a.md": r"$$(1 + 1)^2 = \n$$"})
        [file] = check_paths([Path("a.md")], jobs=1)
        return str(file.steps[0].decision.verdict)

    assert verdict("n: 4") == "proved"
    with monkeypatch.context() as patch:
        patch.delattr("derivations.runner.pages.judge_page")
        assert verdict("n: 4, unused: 1") == "proved"
    assert verdict("n: 5") == "refuted"


def test_a_remainder_in_code_starts_no_comment(project):
    project({"a.tex": "\\[ #a[j%n]# = b% a comment\n\\]"})
    assert expanded("a.tex") == r"#a[j \bmod n]# = b"


@pytest.mark.parametrize(("package", "inside"), [("braket", "a"), ("amsmath, physics", "a|a")])
def test_the_package_says_what_a_bracket_is(project, package, inside):
    project({"a.tex": rf"\documentclass{{book}}\usepackage{{{package}}} $$\braket{{a}}$$"})
    assert expanded("a.tex").replace(" ", "") == rf"\langle{inside}\rangle"


def test_a_stray_configuration_above_opens_no_file_to_an_include(project):
    project({"../conf.py": "", "../other.rst": ":math:`a`", "page.rst": ".. include:: ../other.rst\n"})
    [page] = read_paths([Path("page.rst")])
    assert "not a file inside" in page.omissions[0].message


@pytest.mark.parametrize(("others", "formula"), [((), r"\hat x"), (("old/notes.sty",), r"\f{x}")])
def test_a_package_elsewhere_in_the_project_is_found_unless_its_name_is_shared(project, others, formula):
    main = r"\documentclass{article} \usepackage{notes} \begin{document}" + USE + r"\end{document}"
    project(
        {".git/HEAD": "", "year/course/main.tex": main}
        | dict.fromkeys(["tex/own/notes.sty", *others], DEFINE)
    )
    assert last_formula(read_paths([Path("year/course/main.tex")])[0]) == formula
