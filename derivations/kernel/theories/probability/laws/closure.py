"""The law of a function of variables whose laws are stated."""

from collections.abc import Callable
from itertools import combinations

from derivations.kernel.core import facts, hypotheses
from derivations.kernel.core.domains import is_unbounded, within
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Scope, remembered
from derivations.kernel.theories.probability.laws.stated import (
    all_apart,
    are_apart,
    fixed_law,
    runs_through,
    variables_in,
    whole_families,
)
from derivations.kernel.theories.probability.laws.table import entry
from derivations.terms.algebra import Expr, Operand
from derivations.terms.build import (
    HALF,
    INTEGERS,
    MINUS_ONE,
    ONE,
    TRUE,
    TWO,
    ZERO,
    add,
    all_of,
    conjuncts,
    factors_of,
    fn,
    is_integer,
    mul,
    power,
    sub,
)
from derivations.terms.fields.laws import Law, law
from derivations.terms.nodes import Add, Big, Entry, Expect, Fn, Mul, Pow, Property, Range, Rel, Sym, Term
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import children, free_symbols, substitute


def _equal(scope: Scope, first: Operand, second: Operand) -> bool:
    return facts.holds(scope, Rel("=", Expr(first).term, Expr(second).term))


def _entered(scope: Scope, term: Big) -> tuple[Scope, Big] | None:
    """The scope of the body of a finite sum or extremum over integers, and the term in a fresh dummy."""
    is_finite = term.domain is INTEGERS or (isinstance(term.domain, Range) and not is_unbounded(term.domain))
    if not is_finite or scope.is_random(term.domain) or scope.is_random(term.where):
        return None
    (var,) = scope.fresh()
    where, body = (substitute(part, {term.var: var}) for part in (term.where, term.body))
    if isinstance(body, Big) and body.domain is INTEGERS and where is TRUE:
        return None  # The guards of both dummies stand on the inner one.
    inner = hypotheses.under(
        scope, ((var, INTEGERS),), (*conjuncts(all_of(within(var, term.domain), where)),)
    )
    return inner, Big(term.op, var, term.domain, where, body)


def _is_linear(scope: Scope, term: Term) -> bool:
    """Whether `term` is an affine function of normal variables."""
    if not scope.is_random(term):
        return True
    match term:
        case Sym():
            return (own := fixed_law(scope, term)) is not None and own.name == "normal"
        case Add(args):
            return all(_is_linear(scope, arg) for arg in args)
        case Mul(args) | Fn("transpose" | "tr", args):
            return len(random := [*filter(scope.is_random, args)]) == 1 and _is_linear(scope, *random)
        case Entry(matrix, row, column):
            return not scope.is_random(add(row, column)) and _is_linear(scope, matrix)
        case Big("sum" | "total") if entered := _entered(scope, term):
            return _is_linear(entered[0], entered[1].body)
    return False


def _normal(scope: Scope, term: Term) -> Law | None:
    """An affine function of independent normal variables is normal."""
    if not _is_linear(scope, term):
        return None
    groups: dict[str, list[Term]] = {}
    for variable in variables_in(scope, term):
        groups.setdefault(getattr(variable, "name", ""), []).append(variable)
    if runs_through(scope, term) or not all_apart(scope, variables_in(scope, term)):
        members = [member for own in groups.values() for member in own]
        if len(groups) > 1 and not whole_families(scope, "independent", members):
            return None
        indexed = [own for own in groups.values() if any(map(children, own))]
        if not all(whole_families(scope, "independent entries", own) for own in indexed):
            return None
    return law("normal", scope.tidy(Expect(term)), scope.tidy(fn("Var", term)))


def _changed(own: Law, change: str, *amount: Term) -> Law | None:
    found, parameters = entry(own)
    new = getattr(found, change)(*map(Expr, amount), *parameters)
    return new and law(own.name, *new)


