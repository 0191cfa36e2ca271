"""A probability of a run of variables, such as p(x_1, …, x_n, y)."""

from derivations.read import hooks
from derivations.read.applications import application
from derivations.read.interpreter import Reader
from derivations.read.notations.letters.naming import name_of
from derivations.read.notations.probability.averages import calls_of
from derivations.read.notations.probability.events import PROBABILITY_SIGNS
from derivations.read.registry import GENERAL
from derivations.read.tex.syntax import Node, is_ellipsis, items, scripts, walk
from derivations.terms.nodes import Term


@hooks.call("p", "q", "p_", "q_", "P_", *PROBABILITY_SIGNS, precedence=GENERAL)
def listed_variables(reader: Reader, letter: Node, argument: Node) -> Term | None:
    """A list of events is no row, and neither is a list of variables beside a conditional probability."""
    if not any(map(is_ellipsis, items(argument))) or scripts(letter)[2] or letter.text.startswith("'"):
        return None
    has_bar = any("|" in part.ops for call in calls_of(reader, letter) for part in walk(call))
    if not has_bar and not any(item.kind == "chain" for item in items(argument)):
        return None
    name, template = name_of(reader, letter, is_function=True), reader.template()
    template.args += name.indices
    return application(f"{name.template}({template.part(argument)})", template.args)
