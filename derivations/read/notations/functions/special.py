"""The gamma function with its relatives, and the activations of neural networks."""

from collections.abc import Callable

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.brackets import after_bracket
from derivations.read.notations.functions.calls import argument_of, called
from derivations.read.tex.syntax import Node, is_word, items, scripts
from derivations.read.usage import bare_word, head, is_transposing
from derivations.terms.build import ONE, ZERO, add, div, fn, mul, neg, sub
from derivations.terms.nodes import Term

_BETA_SIGNS = (r"\Gamma", r"\mathrm{Bet}", r"\mathrm{Beta}")
_ACTIVATIONS: dict[str, Callable[[Term], Term]] = {
    "relu": lambda x: fn("max", x, ZERO),
    "sigmoid": lambda x: div(ONE, add(ONE, fn("exp", neg(x)))),
    "softplus": lambda x: fn("log", add(ONE, fn("exp", x))),
    "logit": lambda x: fn("log", div(x, sub(ONE, x))),
    "abs": lambda x: fn("abs", x),
}


def _is_single(argument: Node) -> bool:
    return argument.kind not in ("list", "chain")


@hooks.applied(r"\Gamma")
def gamma_before_bracket(reader: Reader, letter: Node, rest: list[Node], _gap: str) -> Term | None:
    """Γ is a function wherever it is no matrix, whatever is in its bracket."""
    argument, above = argument_of(rest[0]), scripts(letter)[2]
    if head(letter) != r"\Gamma" or not argument:
        return None
    if letter.text == "'" and not above and argument.kind != "list":
        point = reader.value(argument)
        return after_bracket(reader, rest[0], mul(fn("gamma", point), fn("digamma", point)))
    is_matrix = r"\Gamma" in reader.survey.axes or is_transposing(above)
    return None if is_matrix else called(reader, letter, rest[0])


@hooks.call(r"\Gamma")
def gamma(reader: Reader, _letter: Node, argument: Node) -> Term | None:
    return fn("gamma", reader.value(argument)) if _is_single(argument) else None


@hooks.call(r"\mathrm{digamma}")
def digamma_by_name(reader: Reader, _letter: Node, argument: Node) -> Term:
    return fn("digamma", reader.value(argument))


@hooks.call(r"\psi", r"\digamma")
def digamma(reader: Reader, _letter: Node, argument: Node) -> Term | None:
    is_meant = _is_single(argument) and r"\Gamma" in reader.survey.letters
    return fn("digamma", reader.value(argument)) if is_meant else None


@hooks.call("B", r"\mathrm{B}")
def beta(reader: Reader, letter: Node, argument: Node) -> Term | None:
    is_plain, seen = head(letter) == "B", reader.survey.letters
    if len(items(argument)) != 2 or (
        is_plain and reader.context.letters_are_reused and seen.isdisjoint(_BETA_SIGNS)
    ):
        return None
    if is_plain and r"\Gamma" not in seen:
        reader.conditions.append("$B$ is the beta function")
    return fn("beta", *map(reader.value, items(argument)))


@hooks.call()
def activation(reader: Reader, letter: Node, argument: Node) -> Term | None:
    name = head(letter)
    function = _ACTIVATIONS.get(bare_word(name).lower()) if is_word(name) else None
    return function(reader.value(argument)) if function and _is_single(argument) else None
