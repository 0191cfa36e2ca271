"""Statements that a page cites from another."""

from pathlib import Path

import pytest

from derivations.documents import check
from derivations.documents.book import loans
from derivations.runner.discovery import read_paths
from derivations.runner.run import check_paths

TRUE, FALSE = r"$$ S = \alpha + 2\beta = 1 + \beta $$", r"$$ S = \alpha + 2\beta = 1 - \beta $$"
ALPHA = r"Let $$ \alpha = 1 - \beta \label{eq:a} $$"
SPELLINGS = [
    ("tex", ALPHA, r"\eqref{eq:a}"),
    ("tex", ALPHA, r"\cref{eq:other,eq:a}"),
    ("tex", ALPHA, r"\autoref{eq:a}"),
    ("tex", r"\begin{definition}\deflabel{a} Let $\alpha = 1 - \beta$. \end{definition}", r"\defref{a}"),
    ("md", "Let\n\n$$ \\alpha = 1 - \\beta $$ (mix)\n", "{eq}`mix`"),
    ("md", "Let\n\n```{math}\n:label: mix\n\\alpha = 1 - \\beta\n```\n", "{eq}`mix`"),
    ("md", "```{prf:definition}\n:label: mix\nLet $\\alpha = 1 - \\beta$.\n```\n", "{prf:ref}`mix`"),
    ("md", "Let $$ \\alpha = 1 - \\beta $$\n:eqlabel:`eq_mix`\n", ":eqref:`eq_mix`"),
    ("md", ALPHA, "[the mixture](a.md#eq:a)"),
    ("qmd", r"Let $$ \alpha = 1 - \beta $$ {#eq-mix}", "@eq-mix"),
    ("qmd", "::: {#def-mix}\n## Mixture\nLet $\\alpha = 1 - \\beta$.\n:::\n", "@def-mix"),
    ("Rmd", r"Let \begin{equation} \alpha = 1 - \beta (\#eq:mix) \end{equation}", r"\@ref(eq:mix)"),
]


def conditions(step):
    return [each.text for each in step.decision.conditions if each.kind != "defined"]


def cited(last, home, text):
    return last({"a.tex": home, "b.tex": text})


@pytest.mark.parametrize(("suffix", "home", "reference"), SPELLINGS)
def test_a_cited_definition_proves_and_refutes(last, suffix, home, reference):
    step = last({f"a.{suffix}": home, f"b.{suffix}": f"By {reference}, {TRUE}"})
    assert step.decision.outright
    assert step.decision.uses[0] in reference
    assert last({f"b.{suffix}": f"By {reference}, {FALSE}"}).verdict == "refuted"
    assert last({f"b.{suffix}": f"Thus {TRUE}"}).verdict == "open"


def test_restructured_text(last):
    home = "Let\n\n.. math::\n   :label: mix\n\n   \\alpha = 1 - \\beta\n"
    page = "By :eq:`mix`,\n\n.. math::\n\n   S = \\alpha + 2\\beta = 1 %s \\beta\n"
    assert last({"a.rst": home, "b.rst": page % "+"}).decision.outright
    assert last({"b.rst": page % "-"}).verdict == "refuted"


@pytest.mark.parametrize("address", ["a.md", "./a.html", "/P/a", "a.md#the-mixture"])
def test_a_link_to_a_page_or_section_proves_and_raises_no_alarm(last, address):
    step = last({"a.md": f"# The mixture\n{ALPHA}", "b.md": f"By [this]({address}), {TRUE}"})
    assert (step.verdict, step.decision.uses) == ("proved", ("line 2 of a.md",))
    assert last({"b.md": f"By [this]({address}), {FALSE}"}).verdict == "open"


@pytest.mark.parametrize("address", ["https://example.org/a.md", "other/a.md", "a.md#nothing", "a.png"])
def test_a_link_to_something_else_cites_nothing(last, address):
    assert last({"a.md": ALPHA, "b.md": f"By [this]({address}), {TRUE}"}).verdict == "open"


def test_a_citation_may_follow_or_stand_over_the_sign(last):
    assert cited(last, ALPHA, TRUE + r" by \eqref{eq:a}.").decision.outright
    assert cited(
        last, ALPHA, r"$$ S = \alpha + 2\beta \overset{\eqref{eq:a}}{=} 1 + \beta $$"
    ).decision.outright


def test_a_citation_lasts_for_its_section_and_until_the_letter_is_new(last):
    page = r"Recall \eqref{eq:a} for $\beta$. %s Then " + TRUE
    assert cited(last, ALPHA, page % "It is useful.").verdict == "proved"
    assert cited(last, ALPHA, r"\section{One}" + page % r"\section{Two}").verdict == "open"
    assert cited(last, ALPHA, page % r"Now let $\alpha$ be any real number.").verdict != "proved"


