"""Definite integrals."""

from itertools import accumulate, takewhile
from operator import itemgetter

from derivations.errors import UnsupportedError
from derivations.read import hooks
from derivations.read.conventions.ranges import all_values
from derivations.read.interpreter import Reader
from derivations.read.notations.statements.sets import collection
from derivations.read.survey import Survey
from derivations.read.templates import not_understood
from derivations.read.tex import vocabulary as words
from derivations.read.tex.parser import respelling
from derivations.read.tex.syntax import Node, factors, is_derivative, joined, letters, scripts, walk
from derivations.read.tex.tokens import Token, is_letter
from derivations.read.tex.vocabulary import CLOSERS, DIFFERENTIALS, OPENERS
from derivations.read.unknowns import is_unknown
from derivations.read.usage import head
from derivations.terms.build import INFINITY, MINUS_INFINITY, MINUS_ONE, ONE, REALS, TRUE, mul
from derivations.terms.fields.complex_numbers import mentions_complex
from derivations.terms.nodes import Add, Big, Derivative, Interval, Mul, Num, Pow, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import free_symbols, subterms


def bound_variable(reader: Reader, node: Node, whole: Node) -> Sym:
    variable = reader.index(node) if head(node) else None
    if not isinstance(variable, Sym) or variable.indices:
        raise not_understood(whole)
    return variable


def _end(reader: Reader, bound: Term) -> Term:
    """After a substitution, authors leave bounds such as (∞ - μ)/σ."""
    if not isinstance(bound, Add | Mul) or bound is MINUS_INFINITY:
        return bound
    infinite = [arg for arg in bound.args if INFINITY in subterms(arg)]
    if len(infinite) != 1 or (end := _end(reader, infinite[0])) not in (INFINITY, MINUS_INFINITY):
        return bound
    if mentions_complex(bound) or is_unknown(bound):
        raise UnsupportedError("an infinite bound off the real line is not handled")
    for factor in bound.args if isinstance(bound, Mul) else ():
        if isinstance(factor, Num) and factor.value < 0:
            end = INFINITY if end is MINUS_INFINITY else MINUS_INFINITY
        elif factor is not infinite[0] and free_symbols(factor):
            scale = factor.base if isinstance(factor, Pow) and factor.exponent is MINUS_ONE else factor
            reader.conditions.append(f"${latex(scale)} > 0$")
    return end


def _is_weighted(reader: Reader, body: Node) -> bool:
    """Whether a density is a factor, on a page that takes expectations."""
    is_page = reader.context.letters_are_reused and reader.survey.has_moments
    return is_page and any(head(part) in ("p", "q", "p_", "q_") for part in factors(body)[:-1])


def _integration_domain(reader: Reader, node: Node, variable: Sym) -> Term:
    below, above = (bound.parts[1] if bound.ops in (("=",), (r"\in",)) else bound for bound in node.parts[:2])
    if below and above:
        return Interval(_end(reader, reader.value(below)), _end(reader, reader.value(above)))
    if above:
        raise not_understood(node)
    if not below:
        may_be_primitive = reader.is_free(variable.name)
        if (
            may_be_primitive
            and not _is_weighted(reader, node.parts[2])
            and (not reader.context.letters_are_reused or variable.name in reader.survey.differentiated_by)
        ):
            raise UnsupportedError("an indefinite integral is not handled")
        has_call = any(part.kind == "product" and part.parts[1].text == "()" for part in walk(node.parts[2]))
        if may_be_primitive or not (has_call or reader.context.follows_customs):
            reader.doubt(f"an integral without bounds is read as one over all values of ${latex(variable)}$")
        return all_values(latex(variable))
    if below.text == "[]" and below.parts[0].ops == (",",):
        return Interval(*map(reader.value, below.parts[0].parts))
    domain = collection(reader, below)
    return Interval(MINUS_INFINITY, INFINITY) if domain is REALS else domain


