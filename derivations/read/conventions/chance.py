"""What a claim about chance leaves unsaid: that events are 0 or 1, and which notations mean one law."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derivations.read.applications import as_probability
from derivations.read.context import Context
from derivations.read.conventions.densities import is_unnamed, with_joint_laws
from derivations.read.conventions.distributions import by_densities, summed_values
from derivations.read.conventions.laws import with_fixed_laws
from derivations.read.conventions.samples import with_common_means
from derivations.terms.applications import Probability
from derivations.terms.build import ONE, ZERO, all_of, conjuncts, is_integer, unquantified
from derivations.terms.claim import Claim, Premise
from derivations.terms.fields.laws import Distributed
from derivations.terms.fields.probability import Average, Conditional, Information, is_event, is_moment
from derivations.terms.nodes import (
    Big,
    Call,
    Expect,
    Finite,
    Fn,
    ForAll,
    Member,
    Property,
    Rel,
    Sort,
    Sym,
    Term,
)
from derivations.terms.printing import latex
from derivations.terms.traverse import (
    Family,
    children,
    family,
    free_symbols,
    map_children,
    per_term,
    subterms,
)


@per_term
def _speaks_of_chance(term: Term) -> bool:
    if isinstance(term, Probability | Average | Conditional | Information) or is_event(term):
        return True
    is_declaration = isinstance(term, Property) and term.name in ("density", "pmf")
    return is_declaration or any(map(_speaks_of_chance, children(term)))


def _with_events(claim: Claim, events: dict[Family, Sym]) -> Claim:
    """Each letter that is an event anywhere is so everywhere, and is a random 0 or 1."""

    def sorted_out(term: Term) -> Term:
        term = map_children(term, sorted_out)
        return term.but(sort=Sort.EVENT) if isinstance(term, Sym) and family(term) in events else term

    premises = [replace(premise, statement=sorted_out(premise.statement)) for premise in claim.premises]
    premises += [*_partitions(premises)]
    for event in events.values():
        indices = tuple(Sym(name) for name in "ijkl"[: len(event.indices)])
        member = event.but(indices=indices)
        for fact in Property("random", (member,)), Member(member, Finite((ZERO, ONE))):
            general = ForAll(indices, all_of(*map(is_integer, indices)), fact) if indices else fact
            premises.append(Premise(general, rf"{latex(member)} \text{{ event}}", implicit=True))
    return replace(claim, statement=sorted_out(claim.statement), premises=tuple(premises))


def _with_densities(claim: Claim, names: set[str]) -> Claim:
    """A function that is the weight of a mean anywhere is that density everywhere."""

    def sorted_out(term: Term) -> Term:
        term = map_children(term, sorted_out)
        is_plain = type(term) is Call and term.name in names and term.sort is Sort.REAL
        if not isinstance(term, Call) or not is_plain:
            return term
        return as_probability(term).but(orders=term.orders, shape=term.shape)

    premises = tuple(replace(premise, statement=sorted_out(premise.statement)) for premise in claim.premises)
    return replace(claim, statement=sorted_out(claim.statement), premises=premises)


def _partitions(premises: Sequence[Premise]) -> Iterator[Premise]:
    """Of disjoint events whose union is everything, exactly one occurs."""
    disjoint = set()
    for premise in premises:
        match premise.statement:
            case ForAll((i, j), where, Rel("=", Fn("intersection", (Sym() as first, second)), nothing)):
                guards = {is_integer(i), is_integer(j), Rel("!=", i, j), Rel("!=", j, i)}
                is_pair = {first, second} == {first.but(indices=(i,)), first.but(indices=(j,))}
                if nothing is ZERO and is_pair and guards.issuperset(conjuncts(where)):
                    disjoint.add(family(first))
    for premise in premises:
        match premise.statement:
            case Rel(
                "=",
                Fn("complement", (Big("product", body=Fn("complement", (Sym() as event,))) as each,)),
                whole,
            ):
                if whole is ONE and family(event) in disjoint and event.indices == (each.var,):
                    yield replace(premise, statement=Rel("=", each.but(op="sum", body=event), ONE))


def _with_values(claim: Claim) -> Claim:
    """Σ_x P(X = x) runs through all the values of X."""
    premises, notes = dict.fromkeys(claim.premises), [*claim.notes]
    facts = [unquantified(premise.statement) for premise in claim.premises]
    ranged = {fact.element for fact in facts if isinstance(fact, Member)}
    ranged |= {fact.variable for fact in facts if isinstance(fact, Distributed)}
    for total, variable in summed_values(claim.statement):
        if is_unnamed(total.domain) and total.var not in free_symbols(variable):
            member = Member(variable, total.domain)
            premises[Premise(member, latex(member), implicit=True)] = None
        elif variable not in ranged:
            notes.append(f"${latex(variable)}$ may be meant to have no other values than those of the sum")
    return replace(claim, premises=tuple(premises), notes=tuple(notes))


def _unstated_independence(claim: Claim) -> Iterator[str]:
    """A page may say in words what is independent or disjoint, and that drops or adds a condition."""
    moments = list(filter(is_moment, subterms(claim.statement)))
    given = {(m.event, m.given) if isinstance(m, Conditional | Information) else (ONE, ()) for m in moments}
    events = [m for m in moments if isinstance(m, Expect | Conditional) and is_event(children(m)[0])]
    if len(given) > 1 or len(events) > 1 or any(isinstance(moment, Information) for moment in moments):
        yield "some of the variables or events may be meant to be independent"


def interpreted(claim: Claim, context: Context) -> Claim:
    claim = with_common_means(with_fixed_laws(claim, context))
    statements = [claim.statement, *(premise.statement for premise in claim.premises)]
    if not any(map(_speaks_of_chance, statements)):
        return claim
    parts = [part for statement in statements for part in subterms(unquantified(statement))]
    densities = {part.name for part in parts if isinstance(part, Probability)}
    if any(type(part) is Call and part.name in densities for part in parts):
        claim = _with_densities(claim, densities)
    if events := {family(p): p for p in parts if isinstance(p, Sym) and p.sort is Sort.EVENT}:
        claim = _with_events(claim, events)
    if not context.premises_are_complete:
        claim = replace(claim, notes=(*claim.notes, *_unstated_independence(claim)))
    read = with_joint_laws(by_densities(claim, context) or _with_values(claim), context)
    return replace(read, wordings=(claim.statement, read.statement))
