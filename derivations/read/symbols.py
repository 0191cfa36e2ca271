"""Letters and scripts: constants, variables, powers, transposes and entries."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derivations.read import drafts
from derivations.read.marks import DOT
from derivations.read.names import dummy_name, index_parts, is_label, name_of
from derivations.read.spelling import not_understood, spelled
from derivations.read.survey import head, is_transposing, subscript_parts, upper_index
from derivations.read.syntax import (
    EMPTY,
    Node,
    core,
    factors,
    is_bold,
    is_capital,
    is_word,
    letters,
    scripts,
    unbraced,
    walk,
)
from derivations.terms.build import EULER, MINUS_ONE, ONE, PI, TRUE, ZERO, div, fn, mul, num, sub
from derivations.terms.nodes import (
    At,
    Call,
    Cases,
    Derivative,
    Entry,
    Expect,
    Identity,
    Pow,
    Sym,
    Table,
    Term,
)
from derivations.terms.traverse import free_symbols, fresh, sort_key, subterms

if TYPE_CHECKING:
    from derivations.read.meaning import Meaning

IDENTITIES = ("I", r"\mathbf{I}", r"\mathbb{I}", r"\mathrm{I}", r"\mathrm{Id}")
ONES = ("1", r"\mathbf{1}", r"\mathbb{1}")
_NORMS = {"": "", "1": "1", "2": "2", r"\infty": "max", "F": "F", r"\mathrm{F}": "F"}


def indicator(meaning: Meaning, condition: Node) -> Term:
    return Cases(((ONE, meaning.statement(condition)), (ZERO, TRUE)))


def _is_taken(meaning: Meaning, name: str) -> bool:
    """Whether the text uses this head for a symbol of its own."""
    survey = meaning.survey
    return any(name in uses for uses in (survey.defined, survey.declared, survey.variables, survey.dummies))


def _extent(meaning: Meaning, below: Node) -> list[Term]:
    """The sizes in a subscript such as n or n × p."""
    parts = below.parts if r"\times" in below.ops else subscript_parts(below)
    sizes = [meaning.index(part) for part in parts]
    is_ragged = any(isinstance(part, Sym) and part.indices for size in sizes for part in subterms(size))
    return [meaning.unknown_size() for _ in sizes] if is_ragged else sizes


def _is_entry(meaning: Meaning, below: Node) -> bool:
    parts = subscript_parts(below)
    return (
        len(parts) == 2
        and all(meaning.survey.is_index(part.text) for part in parts)
        and not (meaning.survey.sizes.issuperset(letters(below)))
    )


def _identity(meaning: Meaning, base: Node, below: Node) -> Term | None:
    survey, name = meaning.survey, base.text + "_" * bool(below)
    # A page that says I ∈ ℝ^{n×n} is telling the size of the identity.
    is_described = survey.on_page and (not below if name in survey.axes else is_bold(name))
    if _is_taken(meaning, name) and not is_described:
        return None
    if not below:
        return Identity(meaning.unknown_size())
    if _is_entry(meaning, below):
        return fn("delta", *map(meaning.index, subscript_parts(below)))
    is_counted = any(letter in meaning.bound or letter in ("i", "j") for letter in letters(below))
    if is_counted or below.text in ("0", "1") or any(part.kind in ("sign", "chain") for part in walk(below)):
        return None
    sizes = _extent(meaning, below)
    is_size = not is_capital(below.text) or below.text in survey.sizes or below.text in "NMKDT"
    return Identity(sizes[0]) if len(set(sizes)) == 1 and is_size and not is_word(below.text) else None


def _ones(meaning: Meaning, below: Node) -> Term:
    condition = below.parts[0] if below.kind == "group" else below
    if condition.kind == "chain":
        return indicator(meaning, condition)
    if len(sizes := _extent(meaning, below) if below else [meaning.unknown_size()]) > 2:
        raise not_understood(below)
    return drafts.ones(*sizes)


def _constant(meaning: Meaning, node: Node) -> Term | None:
    base, below, above = scripts(node)
    name = base.text
    if name in IDENTITIES:
        return _identity(meaning, base, below)
    if name in ONES and name in meaning.survey.axes and not below:
        return drafts.ones(drafts.unknown_size(name))
    if name in ONES:
        return _ones(meaning, below)
    if name in ("0", r"\mathbf{0}"):
        return ZERO
    if (
        name == r"\delta"
        and below
        and (name, 2) not in meaning.survey.named_arrays
        and not upper_index(above)
    ):
        parts = index_parts(meaning, name, below)
        is_counted = all(part.kind != "sign" and not is_word(part.text) for part in parts)
        return fn("delta", *map(meaning.index, parts)) if len(parts) == 2 and is_counted else None
    if below or _is_taken(meaning, name) or name in meaning.survey.axes:
        return None
    if name in ("e", r"\mathrm{e}") and not (is_transposing(above) and "T" not in meaning.survey.values):
        return EULER
    return PI if name == r"\pi" and (not above or above.kind != "sign") else None


def _is_array(meaning: Meaning, name: str) -> bool:
    return (
        is_bold(name)
        or is_capital(name)
        or any(name + mark in meaning.survey.axes for mark in ("", "_", "^"))
    )


def _transposes(meaning: Meaning, base: Node, above: Node) -> bool:
    """A raised T is an exponent only where T is a number, as the last step of a sum over time is."""
    survey, inside = meaning.survey, letters(scripts(base)[0])
    if above.text == "t":
        return "t" not in survey.values and any(_is_array(meaning, letter) for letter in inside)
    if above.text != "T" or "T" not in survey.values or any(_is_array(meaning, name) for name in inside):
        return is_transposing(above)
    if survey.powered.issuperset(inside):
        return False
    if not survey.on_page and not survey.axes:
        meaning.doubt(f"the $T$ of ${spelled(base)}$ is read as an exponent")
    return survey.on_page or bool(survey.axes)


def raised(meaning: Meaning, node: Node, term: Term, above: Node) -> Term:
    """`term`, which `node` means, with the superscript `above`."""
    if not above:
        return term
    if term is not EULER and _transposes(meaning, node, above):
        return fn("transpose", term)
    if (
        above.kind == "sum"
        and above.ops == ("-",)
        and term is not EULER
        and _transposes(meaning, node, above.parts[0])
    ):
        return fn("transpose", drafts.inverse(term))
    if above.text == r"\circ":
        return mul(term, div(PI, num(180)))
    if above.text == "+" and not any(_is_array(meaning, name) for name in letters(node)):
        return fn("max", term, ZERO)
    if above.kind == "sign" and above.text != r"\infty":
        raise not_understood(node)
    exponent = meaning.value(above)
    if term is EULER:
        if (
            "i" in letters(above)
            and "i" in meaning.survey.values
            and Sym("i") in _summands(exponent, meaning)
        ):
            meaning.doubt("$i$ is read as a real number")
        return fn("exp", exponent)
    return drafts.inverse(term) if exponent is MINUS_ONE else Pow(term, exponent)


def _summands(exponent: Term, meaning: Meaning) -> frozenset[Sym]:
    """The free letters of an exponent that nothing shows to be integers."""
    survey = meaning.survey
    return frozenset(s for s in free_symbols(exponent) if s.name not in survey.dummies | survey.integers)


def _is_rate(meaning: Meaning, name: str) -> bool:
    survey = meaning.survey
    return "t" in survey.differentiated_by or ("t" in survey.values and core(name) in survey.defined)


def _rate(meaning: Meaning, node: Node) -> Term:
    """Newton's dot, in a text that differentiates by t."""
    base, below, _ = scripts(node)
    dots, _, inner = base.text[:-1].partition("{")
    letter = base._replace(text=inner)
    term = Derivative(
        symbol(meaning, node._replace(parts=(letter, below, EMPTY)) if below else letter), Sym("t")
    )
    return Derivative(term, Sym("t")) if dots == r"\ddot" else term


