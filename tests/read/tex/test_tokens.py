"""Tokens, macros and the limits on both."""

import pytest

from derivations.errors import UnsupportedError
from derivations.read.claims import read_claim
from derivations.read.tex.macros import Macro, find_macros
from derivations.read.tex.tokens import tokenize

PREAMBLE = r"""
\newcommand{\norm}[1]{\left\lVert #1 \right\rVert}
\newcommand\at[2][0]{#2_{#1}}
\def\half{\frac{1}{2}}  % \def\half{wrong}
\DeclareMathOperator*{\Tr}{Tr}
\DeclarePairedDelimiter\abs{\lvert}{\rvert}
\DeclarePairedDelimiterX{\inner}[2]{\langle}{\rangle}{#1, #2}
\let\oneHalf\half
\let\oldsum\sum \renewcommand{\sum}{\oldsum\limits}
\LetLtxMacro{\oldsqrt}{\sqrt} \renewcommand{\sqrt}[2][2]{\oldsqrt[#1]{#2}} \NewCommandCopy\demi\half
\NewDocumentCommand{\plus}{m m}{#1 + #2}
\ProvideDocumentCommand{\plus}{m m}{#1 - #2} \ProvideDocumentCommand{\twice}{m}{2 #1}
\NewDocumentCommand{\mean}{s o m}{\IfBooleanTF{#1}{M}{E}\IfValueT{#2}{_{#2}}[#3]}
\newcommand{\var}[2][]{V\ifthenelse{\equal{#1}{}}{}{_{#1}}[#2]}
\newcommand{\bold}[1]{\mbox{\boldmath $#1$}}
\def\1{\mathbf{1}}
"""


def words(text, macros=None):
    return [token.text for token in tokenize(text, macros or {})]


@pytest.mark.parametrize(
    ("text", "expanded"),
    [
        (r"\norm{\half x}", r"\lVert \frac{1}{2} x \rVert"),
        (r"\at x + \at[i]{y}", "x_{0} + y_{i}"),
        (r"\sum_i \plus ab", "∑_i a + b"),
        (r"\inner[\big]{x}{y}", r"\langle x, y \rangle"),
        (r"\sqrt{x} \demi", r"\sqrt[2]{x} \frac{1}{2}"),
        (r"\twice a", "2 a"),
        (r"\mean{x} \mean[q]{x} \mean*{x}", "E[x] E_{q}[x] M[x]"),
        (r"\var{x} \var[q]{x}", "V[x] V_{q}[x]"),
        (r"\1^T \bold{x}_i", r"\mathbf{1}^T \mathbf{x}_i"),
        (r"\Tr A", r"\operatorname{tr} A"),
        (r"\abs*{x} \oneHalf", r"\lvert x \rvert \frac{1}{2}"),
    ],
)
def test_macros_expand(text, expanded):
    assert words(text, find_macros(PREAMBLE)) == words(expanded)


@pytest.mark.parametrize(
    ("text", "expanded"),
    [
        (r"\dv{f}{x}", r"\frac{\mathrm{d} f}{\mathrm{d} x}"),
        (r"\dv[2]{x} \qty(x^3)", r"\frac{\mathrm{d}^{2}}{\mathrm{d} x^{2}} (x^3)"),
        (r"\pdv*{f}{x}{y}", r"\frac{\partial^2 f}{\partial x \partial y}"),
        (r"\exp\qty{a} \qty[b]", r"\exp\{a\} [b]"),
        (r"\int x \dd{x} + \dd y", r"\int x \mathrm{d}x + \mathrm{d}y"),
        (r"\eval[x^2|_0^1", r"\left. x^2 \right|_0^1"),
        (r"\mqty(f(x) & 0)", r"\begin{pmatrix} f(x) & 0 \end{pmatrix}"),
        (r"\MoveEqLeft[3] \upmu \rule{0pt}{2ex} \footnote{Why?} \qed", r"\mu"),
        (r"\resizebox{5cm}{!}{$a = b$}", "a = b"),
        (r"\textcolor[rgb]{0,0,1}{a} \underbracket{b}_{c}", "{a} {b}"),
        (r"\vb{a} \vdot \vb{b}", r"\mathbf{a} \cdot \mathbf{b}"),
    ],
)
def test_the_commands_of_packages_expand(text, expanded):
    assert words(text) == words(expanded)


