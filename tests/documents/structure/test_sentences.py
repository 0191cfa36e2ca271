"""The status and the place that the prose gives a formula."""

from random import Random

import pytest

from derivations.documents.check import check_page
from derivations.documents.sources.library import parse_page
from derivations.documents.structure.prose import Cue, Status
from derivations.documents.structure.sentences import settings


def setting_of(text):
    """The setting of the formula that stands at `@`."""
    page = parse_page(text.replace("@", "$u = v$"), format="markdown")
    return next(s for span, s in zip(page.spans, settings(page), strict=True) if span.latex == "u = v")


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("We have @.", Status.STATED),
        ("Solve @.", Status.POSED),
        ("Find $u$ such that @.", Status.POSED),
        ("Find $u'(t)$, where @.", Status.STATED),
        ("Solving for $u$ gives @.", Status.STATED),
        ("If @, then $a = b$.", Status.CONDITION),
        ("If $a = b$, @.", Status.STATED),
        ("Suppose for contradiction that $a = b$. Then @. So $0 = 1$, which is absurd.", Status.SUPPOSED),
        ("Suppose $a = b$. Then @, a contradiction.", Status.ABSURD),
        ("Suppose $a = b$. Then $0 = 1$, a contradiction. Hence @.", Status.STATED),
        ("A common mistake is to write @.", Status.DENIED),
        ("@ は誤りです。", Status.DENIED),
        ("One might expect @.", Status.GUESSED),
        ("是否有 @。", Status.ASKED),
    ],
)
def test_statuses(text, status):
    assert setting_of(text).status is status


@pytest.mark.parametrize(
    ("words", "is_premise"),
    [
        ("Let", True),
        ("Let's assume", True),
        ("We set", True),
        ("Let's differentiate:", False),
        ("By definition,", False),
        ("On the training set the loss of the model is", False),
        ("If the noise is small,", False),
    ],
)
def test_a_cue_word_counts_in_its_own_sense_only(words, is_premise):
    assert (setting_of(f"{words} @").cue is Cue.PREMISE) is is_premise


@pytest.mark.parametrize(("words", "is_loose"), [("Dropping constants", True), ("With dropout", False)])
def test_omissions(words, is_loose):
    assert setting_of(f"{words}, @").is_loose is is_loose


def test_conventions_hold_on():
    setting = setting_of("All logarithms are to base 2. We work modulo 7. It is periodic. So @.")
    assert (setting.log_base, setting.modulus, setting.mentions) == ("2", "7", {"periodic"})


PIECES = (
    r"\begin{example}|\end{example}|\begin{proof}|\end{proof}|\begin{theorem}|\item|\begin{enumerate}"
    r"|\section{A}"
    r"|\example{|}|\begin{tabular}|\\|If|then|for|Suppose|a contradiction|Conversely,|Find|modulo|.|?|,"
    r"|or|iff"
    "|\n\n|\n- |\n(a) |\n## Solution\n|\n**Case 1:**|\n:::{note}\n|\n:::\n"
    "|which is false|In general|$a=b$|$x>0$|$c$"
)


@pytest.mark.parametrize("format", ["latex", "markdown"])
def test_marks_in_any_order_leave_a_true_step_proved(format):
    for seed in range(15):
        text = " ".join(Random(seed).choices(PIECES.split("|"), k=80)) + "\n\n$$ S = y + y = 2y $$\n"
        assert check_page(parse_page(text, format=format))[-1].verdict == "proved", text
