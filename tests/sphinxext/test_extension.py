import re
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import indent

import pytest

from derivations.errors import DerivationsError
from derivations.sphinxext.inline import read_derivation

MANUAL = Path(__file__).parents[2] / "docs" / "sphinx.md"
TRUE, FALSE = "(a + b)^2 = a^2 + 2ab + b^2", "(a + b)^2 = a^2 - 2ab + b^2"
TWINS = r"""
import numpy as np
from derivations import Derivation

def total(x):
    return 2 * np.sum(x)

sums = Derivation("Twice a sum", "About $x$.")
sums.start(r"\sum_{i=1}^n (x_i + x_i)")
sums.equals(r"2 \sum_{i=1}^n x_i", "collect", label="7", code=total)
sums.claim("a - b = b - a", erratum=True)
sums.figure(lambda axes: axes.plot([0, 1], [0, 2]), "A line of slope $2$.")
"""


def rst(content, argument="", name=""):
    option = f"   :name: {name}\n" if name else ""
    return f"Page\n====\n\n.. derivation:: {argument}\n{option}\n{indent(content, '   ')}\n"


def myst(content):
    return f"# Page\n\nSome text.\n\n```{{derivation}}\n{content}\n```\n"


def index(*pages):
    return "# Index\n\n```{derivation-overview}\n```\n\n```{toctree}\n" + "\n".join(pages) + "\n```\n"


def totals(project):
    return [total.text for total in project.page("index").select(".dv-overview .dv-total")]


def test_a_project_made_of_the_manual_s_examples(project):
    blocks = re.findall(
        r"^(`{3,})\w+\n(?:#|\.\.|<!--) (\w+\.\w+).*?\n(.*?)^\1$", MANUAL.read_text(), re.M | re.S
    )
    assert [name for _, name, _ in blocks] == ["conf.py", "bias.rst", "proofs.py", "index.md"]
    project.write({name: text for _, name, text in blocks})
    assert project.build()[:2] == (0, "")
    assert project.verdicts("bias") == project.verdicts("index") == ["proved"]
    assert totals(project) == ["2 proved"]

    bias = project.page("bias")
    reference = project.page("index").find("a", string="(3)")
    assert reference["href"] == "bias.html#bias-3"
    assert r"\sum_{k=0}^n" in bias.find(id="bias-3").text
    premises = {link.text: bias.find(id=link["href"][1:]).text for link in bias.select("summary a")}
    assert "x_0 = 1" in premises["(1)"] and "w_0" in premises["(2)"]
    assert bias.select("details:not([open]) details:not([open]) .dv-proof li")
    assert {link.text for link in bias.select(".dv-calculation .dv-grounds a")} == {"(1)", "(2)"}
    assert r"\color{blue}" in bias.select_one(".dv-calculation").text
    assert r"\begin{align*}" in bias.select_one(".dv-copyable pre").text
    project.build(derivations_calculations=False)
    assert project.page("bias").select(".dv-proof") and not project.page("bias").select(".dv-calculation")
    assert [head.text for head in bias.select("details .dv-counterexample strong")] == [
        "False without (1)",
        "False without (2)",
    ]


@pytest.mark.parametrize(("name", "write", "line"), [("index.rst", rst, 4), ("index.md", myst, 5)])
def test_a_false_step_fails_every_build_until_it_is_mended(project, name, write, line):
    project.write({name: write(FALSE)})
    for expected_read in (["index"], []):
        status, warnings, read = project.build()
        assert (status, read) == (1, expected_read)
        assert warnings.count(f"{name}:{line}:") == 1 and "refuted" in warnings
    assert "left side" in project.page("index").select_one(".dv-counterexample table").text
    project.write({name: write(TRUE)})
    assert project.build()[:2] == (0, "")


