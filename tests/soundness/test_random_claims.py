"""A short run of the campaign. The long one is `python -m tests.soundness.campaign`."""

from collections import Counter

import pytest

from derivations.kernel.core import facts

from .campaign import faults
from .generator import FAMILIES
from .referee import written

SEEDS = 320


@pytest.mark.parametrize("family", FAMILIES)
def test_brute_force_finds_no_fault(family):
    tally, seeds = Counter(), range(FAMILIES.index(family), SEEDS, len(FAMILIES))
    assert [(seed, kind, written(claim)) for seed in seeds for kind, claim in faults(seed, tally)] == []
    assert tally["proofs evaluated"] >= 5
    assert tally["not proved, and seen to be false"] >= 5


def test_brute_force_finds_the_faults_of_a_kernel_that_believes_everything(monkeypatch):
    monkeypatch.setattr(facts, "holds", lambda scope, statement: True)
    assert any(kind == "false proof" for seed in range(SEEDS) for kind, _ in faults(seed, Counter()))
