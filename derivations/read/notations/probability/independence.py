"""Independence, by the sign ⊥ or in words. Between plain vectors the sign says that they are orthogonal."""

from collections.abc import Sequence

from derivations.errors import UnsupportedError
from derivations.read import drafts, hooks
from derivations.read.conventions.completion import subscripts
from derivations.read.conventions.samples import IDENTICAL
from derivations.read.hooks import Taken
from derivations.read.interpreter import Reader
from derivations.read.tex.syntax import Node, is_bold
from derivations.read.usage import head, said
from derivations.terms.build import ZERO, all_of
from derivations.terms.nodes import Property, Rel, Sym, Term
from derivations.terms.traverse import family


def mutually(terms: list[Term], is_pairwise: bool) -> Term:
    if len(terms) == 1:
        return Property("pairwise " * is_pairwise + "independent entries", (terms[0],))
    if is_pairwise:
        pairs = ((first, second) for place, first in enumerate(terms) for second in terms[place + 1 :])
        return all_of(*(Property("independent", pair) for pair in pairs))
    return Property("independent", tuple(terms))


def identically(terms: list[Term]) -> Term:
    return Property(IDENTICAL, (terms[0],)) if len(terms) == 1 and subscripts(terms[0]) else all_of()


def independent(reader: Reader, nodes: Sequence[Node], *, is_pairwise: bool = False) -> Term:
    terms = [reader.value(node) for node in nodes]
    first, last = terms[0], terms[-1]
    names = [term.name for term in terms if isinstance(term, Sym)]
    is_vector = all(name in reader.survey.axes or is_bold(name) for name in names)
    if len(names) == 2 and is_vector and not reader.survey.has_moments:
        return Rel("=", drafts.inner(first, last), ZERO)
    indices = [subscripts(term) for term in terms]
    if isinstance(first, Sym) and isinstance(last, Sym) and family(first) == family(last) and all(indices):
        if len(terms) == 2 and set(indices[0]).isdisjoint(indices[1]):
            return mutually([first], is_pairwise)
    elif len({var for own in indices for var in own}) == sum(map(len, indices)):
        return mutually(terms, is_pairwise)
    raise UnsupportedError("independence at a shared index is not understood")


@hooks.statement(r"\perp")
def perpendicular(reader: Reader, node: Node) -> Term | None:
    return independent(reader, node.parts) if set(node.ops) == {r"\perp"} else None


@hooks.clause(r"\perp")
def pairwise_or_mutual(reader: Reader, parts: list[Node], ops: list[str]) -> Taken | None:
    manner = said(ops[0]).removesuffix(" independent") if ops else ""
    if parts[0].ops != (r"\perp",) or manner not in ("pairwise", "mutually"):
        return None
    return Taken(independent(reader, parts[0].parts, is_pairwise=manner == "pairwise"), 1)


@hooks.words("independent", "pairwise independent", "iid")
def independent_in_words(reader: Reader, subjects: Sequence[Node], phrase: str) -> Term:
    terms = [reader.value(node) for node in subjects]
    term = mutually(terms, phrase.startswith("pairwise"))
    if phrase != "iid":
        return term
    if not reader.survey.marked["has a named law"].issuperset(map(head, subjects)):
        reader.doubt("of i.i.d., only the independence and the common means are used")
    elif reader.context.premises_are_complete:
        return term  # On a page, the law may be that of another example.
    return all_of(term, identically(terms))
