"""What each format takes for mathematics, and where it says that it stands."""

import json
import random
import time

import pytest

from derivations.documents.sources.library import parse_page
from derivations.errors import DerivationsError


def formulas(text, format="markdown"):
    """Displays come back in double dollar signs and inline formulas in single ones."""
    spans = parse_page(text, format).spans
    return [f"{'$' * (1 + span.display)}{' '.join(span.latex.split())}" for span in spans]


def notebook(*cells):
    return json.dumps(
        {"cells": [{"cell_type": kind, "source": text.splitlines(True)} for kind, text in cells]}
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Let $a=b$ and $ c + d $ hold.", ["$a=b", "$c + d"]),
        ("设$a=b$，则$c$。", ["$a=b", "$c"]),
        ("so $a$$b$ here", ["$a", "$b"]),
        ("so $a =\nb$ here", ["$a = b"]),
        (r"so $\text{if $x$} y$ here", [r"$\text{if $x$} y"]),
        ("Text\n$$\na\n+ b\n- c\n$$\nmore", ["$$a + b - c"]),
        ("$$\na\n\n= b\n$$", ["$$a = b"]),
        ("Jekyll has $$a=b$$ inline.", ["$a=b"]),
        ("We get $$a=b$$\n", ["$$a=b"]),
        ("$a=b$\n$c=d$.", ["$$a=b", "$$c=d"]),
        (r"so \(a\) and \[ b=c \] and \\(d\\) and \\[e=f\\] too", ["$a", "$$b=c", "$d", "$$e=f"]),
        ("\\[\na \\\\[2pt] b\n\\]", [r"$$a \\[2pt] b"]),
        ("\\begin{align*}\na &= b\n\\end{align*}", ["$$a &= b"]),
        ("\\begin{alignat}{2}\na &= b\n\\end{alignat}", ["$$a &= b"]),
        ("$$\\begin{split}a\\end{split}$$", [r"$$\begin{split}a\end{split}"]),
        ("```math\na=b\n```\nand $`c`$ or {math}`d` too", ["$$a=b", "$c", "$d"]),
        ("```{math}\n:label: one\n\na=b\n```", ["$$a=b"]),
        (":::{math}\na=b\n:::", ["$$a=b"]),
        ("````{note}\nso $a$ is\n```python\n$b$\n```\n````\nand $c$ is", ["$a", "$c"]),
        ("```{prf:theorem}\nso $a$ is\n```\nand $c$ is", ["$a", "$c"]),
        ("::: {.callout}\nso $a$ is\n:::\nand $c$ is", ["$a", "$c"]),
        ("```{eval-rst}\n.. math:: a=b\n```", ["$$a=b"]),
        ("> $$\n> a\n> > b\n> $$", ["$$a > b"]),
        ("$$\na\n> b\n$$", ["$$a > b"]),
        ("1. Item\n\n    $$a=b$$\n\n    $$c=d$$\n\nText\n\n    $$e=f$$\n", ["$$a=b", "$$c=d"]),
        (r"so $\bar{y}\_i + f'\'(x) + a\*b + \\{1\\}$ is", [r"$\bar{y}_i + f''(x) + a*b + \{1\}"]),
        (r"so $\text{a\_b} + num\_heads$ is", [r"$\text{a\_b} + num\_heads"]),
        ("$$a &lt; b \\\\\\\\\nc$$", [r"$$a < b \\ c"]),
        ("$$a % no + b\n= 5% c$$", ["$$a = 5% c"]),
        ('<script type="math/tex; mode=display">a=b</script>', ["$$a=b"]),
        ("&emsp;<center>$a=b$</center>", ["$$a=b"]),
        ("as for $a$ (2019)", ["$a"]),
        ("It costs $5, and $x$ is free.", ["$x"]),
    ],
)
def test_markdown_mathematics(text, expected):
    assert formulas(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "```\n$$a=b$$\n```",
        "~~~python\n$$a=b$$\n```\n$c$\n~~~",
        "- ```\n  $a$\n  ```",
        "```{python}\n$a$\n```",
        "```{r setup}\nx$a = x$b\n```",
        "```{code-cell} ipython3\n$a$\n```",
        "```\nnever closed $a$",
        "Text\n\n    $$a=b$$\n",
        "Use `$a$` or `` `$b$` ``.",
        "<!-- $$a=b$$\n\n$c$ -->",
        "% $a=b$",
        "<pre>$a$</pre> <code>$b$</code>",
        "{% highlight sh %}$a$b{% endhighlight %}",
        "---\ntitle: $a=b$\n---\n",
        "From $5 to $10, or $5-$10, or $5 + $3 = $8.",
        "Either 5$ or 6$.",
        "价格是$5，不是$10。",
        "Set $HOME and $PATH.",
        r"Pay \$a\$ now.",
        "One $ here\n\nand one $ there.",
        r"As in \[1\] and \[sic\].",
        "[link](a$b$c) https://example.org/$a$b",
    ],
)
def test_markdown_that_is_not_mathematics(text):
    assert formulas(text) == []


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("$a=b$ ・・・・(17)", "17"),
        ("so $a=b$ ……（2.1）", "2.1"),
        ("$$a=b$$ (3a)", "3a"),
        ("$$\na=b\n$$ (my-name)", "my-name"),
        ("$$\na=b\n$$ {#eq-mean}", "eq-mean"),
        ("$$a=b$$\n:eqlabel:`eq_mean`", "eq_mean"),
        ("```{math}\n:label: mean\na=b\n```", "mean"),
        ("```{math}\n---\nlabel: mean\n---\na=b\n```", "mean"),
        ("$$a=b$$ (17) is used here", ""),
        ("$$a=b$$\n(17)", ""),
    ],
)
def test_label_after_the_formula(text, label):
    [span] = parse_page(text).spans
    assert (span.latex.strip(), span.label, span.display) == ("a=b", label, True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"So $5$ and $ a or b $ and \(c\) and \begin{math}d\end{math}.", ["$5", "$a or b", "$c", "$d"]),
        ("Text\n$a=b$\nmore", ["$a=b"]),
        ("Text\n\n$a=b$\n\nmore", ["$$a=b"]),
        ("50\\% of $a$ % and $b$\n", ["$a"]),
        ("\\begin{equation}a % \\end{equation}\n=5% c\n\\end{equation}", ["$$a =5"]),
        ("\\begin{verbatim}$a$\\end{verbatim} \\verb|$b$| \\url{x%y} $c$", ["$c"]),
        ("\\iffalse $a$ \\ifx\\a\\b\\fi $b \\iff c$ \\else so $d$ \\fi", ["$d"]),
        ("\\begin{document}\nso $a$\n\\end{document}\n$b$", ["$a"]),
        ("a line\\\\[2pt] and $a$", ["$a"]),
        (r"\newcommand{\x}{$a$}\def\y#1{\[#1\]}\newenvironment{z}{$}{$} so $b$", ["$b"]),
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}} \be a=b \ee \beta", ["$$a=b"]),
        (r"\def\ba#1\ea{\begin{align}#1\end{align}} \ba a&=b \ea", ["$$a&=b"]),
        (r"\def\[#1\]{\begin{align}#1\end{align}} \[ a&=b \]", ["$$a&=b"]),
        (r"\newcommand{\eq}[2]{\begin{equation}\label{#1}#2\end{equation}} \eq{one}{a={b}}", ["$$a={b}"]),
        (r"\def\bel#1{\begin{equation}\label{#1}} \bel{one} a=b \end{equation}", ["$$a=b"]),
        (r"\newcommand{\eq}[2][]{\[\label{#1}#2\]} \eq{a} \eq[one]{b}", ["$$a", "$$b"]),
        (r"\newenvironment{eqn}{\[}{\]} \begin{eqn}a=b\end{eqn}", ["$$a=b"]),
    ],
)
def test_latex(text, expected):
    assert formulas(text, "latex") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("So :math:`a` and `b`:math: but `c` and ``:math:`d``` $e$.", ["$a", "$b"]),
        (".. default-role:: math\n\nSo `a` and `a link <x>`_.", ["$a"]),
        (".. math:: a=b\n   :label: one\n\nText", ["$$a=b"]),
        (
            ".. math::\n   :label: one\n\n   a\n   = b\n\n   c=d\n\nText :math:`e`.",
            ["$$a = b", "$$c=d", "$e"],
        ),
        (".. note::\n\n   .. math::\n\n      a=b\n\n   Text", ["$$a=b"]),
        (".. math::\n\n\ta=b\n\nText", ["$$a=b"]),
        ("Code::\n\n   :math:`a`\n\n.. code-block:: rst\n\n   .. math:: b\n\nSo :math:`c`.", ["$c"]),
        (".. hidden\n   :math:`a`\n\n>>> ':math:`b`'\n\nSo :math:`c`.", ["$c"]),
    ],
)
def test_rst(text, expected):
    assert formulas(text, "rst") == expected


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("markdown", "$$z$$\n<!-- assume: A^\\top = A -->\n<!-- no-check -->\nFor $x$:\n$$a$$\n$$b$$"),
        ("markdown", "$$z$$\n% assume: $A^\\top = A$\n% no-check: a slip\nFor $x$:\n$$a$$\n$$b$$"),
        ("text", "$$z$$\n<!-- assume: A^\\top =\n A --><!--no-check-->\nFor $x$:\n$$a$$\n$$b$$"),
        ("latex", "\\[z\\]\n% assume: A^\\top = A\nFor $x$:\n\\[ % no-check\na\\]\n\\[b\\]"),
        (
            "rst",
            ".. math:: z\n.. assume: A^\\top = A\n.. no-check\n\nFor :math:`x`:\n\n.. math:: a\n.. math:: b",
        ),
    ],
)
def test_comments_for_the_checker(format, text):
    page = parse_page(text, format)
    assert [(it.latex, it.line, it.span) for it in page.assumptions] == [(r"A^\top = A", 2, 1)]
    assert [span.no_check for span in page.spans] == [False, False, True, False]


