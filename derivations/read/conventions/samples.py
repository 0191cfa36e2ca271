"""The members of a sample have one law, and so the same means."""

from collections.abc import Iterator
from dataclasses import replace

from derivations.terms.build import TWO, unquantified
from derivations.terms.claim import Claim, Premise
from derivations.terms.fields.laws import Distributed
from derivations.terms.fields.probability import is_moment
from derivations.terms.nodes import Define, Expect, ForAll, Pow, Property, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.sorts import Sorts
from derivations.terms.traverse import bound_by, families, family, free_symbols, subterms
from derivations.terms.traverse import replace as swapped

IDENTICAL = "identically distributed"
"""A `Property` of a family. No theory knows it: it becomes equations between the means that a claim needs."""


def _functions(claim: Claim, member: Sym) -> Iterator[Term]:
    """The first two powers of `member`, and each function of one member whose mean the claim takes."""
    parts = [*subterms(claim.statement)]
    facts = [unquantified(premise.statement) for premise in claim.premises]
    # A name may stand for something random.
    random = Sorts(facts).random | {family(fact.name) for fact in facts if isinstance(fact, Define)}
    dummies = {var for part in parts for var in bound_by(part)}
    yield from (member, Pow(member, TWO))
    for body in (part.body for part in parts if isinstance(part, Expect) and not part.law):
        own = {part for part in subterms(body) if isinstance(part, Sym) and family(part) == family(member)}
        if len(own) == 1 and not any(bound_by(part) or is_moment(part) for part in subterms(body)):
            (one,) = own
            others = swapped(body, one, TWO)
            is_apart = free_symbols(others).isdisjoint({*dummies, *member.indices})
            if is_apart and not shape_of(body) and random.isdisjoint(families(others)):
                yield swapped(body, one, member)


def _common_means(claim: Claim, premise: Premise) -> Iterator[Premise]:
    fact = premise.statement
    (member,) = unquantified(fact).fields[1]
    if not isinstance(fact, ForAll) or not isinstance(member, Sym) or member.shape:
        return
    stated = (unquantified(other.statement) for other in claim.premises)
    # What the premises say of its law or of its moments is for every member already.
    known = [own for own in stated if isinstance(own, Distributed | Rel) and family(member) in families(own)]
    moments = {part for own in known for part in subterms(own) if is_moment(part)}
    is_mean = [isinstance(moment, Expect) and isinstance(moment.body, Sym) for moment in moments]
    if not all(is_mean):
        return
    values = (p.statement.value for p in claim.premises if isinstance(p.statement, Define))
    parts = (part for term in (claim.statement, *filter(is_moment, values)) for part in subterms(term))
    members = {p for p in parts if isinstance(p, Sym) and family(p) == family(member)}
    if any(free_symbols(own) - {own} <= free_symbols(claim.statement) for own in members):
        for body in [*dict.fromkeys(_functions(claim, member))][bool(moments) :]:
            common = Sym(f"{{{latex(Expect(body))}}}")
            yield replace(premise, statement=fact.but(body=Rel("=", Expect(body), common)))


def with_common_means(claim: Claim) -> Claim:
    def is_identical(premise: Premise) -> bool:
        return isinstance(fact := unquantified(premise.statement), Property) and fact.name == IDENTICAL

    if not any(map(is_identical, claim.premises)):
        return claim
    premises = (own for p in claim.premises for own in (_common_means(claim, p) if is_identical(p) else [p]))
    return replace(claim, premises=tuple(premises))
