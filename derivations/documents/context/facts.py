"""What a page has said so far, filed so that a step finds the few facts that concern it."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from rpds import HashTrieMap, HashTrieSet

from derivations.documents.context.patterns import Rule, can_be_pattern, is_name, quantities
from derivations.documents.structure.chains import Chain
from derivations.read.conventions.completion import subscripts
from derivations.read.conventions.randomness import has_moment
from derivations.terms.build import unquantified
from derivations.terms.nodes import Add, Call, Define, ForAll, Mul, Property, Rel, Sym, Term
from derivations.terms.traverse import Family, families, family, subterms

# A step looks at a bounded number of facts, so the time for a page is linear in its length.
_RULES_PER_PATTERN = 5
_LAWS_PER_QUANTITY = 10
_FACTS_PER_LABEL = 12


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

    @property
    def citation(self) -> str:
        return self.label if self.label.startswith("line ") else f"({self.label})"

    @property
    def is_assumed(self) -> bool:
        return self.chain is not None and self.chain.is_assumed

    @property
    def core(self) -> Term:
        return unquantified(self.statement)

    @property
    def is_about_chance(self) -> bool:
        core = self.core
        return has_moment(core) or (isinstance(core, Property) and core.makes_random)

    @property
    def sides(self) -> tuple[Term, ...]:
        """The two sides, if this is an equation."""
        match self.core:
            case Rel("=", left, right) | Define(left, right):
                return left, right
        return ()

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        """The ways to use the equation as a definition: first as it is written, then backwards."""
        if not self.sides or isinstance(self.statement, ForAll) or self.sides[0] is self.sides[1]:
            return ()
        left, right = self.sides
        forwards = [Rule(left, right)] if can_be_pattern(left) else []
        is_reversible = can_be_pattern(right) and not (forwards and isinstance(right, Add | Mul))
        return (*forwards, *([Rule(right, left)] if is_reversible else []))

    @property
    def is_definition(self) -> bool:
        """Whether unfolding it says all that it says."""
        if not self.rules or not {*subscripts(self.sides[1])} <= {*subscripts(self.sides[0])}:
            return False  # C = a_i + b_i is about every i.
        rule = self.rules[0]
        return rule.is_plain or (isinstance(rule.pattern, Call) and not rule.is_recursive)


Use = tuple[Rule, Fact]


def _key(pattern: Term) -> Hashable:
    return family(pattern) if isinstance(pattern, Sym | Call) else pattern


def _supersedes(new: Use, old: Use) -> bool:
    """Whether a name is defined anew. The old definition is then a fact only for a step that cites it."""
    (rule, fact), (old_rule, old_fact) = new, old
    if not (fact.is_laid_down and fact.chain and old_fact.chain) or fact.chain is old_fact.chain:
        return False
    if rule is not fact.rules[0] or old_rule is not old_fact.rules[0]:
        return False
    if not is_name(rule.pattern) or rule.match(old_rule.pattern) is None:
        return False
    is_elsewhere = fact.chain.setting.part != old_fact.chain.setting.part
    return not old_fact.is_assumed and (
        is_elsewhere or (fact.chain.is_premise and not fact.chain.setting.is_case)
    )


def _with_first(shelves: HashTrieMap, key: Hashable, fact: Fact, most: int) -> HashTrieMap:
    return shelves.insert(key, (fact, *(shelves.get(key) or ()))[:most])


@dataclass(frozen=True)
class Facts:
    """The facts in scope. Each look-up gives the latest first.

    The tables are persistent: one more fact makes a new value, which shares nearly all with the old one.
    """

    _rules: "HashTrieMap[Hashable, tuple[Use, ...]]" = field(default_factory=HashTrieMap)
    _laws: "HashTrieMap[Family, tuple[Fact, ...]]" = field(default_factory=HashTrieMap)
    _standing: "HashTrieMap[Family, HashTrieMap[Term, Fact]]" = field(default_factory=HashTrieMap)
    _named: "HashTrieMap[str, tuple[Fact, ...]]" = field(default_factory=HashTrieMap)
    _age: "HashTrieMap[Fact, int]" = field(default_factory=HashTrieMap)
    _superseded: "HashTrieSet[Fact]" = field(default_factory=HashTrieSet)
    _related: "HashTrieSet[Family]" = field(default_factory=HashTrieSet)

    def with_fact(self, fact: Fact) -> "Facts":
        rules, laws, standing, named = self._rules, self._laws, self._standing, self._named
        superseded = self._superseded
        for name in fact.names:
            named = _with_first(named, name, fact, _FACTS_PER_LABEL)
        for rule in fact.rules:
            known = rules.get(_key(rule.pattern)) or ()
            superseded = superseded.update(old[1] for old in known if _supersedes((rule, fact), old))
            uses = (rule, fact), *(use for use in known if use[0] != rule)
            rules = rules.insert(_key(rule.pattern), uses[:_RULES_PER_PATTERN])
        for quantity in families(fact.statement):
            if fact.is_assumed or isinstance(fact.core, Property):
                said = standing.get(quantity) or HashTrieMap()
                standing = standing.insert(quantity, said.insert(fact.statement, fact))
            elif not fact.is_definition:
                laws = _with_first(laws, quantity, fact, _LAWS_PER_QUANTITY)
        age = self._age.insert(fact, len(self._age))
        related = self._related.update(quantities(fact.statement)) if fact.sides else self._related
        return Facts(rules, laws, standing, named, age, superseded, related)

    def _latest_first(self, facts: Iterable[Fact]) -> list[Fact]:
        return sorted(set(facts), key=self._age.__getitem__, reverse=True)

    def cited(self, names: Iterable[str]) -> list[Fact]:
        return self._latest_first(fact for name in names for fact in self._named.get(name) or ())

    def rules_for(self, term: Term) -> Iterator[Use]:
        """The rules whose pattern is `term` itself."""
        uses = (use for use in self._rules.get(_key(term)) or () if use[1] not in self._superseded)
        return (use for use in uses if use[0].match(term) is not None)

    def rules_in(self, term: Term) -> Iterator[Use]:
        return (use for part in subterms(term) for use in self.rules_for(part))

    def laws_about(self, present: frozenset[Family]) -> list[Fact]:
        """The facts other than definitions that mention any of `present`."""
        found = (fact for quantity in present for fact in self._laws.get(quantity) or ())
        return self._latest_first(fact for fact in found if fact not in self._superseded)

    def standing_about(self, present: frozenset[Family]) -> list[Fact]:
        """The `assume:` comments and the declarations that mention any of `present`."""
        found = (self._standing[quantity].values() for quantity in present if quantity in self._standing)
        return self._latest_first(fact for facts in found for fact in facts)

    def relates(self, quantity: Family) -> bool:
        """Whether an equation has mentioned `quantity`."""
        return quantity in self._related
