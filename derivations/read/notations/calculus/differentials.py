"""The differential of an expression, as in d(PV) = P dV + V dP."""

from itertools import pairwise

from derivations.read import hooks
from derivations.read.hooks import Taken
from derivations.read.interpreter import Reader
from derivations.read.notations.calculus.primes import along_a_curve, names_in
from derivations.read.registry import PARTICULAR
from derivations.read.survey import Survey
from derivations.read.tex.syntax import Node, is_bold, is_capital, joined, letters, scripts
from derivations.read.tex.vocabulary import DIFFERENTIALS
from derivations.read.usage import head
from derivations.terms.nodes import Call, Sym, Term
from derivations.terms.traverse import free_symbols, subterms

_VARIED, _AFTER_A_VARIABLE = "with a differential", "with a differential after a variable"


def _is_variable(node: Node) -> bool:
    return node.kind == "letter" and (is_capital(node.text) or node.text in (*"pruvxyz", r"\theta"))


@hooks.usage("")
def note_differentials(survey: Survey, node: Node) -> None:
    if node.kind == "product":
        pairs = (pair for pair in pairwise(node.parts) if pair[0].text in DIFFERENTIALS)
        survey.marked[_VARIED].update(head(name) for _, name in pairs)
        runs = zip(node.parts, node.parts[1:], node.parts[2:], strict=False)
        survey.marked[_AFTER_A_VARIABLE].update(
            name.text
            for before, sign, name in runs
            if sign.text == "d" and sign.end == name.start and all(map(_is_variable, (before, name)))
        )
        # P dV and V dP, or x dy and y dx, would be equal if d were a number.
        if len(survey.marked[_AFTER_A_VARIABLE]) > 1:
            survey.differentials.add("d")


@hooks.factors(*DIFFERENTIALS, precedence=PARTICULAR)
def of_an_expression(reader: Reader, sign: Node, rest: list[Node], _gap: str) -> Taken | None:
    """The letters that vary are those whose own differentials the page writes."""
    survey, bracket = reader.survey, rest[0]
    is_sign = sign.text != "d" or (
        "d" in survey.differentials and "d" not in survey.declared | survey.defined
    )
    if sign.kind != "letter" or not is_sign or not reader.context.follows_customs or bracket.text != "()":
        return None
    if bracket.parts[0].kind in ("list", "chain", "empty") or survey.has_transpose:
        return None
    if any(is_bold(name) or name in survey.axes for name in letters(bracket)):
        return None
    term, slopes = reader.value(bracket), dict[Term, list[Term]]()
    for name in names_in(bracket.parts[0]):
        if isinstance(value := reader.aside().value(name), Sym) and value in free_symbols(term):
            if head(name) in survey.marked[_VARIED] and not scripts(name)[2]:
                slopes[value] = [reader.value(joined("product", [sign, name], [""]))]
            else:
                reader.conditions.append(f"${value.name}$ is constant")
    if not slopes or any(isinstance(part, Call) and part.is_mark for part in subterms(term)):
        return None
    reader.doubt("a differential is read by the letters that have one")
    return Taken(along_a_curve(reader, term, slopes, 1), 2)
