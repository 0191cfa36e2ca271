"""From one context to the next: into a chain, past each of its steps, and out of it. All three are pure."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from derivations.decision import Verdict
from derivations.documents.context.agenda import Step, Turn
from derivations.documents.context.conditions import other_cases, overruled, untied
from derivations.documents.context.context import Context
from derivations.documents.context.customs import Customs
from derivations.documents.context.defaults import outdated
from derivations.documents.context.equations.patterns import is_name
from derivations.documents.context.facts import Fact, Facts, letter_of
from derivations.documents.context.finding import GIVEN, Finding
from derivations.documents.context.new_facts import new_facts, recurrences_so_far, stated
from derivations.documents.context.pieces import pieces_of, with_other_pieces
from derivations.documents.context.readings import is_equality
from derivations.documents.structure.chains import Chain
from derivations.documents.structure.outline import Place
from derivations.documents.structure.rows import Joint
from derivations.terms.fields.laws import Distributed
from derivations.terms.fields.probability import is_moment
from derivations.terms.nodes import Call, Derivative, Term
from derivations.terms.traverse import children, families, free_symbols, subterms

# How many earlier links a link knows of, so that a long chain takes linear time.
_LOOK_BACK = 8


def _with_facts(context: Context, facts: Sequence[Fact]) -> Context:
    known, cases = context.facts, context.cases
    for fact in facts:
        if others := other_cases(known, fact):
            known, cases = known.without(others), (*cases, fact)
        ended = [*overruled(context.readings, known, fact), *untied(known, fact)]
        known = known.without(ended).with_fact(fact)
    customs = reduce(Customs.with_fact, facts, context.customs)
    return replace(
        context, facts=known, scopes=context.scopes.with_facts(facts), customs=customs, cases=cases
    )


def _moved(context: Context, place: Place) -> Context:
    """The context with what is in force at `place`."""
    scopes, facts = context.scopes.moved(context.facts, place)
    above = context.above
    if (
        above
        and above.chain
        and (above.chain.setting.place.is_shut_off_from(place) or not facts.holds(above))
    ):
        above = None
    return replace(context, scopes=scopes, facts=facts, above=above)


def _place_of(context: Context, turn: Turn) -> Place:
    """A result is judged where its derivation ends, but outside the cases of that."""
    own = turn.chain.setting.place
    if context.readings.declared[turn.chain].is_otherwise and turn.chain.links:
        # The last piece of a function is no case of its own.
        pieces = pieces_of(
            context.facts, context.readings.members(turn.chain)[0], turn.chain.setting.sentence
        )
        places = (piece.chain.setting.place for piece in pieces if piece.chain and piece.chain.is_display)
        own = next((place for place in places if place in own.path), own)
    path = reversed(context.scopes.here.path) if turn.is_announced else ()
    return next((place for place in path if not place.is_shut_off_from(own)), own)


def _is_law_of(fact: Fact, letter: Term) -> bool:
    return isinstance(fact.core, Distributed) and children(fact.core)[0] is letter and not fact.is_assumed


def _with_words(context: Context, chain: Chain) -> Context:
    """The context without what the words beside `chain` end."""
    readings, facts, sentence = context.readings, context.facts, chain.setting.sentence
    for letter in readings.described(chain):
        facts = facts.with_described(letter_of(letter), sentence)
    for letter in readings.introduced(chain):
        facts = facts.with_new(letter_of(letter), sentence)
    facts = facts.without(outdated(facts, chain))
    for letter in readings.altered(chain):
        laws = facts.laws_about(families(letter))
        facts = facts.without(f for f in laws if _is_law_of(f, letter) and f.sentence < sentence)
    if any(fact.sentence != sentence for fact in context.cases):
        facts, context = facts.without(context.cases), replace(context, cases=())
    if any(fact.chain and fact.chain.setting.frame < chain.setting.frame for fact in context.framed):
        facts, context = facts.without(context.framed), replace(context, framed=())
    customs = context.customs.without(readings.unaccustomed(chain)).with_words(chain)
    return replace(context, facts=facts, customs=customs)


def _with_condition(context: Context, later: Chain) -> Context:
    """Take the bounds of `later` as facts. They are then given, or they would prove themselves."""
    given = [(link, GIVEN) for link in later.links]
    bounds = [fact for fact in new_facts(context, later, given) if fact.is_bound]
    if any(families(fact.statement) for fact in bounds) and not any(map(is_equality, later.links)):
        context = replace(context, taken_ahead=context.taken_ahead.insert(later))
    return _with_facts(context, bounds)


def _is_settled(facts: Facts, left: Term) -> bool:
    """Whether `left` can be worked out: it differentiates a formula, or is a moment of stated laws."""
    if any(isinstance(part, Call) for part in subterms(left)):
        return False
    letters = free_symbols(left)
    if isinstance(left, Derivative):
        return letters == {left.by}
    has_law = (any(_is_law_of(fact, s) for fact in facts.laws_about(families(s))) for s in letters)
    return is_moment(left) and len(letters) == 1 and all(has_law)


def _with_explanation(context: Context, chain: Chain, later: Chain) -> Context:
    """Take `later` as a fact, unless it restates a step of `chain` or the page knows its left side."""
    members = context.readings.members(chain)
    link, left = later.links[0], context.readings.members(later)[0]
    if not left or not is_equality(link) or later in context.taken_ahead:
        return context
    is_definition = is_name(left) and left is not members[0]
    is_reason = later.setting.explains and not later.is_display and left not in members
    if not (is_definition or is_reason) or any(not r.is_recursive for r, _ in context.facts.rules_for(left)):
        return context
    if _is_settled(context.facts, left):
        return context
    facts = list(new_facts(context, later, [(link, GIVEN)]))
    context = _framed(_with_facts(context, facts), later, facts)
    return replace(context, taken_ahead=context.taken_ahead.insert(later))


def _is_circumstance(fact: Fact) -> bool:
    """Whether a fact may be true only of the frame that it is said in."""
    is_inline = fact.chain is not None and not fact.chain.is_display
    return fact.grounds is None and bool(fact.sides) and (fact.is_special_value or is_inline)


def _framed(context: Context, chain: Chain, facts: Sequence[Fact]) -> Context:
    """The context that will end these facts with the frame that `chain` stands in, if there is one."""
    if chain.setting.frame != chain.setting.sentence + 1 or chain.is_assumed:
        return context
    return replace(context, framed=(*context.framed, *filter(_is_circumstance, facts)))


def before_chain(context: Context, turn: Turn) -> Context:
    """The context of the chain's first step."""
    chain, verdict = turn.chain, None
    context = _moved(context, _place_of(context, turn))
    context = _with_words(context, chain)
    for later in turn.conditions:
        context = _with_condition(context, later)
    for later in turn.descriptions:
        trees = context.readings.declared[later].trees if later.setting.status.gives_facts else ()
        context = _with_facts(context, [f for tree in trees for f in stated(context.readings, later, tree)])
    for later in turn.explanations:
        context = _with_explanation(context, chain, later)
    if context.rearranged and context.rearranged[0].span == chain.span and not turn.is_announced:
        verdict = context.rearranged[1].verdict
    return replace(
        context,
        is_rearranging=verdict is Verdict.PROVED,
        is_after_slip=verdict is Verdict.REFUTED and chain.joint is not Joint.BESIDE,
    )