def test_the_label_of_the_page_comes_first(last):
    page = r"Let $$ \alpha = 1 - 3\beta \label{eq:a} $$ By \eqref{eq:a}, "
    assert cited(last, ALPHA, page + FALSE).verdict == "proved"
    assert cited(last, ALPHA, page + TRUE).verdict == "refuted"


def test_an_ambiguous_label_cites_nothing(last):
    page = r"By \eqref{eq:a}, " + TRUE
    assert last({"a.tex": ALPHA, "c.tex": ALPHA, "b.tex": page}).verdict == "open"
    assert last({"c.tex": f"% {ALPHA}\n$x$", "b.tex": page}).verdict == "proved"


def test_the_definitions_and_macros_of_home_come_along(last):
    home = r"\newcommand{\twice}[1]{2#1} Let $\beta = \twice{\gamma}$. " + ALPHA
    page = r"\newcommand{\twice}[1]{3#1} By \eqref{eq:a}, $$ S = 2\alpha = 2 - %d\gamma $$"
    step = cited(last, home, page % 4)
    assert step.decision.outright
    assert set(step.decision.uses) == {"eq:a", "line 1 of a.tex"}
    assert cited(last, home, page % 6).verdict == "refuted"


def test_a_function_and_a_matrix_are_instantiated(last):
    page = r"By \eqref{f}, $$ S = f(2t) - 1 = %d t^2 $$"
    assert cited(last, r"Let $$ f(x) = x^2 + 1 \label{f} $$", page % 4).decision.outright
    assert cited(last, r"Let $$ f(x) = x^2 + 1 \label{f} $$", page % 2).verdict == "refuted"
    home = r"Let $X \in \mathbb{R}^{n \times p}$. Define $$ G = X^\top X \label{g} $$"
    page = r"Let $X \in \mathbb{R}^{m \times d}$. By \eqref{g}, $$ s = v^\top G v = %s \|X v\|^2 $$"
    assert cited(last, home, page % "").verdict == "proved"
    assert cited(last, home, page % "2").verdict != "proved"


LEMMA = r"""Let $u = %s$.
\begin{lemma}\label{lem} %s We have $$ v = %s $$ \end{lemma}
\begin{proof} %s \end{proof}"""
USE = r"By Lemma~\ref{lem}, $$ S = v + a = 5a $$"


def test_a_theorem_that_is_proved_at_home_is_outright(last):
    home = LEMMA.replace("$.", "$ and $v = u + u$.", 1) % ("2a", "", "4a", "$$ v = u + u = 2u = 4a $$")
    step = cited(last, home, USE)
    assert step.decision.outright
    assert cited(last, home, USE.replace("5a", "6a")).verdict == "refuted"


def test_a_theorem_that_is_not_proved_at_home_is_a_doubt(last):
    step = cited(last, LEMMA % ("2a", "", "4a", "Omitted."), USE)
    assert (step.verdict, step.decision.uses) == ("proved", ("lem",))
    assert step.decision.rests_on == ("line 2 of a.tex",)


def test_what_is_proved_from_a_doubt_has_it_too(last):
    step = cited(last, LEMMA % ("2a", "", "4a", ""), USE + r" Now $$ T = 2S = 10a $$")
    assert (step.verdict, step.decision.rests_on) == ("proved", ("line 2 of a.tex",))


def test_a_hypothesis_is_a_condition_and_no_fact(last):
    home = LEMMA % ("2a", "Let $a > 0$.", "4a", "")
    assert conditions(cited(last, home, USE)) == ["$a > 0$"]
    assert conditions(cited(last, home, "Let $a > 0$. " + USE)) == []
    assert cited(last, home, "Let $a < 0$. " + USE).verdict == "open"
    assert not cited(last, home, r"By Lemma~\ref{lem}, $$ S = |a| + 1 = a + 1 $$").decision.outright


def test_a_premise_that_the_proof_used_at_home_is_a_condition(last):
    home = "% assume: b = 1\nLet $w = ab$. Then $$ w = ab = a \\label{w} $$"
    page = r"By \eqref{w}, $$ S = 2w = 2a $$"
    assert conditions(cited(last, home, page)) == ["$b = 1$"]
    assert cited(last, home, "Let $b = 2$. " + page).verdict != "proved"


def test_a_name_with_another_definition_here_is_a_condition(last):
    home = r"Let $u = a^2$. Then $$ u + 1 \ge 1 \label{u} $$"
    page = r"Let $u = -c$. By \eqref{u}, $$ S = u + 2 \ge 2 $$"
    assert not cited(last, home, page).decision.outright
    assert cited(last, home, page.replace("Let $u = -c$.", "")).decision.outright


