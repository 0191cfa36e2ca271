"""The laws whose parameters mean one thing in some books, and another in others."""

from collections.abc import Callable
from itertools import pairwise

from derivations.read.applications import law_named
from derivations.read.interpreter import Reader
from derivations.read.tex.syntax import core, scripts
from derivations.read.usage import head
from derivations.terms.applications import Density
from derivations.terms.build import ONE, TWO, div, divisor_of, power, sub
from derivations.terms.claim import Option, Weight
from derivations.terms.fields.laws import Law
from derivations.terms.nodes import Call, Identity, Pow, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import subterms

_SCALES = {r"\theta", r"\beta", r"\mu", r"\tau"}
_SHAPES = {r"\alpha", "k", "a", r"\kappa", r"\gamma"}


def _letters(term: Term) -> set[str]:
    return {part.parts.letter for part in subterms(term) if isinstance(part, Sym)}


def _divides(term: Term) -> bool:
    return any(divisor_of(part) for part in subterms(term))


def _last(law: Law, value: Term) -> Law:
    return law.but(parameters=(*law.parameters[:-1], value))


def _writes_deviations(reader: Reader) -> bool:
    """Whether the text writes N(μ, σ), with no square."""
    products = (node for node in reader.nodes() if node.kind == "product")
    for name, bracket in (pair for node in products for pair in pairwise(node.parts)):
        if (
            bracket.text == "()"
            and law_named(core(head(name)), 2).endswith("normal")
            and bracket.parts[0].ops
        ):
            base, _, above = scripts(bracket.parts[0].parts[-1])
            if base.text == r"\sigma" and not above:
                return True
    return False


def _normal(reader: Reader, law: Law) -> Law:
    """σ² and Σ are variances. So is whatever else, unless the text writes N(μ, σ)."""
    spread = law.parameters[1]
    parts = [*subterms(spread)]
    is_square = any(isinstance(part, Pow) and part.exponent is TWO for part in parts)
    is_matrix = any(isinstance(p, Identity) or (isinstance(p, Sym) and p.parts.is_capital) for p in parts)
    is_root = any(isinstance(part, Pow) and part.exponent is not TWO and not _divides(part) for part in parts)
    by_deviation = _writes_deviations(reader)
    if spread is ONE or is_matrix or (is_square and not (is_root and by_deviation)):
        return law
    variance, deviation = (
        Option(word, f"the second parameter of a normal law is its {word}")
        for word in ("variance", "standard deviation")
    )
    doubt = Weight.FAINT if isinstance(spread, Sym) else Weight.NONE
    options = (deviation, variance) if by_deviation else (variance, deviation._replace(weight=doubt))
    return law if reader.choose("normal", *options) == "variance" else _last(law, power(spread, 2))


def _by_rate(reader: Reader, law: Law) -> Law:
    """A λ is a rate, and a θ may as well be a scale."""
    rate, rival = law.parameters[-1], "scale" if law.name == "gamma" else "mean"
    if rate is ONE:
        return law
    if (f"scale of a {law.name} law", latex(rate)) in reader.context.hints:
        return _last(law, div(ONE, rate))
    if law.name == "gamma":
        is_open = _divides(rate) or r"\lambda" not in _letters(rate)
    else:
        is_open = not _SCALES.isdisjoint(_letters(rate)) and not _divides(rate)
    usual, other = (Option(word, f"the {law.name} law is given by its {word}") for word in ("rate", rival))
    taken = reader.choose(law.name, usual, other if is_open else other._replace(weight=Weight.FAINT))
    return law if taken == "rate" else _last(law, div(ONE, rate))


def _waiting(reader: Reader, law: Law) -> Law:
    counts = ["trials", "failures"] if law.name == "geometric" else ["failures", "trials", "successes"]
    weights = Weight.PLAUSIBLE, Weight.PLAUSIBLE, Weight.REMOTE
    options = (
        Option(c, f"the {law.name} law counts the {c}", w) for c, w in zip(counts, weights, strict=False)
    )
    if (taken := reader.choose(law.name, *options)) == "trials":
        return law
    chance = law.parameters[-1]
    return _last(law.but(name=law.name + " from 0"), chance if taken == "failures" else sub(ONE, chance))


def _by_shape(reader: Reader, law: Law) -> Law:
    """The scale may come first or last. The letter of the shape tells."""
    swapped = law.but(parameters=law.parameters[::-1])
    first, last = (not _SHAPES.isdisjoint(_letters(parameter)) for parameter in law.parameters)
    if first != last:
        return swapped if first else law
    options = (
        Option(word, f"the first parameter of the {law.name} law is its {word}")
        for word in ("scale", "shape")
    )
    return law if reader.choose(law.name, *options) == "scale" else swapped


def _by_scale(reader: Reader, law: Law) -> Law:
    """The Laplace and inverse gamma laws are now and then given by a rate."""
    scale = law.parameters[-1]
    weight = Weight.REMOTE if r"\lambda" in _letters(scale) else Weight.NONE
    options = (
        Option("scale", f"${latex(scale)}$ is a scale"),
        Option("rate", f"${latex(scale)}$ is a rate", weight),
    )
    return law if reader.choose(law.name, *options) == "scale" else _last(law, div(ONE, scale))


_RIVALS: dict[str, Callable[[Reader, Law], Law]] = {
    "normal": _normal,
    "log-normal": _normal,
    "gamma": _by_rate,
    "exponential": _by_rate,
    "geometric": _waiting,
    "negative binomial": _waiting,
    "Weibull": _by_shape,
    "Pareto": _by_shape,
    "Laplace": _by_scale,
    "inverse gamma": _by_scale,
}


def as_meant(reader: Reader, law: Law) -> Law:
    """A law as it is written, with the parameters that `terms.fields.laws` takes."""
    return _RIVALS[law.name](reader, law) if law.name in _RIVALS else law


def parametrised(reader: Reader, call: Call) -> Call:
    """A page may give a law's name a meaning of its own, so only in a claim is a density certain."""
    if not isinstance(call, Density):
        return call
    law = as_meant(reader, call.distribution)
    is_certain = (
        reader.context.premises_are_complete and call.name.partition("(")[0] not in reader.survey.functions
    )
    return call.but(args=(call.point, *law.parameters), law=law.name, is_certain=is_certain)
