import ast
from dataclasses import replace
from pathlib import Path

import pytest
from matplotlib.figure import Figure as Canvas

import derivations
from derivations import catalog
from derivations.catalog import boltzmann, perceptron
from derivations.scripts.derivation import Figure

CHAPTERS = catalog.chapters()
CHECKS = {
    f"{chapter.name}-{number}-{line.id}": line
    for chapter in CHAPTERS
    for number, derivation in enumerate(chapter.derivations, 1)
    for line in derivation.checks
}


@pytest.mark.parametrize("name", CHECKS)
def test_each_step_is_proved_and_each_twin_agrees(name):
    line = CHECKS[name]
    assert not line.test_only
    assert line.passed, line.failure


def test_every_script_is_listed_has_a_twin_and_uses_only_the_public_interface():
    scripts = sorted(Path(catalog.__file__).parent.rglob("[a-z]*.py"))
    assert sorted(script.stem for script in scripts) == sorted(chapter.name for chapter in CHAPTERS)
    assert all(any(line.code for each in chapter.derivations for line in each.lines) for chapter in CHAPTERS)
    imports = [node for script in scripts for node in ast.walk(ast.parse(script.read_text("utf-8")))]
    ours = [node for node in imports if isinstance(node, ast.ImportFrom) and "derivations" in node.module]
    assert {node.module for node in ours} == {"derivations", "derivations.catalog.numeric"}
    public = [node for node in ours if node.module == "derivations"]
    assert {alias.name for node in public for alias in node.names} <= set(derivations.__all__)


def test_the_only_erratum_is_the_printed_shape_of_the_perceptron():
    (erratum,) = [line for line in CHECKS.values() if line.erratum]
    assert erratum in perceptron.product.lines
    assert str(erratum.result.verdict) == "refuted"
    assert "n+1" in erratum.result.reason.replace(" ", "")


def test_the_bias_step_needs_both_premises():
    assert len(perceptron.bias["bias"].result.uses) == 2


def test_which_premises_each_step_of_the_energy_uses():
    steps = {
        label: boltzmann.energy[label].result.uses for label in ("17", "17a", "18", "18a", "18b", "18c", "19")
    }
    assert steps == {"17": (), "17a": (), "18": (), "18a": ("16",), "18b": (), "18c": ("15",), "19": ()}


@pytest.mark.parametrize(("step", "premise", "size"), [("18a", "16", "1"), ("18c", "15", "2")])
def test_the_smallest_counterexample_without_a_premise(step, premise, size):
    line = boltzmann.energy[step]
    weakened = replace(line, given=tuple(each for each in line.given if each.label != premise))
    assert dict(weakened.result.counterexample.values)["n"] == size


def test_the_figures_draw():
    curves = []
    for derivation in catalog.all_derivations():
        for figure in (entry for entry in derivation.entries if isinstance(entry, Figure)):
            figure.draw(axes := Canvas().subplots())
            curves.append([line.get_label() for line in axes.lines])
    assert len(curves) == 2
    assert curves[1] == ["$T = 0.2$", "$T = 1$", "$T = 5$"]
