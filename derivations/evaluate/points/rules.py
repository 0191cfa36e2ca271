"""Turning premises into rules for drawing values, so that most hold by construction."""

from collections.abc import Iterator
from fractions import Fraction

from derivations.evaluate import hooks
from derivations.evaluate.points.survey import Fact, Survey, is_average
from derivations.evaluate.points.unknowns import ORDER, Rule, Unknown
from derivations.terms.build import MINUS_ONE, ZERO, add, mul, num, power
from derivations.terms.nodes import (
    Add,
    Big,
    Call,
    Entry,
    Fn,
    Mul,
    Num,
    Pow,
    Rel,
    Sym,
    Term,
)
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, families, family, free_symbols, subterms

_MIRRORED = {"=": "=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
_MAX_ISOLATED, _MAX_CHAIN = 4, 6


def located(survey: Survey, term: Term) -> tuple[Unknown, tuple[Term, ...]] | None:
    """The table that `term` reads one value of, and the places at which it does."""
    match term:
        case Entry(Sym() as whole, row, column):
            return survey.unknown(whole).part("entries"), (*whole.indices, row, column)
        case Sym(_, places) | Call(_, places, ()):
            return survey.unknown(term), places
    return None


def offset_variable(place: Term, variables: tuple[Sym, ...]) -> tuple[Sym, int] | None:
    """The variable and the offset of a place such as `i` or `i + 1`."""
    match place:
        case Sym() if place in variables:
            return place, 0
        case Add((Sym() as variable, Num(step))) | Add((Num(step), Sym() as variable)):
            if variable in variables and step.denominator == 1:
                return variable, int(step)
    return None


def is_plain(place: Term, variables: tuple[Sym, ...]) -> bool:
    """Whether a place is one of the variables, or mentions none."""
    return place in variables or free_symbols(place).isdisjoint(variables)


def _summands(term: Term, scale: Fraction) -> Iterator[tuple[Fraction, Term]]:
    match term:
        case Add(args):
            for arg in args:
                yield from _summands(arg, scale)
        case Mul((Num(factor), *rest)) if factor:
            yield from _summands(mul(*rest), scale * factor)
        case _:
            yield scale, term


def isolated(relation: Rel) -> Iterator[tuple[Term, str, Term]]:
    """Each way to write a relation with one summand alone on its left."""
    yield relation.left, relation.op, relation.right
    yield relation.right, _MIRRORED[relation.op], relation.left
    parts = [*_summands(relation.left, Fraction(1)), *_summands(relation.right, Fraction(-1))]
    for position, (scale, term) in enumerate(parts[:_MAX_ISOLATED]):
        if isinstance(term, Sym | Call | Entry) and term not in (relation.left, relation.right):
            others = parts[:position] + parts[position + 1 :]
            rest = add(*(mul(num(-factor / scale), other) for factor, other in others))
            yield term, relation.op if scale > 0 else _MIRRORED[relation.op], rest


class RuleWriter:
    """Writes the rules for one premise."""

    def __init__(self, survey: Survey, fact: Fact) -> None:
        self.survey, self.fact = survey, fact

    def rule(self, atom: Term, op: str, value: Term) -> tuple[Unknown, Rule] | None:
        """A rule for `atom`, if its places tell the values of all the variables."""
        variables = self.fact.variables
        if atom in variables or not (found := located(self.survey, atom)) or found[0].root.meaning:
            return None
        unknown, places = found
        told = [offset_variable(place, variables) for place in places if not is_plain(place, variables)]
        if None in told or not free_symbols(atom) >= set(variables):
            return None
        return unknown, Rule(op, places, value, variables, self.fact.where, self.fact.body)

    def add(self, atom: Term, op: str, value: Term) -> bool:
        if found := self.rule(atom, op, value):
            found[0].rules.append(found[1])
        return bool(found)

    def write(self) -> None:
        stated = self.fact.body
        if hooks.constructs.first(stated, self, stated) or not isinstance(stated, Rel):
            return
        if stated.op == "=":
            self.equation(stated)
        elif stated.op in ORDER:
            self.bounds(stated)

    def bounds(self, relation: Rel) -> None:
        for atom, op, value in isolated(relation):
            if not (found := self.rule(atom, op, value)):
                continue
            # A size is chosen before the indices that it bounds.
            others = [] if "size" not in found[0].traits else self.survey.reach(value)
            if all("size" in other.traits for other in others):
                found[0].rules.append(found[1])

    def equation(self, equation: Rel) -> None:
        rules = (self.rule(*solved) for solved in self._solved(equation))
        options = [option for option in rules if option and self._is_usable(*option)]
        if options:
            unknown, rule = min(options, key=lambda option: _reluctance(*option))
            if self._is_formula(unknown, rule):
                unknown.formula = rule
            else:
                unknown.rules.append(rule)

    def _solved(self, equation: Rel) -> Iterator[tuple[Term, str, Term]]:
        for atom, op, value in isolated(equation):
            match atom:
                case Fn("transpose", (inner,)):
                    yield inner, op, Fn("transpose", (value,))
                case Pow(inner, exponent) if exponent is MINUS_ONE:
                    yield inner, op, power(value, -1)
                case _ if value is not ZERO or not shape_of(atom):
                    yield atom, op, value

    def _is_usable(self, unknown: Unknown, rule: Rule) -> bool:
        root = unknown.root
        is_taken = any(other.op == "=" and other.places == rule.places for other in unknown.rules)
        if is_taken or "independent" in root.traits:
            return False
        if "random" not in root.traits and varies(self.survey, rule.value):
            return False
        return root not in self.survey.reach(rule.value) or self._only_permutes(root, rule)

    def _only_permutes(self, root: Unknown, rule: Rule) -> bool:
        """Whether a rule mentions its own unknown as s_ij = s_ji does, which cannot lead far away."""
        parts, places = [*subterms(rule.value)], [*rule.places]
        if (
            not places
            or family(root.atom) not in families(rule.value)
            or any(isinstance(p, Big) for p in parts)
        ):
            return False
        for _, inner in filter(None, (located(self.survey, part) for part in parts)):
            places += inner
        return all(is_plain(place, rule.variables) for place in places)

    def _is_formula(self, unknown: Unknown, rule: Rule) -> bool:
        general = len(rule.places) == len(rule.variables) and set(rule.places) == set(rule.variables)
        real = isinstance(unknown.atom, Call) and any(map(self.fact.is_real, rule.variables))
        return general and real and not unknown.rules and unknown not in self.survey.reach(rule.value)


def varies(survey: Survey, term: Term) -> bool:
    """Whether `term` is random."""
    if is_average(term):
        return False
    if isinstance(term, Sym | Call):
        unknown = survey.unknown(term)
        if varies(survey, unknown.meaning) if unknown.meaning else "random" in unknown.traits:
            return True
    return any(varies(survey, child) for child in children(term))


def _reluctance(unknown: Unknown, rule: Rule) -> tuple[bool, ...]:
    """An equation is best solved for an unknown that is free to take any value."""
    traits = unknown.root.traits
    return (
        family(unknown.atom) in families(rule.value) and not rule.variables,
        bool(traits & {"size", "index"}) or unknown.has_rule("in"),
        bool(traits - {"random", "size", "index", "averaged"}),
        unknown.has_rule(*ORDER),
    )


def _spread_bounds(survey: Survey) -> None:
    """In 0 < a < b < 1, whichever symbol is drawn first must know of both ends."""
    symbols: dict[Term, Unknown] = {u.atom: u for u in survey.unknowns.values() if not children(u.atom)}
    bounds = [(unknown, rule) for unknown in symbols.values() for rule in unknown.rules if rule.op in ORDER]
    links = [(unknown, rule) for unknown, rule in bounds if rule.value in symbols]
    for unknown, link in links * min(len(links) // 2, _MAX_CHAIN):
        known = [rule.value for rule in unknown.rules if rule.op[0] == link.op[0]]
        for rule in symbols[link.value].rules[:]:
            if rule.op[0] == link.op[0] and isinstance(rule.value, Num) and rule.value not in known:
                unknown.rules.append(Rule(min(rule.op, link.op), (), rule.value, (), rule.where))


def write_rules(survey: Survey) -> None:
    """Equations come last, since the other premises decide which unknown each is solved for."""
    equations = [fact for fact in survey.facts if isinstance(fact.body, Rel) and fact.body.op == "="]
    for fact in [fact for fact in survey.facts if fact not in equations]:
        RuleWriter(survey, fact).write()
    _spread_bounds(survey)
    for fact in equations:
        RuleWriter(survey, fact).write()
