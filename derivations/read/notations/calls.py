"""A letter that is applied to a bracket: an expectation, a known function, or an unknown one."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from derivations.read.applications import application
from derivations.read.letters import name_of
from derivations.read.notations import brackets, constants, symbols
from derivations.read.notations.heads import is_call
from derivations.read.templates import not_understood, spelled
from derivations.read.tex.syntax import (
    EMPTY,
    Node,
    core,
    factors,
    is_bracket,
    is_capital,
    is_derivative,
    is_word,
    items,
    joined,
    letters,
    scripts,
)
from derivations.read.usage import head, is_simple, is_transposing, is_usual_function, upper_index
from derivations.terms.build import ONE, ZERO, add, div, fn, mul, neg, sub
from derivations.terms.nodes import At, Call, Derivative, Sym, Term
from derivations.terms.printing import latex

if TYPE_CHECKING:
    from derivations.read.interpreter import Meaning

_EXPECTATIONS = {r"\mathbb{E}", r"\mathrm{E}", r"\mathbf{E}"}
_VARIANCES = {r"\mathrm{Var}", r"\mathrm{var}", r"\mathbb{V}", r"\mathrm{V}", r"\mathbb{Var}"}
_COVARIANCES = {r"\mathrm{Cov}", r"\mathrm{cov}", r"\mathbb{Cov}"}
_BETA_SIGNS = (r"\Gamma", r"\mathrm{Bet}", r"\mathrm{Beta}")
_INDICATORS = {*constants.ONES, *constants.IDENTITIES, r"\delta", r"\chi"}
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
_ACTIVATIONS: dict[str, Callable[[Term], Term]] = {
    "relu": lambda x: fn("max", x, ZERO),
    "sigmoid": lambda x: div(ONE, add(ONE, fn("exp", neg(x)))),
    "softplus": lambda x: fn("log", add(ONE, fn("exp", x))),
    "logit": lambda x: fn("log", div(x, sub(ONE, x))),
    "abs": lambda x: fn("abs", x),
}


def _is_moment_sign(name: str) -> bool:
    return name.removesuffix("_") in (_EXPECTATIONS | _VARIANCES) - {r"\mathbf{E}", r"\mathrm{V}"}


def _is_plain_variance(meaning: Meaning, sign: Node, operand: Node) -> bool:
    """Chinese and Russian books write D X, or V(X), beside E X."""
    survey, name = meaning.survey, head(sign)
    if name not in ("D", "V") or name in survey.declared | survey.defined or not survey.has_plain_expectation:
        return False
    if is_variance := not {"X", "Y", r"\xi"}.isdisjoint(core(letter) for letter in letters(operand)):
        meaning.conditions.append(f"${name}$ is the variance")
    return is_variance


def acts_without_bracket(meaning: Meaning, sign: Node, operand: Node) -> bool:
    is_plain = (
        (head(sign) == "E" or _is_plain_variance(meaning, sign, operand))
        and not scripts(sign)[2]
        and meaning.survey.has_plain_expectation
    )
    return _is_moment_sign(head(sign)) or (is_plain and any(map(_looks_random, letters(operand))))


def _moment(meaning: Meaning, sign: Node, bracket: Node) -> str:
    """`E`, `Var`, `Cov`, or nothing."""
    name, survey, argument = scripts(sign)[0].text, meaning.survey, bracket.parts[0]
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
        return "E" if is_law or (is_random and not is_matrix and name not in survey.axes) else ""
    if _is_plain_variance(meaning, sign, argument):
        return "Var"
    return "E" if name in _EXPECTATIONS else ""


def _looks_random(letter: str) -> bool:
    return (
        is_capital(letter) or letter.startswith((r"\hat", r"\bar")) or "epsilon" in letter or letter == r"\xi"
    )


def _moment_of(meaning: Meaning, kind: str, sign: Node, args: list[Term]) -> Term:
    _, law, above = scripts(sign)
    if kind == "E":
        term = brackets.expectation(meaning, args[0], law)
    else:
        term = brackets.moment_atom(meaning, rf"\mathrm{{{kind}}}", law, args) if law else fn(kind, *args)
    return symbols.raised(meaning, sign, term, above)


def _given_event(meaning: Meaning, sign: Node, argument: Node) -> Term:
    """E[X | Y = y] is E[X 1] / E[1], with the indicator of the event."""
    event = constants.indicator(meaning, joined("list", argument.parts[1:], argument.ops[1:]))
    if meaning.survey.on_page:
        meaning.doubt("the event of a conditional expectation is read as having a positive probability")
    law = scripts(sign)[1]
    weighted, weight = (
        brackets.expectation(meaning, body, law)
        for body in (mul(meaning.value(argument.parts[0]), event), event)
    )
    return symbols.raised(meaning, sign, div(weighted, weight), scripts(sign)[2])


def unbracketed_moment(meaning: Meaning, sign: Node, rest: list[Node]) -> Term:
    kind = "E" if scripts(sign)[0].text in {*_EXPECTATIONS, "E"} else "Var"
    if len(rest) > 1 and head(rest[1]) != head(sign):
        meaning.doubt(f"${spelled(sign)}$ without brackets is read as acting on ${spelled(rest[0])}$ alone")
    return _moment_of(meaning, kind, sign, [meaning.value(rest[0])])


def _bracketed_moment(meaning: Meaning, kind: str, sign: Node, rest: list[Node]) -> Term:
    bracket, _, above = scripts(rest[0])
    argument = bracket.parts[0]
    if (
        bracket.text == "()"
        and argument.kind == "sum"
        and (above or (rest[1:] and is_bracket(scripts(rest[1])[0])))
    ):
        # E(X - μ)² is how many books write the variance.
        term = _moment_of(meaning, kind, sign, [meaning.value(bracket if meaning.other_way else rest[0])])
        term = after_bracket(meaning, rest[0], term) if meaning.other_way else term
        return meaning.read_as(joined("product", [sign, rest[0]], [""]), term)
    term = _moment_of(meaning, kind, sign, [meaning.value(item) for item in items(argument)])
    return after_bracket(meaning, rest[0], term)


def after_bracket(meaning: Meaning, bracket: Node, term: Term) -> Term:
    """Apply the scripts that follow the bracket of a call."""
    if scripts(bracket)[1]:
        term = brackets.entry(meaning, bracket, term)
    return brackets.with_superscript(meaning, bracket, term)


def _known(meaning: Meaning, letter: Node, argument: Node) -> Term | None:
    survey, name = meaning.survey, head(letter)
    count = len(items(argument))
    if name in survey.functions or name in survey.axes or (count == 1 and argument.kind in ("list", "chain")):
        return None
    if name == r"\Gamma" and count == 1:
        function = "gamma"
    elif name in (r"\psi", r"\digamma") and count == 1 and r"\Gamma" in survey.letters:
        function = "digamma"
    elif (
        count == 2
        and name in (r"\mathrm{B}", "B")
        and (name != "B" or not survey.on_page or not survey.letters.isdisjoint(_BETA_SIGNS))
    ):
        if name == "B" and r"\Gamma" not in survey.letters:
            meaning.conditions.append("$B$ is the beta function")
        function = "beta"
    elif (
        count == 1 and is_word(name) and (activation := _ACTIVATIONS.get(name[len(r"\mathrm{") : -1].lower()))
    ):
        return activation(meaning.value(argument))
    else:
        return None
    return fn(function, *map(meaning.value, items(argument)))


def unknown_call(meaning: Meaning, letter: Node, argument: Node) -> Term:
    """f(x), f'(x) or p(x|y), with the power of f²(x) applied."""
    survey = meaning.survey
    dots, _, under = letter.text.removesuffix("}").partition("{")
    if dots in (r"\dot", r"\ddot") and under in survey.functions | survey.called.keys():
        primes = "'" if dots == r"\dot" else "''"
        letter = letter._replace(
            kind="script", text=primes, parts=(letter._replace(text=under), EMPTY, EMPTY)
        )
    order = upper_index(scripts(letter)[2])
    if order and order.text in tuple("123456789") and head(letter) in survey.functions:
        letter = letter._replace(text="'" * int(order.text), parts=(*letter.parts[:2], EMPTY))
    name = name_of(meaning, letter, is_function=True)
    label, above = name.template, name.power
    if above.kind == "sum" and above.ops == ("-",) and above.parts[0].text == "1":
        label, above = label + "^{-1}", EMPTY
    template = meaning.template()
    template.args += name.indices
    is_listed = len(items(argument)) > 1 and any(part.kind == "sign" for part in argument.parts)
    inside = (
        ",".join(map(template.hole, _spread(meaning, argument))) if is_listed else template.part(argument)
    )
    call = application(f"{label}({inside})", template.args)
    is_special = (
        is_word(label)
        or head(letter) in _CONVENTIONAL
        or "^" in label
        or ("|" in inside and head(letter) in ("p", "q", "f"))
        or set(inside) - set("#,;|0123456789")
    )
    if is_special and not survey.on_page and (head(letter) not in survey.functions or "^" in label):
        meaning.doubt(f"${latex(call)}$ is read as an unknown function")
    if name.primes and len(call.args) == len(name.indices) + 1:
        call = call.but(orders=(*(0 for _ in name.indices), len(name.primes)))
    elif name.primes:
        call = Call(f"{label}{name.primes}({inside})", call.args)
        meaning.doubt(f"the prime of ${latex(call)}$ is not understood")
    return symbols.raised(meaning, letter, call, above)


