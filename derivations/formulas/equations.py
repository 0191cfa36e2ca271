"""An equation of a document, with the definitions and premises that are in force where it stands."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from derivations.arrays.testing.question.specification import Equation
from derivations.documents.check import Checked
from derivations.documents.context.agenda import agenda
from derivations.documents.context.context import Context
from derivations.documents.context.facts import Fact, Facts
from derivations.documents.context.finding import GIVEN
from derivations.documents.context.progress import after_chain, before_chain
from derivations.documents.context.readings import Readings
from derivations.documents.sources.page import Assumption, Page
from derivations.documents.structure.chains import Chain, chains_of
from derivations.errors import DerivationsError
from derivations.runner.discovery import read_paths
from derivations.terms.build import ZERO
from derivations.terms.claim import Premise
from derivations.terms.nodes import Call, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import Family, families, family, subterms

_EQUALS = ("=", ":=", r"\equiv")


def cited(path: Path, label: str, home: Path, assume: Sequence[Any]) -> Equation:
    """`path` is looked for in the folder of the file `home`, in those above it, and in the current one."""
    file = next((it / path for it in (*home.parents, Path()) if (it / path).is_file()), None)
    if file is None:
        raise DerivationsError(f"there is no {path} in {home.parent} or above it")
    found, labels = read_paths([file]), []
    if not isinstance(found[0], Page):
        raise DerivationsError(f"{path} cannot be read as a document: {getattr(found[0], 'error', '')}")
    for page in (it for it in found if isinstance(it, Page)):
        steps = steps_of(page, assume)
        if chosen := [it for it in steps if label in (it.step.link.id, *it.step.link.names)]:
            return equation_among(chosen, f"{path}#{label}")
        labels += [it.step.link.label for it in steps if it.step.link.label]
    raise DerivationsError(
        f"{path} has no equation {label}; its labels are {', '.join(dict.fromkeys(labels)) or 'none'}"
    )


def steps_of(page: Page, assume: Sequence[Any]) -> list[Checked]:
    """The page is taken at its word: nothing is proved. The shapes that a test states bear on its reading."""
    shapes = [Assumption(it) for it in assume if isinstance(it, str) and r"\mathbb{R}" in it]
    page = replace(page, assumptions=(*shapes, *page.assumptions))
    chains = chains_of(page, lambda _: None)
    context, found = Context(Readings(page, chains)), []
    for turn in agenda(chains, context.readings):
        context = before_chain(context, turn)
        found += [Checked(step, context, GIVEN) for step in turn.steps]
        context = after_chain(context, turn, [GIVEN] * len(turn.steps))
    return found


def equation_among(steps: Sequence[Checked], place: str) -> Equation:
    """Of several equations, the first that no other one needs is the formula, and the others define."""
    last: dict[Chain, Checked] = {it.step.turn.chain: it for it in steps if it.step.link.sign in _EQUALS}
    if not last:
        raise DerivationsError(f"{place} is not an equation")
    equations = {}
    for chain, (step, context, _) in last.items():
        try:
            equations[
                Rel("=", *context.readings.sides(chain, chain.links[0].left, step.link.right).terms)
            ] = chain
        except DerivationsError as error:
            raise DerivationsError(f"{place} cannot be read: {error}") from None

    def is_needed(equation: Rel) -> bool:
        others = (other.right for other in equations if other is not equation)
        return any(family(name) in families(right) for right in others for name in _names(equation.left)[:1])

    main = next((it for it in equations if not is_needed(it)), list(equations)[-1])
    chain = equations[main]
    context = last[chain].context
    beside: list[Term] = [it for it in equations if it is not main]
    beside += [
        part
        for it in chain.conditions
        if it.is_parsed
        for part in context.readings.statements(chain, it.tree)
    ]
    facts = _in_force(context.facts, main, [it for it in equations if it is not main])
    premises = [Premise(fact.as_premise, fact.label, fixed=fact.fixed) for fact in facts]
    return Equation(main, (*premises, *(Premise(it, latex(it)) for it in beside)))


def _names(term: Term) -> list[Sym | Call]:
    return [part for part in subterms(term) if isinstance(part, Sym | Call)]


def _in_force(facts: Facts, main: Rel, beside: Sequence[Rel]) -> Iterator[Fact]:
    """The definitions that the equation leads to, and then what is said of the quantities that remain."""
    settled = {it.left for it in (main, *beside)}
    names = list(dict.fromkeys(name for it in (main, *beside) for name in _names(it.right)))
    own = {family(it) for it in settled if isinstance(it, Sym | Call)}
    taken: dict[Fact, None] = {}
    for name in names:
        use = facts.definition_of(name) if family(name) not in own else None
        if use and use[1] not in taken:
            taken[use[1]] = None
            names += [it for it in _names(use[0].value) if it not in names]
        for law in (*facts.laws_about(frozenset([family(name)])), *_starts(facts, name)):
            if law not in taken and _steps_or_starts(law, family(name), settled):
                taken[law] = None
                names += [it for it in _names(law.sides[1]) if it not in names]
    present = frozenset(map(family, names))
    laws = [it for it in facts.laws_about(present) if it.chain and (it.chain.is_premise or it.is_in_passing)]
    said = [*facts.bounds_on(present), *facts.standing_about(present), *laws]
    yield from taken
    for fact in dict.fromkeys(said):
        is_tied_elsewhere = bool(fact.sides) and not families(fact.core) <= present
        if fact not in taken and not is_tied_elsewhere and not (fact.is_remote and fact.sides):
            yield fact


def _starts(facts: Facts, name: Sym | Call) -> Iterator[Fact]:
    if isinstance(name, Sym) and len(name.indices) == 1:
        yield from (fact for _, fact in facts.rules_for(name.but(indices=(ZERO,))))


def _steps_or_starts(law: Fact, key: Family, settled: set[Term]) -> bool:
    """Whether it is a recurrence for the family, or its first value."""
    if not law.sides or not isinstance(left := law.sides[0], Sym) or left in settled or family(left) != key:
        return False
    return bool(left.indices) and (key in families(law.sides[1]) or not any(map(families, left.indices)))