@pytest.mark.parametrize("format", ["markdown", "latex", "rst", "text"])
def test_a_suggested_comment_is_read_back(format):
    comment = parse_page("", format).comment("assume: x > 0")
    assert [it.latex for it in parse_page(comment, format).assumptions] == ["x > 0"]


def test_comments_in_code_and_other_comments_say_nothing():
    page = parse_page("`<!-- no-check -->` <!-- we assume: x > 0 --> <!-- no-checks -->\n$$a$$")
    assert page.assumptions == ()
    assert not page.spans[0].no_check


def test_positions_survive_what_is_cut_out():
    page = parse_page("Text\n\n> $$ x\\_1 % why\n>   y\\_2 = z $$")
    [span] = page.spans
    assert span.position(span.latex.index("=")) == (4, 10)
    assert page.text[span.start : span.end].startswith("$$ x")


def test_prose_between_formulas_lacks_code_and_comments():
    first, second = parse_page("# Title\nLet $a$ be `code`, by {eq}`one`<!-- not this --> $b$ end").spans
    assert (first.before, second.after) == ("# Title\nLet ", " end")
    assert first.after == second.before == " be , by {eq}`one` "


def test_macros_are_in_force_from_where_they_stand():
    page = parse_page("---\nmath:\n  '\\R': '\\mathbb{R}'\n---\nso $a$ is $\\def\\x{1}$ $\\def\\x{2} b$ c")
    assert page.macros == (r"\newcommand{\R}{\mathbb{R}}", r"\def\x{1}", r"\def\x{2}")
    assert [(span.latex, span.macro_count) for span in page.spans] == [("a", 1), (" b", 3)]