def test_parallel_and_incremental_builds_keep_every_result(project):
    pages = {f"p{number}": rst(FALSE if number == 5 else TRUE, name=f"d{number}") for number in range(7)}
    project.write({f"{name}.rst": text for name, text in pages.items()})
    project.write({"index.md": index("p*").replace("{toctree}", "{toctree}\n:glob:") + "{ref}`d6-claim-1`"})
    status, warnings, _ = project.build(jobs=2)
    assert status == 1 and warnings.count("WARNING") == 1 and "p5.rst:4" in warnings
    assert totals(project) == ["6 proved", "1 refuted"]

    [listed] = project.page("index").select(".dv-refutations a")
    assert "refuted" in project.page("p5").find(id=listed["href"].removeprefix("p5.html#")).text

    project.write({"p1.rst": rst(FALSE)})
    assert project.build()[2] == ["p1"]
    assert [link["href"].split("#")[0] for link in project.page("p5").select(".dv-trail a")] == ["p1.html"]
    project.write({"p1.rst": rst(TRUE)})
    project.build()
    assert not project.page("p5").select(".dv-trail")

    project.write({"p5.rst": rst(TRUE)})
    assert project.build(jobs=2) == (0, "", ["p5"])
    assert totals(project) == ["7 proved"]
    (project.root / "p0.rst").unlink()
    assert project.build()[:2] == (0, "")
    assert totals(project) == ["6 proved"]


def test_a_page_is_read_again_when_a_module_of_its_script_changes(project):
    script = (
        "from derivations import Derivation\nfrom sides import CLAIM\nd = Derivation('D')\nd.claim(CLAIM)"
    )
    project.write({"index.rst": rst("", "proofs.py"), "proofs.py": script, "sides.py": f"CLAIM = {TRUE!r}"})
    command = [
        sys.executable,
        "-B",
        "-m",
        "sphinx",
        "-qW",
        "-b",
        "text",
        project.root,
        project.root.parent / "out",
    ]
    assert subprocess.run(command, capture_output=True).returncode == 0
    project.write({"sides.py": f"CLAIM = {FALSE!r}"})
    second = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert second.returncode == 1 and "proofs.py:4" in second.stderr


def test_twins_errata_and_figures(project):
    project.write({"index.rst": rst("", "proofs.py:sums"), "proofs.py": TWINS})
    assert project.build()[:2] == (0, "")
    page = project.page("index")
    assert project.verdicts("index") == ["proved", "refuted", "erratum"]
    assert "return 2 * np.sum(x)" in page.select_one(".dv-twin").text
    assert page.select_one(".dv-twin .dv-badge").text == "agrees"
    assert "<svg" in (project.root.parent / "html" / page.select_one(".dv-figure img")["src"]).read_text()

    project.write({"proofs.py": TWINS.replace("return 2", "return 3")})
    assert project.build()[0] == 1
    assert project.page("index").select_one(".dv-twin .dv-badge").text == "fails"


def test_the_latex_builder(project):
    chain = rst("assume: c = 0 \\tag{1}\n(a + c)^2 + a(b - a) = ab \\tag{2}", "Zero & more", "zero")
    project.write(
        {"index.rst": f"{chain}\nSee :ref:`zero-2`.\n\n.. derivation:: proofs.py\n", "proofs.py": TWINS}
    )
    project.write({"index.rst": (project.root / "index.rst").read_text() + "\n.. derivation-overview::\n"})
    assert project.build("latex", project="book")[:2] == (0, "")
    out = project.root.parent / "latex"
    tex = (out / "book.tex").read_text()
    assert r"Zero \& more" in tex and "{proved}" in tex and "Counterexample" in tex
    assert r"\color{blue}" in tex and "dv-grounds}{" in tex.replace(r"\sphinxhyphen{}", "-")
    assert "kernel" not in tex and "align*" not in tex
    targets = set(re.findall(r"\\hyperref\[(.*?)\]", tex))
    assert len(targets) >= 2 and targets <= set(re.findall(r"\\label\{(.*?\})\}", tex))
    assert len(list(out.glob("*.pdf"))) == 1
    if shutil.which("pdflatex"):
        run = subprocess.run(["pdflatex", "-interaction=nonstopmode", "book"], cwd=out, capture_output=True)
        assert run.returncode == 0, run.stdout[-2000:]


