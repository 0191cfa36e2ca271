"""What a step is derived from, and what the words around it make of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from derivations.decision import Verdict
from derivations.documents.context.agenda import Step
from derivations.documents.context.context import Context
from derivations.documents.context.equations.patterns import is_bare, is_name, quantities
from derivations.documents.context.facts import Fact
from derivations.documents.context.finding import Judged
from derivations.documents.context.new_facts import new_facts
from derivations.documents.context.readings import is_equality
from derivations.documents.structure.chains import Chain, Link
from derivations.documents.structure.prose import Cue
from derivations.documents.structure.rows import Joint
from derivations.terms.applications import Optimum
from derivations.terms.nodes import Big, Blocks, Call, Derivative, Limit, Num, Sym, Term
from derivations.terms.traverse import family, free_symbols, subterms


class Origin(Enum):
    """What a link is derived from."""

    SIDE = auto()
    """The side just before, which it rewrites."""
    EQUATION = auto()
    """The equation above, or the one that it cites."""
    VALUE = auto()
    """An earlier value of its left side, after words that may bring in more."""
    DERIVATION = auto()
    """The page derives it elsewhere."""
    NOTHING = auto()


def _is_entry(term: Term) -> bool:
    return isinstance(term, Sym) and bool(term.indices)


def _is_recurrence(fact: Fact, member: Term) -> bool:
    return bool(fact.sides) and all(quantities(member) <= quantities(side) for side in fact.sides)


def _is_determined(left: Term, right: Term) -> bool:
    """Whether `left` is an argmax or a power of a product in a group, and `right` is no new name for it."""
    is_optimum = isinstance(left, Optimum) or (isinstance(left, Big) and left.op in ("argmin", "argmax"))
    is_power = isinstance(left, Call) and left.name == "(#1)^{#2}"
    return (is_optimum or is_power) and free_symbols(right) <= free_symbols(left)


def _has_arrow(chain: Chain) -> bool:
    return any(link.sign == r"\to" for link in chain.links)


def _is_bare_pair(sides: Sequence[Term]) -> bool:
    return all(map(is_bare, sides)) and not all(isinstance(side, Num) for side in sides)


@dataclass(frozen=True)
class Situation:
    step: Step
    context: Context

    @property
    def chain(self) -> Chain:
        return self.step.turn.chain

    @property
    def link(self) -> Link:
        return self.step.link

    @property
    def earlier(self) -> Sequence[Judged]:
        return self.context.earlier

    @property
    def above(self) -> Fact | None:
        """An announced result is checked far from where it stands, so nothing is above it."""
        return None if self.step.turn.is_announced else self.context.above

    @cached_property
    def sides(self) -> tuple[Term, ...]:
        return self.context.readings.sides(self.chain, self.link.left, self.link.right).terms

    @cached_property
    def head(self) -> Term | None:
        terms = self.context.readings.terms(self.chain, self.chain.links[0])
        return terms[0] if terms else None

    @cached_property
    def resumed(self) -> Fact | None:
        """The latest equation with the same left side, if this link opens its chain."""
        uses = () if self.earlier else self.context.facts.rules_for(self.sides[0])
        facts = (fact for _, fact in uses if fact.sides[0] is self.sides[0])
        # An inline $y = 1$ names a case, and nothing goes on from it.
        return next((f for f in facts if f.chain and (f.chain.is_display or not is_bare(f.sides[1]))), None)

    @property
    def _set_to_a_number(self) -> Fact | None:
        """In f'(x) = 0 = B, the link 0 = B is no rewriting of 0. It restates the equation before it."""
        (left, right), (before, finding) = self.sides, self.earlier[-1]
        is_set = finding.verdict in (Verdict.GIVEN, Verdict.OPEN) and len(self.earlier) == 1
        if not (is_set and isinstance(left, Num) and quantities(right)):
            return None
        are_equations = is_equality(before) and is_equality(self.link)
        facts = new_facts(self.context, self.chain, self.earlier) if are_equations else ()
        return next((fact for fact in facts if fact.sides and not is_bare(fact.sides[0])), None)

    @cached_property
    def follows(self) -> Fact | None:
        """The equation above or before, if this one may be a rearrangement of it."""
        above = self.above
        if self.earlier:
            return self._set_to_a_number
        if above is None or above.sides[:1] == self.sides[:1]:
            return None
        ours, theirs = quantities(self.sides[0]) | quantities(self.sides[1]), quantities(above.statement)
        if self.chain.joint is Joint.IMPLIED:
            return above if ours & theirs else None
        if _is_bare_pair(self.sides):
            # x = 2 may end a solution, but conditions such as s_ij = s_ji and s_ii = 0 just stand in a list.
            is_solving = self.context.is_rearranging or (len(theirs) == 1 and not _is_bare_pair(above.sides))
            return above if self._is_next and is_solving and ours <= theirs else None
        return above if ours and ours <= theirs else None

    @cached_property
    def _is_next(self) -> bool:
        """Whether no words stand between the equation above and this one."""
        above = self.above
        if not (above and above.chain and self.chain.is_display):
            return False
        if above.chain.links[-1].span == self.chain.span:
            return self.chain.joint is not Joint.BESIDE
        return self.chain.setting.adjoins and above.chain.links[-1].span == self.chain.span - 1

    @property
    def is_rearrangement(self) -> bool:
        """Whether only a new row or an arrow separates it from the equation that it follows."""
        is_joined = self.context.is_rearranging or self.chain.joint is Joint.IMPLIED or self._is_next
        return bool(self.follows) and is_joined and not self.earlier and not self._is_marked_as_premise

    @property
    def _is_marked_as_premise(self) -> bool:
        return self.link.sign in (":=", "=:") or self.chain.is_assumed

    @property
    def is_implied(self) -> bool:
        """Whether an arrow leads to it from an equation."""
        return self.chain.joint is Joint.IMPLIED and self.origin is Origin.EQUATION

    def is_of_other_case(self, fact: Fact) -> bool:
        """Whether `fact` is the answer y = 1 that another row or arrow has led to."""
        ours, theirs = self.chain, fact.chain
        if theirs is None or theirs is ours:
            return False
        is_answer = theirs.joint is Joint.BESIDE or (_has_arrow(ours) and _has_arrow(theirs))
        if fact.is_special_value and is_answer and theirs.span == ours.span and ours.joint is Joint.ROW:
            return theirs.links[0].line < ours.links[0].line or _has_arrow(ours)
        if fact.is_special_value and theirs.joint is Joint.IMPLIED and not quantities(self.sides[0]):
            return True  # A number is equated to the unknown, which is solved for again.
        is_next = self.above is not None and self.above.chain is theirs
        return fact is self.resumed and theirs.joint is ours.joint is Joint.IMPLIED and not is_next

    @property
    def is_said_to_follow(self) -> bool:
        is_implied = self.chain.joint is Joint.IMPLIED or self.context.is_after_slip
        return self.chain.setting.cue is Cue.CONSEQUENCE or bool(self.link.cites) or is_implied

    @property
    def may_be_system(self) -> bool:
        """Whether the row may be one of several equations that are laid down together."""
        last = self.resumed
        if self.chain.is_premise and last and last.is_laid_down and last.chain and self._is_next:
            return last.chain.span == self.chain.span  # "Consider these models", all for one left side.
        is_first_pair = self.is_rearrangement and not self.context.is_rearranging
        has_several = self.follows is not None and len(quantities(self.follows.statement)) > 1
        is_posed = self.chain.is_premise or "system" in self.chain.setting.mentions
        return is_first_pair and has_several and is_posed and self.chain.joint is not Joint.IMPLIED

    def _rewrites_last_side(self) -> bool:
        """The later links of `0 < x < 1` and of "let a = b + c = 1" do not."""
        left, right = self.sides
        is_inequality, after_given = not is_equality(self.link), self.earlier[-1][1].verdict is Verdict.GIVEN
        if _is_bare_pair(self.sides) or (after_given and is_bare(left) and is_inequality):
            return False
        return not (self.chain.is_premise and (is_bare(right) or is_inequality))

    @cached_property
    def origin(self) -> Origin:
        chain, setting, above = self.chain, self.chain.setting, self.above
        if self._is_marked_as_premise:
            return Origin.NOTHING
        if self.earlier and not self.follows:
            is_after_arrow = self.earlier[-1][0].sign in (r"\to", r"\mapsto", r"\leftrightarrow")
            # In A = B → C = D, the arrow may stand for "so".
            is_anew = is_after_arrow and (is_name(self.sides[0]) or len(self.earlier) > 1)
            return Origin.SIDE if self._rewrites_last_side() and not is_anew else Origin.NOTHING
        if self.is_rearrangement or self.earlier:
            return Origin.EQUATION
        is_resumed = self.resumed is not None and chain.is_display and not is_bare(self.sides[1])
        is_resumed &= self.sides[0] not in subterms(self.sides[1])
        if is_resumed and self._is_next and self.resumed and above and self.resumed.chain is above.chain:
            return Origin.SIDE
        if self.step.turn.is_result:
            return Origin.DERIVATION
        if chain.is_premise or not (self.is_said_to_follow or setting.cites):
            return Origin.NOTHING
        if is_resumed and not setting.is_case:
            return Origin.VALUE
        return Origin.EQUATION if self.source else Origin.NOTHING

    @cached_property
    def source(self) -> Fact | None:
        """The equation that this one is derived from: the one above, or a cited one with its quantities."""
        if self.follows or self.earlier:
            return self.follows
        ours = quantities(self.sides[0]) | quantities(self.sides[1])
        cited = self.context.facts.cited((*self.link.cites, *self.chain.setting.cites))
        return next((fact for fact in cited if fact.sides and ours == quantities(fact.statement)), None)

    @property
    def is_laid_down(self) -> bool:
        """Whether the words, a `:=` or a comment make it a premise."""
        is_premise = self.chain.is_premise and not self.context.is_after_slip
        return self._is_marked_as_premise or (is_premise and self.origin is Origin.NOTHING)

    @cached_property
    def is_worked_out(self) -> bool:
        """Whether the left side is a derivative, an integral, a sum or a limit of what the page knows."""
        left, right = self.sides
        is_operation = isinstance(left, Derivative | Big | Limit) or (isinstance(left, Call) and left.orders)
        if not is_operation or is_bare(right) or self._is_marked_as_premise or not is_equality(self.link):
            return False
        unknowns = (part for part in subterms(left) if isinstance(part, Call) or _is_entry(part))
        return all(any(self.context.facts.rules_for(part)) for part in unknowns) and (
            quantities(right) <= quantities(left)
        )

    @property
    def _is_rate_of_a_formula(self) -> bool:
        """Whether the left side is the V̇ of a V that has a formula."""
        left = self.sides[0]
        if not isinstance(left, Sym) or left.parts.accents != ("dot",) or self.chain.is_premise:
            return False
        use = self.context.facts.definition_of(left.but(name=left.parts._replace(accents=()).spelling))
        if not use or use[1].is_remote or use[1].is_special_value or use[0].is_recursive:
            return False
        # The law of motion of a state x = (q, p) is no result.
        return not any(isinstance(part, Blocks) for part in subterms(use[0].value))

    @cached_property
    def is_instance(self) -> bool:
        """Whether a formula already fixes the left side, as one for r_n does r_6."""
        left, facts = self.sides[0], self.context.facts
        if _is_determined(*self.sides) or self._is_rate_of_a_formula:
            return True
        uses = [use for use in facts.rules_for(left) if use[0].variables]
        if isinstance(left, Sym) and left.parts.label.isdigit():
            for counter in "kmnt":
                general = facts.rules_for(left.but(name=left.parts._replace(label=counter).spelling))
                uses += [use for use in general if Sym(counter) in subterms(use[0].value)]
        is_member = isinstance(left, Sym) and any(isinstance(index, Sym) for index in left.indices)
        is_closed_form = is_member and quantities(left).isdisjoint(quantities(self.sides[1]))
        if is_closed_form and any(_is_recurrence(fact, left) for fact in facts.laws_about(quantities(left))):
            return True
        return any(not rule.is_recursive and not fact.is_remote for rule, fact in uses)

    def _is_new(self, term: Term) -> bool:
        return isinstance(term, Sym | Call) and not self.context.facts.relates(family(term))

    def is_definition(self) -> bool:
        """Whether the link gives a value to a name that no equation has mentioned.

        The first side of a chain names its value after any words. A lone "hence V = np" is a result.
        """
        left, right = self.sides
        if (
            self.step.turn.is_result
            or self.context.is_after_slip
            or self.follows
            or not is_equality(self.link)
        ):
            return False
        if self.earlier:
            pairs = (self.context.readings.terms(self.chain, link) or () for link, _ in self.earlier)
            is_unused = all(quantities(right).isdisjoint(quantities(side)) for pair in pairs for side in pair)
            return isinstance(right, Sym) and self._is_new(right) and is_unused
        if not self._is_new(left) or self.is_instance or quantities(left) <= quantities(right):
            return False
        if self.is_said_to_follow and self.chain.is_display and len(self.chain.links) == 1:
            return False
        return not (isinstance(left, Call) and self.context.customs.definitions(self.sides))