def test_a_command_for_a_part_of_a_display_stays_a_macro():
    definitions = r"\def\bs{\begin{split}}", r"\def\row{\\[2pt]}"
    assert parse_page("".join(definitions) + r"\def\be{\begin{equation}}", "latex").macros == definitions


def test_a_definition_ends_with_its_environment():
    page = parse_page(r"\def\x{1} \begin{proof}\def\x{2} $a$ \end{proof} $b$", "latex")
    assert [page.macros[span.macro_count - 1] for span in page.spans] == [r"\def\x{2}", r"\def\x{1}"]


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("markdown", "$$ a = b\n\nNow we go on with the text.\n\n$$ c = d $$"),
        ("latex", "\\[ a = b\n\n\\[ c = d \\]"),
        ("latex", "\\begin{align} a = b\n\n\\begin{align} c = d \\end{align}"),
    ],
)
def test_an_unclosed_display_is_reported_and_costs_only_itself(format, text):
    [omission] = parse_page(text, format).omissions
    assert omission.line == 1
    assert "never closed" in omission.message
    assert formulas(text, format) == ["$$c = d"]


@pytest.mark.parametrize(
    ("text", "cause"), [("a\n\n    $$b$$", "indented"), ("a\n\n```\n$$b$$", "never closed")]
)
def test_a_display_that_is_code_by_accident_is_reported(text, cause):
    [omission] = parse_page(text).omissions
    assert omission.line == 3
    assert cause in omission.message


