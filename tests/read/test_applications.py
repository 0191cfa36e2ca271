import pytest

from derivations.read.applications import application
from derivations.terms.applications import Density, Optimum, Probability
from derivations.terms.nodes import Call, Sym
from derivations.terms.traverse import substitute

A, B, C, D = SYMBOLS = tuple(map(Sym, "abcd"))


def test_a_probability_knows_the_role_of_each_argument():
    law = substitute(application(r"p(#1\le#2|#3;#4)", SYMBOLS), {C: A})
    assert [(event.relation, event.terms) for event in law.events] == [(r"\le", (A, B))]
    assert [phrase.terms for phrase in (*law.given, *law.parameters)] == [(A,), (D,)]


@pytest.mark.parametrize(
    ("template", "kind"),
    [
        ("q_{#1}(#2|#3)", Probability),
        ("g_{#1}(#2|#3)", Call),
        (r"\mathcal{N}(#1;#2,#3)", Density),
        (r"\mathcal{N}(#1,#2,#3)", Call),
        (r"\mathrm{Poisson}(#1;#2,#3)", Call),
        (r"\mathrm{argmin}_{#1\in#2}(#3)", Optimum),
    ],
)
def test_only_the_customary_spellings_have_a_meaning(template, kind):
    assert type(application(template, SYMBOLS[:3])) is kind
