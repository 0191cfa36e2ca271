"""The remarks that may be the unstated premise of a failed step."""

from collections.abc import Iterable, Iterator

from derivations.documents.context.defaults import is_about, is_on_notation, is_recent, multiplied_letters
from derivations.documents.context.equations.similarity import differences
from derivations.documents.policy.costs import Cost
from derivations.documents.policy.situation import Origin, Situation
from derivations.documents.search.goal import Attempt
from derivations.documents.structure.prose import Gist, Remark
from derivations.read.conventions.randomness import has_moment
from derivations.terms.nodes import Big, Call, Sym, Term
from derivations.terms.traverse import children, subterms

_TELLING = (Gist.STRUCTURE, Gist.NO_RING, Gist.LIMITING)


def _names(terms: Iterable[Term]) -> list[Sym | Call]:
    return [part for term in terms for part in subterms(term) if isinstance(part, Sym | Call)]


def _values(terms: Iterable[Term]) -> Iterator[Sym | Call]:
    """The names outside the arguments of unknown functions: where an argument lies explains no sign."""
    for term in terms:
        if isinstance(term, Sym | Call):
            yield term
        else:
            yield from _values(children(term))


def excuses(step: Situation, attempt: Attempt) -> Iterator[tuple[Cost, Remark]]:
    """Each remark on the notation, or on a letter of the parts in which the sides differ, with its weight."""
    setting = step.chain.setting
    # That the range of a sum is a set explains nothing.
    ranges = {part.domain for side in attempt.sides for part in subterms(side) if isinstance(part, Big)}
    present = [name for name in _names(attempt.sides) if name not in ranges]
    parts = (side for pair in differences(*attempt.sides) for side in pair)
    differing = [name for name in _values(parts) if name not in ranges]
    for remark in setting.remarks:
        if remark.gist is Gist.REASON:
            if step.origin is Origin.NOTHING and not has_moment(attempt.goal.statement):
                yield Cost.UNREAD_REASON, remark
        elif remark.gist is Gist.GROUP:
            if len(set(multiplied_letters(attempt.goal.left, attempt.goal.right))) > 1:
                yield Cost.OTHER_NOTATION, remark
        elif is_on_notation(remark, step.link, attempt.facts):
            yield Cost.LOOSE if remark.gist is Gist.LOOSE else Cost.OTHER_NOTATION, remark
        elif remark.gist in _TELLING or (remark.gist is not Gist.PLAIN and is_recent(remark, setting)):
            names = present if remark.gist in _TELLING else differing or present
            if any(is_about(remark, name) for name in names):
                yield Cost.RESTRICTED, remark