def test_notebook_positions_name_the_cell():
    text = notebook(("markdown", "```\nopen"), ("code", "$x$"), ("markdown", "Text\n\n$$a = b$$"))
    page = parse_page(text, "notebook")
    [span] = page.spans
    assert (span.cell, span.position(2)) == (3, (3, 5))
    assert page.source_line(3, cell=3) == "$$a = b$$"


@pytest.mark.parametrize(
    "text",
    ["", '{"cells": [', "[]", '{"cells": 3}', '{"cells": [{"cell_type": "markdown"}]}', "[" * 10**5],
    ids=range(6),
)
def test_broken_notebook(text):
    with pytest.raises(DerivationsError, match="not a valid notebook"):
        parse_page(text, "notebook")


PIECES = [
    *[
        "$",
        "$$",
        "\\(",
        "\\)",
        "\\[",
        "\\]",
        "\\\\(",
        "`",
        "``",
        "```",
        "~~~",
        "{",
        "}",
        "%",
        "<!--",
        "-->",
        ">",
        "=",
        "a",
        "1",
        "(1)",
        "::",
        ":math:`",
        "\\_",
        "\\def\\a{",
        "#1",
        "\\be",
    ],
    *[
        r"\begin{align}",
        r"\end{align}",
        r"\text{",
        r"\iffalse",
        r"\verb|",
        r"\input{",
        r"\newcommand{\b}[",
        r"<pre>",
        r"{math}`",
        r"](",
        r"<code",
    ],
    *[
        "\n",
        "\n\n",
        " ",
        "    ",
        "\n\n    a",
        "\n.. math::",
        "\n.. ",
        "```{math}",
        "---\na: ",
        "% no-check\n",
    ],
]
FORMATS = ["markdown", "latex", "rst", "text"]


@pytest.mark.parametrize("format", FORMATS)
def test_any_text_gives_ordered_formulas_at_their_true_positions(format):
    rng = random.Random(0)
    for _ in range(1000):
        page = parse_page("".join(rng.choices(PIECES, k=25)), format)
        edges = [edge for span in page.spans for edge in (span.start, span.end)]
        assert edges == sorted(edges), page.text
        for span in page.spans:
            if "=" in span.latex:
                line, column = span.position(span.latex.index("="))
                assert page.source_line(line)[column - 1] == "=", page.text