def _affine(scope: Scope, own: Law, factor: Term, shift: Term) -> Law | None:
    """The law of factor · X + shift."""
    if own.name == "binomial" and scope.tidy(factor) is MINUS_ONE and _equal(scope, shift, own.parameters[0]):
        return law("binomial", shift, sub(ONE, own.parameters[1]))
    found: Law | None = own
    if facts.holds(scope, Rel("<", factor, ZERO)):
        found, factor = _changed(own, "mirrored"), mul(MINUS_ONE, factor)
    if found and not _equal(scope, factor, ONE):
        found = _changed(found, "scaled", factor) if facts.holds(scope, Rel(">", factor, ZERO)) else None
    if found and not _equal(scope, shift, ZERO):
        is_whole = not own.is_discrete or facts.holds(scope, is_integer(shift))
        found = _changed(found, "shifted", shift) if is_whole else None
    return found


def _added(scope: Scope, laws: list[Law]) -> Law | None:
    first, places = laws[0], entry(laws[0])[0].additive
    if not places or any(other.name != first.name for other in laws):
        return None
    columns = [*enumerate(zip(*(each.parameters for each in laws), strict=True))]
    if not all(_equal(scope, a, b) for k, own in columns if k not in places for a, b in combinations(own, 2)):
        return None
    return law(first.name, *(add(*own) if k in places else own[0] for k, own in columns))


def _of_sum(scope: Scope, term: Add) -> Law | None:
    random, shift = (
        [*filter(scope.is_random, term.args)],
        add(*(a for a in term.args if not scope.is_random(a))),
    )
    factor, core = _split(scope, random[0]) if len(random) == 1 else (ONE, None)
    if core:
        own = law_of(scope, core)
    else:
        laws = [own for part in random if (own := law_of(scope, part))]
        own = _added(scope, laws) if len(laws) == len(random) and all_apart(scope, random) else None
    return own and _affine(scope, own, factor, shift)


def _split(scope: Scope, term: Term) -> tuple[Term, Term]:
    """The constant scalar factors, and the others."""
    factors = factors_of(term)
    fixed = [factor for factor in factors if not scope.is_random(factor) and not shape_of(factor)]
    return mul(*fixed), mul(*(factor for factor in factors if factor not in fixed))


def _standard(scope: Scope, own: Law | None) -> Term | None:
    """The variance of a normal law with the mean 0, if it is positive."""
    if own and own.name == "normal" and _equal(scope, own.parameters[0], ZERO):
        is_regular = facts.holds(scope, Property("positive definite", own.parameters[1:]))
        return own.parameters[1] if is_regular else None
    return None


def _of_form(scope: Scope, factors: list[Term]) -> Law | None:
    """xᵀ Σ⁻¹ x is chi-squared if x is N(0, Σ), and so is a multiple of it by that factor."""
    match factors:
        case [Fn("transpose", (x,)), *middle, last] if last is x and not scope.is_random(fn("", *middle)):
            if (variance := _standard(scope, law_of(scope, x))) and (shape := shape_of(variance)):
                multiple = Expr(scope.tidy(fn("tr", mul(*middle, variance)))) / shape[0]
                if _equal(scope, mul(variance, *middle, variance), multiple * variance):
                    return _affine(scope, law("chi-squared", shape[0]).general, multiple.term, ZERO)
    return None


def _of_ratio(scope: Scope, top: Term, bottom: Term) -> tuple[Law, Operand] | None:
    """A law, and the factor by which top / bottom differs from a variable that has it."""
    above, (scale, core) = law_of(scope, top), _split(scope, bottom)
    is_root = isinstance(core, Pow) and core.exponent is HALF
    is_share = bool(above and above.name == "gamma") and not are_apart(scope, top, bottom)
    if is_share and isinstance(core, Add) and top in core.args:
        core = add(*(part for place, part in enumerate(core.args) if place != core.args.index(top)))
    below = law_of(scope, children(core)[0] if is_root else core)
    if not above or not below or not are_apart(scope, top, core):
        return None
    if variance := _standard(scope, above):
        if is_root and below.name == "gamma":
            a, b = map(Expr, below.parameters)
            return law("Student", 2 * a), (b * variance / a) ** HALF / scale
        other = None if is_root else _standard(scope, below)
        return (law("Cauchy", 0, (Expr(variance) / other) ** HALF), 1 / Expr(scale)) if other else None
    if is_root or not above.name == below.name == "gamma":
        return None
    a, rate, b, other_rate = map(Expr, above.parameters + below.parameters)
    if is_share:
        return (law("beta", a, b).general, 1 / Expr(scale)) if _equal(scope, rate, other_rate) else None
    return law("Fisher", 2 * a, 2 * b), a * other_rate / (b * rate * scale)


