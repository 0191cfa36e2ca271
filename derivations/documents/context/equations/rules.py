"""An equation of a page, used as a definition of one of its sides.

The side may be any term, such as `E(X)` or `p(x|y)`. Where it is more than a name, its occurrences in a claim
are given a name, which only makes the claim more general. The kernel then unfolds the definitions.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from derivations.documents.context.equations.patterns import is_letter, is_name, quantities
from derivations.documents.context.equations.similarity import have_one_form
from derivations.kernel.theories.probability.joint_laws import is_law
from derivations.read.conventions.completion import definition, subscripts
from derivations.terms.build import TRUE, conjuncts
from derivations.terms.fields.probability import Conditional, condition_of
from derivations.terms.nodes import (
    Call,
    Const,
    Define,
    Derivative,
    Num,
    Rel,
    Sym,
    Term,
)
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import (
    Family,
    bound_by,
    children,
    families,
    family,
    free_symbols,
    map_children,
    map_scopes,
    per_term,
    size,
    substitute,
    subterms,
)

_PROPERTY_SIZE = 3


def _parameters(pattern: Term) -> tuple[Sym, ...]:
    arguments = [arg for part in subterms(pattern) if isinstance(part, Call) for arg in part.args]
    letters = [arg for arg in arguments if isinstance(arg, Sym) and is_letter(arg)]
    if isinstance(pattern, Call) and pattern.is_implicit:  # The J of ∂J/∂ŵ is a function of ŵ.
        letters = [arg for arg in pattern.args if isinstance(arg, Sym)] or letters
    found = dict.fromkeys([*letters, *subscripts(pattern)])
    return tuple(symbol for symbol in found if symbol in free_symbols(pattern))


@per_term
def _names(term: Term) -> frozenset[Family]:
    """Its `families`, and those of its bound variables."""
    inner = frozenset[Family]().union(*map(_names, children(term)))
    return inner | {family(term)} if isinstance(term, Sym | Call) else inner


def given_values(term: Term) -> list[Sym]:
    """The s and a of E[G | S = s, A = a]."""
    test = condition_of(term.event) if isinstance(term, Conditional) else None
    values = (part.right for part in conjuncts(test or TRUE) if isinstance(part, Rel) and part.op == "=")
    return [
        value for value in values if isinstance(value, Sym) and not (value.indices or value.parts.is_capital)
    ]


@dataclass(frozen=True)
class Rule:
    """`pattern` equals `value`, for every value of the pattern's arguments and subscripts.

    The letters called `fixed` are excepted: each stands for one value.
    """

    pattern: Term
    value: Term
    fixed: frozenset[str] = frozenset()

    @cached_property
    def parameters(self) -> tuple[Sym, ...]:
        given = (value for value in given_values(self.pattern) if value in free_symbols(self.value))
        letters = dict.fromkeys([*_parameters(self.pattern), *given])
        return tuple(letter for letter in letters if letter.name not in self.fixed)

    @cached_property
    def is_recursive(self) -> bool:
        return isinstance(self.pattern, Sym | Call) and family(self.pattern) in families(self.value)

    @cached_property
    def variables(self) -> frozenset[Sym]:
        """The parameters that may take other values. In `H(X) = -Σ p(x) log p(x)`, X may not."""
        if not isinstance(self.pattern, Sym | Call) or (self.is_recursive and isinstance(self.pattern, Sym)):
            return frozenset()
        if isinstance(self.pattern, Call) and self.pattern.is_mark and size(self.value) <= _PROPERTY_SIZE:
            return frozenset()  # A† = A says what A is, and not what † does.
        return frozenset(self.parameters) & free_symbols(self.value)

    @cached_property
    def clues(self) -> frozenset[Family]:
        """The names that every match has."""
        pattern = self.pattern
        return frozenset([family(pattern)]) if isinstance(pattern, Sym | Call) else _names(pattern)

    def match(self, term: Term, bound: frozenset[Sym] = frozenset()) -> dict[Sym, Term] | None:
        """The values of the parameters at which `term`, under binders of `bound`, is the pattern."""
        if type(term) is not type(self.pattern):
            return None
        values: dict[Sym, Term] = {}
        if isinstance(term, Call) and term.orders and self.is_plain:
            term = term.but(orders=())  # The kernel differentiates what it unfolds.
        if term is not self.pattern and not (self.variables and self._fits(self.pattern, term, values)):
            return None
        if bound and not bound.isdisjoint(free_symbols(self.pattern).difference(self.parameters)):
            return None
        return {parameter: values.get(parameter, parameter) for parameter in self.parameters}

    def _fits(self, pattern: Term, term: Term, values: dict[Sym, Term]) -> bool:
        if isinstance(pattern, Sym) and pattern in self.variables:
            # Authors write p(x) and p(y) for two densities: the letter of the argument is part of the name.
            if is_law(self.pattern) and isinstance(term, Sym) and pattern.parts.letter != term.parts.letter:
                return False
            return shape_of(pattern) == shape_of(term) and values.setdefault(pattern, term) is term
        if self.variables.isdisjoint(free_symbols(pattern)) or bound_by(pattern):
            return pattern is term
        if not have_one_form(pattern, term):
            return False
        return all(self._fits(*pair, values) for pair in zip(children(pattern), children(term), strict=True))

    @cached_property
    def is_plain(self) -> bool:
        """Whether the pattern is a name that the kernel can unfold wherever it stands."""
        is_general = len(self.variables) == len(children(self.pattern)) and not is_law(self.pattern)
        return is_general and definition(self.pattern, self.value) is not None

    def holds_along(self, variable: Term) -> bool:
        """Whether the rule may be differentiated. A constraint such as wᵀw = 1 holds at some points only."""
        moving = quantities(variable)
        if moving.isdisjoint(families(self.pattern)):
            return True
        if any(name in self.fixed for name, _ in moving):
            return False
        has_function = any(isinstance(part, Call) for part in subterms(self.pattern))
        return is_name(self.pattern) and has_function and bool(families(self.value))

    def named(self, arguments: Sequence[Term], number: int) -> Sym | Call:
        """A name for the pattern at `arguments`. It prints as the pattern, and differs for each `number`."""
        if self.is_plain and isinstance(self.pattern, Sym | Call):
            if isinstance(self.pattern, Sym):
                return self.pattern.but(indices=tuple(arguments))
            return self.pattern.but(args=tuple(arguments), orders=())
        holes = {old: Sym(f"#{place}", (), old.shape) for place, old in enumerate(self.parameters, 1)}
        name = "{" * (number + 1) + latex(substitute(self.pattern, holes)) + "}" * (number + 1)
        if arguments:
            return Call(name, tuple(arguments), (), shape_of(self.pattern))
        return Sym(name, (), shape_of(self.pattern))


def can_be_pattern(term: Term) -> bool:
    return not isinstance(term, Num | Const) and bool(families(term))


_Make = Callable[[Rule, dict[Sym, Term]], Term]


def _replaced(term: Term, rules: Sequence[Rule], make: _Make, bound: frozenset[Sym] = frozenset()) -> Term:
    """`term` with each outermost match of a rule replaced by what `make` builds for it."""
    names = _names(term)
    if not (near := [rule for rule in rules if rule.clues <= names]):
        return term
    for rule in near:
        if (values := rule.match(term, bound)) is not None:
            others = [other for other in rules if other is not rule]
            return make(rule, {name: _replaced(value, others, make, bound) for name, value in values.items()})
    if not children(term):
        return term
    if inner := bound_by(term):
        return map_scopes(
            term,
            lambda part: _replaced(part, rules, make, bound),
            lambda part: _replaced(part, rules, make, bound.union(inner)),
        )
    if isinstance(term, Derivative):
        kept = [rule for rule in rules if rule.holds_along(term.by)]
        return Derivative(_replaced(term.body, kept, make, bound), term.by)
    return map_children(term, lambda child: _replaced(child, rules, make, bound))


def occurs(rule: Rule, term: Term) -> bool:
    return rule.clues <= _names(term) and any(rule.match(part) is not None for part in subterms(term))


def unfolded(term: Term, rules: Sequence[Rule]) -> Term:
    """`term` with the rules applied. It guides the search, and no verdict rests on it."""

    def value(rule: Rule, values: dict[Sym, Term]) -> Term:
        others = [other for other in rules if other is not rule]
        return unfolded(substitute(rule.value, values), others)

    return _replaced(term, rules, value) if rules else term


def with_names(term: Term, rules: Sequence[Rule], but: Rule | None = None) -> Term:
    """`term` with each match of a rule replaced by the name that `definitions` defines."""
    active = [rule for rule in rules if rule is not but and not rule.is_plain]
    bound = frozenset(but.parameters if but else ())

    def name(rule: Rule, values: dict[Sym, Term]) -> Term:
        return rule.named([*values.values()], rules.index(rule))

    return _replaced(term, active, name, bound) if active else term


def definitions(rules: Sequence[Rule]) -> Iterator[Define]:
    for number, rule in enumerate(rules):
        yield Define(rule.named(rule.parameters, number), with_names(rule.value, rules, but=rule))


def can_join(rule: Rule, rules: Sequence[Rule]) -> bool:
    """Whether the rules, with one more, still define each pattern once and without a circle."""
    if any(other.match(rule.pattern) is not None or rule.match(other.pattern) is not None for other in rules):
        return False
    reached = [rule]
    for known in reached:
        if known is not rule and occurs(rule, known.value):
            return False
        reached += [other for other in rules if other not in reached and occurs(other, known.value)]
    return True


def is_generalised(rule: Rule, term: Term) -> bool:
    """Whether `term` uses a function's rule at other arguments than it was stated for."""
    others = (part for part in subterms(term) if part is not rule.pattern)
    return isinstance(rule.pattern, Call) and any(rule.match(part) is not None for part in others)
