"""Turning premises into rules for drawing values, so that most hold by construction."""

from collections.abc import Iterator
from fractions import Fraction

from derivations.evaluate.points.survey import Fact, Survey, atoms_in, is_average
from derivations.evaluate.points.unknowns import ORDER, Rule, Unknown
from derivations.terms.build import MINUS_ONE, ONE, REALS, TWO, ZERO, add, mul, num, power
from derivations.terms.nodes import (
    Add,
    Big,
    Call,
    Entry,
    Expect,
    Fn,
    Identity,
    Member,
    Mul,
    Num,
    Pow,
    Property,
    Rel,
    Sym,
    Term,
)
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, families, family, free_symbols, substitute, subterms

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


def _isolated(relation: Rel) -> Iterator[tuple[Term, str, Term]]:
    """Each way to write a relation with one summand alone on its left."""
    yield relation.left, relation.op, relation.right
    yield relation.right, _MIRRORED[relation.op], relation.left
    parts = [*_summands(relation.left, Fraction(1)), *_summands(relation.right, Fraction(-1))]
    for position, (scale, term) in enumerate(parts[:_MAX_ISOLATED]):
        if isinstance(term, Sym | Call | Entry) and term not in (relation.left, relation.right):
            others = parts[:position] + parts[position + 1 :]
            rest = add(*(mul(num(-factor / scale), other) for factor, other in others))
            yield term, relation.op if scale > 0 else _MIRRORED[relation.op], rest


def _structure(left: Term, right: Term) -> tuple[Sym, str] | None:
    """The matrix that an equation constrains, and the name of its structure."""
    unit = right is ONE or isinstance(right, Identity)
    match left:
        case Fn("transpose", (Sym() as a,)) if right is a:
            return a, "symmetric"
        case Fn("transpose", (Sym() as a,)) if right is Mul((MINUS_ONE, a)):
            return a, "antisymmetric"
        case Fn("transpose", (Sym() as a,)) if right is Pow(a, MINUS_ONE):
            return a, "orthogonal"
        case Mul((Sym() as a, b)) | Mul((b, Sym() as a)) if unit and b is Fn("transpose", (a,)):
            return a, "orthogonal"
        case Fn("norm", (Sym() as a,)) | Pow(Fn("norm", (Sym() as a,))) if (
            unit and a.shape and ONE in a.shape
        ):
            return a, "orthogonal"
        case Pow(Sym() as a, Num(order)) if right is ZERO and order >= 2:
            return a, "square zero" if order == 2 else "nilpotent"
        case Mul((Sym() as a, b)) if right is ZERO and b is a:
            return a, "square zero"
        case Pow(Sym() as a, b) | Mul((Sym() as a, b)) if b is (TWO if isinstance(left, Pow) else a):
            return (a, "involution") if unit else (a, "idempotent") if right is a else None
    return None


def _moment(term: Term) -> tuple[Term, str] | None:
    match term:
        case Fn("Var", (a,)):
            return a, "variance"
        case Fn("Cov", (a, b)) if a is b:
            return a, "variance"
        case Expect(Pow(a, b) | Mul((a, b)), "") if b in (TWO, a, Fn("transpose", (a,))):
            return a, "square"
        case Expect(a, ""):
            return a, "mean"
    return None


class _Writer:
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

    def bounds(self, relation: Rel) -> None:
        for atom, op, value in _isolated(relation):
            if not (found := self.rule(atom, op, value)):
                continue
            # A size is chosen before the indices that it bounds.
            others = [] if "size" not in found[0].traits else self.survey.reach(value)
            if all("size" in other.traits for other in others):
                found[0].rules.append(found[1])

    def equation(self, equation: Rel) -> None:
        for left, right in (equation.left, equation.right), (equation.right, equation.left):
            if (found := _structure(left, right)) and found[0].shape:
                self.survey.unknown(found[0]).traits.add(found[1])
                return
            if (moment := _moment(left)) and self._sets_moment(*moment, right):
                return
            if isinstance(left, Fn) and left.name == "size" and isinstance(right, Num):
                self.add(left.args[0], "count", right)
            if self._sets_covariances(left, right):
                return
        rules = (self.rule(*solved) for solved in self._solved(equation))
        options = [option for option in rules if option and self._is_usable(*option)]
        if options:
            unknown, rule = min(options, key=lambda option: _reluctance(*option))
            if self._is_formula(unknown, rule):
                unknown.formula = rule
            else:
                unknown.rules.append(rule)

    def _sets_moment(self, atom: Term, op: str, value: Term) -> bool:
        found = located(self.survey, atom)
        if not found or "random" not in found[0].root.traits or found[0].root.has_rule("in", *ORDER):
            return False
        is_independent = op == "shared" and "independent" in found[0].root.traits
        if is_independent or any(_varies(self.survey, place) for place in found[1]):
            return False
        # The moments of one variable may follow from another's, but not in a circle.
        reached = self.survey.reach(value)
        circular = found[0].root in reached or ("averaged" in found[0].root.traits and reached)
        if circular or not self.add(atom, op, value):
            return False
        for unknown in reached:
            if "random" in unknown.traits:
                unknown.traits.add("averaged")
        if op == "variance" and isinstance(value, Sym) and value.shape:
            self.survey.unknown(value).traits.add("positive definite")
        elif op == "variance":
            self.add(value, ">", ZERO)
        return True

    def _sets_covariances(self, left: Term, right: Term) -> bool:
        """Cov(X_i, X_j) for all i and j gives the variance at j = i, and the shared part at j = i + 1."""
        match left:
            case Fn("Cov", (Sym(name, (Sym() as i,), None) as member, Sym(other, (Sym() as j,)))):
                if name != other or set(self.fact.variables) != {i, j} or i is j:
                    return False
            case _:
                return False
        found = False
        for op, index in ("variance", i), ("shared", add(i, ONE)):
            fact = Fact(left, "", (i,), substitute(self.fact.where, {j: index}))
            found |= _Writer(self.survey, fact)._sets_moment(member, op, substitute(right, {j: index}))
        return found

    def _solved(self, equation: Rel) -> Iterator[tuple[Term, str, Term]]:
        for atom, op, value in _isolated(equation):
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
        if "random" not in root.traits and _varies(self.survey, rule.value):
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


def _varies(survey: Survey, term: Term) -> bool:
    """Whether `term` is random."""
    if is_average(term):
        return False
    if isinstance(term, Sym | Call):
        unknown = survey.unknown(term)
        if _varies(survey, unknown.meaning) if unknown.meaning else "random" in unknown.traits:
            return True
    return any(_varies(survey, child) for child in children(term))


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
    equations = []
    for fact in survey.facts:
        match fact.body:
            case Rel("=") as equation:
                equations.append((fact, equation))
            case Rel(op) as relation if op in ORDER:
                _Writer(survey, fact).bounds(relation)
            case Member(element, members) if members is not REALS:
                _Writer(survey, fact).add(element, "in", members)
            case Property("positive definite" | "positive semidefinite" as name, (Sym() | Call() as atom,)):
                survey.unknown(atom).traits.add(name)
            case Property(name, args) if "independent" in name:
                for unknown in (survey.unknown(atom) for arg in args for atom in atoms_in(arg)[:1]):
                    unknown.traits.add("independent")
    _spread_bounds(survey)
    for fact, equation in equations:
        _Writer(survey, fact).equation(equation)