def _of_product(scope: Scope, term: Mul) -> Law | None:
    factor, core = _split(scope, term)
    factors = factors_of(core)
    match factors:
        case [_]:
            own = law_of(scope, core)
        case [first, *_] if shape_of(first):
            own = _of_form(scope, factors)
        case [first, second] if first is second:
            own = law_of(scope, power(first, 2))
        case [top, Pow(bottom, exponent)] if exponent is MINUS_ONE and (
            found := _of_ratio(scope, top, bottom)
        ):
            own, factor = found[0], (Expr(found[1]) * factor).term
        case _:
            laws = [own for part in factors if (own := law_of(scope, part)) and own.name == "log-normal"]
            is_known = len(laws) == len(factors) and all_apart(scope, factors)
            sums = (add(*column) for column in zip(*(each.parameters for each in laws), strict=True))
            own = law("log-normal", *sums) if is_known else None
    return own and _affine(scope, own, factor, ZERO)


def _of_power(scope: Scope, term: Pow) -> Law | None:
    if term.exponent is TWO and isinstance(term.base, Fn) and term.base.name == "norm":
        return _of_form(scope, [fn("transpose", *term.base.args), *term.base.args])
    if scope.is_random(term.exponent) or not (own := law_of(scope, term.base)):
        return None
    first, last, s = Expr(own.parameters[0]), Expr(own.parameters[-1]), Expr(term.exponent)
    if term.exponent is TWO and (variance := _standard(scope, own)):
        return law("gamma", HALF, 1 / (2 * Expr(variance)))
    if term.exponent is TWO and own.name == "Student":
        return law("Fisher", 1, first)
    if term.exponent is MINUS_ONE and own.name in ("gamma", "inverse gamma", "Fisher"):
        other = {"gamma": "inverse gamma", "inverse gamma": "gamma"}.get(own.name)
        return law(other, first, last) if other else law("Fisher", last, first)
    if own.name == "log-normal" and facts.holds(scope, Rel("!=", s.term, ZERO)):
        return law(own.name, s * first, s**2 * last)
    if facts.holds(scope, s > 0):
        if _is_exponential(scope, own):
            return law("Weibull", last**-s, 1 / s)
        if own.name == "Weibull":
            return law("Weibull", first**s, last / s)
        if own.name == "stretched beta" and own.parameters[1:] == (ONE, ZERO, ONE):
            return law(own.name, first / s, 1, 0, 1)
    return None


def _is_exponential(scope: Scope, own: Law) -> bool:
    return own.name == "gamma" and _equal(scope, own.parameters[0], ONE)


def _of_extremum(scope: Scope, op: str, own: Law, total: Callable[[Term], Term]) -> Law | None:
    """`own` is the law of each, and `total` adds up one of its parameters over all."""
    if op == "min" and _is_exponential(scope, own):
        return law("gamma", 1, total(own.parameters[1]))
    grows = int(op == "min")
    if own.name == "stretched beta" and own.parameters[1 - grows] is ONE:
        return law(own.name, *(total(p) if k == grows else p for k, p in enumerate(own.parameters)))
    return None


def _of_listed(scope: Scope, term: Fn) -> Law | None:
    laws = [own for part in term.args if (own := law_of(scope, part))]
    if len(laws) < len(term.args) or not all_apart(scope, [*term.args]):
        return None
    place = 1 if term.name == "min" else 0
    shared = {(own.name, *own.parameters[:place], *own.parameters[place + 1 :]) for own in laws}
    total = add(*(own.parameters[place] for own in laws if own.parameters[place:]))
    return _of_extremum(scope, term.name, laws[0], lambda _: total) if len(shared) == 1 else None


