"""The facts that a chain leaves behind, once its links are judged."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from derivations.decision import Condition, Verdict
from derivations.documents.context.context import Context
from derivations.documents.context.equations.patterns import is_bare
from derivations.documents.context.equations.rules import Rule
from derivations.documents.context.facts import Fact, Facts, Proviso, letter_of
from derivations.documents.context.finding import Judged
from derivations.documents.context.guards import guarded
from derivations.documents.context.quantifiers import Quantifiers
from derivations.documents.context.readings import COMPARISONS, Readings, is_equality, pair
from derivations.documents.context.recurrences import with_start
from derivations.documents.structure.chains import Chain, Formula
from derivations.documents.structure.prose import Cue, Status
from derivations.explain.edits import fits
from derivations.read.conventions.completion import subscripts
from derivations.read.tex.syntax import Node
from derivations.terms.build import ZERO
from derivations.terms.fields.laws import Distributed
from derivations.terms.nodes import Add, Blocks, Call, Define, ForAll, Mul, Property, Rel, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import Family, children, families, family, free_symbols

_MOST_DOUBTS = 6
_MOST_GROUNDS = 24
_TRANSITIVE = {"=": {"="}, "<=": {"=", "<", "<="}, ">=": {"=", ">", ">="}}


def stated(readings: Readings, chain: Chain, tree: Node, names: tuple[str, ...] = ()) -> list[Fact]:
    """The facts of one statement, such as a membership. What is not understood gives none."""
    fixed, general, *_ = readings.quantifiers[chain]
    parts = readings.statements(chain, tree)
    facts = [
        Fact(p, chain.name, chain, names, is_laid_down=isinstance(p, Define), fixed=fixed, general=general)
        for p in parts
    ]
    has_law = any(isinstance(fact.core, Distributed) for fact in facts)
    if not has_law or not (taken := readings.conventions(chain, tree)):
        return facts
    return [
        fact if isinstance(fact.core, Property) else replace(fact, conditions=taken, has_rival=True)
        for fact in facts
    ]


def _is_range(condition: Formula) -> bool:
    """Whether a condition only says where an index or a variable lives, as `i = 1, ..., n` does."""
    texts = [token.text for token in condition.tokens]
    return r"\ldots" in texts or texts[:2] == ["1", r"\le"] or any(t.startswith(r"\mathbb") for t in texts)


def doubts_of(judged: Sequence[Judged]) -> tuple[str, ...]:
    """The lines of the last few undecided steps among and behind `judged`."""
    found: list[str] = []
    for link, finding in judged:
        found += finding.doubts if finding.verdict in (Verdict.PROVED, Verdict.GIVEN) else [str(link.line)]
    return tuple(dict.fromkeys(found))[-_MOST_DOUBTS:]


def _grounds(facts: Facts, run: Sequence[Judged]) -> tuple[Fact, ...]:
    used = facts.labelled(label for _, finding in run for label in finding.decision.uses)
    found = (ground for fact in used for ground in ([fact] if fact.grounds is None else fact.grounds))
    return tuple(dict.fromkeys(found))[:_MOST_GROUNDS]


def _restricted(ground: Fact) -> frozenset[str]:
    """The letters that cannot take other values in what is proved from `ground`."""
    letters = free_symbols(ground.sides[0] if ground.defines else ground.core)
    arguments = children(ground.sides[0]) if ground.defines else ()
    if isinstance(ground.core, Distributed):  # A likelihood is a function of the law's parameters.
        arguments = tuple(free_symbols(ground.core.law) - {*subscripts(ground.core)})
    return ground.fixed | {s.name for s in letters if letter_of(s) in ground.subjects and s not in arguments}


def _range_of(facts: Facts, chain: Chain, left: Term) -> list[Proviso]:
    """The bounds that its own sentence puts on the arguments and subscripts of an equation's left side."""
    arguments = children(left) if isinstance(left, Sym | Call) else ()
    inner = frozenset[Family]().union(*map(families, arguments))
    return [
        Proviso(Condition(f"${latex(bound.statement)}$", "reading"), bound.statement)
        for bound in facts.bounds_on(inner)
        if isinstance(bound.statement, Rel) and families(bound.statement) <= inner
        if bound.chain and bound.chain.setting.status is Status.CONDITION
        if bound.chain.setting.sentence == chain.setting.sentence
    ]


def _parameters(left: Term, fixed: frozenset[str]) -> frozenset[str]:
    return frozenset(letter.name for letter in Rule(left, ZERO, fixed).parameters)


