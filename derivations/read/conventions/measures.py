"""Where the subscript of a page's E_θ or E_X names no other law than the one that the premises speak of."""

from collections.abc import Sequence
from dataclasses import replace

from derivations.read.conventions.randomness import has_moment, statistics
from derivations.terms.build import ONE, unquantified
from derivations.terms.claim import Claim
from derivations.terms.fields.laws import Distributed
from derivations.terms.fields.probability import Conditional
from derivations.terms.nodes import At, Call, Define, Derivative, Expect, Fn, Measure, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.sorts import Sorts
from derivations.terms.traverse import (
    bound_by,
    children,
    families,
    family,
    free_symbols,
    map_children,
    subterms,
)

_Mean = Expect | Conditional
_ATOMS = {r"\mathbb{E}": "E", r"\mathrm{Var}": "Var"}


def _bare(name: str) -> str:
    return name.replace("{", "").replace("}", "")


def names_its_variables(mean: _Mean) -> bool:
    """E_X[g(X)] and E_{Y|X}[Y | X] take the mean over all that is random in them."""
    if not mean.law:
        return True
    own, _, given = (set(part.split(",")) - {""} for part in _bare(mean.law.name).partition("|"))
    conditions = {_bare(latex(each)) for each in mean.given} if isinstance(mean, Conditional) else set()
    is_capital = all(name[0].isupper() and name[1:2] in ("", "_") for name in own)
    return is_capital and given <= conditions and own == _capitals(children(mean)[0]) - conditions


def _capitals(term: Term) -> set[str]:
    """The capitals that `term` varies with."""
    if isinstance(term, _Mean) and names_its_variables(term):
        return set().union(*map(_capitals, term.given)) if isinstance(term, Conditional) else set()
    if isinstance(term, Sym):
        return {_bare(latex(term))} if term.parts.is_capital else set()
    return set().union(*map(_capitals, children(term)))


def unlabelled(term: Term) -> Term:
    term = map_children(term, unlabelled) if has_moment(term) else term
    if isinstance(term, Conditional) and not term.given and term.event is ONE and term.kind != "E":
        return Fn(term.kind, term.args)
    return term.but(law=None) if isinstance(term, _Mean) else term


def _atom_kind(term: Term) -> str | None:
    """The E of an E_θ[…] that the reader has left an unknown function, since the page differentiates by θ."""
    if type(term) is not Call or len(term.args) != 2 or term.orders or not isinstance(term.args[0], Sym):
        return None
    signs = {rf"{sign}_{{{term.args[0].name}}}[#2]": kind for sign, kind in _ATOMS.items()}
    return signs.get(term.name)


def at_one_parameter(claim: Claim) -> Claim:
    """In a claim where nothing moves θ, E_θ and Var_θ are the moments of one law."""
    if not any(map(_atom_kind, subterms(claim.statement))):
        return claim
    statements = [claim.statement, *(premise.statement for premise in claim.premises)]
    parts = [part for statement in statements for part in subterms(statement)]
    parameters = {children(part)[0] for part in parts if _atom_kind(part)}
    named = (part.name for part in parts if isinstance(part, Define))
    moved = {var for part in parts for var in bound_by(part)}.union(*map(free_symbols, named))
    is_still = not any(isinstance(p, Derivative | At) or (isinstance(p, Call) and p.orders) for p in parts)
    # E_θ[θ] averages over θ.
    inside = families(Fn("", tuple(children(part)[1] for part in parts if _atom_kind(part))))
    if (
        not is_still
        or not moved.isdisjoint(parameters)
        or not inside.isdisjoint(families(Fn("", tuple(parameters))))
    ):
        return claim

    def moments(term: Term) -> Term:
        term = map_children(term, moments)
        if not (kind := _atom_kind(term)):
            return term
        parameter, body = children(term)
        law = Measure(latex(parameter))
        return Expect(body, law) if kind == "E" else Conditional(kind, (body,), ONE, (), law)

    premises = tuple(replace(premise, statement=moments(premise.statement)) for premise in claim.premises)
    return replace(claim, statement=moments(claim.statement), premises=premises)


def under_one_law(claim: Claim, page: Sequence[Term], random: Sequence[Sym]) -> Claim:
    """`page` holds the formulas of the page, and `random` the letters that it takes as random."""
    statements = [claim.statement, *(premise.statement for premise in claim.premises)]
    parts = [part for statement in filter(has_moment, statements) for part in subterms(statement)]
    means = [part for part in parts if isinstance(part, _Mean) and part.law]
    if not means:
        return claim
    labels = {mean.law for mean in means}
    facts = [unquantified(statement) for statement in statements[1:]]
    parameters = {Measure(latex(s)) for f in facts if isinstance(f, Distributed) for s in free_symbols(f.law)}
    # E_θ averages over a θ that is random.
    parameters -= {Measure(name) for name, _ in Sorts(facts).random}
    is_parameter = len(labels) == 1 and labels <= parameters
    is_mixed = len(labels) > 1 or any(
        (isinstance(part, _Mean) and not part.law) or (isinstance(part, Fn) and part.name in ("Var", "Cov"))
        for part in parts
    )
    # A name may hide another random variable.
    inside = families(Fn("", tuple(children(mean)[0] for mean in means)))
    names = {family(fact.name): fact.value for fact in facts if isinstance(fact, Define)}
    is_hidden = any(
        _capitals(names[name]) or names.keys() & families(names[name]) for name in inside & names.keys()
    )
    named = [Sym(label.name) for label in labels if label]
    others = (
        symbol for symbol in (*random, *statistics(page, [*random, *named])) if not symbol.parts.is_capital
    )
    is_hidden = is_hidden or not inside.isdisjoint(map(family, others))
    notes = (*claim.notes, "the subscript of an expectation may name the one law")
    if not is_parameter and not (is_mixed and not is_hidden and all(map(names_its_variables, means))):
        return replace(claim, notes=notes) if is_mixed else claim
    premises = tuple(replace(p, statement=unlabelled(p.statement)) for p in claim.premises)
    return replace(claim, statement=unlabelled(claim.statement), premises=premises, notes=notes)
