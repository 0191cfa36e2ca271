"""The normaliser on its own: what it returns is defined wherever its input is, and has the same value."""

from dataclasses import replace

import pytest

from derivations.evaluate import Effort, examine
from derivations.kernel.core import facts
from derivations.kernel.core.polynomials import term_of
from derivations.kernel.core.record import Meter
from derivations.kernel.core.scope import Style
from derivations.kernel.proof.obligations import Obligation
from derivations.kernel.theories.sums import totals
from derivations.terms.build import TRUE
from derivations.terms.nodes import Limit
from derivations.terms.traverse import subterms

from .referee import by_products, read, sections

OUTSIDE_THE_TABLE, PARTLY_DEFINED, CONDITIONAL = sections("expressions.txt").values()
STYLE = Style(closed_forms=True)


def _claim(line):
    expression, *premises = line.split(";;")
    return read(";;".join([f"{expression} = 0", *premises]))


@pytest.mark.parametrize("line", OUTSIDE_THE_TABLE)
def test_no_closed_form_is_given_where_its_conditions_may_fail(line):
    goal = replace(Obligation(_claim(line), Meter(20_000)).goals()[0], style=STYLE)
    assert any(totals.is_total(part) or isinstance(part, Limit) for part in subterms(term_of(goal.residual)))


@pytest.mark.parametrize("line", PARTLY_DEFINED)
def test_a_normal_form_keeps_the_value_and_the_domain(line):
    evidence = [examine(assertion, Effort.SEARCH) for assertion in by_products(_claim(line), STYLE, 20_000)]
    assert evidence[0].agreed
    assert not any(found.disagreed for found in evidence)


@pytest.mark.parametrize("line", CONDITIONAL)
def test_a_term_counts_as_defined_only_with_the_premise_that_it_needs(line):
    claim = _claim(line)
    needed = line.rpartition(";;")[2].strip()
    without = replace(claim, premises=tuple(p for p in claim.premises if p.label != needed))
    scopes = [
        Obligation(replace(c, statement=TRUE), Meter(20_000)).premises_alone(Meter(20_000)).scope
        for c in (claim, without)
    ]
    assert [facts.is_defined(scope, claim.statement.left) for scope in scopes] == [True, False]
