"""Factorials and binomial coefficients."""

from derivations.read import hooks
from derivations.read.hooks import Taken
from derivations.read.interpreter import Reader
from derivations.read.registry import FALLBACK, GENERAL
from derivations.read.templates import spelled
from derivations.read.tex.syntax import Node, is_bracket, is_word, scripts
from derivations.read.usage import head, is_transposing
from derivations.terms.build import fn
from derivations.terms.claim import Option, Weight
from derivations.terms.nodes import Term


@hooks.command(r"\binom", "!")
def binomial_or_factorial(reader: Reader, node: Node) -> Term | None:
    if node.parts[-1].kind == "list":
        return None
    if node.text == "!" and node.end - node.parts[0].end > len(" !"):
        options = (
            Option("factorial", "! is a factorial"),
            Option("mark", "! ends the sentence", Weight.REMOTE),
        )
        if reader.choose("! after a space", *options) == "mark":
            return reader.value(node.parts[0])
    return fn("factorial" if node.text == "!" else "binom", *map(reader.value, node.parts))


@hooks.factors(precedence=GENERAL)
def factorial_of_call(reader: Reader, first: Node, rest: list[Node], gap: str) -> Taken | None:
    """In f(n)! the mark follows the call, and not just its bracket."""
    if rest[0].text != "!" or not is_bracket(rest[0].parts[0]):
        return None
    call = hooks.applied.first(scripts(first)[0].text, reader, first, [rest[0].parts[0]], gap)
    return Taken(fn("factorial", call), 2) if call else None


def _is_binomial(reader: Reader, node: Node) -> bool:
    """C_n^k, in a text that has no C_n."""
    base, below, above = node.parts
    is_unused = base.text not in reader.survey.unraised
    is_count = above.kind in ("letter", "number", "sum") and not is_transposing(above) and above.ops != ("-",)
    return (
        is_unused
        and bool(below)
        and is_count
        and not is_word(above.text)
        and head(node) not in reader.survey.axes
    )


@hooks.letter("C", r"\mathrm{C}", precedence=FALLBACK)
def combinations(reader: Reader, node: Node) -> Term | None:
    if node.kind != "script" or not _is_binomial(reader, node):
        return None
    meaning = reader.choose(
        "C with two scripts",
        Option("binomial", f"${spelled(node)}$ is a binomial coefficient"),
        Option("power", f"${spelled(node)}$ is a power", Weight.REMOTE),
    )
    return fn("binom", *map(reader.value, node.parts[1:])) if meaning == "binomial" else None
