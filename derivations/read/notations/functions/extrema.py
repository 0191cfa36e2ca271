"""The largest or least of a list, or over an index."""

from derivations.read import hooks
from derivations.read.conventions.ranges import UNRANGED
from derivations.read.ellipsis import whole_run
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.brackets import after_bracket
from derivations.read.notations.calculus.sums import bind_factors
from derivations.read.notations.matrices.arrays import listed_terms
from derivations.read.templates import not_understood
from derivations.read.tex.syntax import Node, is_bracket, items, scripts
from derivations.read.usage import bare_word
from derivations.terms.build import TRUE, fn
from derivations.terms.nodes import Big, Range, Sym, Term
from derivations.terms.traverse import subterms


def _is_over_reals(extremum: Big) -> bool:
    is_index = any(isinstance(part, Sym) and extremum.var in part.indices for part in subterms(extremum))
    is_integer = isinstance(extremum.domain, Range) and extremum.var.name in "ijklmn"
    return (
        not is_index
        and not is_integer
        and (extremum.domain is UNRANGED or isinstance(extremum.domain, Range))
    )


@hooks.operator(r"\mathrm{max}", r"\mathrm{min}")
def extremum(reader: Reader, node: Node) -> Term:
    name = bare_word(node.text)
    below, _, operand = node.parts
    if below:
        term = bind_factors(reader, name, node)
        if any(isinstance(part, Big) and part.op == name and _is_over_reals(part) for part in subterms(term)):
            raise not_understood(node)
        return term
    bracket = scripts(operand)[0]
    if not is_bracket(bracket) or len(listed := items(bracket.parts[0])) < 2:
        raise not_understood(node)
    terms = listed_terms(reader, listed)
    if None in terms:
        run = whole_run(terms)
        return after_bracket(reader, operand, Big(name, run.var, run.domain, TRUE, run.body))
    return after_bracket(reader, operand, fn(name, *filter(None, terms)))
