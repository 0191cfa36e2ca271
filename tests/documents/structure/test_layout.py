import pytest

from derivations.documents.structure.layout import as_one_row, outermost, without_tabs, written_rows


@pytest.mark.parametrize(
    ("latex", "rows"),
    [
        (r"a &= b \\[2pt] &= c \\", ["a &= b", "&= c"]),
        (r"\begin{alignat*}{2} a \\ b \end{alignat*}", ["a", "b"]),
        (r"a = (b \\ + c)", ["a = (b", "+ c)"]),
        (r"\left( a \\ b \right)", [r"\left( a \\ b \right)"]),
        (r"\begin{cases} a \\ b \end{cases}", [r"\begin{cases} a \\ b \end{cases}"]),
    ],
)
def test_a_written_row_ends_only_outside_groups(latex, rows):
    assert [row.latex for row in written_rows(latex)] == rows


def test_tags_and_labels_belong_to_their_row():
    latex = r"a \tag{1} \label{one} \\ b \nonumber"
    assert [(row.latex, row.tag, row.labels) for row in written_rows(latex)] == [
        ("a", "1", ("one",)),
        ("b", "", ()),
    ]
    assert as_one_row(latex).labels == ("one",)


def test_only_the_outermost_marks_count():
    assert without_tabs(r"&= \begin{matrix} a & b \end{matrix}") == r"= \begin{matrix} a & b \end{matrix}"
    assert [token.text for token in outermost("P(a = b) = {c}", brackets=True)] == ["P", "="]
