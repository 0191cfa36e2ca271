"""A bare letter that is differentiated, as y is in dy/dx, depends on the variable."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import cast

from derivations.read.applications import application
from derivations.read.context import Context
from derivations.read.conventions.completion import definition, subscripts
from derivations.read.drafts import UNKNOWN_DERIVATIVE, opaque
from derivations.read.tex.syntax import core, is_bold
from derivations.terms.build import all_of, conjuncts, fn
from derivations.terms.fields.asymptotics import Tends
from derivations.terms.fields.calculus import UpToConstant
from derivations.terms.nodes import (
    At,
    Big,
    Call,
    Define,
    Derivative,
    ForAll,
    Limit,
    Mul,
    Property,
    Rel,
    Sym,
    Term,
)
from derivations.terms.printing import latex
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
    sort_key,
    subterms,
)

_QUANTITIES = {*"fguvwEFGHJLPQSUVWYZ", r"\psi", r"\Psi", r"\phi", r"\Phi", r"\rho"}
"""Letters that are seldom a mere coefficient or a coordinate."""
_VARYING = _QUANTITIES | {*"hmpqrsxyzIMRTX", r"\theta", r"\varphi"}
"""Letters that often stand for a function of the one variable of a straight d."""
_FIELDS = {*"ABD", r"\sigma", r"\lambda", r"\tau", r"\omega"}
"""Further letters that stand for a density or a field, where an integrand has nothing else that varies."""


@per_term
def has_derivative(term: Term) -> bool:
    return isinstance(term, Derivative) or any(map(has_derivative, children(term)))


def may_vary(letter: Sym, variable: Term) -> bool:
    """Whether such a letter often stands for a function of the variable."""
    return letter.name in (_VARYING - {"m"} if variable is Sym("t") else _QUANTITIES)


def _whole_or_entry(symbol: Sym) -> set[Family]:
    """x_i may be an entry of x."""
    return {family(symbol), (symbol.name, 0)}


def _variables(terms: Sequence[Term]) -> set[Family]:
    """The variables of the derivatives, limits and integrals."""
    found: set[Family] = set()
    for part in (part for term in terms for part in subterms(term)):
        match part:
            case (
                Derivative(_, Sym() as var)
                | Tends(Sym() as var)
                | Limit(var)
                | At(var)
                | Big("integral", var)
            ):
                found |= _whole_or_entry(var)
    return found


def _random(premises: Sequence[Term]) -> set[Family]:
    parts = (part for premise in premises for part in subterms(premise) if isinstance(part, Property))
    stated = (part for part in parts if part.makes_random)
    return {
        key for part in stated for arg in part.args if isinstance(arg, Sym) for key in _whole_or_entry(arg)
    }


def with_definitions(statement: Term, premises: Sequence[Term]) -> tuple[list[Term], list[str]]:
    """Under d/dx, the equation y = x² has to hold at every x, and under E at every outcome.

    So does f(x) = x², where f is used elsewhere.

    Returns the premises with such equations as definitions, and the conditions of this reading.
    """
    everything = [statement, *premises]
    moving, conditions = _variables(everything) | _random(premises), []
    variables = set(moving)
    defined: dict[Term, Define] = {}
    facts = [fact for premise in premises for fact in conjuncts(premise)]
    names = {family(fact.name) for fact in facts if isinstance(fact, Define)}
    count = -1
    while count < len(moving):
        count = len(moving)
        for fact in facts:
            equation = fact.body if isinstance(fact, ForAll) and variables else fact
            if isinstance(fact, Define) and not moving.isdisjoint(families(fact.value)):
                moving.add(family(fact.name))
            elif isinstance(equation, Rel) and equation.op == "=" and fact not in defined:
                found = definition(equation.left, equation.right)
                if (
                    found
                    and family(found.name) not in names
                    and _is_meant(found, moving, variables, everything)
                ):
                    defined[fact] = found
                    names.add(family(found.name))
                    moving.add(family(found.name))
    for found in defined.values():
        if isinstance(found.name, Call) and "#" in found.name.name:
            conditions.append(f"${latex(found.name)} = {latex(found.value)}$ is a definition")
    return [
        all_of(*(defined.get(fact, fact) for fact in conjuncts(premise))) for premise in premises
    ], conditions


def _is_meant(found: Define, moving: set[Family], variables: set[Family], everything: Sequence[Term]) -> bool:
    name, parts = found.name, [part for term in everything for part in subterms(term)]
    if isinstance(name, Call):
        is_used = any(
            isinstance(part, Call) and family(part) == family(name) and part is not name for part in parts
        )
        is_used = is_used or not moving.isdisjoint(families(name))
        return is_used and free_symbols(name) <= free_symbols(found.value)
    return family(name) not in variables and not moving.isdisjoint(families(found.value))


def through_definitions(term: Term, premises: Sequence[Term]) -> Term:
    """An unknown derivative of y is a plain one again once y is defined."""
    defined = {family(fact.name) for fact in premises if isinstance(fact, Define)}
    if not defined or (UNKNOWN_DERIVATIVE, 2) not in families(term):
        return term
    match term := map_children(term, lambda child: through_definitions(child, premises)):
        case Call(name, (Sym() as body, Sym() as by)) if (
            name == UNKNOWN_DERIVATIVE and family(body) in defined
        ):
            return Derivative(body, by)
    return term


def _core(derivative: Derivative) -> Term:
    body = derivative.body
    return _core(body) if isinstance(body, Derivative) else body


def _is_whole_of(name: str, part: Sym) -> bool:
    """The bold x or the x̄ that x_0 may be a part of."""
    parts = Sym(name).parts
    return parts.letter == part.parts.letter and bool(parts.font or parts.accents) and not parts.label


def _has_product(term: Term) -> bool:
    return any(isinstance(part, Mul) for part in subterms(term))


def _outside_integrals(term: Term) -> set[Sym]:
    if isinstance(term, Big) and term.op == "integral":
        return set()
    return {term} if isinstance(term, Sym) else set[Sym]().union(*map(_outside_integrals, children(term)))


class Dependence:
    """Where y can be written y(x), it is. Otherwise its derivatives are atoms."""

    def __init__(
        self,
        drafts: Sequence[Term],
        context: Context,
        declared: Collection[str] = (),
        totals: Collection[Term] = (),
    ) -> None:
        drafts, is_reused = list(drafts), context.letters_are_reused
        parts = [part for draft in drafts if has_derivative(draft) for part in subterms(draft)]
        self._on: dict[Family, list[Sym]] = defaultdict(list)
        self._calls: dict[Term, Call] = {}
        self.conditions: list[str] = []
        self.notes: list[str] = []
        self._declared, self._moving = declared, _variables(drafts)
        if not parts:
            return
        self._written = {part for draft in drafts for part in subterms(draft) if is_reused}
        defined = {
            family(part.name) for draft in drafts for part in conjuncts(draft) if isinstance(part, Define)
        }
        for part in parts:
            if (
                isinstance(part, Derivative)
                and isinstance(body := _core(part), Sym)
                and isinstance(part.by, Sym)
            ):
                is_new = body.name != part.by.name and (
                    is_reused or defined.isdisjoint(_whole_or_entry(body))
                )
                if is_new and part.by not in self._on[family(body)]:
                    self._on[family(body)].append(part.by)
        facts = () if is_reused else conjuncts(all_of(*drafts))
        derivatives = [part for part in parts if isinstance(part, Derivative) and isinstance(part.by, Sym)]
        premises = [] if is_reused else conjuncts(all_of(*drafts[1:]))
        for derivative in derivatives:
            # On a page, this would reach every other formula. The constant term YᵀY of a loss must not.
            if not is_reused or (len(families(derivative.body)) == 1 and not _has_product(derivative.body)):
                self._infer(derivative, defined, premises, _VARYING if derivative in totals else _QUANTITIES)
        self._values: dict[Term, Term] = {fact.name: fact.value for fact in facts if isinstance(fact, Define)}
        # A page may use one letter as a variable in one place and as a function in another.
        reserved = _variables(drafts) | defined if is_reused else set()
        for key in list(self._on):
            self._call(key, reserved, ())

    def _infer(
        self, derivative: Derivative, defined: set[Family], facts: Sequence[Term], varying: set[str]
    ) -> None:
        """Z depends on β if ∂ log Z/∂β would otherwise be trivially 0, and r on x if r² = x² + y²."""
        by, body = cast(Sym, derivative.by), _core(derivative)
        letters = [var for var in self._others(body, by) if family(var) not in defined | self._moving]
        found = []
        if self._is_idle(body, by) and defined.isdisjoint(families(body)):
            found = [var for var in letters if var.name in varying and var.name not in self._declared]
        for fact in facts:
            if (
                isinstance(fact, Rel)
                and fact.op == "="
                and by in free_symbols(fact)
                and not has_derivative(fact)
            ):
                alone = [families(side) for side in (fact.left, fact.right) if not isinstance(side, Sym)]
                tied = (var for var in letters if var in free_symbols(fact))
                found += [var for var in tied if var.name in _VARYING or {family(var)} in alone]
        for var in found:
            if by not in self._on[family(var)]:
                self._on[family(var)].append(by)
                self.notes.append(f"${var.name}$ is read as some function of ${latex(by)}$")

    def _others(self, body: Term, by: Term) -> list[Sym]:
        indices = subscripts(body)
        letters = sorted(free_symbols(body) - free_symbols(by), key=sort_key)
        return [var for var in letters if family(var) not in self._on and var not in indices]

    def _is_idle(self, body: Term, by: Term) -> bool:
        """Whether nothing in `body` is seen to vary with `by`."""
        names = {core(name) for name, _ in families(body)}
        return families(body).isdisjoint(self._on) and names.isdisjoint(
            core(name) for name, _ in families(by)
        )

    def constants(self, drafts: Sequence[Term], totals: Collection[Derivative]) -> list[str]:
        """The letters that are held constant, though there is a reason to think that they vary.

        One is to stand beside a letter that varies, another to look like a function under a straight d, and
        another that the derivative or the integral would be trivial. `totals` are the straight derivatives.
        """
        found = []
        for part in (part for draft in drafts for part in subterms(draft)):
            if isinstance(part, Derivative):
                body, by = _core(part), part.by
                keys = (key for key in families(body) if key in self._on and key not in families(by))
                is_beside = any(by in self._on[key] for key in keys)
                doubtful = _VARYING if part in totals else _QUANTITIES if is_beside else set()
                is_any = (is_beside and part in totals) or (self._is_idle(body, by) and part in totals)
                if is_beside and by is Sym("t"):
                    doubtful = _VARYING
                if isinstance(by, Sym) and by.parts.label:
                    doubtful = doubtful | {name for name, _ in families(body) if _is_whole_of(name, by)}
                # The log Z of a partition function hides what Z depends on.
                doubtful = doubtful | {name for name in "QZ" if fn("log", Sym(name)) in subterms(body)}
            elif isinstance(part, Big) and part.op == "integral":
                body, by, is_any = part.body, part.var, False
                doubtful = self._fields(part, drafts)
            else:
                continue
            held = (var for var in self._others(body, by) if is_any or var.name in doubtful)
            found += [
                f"${var.name}$ does not depend on ${latex(by)}$"
                for var in held
                if var.name not in self._declared
            ]
        return found

    def _fields(self, integral: Big, drafts: Sequence[Term]) -> set[str]:
        """The letters of an integrand that may vary, and that either stand alone in it or are taken out."""
        letters = free_symbols(integral.body) - free_symbols(integral.domain)
        fields = {var.name for var in letters if is_bold(var.name) or var.parts.letter in _QUANTITIES}
        if self._is_idle(integral.body, integral.var):
            fields |= {var.name for var in letters if var.parts.letter in _VARYING | _FIELDS}
        else:
            fields &= {var.name for draft in drafts for var in _outside_integrals(draft)}
        return {name for name in fields if (name, 0) not in self._moving}

    def _call(self, key: Family, reserved: Collection[Family], callers: tuple[Family, ...]) -> Call | None:
        name, variables = Sym(key[0]), self._on[key]
        if (
            name in self._calls
            or key[1]
            or key in reserved
            or key in callers
            or any(v.indices for v in variables)
        ):
            return self._calls.get(name)
        args: list[Term] = []
        for var in variables:
            arg = self._call(family(var), reserved, (*callers, key)) if family(var) in self._on else var
            if arg is None:
                return None
            args.append(arg)
        inner = [arg for arg in args if isinstance(arg, Call) or arg in self._values]
        for var in [
            var
            for var in variables
            if var in args and any(var is not arg and var in self._reach(arg) for arg in inner)
        ]:
            args.remove(var)
            through = ", ".join(map(latex, inner))
            self.conditions.append(f"${name.name}$ depends on ${latex(var)}$ only through ${through}$")
        # A page that writes x(t) as well means the same function.
        written = application(f"{name.name}(#1)", args[:1])
        is_written = len(args) == 1 and written in self._written
        self._calls[name] = written if is_written else Call(name.name, tuple(args))
        return self._calls[name]

    def _reach(self, term: Term) -> list[Sym]:
        """The letters that `term` depends on, through definitions too."""
        found = list(free_symbols(term))
        for symbol in found:
            found += free_symbols(self._values.get(symbol, symbol)).difference(found)
        return found

    def _hides_only_variables(self, side: UpToConstant) -> bool:
        """Whether each letter that cannot be written as a function is a variable of integration."""
        hidden = {Sym(key[0]) for key in families(side) if key in self._on}.difference(self._calls)
        return hidden <= {*side.others, *children(side.slope)[1:]}

    def apply(self, term: Term, notes: list[str], hidden: frozenset[Term] = frozenset()) -> Term:
        if not self._on or families(term).isdisjoint(self._on):
            return term
        if term in self._calls and term not in hidden:
            return self._calls[term]
        if isinstance(term, UpToConstant) and self._hides_only_variables(term):
            # The kernel sees to it that the other variables of integration are defined.
            return term.but(slope=map_children(term.slope, lambda child: self.apply(child, notes, hidden)))
        if isinstance(term, Derivative):
            return self._derivative(term, notes, hidden)
        if bound := bound_by(term):
            inner = hidden.union(bound)
            return map_scopes(
                term, lambda x: self.apply(x, notes, hidden), lambda x: self.apply(x, notes, inner)
            )
        return map_children(term, lambda child: self.apply(child, notes, hidden))

    def _derivative(self, term: Derivative, notes: list[str], hidden: frozenset[Term]) -> Term:
        body, by = (self.apply(part, notes, hidden) for part in (term.body, term.by))
        if isinstance(by, Call) and isinstance(body, Call) and by in body.args and "#" not in body.name:
            before = body.orders or (0,) * len(body.args)
            return Call(
                body.name, body.args, tuple(n + (arg is by) for n, arg in zip(before, body.args, strict=True))
            )
        unknown = [key for key in families(term.body) if key in self._on and Sym(key[0]) not in self._calls]
        is_hidden = isinstance(by, Sym) and any(
            var.name == by.name for key in unknown for var in self._on[key]
        )
        if isinstance(by, Sym) and not is_hidden:
            return Derivative(body, by)
        notes.append(f"${latex(term)}$ is read as an unknown quantity")
        return opaque(Derivative(body, by))