def _narrowed(fact: Fact, chain: Chain, said: Quantifiers) -> frozenset[str]:
    """The parameters of a relation that its sentence restricts, and that none of its provisos is about."""
    setting, (left, right) = chain.setting, children(fact.core)
    indices = {letter.name for letter in subscripts(left)}
    spelled = {s.name for p in fact.provisos if p.statement for s in free_symbols(p.statement)}
    names = _parameters(left, fact.fixed) - spelled
    is_particular = setting.is_of_some or setting.frame == setting.sentence + 1
    if is_particular and (is_bare(right) or not families(right)):
        return names - said.general  # "For the winners, s_i = 1" is hardly about every i.
    return (said.subscripts & names & indices) | (said.arguments & (names - indices))


def _ties(readings: Readings, chain: Chain) -> list[Term]:
    ties = (
        (home, Formula([t for t in tie.tokens if t.text != r"\forall"], tie.text))
        for home, tie in readings.quantifiers[chain].ties
    )
    return [part for home, tie in ties if tie.is_parsed for part in readings.statements(home, tie.tree)]


def _is_asserted(facts: Facts, fact: Fact, chain: Chain) -> bool:
    """Whether the running text claims a value for a name, where it could have defined or assumed one."""
    if chain.setting.is_label:
        # A brace may give a value to an unknown. What it says of any other part is a claim.
        left = children(fact.core)[0]
        return type(left) not in (Sym, Call) or (isinstance(left, Call) and left.is_mark)
    if chain.is_display or chain.is_premise or not (fact.is_laid_down and chain.setting.is_claim):
        return False
    if chain.links[0].sign != "=" or not fact.sides:
        return False
    rule, known = facts.definition_of(fact.sides[0]) or (None, None)
    if not rule or not known or known.is_remote:
        is_known = isinstance(name := fact.sides[0], Sym | Call) and facts.relates(family(name))
        return is_known and not known and chain.setting.cue is Cue.CONSEQUENCE
    return rule.value is not fact.sides[1] and not known.is_special_value


def _fact(context: Context, chain: Chain, op: str, run: Sequence[Judged]) -> Iterator[Fact]:
    """The relation between the two ends of a run of links."""
    readings, first, last = context.readings, run[0][0], run[-1][0]
    start, end = readings.terms(chain, first), readings.terms(chain, last)
    if not (start and end and fits(Rel("=", start[0], end[1]))):
        return
    conditions = dict.fromkeys(c for _, finding in run for c in finding.decision.conditions)
    provisos = [Proviso(condition, readings.meaning(chain, condition.text)) for condition in conditions]
    taken = [p for p in provisos if p.condition.kind == "reading" and not p.statement]
    is_proved = all(finding.verdict is Verdict.PROVED for _, finding in run)
    grounds = _grounds(context.facts, run)
    provisos += [] if is_proved else _range_of(context.facts, chain, start[0])
    fixed = readings.quantifiers[chain].fixed.union(*map(_restricted, grounds))
    fact = Fact(
        Rel(op, start[0], end[1]),
        last.name,
        chain,
        names=tuple(dict.fromkeys(name for link, _ in run for name in link.names)),
        doubts=doubts_of(run),
        conditions=tuple(proviso.condition.text for proviso in taken),
        is_identity=is_proved and not taken and not any(finding.decision.uses for _, finding in run),
        is_laid_down=first is chain.links[0] and run[0][1].verdict is Verdict.GIVEN,
        provisos=tuple(proviso for proviso in provisos if proviso not in taken),
        fixed=fixed,
        general=readings.quantifiers[chain].general - fixed,
    )
    if fact.is_hedged and not is_proved:
        fact = replace(fact, conditions=(*fact.conditions, f"{fact.citation} holds here"))
    narrowed = frozenset[str]() if is_proved else _narrowed(fact, chain, readings.quantifiers[chain])
    narrowed = narrowed.union(*(ground.narrowed & _parameters(start[0], fixed) for ground in grounds))
    fact = replace(fact, narrowed=narrowed)
    fact = fact if is_proved else with_start(fact, context.facts)
    fact = guarded(fact, [] if is_proved else _ties(readings, chain))
    fact = (
        replace(fact, is_asserted=True)
        if not is_proved and _is_asserted(context.facts, fact, chain)
        else fact
    )
    # What is partly proved hangs on its own letters as well as on its grounds.
    yield replace(fact, grounds=grounds if is_proved else (fact, *grounds)) if grounds or is_proved else fact