def _row_or_column(meaning: Meaning, node: Node) -> Term | None:
    """A_{:,j} is A times the j-th unit vector."""
    parts = subscript_parts(node.parts[1])
    picked = [part for part in parts if part.text not in (DOT, "*")]
    if len(parts) != 2 or len(picked) != 1:
        return None
    index, matrix = meaning.index(picked[0]), Sym(node.parts[0].text)
    row, column = (fresh(Sym(name), free_symbols(index)) for name in "kl")
    unit = Table(row, column, fn("delta", row, index), (meaning.unknown_size(), ONE))
    return mul(matrix, unit) if picked[0] is parts[1] else mul(fn("transpose", unit), matrix)


def _acts_on_matrix(node: Node) -> bool:
    """Aᵀ_{ij} and A⁻¹_{ij} are entries of the transpose and of the inverse."""
    _, below, above = node.parts
    return is_transposing(above) or (bool(above) and spelled(above) == "-1" and above.start < below.start)


def _is_binomial(meaning: Meaning, node: Node) -> bool:
    """C_n^k, in a text that has no C_n."""
    base, below, above = node.parts
    is_unused = base.text in ("C", r"\mathrm{C}") and base.text not in meaning.survey.unraised
    is_count = above.kind in ("letter", "number", "sum") and not is_transposing(above) and above.ops != ("-",)
    return (
        is_unused
        and bool(below)
        and is_count
        and not is_word(above.text)
        and head(node) not in meaning.survey.axes
    )


