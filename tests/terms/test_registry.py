from derivations.terms.build import add
from derivations.terms.nodes import Sym, Term
from derivations.terms.printing import ATOM, latex
from derivations.terms.registry import binds, has_shape, prints
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import substitute

X, Y, N = map(Sym, "xyn")


class Graph(Term):
    var: Sym
    body: Term


prints(Graph)(lambda term: (f"[{latex(term.var)} : {latex(term.body)}]", ATOM))
has_shape(Graph)(lambda term: (N, N))
binds(Graph)(lambda term: (term.var,))


def test_a_new_kind_of_term_prints_has_a_shape_and_captures_nothing():
    graph = substitute(Graph(X, add(X, Y)), {Y: X})
    assert latex(graph) == "[x' : x' + x]"
    assert shape_of(graph) == (N, N)