def test_each_faulty_directive_gets_a_clear_warning_on_every_build(project):
    faults = {
        "missing.py": "missing.py",
        "broken.py": "ZeroDivisionError",
        "proofs.py:other": "it has sums",
        "no_such_module": "cannot be imported",
        "json": "json has no Derivation",
        "A title": "name a script or a module",
        "\n\n   = a": "has no left side",
        "\n\n   assume: a = 1": "no step to check",
        "\n\n   \\frac{a = a": "never closed",
    }
    directives = "".join(f".. derivation:: {argument}\n\n" for argument in faults)
    twice = f".. derivation::\n   :name: same\n\n   {TRUE}\n\n" * 2
    project.write(
        {"index.rst": f"Page\n====\n\n{directives}{twice}", "broken.py": "1 / 0", "proofs.py": TWINS}
    )
    for _ in range(2):
        status, warnings, _ = project.build("text")
        assert status == 1 and "Traceback" not in warnings
        assert [words for words in [*faults.values(), "already used"] if words not in warnings] == []


SLIP = FALSE.replace("a", "c")
ORDINARY = {
    "index.md": f"# Page\n\nFirst\n\n$$\n{TRUE}\n$$\n\nSecond\n\n$$\n{SLIP}\n$$\n\nLast\n",
    "index.rst": (f"Page\n====\n\nFirst\n\n.. math::\n\n   {TRUE}\n\nSecond\n\n.. math:: {SLIP}\n\nLast\n"),
}


@pytest.mark.parametrize("name", ORDINARY)
def test_ordinary_mathematics_is_checked_on_request(project, name):
    project.write({name: ORDINARY[name]})
    assert project.build()[:2] == (0, "")
    assert project.verdicts("index") == []
    for _ in range(2):
        status, warnings, _ = project.build(derivations_check_math=True)
        assert status == 1 and f"{name}:12: WARNING: refuted" in warnings
    order = re.findall(
        r"First|Second|Last|\\\[|\bproved(?= line)|refuted", project.page("index").section.text
    )
    assert order == ["First", r"\[", "proved", "Second", r"\[", "refuted", "Last"]


def test_ordinary_mathematics_in_a_parallel_and_strict_build(project):
    pages = {f"p{number}.md": f"# Page\n\n$$ {TRUE} $$" for number in range(6)}
    project.write(pages | {"index.md": index(*pages) + "\n$$ m := 2c $$\n\nHence\n\n$$ u + u = u + f(v) $$"})
    assert project.build(jobs=2, derivations_check_math=True)[:2] == (0, "")
    assert totals(project) == ["6 proved", "1 open", "1 given"]
    status, warnings, _ = project.build(jobs=2, derivations_check_math=True, derivations_strict=True)
    assert status == 1 and warnings.count("WARNING: open") == 1


def test_mathjax_is_local_unless_the_project_names_another(project):
    project.write({"index.rst": rst(TRUE)})
    for settings, expected in (
        ({}, "_static/mathjax/tex-chtml.js"),
        ({"mathjax_path": "own.js"}, "_static/own.js"),
    ):
        project.build(**settings)
        assert expected in [
            script["src"].partition("?")[0] for script in project.page("index").select("script[src]")
        ]
    assert (project.root.parent / "html/_static/mathjax/tex-chtml.js").is_file()


@pytest.mark.parametrize(
    ("content", "statements"),
    [
        ("a &= b \\\\\n&\\le c", ["a = b", r"b \le c"]),
        ("a = b = c", ["a = b", "b = c"]),
        ("a = b\nc = d", ["a = b", "c = d"]),
        ("a = b\n-c = d", ["a = b", "-c = d"]),
        ("a\n= b\n+ c\n&- d", ["a = b + c - d"]),
        ("P(x = 1)\nassume: y = 2\n= \\sum_{i=1}^n y", [r"P(x = 1) = \sum_{i=1}^n y"]),
        ("a\nerratum: = b\n= c", ["a = b", "a = c"]),
        (
            "a\n= \\begin{cases}\n1 & x = 0 \\\\\n2 & x > 0\n\\end{cases}",
            [r"a = \begin{cases} 1 & x = 0 \\ 2 & x > 0 \end{cases}"],
        ),
    ],
)
def test_how_inline_content_is_divided_into_steps(content, statements):
    assert [line.statement for line in read_derivation("", content.split("\n")).steps] == statements


