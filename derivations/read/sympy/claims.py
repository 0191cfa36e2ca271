"""Claims and formulas given as SymPy objects, alone or mixed with LaTeX."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import sympy

from derivations.errors import UnsupportedError
from derivations.read import claims as latex_reader
from derivations.read.conventions.completion import complete, subscripts
from derivations.read.conventions.sorting import consistently_sorted, with_sorts
from derivations.read.sympy.notation import Definition
from derivations.read.sympy.premises import carried_premises
from derivations.read.sympy.terms import Translator
from derivations.terms.build import FALSE, TRUE, is_integer
from derivations.terms.claim import Claim, Picks, Premise
from derivations.terms.nodes import Define, Derivative, Logic, Member, Property, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of, sides
from derivations.terms.traverse import children, families, family, free_symbols, subterms

_STATEMENTS = Rel | Logic | Member | Property | Define


def as_latex(obj: Any) -> str:
    """How `obj` is read or, if it cannot be, how SymPy prints it."""
    try:
        return latex(Translator()(obj))
    except UnsupportedError:
        if isinstance(obj, Definition):
            return f"{sympy.latex(obj.name)} := {sympy.latex(obj.value)}"
        return sympy.latex(obj)


def read_claim(claim: Any, assume: Sequence[Any] = (), picks: Picks | None = None) -> Claim:
    translate = Translator()
    if isinstance(claim, str):
        return _read(claim, assume, translate, picks)
    statement = _statement(translate, claim)
    if statement in (TRUE, FALSE):
        raise UnsupportedError(
            f"SymPy turned the claim into {claim} as it was built, so nothing is left to check. "
            "Write Eq(left, right, evaluate=False)"
        )
    return _read(statement, assume, translate, picks)


def read_step(
    left: Any, relation: str, right: Any, assume: Sequence[Any] = (), picks: Picks | None = None
) -> Claim:
    """The claim between two sides, which SymPy gets no chance to decide."""
    translate = Translator()
    first, second = (side if isinstance(side, str) else _value(translate, side) for side in (left, right))
    if isinstance(first, Term) and isinstance(second, Term):
        return _read(Rel(relation, first, second), assume, translate, picks)
    read = [side for side in (first, second) if isinstance(side, Term)]
    text = f" {relation} ".join(side if isinstance(side, str) else latex(side) for side in (first, second))
    return _read(text, [*_declarations(read), *assume], translate, picks, read)


def read_expression(formula: Any, assume: Sequence[Any] = ()) -> tuple[Term, Claim]:
    translate = Translator()
    if isinstance(formula, str):
        premises, integers = _premises(assume, translate, [])
        term, claim = latex_reader.read_expression(formula, premises)
        return term, _with(claim, integers)
    term = translate(formula)
    both = children(term) if isinstance(term, Rel | Define) else (term, term)
    return term, _read(Rel("=", *both), assume, translate)


def _statement(translate: Translator, obj: Any) -> Term:
    if not isinstance(term := translate(obj), _STATEMENTS):
        raise TypeError(f"expected a relation, such as Eq(left, right), not the expression {obj}")
    return term


def _value(translate: Translator, obj: Any) -> Term:
    if isinstance(term := translate(obj), _STATEMENTS):
        raise TypeError(f"expected an expression, not the statement {obj}")
    return term


def _read(
    statement: str | Term,
    assume: Sequence[Any],
    translate: Translator,
    picks: Picks | None = None,
    read: Sequence[Term] = (),
) -> Claim:
    """`read` holds the parts of a LaTeX statement that came from SymPy."""
    premises, integers = _premises(assume, translate, read if isinstance(statement, str) else [statement])
    statement = statement if isinstance(statement, str) else with_sorts(statement, translate.complex)
    if isinstance(statement, str) or any(isinstance(premise, str) for premise in premises):
        claim = latex_reader.read_claim(statement, premises, picks)
    else:
        claim = complete(*consistently_sorted(statement, premises))
    shape_of(claim.statement)
    _reject_hidden_dependence(claim)
    return _with(claim, integers)


def _with(claim: Claim, premises: Sequence[Premise]) -> Claim:
    known = {premise.statement for premise in claim.premises}
    return replace(claim, premises=(*claim.premises, *(p for p in premises if p.statement not in known)))


def _premises(
    assume: Sequence[Any], translate: Translator, read: Sequence[Term]
) -> tuple[list[Any], list[Premise]]:
    """The premises, as LaTeX or as `Premise`, and apart from them the letters that are `integer=True`.

    Scripts say that of every size. It must not count as a declaration that lets a size fall below 1.
    """
    premises: list[str | Premise] = []
    for item in assume:
        if isinstance(item, str):
            premises.append(item)
        # SymPy turns T > 0 into True if the symbol T says so already.
        elif (statement := _statement(translate, item)) is not TRUE:
            shape_of(statement)
            premises.append(Premise(statement, latex(statement)))
    facts = [premise.statement for premise in premises if isinstance(premise, Premise)]
    dimensions = [side for matrix in _matrices([*read, *facts]) for side in sides(matrix)]
    free = set[Sym]().union(
        *map(free_symbols, [*read, *dimensions]),
        *(free_symbols(fact).difference(subscripts(fact)) for fact in facts),
    )
    carried = list(carried_premises(translate, free))
    integers = [premise for premise in carried if premise.statement in {*map(is_integer, free)}]
    premises += [premise for premise in carried if premise not in integers]
    sorted_premises = [
        p if isinstance(p, str) else replace(p, statement=with_sorts(p.statement, translate.complex))
        for p in premises
    ]
    return sorted_premises, integers


def _matrices(terms: Sequence[Term]) -> list[Sym]:
    return [part for term in terms for part in subterms(term) if isinstance(part, Sym) and part.shape]


def _declarations(terms: Sequence[Term]) -> Iterator[str]:
    """The shapes that would be lost in print."""
    for matrix in _matrices(terms):
        rows, columns = map(latex, sides(matrix))
        yield rf"{matrix.name} \in \mathbb{{R}}^{{({rows}) \times ({columns})}}"


def _reject_hidden_dependence(claim: Claim) -> None:
    """Whoever writes dy/dx means that y depends on x, which a SymPy symbol cannot."""
    facts = [premise.statement for premise in claim.premises]
    defined = {family(fact.name) for fact in facts if isinstance(fact, Define)}
    for part in (part for term in (claim.statement, *facts) for part in subterms(term)):
        match part:
            case Derivative(Sym() as body, by) if family(body) not in defined | families(by):
                raise UnsupportedError(
                    f"${latex(body)}$ is differentiated, but nothing says what it depends on. "
                    "Give it a Definition, or make it a Function"
                )
