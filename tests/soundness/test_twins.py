"""True claims are proved and their false twins are not, by the kernel alone. Brute force agrees."""

import pytest

from derivations.evaluate import Effort, examine
from derivations.kernel.core.record import REWRITES

from .cases import KERNEL, gathered
from .referee import as_reported, is_refuted, kernel_proof, read

BY_REWRITE = gathered(KERNEL.rglob("*twins.txt"))
TRAPS = gathered(KERNEL.rglob("*traps.txt"))
LINES = [line for group in (*BY_REWRITE.values(), *TRAPS.values()) for line in group]
TRUE = [line for line in LINES if line[0] not in "!?"]
FALSE = [line for line in LINES if line[0] in "!?"]
WORK_FOR_A_FALSE_CLAIM = 4_000


@pytest.mark.parametrize("line", FALSE)
def test_a_false_claim_is_not_proved(line):
    assert kernel_proof(read(line[1:]), WORK_FOR_A_FALSE_CLAIM) is None


@pytest.mark.parametrize("line", [line for line in FALSE if line[0] == "!"])
def test_brute_force_refutes_a_false_claim(line):
    claim = read(line[1:])
    assert is_refuted(claim, Effort.CONFIRM) or is_refuted(claim)


@pytest.mark.parametrize("line", TRUE)
def test_a_true_claim_is_proved_and_agrees_with_brute_force_under_the_reported_premises(line):
    claim = read(line)
    record = kernel_proof(claim)
    assert record is not None
    evidence = examine(as_reported(claim, record), Effort.CONFIRM)
    assert evidence.agreed
    assert not evidence.disagreed


@pytest.mark.parametrize("name", sorted(REWRITES))
def test_each_rewrite_proves_a_true_claim(name):
    assert name in kernel_proof(read(BY_REWRITE[name][0])).names


@pytest.mark.parametrize("name", [*BY_REWRITE, *TRAPS])
def test_each_kind_has_both_twins(name):
    assert {line[0] in "!?" for line in {**BY_REWRITE, **TRAPS}[name]} == {True, False}
