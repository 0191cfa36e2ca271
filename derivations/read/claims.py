"""A claim and its premises, from LaTeX."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from derivations.errors import ShapeError, UnsupportedError
from derivations.read import notations
from derivations.read.complex_letters import complexity
from derivations.read.context import CLAIM, Context
from derivations.read.conventions.completion import complete
from derivations.read.conventions.dependence import Dependence, with_definitions
from derivations.read.conventions.laws import StatedLaws
from derivations.read.conventions.randomness import Chance
from derivations.read.conventions.ranges import Ranges, has_unranged, stated_domains
from derivations.read.conventions.sorting import as_definition, consistently_sorted
from derivations.read.conventions.subscripts import Subscripts
from derivations.read.drafts import EITHER_SIGN
from derivations.read.interpreter import Reader
from derivations.read.notations.probability.proportion import with_second_point
from derivations.read.shapes.fitting import first_fit
from derivations.read.survey import Survey
from derivations.read.tex.parser import parse
from derivations.read.tex.syntax import Node, letters, scripts, walk
from derivations.read.tex.tokens import tokenize, within_stack
from derivations.terms.build import TRUE, all_of, conjuncts
from derivations.terms.claim import Claim, Picks, Premise
from derivations.terms.fields.laws import Distributed
from derivations.terms.nodes import Call, Define, ForAll, Property, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import family, free_symbols, subterms

notations.load()

_DELIMITERS = (("$$", "$$"), ("$", "$"), (r"\[", r"\]"), (r"\(", r"\)"))


class IllShapedClaimError(ShapeError):
    """Holds the claim as it was written, in which a repair may find the missing transpose."""

    def __init__(self, message: str, claim: Claim) -> None:
        super().__init__(message)
        self.claim = claim


def read_claim(claim: str | Term, assume: Sequence[str | Premise] = (), picks: Picks | None = None) -> Claim:
    r"""The claim with all its conventions. A `Term` or `Premise` is already read, and declares its letters.

    >>> claim = read_claim(r"\sum_{i=1}^n x_i \ge 0", ["x_i > 0"])
    >>> [latex(premise.statement) for premise in claim.premises]
    ['x_i > 0 \\text{ for all } i', 'n \\in \\mathbb{Z}', 'n \\ge 1']
    """
    return _read(claim, assume, _claimed, CLAIM.taking(picks))


def read_expression(text: str, assume: Sequence[str | Premise] = ()) -> tuple[Term, Claim]:
    """A formula without a relation, and the claim that it equals itself, which holds its premises."""

    def equal_to_itself(reader: Reader, tree: Node) -> Term:
        term = reader.value(tree)
        return Rel("=", term, term)

    claim = _read(text, assume, equal_to_itself, CLAIM)
    return claim.statement.fields[1], claim


def parse_text(text: str) -> Node:
    """The tree of a formula, which may still be between its dollar signs."""
    body = text.strip()
    for opener, closer in _DELIMITERS:
        inner = body[len(opener) : -len(closer)]
        if body.startswith(opener) and body.endswith(closer) and inner and opener not in inner:
            text = inner
            break
    return parse(tokenize(text), text)


def _claimed(reader: Reader, tree: Node) -> Term:
    if tree.kind not in ("chain", "list", "group"):
        raise UnsupportedError("a claim needs a relation, such as = or ≤")
    parts = conjuncts(reader.statement(tree))
    lawful = [Property("random", (part.variable,)) for part in parts if isinstance(part, Distributed)]
    parts = [part for part in parts if part not in lawful]
    return all_of(*(Rel("=", part.name, part.value) if isinstance(part, Define) else part for part in parts))


def _is_about_indices(tree: Node, survey: Survey) -> bool:
    names = letters(tree)
    return survey.variables.isdisjoint(names) and not any(scripts(part)[1] for part in walk(tree))


def _known_names(terms: Sequence[Term]) -> list[Sym | Call]:
    return [part for term in terms for part in subterms(term) if isinstance(part, Sym | Call)]


def _about_one_point(claim: Claim) -> Iterator[str]:
    """f(-x) = f(x) is taken at one x, though its author may well mean every x."""
    facts = [premise.statement for premise in claim.premises]
    defined = {family(fact.name) for fact in facts if isinstance(fact, Define)}
    for fact in (fact for fact in facts if not isinstance(fact, Define | Property)):
        calls = [part for part in subterms(fact) if isinstance(part, Call) and family(part) not in defined]
        points = sorted(var.name for call in calls for var in free_symbols(call) & free_symbols(fact))
        if variables := [name for name in points if name in ("x", "y", "z", "t", "u")]:
            yield f'${latex(fact)}$ is taken at one ${variables[0]}$: add "for all" if it holds at every one'


@within_stack()
def _read(
    claim: str | Term, assume: Sequence[str | Premise], read: Callable[[Reader, Node], Term], context: Context
) -> Claim:
    trees = [parse_text(item) for item in assume if isinstance(item, str)]
    own = [parse_text(claim)] if isinstance(claim, str) else []
    already = [item.statement for item in assume if not isinstance(item, str)]
    already += [] if isinstance(claim, str) else [claim]
    known = _known_names(already)
    survey = Survey(trees, context, claims=own, known=known)

    reader = Reader(survey, [*own, *(tree for tree in trees if _is_about_indices(tree, survey))], context)
    statement = read(reader, own[0]) if own else TRUE
    facts = [reader.of([tree]).statement(tree) for tree in trees]
    if any(EITHER_SIGN in subterms(fact) for fact in facts):
        raise UnsupportedError("a premise with ± is not understood")

    if not already:
        written = [statement, *facts]
        statement, *facts = Subscripts(written).apply(written, context, reader.choices, reader.notes)
    facts, conditions = with_definitions(statement if isinstance(claim, str) else claim, facts)
    definitions = [fact for fact in already if isinstance(fact, Define)]
    declared = survey.declared | survey.defined | survey.sizes
    dependence = Dependence([statement, *facts, *definitions], context, declared, reader.total_derivatives)
    drafts = [dependence.apply(draft, reader.notes) for draft in (statement, *facts)]
    conditions += dependence.constants([statement, *facts], reader.total_derivatives)
    terms, shaper, clash = first_fit(drafts, known, survey.letters, context)
    if clash and reader.notes:
        raise UnsupportedError(f"{clash}, but that may not be what is meant: {'; '.join(reader.notes)}")
    if any(map(has_unranged, terms)):
        ranges, domains = Ranges([*terms, *already]), stated_domains([*terms[1:], *already])
        terms = [ranges.fill(term, domains, shaper.new_size) for term in terms]

    read_facts, field = iter(terms[1:]), complexity(survey)
    stated = (Premise(next(read_facts), item) if isinstance(item, str) else item for item in assume)
    statement, premises = consistently_sorted(
        field.sorted(terms[0] if isinstance(claim, str) else claim, context),
        [replace(premise, statement=field.sorted(premise.statement, context)) for premise in stated],
        field.reals,
    )
    premises = [*map(as_definition, premises)]
    statement, hypotheses = _split(statement)
    statement = StatedLaws(premises).written_out(statement)
    statement, premises = with_second_point(statement, premises + hypotheses)
    is_listed = survey.says_random or any(
        isinstance(fact, Property) and fact.name == "random" for fact in already
    )
    whole = complete(statement, premises, context, chance=Chance(is_listed, (), survey.parameters))
    conditions += [*reader.conditions, *dependence.conditions, *shaper.conditions, *whole.conditions]
    notes = [*reader.notes, *dependence.notes, *shaper.notes, *whole.notes, *_about_one_point(whole)]
    whole = replace(whole, conditions=tuple(dict.fromkeys(conditions)), notes=tuple(dict.fromkeys(notes)))
    whole = replace(whole, choices=tuple(dict.fromkeys([*reader.choices, *shaper.choices, *whole.choices])))
    if clash:
        raise IllShapedClaimError(str(clash), whole)
    return whole


def _split(statement: Term) -> tuple[Term, list[Premise]]:
    """In the claim "x² > x for x > 1", the part after "for" is a premise."""
    parts = conjuncts(statement)
    if not parts:
        raise UnsupportedError("a shape is a declaration, not a claim")
    guards = {part.where if isinstance(part, ForAll) else None for part in parts}
    if guards == {None}:
        return statement, []
    if len(guards) > 1 or not (guard := guards.pop()):
        raise UnsupportedError("the parts of the claim hold under different conditions")
    return all_of(*(part.body for part in parts if isinstance(part, ForAll))), [Premise(guard, latex(guard))]
