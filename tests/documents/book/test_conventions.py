"""What an earlier page says for the whole book."""

from pathlib import Path

import pytest

from derivations.documents.check import check_page
from derivations.runner.discovery import read_paths

MAIN = r"\documentclass{book}\begin{document}\input{%s}\input{%s}\end{document}"
LOG, UNIT = r"$$ S = 1 + \log 8 = 4 $$", r"$$ S = (1 + j)^2 = 2j $$"
ANGLE = r"$$ S = \tau + \theta = 3\theta $$"
STANDING = [
    ("Throughout this book, logarithms are base 2.", LOG),
    ("All logarithms are to base 2 unless stated otherwise.", LOG),
    (r"We omit the base, so that $\log k$ is shorthand for $\log_2 k$.", LOG),
    (r"In these notes, $j$ is the imaginary unit.", UNIT),
    (r"Throughout the book, let $\tau = 2\theta$.", ANGLE),
    (r"\chapter{Notation} \begin{itemize} \item We write $\tau := 2\theta$. \end{itemize}", ANGLE),
]


def later(last, first, second, order=("a", "b")):
    return last({"main.tex": MAIN % order, "a.tex": first, "b.tex": second})


@pytest.mark.parametrize(("convention", "page"), STANDING)
def test_a_convention_reaches_later_pages_only(last, convention, page):
    step = later(last, convention, page)
    assert (step.decision.outright, step.span, step.line) == (True, 0, 1)
    assert (
        later(
            last, convention, page.replace("= 4", "= 5").replace("2j", "3j").replace("= 3\\", "= 4\\")
        ).verdict
        == "refuted"
    )
    assert not later(last, convention, page, order=("b", "a")).decision.outright


@pytest.mark.parametrize(
    ("words", "page"),
    [
        ("Throughout this chapter, logarithms are base 2.", LOG),
        ("Take logarithms base 2 of $x$.", LOG),
        ("% Throughout this book, logarithms are base 2.", LOG),
        (r"\begin{example} All logarithms are base 2 for $x$. \end{example}", LOG),
        (r"Let $\tau = 2\theta$.", ANGLE),
        (r"As in the text, we let $\tau = 2\theta$.", ANGLE),
        (r"In this book we will prove that $\tau = 2\theta$.", ANGLE),
        (r"In this book we never write $\tau = 2\theta$.", ANGLE),
        (r"\chapter{Notation} For example, $\tau = 2\theta$.", ANGLE),
        (r"\chapter{Waves} \section{Notation} Let $\tau = 2\theta$.", ANGLE),
    ],
)
def test_what_is_said_for_less_stays_on_its_page(last, words, page):
    assert not later(last, words, page).decision.outright


def test_a_folder_has_no_order(last):
    assert not last({"a.md": STANDING[0][0], "b.md": LOG}).decision.outright
    contents = "nav: [a.md, b.md]\ndocs_dir: ."
    assert last({"mkdocs.yml": contents, "b.md": LOG}).decision.outright


def test_the_page_itself_outranks_a_convention(last):
    assert later(last, STANDING[4][0], r"Let $\tau = 3\theta$. Then " + ANGLE).verdict == "refuted"
    assert later(last, STANDING[0][0], "Here logarithms are base 10. Then " + LOG).verdict != "proved"


def test_a_convention_is_named_and_changes_no_id(last):
    page = r"$$ \tau = 2\theta $$ Now " + ANGLE
    assert later(last, STANDING[4][0], ANGLE).decision.uses == ("line 1 of a.tex",)
    ids = []
    for convention in (STANDING[4][0], "Nothing."):
        later(last, convention, page)
        ids.append([step.id for step in check_page(read_paths([Path("b.tex")])[0])])
    assert ids[0] == ids[1]


def test_a_page_takes_only_the_conventions_of_its_symbols(last):
    later(last, f"{STANDING[0][0]} {STANDING[4][0]}", LOG)
    assert [it.text.strip() for it in read_paths([Path("b.tex")])[0].conventions] == [STANDING[0][0]]


@pytest.mark.parametrize(
    ("convention", "against", "beside", "page"),
    [
        (STANDING[0][0], "In this chapter we use natural logarithms.", "We use logarithms.", LOG),
        (STANDING[3][0], "Let $j$ be the current density.", "Recall the imaginary unit $j$.", UNIT),
        (STANDING[4][0], r"The time constant $\tau$ is long.", r"The value $\tau$ is large.", ANGLE),
    ],
)
def test_a_page_takes_a_convention_back(last, convention, against, beside, page):
    assert later(last, convention, f"{against}\n\n{page}").verdict != "proved"
    assert later(last, convention, f"{beside}\n\n{page}").decision.outright


@pytest.mark.parametrize(
    "words",
    [
        "In many other books all logarithms are to base 2.",
        "All logarithms are to base 2. From now on, all logarithms are natural.",
    ],
)
def test_a_base_that_is_not_ours(last, words):
    assert not later(last, words, LOG).decision.outright