def _of_residuals(scope: Scope, inner: Scope, term: Big) -> Law | None:
    """Σ (X_i - X̄)² / σ² is chi-squared with n - 1 degrees, for n independent variables of one normal law."""
    factor, core = _split(inner, term.body)
    members = [v for v in variables_in(inner, core) if term.var in children(v)]
    if not (isinstance(core, Pow) and core.exponent is TWO and len(members) == 1):
        return None
    own, count = fixed_law(inner, members[0]), Expr(term.but(body=ONE))
    if not own or own.name != "normal" or term.var in free_symbols(fn("", own, factor)):
        return None
    residual = Expr(members[0]) - Expr(term.but(body=members[0])) / count
    if not facts.holds(scope, count > 1) or not _equal(inner, core, residual**2):
        return None
    if not whole_families(scope, "independent entries", members):
        return None
    return _affine(scope, law("chi-squared", count - 1).general, mul(factor, own.parameters[1]), ZERO)


def _over_range(scope: Scope, whole: Big) -> Law | None:
    if whole.op not in ("sum", "total", "min", "max") or not (entered := _entered(scope, whole)):
        return None
    inner, term = entered
    members = variables_in(inner, term.body)
    if len(members) != 1 or term.var not in children(members[0]):
        return _of_residuals(scope, inner, term) if term.op == "sum" else None
    is_sum = term.op in ("sum", "total")
    if runs_through(inner, term.body) or not whole_families(scope, "independent entries", members):
        return None
    factor, core = _split(inner, term.body) if is_sum else (ONE, term.body)
    if term.var in free_symbols(factor):
        factor, core = ONE, term.body
    if not (own := law_of(inner, core)):
        return None

    def total(parameter: Term) -> Term:
        return term.but(op=term.op if is_sum else "sum", body=parameter)

    if not is_sum:
        found = _of_extremum(scope, term.op, own, total)
    else:
        places = entry(own)[0].additive
        parameters = (total(p) if k in places else p for k, p in enumerate(own.parameters))
        found = law(own.name, *parameters) if places else None
    return _affine(scope, found, factor, ZERO) if found and term.var not in free_symbols(found) else None


def _derived(scope: Scope, term: Term) -> Law | None:
    if found := _normal(scope, term):
        return found
    factor, core = _split(scope, term)
    match term:
        case _ if isinstance(core, Fn) and core.name == "log" and (own := law_of(scope, *core.args)):
            if own.name == "log-normal":
                return law("normal", mul(factor, own.parameters[0]), mul(factor, factor, own.parameters[1]))
            if own.name == "stretched beta" and own.parameters[1:] == (ONE, ZERO, ONE):
                return _affine(scope, law("gamma", 1, own.parameters[0]), mul(MINUS_ONE, factor), ZERO)
        case Add():
            return _of_sum(scope, term)
        case Mul():
            return _of_product(scope, term)
        case Pow():
            return _of_power(scope, term)
        case Fn("exp", (exponent,)) if (own := law_of(scope, exponent)) and own.name == "normal":
            return Law("log-normal", own.parameters)
        case Fn("min" | "max"):
            return _of_listed(scope, term)
        case Big():
            return _over_range(scope, term)
    return None


@remembered
@rewrite("law of a function")
def law_of(scope: Scope, term: Term) -> Law | None:
    """Affine maps of independent normal variables are normal. Independent gamma variables of one rate add
    up, as do Poisson and Cauchy variables, and binomial and negative binomial ones of one chance. The laws of
    multiples, shifts, powers, logarithms, ratios, sums of squares, minima and maxima are the textbook's.
    """
    if not scope.is_random(term):
        return None
    if isinstance(term, Entry) and (whole := fixed_law(scope, term.matrix)):
        if scope.is_random(add(term.row, term.column)):
            return None
        mean, variance = whole.parameters
        centre = ZERO if mean is ZERO else term.but(matrix=mean)
        found: Law | None = law("normal", centre, Entry(variance, term.row, term.row))
    else:
        found = fixed_law(scope, term) or _derived(scope, term)
    if found is None or not all(facts.is_defined(scope, part) for part in found.parameters):
        return None
    found = Law(found.name, tuple(map(scope.tidy, found.parameters)))
    is_exponential = found.name == "Weibull" and found.parameters[1] is ONE
    return law("gamma", 1, scope.tidy(power(found.parameters[0], -1))) if is_exponential else found
