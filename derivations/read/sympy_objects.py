"""Claims and formulas given as SymPy objects, alone or mixed with LaTeX."""

from collections.abc import Iterator, Sequence
from typing import Any

import sympy

from derivations.errors import UnsupportedError
from derivations.read import latex as latex_reader
from derivations.read.conventions import complete, subscripts
from derivations.read.sympy_notation import Definition
from derivations.read.sympy_premises import carried_premises
from derivations.read.sympy_terms import Translator
from derivations.terms.build import FALSE, TRUE
from derivations.terms.claim import Claim, Premise
from derivations.terms.nodes import Define, Derivative, Logic, Member, Property, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of, sides
from derivations.terms.traverse import free_symbols, subterms

_STATEMENTS = Rel | Logic | Member | Property | Define


def as_latex(obj: Any) -> str:
    """How `obj` is read or, if it cannot be, how SymPy prints it."""
    try:
        return latex(Translator()(obj))
    except UnsupportedError:
        if isinstance(obj, Definition):
            return f"{sympy.latex(obj.name)} := {sympy.latex(obj.value)}"
        return sympy.latex(obj)


def read_claim(claim: Any, assume: Sequence[Any] = ()) -> Claim:
    translate = Translator()
    if isinstance(claim, str):
        return _read(claim, assume, translate)
    statement = _statement(translate, claim)
    if statement in (TRUE, FALSE):
        raise UnsupportedError(
            f"SymPy turned the claim into {claim} as it was built, so nothing is left to check. "
            "Write Eq(left, right, evaluate=False)"
        )
    return _read(statement, assume, translate)


def read_step(left: Any, relation: str, right: Any, assume: Sequence[Any] = ()) -> Claim:
    """The claim between two sides, which SymPy gets no chance to decide."""
    translate = Translator()
    first, second = (side if isinstance(side, str) else _value(translate, side) for side in (left, right))
    if isinstance(first, Term) and isinstance(second, Term):
        return _read(Rel(relation, first, second), assume, translate)
    texts = [side if isinstance(side, str) else latex(side) for side in (first, second)]
    read = [side for side in (first, second) if isinstance(side, Term)]
    return _read(f" {relation} ".join(texts), assume, translate, read)


def read_expression(formula: Any, assume: Sequence[Any] = ()) -> tuple[Term, Claim]:
    """An expression, equation or definition, and a claim that holds its premises."""
    translate = Translator()
    if isinstance(formula, str):
        return latex_reader.read_expression(formula, _premises(assume, translate, []))
    term = translate(formula)
    return term, _read(
        Rel("=", *term.fields[-2:]) if isinstance(term, Rel | Define) else Rel("=", term, term),
        assume,
        translate,
    )


def _statement(translate: Translator, obj: Any) -> Term:
    if not isinstance(term := translate(obj), _STATEMENTS):
        raise TypeError(f"expected a relation, such as Eq(left, right), not the expression {obj}")
    return term


def _value(translate: Translator, obj: Any) -> Term:
    if isinstance(term := translate(obj), _STATEMENTS):
        raise TypeError(f"expected an expression, not the statement {obj}")
    return term


def _read(
    statement: str | Term, assume: Sequence[Any], translate: Translator, read: Sequence[Term] = ()
) -> Claim:
    is_latex = isinstance(statement, str)
    premises = _premises(assume, translate, read if isinstance(statement, str) else [statement], is_latex)
    if isinstance(statement, str) or any(isinstance(premise, str) for premise in premises):
        claim = latex_reader.read_claim(statement, premises)
    else:
        claim = complete(statement, premises)
    shape_of(claim.statement)
    return claim


def _premises(
    assume: Sequence[Any], translate: Translator, read: Sequence[Term], mixed: bool = True
) -> list[Any]:
    """The premises as LaTeX or as `Premise`, with those that the symbols carry."""
    premises: list[str | Premise] = []
    for item in assume:
        if isinstance(item, str):
            premises.append(item)
        # SymPy turns T > 0 into True if the symbol T says so already.
        elif (statement := _statement(translate, item)) is not TRUE:
            shape_of(statement)
            premises.append(Premise(statement, latex(statement)))
    facts = [premise.statement for premise in premises if isinstance(premise, Premise)]
    free = set[Sym]().union(*map(free_symbols, read))
    free = free.union(*(free_symbols(fact).difference(subscripts(fact)) for fact in facts))
    parts = [part for term in (*read, *facts) for part in subterms(term)]
    free = free.union(
        *(free_symbols(side) for part in parts if isinstance(part, Sym) for side in sides(part))
    )
    if mixed or any(isinstance(premise, str) for premise in premises):
        premises += _declarations(parts)
    else:
        _reject_hidden_dependence(parts, facts)
    return [*premises, *carried_premises(translate, free)]


def _declarations(parts: Sequence[Term]) -> Iterator[str]:
    """The shapes of SymPy's matrices, for the LaTeX that mentions them."""
    for part in dict.fromkeys(parts):
        if isinstance(part, Sym) and part.shape:
            rows, columns = map(latex, part.shape)
            yield rf"{part.name} \in \mathbb{{R}}^{{({rows}) \times ({columns})}}"


def _reject_hidden_dependence(parts: Sequence[Term], facts: Sequence[Term]) -> None:
    """Whoever writes dy/dx means that y depends on x, which a SymPy symbol cannot."""
    defined = {fact.name for fact in facts if isinstance(fact, Define)}
    for part in parts:
        if isinstance(part, Derivative) and isinstance(body := part.body, Sym) and body is not part.by:
            if not body.indices and body not in defined and free_symbols(part.by) != {body}:
                raise UnsupportedError(
                    f"${latex(body)}$ is differentiated, but nothing says what it depends on. "
                    "Give it a Definition, or make it a Function"
                )
