import pytest

from derivations.read.inputs import read_claim
from derivations.terms.build import ONE, add
from derivations.terms.nodes import Call, Sort, Sym
from derivations.terms.sorts import Sorts

PREMISES = [r"X \text{ random}", r"k \in \mathbb{Z}"]
Z = Sym("z", (), None, Sort.COMPLEX)


@pytest.mark.parametrize(
    ("term", "sort"),
    [
        (Sym("X"), Sort.RANDOM),
        (add(Sym("X"), ONE), Sort.RANDOM),
        (Sym("k"), Sort.INTEGER),
        (Sym("a"), Sort.REAL),
        (Sym("A", (), (Sym("n"), Sym("n"))), Sort.MATRIX),
        (Call("f(#1)", (ONE,)), Sort.FUNCTION),
        (add(Z, ONE), Sort.COMPLEX),
    ],
)
def test_a_sort_comes_from_the_symbol_and_the_premises(term, sort):
    claim = read_claim("E[X] + k = a", PREMISES)
    assert Sorts(premise.statement for premise in claim.premises).of(term) is sort


def test_a_changed_symbol_keeps_its_sort():
    assert Z.but(indices=(ONE,)).sort is Sort.COMPLEX
    assert Z is not Sym("z")