def test_what_is_refuted_or_denied_at_home_is_never_used(last):
    page = r"By \eqref{q}, $$ S = 2q = 2a^2 + 2b^2 %s $$"
    home = r"Let $q = (a + b)^2$. Then "
    home += r"\begin{align} q &= (a + b)(a + b) \\ &= a^2 + b^2 %s \label{q} \end{align}"
    assert cited(last, home % "", page % "").verdict != "proved"
    assert cited(last, home % "+ 2ab", page % "+ 4ab").decision.outright
    denied = r"It is wrong to think that $$ q = a^2 + b^2 \label{q} $$"
    assert cited(last, denied, page % "").verdict != "proved"


def test_a_theorem_is_no_definition_though_its_words_are_those_of_one(last):
    home = r"\begin{%s}\label{v} Let $a$ be a number. The value is given by $$ v = 4a $$ \end{%s}"
    page = USE.replace("lem", "v")
    assert cited(last, home % ("theorem", "theorem"), page).decision.rests_on == ("line 1 of a.tex",)
    assert cited(last, home % ("definition", "definition"), page).decision.outright


def test_a_cited_definition_is_no_constant_under_a_derivative(last):
    page = r"By \eqref{eq:a}, $$ S = \frac{\partial}{\partial \beta} (\alpha \beta) = %s $$"
    assert cited(last, ALPHA, page % r"1 - 2\beta").decision.outright
    assert cited(last, ALPHA, page % r"\alpha").verdict != "proved"


def test_a_citation_takes_nothing_from_a_step_that_holds_without_it(last):
    page = r"In \eqref{eq:a}, \begin{align} \alpha &= 1 - 2(c + 1) \\ \alpha &= %s \end{align}"
    assert cited(last, ALPHA, page % "-1 - 2c").verdict == "proved"
    assert cited(last, ALPHA, page % "1 - 2c").verdict != "proved"


@pytest.mark.parametrize("length", [2, 5])
def test_a_circle_proves_nothing(last, length):
    page = r"By \eqref{e%d}, $$ u + v = w \label{e%d} $$"
    files = {f"p{n}.tex": page % ((n + 1) % length, n) for n in range(length)}
    assert last(files).verdict != "proved"
    files["p0.tex"] = r"Suppose that $$ u + v = w \label{e0} $$"
    step = last(files)
    assert (step.verdict, step.decision.outright) == ("proved", False)


BOOK = {
    "a.tex": ALPHA,
    "b.tex": r"By \eqref{eq:a}, $$ T = \alpha + \beta + \gamma = 1 + \gamma \label{t} $$",
    "c.tex": r"By \eqref{t}, $$ S = 2T = 2 + 2\gamma $$",
    "d.tex": "$$ x + x = 2x $$",
}


def test_a_verdict_follows_the_cited_page_whichever_paths_are_named(project):
    def final(*names):
        [file] = [file for file in check_paths([*map(Path, names)], jobs=1) if file.path.name == "c.tex"]
        return file.steps[-1].decision

    project(BOOK)
    assert final("c.tex").outright
    assert final(".") == final("c.tex")
    project({"a.tex": ALPHA.replace("1 -", "2 -")})
    assert final("c.tex").verdict != "proved"


def test_a_page_names_what_it_depends_on(project):
    project(BOOK)
    pages = {page.path.name: page for page in read_paths([Path()])}
    assert {path.name for path in pages["c.tex"].depends_on} == {"a.tex", "b.tex"}
    assert not pages["d.tex"].depends_on
    project({"d.tex": "$y$"})
    assert read_paths([Path("c.tex")])[0].digest == pages["c.tex"].digest


def test_a_cited_definition_costs_no_proof_at_home(last, monkeypatch):
    checked, check_step = [], check.check_step
    monkeypatch.setattr(loans, "_HOMES", {})
    monkeypatch.setattr(
        check, "check_step", lambda step, c: checked.append(step.link.line) or check_step(step, c)
    )
    home = f"$$ (x + 1)^2 = x^2 + 2x + 1 $$\n{ALPHA}\n$$ x + x = 2x $$"
    for name in ("b.tex", "c.tex"):
        assert last({"a.tex": home, name: r"By \eqref{eq:a}, " + TRUE}).decision.outright
    assert checked == [2]


@pytest.mark.parametrize("words", ["(not the one of", "(unlike in", "(as opposed to Eq."])
def test_a_citation_that_the_sentence_disowns_lends_nothing(last, words):
    assert cited(last, ALPHA, rf"With a new weight {words} \eqref{{eq:a}}), {TRUE}").verdict != "proved"
    assert cited(last, ALPHA, rf"It is not hard to see from \eqref{{eq:a}} that {TRUE}").verdict == "proved"