def _components(fact: Fact) -> Iterator[Fact]:
    """The fact, and from (x, y) = (1, 2) the value of each name."""
    match fact.statement:
        case Rel("=", Blocks(names), Blocks(values)) if [*map(len, names)] == [*map(len, values)]:
            pairs = [pair for rows in zip(names, values, strict=True) for pair in zip(*rows, strict=True)]
            if all(isinstance(name, Sym) and not (name.shape or families(value)) for name, value in pairs):
                yield from (replace(fact, statement=Rel("=", *pair)) for pair in pairs)
    yield fact


def _equations(context: Context, chain: Chain, run: Sequence[Judged]) -> Iterator[Fact]:
    """From A = B = C = D: A = B, a name in the middle equals both ends, and, last and so foremost, A = D."""
    for place in range(1, len(run)):
        terms = context.readings.terms(chain, run[place][0])
        is_name = terms is not None and not isinstance(terms[0], Add | Mul)
        if is_name or place == 1:
            yield from _fact(context, chain, "=", run[:place])
        if is_name or place == len(run) - 1:
            yield from _fact(context, chain, "=", run[place:])
    yield from (part for fact in _fact(context, chain, "=", run) for part in _components(fact))


def new_facts(context: Context, chain: Chain, judged: Sequence[Judged]) -> Iterator[Fact]:
    """Nothing is learnt across a refuted link, nor from what the author does not stand behind."""
    is_proved = all(finding.verdict is Verdict.PROVED for _, finding in judged)
    if not chain.setting.status.gives_facts and not (judged and is_proved):
        return
    for tree in context.readings.declared[chain].trees:
        yield from stated(context.readings, chain, tree)
    if chain.is_assumed and not chain.links[0].sign and chain.whole.is_parsed:
        yield from stated(context.readings, chain, chain.whole.tree)
    if chain.setting.cue is Cue.GOAL and len(judged) == 1 and not is_proved:
        return  # It is yet to be shown.
    if judged and judged[-1][0].right.is_parsed and judged[-1][0].right.tree.kind == "list":
        if judged[-1][0].sign != r"\perp":
            return  # i = 1, ..., n
    if not all(map(_is_range, chain.conditions)):
        is_sound = chain.qualified.is_parsed and all(f.verdict is Verdict.GIVEN for _, f in judged)
        facts = stated(context.readings, chain, chain.qualified.tree) if is_sound else []
        yield from (fact for fact in facts if isinstance(fact.statement, ForAll))
        return
    for is_run, links in groupby(judged, lambda j: is_equality(j[0]) and j[1].verdict is not Verdict.REFUTED):
        if is_run:
            yield from _equations(context, chain, list(links))
        else:
            yield from (fact for one in links for fact in _other(context, chain, one))


def recurrences_so_far(context: Context, chain: Chain, judged: Sequence[Judged]) -> Iterator[Fact]:
    """From the first side of an unfinished chain to its last, and to its second, if those recur on it."""
    head = context.readings.members(chain)[0]
    arrays = {quantity for quantity in families(head) if quantity[1]} if head else set()
    if not arrays or judged[0][0] is not chain.links[0] or not chain.setting.is_claim or chain.conditions:
        return
    for run in dict.fromkeys((len(judged), 1)):
        ops = {
            COMPARISONS.get(link.sign) if not link.right.has_constant else None for link, _ in judged[:run]
        }
        op = next((op for op, fitting in _TRANSITIVE.items() if ops <= fitting), None)
        terms = context.readings.terms(chain, judged[run - 1][0])
        is_sound = all(finding.verdict is not Verdict.REFUTED for _, finding in judged[:run])
        if op and terms and is_sound and not arrays.isdisjoint(families(terms[1])):
            for fact in _fact(context, chain, op, judged[:run]):
                taken = (p.condition.text for p in fact.provisos if p.condition.kind != "defined")
                yield replace(fact, conditions=(*fact.conditions, *taken))


def _other(context: Context, chain: Chain, judged: Judged) -> Iterator[Fact]:
    link, finding = judged
    if finding.verdict is Verdict.REFUTED or not (link.left.is_parsed and link.right.is_parsed):
        return
    if link.sign not in COMPARISONS:
        yield from stated(context.readings, chain, pair(link), link.names)
    elif COMPARISONS[link.sign] not in ("=", "∝"):
        yield from _fact(context, chain, COMPARISONS[link.sign], [judged])
