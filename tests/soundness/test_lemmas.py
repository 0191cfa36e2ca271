"""Each trusted lemma holds numerically under its conditions, and needs them."""

from dataclasses import replace

import pytest

from derivations.evaluate import Effort, examine
from derivations.kernel.proof.lemmas import LEMMAS
from derivations.tactics.presentation import ordinary
from derivations.terms.build import ZERO, neg
from derivations.terms.claim import Premise
from derivations.terms.nodes import Rel

from .referee import is_refuted, read

SUM, MEAN, MAXIMUM = r"\sum_{k=1}^{n} 1", "E[X]", r"\max_{1 \le k \le n} x_k"
INSTANCES = [
    ("exp x ≥ 1 + x", "a"),
    ("exp x > 1 + x", "a"),
    ("log x ≤ x - 1", "a"),
    ("log x < x - 1", "a"),
    ("|sin x| ≤ |x|", "a"),
    ("a square is not negative", "a"),
    ("Cauchy-Schwarz", SUM, "w_k", "x_k", "y_k"),
    ("Cauchy-Schwarz", MEAN, "Z", "X", "Y"),
    ("Jensen for log", SUM, "w_k", "x_k"),
    ("Jensen for log", MEAN, "Z", "X"),
    ("Jensen for exp", SUM, "w_k", "x_k"),
    ("Jensen for exp", MEAN, "Z", "X"),
    ("triangle inequality", SUM, "x_k"),
    ("triangle inequality", MEAN, "X"),
    ("a maximum bounds its terms", MAXIMUM, "i"),
    ("a maximum is the least bound", MAXIMUM, "c"),
    ("one-hot", SUM, "x_k", "i", "j"),
]
SETTING = read(r"\sum_{k=1}^{n} x_k = E[X Y Z] ;; X, Y, Z \text{ random} ;; i, j \in \mathbb{Z}")


def _claims(name, *arguments):
    """The lemma with its conditions, and without."""
    needed, op, term = LEMMAS[name](*(read(f"{argument} = 0").statement.left for argument in arguments))
    bare = replace(SETTING, statement=Rel(op, ordinary(term), ZERO))
    return replace(bare, premises=bare.premises + tuple(Premise(part, "") for part in needed)), bare


def test_each_lemma_has_an_instance():
    assert {name for name, *_ in INSTANCES} == set(LEMMAS)


@pytest.mark.parametrize("instance", INSTANCES, ids=" ".join)
def test_a_lemma_holds(instance):
    evidence = examine(_claims(*instance)[0], Effort.SEARCH)
    assert evidence.agreed >= 5
    assert not evidence.disagreed


@pytest.mark.parametrize("instance", INSTANCES, ids=" ".join)
def test_a_lemma_fails_without_its_conditions_or_turned_round(instance):
    _, bare = _claims(*instance)
    turned = replace(bare, statement=Rel(bare.statement.op, neg(bare.statement.left), ZERO))
    assert is_refuted(bare if "if " in LEMMAS[instance[0]].__doc__.lower() else turned)
