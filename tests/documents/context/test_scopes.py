"""A fact holds where the page says it. In each layout `<` is what is said, and `>` is where it is needed."""

import pytest

from derivations.decision import Verdict

VALUE, NEEDS_VALUE = "Let $b = 0$.", r"We get $$ S = (a+b)^2 = a^2 $$"
NAME, NEEDS_NAME = "Let $u = a + c$.", r"We get $$ S = 2u = 2a + 2c $$"

EXAMPLES = {
    "headings": ("markdown", "## Exercise 1\n\n<\n\n## Exercise 2\n\n>"),
    "run-in titles": ("markdown", "**Example 1.** <\n\n**Example 2.** >"),
    "Chinese titles": ("markdown", "例1 <\n\n例2 >"),
    "MyST": ("markdown", "```{prf:example}\n<\n```\n\n>"),
    "an admonition": ("markdown", ":::{admonition} Example\n<\n:::\n\n>"),
    "Quarto": ("markdown", "::: {#exm-one}\n<\n:::\n\n>"),
    "MkDocs": ("markdown", '!!! example "One"\n\n    <\n\n>'),
    "a solution": ("markdown", "## Problem 1\n\n### Solution\n\n<\n\n## Problem 2\n\n>"),
    "an environment": ("latex", "\\begin{example} < \\end{example}\n>"),
    "a solution's macro": ("latex", "\\begin{exercise} Why? \\end{exercise} \\mysolution{<}\n\n>"),
    "a short name": ("latex", "\\begin{exc} < \\end{exc} \\begin{exc} > \\end{exc}"),
    "a macro": ("latex", "\\example{ex:a}{Title}{Given $z$.}\n{<}\n\n>"),
    "a paragraph": ("latex", "\\paragraph{Example 1.} <\n\n\\paragraph{Example 2.} >"),
}
SECTIONS = {
    "headings": ("markdown", "## One\n\n<\n\n## Two\n\n>"),
    "underlined": ("markdown", "One\n---\n\n<\n\nTwo\n---\n\n>"),
    "parts": ("markdown", "(a) <\n\n(b) >"),
    "rows": ("markdown", "| first | < |\n| second | none |\n\n>"),
    "sections": ("latex", "\\section{One} <\n\\section{Two} >"),
    "items": (
        "latex",
        "\\begin{exercise}\\begin{enumerate}\\item < \\item > \\end{enumerate}\\end{exercise}",
    ),
    "a caption": ("latex", "\\marginfigure{0.5}{<}\n\n>"),
    "titled paragraphs": ("markdown", "**The flat line.** <\n\n**The steep line.** >"),
    "paragraphs": ("latex", "\\paragraph{Flat} <\n\\paragraph{Steep} >"),
    "an unknown environment": ("latex", "\\begin{Kasten} < \\end{Kasten} >"),
    "slides": ("latex", "\\begin{frame}{One} < \\end{frame} \\begin{frame}{Two} > \\end{frame}"),
    "a theorem": ("latex", "\\begin{theorem} < \\end{theorem} >"),
}
OPEN = {
    "a subsection": ("markdown", "# One\n\n<\n\n## Two\n\n>"),
    "an example in the section": ("markdown", "<\n\n**Example.** >"),
    "after an example": ("latex", "< \\begin{example} Let $b = 1$ and $u = 2a$. \\end{example} >"),
    "a solution": ("markdown", "## Exercise 1\n\n<\n\n## Solution\n\n>"),
    "a solution's environment": (
        "latex",
        "\\begin{exercise} < \\end{exercise} \\begin{solution} > \\end{solution}",
    ),
    "a proof": ("latex", "\\begin{lemma} < \\end{lemma} Why? \\begin{proof} > \\end{proof}"),
    "steps": ("markdown", "**Step 1.** <\n\n**Step 2.** >"),
    "a layout": ("latex", "\\begin{center} < \\end{center} >"),
    "notation": ("markdown", "## Notation\n\n<\n\n## Results\n\n>"),
    "a definition": ("latex", "\\begin{definition} < \\end{definition} >"),
    "a list of premises": ("markdown", "Two things:\n\n- <\n- Let $z = 1$.\n\n>"),
}


@pytest.fixture
def last(check):
    def step(layout, said, needed):
        format, text = layout
        return check(text.replace(">", needed).replace("<", said), format=format)[-1]

    return step


@pytest.mark.parametrize("name", EXAMPLES)
def test_nothing_of_a_closed_example_is_in_force(last, name):
    assert last(EXAMPLES[name], VALUE, NEEDS_VALUE).verdict is not Verdict.PROVED
    assert last(EXAMPLES[name], NAME, NEEDS_NAME).verdict is not Verdict.PROVED


@pytest.mark.parametrize("name", SECTIONS)
def test_of_an_earlier_section_only_a_definition_serves_and_as_a_condition(last, name):
    assert last(SECTIONS[name], VALUE, NEEDS_VALUE).verdict is not Verdict.PROVED
    step = last(SECTIONS[name], NAME, NEEDS_NAME)
    assert step.verdict is Verdict.PROVED
    assert any("still holds" in condition.text for condition in step.decision.conditions)
    assert last(SECTIONS[name], NAME, NEEDS_NAME.replace("+", "-")).verdict is Verdict.OPEN


@pytest.mark.parametrize("name", OPEN)
def test_what_is_in_force_proves_outright(last, name):
    assert last(OPEN[name], VALUE, NEEDS_VALUE).decision.outright
    assert last(OPEN[name], NAME, NEEDS_NAME).decision.outright


