"""Expectations, variances and covariances."""

from itertools import takewhile

from derivations.read import hooks
from derivations.read.conventions.measures import names_its_variables, unlabelled
from derivations.read.conventions.randomness import outside_moments
from derivations.read.hooks import Taken
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.brackets import after_bracket, with_superscript
from derivations.read.notations.arithmetic.powers import raised
from derivations.read.notations.functions.call_or_factor import is_call
from derivations.read.notations.functions.calls import argument_of, unknown_call
from derivations.read.registry import FALLBACK, GENERAL, PARTICULAR
from derivations.read.shapes import hooks as shape_hooks
from derivations.read.shapes.dimensions import Dimensions
from derivations.read.shapes.kinds import Kinds
from derivations.read.shapes.outlines import Outline
from derivations.read.survey import Survey
from derivations.read.templates import spelled
from derivations.read.tex.parser import respelling
from derivations.read.tex.syntax import Node, core, is_bracket, is_capital, items, joined, letters, scripts
from derivations.read.tex.tokens import Token
from derivations.read.usage import head, is_simple
from derivations.terms.build import ONE, add, factors_of, fn, mul
from derivations.terms.claim import Option, Weight
from derivations.terms.fields.probability import Conditional
from derivations.terms.nodes import Add, Call, Expect, Fn, Measure, Num, Shape, Sym, Term
from derivations.terms.traverse import children, subterms

EXPECTATION_SIGNS = {r"\mathbb{E}", r"\mathrm{E}", r"\mathbf{E}"}
_VARIANCES = {r"\mathrm{Var}", r"\mathrm{var}", r"\mathbb{V}", r"\mathrm{V}", r"\mathbb{Var}"}
_COVARIANCES = {r"\mathrm{Cov}", r"\mathrm{cov}", r"\mathbb{Cov}"}
_ALONE = "D or V by itself"
MOMENT_SIGNS = {*EXPECTATION_SIGNS, *_VARIANCES, *_COVARIANCES, "E", "D", "V"}


@respelling(*EXPECTATION_SIGNS, *_VARIANCES, "E")
def without_empty_braces(tokens: list[Token]) -> list[Token]:
    """The {} of E{}_b only keeps the subscript from going below the sign."""
    texts = [token.text for token in tokens]
    starts = {
        at
        for at in range(1, len(texts))
        if texts[at - 1] in MOMENT_SIGNS and texts[at : at + 3] == ["{", "}", "_"]
    }
    return [token for place, token in enumerate(tokens) if starts.isdisjoint((place, place - 1))]


def transparent(reader: Reader, moment: Expect | Conditional, law: Node) -> Term | None:
    """None if the law hides a variable, or if the moment holds one that may be under another law."""
    means = [part for part in subterms(moment) if isinstance(part, Expect | Conditional)]
    if reader.moving(law):
        return None
    if all(mean.law is moment.law for mean in means):
        return moment
    # A small letter that is random or defined may vary with more than a subscript names.
    varying = reader.survey.marked["variable"] | reader.survey.defined
    inside = (symbol for mean in means if mean.law for symbol in outside_moments(children(mean)[0]))
    if any(not s.parts.is_capital and s.name + "_" * bool(s.indices) in varying for s in inside):
        return None
    return unlabelled(moment) if all(map(names_its_variables, means)) else None


def expectation(reader: Reader, body: Term, law: Node) -> Term:
    """A mean that is an atom is still one for each addend."""
    mean = Expect(body, Measure(spelled(law)) if law else None)
    if term := transparent(reader, mean, law):
        return term
    if isinstance(body, Add):
        return add(*(expectation(reader, part, law) for part in body.args))
    number, *rest = factors_of(body)
    if isinstance(number, Num) and rest:
        return mul(number, expectation(reader, mul(*rest), law))
    if isinstance(body, Expect) and isinstance(body.body, Add):
        return expectation(reader, add(*(body.but(body=part) for part in body.body.args)), law)
    return moment_atom(reader, r"\mathbb{E}", law, [body])


def moment_atom(reader: Reader, sign: str, law: Node, args: list[Term]) -> Term:
    name = f"{sign}_{{{spelled(law)}}}" if law else sign
    reader.doubt(f"${name}$ depends on its law in a way that is not understood")
    template = reader.template()
    template.args += map(Sym, reader.moving(law))
    return Call(f"{name}[{','.join(map(template.hole, args))}]", tuple(template.args))


def _is_moment_sign(name: str) -> bool:
    return name.removesuffix("_") in (EXPECTATION_SIGNS | _VARIANCES) - {r"\mathbf{E}", r"\mathrm{V}"}


