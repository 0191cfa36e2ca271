"""What a function that is written in a customary way is: a probability, a density or an optimum."""

import re
from collections.abc import Iterator, Sequence

from derivations.terms.applications import Density, Phrase, optimum, probability
from derivations.terms.names import parts_of
from derivations.terms.nodes import Call, Sort, Term

LAWS = {
    ("normal", 2): "N Norm Normal Gaussian MVN",
    ("matrix normal", 3): "MN",
    ("log-normal", 2): "LN LogN LogNormal Lognormal lognormal LogNorm",
    ("uniform", 2): "U Unif Uniform Uni unif uniform",
    ("exponential", 1): "Exp Expo Expon Exponential",
    ("gamma", 2): r"Ga Gam Gamma \Gamma",
    ("inverse gamma", 2): "IG InvGamma InverseGamma",
    ("chi-squared", 1): r"\chi ChiSquared",
    ("beta", 2): "Be Bet Beta",
    ("Student", 1): "t Student",
    ("Fisher", 2): "F",
    ("Cauchy", 2): "Cauchy",
    ("Laplace", 2): "Lap Laplace",
    ("logistic", 2): "Logistic",
    ("Gumbel", 2): "Gumbel",
    ("Pareto", 2): "Pareto",
    ("Weibull", 2): "Weibull",
    ("Rayleigh", 1): "Rayleigh",
    ("Bernoulli", 1): "Ber Bern Bernoulli",
    ("binomial", 2): "B Bin Binom Binomial",
    ("Poisson", 1): "Po Poi Pois Poiss Poisson",
    ("geometric", 1): "Geo Geom Geometric",
    ("negative binomial", 2): "NB NBin NegBin NegBinom NegativeBinomial",
    ("hypergeometric", 3): "Hypergeometric Hypergeom HyperGeom",
    ("discrete uniform", 2): "DiscreteUniform",
}
"""Each law, with the number of its parameters, and the names that it goes by."""

_LAW_NAMED = {(name, arity): law for (law, arity), names in LAWS.items() for name in names.split()}
_ONLY_AFTER_A_SIGN = ("U", "t", "F", "B", r"\Gamma", r"\chi")
"""Before a bracket with a bar, these are more often other functions."""
_HOLE = re.compile(r"#\d+")
_PIECE = re.compile(r"\\[A-Za-z]+|\\.|.")


def law_named(name: str, count: int) -> str:
    """The law that goes by `name` with so many parameters, or the empty string."""
    return _LAW_NAMED.get((name, count), "")


def _cut(text: str, sign: str) -> list[str]:
    """`text` split where `sign` stands outside all brackets."""
    parts, depth = [""], 0
    for piece in _PIECE.findall(text):
        depth += (piece in ("(", "[", "{", r"\{")) - (piece in (")", "]", "}", r"\}"))
        if piece == sign and not depth:
            parts.append("")
        else:
            parts[-1] += piece
    return parts


def _phrase(text: str, args: Iterator[Term]) -> Phrase:
    signs = _HOLE.split(text)
    return Phrase(tuple(signs), tuple(next(args) for _ in signs[1:]))


def _probability(letter: str, inside: str, args: Sequence[Term]) -> Call:
    stated, *parameters = _cut(inside, ";")
    events, *given = _cut(stated, "|")
    terms = iter(args)
    head = _phrase(letter, terms)
    lists = (_cut(text, ",") if text else [] for text in (events, "|".join(given), ";".join(parameters)))
    return probability(head, *([_phrase(text, terms) for text in texts] for texts in lists))


def _structured(template: str, args: tuple[Term, ...]) -> Call | None:
    name = parts_of(template)
    if not (name.rest.startswith("(") and name.rest.endswith(")")) or name.upper or name.primes:
        return None
    inside = name.rest[1:-1]
    if name.letter in ("p", "q", "P", "Pr", r"\Pr") or (name.letter == "f" and name.label):
        return _probability(template.removesuffix(name.rest), inside, args)
    if name.letter in ("argmax", "argmin") and name.label and _HOLE.fullmatch(inside):
        return optimum(name.letter[3:], _phrase(name.label, iter(args)), args[-1])
    law = (
        ""
        if template.startswith(tuple(f"{n}(" for n in _ONLY_AFTER_A_SIGN))
        else law_named(name.letter, len(args) - 1)
    )
    is_density = law and not name.label and inside.startswith(("#1;", "#1|"))
    return Density(template, args, (), None, Sort.REAL, law) if law and is_density else None


def as_probability(call: Call) -> Call:
    """A call that is known to be of a density, whatever its letter."""
    rest = call.parts.rest
    if type(call) is not Call or call.parts.upper or call.parts.primes or rest[:1] + rest[-1:] != "()":
        return call
    found = _probability(call.name.removesuffix(rest), rest[1:-1], call.args)
    return found if found.name == call.name else call


def application(template: str, args: Sequence[Term]) -> Call:
    """The call that is spelled `template`, with `args` in its holes."""
    is_whole = len(_HOLE.findall(template)) == len(args)
    found = _structured(template, tuple(args)) if is_whole else None
    return found if found and found.name == template else Call(template, tuple(args))
