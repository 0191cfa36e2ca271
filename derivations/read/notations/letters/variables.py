"""A letter that has no meaning of its own: a variable, an entry of an array, or a dummy."""

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.powers import raised
from derivations.read.notations.letters.naming import is_label, name_of
from derivations.read.registry import FALLBACK
from derivations.read.templates import spelled
from derivations.read.tex.syntax import Node, is_capital, scripts
from derivations.read.usage import dummy_name, head, upper_index
from derivations.terms.build import fn
from derivations.terms.nodes import Sym, Term


@hooks.letter()
def indexed_dummy(reader: Reader, node: Node) -> Term | None:
    """The x_i under a sum over x_i."""
    if node.kind != "script" or not reader.bound:
        return None
    name, above = dummy_name(node), node.parts[2]
    if name not in reader.bound or is_label(above) or upper_index(above):
        return None
    return raised(reader, node, Sym(name), above)


@hooks.letter(precedence=FALLBACK)
def symbol(reader: Reader, node: Node) -> Term:
    base, _, above = scripts(node)
    primes = node.text if node.kind == "script" else ""
    if node is base:
        return Sym(node.text)
    survey = reader.survey
    name = name_of(reader, node)
    is_matrix = (
        base.text in survey.axes and not reader.context.letters_are_reused and survey.axes[base.text] == 2
    )
    if not name.indices and reader.context.premises_are_complete:
        reader.conditions += [
            f"${name.template}$ does not depend on ${var}$" for var in reader.moving(node.parts[1])
        ]
    if is_matrix and above.kind == "sign" and not name.power:
        reader.doubt(f"${spelled(node)}$ is read as unrelated to ${base.text}$")
    if primes == "'" and (survey.primes_transpose or is_matrix):
        return raised(reader, node, fn("transpose", Sym(name.template, name.indices)), name.power)
    is_function = head(node) in survey.called or (
        head(node) in survey.defined and not reader.context.letters_are_reused
    )
    if primes and is_function and head(node) + primes not in survey.defined:
        reader.doubt(f"${spelled(node)}$ is read as a symbol of its own, not as a derivative")
    template = f"{{{name.template}}}" if primes and "^" in name.template else name.template
    return raised(reader, node, Sym(template + primes, name.indices), name.power)


def _is_a_term(reader: Reader, letter: str) -> bool:
    """Whether the letter is added to a capital by itself, as the perturbation in A + Δ is."""
    sums = (node.parts for node in reader.nodes() if node.kind == "sum" and len(node.parts) == 2)
    pairs = ([part.text for part in parts if part.kind == "letter"] for parts in sums)
    return any(pair[1:] == [letter] and is_capital(pair[0]) for pair in pairs)


@hooks.compound(r"\Delta")
def increment(reader: Reader, part: Node, following: Node) -> Node | None:
    r"""\Delta E is one symbol."""
    base = scripts(following)[0]
    if part.kind != "letter" or base.kind != "letter":
        return None
    if part.text in reader.survey.defined | reader.survey.declared or _is_a_term(reader, part.text):
        return None
    return prefixed(part, following)


def prefixed(prefix: Node, following: Node) -> Node:
    """The one letter that the two spell, with the scripts of the second."""
    base = scripts(following)[0]
    letter = base._replace(text=f"{prefix.text} {base.text}", start=prefix.start)
    return following._replace(parts=(letter, *following.parts[1:])) if following.parts else letter
