"""An equation between functions, differentiated on both sides."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from derivations.documents.context.dependence import moving_definitions
from derivations.documents.context.equations.patterns import is_name
from derivations.documents.context.facts import Fact, Facts
from derivations.terms.nodes import Call, Derivative, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import Family, children, families, family, free_symbols, per_term


@per_term
def _orders(term: Term) -> dict[tuple[Family, Sym], int]:
    """How often each unknown function is differentiated by each of its variables, at most."""
    found: dict[tuple[Family, Sym], int] = {}
    for key, order in (item for child in children(term) for item in _orders(child).items()):
        found[key] = max(order, found.get(key, 0))
    if isinstance(term, Derivative):
        return {key: order + (key[1] is term.by) for key, order in found.items()}
    if isinstance(term, Call) and not term.is_mark:
        for argument, order in zip(term.args, term.orders or (0,) * len(term.args), strict=True):
            if isinstance(argument, Sym) and not argument.indices and not argument.shape:
                found[family(term), argument] = order
    return found


def _holds_along(fact: Fact, variable: Sym, facts: Facts) -> bool:
    """An f′(x) = 0, or an equation that is posed, is about one point."""
    if not (fact.chain and fact.chain.setting.is_claim and isinstance(fact.statement, Rel) and fact.sides):
        return False
    if variable.name in fact.fixed | fact.narrowed or facts.definition_of(variable):
        return False
    if any(
        p.statement and variable in free_symbols(p.statement) and p.condition.kind != "defined"
        for p in fact.provisos
    ):
        return False
    left, right = fact.sides
    return not any(map(shape_of, fact.sides)) and (bool(families(right)) or not is_name(left))


def _slope(side: Term, variable: Sym) -> Term:
    """The derivative of f′(x) is written f″(x), as a step would have it."""
    if isinstance(side, Call) and side.args == (variable,) and not side.is_implicit:
        return side.but(orders=(sum(side.orders) + 1,))
    return Derivative(side, variable)


def differentiated(candidates: Iterable[Fact], facts: Facts, step: Term) -> Iterator[list[Fact]]:
    """Each equation whose functions have a higher derivative in `step`, with its own derivative."""
    ours = _orders(step)
    for fact in candidates if any(ours.values()) else ():
        theirs = _orders(fact.statement)
        higher = (key[1] for key, order in theirs.items() if ours.get(key) == order + 1)
        variable = next(higher, None)
        if variable and theirs.keys() <= ours.keys() and _holds_along(fact, variable, facts):
            slopes = Rel("=", *(_slope(side, variable) for side in fact.sides))
            if not any(fact is not other for _, other in moving_definitions(facts, slopes)):
                is_said = variable.name in fact.general
                taken = () if is_said else (f"{fact.citation} holds for all ${latex(variable)}$",)
                yield [replace(fact, statement=slopes, conditions=(*fact.conditions, *taken)), fact]
