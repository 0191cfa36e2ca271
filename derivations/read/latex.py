"""A claim and its premises, from LaTeX."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count

from derivations.errors import DerivationsError, ShapeError, UnsupportedError
from derivations.read.conventions import complete
from derivations.read.dependence import Dependence, with_definitions
from derivations.read.dimensions import Dimensions
from derivations.read.drafts import EITHER_SIGN
from derivations.read.kinds import COLUMN, MATRIX, Kinds, Outline
from derivations.read.meaning import Meaning
from derivations.read.parser import parse
from derivations.read.ranges import Ranges, has_unranged, stated_domains
from derivations.read.shaping import Shaper, link_entries, size_names
from derivations.read.survey import Survey
from derivations.read.syntax import Node, scripts, walk
from derivations.read.tokens import tokenize
from derivations.terms.build import TRUE, all_of, conjuncts
from derivations.terms.claim import Claim, Premise
from derivations.terms.nodes import Call, Define, ForAll, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import family, subterms

_DELIMITERS = (("$$", "$$"), ("$", "$"), (r"\[", r"\]"), (r"\(", r"\)"))


def read_claim(claim: str | Term, assume: Sequence[str | Premise] = ()) -> Claim:
    r"""The claim with all its conventions. A `Term` or `Premise` is already read, and declares its letters.

    >>> claim = read_claim(r"\sum_{i=1}^n x_i \ge 0", ["x_i > 0"])
    >>> [latex(premise.statement) for premise in claim.premises]
    ['x_i > 0 \\text{ for all } i', 'n \\in \\mathbb{Z}', 'n \\ge 1']
    """
    return _read(claim, assume, _claimed)


def read_expression(text: str, assume: Sequence[str | Premise] = ()) -> tuple[Term, Claim]:
    """A formula without a relation, and the claim that it equals itself, which holds its premises."""

    def equal_to_itself(meaning: Meaning, tree: Node) -> Term:
        term = meaning.value(tree)
        return Rel("=", term, term)

    claim = _read(text, assume, equal_to_itself)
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


def _claimed(meaning: Meaning, tree: Node) -> Term:
    if tree.kind not in ("chain", "list", "group"):
        raise UnsupportedError("a claim needs a relation, such as = or ≤")
    parts = conjuncts(meaning.statement(tree))
    return all_of(*(Rel("=", part.name, part.value) if isinstance(part, Define) else part for part in parts))


def _is_about_indices(tree: Node) -> bool:
    return not any(scripts(part)[1] for part in walk(tree))


def _known_names(terms: Sequence[Term]) -> list[Sym | Call]:
    return [part for term in terms for part in subterms(term) if isinstance(part, Sym | Call)]


def _shaped(
    drafts: list[Term], known: list[Sym | Call], survey: Survey, lower_case: Outline
) -> tuple[list[Term], Shaper]:
    kinds = Kinds(on_page=False, lower_case=lower_case)
    for name in known:
        kinds.declare(family(name), name.shape)
    kinds = kinds.extended(drafts)
    dimensions = Dimensions(kinds)
    for draft in (*drafts[1:], drafts[0]):
        dimensions.shape(draft)
    shaper = Shaper(
        dimensions, link_entries(dimensions, drafts, on_page=False), size_names(survey.letters), on_page=False
    )
    try:
        terms = shaper.finish(drafts)
    except ShapeError as error:
        # Only stated shapes can refute a claim.
        if kinds.outlines.keys() - kinds.declared.keys() - kinds.definitions.keys() or _may_broadcast(
            drafts, kinds
        ):
            raise UnsupportedError(f"{error}; declare the shapes that are meant") from error
        raise
    dimensions.check()
    return terms, shaper


def _may_broadcast(drafts: list[Term], kinds: Kinds) -> bool:
    """Whether a misfit may be due to a function of unknown shape, or to a premise such as m = n."""
    sizes = {size for shape in kinds.declared.values() for size in shape or ()}
    has_equation = any(
        isinstance(d, Rel | Define) and d.fields[-2] in sizes and d.fields[0] != "<=" for d in drafts[1:]
    )
    return has_equation or any(isinstance(name, Call) for name in _known_names(drafts))


def _read(claim: str | Term, assume: Sequence[str | Premise], read: Callable[[Meaning, Node], Term]) -> Claim:
    texts = [item for item in assume if isinstance(item, str)]
    given = [item for item in assume if not isinstance(item, str)]
    trees = [parse_text(text) for text in texts]
    own = [parse_text(claim)] if isinstance(claim, str) else []
    already = [premise.statement for premise in given] + ([] if isinstance(claim, str) else [claim])
    known = _known_names(already)
    survey = Survey([*trees, *own], on_page=False, known=known)

    sizes = count()
    meanings = [Meaning(survey, [*own, *filter(_is_about_indices, trees)], sizes)]
    meanings += [Meaning(survey, [tree], sizes) for tree in trees]
    statement = read(meanings[0], own[0]) if own else TRUE
    facts = [meaning.statement(tree) for meaning, tree in zip(meanings[1:], trees, strict=True)]
    if any(EITHER_SIGN in subterms(fact) for fact in facts):
        raise UnsupportedError("a premise with ± is not understood")
    notes = [note for meaning in meanings for note in meaning.notes]

    facts, conditions = with_definitions(statement if isinstance(claim, str) else claim, facts)
    dependence = Dependence(
        [statement, *facts, *(fact for fact in already if isinstance(fact, Define))], on_page=False
    )
    drafts = [dependence.apply(draft, notes) for draft in (statement, *facts)]
    try:
        terms, shaper = _shaped(drafts, known, survey, COLUMN)
    except UnsupportedError as error:
        try:
            terms, shaper = _shaped(drafts, known, survey, MATRIX)
        except DerivationsError:
            raise error from None
    if any(map(has_unranged, terms)):
        ranges, domains = Ranges([*terms, *already]), stated_domains([*terms[1:], *already])
        terms = [ranges.fill(term, domains, shaper.new_size) for term in terms]

    read_facts = iter(terms[1:])
    premises = [Premise(next(read_facts), item) if isinstance(item, str) else item for item in assume]
    statement, hypotheses = _split(terms[0] if isinstance(claim, str) else claim)
    whole = complete(statement, premises + hypotheses)
    conditions += [text for part in (*meanings, dependence, shaper, whole) for text in part.conditions]
    return replace(
        whole, conditions=tuple(dict.fromkeys(conditions)), notes=tuple(dict.fromkeys(notes + shaper.notes))
    )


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