def test_a_definition_wins_over_a_package():
    assert words(r"\dv{x}", {r"\dv": Macro("v")}) == words("v{x}")


def test_a_command_of_a_package_with_other_arguments_is_not_guessed():
    with pytest.raises(UnsupportedError, match="not defined"):
        tokenize(r"\dv + 1")


def test_tokens_point_into_the_source():
    text = r"a \overset{\eqref{one}}{=} \half"
    _, sign, fraction, *_ = tokenize(text, find_macros(PREAMBLE))
    assert (sign.text, text[sign.start : sign.end]) == ("=", r"\overset{\eqref{one}}{=}")
    assert text[fraction.start : fraction.end] == r"\half"


def test_brackets_that_are_broken_over_rows_balance():
    assert words(r"\left( a \right. \\ \left. + b \right)") == ["(", "a", "\\\\", "+", "b", ")"]


@pytest.mark.parametrize("body", [r"\loop", r"\loop\loop", r"x + \loop"])
def test_a_recursive_macro_is_refused(body):
    with pytest.raises(UnsupportedError, match="expands"):
        tokenize(r"\loop", {r"\loop": Macro(body)})


@pytest.mark.parametrize(
    "text",
    [
        "(" * 10_000 + "x" + ")" * 10_000,
        r"\sqrt{" * 5_000 + "x" + "}" * 5_000,
        r"\mathbf{" * 5_000 + "x" + "}" * 5_000,
        "-" * 10_000 + "x",
        "x" + "!'" * 10_000,
        "x" + r"\odot x" * 5_000,
        r"\sum_{" + ",".join(f"i_{{{k}}}" for k in range(2_000)) + "=1}^n x",
        "x+" * 100_000 + "x",
        "9" * 10_000,
    ],
    ids=lambda text: text[:10],
)
def test_input_past_a_limit_is_refused(text):
    with pytest.raises(UnsupportedError):
        read_claim(text + " = 1")


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        (r"(u+v){}^{2}", r"(u+v)^{2}"),
        (r"\left(u\right){}^{n+1}=x{}_{i}", r"(u)^{n+1}=x_{i}"),
        (r"x{}^{2}y+(u){}^{-1}A", r"x^{2}y+(u)^{-1}A"),
        (r"x_{i}{}^{2}", r"x_{i}^{2}"),
        (r"a \onslide<2->{= b + c} \pause[3] \onslide<4->= d", "a = b + c = d"),
        (r"\uncover<2>{a &} \visible<3->{- b} \onslide + c", "a & - b + c"),
        (r"\only<1>{a}\only<2>{b} + \only<2->{c}", "b + c"),
        (r"\only<-2>{?}\only<3-| handout:1>{b}", "b"),
        (r"\only<+>{a}\only<+>{b}\only<.->{c}", "b c"),
        (r"\alt<2->{a}{?} \alt<1>{?}{b} \temporal<1>{?}{?}{c}", "a b c"),
        (r"\alert<2>{a} \textcolor<3>{red}{b} \color<1,3>{red} c", "{a} {b} c"),
        (r"\alert{a} < 2 > b", "{a} < 2 > b"),
        (r"\sout{a = b} c = d", "c = d"),
    ],
)
def test_what_editors_and_slides_add_is_not_read(text, meant):
    assert words(text) == words(meant)


@pytest.mark.parametrize(
    "text",
    [
        "{}_nC_k",
        "2{}_nC_k",
        "(p){}^{5}C_2",
        "B{}^tA",
        "(u){}^t(v)",
        "2{}^{14}C",
        "T^{a}{}_{b}",
        "T_a{}^b",
        "x^2{}^3",
    ],
)
def test_prescripts_and_staggered_indices_keep_their_braces(text):
    assert "{ }" in " ".join(words(text))


def test_a_struck_term_stays_unread():
    assert r"\sout" in words(r"a + \sout{b}")
