"""The facts that a chain leaves behind, once its links are judged."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from derivations.decision import Verdict
from derivations.documents.context.facts import Fact
from derivations.documents.context.finding import Judged
from derivations.documents.context.readings import COMPARISONS, Readings, pair
from derivations.documents.structure.chains import Chain, Formula, Link
from derivations.errors import DerivationsError
from derivations.explain.edits import fits
from derivations.read.tex.syntax import Node
from derivations.terms.build import conjuncts
from derivations.terms.nodes import Add, ForAll, Mul, Rel

_MOST_DOUBTS = 6


def stated(readings: Readings, chain: Chain, tree: Node, names: tuple[str, ...] = ()) -> list[Fact]:
    """The facts of one statement, such as a membership. What is not understood gives none."""
    try:
        premises = readings.scope(chain).premises(tree, chain.name)
    except DerivationsError:
        return []
    return [
        Fact(part, chain.name, chain, names) for premise in premises for part in conjuncts(premise.statement)
    ]


def _is_range(condition: Formula) -> bool:
    """Whether a condition only says where an index or a variable lives, as `i = 1, ..., n` does."""
    texts = [token.text for token in condition.tokens]
    return r"\ldots" in texts or texts[:2] == ["1", r"\le"] or any(t.startswith(r"\mathbb") for t in texts)


def is_equality(link: Link) -> bool:
    return COMPARISONS.get(link.sign) == "=" and not (link.left.has_constant or link.right.has_constant)


def doubts_of(judged: Sequence[Judged]) -> tuple[str, ...]:
    """The lines of the last few undecided steps among and behind `judged`."""
    found: list[str] = []
    for link, finding in judged:
        found += finding.doubts if finding.verdict in (Verdict.PROVED, Verdict.GIVEN) else [str(link.line)]
    return tuple(dict.fromkeys(found))[-_MOST_DOUBTS:]


def _fact(readings: Readings, chain: Chain, op: str, run: Sequence[Judged]) -> Iterator[Fact]:
    """The relation between the two ends of a run of links."""
    first, last = run[0][0], run[-1][0]
    start, end = readings.terms(chain, first), readings.terms(chain, last)
    if start and end and fits(Rel("=", start[0], end[1])):
        names = tuple(dict.fromkeys(name for link, _ in run for name in link.names))
        conditions = (
            c.text for _, finding in run for c in finding.decision.conditions if c.kind == "reading"
        )
        statement = Rel(op, start[0], end[1])
        is_identity = all(f.verdict is Verdict.PROVED and not f.decision.uses for _, f in run)
        is_given = first is chain.links[0] and run[0][1].verdict is Verdict.GIVEN
        taken = tuple(dict.fromkeys(conditions))
        yield Fact(
            statement, last.name, chain, names, doubts_of(run), taken, is_identity and not taken, is_given
        )


def _equations(readings: Readings, chain: Chain, run: Sequence[Judged]) -> Iterator[Fact]:
    """From A = B = C = D: A = B, a name in the middle equals both ends, and, last and so foremost, A = D."""
    for place in range(1, len(run)):
        terms = readings.terms(chain, run[place][0])
        is_name = terms is not None and not isinstance(terms[0], Add | Mul)
        if is_name or place == 1:
            yield from _fact(readings, chain, "=", run[:place])
        if is_name or place == len(run) - 1:
            yield from _fact(readings, chain, "=", run[place:])
    yield from _fact(readings, chain, "=", run)


def new_facts(readings: Readings, chain: Chain, judged: Sequence[Judged]) -> Iterator[Fact]:
    """Nothing is learnt across a refuted link."""
    for tree in readings.declared[chain]:
        yield from stated(readings, chain, tree)
    if chain.is_assumed and not chain.links[0].sign and chain.whole.is_parsed:
        yield from stated(readings, chain, chain.whole.tree)
    if judged and judged[-1][0].right.is_parsed and judged[-1][0].right.tree.kind == "list":
        return  # i = 1, ..., n
    if not all(map(_is_range, chain.conditions)):
        is_sound = chain.qualified.is_parsed and all(f.verdict is Verdict.GIVEN for _, f in judged)
        facts = stated(readings, chain, chain.qualified.tree) if is_sound else []
        yield from (fact for fact in facts if isinstance(fact.statement, ForAll))
        return
    for is_run, links in groupby(judged, lambda j: is_equality(j[0]) and j[1].verdict is not Verdict.REFUTED):
        if is_run:
            yield from _equations(readings, chain, list(links))
        else:
            yield from (fact for one in links for fact in _other(readings, chain, one))


def _other(readings: Readings, chain: Chain, judged: Judged) -> Iterator[Fact]:
    link, finding = judged
    if finding.verdict is Verdict.REFUTED or not (link.left.is_parsed and link.right.is_parsed):
        return
    if link.sign not in COMPARISONS:
        yield from stated(readings, chain, pair(link), link.names)
    elif COMPARISONS[link.sign] not in ("=", "∝"):
        yield from _fact(readings, chain, COMPARISONS[link.sign], [judged])
