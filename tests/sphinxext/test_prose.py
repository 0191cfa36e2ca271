"""What a site keeps of a page's prose, and how its pages refer to one another."""

import pytest
from bs4 import BeautifulSoup

from derivations.sphinxext.site import build_site

BOOK = {
    "P/first.md": r"""# First

One<br>two, `<br>` and a note.[^why] See [the next](/P/second#far-down), [its page](second.html),
<a href="https://example.org/a" onclick="x()">the web</a>, [elsewhere](/D/absent), @sec-far and \eqref{eq:sq}.

<div style="color: red">
Inside. Again[^why] and inline.^[Short *one*.]
</div>

::: {#thm-twice .wide}
Twice $u + u = 2u = u \cdot 2$.
:::

!!! note "Indented"

    Not code.

[^why]: Because $v + v = 2v = v \cdot 2$.
[^unused]: Never mentioned, yet $w + w = 2w = w \cdot 2$.
""",
    "P/second.md": r"""```{index} unseen
```

# Second

```{note}
:class: wide
Back to {doc}`the start <first>`.
```

## Far down {#sec-far}

$$ (c + 1)^2 = c^2 + 2c + 1 \label{eq:sq} $$

By @thm-twice.
""",
    "third.tex": r"""\section{Second}\label{sec:own}
A note.\footnote{With \emph{style}.} See \href{https://example.org/a_b}{this}, \url{https://example.org/c},
\href{javascript:void(0)}{that} and \ref{sec:own}.\\ Below.
\begin{tabular}{|l|p{2cm}|} \hline Name & Value \\ \hline \multicolumn{2}{c}{both} \\ a|b & $x$ \end{tabular}
\begin{align} y + y &= 2y \intertext{and \emph{so} $y$ doubles:} &= y \cdot 2 \end{align}
""",
    "fourth.rst": "Fourth\n======\n\n.. math:: (a + b)^2 = a^2 - 2ab + b^2\n\n"
    "A note [#a]_.\n\n.. [#a] In\n   reST.\n",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    top = tmp_path_factory.mktemp("prose")
    (top / "P").mkdir()
    for name, text in BOOK.items():
        (top / name).write_text(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DERIVATIONS_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        return build_site([top], top / "out")


def article(site, name):
    return BeautifulSoup(site.index.with_name(f"{name}.html").read_text("utf-8"), "html.parser").article


def links(page):
    return {link.text: link["href"] for link in page.select("section > p:not(.dv-trail) > a")}


def test_links_and_references_reach_the_web_and_the_other_pages(site):
    first, second = article(site, "p-first"), article(site, "p-second")
    assert links(first) == {
        "the next": "p-second.html#far-down",
        "its page": "p-second.html",
        "the web": "https://example.org/a",
        "Far down": "p-second.html#far-down",
        "(1) of “Second”": "p-second.html#eq-sq",
    }
    assert second.find(id="far-down") and second.find(id="eq-sq")
    assert list(links(second).values()) == ["p-first.html#thm-twice"] and first.find(id="thm-twice")
    assert second.select_one(".dv-box a")["href"] == "p-first.html"
    assert second.select_one(".dv-box").text.split() == ["Note", "Back", "to", "the", "start."]
    assert "unseen" not in second.text
    assert first.abbr.text == "elsewhere" and first.abbr["title"].endswith("/D/absent")
    assert links(article(site, "third")) == {
        "this": "https://example.org/a_b",
        "https://example.org/c": "https://example.org/c",
        "Second": "#second",
    }


def test_breaks_and_boxes_are_kept_and_no_other_html_is(site):
    page = article(site, "p-first")
    assert len(page.select("br")) == 1 and page.code.text == "<br>"
    assert not page.select("[onclick], div[style]") and "Inside." in page.text
    assert [it.text for it in page.select("section > p > strong")] == ["Theorem", "Note: Indented"]
    assert (
        ":::" not in page.text
        and "div" not in page.text
        and "Not code." in page.select("section > p")[-1].text
    )


@pytest.mark.parametrize(
    ("name", "mentions", "notes"),
    [
        ("p-first", "112", ["Because", "Short one"]),
        ("third", "1", ["With style"]),
        ("fourth", "1", ["In reST"]),
    ],
)
def test_footnotes_are_numbered_and_linked_both_ways(site, name, mentions, notes):
    page = article(site, name)
    assert "".join(mention.text for mention in page.select("sup")) == mentions
    for mention in page.select("sup a"):
        note = page.find(id=mention["href"][1:])
        assert note.text.startswith(notes[int(mention.text) - 1])
        assert page.find(id=note.find("a", string="↩")["href"][1:]).text == mention.text


def test_every_step_is_shown_even_in_a_note_that_nothing_mentions(site):
    shown = [article(site, name).select(".dv-verdict .dv-badge") for name in ("p-first", "p-second", "third")]
    assert sum(map(len, shown)) == site.counts["proved"] == 9


def test_a_latex_table_and_words_between_rows(site):
    page = article(site, "third")
    rows = [[cell.text for cell in row.select("th, td")] for row in page.select("table tr")]
    assert rows == [["Name", "Value"], ["both", ""], ["a|b", r"\(x\)"]]
    assert page.select_one(".dv-intertext").text == r"and so \(y\) doubles:"


def test_pages_of_one_title_are_told_apart(site):
    titles = {link.text for link in article(site, "index").select(".dv-pages a")}
    assert titles == {"First", "Fourth", "Second (second)", "Second (third)"}


def test_every_page_leads_to_the_refuted_step(site):
    [listed] = article(site, "index").select(".dv-refutations a")
    page, _, anchor = listed["href"].partition("#")
    assert "dv-refuted" in article(site, "fourth").find(id=anchor)["class"] and page == "fourth.html"
    for name in ("p-first", "p-second", "third"):
        assert [link["href"] for link in article(site, name).select(".dv-trail a")] == [listed["href"]]