@hooks.usage("", "()", "[]")
def note_lone_letters(survey: Survey, node: Node) -> None:
    """The D of E[D | X] or of 1 - D is a variable, and no sign for a variance."""
    if node.kind in ("list", "sum", "group"):
        survey.marked[_ALONE].update(part.text for part in node.parts if part.text in ("D", "V"))


def _is_plain_variance(reader: Reader, sign: Node, operand: Node) -> bool:
    """Chinese and Russian books write D X, or V(X), beside E X."""
    survey, name = reader.survey, head(sign)
    if name not in ("D", "V") or name in survey.declared | survey.defined or not survey.has_plain_expectation:
        return False
    if name in survey.marked[_ALONE]:
        return False
    if is_variance := not {"X", "Y", r"\xi"}.isdisjoint(core(letter) for letter in letters(operand)):
        reader.conditions.append(f"${name}$ is the variance")
    return is_variance


def acts_without_bracket(reader: Reader, sign: Node, operand: Node) -> bool:
    is_plain = (
        (head(sign) == "E" or _is_plain_variance(reader, sign, operand))
        and not scripts(sign)[2]
        and reader.survey.has_plain_expectation
    )
    return _is_moment_sign(head(sign)) or (is_plain and any(map(_looks_random, letters(operand))))


def moment_kind(reader: Reader, sign: Node, bracket: Node) -> str:
    """`E`, `Var`, `Cov`, or nothing."""
    name, survey, argument = scripts(sign)[0].text, reader.survey, bracket.parts[0]
    if head(sign) in survey.functions or sign.text.startswith("'"):
        return ""
    if name in _COVARIANCES or name in _VARIANCES:
        return "Cov" if "," in argument.ops else "Var"
    if name == "E" or name == r"\mathbf{E}":
        is_random = (
            bracket.text != "()" or any(map(_looks_random, letters(argument))) or "E" in letters(argument)
        )
        is_factor = head(sign) in survey.values and not survey.has_plain_expectation
        is_matrix = is_factor and bracket.text == "()" and not is_simple(argument)
        is_random = is_random or (survey.has_plain_expectation and survey.speaks_of_chance)
        is_law = r"\sim" in scripts(sign)[1].ops
        if is_law or (is_random and not is_matrix and name not in survey.axes):
            return "E"
        if name != "E" or is_factor or "E" in survey.defined | survey.declared or argument.kind == "list":
            return ""
        other = Option("", "$E$ is no expectation")
        return reader.choose("E", other, Option("E", "$E$ is the expectation", Weight.REMOTE))
    if _is_plain_variance(reader, sign, argument):
        return "Var"
    return "E" if name in EXPECTATION_SIGNS else ""


def _looks_random(letter: str) -> bool:
    return (
        is_capital(letter) or letter.startswith((r"\hat", r"\bar")) or "epsilon" in letter or letter == r"\xi"
    )


def _moment_of(reader: Reader, kind: str, sign: Node, args: list[Term]) -> Term:
    _, law, above = scripts(sign)
    if kind == "E":
        term = expectation(reader, args[0], law)
    elif law:
        moment = Conditional(kind, tuple(args), ONE, (), Measure(spelled(law)))
        plain = None if law.kind in ("list", "chain") else transparent(reader, moment, law)
        term = plain or moment_atom(reader, rf"\mathrm{{{kind}}}", law, args)
    else:
        term = fn(kind, *args)
    return raised(reader, sign, term, above)


def _is_variable(node: Node) -> bool:
    return head(node).removesuffix("_") in ("X", "Y", "Z")


def _is_deviation(node: Node) -> bool:
    """A bracket such as (X - μ), whose variable is in no moment."""
    bracket = scripts(node)[0]
    if bracket.text != "()" or bracket.parts[0].kind != "sum":
        return False
    return any(_is_variable(part) or _is_deviation(part) for part in bracket.parts[0].parts)


def _is_applied(reader: Reader, letter: Node, bracket: Node) -> bool:
    """The g(X) of E g(X)."""
    is_plain = bool(head(letter)) and not _is_variable(letter) and bracket.text == "()"
    return is_plain and bracket.kind == "group" and is_call(reader, letter, bracket, "")


def _of_a_product(reader: Reader, sign: Node, parts: list[Node]) -> Term:
    """E XY and E(X - μ)(Y - ν) are numbers only if the sign acts on all of the factors."""
    product = joined("product", parts, [""] * (len(parts) - 1))
    return reader.either(
        "reach of a mean",
        joined("product", [sign, *parts], [""] * len(parts)),
        lambda: _moment_of(reader, "E", sign, [reader.value(product)]),
        lambda: mul(_moment_of(reader, "E", sign, [reader.value(parts[0])]), *map(reader.value, parts[1:])),
        rivals=Weight.REMOTE,
    )


