from derivations.read.inputs import read_claim
from derivations.terms.build import ONE, add
from derivations.terms.nodes import Sort, Sym
from derivations.terms.sorts import Sorts, own_sorts
from derivations.terms.traverse import family

Z = Sym("z", (), None, Sort.COMPLEX)


def test_the_premises_say_what_is_random():
    claim = read_claim("E[X + Y + W] + k = a", [r"X \text{ random}", r"Y \perp W", r"k \in \mathbb{Z}"])
    found = Sorts(premise.statement for premise in claim.premises).random
    assert found == {family(Sym(name)) for name in "XYW"}


def test_a_term_has_the_sorts_of_its_symbols():
    assert own_sorts(add(Z, Sym("a"))) == {Sort.COMPLEX, Sort.REAL}
    assert own_sorts(add(Sym("a"), ONE)) == {Sort.REAL}


def test_a_changed_symbol_keeps_its_sort():
    assert Z.but(indices=(ONE,)).sort is Sort.COMPLEX
    assert Z is not Sym("z")