def symbol(meaning: Meaning, node: Node) -> Term:
    base, _, above = scripts(node)
    primes = node.text if node.kind == "script" else ""
    if not primes and (constant := _constant(meaning, node)):
        return raised(meaning, node, constant, above)
    if base.text.startswith((r"\dot{", r"\ddot{")) and _is_rate(meaning, base.text) and not primes:
        return raised(meaning, node, _rate(meaning, node), above)
    if node is base:
        return Sym(node.text)
    survey = meaning.survey
    if (dummy := dummy_name(node)) in meaning.bound and not is_label(above) and not upper_index(above):
        return raised(meaning, node, Sym(dummy), above)
    if survey.axes.get(base.text) == 2 and len(subscript_parts(node.parts[1])) == 2 and _acts_on_matrix(node):
        return entry(meaning, node, raised(meaning, node, Sym(base.text), above))
    if survey.axes.get(base.text) == 2 and (line := _row_or_column(meaning, node)):
        return raised(meaning, node, line, above)
    if _is_binomial(meaning, node):
        return meaning.read_as(node, fn("binom", meaning.value(node.parts[1]), meaning.value(above)))
    name = name_of(meaning, node)
    is_matrix = base.text in survey.axes and not survey.on_page and survey.axes[base.text] == 2
    if not name.indices and not survey.on_page:
        meaning.conditions += [
            f"${name.template}$ does not depend on ${var}$" for var in meaning.moving(node.parts[1])
        ]
    if is_matrix and above.kind == "sign" and not name.power:
        meaning.doubt(f"${spelled(node)}$ is read as unrelated to ${base.text}$")
    if primes == "'" and (survey.primes_transpose or is_matrix):
        return raised(meaning, node, fn("transpose", Sym(name.template, name.indices)), name.power)
    is_function = head(node) in survey.called or (head(node) in survey.defined and not survey.on_page)
    if primes and is_function and head(node) + primes not in survey.defined:
        meaning.doubt(f"${spelled(node)}$ is read as a symbol of its own, not as a derivative")
    template = f"{{{name.template}}}" if primes and "^" in name.template else name.template
    return raised(meaning, node, Sym(template + primes, name.indices), name.power)


def _variable_and_value(meaning: Meaning, bound: Node) -> tuple[Sym | None, Term]:
    if bound.kind == "chain" and bound.ops == ("=",):
        variable = meaning.value(bound.parts[0])
        if not isinstance(variable, Sym) or variable.indices:
            raise not_understood(bound)
        return variable, meaning.value(bound.parts[1])
    return None, meaning.value(bound)


def _evaluated(meaning: Meaning, node: Node) -> Term:
    """[F(x)]_a^b, or F(x)|_{x=a}."""
    base, below, above = node.parts
    body = meaning.value(base.parts[0])
    (variable, low), (other, high) = (
        _variable_and_value(meaning, bound) for bound in (below, above or below)
    )
    if not (variable := variable or other):
        candidates = sorted(free_symbols(body) - free_symbols(low) - free_symbols(high), key=sort_key)
        candidates = [var for var in candidates if var.name in meaning.survey.variables] or candidates
        if len(candidates) > 1 and Sym("x") in candidates:
            meaning.doubt(f"the bounds of ${spelled(node)}$ are read as values of $x$")
            candidates = [Sym("x")]
        if len(candidates) != 1:
            raise not_understood(node)
        variable = candidates[0]
    return sub(At(variable, high, body), At(variable, low, body)) if above else At(variable, low, body)


