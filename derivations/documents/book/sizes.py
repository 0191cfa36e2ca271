"""Each page has its own names for the sizes of its matrices. A cited fact takes those of the step."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from derivations.documents.context.facts import Fact, Proviso
from derivations.terms.nodes import Call, Shape, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import Family, bound_by, family, free_symbols, subterms

Sizes = dict[Term, Term]


def _shapes(terms: Iterable[Term]) -> Iterator[tuple[Family, Shape]]:
    parts = (part for term in terms for part in subterms(term))
    return ((family(part), part.shape) for part in parts if isinstance(part, Sym | Call) and part.shape)


def sizes_for(facts: list[Fact], sides: Iterable[Term]) -> Sizes:
    """The step's size for each size of the facts that may be any. Nothing, if a sum would capture one."""
    here, statements, sizes = dict(_shapes(sides)), [fact.statement for fact in facts], Sizes()
    for name, shape in _shapes(statements):
        for theirs, ours in zip(shape, here.get(name, ()), strict=False):
            if isinstance(theirs, Sym) and not any(theirs.name in fact.fixed for fact in facts):
                sizes.setdefault(theirs, ours)
    sizes = {theirs: ours for theirs, ours in sizes.items() if theirs is not ours}
    dummies = {dummy for term in statements for part in subterms(term) for dummy in bound_by(part)}
    return {} if any(dummies & free_symbols(size) for pair in sizes.items() for size in pair) else sizes


def _resized(field: Any, sizes: Sizes) -> Any:
    """Unlike a substitution, this reaches into shapes."""
    if isinstance(field, Term):
        return sizes[field] if field in sizes else type(field)(*_resized(field.fields, sizes))
    return tuple(_resized(item, sizes) for item in field) if type(field) is tuple else field


def _proviso(proviso: Proviso, sizes: Sizes) -> Proviso:
    statement = _resized(proviso.statement, sizes)
    if statement is proviso.statement:
        return proviso
    return Proviso(replace(proviso.condition, text=f"${latex(statement)}$"), statement)


def resized(fact: Fact, sizes: Sizes) -> Fact:
    if not sizes:
        return fact
    provisos = tuple(_proviso(proviso, sizes) for proviso in fact.provisos)
    statement, start = _resized((fact.statement, fact.start), sizes)
    return replace(fact, statement=statement, provisos=provisos, start=start)
