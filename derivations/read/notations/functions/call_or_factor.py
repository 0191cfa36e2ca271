"""Whether a letter before a bracket is a function, as in f(x + h), or a factor, as in p(1 - p)."""

from itertools import pairwise

from derivations.read.interpreter import Reader
from derivations.read.survey import Survey
from derivations.read.templates import spelled
from derivations.read.tex.syntax import Node, is_capital, is_word, letters, scripts
from derivations.read.usage import head, is_power, is_simple, is_transposing, is_usual_function
from derivations.terms.claim import Option, Weight

_CONSTANTS = ("e", r"\mathrm{e}", r"\mathrm{d}", r"\mathbf{1}")
_CONSTANTS_UNLESS_CALLED = (r"\pi", "I", "I_", r"\mathbf{I}")


def is_call(reader: Reader, letter: Node, following: Node, gap: str) -> bool:
    """`following` is the bracket with its scripts, and `gap` a thin space before it."""
    survey, name = reader.survey, head(letter)
    bracket, _, after = scripts(following)
    argument = bracket.parts[0]
    is_value, is_called = name in survey.values, name in survey.called
    if bracket.text == "[]" and argument.kind == "chain":
        return is_usual_function(name) or name == "p"
    if name in survey.functions:
        return True
    if name == r"\pi" and argument.kind == "number" and (after or _follows_a_number(reader, letter)):
        return False  # π(7)² and 2π(60)
    if argument.kind in ("list", "chain", "infix") and not is_transposing(after):
        is_row = bracket.text == "[]" and set(argument.ops) == {","}
        return not (is_row and is_value and not is_usual_function(name))
    if (
        name in reader.bound
        or name in _CONSTANTS
        or (name in survey.axes and not reader.context.letters_are_reused)
    ):
        return False
    if name == r"\Delta t":
        return _chosen(reader, letter, following, False, Weight.REMOTE)
    if is_transposing(scripts(letter)[2]):
        return is_called and is_simple(argument)
    if letter.text.startswith("'") and not survey.primes_transpose and (is_called or not is_value):
        return True
    return (_before_symbol if is_simple(argument) else _before_expression)(reader, letter, following, gap)


def _follows_a_number(reader: Reader, letter: Node) -> bool:
    pairs = (pair for node in reader.nodes() if node.kind == "product" for pair in pairwise(node.parts))
    return any(part is letter and not letters(before) for before, part in pairs)


def _before_symbol(reader: Reader, letter: Node, following: Node, gap: str) -> bool:
    """A single symbol needs no brackets to be a factor, unless they carry a script."""
    survey, name = reader.survey, head(letter)
    bracket, _, after = scripts(following)
    if name in survey.called:
        is_number = name in survey.values and name not in survey.marked["law"]
        if is_number and name == r"\omega" and bracket.parts[0].kind == "number":  # e^{-jω(0)}
            return _chosen(reader, letter, following, True, Weight.REMOTE)
        if is_number and not reader.context.letters_are_reused:
            reader.doubt(
                f"${spelled(letter)}$ is read as a number, and before ${spelled(bracket)}$ as a function"
            )
        return True
    if after and scripts(bracket.parts[0])[2]:
        return is_usual_function(name)
    return name not in survey.values or not (after or gap or is_power(scripts(letter)[2]))


def _before_expression(reader: Reader, letter: Node, following: Node, gap: str) -> bool:
    survey, name = reader.survey, head(letter)
    argument = scripts(following)[0].parts[0]
    is_value, is_called = name in survey.values, name in survey.called
    if (
        name in letters(argument)
        and not is_word(name)
        and (not is_called or _is_value_in(reader, argument, name))
    ):
        return False
    if is_value and is_called:
        return _used_both_ways(reader, letter, following, gap)
    if is_value:
        return is_word(name) and name not in survey.defined
    if is_called or is_usual_function(name):
        return True
    if gap or scripts(letter)[2] or name in survey.sizes or name in _CONSTANTS_UNLESS_CALLED:
        return False
    if name == r"\sigma":
        return _chosen(reader, letter, following, True, Weight.REMOTE)
    # No one brackets a lone power to multiply by it, but a transform is taken at one: X(e^{jω}).
    is_frequency = [part.text for part in argument.parts] in (["j", r"\omega"], ["i", r"\omega"])
    is_transform = is_capital(name) and (argument.kind == "script" or is_frequency)
    return _chosen(reader, letter, following, is_transform, Weight.PLAUSIBLE)


def _is_value_in(reader: Reader, argument: Node, name: str) -> bool:
    """p(1 - p), as against f(1 + f(x))."""
    return name in Survey([argument], reader.context).values


def _used_both_ways(reader: Reader, letter: Node, following: Node, gap: str) -> bool:
    name, bracket = head(letter), scripts(following)[0]
    argument = bracket.parts[0]
    if gap or scripts(letter)[2]:
        return False
    is_complement = argument.kind == "sum" and argument.parts[0].text == "1"
    if is_usual_function(name) and not is_complement and name != "g":  # g is also the pull of gravity
        return True
    is_function = name in ("g", "p", "q", r"\sigma") and not is_complement
    return _chosen(reader, letter, following, is_function, Weight.REMOTE)


def _chosen(reader: Reader, letter: Node, following: Node, is_function: bool, rival: Weight) -> bool:
    """`is_function` is the usual reading."""
    place = f"${spelled(letter)}$ before ${spelled(scripts(following)[0])}$"
    usual, other = ("function", "factor") if is_function else ("factor", "function")
    options = Option(usual, f"{place} is a {usual}"), Option(other, f"{place} is a {other}", rival)
    return reader.choose(f"{head(letter)} before a bracket", *options) == "function"