def test_labels_justifications_and_marks_of_inline_content():
    (step,) = read_derivation("", [r"test-only: 5\% = b \label{x} % because", "% of $c = d$"]).steps
    assert (step.statement, step.label, step.why, step.test_only) == (
        r"5\% = b",
        "x",
        "because of $c = d$",
        True,
    )
    with pytest.raises(DerivationsError, match="no step"):
        read_derivation("", ["% only a comment"])


def test_a_conditional_proof_has_its_own_mark_and_fails_a_strict_build(project):
    ordinary = f"\n$$ \\sqrt{{x^2}} + 1 = x + 1 $$\n\n$$ {TRUE} $$"
    project.write({"index.md": index("mean") + ordinary, "mean.rst": rst("E[a X] = a E[X]")})
    assert project.build(derivations_check_math=True)[:2] == (0, "")
    assert project.verdicts("index") == ["proved conditionally", "proved"]
    assert totals(project) == ["1 proved", "2 proved conditionally"]
    assert project.page("mean").select_one(".dv-line.dv-conditional .dv-conditions").text.startswith("if ")
    status, warnings, _ = project.build(derivations_check_math=True, derivations_strict=True)
    assert status == 1 and warnings.count("(not outright)") == 2


def test_a_strict_build_needs_a_step(project):
    project.write({"index.md": "# No mathematics"})
    assert project.build("text")[0] == 0
    assert "no steps were found" in project.build("text", derivations_strict=True)[1]


INCLUDING = {
    "index.md": "# Page\n\nBefore\n\n```{{include}} ../part.inc\n{}\n```\n\nAfter\n",
    "index.rst": "Page\n====\n\nBefore\n\n.. include:: ../part.inc\n   {}\n\nAfter\n",
}


@pytest.mark.parametrize("name", INCLUDING)
def test_an_included_file_is_checked_as_far_as_it_is_shown(project, name):
    part = ORDINARY[name].partition("\n\n")[2]

    def build(option):
        project.write({name: INCLUDING[name].format(option)})
        status, warnings, _ = project.build(derivations_check_math=True)
        words = r"Before|First|Second|Last|After|\bproved(?= line)|refuted"
        return status, warnings, " ".join(re.findall(words, project.page("index").section.text))

    project.write({"../part.inc": part})
    status, warnings, order = build("")
    assert status == 1 and re.search(rf"{name}:\d: WARNING: \S+part.inc:\d+: refuted", warnings)
    assert order == "Before First proved Second refuted Last After"
    assert build(":end-before: Second") == (0, "", "Before First proved After")
    assert build(":start-line: 5")[2] == "Before Second refuted Last After"
    project.write({"../part.inc": part.replace("- 2cb", "+ 2cb").replace("c +", "c  +")})
    assert project.build(derivations_check_math=True) == (0, "", ["index"])


def test_a_page_is_read_again_when_a_macro_of_an_earlier_page_changes(project):
    pages = {"index.md": index("first", "second"), "second.md": "# Second\n\n$$(1 + 1)^2 = \\n$$\n"}
    project.write(pages | {"first.md": "# First\n\n$\\def\\n{4} x$\n"})
    assert project.build(derivations_check_math=True)[:2] == (0, "")
    assert project.verdicts("second") == ["proved"]
    assert project.build(derivations_check_math=True)[2] == []
    project.write({"first.md": "# First\n\n$\\def\\n{5} x$\n"})
    assert project.build(derivations_check_math=True)[0] == 1
    assert project.verdicts("second") == ["refuted"]