def _spread(meaning: Meaning, argument: Node) -> list[Term]:
    """f(x_1, …, x_n) has one argument, the row."""
    return [meaning.value(Node("group", "()", (argument,), (), argument.start, argument.end))]


def _derivative_at(meaning: Meaning, fraction: Node, argument: Node) -> Term | None:
    r"""\frac{df}{dx}(a)"""
    top = factors(fraction.parts[0])
    if len(top) != 2 or not head(top[1]):
        return None
    is_function = head(top[1]) in meaning.survey.called or is_usual_function(head(top[1]))
    if not is_function or not (is_simple(argument) or argument.kind == "list"):
        return None
    term = inner = meaning.value(fraction)
    while isinstance(inner, Derivative) and isinstance(inner.body, Derivative):
        inner = inner.body
    if not isinstance(inner, Derivative):
        return None
    point = [meaning.value(item) for item in items(argument)]
    variables = inner.body.args if isinstance(inner.body, Call) else (inner.by,)
    if tuple(point) == variables:
        return term
    if len(point) != 1 or len(variables) != 1 or not isinstance(variables[0], Sym) or variables[0].indices:
        raise not_understood(fraction)
    return At(variables[0], point[0], term)


def applied(meaning: Meaning, letter: Node, rest: list[Node], gap: str) -> Term | None:
    """`letter` applied to the bracket that begins `rest`, or None if the two are factors."""
    bracket = scripts(rest[0])[0]
    argument = bracket.parts[0]
    if scripts(letter)[0].text in _INDICATORS and argument.kind == "chain":
        return after_bracket(meaning, rest[0], constants.indicator(meaning, argument))
    if is_derivative(letter):
        term = _derivative_at(meaning, letter, argument)
        return term and after_bracket(meaning, rest[0], term)
    if not head(letter) or not argument:
        return None
    kind = _moment(meaning, letter, bracket)
    if (
        kind == "E"
        and argument.ops[:1] == ("|",)
        and all(part.kind == "chain" for part in argument.parts[1:])
    ):
        return after_bracket(meaning, rest[0], _given_event(meaning, letter, argument))
    if kind and (argument.kind not in ("list", "chain") or (kind == "Cov" and argument.ops == (",",))):
        return _bracketed_moment(meaning, kind, letter, rest)
    if (
        head(letter) == r"\Gamma"
        and letter.text == "'"
        and not scripts(letter)[2]
        and argument.kind != "list"
    ):
        point = meaning.value(argument)
        return after_bracket(meaning, rest[0], mul(fn("gamma", point), fn("digamma", point)))
    is_gamma = (
        head(letter) == r"\Gamma"
        and r"\Gamma" not in meaning.survey.axes
        and not is_transposing(scripts(letter)[2])
    )
    if not kind and not is_gamma and not is_call(meaning, letter, rest[0], gap):
        return None
    if not letter.text.startswith("'") and (known := _known(meaning, letter, argument)):
        return after_bracket(meaning, rest[0], symbols.raised(meaning, letter, known, scripts(letter)[2]))
    if kind and scripts(letter)[0] is letter:
        letter = letter._replace(text=rf"\mathrm{{{kind}}}")
    return after_bracket(meaning, rest[0], unknown_call(meaning, letter, argument))
