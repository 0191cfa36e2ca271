"""What may be left out of an objective without moving the place of its maximum."""

from derivations.kernel.core.axioms import Equation, axiom
from derivations.kernel.theories.probability.joint_laws import as_joint
from derivations.terms.applications import Optimum, Probability, optimum
from derivations.terms.build import MINUS_ONE, ONE, ZERO, add, div, factors_of, fn, is_fn, mul, neg, num, sub
from derivations.terms.fields.probability import Average
from derivations.terms.nodes import Add, Big, Call, Const, Mul, Num, Pow, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import sort_key, substitute, subterms


def _has_plain_sign(factor: Term) -> bool:
    """Whether `factor` is a number, or is positive where its letters are."""
    if isinstance(factor, Num):
        return bool(factor.value)
    return _is_positive(factor)


def _is_positive(term: Term) -> bool:
    if isinstance(term, Pow | Mul):
        return all(map(_is_positive, term.args if isinstance(term, Mul) else (term.base,)))
    is_constant = term is Const("pi") or (isinstance(term, Num) and term.value > 0)
    return is_constant or isinstance(term, Sym | Probability) or is_fn(term, "exp")


def _sign(factors: list[Term]) -> list[Term]:
    return [MINUS_ONE for part in factors if isinstance(part, Num) and part.value < 0]


def _size(factor: Term) -> Term:
    return num(abs(factor.value)) if isinstance(factor, Num) else factor


class _Objective:
    """`positive` gathers the factors that are left out. The entries of a variable vary with it."""

    def __init__(self, best: Optimum, by_bayes: bool) -> None:
        self.letters = {p.parts.letter for v in best.over.terms for p in subterms(v) if isinstance(p, Sym)}
        if best.over.relation == r"\in":
            self.letters = {p.parts.letter for p in subterms(best.over.terms[0]) if isinstance(p, Sym)}
        if not self.varies(best.body):  # The variable is hidden, so any letter may hold it.
            self.letters = {p.parts.letter for p in subterms(best.body) if isinstance(p, Sym | Call)}
        self.positive, self.by_bayes = list[Term](), by_bayes

    def varies(self, term: Term) -> bool:
        names = (part.parts for part in subterms(term) if isinstance(part, Sym | Call))
        return any(name.letter in self.letters or self.letters & set(name.labels) for name in names)

    def _apart(self, term: Term) -> tuple[list[Term], list[Term]]:
        """The constant factors of a plain sign, and the others."""
        constants = [part for part in factors_of(term) if not self.varies(part) and _has_plain_sign(part)]
        return constants, [part for part in factors_of(term) if part not in constants]

    def _joint(self, factor: Term) -> Term:
        """As a function of y, p(y | x) is proportional to p(x, y)."""
        if not self.by_bayes or not isinstance(factor, Probability) or not factor.given:
            return factor
        is_given = any(self.varies(term) for phrase in factor.given for term in phrase.terms)
        return factor if is_given else as_joint(factor)

    def _logarithm(self, argument: Term) -> Term:
        constants, kept = self._apart(argument)
        constants += [
            part for part in kept if type(part) is Call and not part.shape and not self.varies(part)
        ]
        kept = [part for part in kept if part not in constants]
        if _sign(constants):
            return fn("log", argument)
        self.positive += constants
        match kept:
            case [exponential] if is_fn(exponential, "exp"):
                return self.shifted(exponential.args[0])
            case [Big("product") as product] if all(map(_has_plain_sign, factors_of(product.body))):
                return product.but(op="sum", body=self._logarithm(product.body))
        return fn("log", mul(*map(self._joint, kept))) if kept else ZERO

    def shifted(self, term: Term) -> Term:
        """`term` without its constant summands, also under sums, means, weights and logarithms."""
        if not self.varies(term):
            return ZERO
        match term:
            case Add(args):
                return add(*(part for part in map(self.shifted, args) if part is not ZERO))
            case Big("sum" | "integral", var, domain, where, body):
                if not any(map(self.varies, (var, domain, where))):
                    return term.but(body=self.shifted(body))
            case Average("E", variables, density, body) if not any(map(self.varies, (*variables, density))):
                return term.but(body=self.shifted(body))
            case Mul(args) if sum(map(self.varies, args)) == 1:
                return mul(*(self.shifted(arg) if self.varies(arg) else arg for arg in args))
        return self._logarithm(term.args[0]) if is_fn(term, "log") else term

    def _scale(self, term: Term) -> tuple[Term, list[Term]]:
        """A part of `term` that varies, with its constant factors. Of several addends, the first in order."""
        if isinstance(term, Add):
            return min(map(self._scale, term.args), key=lambda found: sort_key(found[0]))
        if isinstance(term, Big) and term.op in ("sum", "integral"):
            part, factors = self._scale(term.body)
            return part, [factor for factor in factors if term.var not in subterms(factor)]
        constants, kept = self._apart(term)
        if len(kept) == 1 and constants:
            part, factors = self._scale(kept[0])
            return part, constants + factors
        return mul(*kept), constants

    def only_symbol(self, body: Term, name: str) -> Sym | None:
        """The variable, if all else that has its letter is a point that it is set against, as in x - x_k."""
        parts = list(subterms(body))
        own = next((p for p in parts if isinstance(p, Sym) and p.name == name and not p.indices), None)
        if own is None:
            return None
        sums = (part for part in parts if isinstance(part, Add) and {own, neg(own)} & {*part.args})
        beside = (p for total in sums for p in subterms(total) if isinstance(p, Sym) and p.shape == own.shape)
        points = (p for p in beside if p.parts.letter in self.letters and "check" not in p.parts.accents)
        known = {own, *points}
        names = (part.parts for part in parts if isinstance(part, Sym | Call) and part not in known)
        return None if any(self.letters & {name.letter, *name.labels} for name in names) else own

    def of_square(self, term: Term) -> list[Term] | None:
        """The sizes of the constant factors of the first square in `term` that varies, if there is one."""
        constants, kept = self._apart(term)
        match kept:
            case [Pow(base, Num(2))] if self.varies(base):
                inner: list[Term] | None = []
            case [Add(args)]:
                inner = next((found for found in map(self.of_square, args) if found is not None), None)
            case _:
                inner = None
        return None if inner is None else [*map(_size, constants), *inner]

    def essence(self, body: Term) -> Term:
        """`body` without constant summands, and divided by the size of a constant factor."""
        term = self.shifted(body)
        term = mul(*map(self._joint, factors_of(term)))
        sizes = [*map(_size, self._scale(term)[1])]
        self.positive += sizes
        scale = mul(*(size for size in sizes if size is not ONE))
        return term if scale is ONE else div(term, scale)


