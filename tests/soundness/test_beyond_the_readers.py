"""The kernel's side conditions on terms that no reader makes, since a convention or a refusal comes first."""

from dataclasses import replace

import pytest

from derivations.errors import IllegalRuleError, UnsupportedError
from derivations.kernel.core.record import Meter
from derivations.kernel.proof import rules
from derivations.kernel.proof.obligations import Obligation
from derivations.kernel.theories.calculus import theorems
from derivations.kernel.theories.sums import totals
from derivations.terms.build import INFINITY, MINUS_INFINITY, ONE, TRUE, ZERO, inside, is_integer, mul, sub
from derivations.terms.claim import Claim, Premise
from derivations.terms.nodes import Big, Expect, ForAll, Interval, Property, Range, Rel, Sym

from .referee import kernel_proof, read

a, k, n, x = map(Sym, "aknx")


def _goal(statement, *premises):
    return Obligation(Claim(statement, tuple(Premise(p, "") for p in premises)), Meter(5_000)).goals()[0]


@pytest.mark.parametrize(
    "line",
    [
        r"\sum_{k=a}^{a+1} k = 2a + 1",
        r"\prod_{k=a}^{a+1} k = a (a + 1)",
        r"\prod_{k=1, k \ne a}^{n} x_k = (\prod_{k=1}^{a-1} x_k) \prod_{k=a+1}^{n} x_k ;; 1 \le a \le n",
    ],
)
def test_a_bound_is_an_integer_only_by_a_premise(line):
    claim = read(line)
    whole = replace(claim, premises=(*claim.premises, Premise(is_integer(a), "")))
    real = replace(claim, premises=tuple(p for p in claim.premises if p.statement is not is_integer(a)))
    assert kernel_proof(whole) is not None
    assert kernel_proof(real) is None


def test_a_multiple_of_infinity_needs_a_sign():
    def bound(*premises):
        return totals.bound(_goal(Rel("=", a, a), *premises).scope, mul(a, INFINITY))

    assert bound(Rel("<", a, ZERO)) is MINUS_INFINITY
    with pytest.raises(UnsupportedError):
        bound()


def test_induction_keeps_what_is_random():
    first = Sym("X", (ONE,))
    random = Property("random", (Sym("X", (k,)),))

    def induct(where):
        goal = _goal(
            Rel("=", Expect(first), first), ForAll((k,), where, random), inside(n, Range(ONE, INFINITY))
        )
        return rules.induction(goal, n, ONE)

    assert len(induct(is_integer(k)).subgoals) == 2
    with pytest.raises(IllegalRuleError):
        induct(inside(k, Range(ONE, n)))


def test_a_substitution_does_not_drop_the_condition_of_an_integral():
    def substituted(where):
        integral = Big("integral", x, Interval(ZERO, ONE), where, x)
        return theorems.substitution(_goal(Rel("=", integral, a)), integral, sub(ONE, x), Interval(ONE, ZERO))

    assert len(substituted(TRUE).subgoals) == 3
    with pytest.raises(IllegalRuleError):
        substituted(Rel("<", x, a))
