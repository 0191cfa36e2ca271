"""What authors take for granted about densities. Each rule comes with the words of its side condition."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from derivations.documents.context.patterns import Custom, Rule, is_density, is_letter
from derivations.terms.build import (
    HALF,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    PI,
    REALS,
    TRUE,
    TWO,
    ZERO,
    div,
    fn,
    mul,
    neg,
    power,
    sub,
)
from derivations.terms.nodes import Big, Call, Expect, Interval, Mul, Pow, Range, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of, sides
from derivations.terms.traverse import children, free_symbols, substitute, subterms


def _normal(x: Term, mean: Term, variance: Term) -> Term:
    gap, is_joint = sub(x, mean), shape_of(x)
    square = mul(fn("transpose", gap) if is_joint else gap, power(variance, -1), gap)
    volume = mul(Pow(mul(TWO, PI), sides(x)[0]), fn("det", variance) if is_joint else variance)
    return div(fn("exp", neg(mul(HALF, square))), Pow(volume, HALF))


def _matrix_normal(x: Term, mean: Term, across_rows: Term, across_columns: Term) -> Term:
    gap, (rows, columns) = sub(x, mean), sides(x)
    square = fn("tr", mul(power(across_columns, -1), fn("transpose", gap), power(across_rows, -1), gap))
    determinants = Pow(fn("det", across_columns), rows), Pow(fn("det", across_rows), columns)
    volume = mul(Pow(mul(TWO, PI), mul(rows, columns)), *determinants)
    return div(fn("exp", neg(mul(HALF, square))), Pow(volume, HALF))


def _gamma(x: Term, shape: Term, rate: Term) -> Term:
    return div(
        mul(Pow(rate, shape), Pow(x, sub(shape, ONE)), fn("exp", neg(mul(rate, x)))), fn("gamma", shape)
    )


def _beta(x: Term, a: Term, b: Term) -> Term:
    return div(mul(Pow(x, sub(a, ONE)), Pow(sub(ONE, x), sub(b, ONE))), fn("beta", a, b))


def _binomial(x: Term, trials: Term, chance: Term) -> Term:
    return mul(fn("binom", trials, x), Pow(chance, x), Pow(sub(ONE, chance), sub(trials, x)))


def _poisson(x: Term, rate: Term) -> Term:
    return div(mul(Pow(rate, x), fn("exp", neg(rate))), fn("factorial", x))


class _Law(NamedTuple):
    """`lowest` is where the support begins."""

    names: str
    arity: int
    words: str
    lowest: Term
    density: Callable[..., Term]


_LAWS = (
    _Law("N|Norm|Normal", 3, "the normal density, by mean and variance", MINUS_INFINITY, _normal),
    _Law("MN", 4, "the matrix normal density", MINUS_INFINITY, _matrix_normal),
    _Law("Ga|Gam|Gamma", 3, "the gamma density, by shape and rate", ZERO, _gamma),
    _Law("Be|Bet|Beta", 3, "the beta density", ZERO, _beta),
    _Law("Bin|Binom|Binomial", 3, "the binomial probability", ZERO, _binomial),
    _Law("Ber|Bern|Bernoulli", 2, "the Bernoulli probability", ZERO, lambda x, p: _binomial(x, ONE, p)),
    _Law("Po|Poi|Poiss?|Poisson", 2, "the Poisson probability", ZERO, _poisson),
    _Law("Exp|Expon", 2, "the exponential density, by rate", ZERO, lambda x, rate: _gamma(x, ONE, rate)),
)


def _law_of(call: Term) -> _Law | None:
    if not isinstance(call, Call) or any(call.orders):
        return None
    laws = (law for law in _LAWS if law.arity == len(call.args))
    return next((law for law in laws if re.match(rf"(\\\w+\{{)?({law.names})\}}?\(#1[;|]", call.name)), None)


def named_density(call: Term) -> Iterator[Custom]:
    """The formula of a density such as N(x; μ, σ²)."""
    if (law := _law_of(call)) and isinstance(call, Call):
        parameters = tuple(Sym(name, (), shape_of(arg)) for name, arg in zip("xabc", call.args, strict=False))
        if law.lowest is MINUS_INFINITY or not any(map(shape_of, parameters)):
            rule = Rule(Call(call.name, parameters), law.density(*parameters))
            yield rule, f"${call.name.partition('(')[0]}$ is {law.words}"


class _Event(NamedTuple):
    """A part of a probability between commas, such as `X = x`. Each `#` of `template` is one of `args`."""

    template: str
    args: tuple[Term, ...]


class _Probability(NamedTuple):
    """p(`events` | `given`; `parameters`). `letter` is the p with its subscript."""

    letter: _Event
    events: list[_Event]
    given: list[_Event]
    parameters: _Event

    def joint(self, events: Sequence[_Event]) -> Term:
        """The probability of `events` together, in one spelling whatever their order."""
        if not events:
            return ONE
        ordered = sorted(set(events), key=lambda event: (event.template, [*map(latex, event.args)]))
        inside = ",".join(event.template for event in ordered)
        first, *rest = f"{self.letter.template}({inside}{self.parameters.template})".split("#")
        name = first + "".join(f"#{place}{text}" for place, text in enumerate(rest, 1))
        return Call(
            name, tuple(arg for part in (self.letter, *ordered, self.parameters) for arg in part.args)
        )

    def as_ratio(self, events: Sequence[_Event]) -> Term:
        if not events:
            return ONE
        return (
            div(self.joint([*events, *self.given]), self.joint(self.given))
            if self.given
            else self.joint(events)
        )


_PROBABILITY = re.compile(r"([^(]*)\(([^|;()\[\]]+)(?:\|([^|;()\[\]]+))?(;[^|()]+)?\)")


def _probability(call: Term) -> _Probability | None:
    if (
        not isinstance(call, Call)
        or any(call.orders)
        or not (is_density(call) or call.name.startswith("f_{"))
    ):
        return None
    if not (found := _PROBABILITY.fullmatch(call.name.replace(r"\cap", ","))) or r"\ldots" in call.name:
        return None

    def event(text: str) -> _Event:
        args = tuple(call.args[int(place) - 1] for place in re.findall(r"#(\d+)", text))
        return _Event(re.sub(r"#\d+", "#", text), args)

    events, given = ([event(text) for text in (part or "").split(",") if text] for part in found.group(2, 3))
    return _Probability(event(found[1]), events, given, event(found[4] or ""))


def product_rule(terms: Sequence[Term]) -> Iterator[Custom]:
    """Each conditional probability as a ratio of joint ones, if `terms` have any."""
    calls = dict.fromkeys(part for term in terms for part in subterms(term) if is_density(part))
    found = {call: probability for call in calls if (probability := _probability(call))}
    if any(probability.given for probability in found.values()):
        for call, probability in found.items():
            if (ratio := probability.as_ratio(probability.events)) is not call:
                yield Rule(call, ratio), "conditional probabilities are ratios of joint ones"


def _is_whole(domain: Term, lowest: Term | None) -> bool:
    """Whether `domain` may be all the values of a variable."""
    if isinstance(domain, Range):
        return domain.low in ((ZERO, ONE) if lowest is None else (lowest,))
    if isinstance(domain, Interval):
        return domain.low in (MINUS_INFINITY, lowest or ZERO) and domain.high is INFINITY
    return isinstance(domain, Sym | Call) or domain is REALS


def _whole_mass(total: Big) -> Term | None:
    """1, for a named density over its support."""
    if not (law := _law_of(total.body)) or not _is_whole(total.domain, law.lowest):
        return None
    variable, *parameters = children(total.body)
    if isinstance(total.domain, Range) and total.domain.high not in (INFINITY, parameters[0]):
        return None
    return ONE if variable is total.var and not any(variable in free_symbols(p) for p in parameters) else None


def _marginal(total: Big) -> Term | None:
    """What is left of a probability when one of its variables is summed out."""
    if not (probability := _probability(total.body)) or not _is_whole(total.domain, None):
        return None
    own = [
        event
        for event in probability.events
        if event.template in ("#", "#=#") and event.args[-1] is total.var
    ]
    others = [event for event in probability.events if event not in own]
    rest = (arg for part in (*others, *probability.given, probability.parameters) for arg in part.args)
    if len(own) != 1 or any(total.var in free_symbols(arg) for arg in rest):
        return None
    return probability.as_ratio(others) if is_density(total.body) or not others else None


def sum_rule(total: Term) -> Iterator[Custom]:
    """The sum or integral of a density over one of its variables."""
    if not isinstance(total, Big) or total.op not in ("sum", "integral") or total.where is not TRUE:
        return
    factors = total.body.args if isinstance(total.body, Mul) else (total.body,)
    weights = [factor for factor in factors if total.var in free_symbols(factor)]
    mass = Big(total.op, total.var, total.domain, TRUE, mul(*weights))
    if len(weights) == 1 and (value := _whole_mass(mass) or _marginal(mass)):
        whole = mul(*(value if factor in weights else factor for factor in factors))
        yield Rule(total, whole), f"${latex(mass)} = {latex(value)}$"


def _spelling(text: str) -> str:
    return re.sub(r"^.*\\sim|\\mathrm|\\left|\\right|[\s{}]", "", text).replace(r"\mid", "|")


def _weights(terms: Sequence[Term]) -> Iterator[tuple[Big, Call]]:
    """Each sum or integral over all values of a variable, with each function of that variable in it."""
    for total in (part for term in terms for part in subterms(term) if isinstance(part, Big)):
        if total.op in ("sum", "integral") and total.where is TRUE and _is_whole(total.domain, None):
            calls = (part for part in subterms(total.body) if isinstance(part, Call))
            yield from ((total, call) for call in calls if total.var in call.args)


def _averaged(mean: Expect, total: Big, weight: Call) -> Term | None:
    """What `mean` averages, as a function of the variable of `total`, if `weight` can be its law."""
    if mean.law:
        spelling = _spelling(latex(weight))
        return mean.body if _spelling(mean.law) in (spelling, spelling.partition("(")[0]) else None
    variable, probability = Sym(total.var.name.upper(), (), total.var.shape), _probability(weight)
    capitals = {symbol for symbol in free_symbols(mean.body) if is_letter(symbol) and symbol.name.isupper()}
    is_marginal = probability and not probability.given and len(probability.events) == 1
    is_own = (
        is_marginal
        and capitals <= {variable}
        and not free_symbols(mean.body).isdisjoint((variable, total.var))
    )
    return substitute(mean.body, {variable: total.var}) if is_own else None


def expectation(mean: Term, terms: Sequence[Term]) -> Iterator[Custom]:
    """An expectation as the weighted sum or integral that `terms` write elsewhere."""
    for total, weight in _weights(terms) if isinstance(mean, Expect) else ():
        if isinstance(mean, Expect) and (body := _averaged(mean, total, weight)):
            value = Big(total.op, total.var, total.domain, TRUE, mul(weight, body))
            yield Rule(mean, value), f"the expectation is under ${latex(weight)}$"
            return


def distribution_function(call: Term, terms: Sequence[Term]) -> Iterator[Custom]:
    """P(X ≤ x) is F_X(x), and P(X = x) is f_X(x), where `terms` have those functions."""
    if not isinstance(call, Call) or not is_density(call) or len(call.args) != 2:
        return
    variable, bound = call.args
    kinds = {r"(#1\le#2)": ("F", "distribution function"), "(#1=#2)": ("f", "probability mass function")}
    letter, words = kinds.get(call.name[call.name.find("(") :], ("", ""))
    name = f"{letter}_{{{latex(variable)}}}(#1)"
    if letter and any(
        isinstance(part, Call) and part.name == name for term in terms for part in subterms(term)
    ):
        yield Rule(call, Call(name, (bound,))), f"${name[:-4]}$ is the {words} of ${latex(variable)}$"