@hooks.factors(*EXPECTATION_SIGNS, "E", precedence=PARTICULAR)
def mean_of_deviations(reader: Reader, sign: Node, rest: list[Node], _gap: str) -> Taken | None:
    parts = [*takewhile(_is_deviation, rest)]
    if len(parts) < 2 or sign.kind != "letter" or not moment_kind(reader, sign, scripts(rest[0])[0]):
        return None
    return Taken(_of_a_product(reader, sign, parts), len(parts) + 1)


@hooks.factors(*MOMENT_SIGNS, precedence=FALLBACK)
def unbracketed_moment(reader: Reader, sign: Node, rest: list[Node], _gap: str) -> Taken | None:
    if not acts_without_bracket(reader, sign, rest[0]):
        return None
    kind = "E" if scripts(sign)[0].text in {*EXPECTATION_SIGNS, "E"} else "Var"
    if kind == "E" and (count := len([*takewhile(_is_variable, rest)])) > 1:
        return Taken(_of_a_product(reader, sign, rest[:count]), count + 1)
    if rest[1:] and _is_applied(reader, *rest[:2]):
        return Taken(_moment_of(reader, kind, sign, [reader.value(joined("product", rest[:2], [""]))]), 3)
    if len(rest) > 1 and head(rest[1]) != head(sign):
        reader.doubt(f"${spelled(sign)}$ without brackets is read as acting on ${spelled(rest[0])}$ alone")
    return Taken(_moment_of(reader, kind, sign, [reader.value(rest[0])]), 2)


def _bracketed_moment(reader: Reader, kind: str, sign: Node, rest: list[Node]) -> Term:
    bracket, _, above = scripts(rest[0])
    argument = bracket.parts[0]
    if bracket.text == "()" and argument.kind == "sum" and rest[1:] and is_bracket(scripts(rest[1])[0]):
        reader.doubt(f"${spelled(sign)}$ is read as acting on ${spelled(rest[0])}$ alone")
    if bracket.text == "()" and argument.kind == "sum" and above:
        # E(X - μ)² is how many books write the variance.
        return reader.either(
            "power after a moment",
            joined("product", [sign, rest[0]], [""]),
            lambda: _moment_of(reader, kind, sign, [reader.value(rest[0])]),
            lambda: after_bracket(reader, rest[0], _moment_of(reader, kind, sign, [reader.value(bracket)])),
            rivals=Weight.REMOTE,
        )
    term = _moment_of(reader, kind, sign, [reader.value(item) for item in items(argument)])
    return after_bracket(reader, rest[0], term)


@hooks.applied(*MOMENT_SIGNS)
def moment_before_bracket(reader: Reader, sign: Node, rest: list[Node], _gap: str) -> Term | None:
    bracket, argument = scripts(rest[0])[0], argument_of(rest[0])
    if not head(sign) or not argument or not (kind := moment_kind(reader, sign, bracket)):
        return None
    if argument.kind not in ("list", "chain") or (kind == "Cov" and argument.ops == (",",)):
        return _bracketed_moment(reader, kind, sign, rest)
    if sign.kind == "letter":
        sign = sign._replace(text=rf"\mathrm{{{kind}}}")
    return after_bracket(reader, rest[0], unknown_call(reader, sign, argument))


@hooks.group(r"\langle\rangle", precedence=GENERAL)
def average(reader: Reader, node: Node) -> Term | None:
    return None if node.parts[0].kind == "list" else Expect(reader.value(node.parts[0]))


@hooks.scripted(r"\langle\rangle")
def average_under_law(reader: Reader, node: Node) -> Term | None:
    base, law, _ = node.parts
    if not law or base.parts[0].kind == "list":
        return None
    return with_superscript(reader, node, expectation(reader, reader.value(base.parts[0]), law))


@shape_hooks.outline("Var", "Cov")
def covariance_outline(kinds: Kinds, term: Fn) -> Outline:
    return kinds.outline(term.args[0])[0], kinds.outline(term.args[-1])[0]


@shape_hooks.sizes("Var", "Cov")
def covariance_sizes(dimensions: Dimensions, term: Fn) -> Shape:
    shapes = [dimensions.shape(arg) for arg in term.args]
    for _, columns in shapes:
        dimensions.unify(columns, ONE)
    return shapes[0][0], shapes[-1][0]
