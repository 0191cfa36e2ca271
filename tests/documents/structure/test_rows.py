"""Splitting a formula into statements, and what the words around it say."""

import pytest

from derivations.documents.sources.library import parse_page
from derivations.documents.structure.prose import Cue, Zone
from derivations.documents.structure.rows import Joint, split
from derivations.documents.structure.sentences import settings
from derivations.read.tex.tokens import tokenize


def spelled(row):
    return "".join(token.text for token in row.tokens)


@pytest.mark.parametrize(
    ("latex", "statements"),
    [
        (r"a = b = c", ["a=b=c"]),
        (r"\begin{aligned} a &= b \\ &= c \\ \end{aligned}", ["a=b=c"]),
        (r"a =& b \\ =& c.", ["a=b=c"]),
        (r"a & = & b \\ & \le & c", [r"a=b\lec"]),
        (r"& a \\ &= b", ["a=b"]),
        (r"a &= b \\ &\quad + c \\ &= d", ["a=b+c=d"]),
        (r"a &= b - \\ & c", ["a=b-c"]),
        (r"a &= \left( b \right. \\ & \left. + c \right) d", [r"a=(b\\&+c)d"]),
        (r"a &= b \\ c &= d", ["a=b", "c=d"]),
        (r"a &= 0 \\ 0 &= d", ["a=0", "0=d"]),
        (r"a &= b \\ -c &= d", ["a=b", "-c=d"]),
        (r"a &= b & c &= d", ["a=b", "c=d"]),
        (r"a = b, \quad c = d \quad \text{and} \quad e = f", ["a=b", "c=d", "e=f"]),
        (r"x, y > 0", ["x,y>0"]),
        (r"a &= b && \text{(by parts)} \\ &= c", ["a=b=c"]),
        (r"a &= b && \text{since } x = 1 \\ &= c", ["a=b=c", "x=1"]),
        (r"\left\{\begin{aligned} a &= b \\ &= c \\ d &= e \end{aligned}\right.", ["a=b=c", "d=e"]),
        (r"a = \ldots = b", ["a=b"]),
        (r"H_0: a = b", ["H_0", "a=b"]),
        (r"a &= (b \\ &= c", ["a=(b=c"]),
        (r"P(X = 1) = \sum_{i=1}^n p_i", [r"P(X=1)=\sum_{i=1}^np_i"]),
    ],
)
def test_statements(latex, statements):
    assert [spelled(row) for row in split(tokenize(latex))] == statements


def test_a_condition_belongs_to_its_statement():
    (row,) = split(tokenize(r"f_i = 0 \quad \text{for} \quad i = 1, \ldots, n"))
    assert (spelled(row), [spelled(condition) for condition in row.conditions]) == (
        "f_i=0",
        [r"i=1,\ldots,n"],
    )


def test_an_arrow_joins_two_statements():
    assert [row.joint for row in split(tokenize(r"a = b \iff c = d"))] == [Joint.ROW, Joint.IMPLIED]


def last_setting(text):
    return settings(parse_page(text, format="markdown"))[-1]


@pytest.mark.parametrize(
    ("text", "cue"),
    [
        ("Suppose that $a=b$", Cue.PREMISE),
        ("Let $x$ be odd. Hence $a=b$", Cue.CONSEQUENCE),
        ("Let $x$ be odd. The area is given by $a=b$", Cue.NONE),
        ("We want to show that $a=b$", Cue.GOAL),
        ("令 $a=b$", Cue.PREMISE),
        ("代入可得 $a=b$", Cue.CONSEQUENCE),
    ],
)
def test_cues(text, cue):
    assert last_setting(text).cue is cue


@pytest.mark.parametrize(
    ("text", "zone"),
    [
        ("**Theorem 2.** $a=b$", Zone.THEOREM),
        ("Theorem 2 says $a=b$", Zone.TEXT),
        ("**Lemma:** $a=b$\n\n## Proof\n\n$c=d$", Zone.PROOF),
        ("定理：$a=b$\n\n证明：$c=d$", Zone.PROOF),
        ("**Lemma:** $a=b$\n\n## Examples\n\n$c=d$", Zone.TEXT),
    ],
)
def test_zones(text, zone):
    assert last_setting(text).zone is zone


def test_citations_last_for_one_sentence():
    assert last_setting(r"See (1). With (2) and \eqref{eq:b}, $a=b$").cites == ("2", "eq:b")