def _with_words(best: Optimum, objective: _Objective, essence: Term) -> Equation | None:
    value = optimum("max", best.over, essence).but(shape=best.shape)
    if value is best or not objective.varies(essence):
        return None
    named = (factor for factor in objective.positive if any(isinstance(p, Sym) for p in subterms(factor)))
    signs = "".join(f", ${latex(factor)} > 0$" for factor in dict.fromkeys(named) if not is_fn(factor, "exp"))
    return Equation(best, value, f"what is left out does not move the optimum{signs}")


@axiom("optimum of a difference")
def centred_optimum(best: Optimum, is_scaled: bool) -> Equation | None:
    """An objective has the argmax of its difference from its value at any fixed point, and of a positive
    multiple of that."""
    objective, (variable, *others) = _Objective(best, by_bayes=False), best.over.terms
    if others or not isinstance(variable, Sym) or variable.indices:
        return None
    body = neg(best.body) if best.kind == "min" else best.body
    if not (own := objective.only_symbol(body, variable.name)):
        return None
    elsewhere = substitute(body, {own: own.but(name=own.parts.with_accent("check").spelling)})
    if (sizes := objective.of_square(body) if is_scaled else []) is None:
        return None
    objective.positive += sizes
    return _with_words(best, objective, div(sub(body, elsewhere), mul(*sizes)))


@axiom("same optimum")
def same_optimum(best: Optimum, take_logarithm: bool, by_bayes: bool = False) -> Equation | None:
    """A constant summand, a positive constant factor and a logarithm do not move an argmax, and an argmin is
    the argmax of the negative."""
    objective = _Objective(best, by_bayes)
    body = fn("log", best.body) if take_logarithm else best.body
    essence = objective.essence(neg(body) if best.kind == "min" else body)
    return _with_words(best, objective, essence)