def test_a_directive_of_rest_ends_with_its_indentation(check):
    text = ".. admonition:: Example\n\n   Let :math:`b = 0`.\n\n@So :math:`(a+b)^2 - a^2 = 0 + 0`.\n"
    assert "proved" in check(text.replace("@", "   "), format="rst").verdicts
    assert "proved" not in check(text.replace("@", ""), format="rst").verdicts


GRADIENT = r"$$ g = \nabla_x (x^\top A x) = 2Ax $$"
SQUARE = r"$$ S = (a+b)^2 = a^2 $$"
# Each page is true with the first of its two fillings, and false with the second.
TWINS = {
    "an instance": (f"@ $b = 0$. It is easy. {SQUARE}", "Let", "For example, let"),
    "a null hypothesis": (f"Under the null $b = 0$, little is left. @ {SQUARE}", "Then", "Elsewhere"),
    "a task in a list": (f"1. Let $b = 0$@.\n2. We get {SQUARE}", "", " and compute $a + b$"),
    "a property that is taken back": (
        f"Let $A$ be a symmetric matrix. Now $A$ is @ symmetric. {GRADIENT}",
        "still",
        "not",
    ),
    "an assumption that is dropped": (
        f"Let $A$ be a symmetric matrix. We @ the assumption that $A$ is symmetric. Then {GRADIENT}",
        "use",
        "drop",
    ),
    "a special case": (
        f"In the special case $b = 0$ it is easy. So, @: {SQUARE}",
        "there",
        "for the general case",
    ),
    "another meaning": (
        "## One\n\nLet $f(x) = x^2$.\n\n## Two\n\nNow $@$ denotes the cube. $$ S = f(2) + 1 = 5 $$",
        "g",
        "f",
    ),
    "a range in passing": (
        r"@ $x < 0$. In any event, $$ S = \sqrt{x^2} + 1 = 1 - x $$",
        "Let",
        "It diverges for",
    ),
    "a case": (f"If $b = 0$, little is left. @ {SQUARE}", "Then", "In any event"),
    "a case after its formula": (f"$$ T = a $$ if $b = 0$. @ {SQUARE}", "Hence", "Always"),
    "what a case derives": (r"If $b = 0$, then $$ T = a^2 + c. $$ @ $$ U = T - c = a^2 $$", "So", "Always"),
    "a range": (f"For $b = 0$ little is left. @ {SQUARE}", "Thus", "For others"),
    "numbered cases": (f"**Case 1:** $b = 0$. It is easy.\n\n@ {SQUARE}", "We get", "**Case 2:** else"),
    "a supposition": (f"Suppose $b = 0$. It is easy. @ {SQUARE}", "We get", "In general"),
    "a contradiction": (f"Suppose $b = 0$. Then $c = d$@. We get {SQUARE}", "", ", a contradiction"),
    "a new declaration": (
        f"Let $A$ be a symmetric matrix. @ Then {GRADIENT}",
        "",
        "Now let $A$ be any matrix.",
    ),
    "a further one": (
        f"Let $A$ be a symmetric matrix. @ $A$ be a square matrix. {GRADIENT}",
        "Also let",
        "Let",
    ),
    "a value for any": (f"Let $b = 0$. For any $@$, {SQUARE}", "a", "b"),
    "a new sign": (r"Let $x < 0$. Now let $x @$. $$ S = |x| + 1 = 1 - x $$", "< -1", "> 1"),
    "what an old value gave": (
        r"Let $x = 2$. $$ y = x^2 = 4 $$ Now let $@ = 3$. $$ S = y + 1 = 5 $$",
        "z",
        "x",
    ),
    "an unreadable definition": (
        r"Let $f(x) = x^2$. Now let $@(x) = [x) + ($. $$ S = f(2) + 1 = 5 $$",
        "g",
        "f",
    ),
}


@pytest.mark.parametrize("name", TWINS)
def test_a_fact_ends_where_the_page_ends_it(check, name):
    text, true, false = TWINS[name]
    assert check(text.replace("@", true))[-1].verdict is Verdict.PROVED
    assert check(text.replace("@", false))[-1].verdict is not Verdict.PROVED


def test_a_citation_reaches_a_closed_example_with_its_hypotheses(check):
    text = r"""
        \begin{example} Let $x > 0$. \[ u = |x| + c = x + c \tag{1} \] \end{example}
        Let $x @$. By (1), \[ S = 2u = 2x + 2c \]"""
    step = check(text.replace("@", r"\ne 7"), format="latex")[-1]
    assert step.verdict is Verdict.PROVED
    assert "$x > 0$" in [condition.text for condition in step.decision.conditions]
    assert check(text.replace("@", "< 0"), format="latex")[-1].verdict is not Verdict.PROVED


@pytest.mark.parametrize(
    "anew", [r"Let $A \in \mathbb{R}^{2 \times 2}$.", "For a square matrix $A$,", "## Next\n\n"]
)
def test_an_old_shape_raises_no_alarm(check, anew):
    old = "## First\n\n" + r"Let $A \in \mathbb{R}^{3 \times 2}$ and $x \in \mathbb{R}^2$." + "\n\n"
    step = r" $$ q = x^\top A x + x^\top A x = 2 x^\top A x $$"
    assert "refuted" in check(old + step).verdicts
    assert "refuted" not in check(old + anew + step).verdicts
