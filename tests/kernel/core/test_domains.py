"""Where a statement has a value."""

from derivations.kernel.core.domains import conditions
from derivations.terms.build import ONE, ZERO, all_of, div
from derivations.terms.nodes import ForAll, Rel, Sym

X, Y = Sym("x"), Sym("y")
FIRST = Rel(">", div(ONE, X), ONE)


def test_a_later_part_needs_a_value_only_where_the_earlier_ones_hold():
    both = all_of(FIRST, Rel(">", div(X, Y), ONE))
    assert conditions(both) == (Rel("!=", X, ZERO), ForAll((), FIRST, Rel("!=", Y, ZERO)))


def test_what_an_earlier_part_needs_is_said_once():
    assert conditions(all_of(FIRST, Rel(">", div(Y, X), ONE))) == (Rel("!=", X, ZERO),)
