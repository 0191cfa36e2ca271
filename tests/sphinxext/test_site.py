import json
import os
import re
import shutil
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup

from derivations import catalog
from derivations.documents.step import Fix
from derivations.errors import DerivationsError
from derivations.runner.run import check_paths
from derivations.sphinxext.site import build, build_demo, build_site
from derivations.sphinxext.site.publish import MANIFEST, publish

NOTES = r"""---
title: Sums of $x_i$
---
$\newcommand{\total}{\sum_{i=1}^n}$
Let

$$ m := \frac{1}{n} \total x_i \label{eq:mean} $$

## Deviations

- By \eqref{eq:mean} and [the chapter](chapter.tex),
  $$
  \begin{aligned}
  \total (x_i - m) &= \total x_i
  \\ &\quad - n m \\
  &= 0
  \end{aligned}
  $$
- and **also** $(a + b)^2 = (a + b)(a + b) = a^2 - 2ab + b^2$.

<!-- assume: c = 0 -->
$$ (u + c)^2 = u^2 + c u $$

![A dot](dot.svg)
"""
CHAPTER = r"""\documentclass{article}
\newcommand{\sq}[1]{{#1}^2}
\begin{document}
\section{Squares} % a remark
\newcommand{\unused}{x}
An \emph{easy} case of 50\% --- see \eqref{sq}:
\begin{align}
  \sq{(p - q)} &= (p - q)(p - q) \label{sq} \\
  &= p^2 - 2pq + q^2 \nonumber
\end{align}
\end{document}
"""
MANUAL = "Rest\n====\n\nPart\n----\n\n.. a remark\n\n.. math:: 2(r + s) = 2r + 2s\n"
SCRIPT = (
    "from derivations import Derivation\nd = Derivation('<b>Bold</b>')\nd.claim('a + a = 2a', label='<i>')"
)
HOSTILE = r"""# <script>document.title = "ran"</script> `code`

<img src="x" onerror="document.title = 'ran'"> [click](javascript:document.title='ran')
[again](JaVaScRiPt&#58;void(0)) <javascript:void(0)> ![outside](../secret.svg) ![far](https://example.invalid/a.png)

```{raw} html
<script>document.title = "ran"</script>
```

```{include} ../secret.svg
```

.. raw:: html

   <marquee>raw</marquee>

$$ \href{javascript:void(0)}{a} + \require{html}\style{color:red}{b} + \class{planted}{c} $$

$$ \mmlToken{mi}[href="javascript:void(0)", class="planted"]{d} $$

$$ x + x = 2x \tag{<marquee>} $$

$$ y + y = 2y \label{"><marquee>} $$

[a formula in an address](a$z+z=2z=z+z$)
"""
HOSTILE_NAME = '<marquee onstart="x"> `a` *b*\n.. raw:: html.md' if os.name == "posix" else "`a` & b.md"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="4"/></svg>'


