"""What a page has said so far, filed so that a step finds the few facts that concern it."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from rpds import HashTrieMap, HashTrieSet

from derivations.decision import Condition
from derivations.documents.context.equations.patterns import is_bare, is_name, quantities
from derivations.documents.context.equations.rules import Rule, can_be_pattern
from derivations.documents.context.topics import topics_in, topics_of
from derivations.documents.structure.chains import Chain
from derivations.read.conventions.completion import subscripts
from derivations.read.conventions.randomness import has_moment
from derivations.terms.build import all_of, unquantified
from derivations.terms.fields.asymptotics import has_growth
from derivations.terms.fields.laws import Distributed
from derivations.terms.nodes import Add, Call, Define, ForAll, Logic, Member, Mul, Property, Rel, Sym, Term
from derivations.terms.traverse import Family, children, families, family, free_symbols, subterms

# A step looks at a bounded number of facts, so the time for a page is linear in its length.
_RULES_PER_PATTERN = 6
_LAWS_PER_QUANTITY = 10
_FACTS_PER_LABEL = 12
_STANDING_PER_TOPIC = 12

Letter = tuple[str, int]


def letter_of(term: Sym | Call) -> Letter:
    """What a declaration is about: `f` and `f(x)` are one letter, and `x` and `x_i` are two."""
    return (term.head, 0) if isinstance(term, Call) else family(term)


class Proviso(NamedTuple):
    """A condition as it is shown, and as a statement if it is one."""

    condition: Condition
    statement: Term | None = None


@dataclass(frozen=True, eq=False)
class Fact:
    """A statement that a proof may rest on. A proof calls it `label`, and an author cites it by its `names`.

    `doubts` are the lines of the undecided steps behind it, and `conditions` are what its own proof or
    reading took for granted. A fact without a `chain` is a custom that no one wrote down: its label is a side
    condition. An identity was proved from nothing, so the kernel has no need to be told it. What is laid down
    was given, and not derived.
    """

    statement: Term
    label: str
    chain: Chain | None = None
    names: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()
    is_identity: bool = False
    is_laid_down: bool = False
    provisos: tuple[Proviso, ...] = ()
    """The signs and hypotheses under which it holds. They are instantiated with it."""
    fixed: frozenset[str] = frozenset()
    """The letters for which it is about one value."""
    general: frozenset[str] = frozenset()
    """The letters that it is said to hold for all values of."""
    narrowed: frozenset[str] = frozenset()
    """The arguments and subscripts that its sentence restricts, in a way that no proviso spells out."""
    start: tuple[Term, ...] = ()
    """The bounds that its sentence puts on the counter, if it is a recurrence."""
    grounds: tuple["Fact", ...] | None = None
    """The unproved facts that it rests on in the end. None if it is not proved itself."""
    has_rival: bool = False
    """It is of a law that books parametrise in several ways. Its conditions name the one that was taken."""
    is_asserted: bool = False
    """The running text claims it without a proof. It is no step, and yet what rests on it is not outright."""
    is_remote: bool = False
    """It was said in a place that is closed, so it may serve a proof, and never an alarm."""

    @property
    def citation(self) -> str:
        return self.label if self.label.startswith("line ") else f"({self.label})"

    @property
    def is_assumed(self) -> bool:
        return self.chain is not None and self.chain.is_assumed

    @property
    def sentence(self) -> int:
        """A custom comes before every sentence."""
        return self.chain.setting.sentence if self.chain else -1

    @property
    def is_in_passing(self) -> bool:
        """Whether the running text just states it."""
        return bool(self.chain and not self.chain.is_display) and self.grounds is None and not self.is_remote

    @cached_property
    def core(self) -> Term:
        return unquantified(self.statement)

    @property
    def as_premise(self) -> Term:
        """A premise holds for all values of its subscripts, unless it says for which."""
        is_bounded = self.start and isinstance(self.statement, Rel)
        return ForAll((), all_of(*self.start), self.statement) if is_bounded else self.statement

    @property
    def is_about_chance(self) -> bool:
        core = self.core
        return has_moment(core) or (isinstance(core, Property) and core.makes_random)

    @cached_property
    def sides(self) -> tuple[Term, ...]:
        """The two sides, if this is an equation. One with an O reads only from left to right."""
        match self.core:
            case Rel("=", left, right) | Define(left, right) if not has_growth(self.core):
                return left, right
        return ()

    @property
    def ties(self) -> bool:
        """Whether it gives some quantities in terms of others, as an equation or a named law does."""
        return bool(self.sides) or isinstance(self.core, Distributed)

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        """The ways to use the equation as a definition: first as it is written, then backwards."""
        if not self.sides or isinstance(self.statement, ForAll) or self.sides[0] is self.sides[1]:
            return ()
        left, right = self.sides
        forwards = [Rule(left, right, self.fixed)] if can_be_pattern(left) else []
        is_reversible = can_be_pattern(right) and not (forwards and isinstance(right, Add | Mul))
        return (*forwards, *([Rule(right, left, self.fixed)] if is_reversible else []))

    @cached_property
    def is_definition(self) -> bool:
        """Whether unfolding it says all that it says."""
        if not self.rules or not {*subscripts(self.sides[1])} <= {*subscripts(self.sides[0])}:
            return False  # C = a_i + b_i is about every i.
        rule = self.rules[0]
        return rule.is_plain or (isinstance(rule.pattern, Call) and not rule.is_recursive)

    @cached_property
    def is_special_value(self) -> bool:
        """Whether it only gives a number or another letter for a name, as b = 0 and f(c) = c do."""
        if not self.rules or self.rules[0].variables or not is_name(self.rules[0].pattern):
            return False
        return is_bare(value := self.rules[0].value) or not families(value)

    @property
    def is_bound(self) -> bool:
        return not self.sides and isinstance(self.core, Rel | Member | Logic)

    @cached_property
    def defines(self) -> bool:
        """Whether it lays down what a name means, and so restricts no other letter."""
        return self.is_laid_down and bool(self.rules) and is_name(self.sides[0]) and not self.is_special_value

    @property
    def is_hedged(self) -> bool:
        """Whether the words around an equation stop short of laying it down."""
        if self.narrowed and self.sides and not families(self.sides[1]):
            return True  # A function that is 0 somewhere is hardly 0 where a later step looks at it.
        if not self.chain or self.chain.is_display or self.is_assumed or self.grounds is not None:
            return False
        setting = self.chain.setting
        return bool(self.sides) and (setting.is_hedged or (setting.is_aloof and not self.defines))

    @cached_property
    def subjects(self) -> frozenset[Letter]:
        """The letters whose meaning it hangs on."""
        if self.grounds is not None:
            return frozenset[Letter]().union(*(ground.subjects for ground in self.grounds))
        parts = [
            p for p in subterms(self.sides[0] if self.defines else self.core) if isinstance(p, Sym | Call)
        ]
        inner = (symbol for part in parts for child in children(part) for symbol in free_symbols(child))
        general = {symbol for symbol in inner if symbol.name not in self.fixed}
        return frozenset(letter_of(part) for part in parts if part not in general)


Use = tuple[Rule, Fact]


def _key(pattern: Term) -> Hashable:
    """What is said of f′ and f″ does not crowd out what f is."""
    if isinstance(pattern, Call) and pattern.orders:
        return family(pattern), pattern.orders
    return family(pattern) if isinstance(pattern, Sym | Call) else pattern


def _supersedes(new: Use, old: Use) -> bool:
    """Whether a name is defined anew. The old definition is then a fact only for a step that cites it."""
    (rule, fact), (old_rule, old_fact) = new, old
    if not (fact.chain and old_fact.chain) or fact.chain is old_fact.chain:
        return False
    if fact.is_remote and not old_fact.is_remote:
        return False
    if rule is not fact.rules[0] or old_rule is not old_fact.rules[0]:
        return False
    if not is_name(rule.pattern) or rule.match(old_rule.pattern) is None:
        return False
    is_elsewhere = fact.chain.setting.part != old_fact.chain.setting.part
    is_defined_anew = fact.is_laid_down and (is_elsewhere or fact.chain.is_premise)
    is_later = fact.chain.setting.sentence > old_fact.chain.setting.sentence
    is_new_value = (
        is_later and fact.grounds is None and not families(rule.value) and not families(old_rule.value)
    )
    return not old_fact.is_assumed and (is_new_value or is_defined_anew)


def _filed(shelves: HashTrieMap, keys: Iterable[Hashable], fact: Fact, most: int) -> HashTrieMap:
    """A fact takes the place of an earlier copy of itself."""
    for key in keys:
        known = shelves.get(key) or ()
        others = (old for old in known if old.statement is not fact.statement or old.chain is not fact.chain)
        shelves = shelves.insert(key, (fact, *others)[:most])
    return shelves


@dataclass(frozen=True)
class Facts:
    """The facts in force, and all that can be cited. Each look-up gives the latest first.

    The tables are persistent: one more fact makes a new value, which shares nearly all with the old one.
    """

    _rules: "HashTrieMap[Hashable, tuple[Use, ...]]" = field(default_factory=HashTrieMap)
    _laws: "HashTrieMap[Family, tuple[Fact, ...]]" = field(default_factory=HashTrieMap)
    _bounds: "HashTrieMap[Family, tuple[Fact, ...]]" = field(default_factory=HashTrieMap)
    _definitions: "HashTrieMap[Family, tuple[Fact, ...]]" = field(default_factory=HashTrieMap)
    _standing: "HashTrieMap[Hashable, tuple[Fact, ...]]" = field(default_factory=HashTrieMap)
    _ended: "HashTrieSet[Fact]" = field(default_factory=HashTrieSet)
    _declared: "HashTrieMap[Letter, int]" = field(default_factory=HashTrieMap)
    _described: "HashTrieMap[Letter, int]" = field(default_factory=HashTrieMap)
    _related: "HashTrieSet[Family]" = field(default_factory=HashTrieSet)
    # These four outlast the place that a fact stands in.
    _results: "HashTrieMap[Family, tuple[Fact, ...]]" = field(default_factory=HashTrieMap)
    _named: "HashTrieMap[str, tuple[Fact, ...]]" = field(default_factory=HashTrieMap)
    _labelled: "HashTrieMap[str, tuple[Fact, ...]]" = field(default_factory=HashTrieMap)
    _age: "HashTrieMap[Fact, int]" = field(default_factory=HashTrieMap)
    so_far: tuple[Fact, ...] = ()
    """The recurrences that the chain at hand has reached. They serve it at other places than their own."""
    borrowed: tuple[Fact, ...] = ()
    """What the step at hand cites from other pages."""

    def with_record(self, fact: Fact, *, is_citable: bool = True) -> "Facts":
        """The fact can be looked up by its names, whether it is in force or not."""
        return replace(
            self,
            _named=_filed(self._named, fact.names if is_citable else (), fact, _FACTS_PER_LABEL),
            _labelled=_filed(self._labelled, [fact.label], fact, 2 * _FACTS_PER_LABEL),
            _age=self._age if fact in self._age else self._age.insert(fact, len(self._age)),
        )

    def with_records_of(self, later: "Facts") -> "Facts":
        return replace(
            self, _named=later._named, _labelled=later._labelled, _age=later._age, _results=later._results
        )

    def with_result(self, fact: Fact) -> "Facts":
        """What a closed theorem or section has stated, and a later step may apply without a word."""
        results = _filed(self._results, families(fact.statement), fact, _LAWS_PER_QUANTITY)
        return replace(self.with_record(fact, is_citable=False), _results=results)

    def with_fact(self, fact: Fact) -> "Facts":
        rules, standing, ended = self._rules, self._standing, self._ended
        for rule in fact.rules:
            known = rules.get(_key(rule.pattern)) or ()
            ended = ended.update(old[1] for old in known if old[0] != rule and _supersedes((rule, fact), old))
            uses = (rule, fact), *(use for use in known if use[0] != rule)
            rules = rules.insert(_key(rule.pattern), uses[:_RULES_PER_PATTERN])
        mentioned = families(fact.statement)
        is_standing = fact.is_assumed or isinstance(fact.core, Property)
        for topic in topics_of(fact.statement) if is_standing else ():
            others = (old for old in standing.get(topic) or () if old.statement is not fact.statement)
            standing = standing.insert(topic, (fact, *others)[:_STANDING_PER_TOPIC])
        is_law = not is_standing and not fact.is_definition
        return replace(
            self.with_record(fact, is_citable=not fact.is_remote),
            _rules=rules,
            _laws=_filed(self._laws, mentioned if is_law else (), fact, _LAWS_PER_QUANTITY),
            _bounds=_filed(self._bounds, mentioned if fact.is_bound else (), fact, _LAWS_PER_QUANTITY),
            _definitions=_filed(
                self._definitions, mentioned if fact.is_definition else (), fact, _LAWS_PER_QUANTITY
            ),
            _standing=standing,
            _ended=ended,
            _related=self._related.update(quantities(fact.statement)) if fact.sides else self._related,
        )

    def without(self, facts: Iterable[Fact]) -> "Facts":
        """These facts end, and so does all that rests on them."""
        return replace(self, _ended=self._ended.update(facts))

    def with_new(self, letter: Letter, sentence: int) -> "Facts":
        """The letter is declared anew, which ends what earlier sentences said of it."""
        return replace(self, _declared=self._declared.insert(letter, sentence))

    def with_described(self, letter: Letter, sentence: int) -> "Facts":
        """Words say what the letter is, so an earlier section's definition of it is no longer meant."""
        return replace(self, _described=self._described.insert(letter, sentence))

    def holds(self, fact: Fact) -> bool:
        """Whether nothing has ended the fact."""
        if fact in self._ended or (fact.grounds and any(ground in self._ended for ground in fact.grounds)):
            return False
        if not fact.chain or fact.is_assumed:
            return True
        sentence = fact.chain.setting.sentence
        for table in (self._declared, self._described) if fact.is_remote else (self._declared,):
            for letter in fact.subjects if table else ():
                if table.get(letter, -1) > sentence:
                    return False
        return True

    def _latest_first(self, facts: Iterable[Fact]) -> list[Fact]:
        return sorted(set(facts), key=self._age.__getitem__, reverse=True)

    def _about(self, shelves: HashTrieMap, keys: Iterable[Hashable]) -> list[Fact]:
        found = self._latest_first(fact for key in keys for fact in shelves.get(key) or ())
        return list(filter(self.holds, found))

    def cited(self, names: Iterable[str]) -> list[Fact]:
        own = self._latest_first(fact for name in names for fact in self._named.get(name) or ())
        return [*own, *self.borrowed]

    def labelled(self, labels: Iterable[str]) -> list[Fact]:
        """The facts that a proof may mean by `labels`."""
        return self._latest_first(fact for label in labels for fact in self._labelled.get(label) or ())

    def rules_for(self, term: Term) -> list[Use]:
        """The rules whose pattern is `term` itself."""
        uses = self._rules.get(_key(term)) or ()
        if isinstance(term, Call) and term.orders:
            uses += self._rules.get(family(term)) or ()
        return [use for use in uses if use[0].match(term) is not None and self.holds(use[1])] if uses else []

    def rules_in(self, term: Term) -> Iterator[Use]:
        return (use for part in subterms(term) for use in self.rules_for(part))

    def definition_of(self, name: Term) -> Use | None:
        """The latest equation that gives `name` a value."""
        uses = self.rules_for(name) if isinstance(name, Sym | Call) else ()
        return next((use for use in uses if use[0] is use[1].rules[0] and not use[0].is_recursive), None)

    def laws_about(self, present: frozenset[Family]) -> list[Fact]:
        """The facts other than definitions that mention any of `present`."""
        return self._about(self._laws, present)

    def relations_about(self, present: frozenset[Family]) -> list[Fact]:
        """The laws and definitions that mention any of `present`, and then the results of closed places."""
        own = self._latest_first([*self.laws_about(present), *self._about(self._definitions, present)])
        return [*own, *self._about(self._results, present)]

    def bounds_on(self, present: frozenset[Family]) -> list[Fact]:
        """The signs, ranges and memberships that mention any of `present`."""
        return self._about(self._bounds, present)

    def standing_about(self, present: frozenset[Family], *terms: Term) -> list[Fact]:
        """The latest `assume:` comments and declarations on each of `present`, and on entries in `terms`."""
        return self._about(self._standing, topics_in(present, terms))

    def relates(self, quantity: Family) -> bool:
        """Whether an equation has mentioned `quantity`."""
        return quantity in self._related