def after_step(context: Context, step: Step, finding: Finding) -> Context:
    """The context of the next step of the same chain. It has no new facts yet."""
    chain, earlier = step.turn.chain, (*context.earlier, (step.link, finding))[-_LOOK_BACK:]
    so_far = () if step.link is chain.links[-1] else tuple(recurrences_so_far(context, chain, earlier))
    facts = replace(context.facts, so_far=so_far) if so_far or context.facts.so_far else context.facts
    return replace(context, earlier=earlier, facts=facts)


def after_chain(context: Context, turn: Turn, findings: Sequence[Finding]) -> Context:
    """The context with what the chain leaves behind, given the findings on all its steps."""
    chain, judged = turn.chain, list(zip(turn.chain.links, findings, strict=True))
    facts = list(new_facts(context, chain, judged))
    if context.readings.declared[chain].is_otherwise:
        facts, pieces = with_other_pieces(context.facts, facts)
        context = replace(context, facts=context.facts.without(pieces))
    verdicts = [finding.verdict for finding in findings if chain.is_display]
    record = (
        context.record[0] + verdicts.count(Verdict.PROVED),
        context.record[1] + verdicts.count(Verdict.OPEN),
    )
    context = replace(_with_facts(context, facts), earlier=(), record=record)
    context = _framed(context, chain, facts)
    if is_refuted := any(finding.verdict is Verdict.REFUTED for finding in findings):
        slips = new_facts(context, chain, [(link, GIVEN) for link in chain.links])
        context = replace(context, slips=reduce(Facts.with_fact, slips, context.slips))
    if not (chain.is_display and judged) or turn.is_announced or chain.joint is Joint.BESIDE:
        return context
    head = context.readings.members(chain)[0] if is_refuted else None
    return replace(
        context,
        spoiled=context.spoiled.insert(head) if head else context.spoiled,
        rearranged=judged[0] if findings[0].is_rearrangement else context.rearranged,
        above=facts[-1] if facts and not is_refuted and not chain.setting.is_listed else None,
    )
