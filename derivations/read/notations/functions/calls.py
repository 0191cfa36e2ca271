"""A letter that is applied to a bracket, and unknown functions."""

from derivations.read import hooks
from derivations.read.applications import application, as_probability
from derivations.read.hooks import Taken
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.brackets import after_bracket
from derivations.read.notations.arithmetic.powers import raised
from derivations.read.notations.functions.call_or_factor import is_call
from derivations.read.notations.functions.parametrisations import parametrised
from derivations.read.notations.letters.naming import name_of
from derivations.read.registry import FALLBACK, GENERAL
from derivations.read.survey import Survey
from derivations.read.tex.syntax import EMPTY, Node, core, is_bracket, is_word, items, scripts
from derivations.read.usage import head, upper_index
from derivations.terms.applications import Probability, is_known_density
from derivations.terms.nodes import Call, Term
from derivations.terms.printing import latex

# An arbitrary function is no counterexample to a claim about one of these.
_CONVENTIONAL = {
    "P",
    r"\Phi",
    r"\delta",
    r"\zeta",
    r"\psi",
    r"\mathcal{N}",
    "O",
    "o",
    r"\mathcal{O}",
    r"\Gamma",
}


_OF_TIME = (*"aruvxyzNQV", r"\theta", r"\omega", r"\psi", r"\Psi")
"""With these, x(t = 0) is x(0). Other letters may stand for a probability."""


def argument_of(bracket: Node) -> Node:
    """What is inside a bracket that may have scripts."""
    return scripts(bracket)[0].parts[0]


@hooks.factors(precedence=GENERAL)
def before_bracket(reader: Reader, first: Node, rest: list[Node], gap: str) -> Taken | None:
    if not is_bracket(scripts(rest[0])[0]):
        return None
    term = hooks.applied.first(scripts(first)[0].text, reader, first, rest, gap)
    return Taken(term, 2) if term else None


@hooks.applied(precedence=FALLBACK)
def call_unless_factor(reader: Reader, letter: Node, rest: list[Node], gap: str) -> Term | None:
    if head(letter) and argument_of(rest[0]) and is_call(reader, letter, rest[0], gap):
        return called(reader, letter, rest[0])
    return None


def called(reader: Reader, letter: Node, bracket: Node) -> Term:
    """The call of a known function, unless the text has its own of that name, or else of an unknown one."""
    survey, name, argument = reader.survey, head(letter), argument_of(bracket)
    is_own = letter.text.startswith("'") or name in survey.functions or name in survey.axes
    if argument.ops == ("=",) and argument.parts[0].text == "t" and core(name) in _OF_TIME:
        argument = argument.parts[1]
    if not is_own and (known := hooks.call.first(name, reader, letter, argument)):
        return after_bracket(reader, bracket, raised(reader, letter, known, scripts(letter)[2]))
    return after_bracket(reader, bracket, unknown_call(reader, letter, argument))


def unknown_call(reader: Reader, letter: Node, argument: Node, *, is_density: bool = False) -> Term:
    """f(x), f'(x) or p(x|y), with the power of f²(x) applied."""
    survey = reader.survey
    dots, _, under = letter.text.removesuffix("}").partition("{")
    if dots in (r"\dot", r"\ddot") and under in survey.functions | survey.called.keys():
        primes = "'" if dots == r"\dot" else "''"
        letter = letter._replace(
            kind="script", text=primes, parts=(letter._replace(text=under), EMPTY, EMPTY)
        )
    order = upper_index(scripts(letter)[2])
    is_differentiated = head(letter) in survey.functions | survey.marked["primed"] or (
        reader.context.premises_are_complete and survey.marked.get("limits")
    )
    if order and order.text in tuple("123456789") and is_differentiated:
        letter = letter._replace(text="'" * int(order.text), parts=(*letter.parts[:2], EMPTY))
    name = name_of(reader, letter, is_function=True)
    label, above = name.template, name.power
    if above.kind == "sum" and above.ops == ("-",) and above.parts[0].text == "1":
        label, above = label + "^{-1}", EMPTY
    template = reader.template()
    template.args += name.indices
    is_listed = len(items(argument)) > 1 and any(part.kind == "sign" for part in argument.parts)
    inside = ",".join(map(template.hole, _spread(reader, argument))) if is_listed else template.part(argument)
    call = parametrised(reader, application(f"{label}({inside})", template.args))
    call = as_probability(call) if is_density else call
    is_known = isinstance(call, Probability) or is_known_density(call)
    is_special = not is_known and (
        is_word(label)
        or head(letter) in _CONVENTIONAL
        or "^" in label
        or ("|" in inside and head(letter) in ("p", "q", "f"))
        or set(inside) - set("#,;|0123456789")
    )
    if (
        is_special
        and reader.context.premises_are_complete
        and (head(letter) not in survey.functions or "^" in label)
    ):
        reader.doubt(f"${latex(call)}$ is read as an unknown function")
    if name.primes and len(call.args) == len(name.indices) + 1:
        call = call.but(orders=(*(0 for _ in name.indices), len(name.primes)))
    elif name.primes:
        call = Call(f"{label}{name.primes}({inside})", call.args)
        reader.doubt(f"the prime of ${latex(call)}$ is not understood")
    return raised(reader, letter, call, above)


@hooks.usage("'", "''", "'''")
def note_primed(survey: Survey, node: Node) -> None:
    """Beside f′, the f⁽⁴⁾ of a claim is a derivative."""
    if survey.context.premises_are_complete:
        survey.marked["primed"].add(head(node))


def _spread(reader: Reader, argument: Node) -> list[Term]:
    """f(x_1, …, x_n) has one argument, the row."""
    return [reader.value(Node("group", "()", (argument,), (), argument.start, argument.end))]
