"""Giving the complex letters of finished terms their sort."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from derivations.read.conventions.completion import definition
from derivations.read.tex.syntax import core
from derivations.terms.build import conjuncts, unquantified
from derivations.terms.claim import Premise
from derivations.terms.fields.complex_numbers import is_complex, is_source, mentions_complex
from derivations.terms.names import Name
from derivations.terms.nodes import Big, Call, Define, Rel, Sort, Sym, Term
from derivations.terms.traverse import children, free_symbols, map_children, subterms


def key_of(unknown: Sym | Call) -> str:
    """`z` alone, `z_` with a subscript, or `z(` before a bracket."""
    parts = unknown.parts
    letter = Name(parts.letter, parts.font, parts.accents).spelling
    if isinstance(unknown, Call) and not unknown.is_implicit:
        return letter + "("
    return letter + "_" * bool(parts.label or getattr(unknown, "indices", ()))


def complex_unknowns(terms: Iterable[Term]) -> list[Sym | Call]:
    parts = (part for term in terms if mentions_complex(term) for part in subterms(term))
    return [part for part in parts if isinstance(part, Sym | Call) and is_source(part)]


def with_sorts(term: Term, keys: Collection[str]) -> Term:
    """A bare key covers the two others, an array is complex if its entries are, and Δz if z is."""
    if not keys:
        return term
    domain = term.domain if isinstance(term, Big) and isinstance(term.domain, Sym | Call) else None
    term = map_children(term, lambda child: child if child is domain else with_sorts(child, keys))
    if type(term) not in (Sym, Call) or not isinstance(term, Sym | Call) or term.sort is not Sort.REAL:
        return term
    key = key_of(term)
    key = term.name.partition(" ")[2] if term.name.startswith((r"\delta ", r"\Delta ")) else key
    own = {key, key.rstrip("_(")} | ({key + "("} if isinstance(term, Call) else set())
    own |= {core(key) + "_", core(key).lower() + "_"} if term.shape else set()
    return term if own.isdisjoint(keys) else term.but(sort=Sort.COMPLEX)


def _equated(premises: Iterable[Term]) -> Iterator[str]:
    for fact in (part for premise in premises for part in conjuncts(unquantified(premise))):
        if isinstance(fact, Define) or (isinstance(fact, Rel) and fact.op == "="):
            if any(map(is_complex, children(fact))):
                yield from (key_of(side) for side in children(fact) if type(side) in (Sym, Call))  # type: ignore[arg-type]


def consistently_sorted(
    statement: Term, premises: Sequence[Premise], reals: Collection[str] = ()
) -> tuple[Term, Sequence[Premise]]:
    """A letter that a premise equates with something complex is complex, unless it is among the `reals`.

    If it stayed real, the premise would say that an imaginary part vanishes.
    """
    facts, keys = [premise.statement for premise in premises], set[str]()
    while new := {key for key in _equated(facts) if {key, key.rstrip("_(")}.isdisjoint(reals)} - keys:
        keys |= new
        facts = [with_sorts(fact, keys) for fact in facts]
    if not keys:
        return statement, premises
    return with_sorts(statement, keys), [
        replace(p, statement=f) for p, f in zip(premises, facts, strict=True)
    ]


def as_definition(premise: Premise) -> Premise:
    """ω = exp(2πi/n) names a number, whose powers are then those of an exponential."""
    match premise.statement:
        case Rel("=", Sym() as name, value) if is_source(name) and is_complex(value):
            is_general = all(index in free_symbols(value) for index in name.indices)
            if is_general and (found := definition(name, value)):
                return replace(premise, statement=found)
    return premise
