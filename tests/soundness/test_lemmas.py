"""Each trusted lemma holds numerically under its conditions, and needs them."""

from dataclasses import replace

import pytest

from derivations.evaluate import Effort, examine
from derivations.kernel.proof.lemmas import LEMMAS
from derivations.kernel.verdict.notation import ordinary
from derivations.terms.build import ZERO, neg
from derivations.terms.claim import Premise
from derivations.terms.nodes import Rel

from .cases import case_files
from .referee import is_refuted, read

SETTINGS = {
    instance: file.get("SETTING", "a = a") for file in case_files() for instance in file.get("INSTANCES", ())
}
INSTANCES = list(SETTINGS)


def _claims(name, *arguments):
    """The lemma with its conditions, and without."""
    setting, *premises = SETTINGS[name, *arguments].split(";;")
    terms = [read(";;".join([f"{argument} = 0", *premises])).statement.left for argument in arguments]
    needed, op, term = LEMMAS[name](*terms)
    bare = replace(read(";;".join([setting, *premises])), statement=Rel(op, ordinary(term), ZERO))
    return replace(bare, premises=bare.premises + tuple(Premise(part, "") for part in needed)), bare


def test_each_lemma_has_an_instance():
    assert {name for name, *_ in INSTANCES} == set(LEMMAS)


@pytest.mark.parametrize("instance", INSTANCES, ids=" ".join)
def test_a_lemma_holds(instance):
    # A search may spend all its work on climbing from its first points, so a sweep adds others.
    found = [examine(_claims(*instance)[0], effort) for effort in (Effort.SEARCH, Effort.CONFIRM)]
    assert sum(evidence.agreed for evidence in found) >= 5
    assert not any(evidence.disagreed for evidence in found)


@pytest.mark.parametrize("instance", INSTANCES, ids=" ".join)
def test_a_lemma_fails_without_its_conditions_or_turned_round(instance):
    _, bare = _claims(*instance)
    turned = replace(bare, statement=Rel(bare.statement.op, neg(bare.statement.left), ZERO))
    assert is_refuted(bare if "if " in LEMMAS[instance[0]].__doc__.lower() else turned)