@pytest.mark.parametrize("format", FORMATS)
def test_thousands_of_open_delimiters_are_read_quickly(format):
    for piece in ("\\(", "\\[", "\\def\\a{", "<!--", "` ``", "\\begin{align}", " ", "\n"):
        start = time.process_time()
        parse_page(piece * 10_000, format)
        assert time.process_time() - start < 2, piece


@pytest.mark.parametrize("opening", [r"\begin{dmath}[label={a}]", r"\begin{dmath}"])
def test_the_options_of_a_display_are_not_mathematics(opening):
    (span,) = parse_page(opening + r"{x} = y\end{dmath}", format="latex").spans
    assert span.latex.strip() == "{x} = y"


@pytest.mark.parametrize(
    ("text", "format", "kept"),
    [
        ("so ~~$a$~~ $b$ is", "markdown", "b"),
        ("~~$$a$$ and\nmore $c$~~\n\n$$b$$", "markdown", "b"),
        ("about ~~5 of $a$\n\nand $b$~~ is", "markdown", "ab"),
        ("so ~~ $a$ ~~ and `~~` $b$ `~~` is", "markdown", "ab"),
        ("so <del>$a$</del> <s class='x'>$c$</s> $b$ is", "markdown", "b"),
        ("<del>\n\n$$a$$\n\n</del>\n\n$$b$$", "markdown", "b"),
        ("from <s> on $a$\n\nup to $b$ and </s>", "markdown", "ab"),
        ("so %% $a$ %% $b$ is", "markdown", "b"),
        ("%% $a$ %% so $b$ is", "markdown", "b"),
        ("%%\nold:\n\n$$a$$\n%%\n\n$$b$$", "markdown", "b"),
        ("%% old:\n\n$$a$$\n\nend %%\n\n$$b$$", "markdown", "b"),
        ("%% one $c$\n$$a$$\n%% two\n\n$$b$$", "markdown", "ab"),
        ("%%%%\n\n$$a$$\n\n%%%%\n\n$$b$$", "markdown", "ab"),
        ("run %%time on $a$\n\nor %%bash on $b$ too", "markdown", "ab"),
        (r"so \sout{$a$} \st{not {$c$}} \xout{\[d\]} $b$ is", "latex", "b"),
        (r"so \sout{$a$} $b$ is", "markdown", "b"),
        (r"\newcommand{\st}[1]{such that #1} so \st{$a$} \stretch{$b$} is", "latex", "ab"),
    ],
)
def test_what_is_struck_out_or_set_aside_is_no_formula(text, format, kept):
    assert [formula.strip("$") for formula in formulas(text, format)] == list(kept)


def test_the_slides_of_an_item_are_no_prose():
    [span] = parse_page(r"\item<2-> Let $a$", "latex").spans
    assert span.before == r"\item Let "


def test_a_code_cell_that_is_typeset():
    cells = ("code", "%%latex\n\n    \\[ a \\]"), ("code", "s = '$b$'"), ("code", "%%markdown\nso $c$ is")
    spans = parse_page(notebook(*cells), "notebook").spans
    assert [(span.latex.strip(), span.cell, span.line) for span in spans] == [("a", 1, 3), ("c", 3, 2)]


@pytest.mark.parametrize(
    "info", ['{example name="A die"}', "{theorem, mean}", "{proof}", "{block2, type='x'}"]
)
def test_a_bookdown_chunk_of_prose_is_read(info):
    assert formulas(f"```{info}\nSo $a=b$ holds.\n```\n\n```{{r example}}\nx$a = y$b\n```") == ["$a=b"]


def test_an_environment_may_open_a_display_by_csname():
    definition = r"\newenvironment{tight}{\csname align*\endcsname}{\csname endalign*\endcsname}"
    assert formulas(definition + r"\begin{tight} a &= b \end{tight}", "latex") == ["$$a &= b"]