def soup(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    top = tmp_path_factory.mktemp("site")
    book = top / "book"
    book.mkdir()
    files = {
        "notes.md": NOTES,
        "chapter.tex": CHAPTER,
        "index.rst": MANUAL,
        "proofs.py": SCRIPT,
        "dot.svg": SVG,
    }
    for name, text in (
        files | {HOSTILE_NAME: HOSTILE, "broken.ipynb": "{", "../secret.svg": "SECRET"}
    ).items():
        (book / name).write_text(text, encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DERIVATIONS_CACHE_DIR", str(top / "cache"))
        return build_site([book, book / "proofs.py"], top / "out")


@pytest.fixture(scope="module")
def hostile(site):
    (link,) = (link for link in soup(site.index).select(".dv-pages a") if "script" in link.text)
    return site.index.with_name(link["href"])


def article(site, name):
    return soup(site.index.with_name(f"{name}.html")).article


def test_each_verdict_stands_under_its_row(site):
    page = article(site, "notes")
    bands = [
        (line.select_one(".dv-formula").text, line.select_one(".dv-badge").text)
        for line in page.select("li .dv-line")
    ]
    assert [verdict for _, verdict in bands] == ["proved", "proved", "proved", "refuted"]
    assert "- n m" in bands[0][0] and "= 0" not in bands[0][0] and "= 0" in bands[1][0]
    for block in page.select(".dv-copyable"):
        block.decompose()
    assert (
        r"\total" not in page.text
        and "title:" not in page.text
        and "assume" not in page.text.replace("assumed", "")
    )
    assert re.fullmatch("Sums of x(_i|ᵢ)¶", page.h1.text) and page.h2.text.startswith("Deviations")
    assert page.img["src"].startswith("data:image/svg+xml")


def test_premises_and_references_link_to_where_they_are_stated(site):
    page = article(site, "notes")
    stated = {link.text: page.find(id=link["href"][1:]).text for link in page.select(".dv-uses a")}
    assert "m :=" in stated.pop("(1)")
    assert ["c = 0" in text for text in stated.values()] == [True]
    assert [link["href"] for link in page.select("ul > li > p > a")] == ["#eq-mean", "chapter.html"]


def test_latex_and_rest_pages_read_as_prose(site):
    chapter = article(site, "chapter")
    assert chapter.h1.text.startswith("Squares") and chapter.em.text == "easy"
    assert "case of 50% — see (1):" in chapter.text
    assert not any(word in chapter.text for word in ("remark", "documentclass", "unused", "nonumber", r"\sq"))
    assert len(chapter.select(".dv-line.dv-proved")) == 2
    rest = article(site, "index-2")
    assert rest.h2.text.startswith("Part") and "remark" not in rest.text and rest.select(".dv-line.dv-proved")


def test_the_overview_and_the_failures(site):
    rows = {row.a["href"]: row for row in soup(site.index).select(".dv-pages tbody tr")}
    assert len(rows) == 6
    sidebar = soup(site.index.with_name("notes.html")).select_one(".sidebar-tree")
    assert [link["href"] for link in sidebar.select("a")] == list(rows)
    assert sidebar.select_one(".current-page a")["href"] == "notes.html"
    assert {name for name, row in rows.items() if row.select(".dv-fails")} == {"notes.html", "broken.html"}
    assert (
        sum(int(row.select("td")[1].text.replace("–", "0")) for row in rows.values()) == site.counts["proved"]
    )
    assert site.counts["refuted"] == 1
    assert len(site.failures) == 2 and any("notes.md:19: refuted" in failure for failure in site.failures)


def test_markup_in_pages_names_and_labels_stays_text(site, hostile):
    page = soup(hostile).article
    assert not page.select("script, img, marquee") and not page.select(
        "a[href]:not([href^='#'], [href^='https'], .dv-trail a)"
    )
    for text in (
        '<script>document.title = "ran"</script>',
        "{include} ../secret.svg",
        "(<marquee>)",
        HOSTILE_NAME,
    ):
        assert text in page.text
    assert "<b>Bold</b>" in article(site, "proofs").text and "(<i>)" in article(site, "proofs").text
    for path in site.index.parent.glob("*.html"):
        assert not soup(path).select("marquee, [onerror], [onstart]")
        assert not any('"ran"' in script.text for script in soup(path).select("script"))
        assert "SECRET" not in path.read_text("utf-8")


def test_no_page_loads_anything_from_elsewhere(site):
    for path in site.index.parent.glob("*.html"):
        for tag in soup(path).select("[src]:not([src^='data:']), link[href]"):
            assert (
                path.parent / (tag.get("src") or tag["href"]).partition("?")[0].partition("#")[0]
            ).exists()


def test_the_demo_shows_the_catalog(tmp_path, monkeypatch):
    monkeypatch.setattr(catalog, "NAMES", ("perceptron",))
    demo = build_demo(tmp_path / "demo")
    steps = [line for derivation in catalog.all_derivations() for line in derivation.steps]
    assert demo.failures == () and demo.counts.total() == len(steps)
    assert demo.counts["erratum"] == sum(line.erratum for line in steps) > 0
    page = article(demo, "perceptron")
    assert page.select(".dv-twin .dv-agrees") and page.select(".dv-figure img") and page.select(".dv-proof")


def test_a_site_inside_its_own_source_folder_is_not_checked(tmp_path):
    (tmp_path / "notes.md").write_text("$$ a + a = 2a $$")
    for _ in range(2):
        built = build_site([tmp_path], tmp_path / "out")
        assert len(soup(built.index).select(".dv-pages tbody tr")) == 1


def test_every_step_is_shown_on_a_page_of_any_shape(tmp_path):
    step = "$a + a = 2a = 2 a$"
    fences = [f"{'`' * length}{{note}}\n" for length in range(400, 2, -1)]
    pages = {
        "emphasis.md": f"{'*' * 3000}a {step} b{'*' * 3000}",
        "quotes.md": f"{'> ' * 3000}{step}",
        "fences.md": "".join(fences) + step,
        "table.md": f"# {step}\n\n| {step} |\n|---|\n\n#\n\n1.\n\n![{step}](%00)",
        "notes.md": f"{'^[' * 300}{step}{']' * 300} x[^a]\n\n{'[^a]: ' * 3000}[^a]\n\n{'<a x>' * 3000}",
        "boxes.md": "".join(f"{'    ' * depth}!!! note\n" for depth in range(300)) + f"\n{step}",
        "tabular.tex": r"\begin{tabular}{c} " * 3000 + step + r"\end{tabular}",
        "braces.tex": f"{'{' * 5000} {step} \\begin{{verbatim}}",
        "cells.ipynb": json.dumps(
            {"cells": [{"cell_type": "markdown", "source": f"\\ref{{\ud800}} {step}"}]}
        ),
        "empty.txt": "",
    }
    tree(tmp_path / "book", pages)
    built = build_site([tmp_path / "book"], tmp_path / "out")
    shown = [len(article(built, name.split(".")[0]).select(".dv-evidence .dv-proved")) for name in pages]
    assert built.failures == () and sum(shown) == built.counts["proved"] >= len(pages)


@pytest.mark.parametrize("name", ["missing.md", "empty.py", "folder"])
def test_nothing_to_show_is_an_error(tmp_path, name):
    (tmp_path / "empty.py").touch()
    (tmp_path / "folder").mkdir()
    with pytest.raises(DerivationsError, match=name):
        build_site([tmp_path / name], tmp_path / "out")
    assert not (tmp_path / "out").exists()


def tree(folder, files=None):
    """Fill the folder, if files are given, and list what it holds."""
    for name, text in (files or {}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    found = (path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in found}


def test_publishing_replaces_its_own_files_and_keeps_all_others(tmp_path):
    out = tmp_path / "out"
    tree(out, {"CNAME": "mine"})
    tree(tmp_path / "first", {"index.html": "1", "old.html": "1", "edited.html": "1"})
    publish(tmp_path / "first", out)
    tree(out, {"edited.html": "mine"})
    tree(tmp_path / "second", {"index.html": "2"})
    publish(tmp_path / "second", out)
    assert tree(out) == {"CNAME": "mine", "edited.html": "mine", "index.html": "2"}


@pytest.mark.parametrize(
    "in_the_way", ["index.html", "_static", "_static/a.css", "index.html/inner", MANIFEST]
)
def test_nothing_is_written_when_a_file_is_in_the_way(tmp_path, in_the_way):
    tree(tmp_path / "built", {"a.html": "new", "index.html": "new", "_static/a.css": "new"})
    before = tree(tmp_path / "out", {in_the_way: "mine"})
    with pytest.raises(DerivationsError, match="did not make"):
        publish(tmp_path / "built", tmp_path / "out")
    assert tree(tmp_path / "out") == before and (tmp_path / "out" / in_the_way).read_text() == "mine"


def test_links_and_the_list_of_files_cannot_lead_out_of_the_folder(tmp_path):
    built, out, other = tmp_path / "built", tmp_path / "out", tmp_path / "other"
    tree(built, {"_static/a.css": "same"})
    tree(other, {"kept": "same"})
    publish(built, out)
    listed = json.loads((out / MANIFEST).read_text())["files"]
    listed |= dict.fromkeys(["../other/kept", str(other / "kept")], listed["_static/a.css"])
    (out / MANIFEST).write_text(json.dumps({"files": listed}))
    publish(built, out)
    shutil.rmtree(out / "_static")
    (out / "_static").symlink_to(other)
    with pytest.raises(DerivationsError, match="did not make"):
        publish(built, out)
    assert tree(other) == {"kept": "same"}


def test_a_repair_is_shown_as_a_change_to_the_source(tmp_path, monkeypatch):
    def with_fix(paths, progress):
        [file] = check_paths(paths)
        return [replace(file, steps=(replace(file.steps[0], fixes=(Fix(1, 20, 1, 21, "+"),)),))]

    monkeypatch.setattr(build, "check_paths", with_fix)
    (tmp_path / "slip.md").write_text("$$ (a + b)^2 = a^2 - 2ab + b^2 $$")
    page = article(build_site([tmp_path / "slip.md"], tmp_path / "out"), "slip")
    assert [it.text for it in page.select(".dv-old, .dv-new")] == ["-", "+"]
    assert page.select(".dv-fix .dv-code")[1].text == "$$ (a + b)^2 = a^2 + 2ab + b^2 $$"