def _differential(reader: Reader, differential: Node, node: Node) -> tuple[Sym, Term]:
    """The variable u of du, or of d(g(u)) with the slope g'(u)."""
    if head(differential) and not scripts(differential)[2]:
        return bound_variable(reader, differential, node), ONE
    inner = reader.value(differential)
    found = [var for var in free_symbols(inner) if var.name in reader.survey.variables]
    found = found or [var for var in free_symbols(inner) if var.name in ("x", "t")]
    if len(found) != 1 or (isinstance(inner, Pow) and found[0].name == r"\sigma"):
        raise not_understood(node)
    reader.doubt(f"the bounds of an integral over ${latex(inner)}$ are read as values of ${found[0].name}$")
    return found[0], Derivative(inner, found[0])


def integrand_and_differentials(node: Node) -> tuple[Node, list[Node]]:
    """The differential may stand above the line of a fraction."""
    _, _, body, *differentials = node.parts
    parts = body.parts if body.kind == "product" and "/" not in body.ops else (body,)
    for part in () if differentials else (parts[-1], *parts[:-1]):
        top = factors(part.parts[0]) if part.kind == "command" and part.text == r"\frac" else ()
        if len(top) > 1 and scripts(top[-2])[0].text in DIFFERENTIALS and not is_derivative(part):
            if (power := scripts(top[-2])[2]).text == "2" or (top[-2].kind == "script" and not power):
                continue
            differential = Node("command", words.VOLUME, top[-1:]) if power else top[-1]
            rest = joined("product", top[:-2], [""] * (len(top) - 3)) if top[2:] else Node("number", "1")
            fraction = part._replace(parts=(rest, part.parts[1]))
            kept = tuple(fraction if other is part else other for other in parts)
            return fraction if part is body else body._replace(parts=kept), [differential]
    return body, differentials


@hooks.usage(*words.INTEGRALS)
def note_variable_above_the_line(survey: Survey, node: Node) -> None:
    if node.kind == "operator" and not node.parts[3:]:
        survey.variables.update(
            own.text for own in integrand_and_differentials(node)[1] if own.kind == "letter"
        )


@hooks.operator(*words.INTEGRALS)
def integral(reader: Reader, node: Node) -> Term:
    (below, above), (body, differentials) = node.parts[:2], integrand_and_differentials(node)
    if not differentials or (len(differentials) > 1 and (above or below)):
        raise not_understood(node)
    with reader.binding(
        [name for name in differentials if head(name).endswith("_") and not scripts(name)[2]]
    ):
        term = reader.varying(body, [name for part in differentials for name in letters(scripts(part)[0])])
        slopes = [_differential(reader, differential, node) for differential in differentials]
    for variable, slope in slopes:
        term = Big("integral", variable, _integration_domain(reader, node, variable), TRUE, mul(term, slope))
    return term


@respelling(r"\int")
def differential_in_braces(tokens: list[Token]) -> list[Token] | None:
    """A brace under the last factors of an integral may take in its dx."""
    texts = [token.text for token in tokens]
    for end in range(3, len(texts)):
        if texts[end] in ("}", ")") and texts[end - 2] in DIFFERENTIALS and is_letter(texts[end - 1]):
            depths = accumulate((text in OPENERS) - (text in CLOSERS) for text in reversed(texts[: end + 1]))
            inside = list(takewhile(itemgetter(1), zip(reversed(texts[: end + 1]), depths, strict=True)))
            start, top = end - len(inside), {text for text, depth in inside if depth == -1}
            is_factor = (
                start > 0
                and texts[start - 1] not in (r"\frac", "^", "_")
                and texts[end + 1 : end + 2] in ([], ["="])
            )
            is_denominator = texts[start - 1] == "}" and texts[start + 1] in DIFFERENTIALS
            if is_factor and not is_denominator and top.isdisjoint((r"\int", "+", "-", ",")):
                return tokens[:start] + tokens[start + 1 : end] + tokens[end + 1 :]
    return None
