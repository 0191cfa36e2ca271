"""A prime on a bracket, as in (u v)′ and (A x + B)″."""

from collections.abc import Iterator, Mapping, Sequence
from math import factorial

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.survey import Survey
from derivations.read.templates import not_understood, spelled
from derivations.read.tex.syntax import EMPTY, Node, is_bold, is_capital, letters, scripts
from derivations.read.usage import head
from derivations.terms.build import ONE, ZERO, add, div, mul, num, power
from derivations.terms.nodes import At, Derivative, Sym, Term
from derivations.terms.traverse import free_symbols, fresh, replace, sort_key, substitute

_VARIABLES = ("x", "t", "z")
_FUNCTIONS = frozenset("fguvwy")
_PRIMED, _TWICE_PRIMED = "with a prime", "with two primes"


@hooks.usage("'", "''", "'''")
def note_primes(survey: Survey, node: Node) -> None:
    survey.marked[_PRIMED].add(head(node))
    if node.text != "'":
        survey.marked[_TWICE_PRIMED].add(head(node))


def is_never_transpose(survey: Survey, bracket: Node) -> bool:
    """No one transposes twice, so a text with two primes has derivatives."""
    has_array = any(is_bold(name) or name in survey.axes for name in letters(bracket))
    return _TWICE_PRIMED in survey.marked and not survey.primes_transpose and not has_array


def names_in(node: Node) -> Iterator[Node]:
    """The letters with their subscripts and primes."""
    base, below, above = scripts(node)
    if head(node):
        yield node._replace(parts=(base, below, EMPTY)) if below or node.text.startswith("'") else base
    for part in (above,) if head(node) else node.parts:
        yield from names_in(part)


def _primed(name: Node, count: int) -> Node:
    base, below, _ = scripts(name)
    primes = (name.text if name.kind == "script" else "") + "'" * count
    return Node("script", primes, (base, below, EMPTY), (), name.start, name.end)


def along_a_curve(reader: Reader, term: Term, slopes: Mapping[Term, Sequence[Term]], order: int) -> Term:
    """A derivative of `term`, where some of its letters have the derivatives `slopes` and the rest none."""
    h = fresh(Sym("h"), free_symbols(term) | set(map(Sym, reader.survey.letters)))
    curve: dict[Sym, Term] = {}
    for place, (letter, own) in enumerate(slopes.items()):
        steps = (div(mul(slope, power(h, k)), num(factorial(k))) for k, slope in enumerate(own, 1))
        curve[hole := Sym(f"#{place}")] = add(letter, *steps)
        term = replace(term, letter, hole)
    term = substitute(term, curve)
    for _ in range(order):
        term = Derivative(term, h)
    return At(h, ZERO, term)


def _is_formula(survey: Survey, name: Node) -> bool:
    """Whether the page equates the name with something in a usual variable."""
    equations = (tree.parts for tree in survey.trees if tree.kind == "chain")
    values = (sides[1] for sides in equations if spelled(sides[0]) == spelled(name))
    return any(letter in _VARIABLES for value in values for letter in letters(value))


def _on_a_page(reader: Reader, node: Node, term: Term) -> Term:
    """The derivatives of the functions in the bracket are the primed letters."""
    survey, order, symbols = reader.survey, len(node.text), free_symbols(term)
    moving: dict[Term, list[Term]] = {}
    for name in names_in(node.parts[0]):
        letter = scripts(name)[0].text
        is_function = head(name) in survey.marked[_PRIMED] or letter in _FUNCTIONS
        is_function = is_function or (letter not in _VARIABLES and _is_formula(survey, name))
        if not isinstance(value := reader.aside().value(name), Sym) or value not in symbols:
            continue
        if is_function:
            moving[value] = [reader.value(_primed(name, k)) for k in range(1, order + 1)]
        elif head(name) not in _VARIABLES and not is_capital(letter):
            reader.conditions.append(f"${value.name}$ is constant")
    variables = [Sym(name) for name in _VARIABLES if Sym(name) in symbols - moving.keys()]
    if len(variables) > 1 or not (variables or moving):
        raise not_understood(node)
    reader.doubt("a prime on a bracket is read as a derivative")
    return along_a_curve(reader, term, moving | {var: [ONE] for var in variables}, order)


def differentiated(reader: Reader, node: Node, term: Term) -> Term:
    """(x² + 1)' is a derivative if the bracket has just one letter, and that is a usual variable."""
    variables = sorted(free_symbols(term), key=sort_key)
    if node.parts[2]:
        raise not_understood(node)
    if len(variables) == 1 and variables[0].name in _VARIABLES:
        for _ in node.text:
            term = Derivative(term, variables[0])
        return term
    survey = reader.survey
    if not reader.context.follows_customs or survey.has_transpose or not is_never_transpose(survey, node):
        raise not_understood(node)
    return _on_a_page(reader, node, term)