def expectation(meaning: Meaning, body: Term, law: Node) -> Term:
    """An expectation is an atom if its law hides a variable, or if it holds one under another law."""
    text = spelled(law) if law else ""
    is_nested = any(isinstance(part, Expect) and part.law != text for part in subterms(body))
    return (
        moment_atom(meaning, r"\mathbb{E}", law, [body])
        if meaning.moving(law) or is_nested
        else Expect(body, text)
    )


def moment_atom(meaning: Meaning, sign: str, law: Node, args: list[Term]) -> Term:
    name = f"{sign}_{{{spelled(law)}}}" if law else sign
    meaning.doubt(f"${name}$ depends on its law in a way that is not understood")
    return Call(f"{name}[#1{',#2' * len(args[1:])}]", (*args, *map(Sym, meaning.moving(law))))


def _is_held(meaning: Meaning, below: Node, derivative: Derivative) -> bool:
    """In (∂P/∂V)_T, the T is held constant anyway if P is defined by a formula and T is not."""
    defined, body = meaning.survey.defined, derivative.body
    is_held = all(name not in defined and not meaning.survey.is_index(name) for name in letters(below))
    return is_held and isinstance(body, Sym) and body.name in defined


def entry(meaning: Meaning, node: Node, matrix: Term) -> Term:
    below = node.parts[1]
    if isinstance(matrix, Derivative) and not meaning.survey.on_page and _is_held(meaning, below, matrix):
        return matrix
    if below.text == "+":
        return fn("max", matrix, ZERO)
    parts = subscript_parts(below)
    if below.kind == "number" and len(below.text) == 2:
        parts = tuple(below._replace(text=digit) for digit in below.text)
    is_index = all(
        part.kind in ("number", "sum") or meaning.survey.is_index(core(part.text)) for part in parts
    )
    if len(parts) > 2 or not is_index:
        raise not_understood(node)
    row, column = (*map(meaning.index, parts), ONE)[:2]
    return Entry(matrix, row, column)


def scripted(meaning: Meaning, node: Node) -> Term:
    """Scripts on anything but a letter."""
    base, below, above = node.parts
    if base.text == "{|" or (
        base.text == "[]" and below and above and not is_transposing(above) and _are_bounds(below, above)
    ):
        return _evaluated(meaning, node)
    if base.kind == "number" and below:
        if not (constant := _constant(meaning, node)):
            raise not_understood(node)
        term = constant
    elif base.text == r"\lVert\rVert" and below.text in _NORMS and below.kind != "product":
        term = drafts.norm(meaning.value(base.parts[0]), _NORMS[below.text])
    elif base.text == r"\langle\rangle" and below and base.parts[0].kind != "list":
        term = expectation(meaning, meaning.value(base.parts[0]), below)
    elif base.kind == "sign" or (below and base.text not in ("()", "[]", "{}")):
        raise not_understood(node)
    else:
        term = entry(meaning, node, meaning.value(base)) if below else meaning.value(base)
    return with_superscript(meaning, node, term)


def _are_bounds(below: Node, above: Node) -> bool:
    """[A]_{ij}^2 is the square of an entry."""
    return len(factors(below)) == 1 or below.kind != "product" or not set("ijk").intersection(letters(below))


def with_superscript(meaning: Meaning, node: Node, term: Term) -> Term:
    """Apply the primes and the superscript of `node`, a bracket or the like, to its meaning `term`."""
    if node.kind != "script":
        return term
    if node.text:
        inside = letters(unbraced(node.parts[0]))
        has_call = any(isinstance(part, Call) for part in subterms(term))
        is_matrix = meaning.survey.primes_transpose or any(_is_array(meaning, name) for name in inside)
        if node.text != "'" or has_call or not is_matrix:
            return _differentiated(meaning, node, term)
        term = fn("transpose", term)
    return raised(meaning, node, term, node.parts[2])


def _differentiated(meaning: Meaning, node: Node, term: Term) -> Term:
    """(x² + 1)' is a derivative if the bracket has just one letter, and that is a usual variable."""
    variables = sorted(free_symbols(term), key=sort_key)
    if len(variables) != 1 or variables[0].name not in "xtz" or node.parts[2]:
        raise not_understood(node)
    for _ in node.text:
        term = Derivative(term, variables[0])
    return term
