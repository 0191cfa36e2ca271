"""Terms as LaTeX."""

from derivations.terms.nodes import Term
from derivations.terms.traverse import sort_key


def latex(term: Term) -> str:
    return sort_key(term)
