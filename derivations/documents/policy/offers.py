"""The premises that would close a step, in LaTeX that reads back as they are meant."""

from collections.abc import Iterator
from contextlib import suppress

from derivations.decision import Verdict
from derivations.documents.context.agenda import Step
from derivations.documents.context.equations.patterns import is_name, quantities
from derivations.documents.context.equations.rules import can_join
from derivations.documents.context.equations.similarity import differences
from derivations.documents.context.facts import Fact
from derivations.documents.search.goal import Attempt
from derivations.documents.search.proofs import WORK
from derivations.documents.structure.chains import Formula
from derivations.errors import DerivationsError
from derivations.explain.tidying import tidied
from derivations.proving import prove
from derivations.read.tex.tokens import tokenize
from derivations.terms.build import ONE, ZERO
from derivations.terms.nodes import Call, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import Family, children, families, family, size, subterms

_MOST_PREMISES = 3


def _is_idle(name: Term, value: Term, attempt: Attempt) -> bool:
    """Whether it only does away with what one side has more, or says nothing, or says the step."""
    goal, mentioned = attempt.goal, quantities(Rel("=", name, value))
    is_erased = value in (ZERO, ONE) and not any(value in subterms(side) for side in attempt.sides)
    is_the_step = any(
        quantities(Rel("=", *sides)) <= mentioned for sides in (attempt.sides, (goal.left, goal.right))
    )
    return is_erased or is_the_step or latex(name) == latex(value)


def _definitions(attempt: Attempt) -> list[Fact]:
    """Those of names that are read off from where the sides differ."""
    pairs, facts = list(dict.fromkeys(differences(*attempt.sides))), list[Fact]()
    if len(pairs) > _MOST_PREMISES or attempt.goal.op != "=":
        return []
    for pair in pairs:
        name, value = sorted(pair, key=lambda term: (not isinstance(term, Sym | Call), size(term)))
        fact = Fact(Rel("=", name, value), "")
        if _is_idle(name, value, attempt) or not (is_name(name) and fact.rules):
            return []
        known = [*attempt.rules, *(other.rules[0] for other in facts)]
        if fact.rules[0].pattern is not name or not can_join(fact.rules[0], known):
            return []
        facts.append(fact)
    # A name that is given by itself at other arguments would be read as a recurrence.
    values = frozenset[Family]().union(*(families(fact.sides[1]) for fact in facts))
    names = (name for fact in facts if isinstance(name := fact.sides[0], Sym | Call))
    return facts if values.isdisjoint(map(family, names)) else []


def _spellings(attempt: Attempt, statement: Term) -> Iterator[str]:
    """Its LaTeX, if the page's reader takes that for the same statement."""
    text = latex(statement)
    with suppress(DerivationsError):
        read = attempt.goal.scope.statement(Formula(tokenize(text), text).tree).terms[0]
        if [*map(tidied, children(read))] == [*map(tidied, children(statement))]:
            yield text


def can_be_closed(step: Step, attempt: Attempt) -> bool:
    """A result stays open for as long as its derivation does, whatever is assumed."""
    return not (step.turn.is_result and any(fact.doubts for fact in attempt.facts))


def closing_premises(attempt: Attempt) -> tuple[str, ...]:
    """Definitions of names with which the step is proved, each ready to paste."""
    with suppress(DerivationsError):
        facts = _definitions(attempt)
        closed = Attempt(attempt.goal, (*attempt.uses, *((it.rules[0], it) for it in facts)), attempt.laws)
        texts = tuple(text for fact in facts for text in _spellings(attempt, fact.statement))
        if facts and len(texts) == len(facts) and closed.agrees:
            if prove(closed.claim, work=WORK // 4, show_proof=False).verdict is Verdict.PROVED:
                return texts
    return ()
