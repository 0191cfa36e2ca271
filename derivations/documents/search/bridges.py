"""Sets of facts that leave no quantity loose: each that one side or one fact brings in, another takes up.

They are tried where the usual choices have failed, and serve a proof but never an alarm. A step with a
quantity that no fact mentions costs nothing here.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import islice

from derivations.documents.context.equations.patterns import is_bare, is_letter, quantities
from derivations.documents.context.equations.rules import can_join, occurs
from derivations.documents.context.equations.similarity import differences
from derivations.documents.context.facts import Fact, Facts
from derivations.documents.search.goal import Attempt
from derivations.documents.search.matching import at_places
from derivations.terms.build import ZERO, all_of
from derivations.terms.nodes import Big, Call, Rel, Sym, Term
from derivations.terms.traverse import Family, children, families, family, per_term, subterms

_MOST_FACTS = 6
_BRANCHES = 3
_MOST_LOOKS = 16
_MOST_BOUNDS = 4

_Bundle = tuple[Fact, ...]
"""The instances of one fact."""


def _loose(terms: Sequence[Term]) -> list[Family]:
    """The quantities that only one of `terms` has. The range of a sum may drop out with no fact's help."""
    ranges = (families(part.domain) for term in terms for part in subterms(term) if isinstance(part, Big))
    own, sizes = list(map(quantities, terms)), frozenset[Family]().union(*ranges)
    return [q for ours in own for q in sorted(ours - sizes) if sum(q in theirs for theirs in own) == 1]


@per_term
def _bare(term: Term) -> frozenset[Family]:
    """The quantities that stand outside the arguments of unknown functions."""
    if isinstance(term, Sym | Call):
        return frozenset([family(term)])
    return frozenset[Family]().union(*map(_bare, children(term)))


def _subject(fact: Fact) -> object:
    """What an equation gives a value to. Anything else has a subject of its own."""
    if not fact.sides:
        return fact.statement
    name = fact.sides[0]
    return family(name) if isinstance(name, Sym) and all(map(is_letter, name.indices)) else name


def _joined(attempt: Attempt, bundle: _Bundle) -> Attempt:
    """A definition is unfolded where it can be. Anything else is a premise."""
    fact = bundle[0]
    if len(bundle) == 1 and fact.is_definition and can_join(rule := fact.rules[0], attempt.rules):
        if any(occurs(rule, term) for term in (*attempt.sides, *(law.core for law in attempt.laws))):
            return attempt.with_use((rule, fact))
    return attempt.with_laws(bundle)


class Bridges:
    def __init__(self, root: Attempt, facts: Facts, cited: Sequence[Fact], may_use: Callable[[Fact], bool]):
        self.root, self.facts, self.cited, self.may_use = root, facts, cited, may_use
        self.looks = _MOST_LOOKS
        self._found: dict[frozenset[Family], list[Fact]] = {}

    def _is_fit(self, fact: Fact) -> bool:
        """A "y = x" names what to put in, and a step that opens its chain may only repeat a result."""
        goal = self.root.goal
        if not isinstance(fact.core, Rel) or fact.is_identity or fact in self.root.facts:
            return False
        if all(map(is_bare, children(fact.core))) and all(map(families, fact.sides or [ZERO])):
            return False
        if fact.is_special_value and goal.head is None:
            return fact in self.cited
        if fact.is_remote and goal.head is None and not (fact in self.cited or goal.follows or goal.resumes):
            return fact.defines and fact.sides[0] not in children(goal.statement)
        return bool(fact.sides) or goal.op != "="

    def _about(self, wanted: frozenset[Family], taken: Sequence[Fact]) -> Iterator[Fact]:
        """Two values for one name may be those of two cases, so a set has only one."""
        if wanted not in self._found:
            near = (f for f in (*self.cited, *self.facts.so_far) if wanted & quantities(f.statement))
            self._found[wanted] = list(
                filter(self._is_fit, dict.fromkeys((*near, *self.facts.relations_about(wanted))))
            )
        given = set(map(_subject, filter(None, (*taken, *self.root.facts, self.root.goal.follows))))
        return (fact for fact in self._found[wanted] if _subject(fact) not in given)

    def _is_no_circle(self, fact: Fact) -> bool:
        """What the page says about a chain's first side may be the result, also within a larger term."""
        head = self.root.goal.head
        if head is None or fact.is_assumed or head in subterms(self.root.goal.statement):
            return True
        return fact.chain in {own.chain for own in self.facts.so_far} or head not in subterms(fact.statement)

    def _bundle(self, fact: Fact, step: Term) -> _Bundle:
        is_plain = fact.is_definition and (fact.rules[0].variables or not fact.rules[0].parameters)
        if is_plain and occurs(fact.rules[0], step):
            return (fact,) * (self.may_use(fact) and self._is_no_circle(fact))
        return tuple(filter(self._is_no_circle, filter(self.may_use, at_places(fact, self.facts, step))))

    def _extended(
        self, taken: tuple[Fact, ...], bundles: tuple[_Bundle, ...]
    ) -> Iterator[tuple[_Bundle, ...]]:
        terms = [*self.root.sides, *(all_of(*(fact.core for fact in bundle)) for bundle in bundles)]
        # A function may take its argument along when it goes.
        loose = [
            q for q in _loose(terms) if any(self._about(frozenset([q]), taken)) or q in _bare(all_of(*terms))
        ]
        if not loose and bundles:
            yield bundles
            return
        if len(bundles) == _MOST_FACTS or not all(any(self._about(frozenset([q]), taken)) for q in loose):
            return
        differing = (quantities(part) for pair in differences(*self.root.sides) for part in pair)
        wanted = frozenset(loose[:1]) or frozenset[Family]().union(*differing)
        step, options = all_of(*terms), list[tuple[bool, int, int, Fact, _Bundle]]()
        for fact in self._about(wanted, taken):
            if not self.looks:
                break
            self.looks -= 1
            if bundle := self._bundle(fact, step):
                left = _loose([*terms, all_of(*(instance.core for instance in bundle))])
                options.append((fact not in self.cited, len(left), len(options), fact, bundle))
        for *_, fact, bundle in sorted(options)[:_BRANCHES]:
            yield from self._extended((*taken, fact), (*bundles, bundle))

    def _with_bounds(self, attempt: Attempt) -> Attempt:
        """An inequality often needs the signs of its letters too."""
        bounds = (
            f for f in self.facts.bounds_on(attempt.present) if families(f.statement) <= attempt.present
        )
        signs = (f for f in bounds if [places for _, places in families(f.statement)] == [0])
        signs = (f for f in signs if all(f.statement is not law.statement for law in attempt.laws))
        return attempt.with_laws(list(islice(signs, _MOST_BOUNDS))) if attempt.goal.op != "=" else attempt

    def __iter__(self) -> Iterator[Attempt]:
        for bundles in self._extended((), ()):
            yield self._with_bounds(reduce(_joined, bundles, self.root))
