"""Entropy, mutual information and the divergence of Kullback and Leibler."""

from collections.abc import Sequence

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.probability.averages import at, calls_of, density, variables_of
from derivations.read.notations.probability.conditioning import conditions, is_plain_list, joint
from derivations.read.notations.probability.events import before_and_after_bar, looks_like_variable
from derivations.read.notations.probability.laws import may_be_continuous, names_a_law
from derivations.read.notations.probability.outcomes import CONTINUOUS
from derivations.read.registry import GENERAL, PARTICULAR
from derivations.read.survey import Survey
from derivations.read.templates import spelled
from derivations.read.tex.syntax import Node, core, factors, items, joined, letters, scripts, walk
from derivations.read.usage import dummy_name, head
from derivations.terms.build import TWO, div, fn, sub
from derivations.terms.claim import Option, Weight
from derivations.terms.fields.probability import Average, Information, Joint
from derivations.terms.nodes import Term

_ENTROPIES = ("H", r"\mathrm{H}", r"\mathbb{H}", r"\mathcal{H}", "h", r"\mathrm{h}")
_INFORMATIONS = ("I", r"\mathrm{I}", r"\mathbb{I}", r"\mathrm{MI}")
_DIVERGENCES = ("D", r"\mathrm{D}", r"\mathbb{D}", r"\mathcal{D}", r"\mathrm{KL}", r"\mathbb{KL}")


@hooks.declaration()
def note_continuous(survey: Survey, subject: Node, relation: str, _other: Node) -> None:
    if "continuous" in relation and looks_like_variable(survey, subject):
        survey.marked[CONTINUOUS].add(scripts(subject)[0].text)


@hooks.words("continuous")
def continuous_variables(reader: Reader, subjects: Sequence[Node], _phrase: str) -> None:
    """A counterexample is a table of outcomes, which no continuous variable has."""
    for node in subjects:
        if looks_like_variable(reader.survey, node) and head(node) not in reader.survey.called:
            reader.doubt(f"it is not used that ${spelled(node)}$ is continuous")


def _in_unit(reader: Reader, term: Term) -> Term:
    nats = Option("nats", "information is measured in nats")
    bits = Option("bits", "information is measured in bits", Weight.REMOTE)
    has_two = any(node.text == "2" or node.text == "1" for tree in reader.trees for node in walk(tree))
    is_bits = has_two and reader.choose("unit of information", nats, bits) == "bits"
    return div(term, fn("log", TWO)) if is_bits else term


def _are_variables(reader: Reader, node: Node) -> bool:
    """Whether each item is a function of random variables."""
    return is_plain_list(node) and all(
        item.kind != "chain" and any(looks_like_variable(reader.survey, part) for part in walk(item))
        for item in items(node)
    )


def _is_density(reader: Reader, law: Node) -> bool:
    name = head(factors(law)[0])
    is_named = name in (r"\mathcal{N}", r"\pi", r"\pi_") and len(factors(law)) == 2
    return (
        is_named
        or names_a_law(law)
        or name in reader.survey.marked["density"]
        or core(name) in ("p", "q", "P", "Q")
    )


def _by_density(reader: Reader, law: Node) -> Node:
    """The law P has the density p, where only that is called."""
    small = law._replace(text=law.text.lower())
    return small if law.text in ("P", "Q") and not calls_of(reader, law) and calls_of(reader, small) else law


def _between(reader: Reader, kind: str, first: Node, second: Node) -> Term | None:
    """An average over the variables that either law names, or that the text calls both with."""
    bare = {core(head(law)) for law in (first, second) if head(law)}
    if reader.context.letters_are_reused and not bare <= {"p", "q"}:
        return None  # which densities the laws P and Q have differs from one formula to the next
    first, second = _by_density(reader, first), _by_density(reader, second)
    variables = variables_of(first) or variables_of(second)
    if not variables:
        laws = first, second
        named = (call for law in laws if head(law) for call in calls_of(reader, law))
        options = {tuple(map(dummy_name, own)): own for own in map(variables_of, named) if own}
        unused = next(name for name in "xyzuvw" if name not in (*letters(first), *letters(second)))
        variables = next(iter(options.values()), (Node("letter", unused),))
        if not options and not reader.survey.marked["density"].issuperset(filter(None, map(head, laws))):
            reader.doubt(f"${spelled(first)}$ is read as a law, and not as a number")
        if len(options) > 1:
            reader.doubt(f"${spelled(first)}$ is read as a law of ${', '.join(map(spelled, variables))}$")
    calls = at(reader, first, variables), at(reader, second, variables)
    if not all(calls):
        return None
    with reader.binding(variables) as bound:
        return _in_unit(reader, Average(kind, tuple(bound), *(density(reader, call) for call in calls)))


@hooks.call(*_ENTROPIES, precedence=PARTICULAR)
def entropy(reader: Reader, letter: Node, argument: Node) -> Term | None:
    own, given = before_and_after_bar(argument)
    is_differential = core(head(letter)) == "h"
    if not names_a_law(items(own)[0]) and _are_variables(reader, own) and (not given or is_plain_list(given)):
        is_continuous = may_be_continuous(reader.survey, own)
        is_outside_means = is_continuous and not reader.survey.has_moments
        if is_differential and not is_outside_means and not _has_differential_entropy(reader):
            return None
        within, variables = conditions(reader, given)
        kind = "h" if is_differential or is_continuous else "H"
        return _in_unit(reader, Information(kind, (joint(reader, [own]),), within, Joint(variables)))
    laws = items(argument)
    if (
        (is_differential and not names_a_law(laws[0]))
        or len(laws) > 2
        or not all(_is_density(reader, law) for law in laws)
    ):
        return None
    is_number = any(head(law) and not _is_called(reader, law) for law in laws)
    return None if is_number else _between(reader, "H", laws[0], laws[-1])


def _is_called(reader: Reader, name: Node) -> bool:
    """H(p) is also the entropy of a coin whose chance is the number p."""
    survey = reader.survey
    is_compared = not survey.letters.isdisjoint((r"\mathrm{KL}", "D"))
    return is_compared or head(name) in survey.marked["density"] or head(name) in survey.called


def _has_differential_entropy(reader: Reader) -> bool:
    """h(X) is any function of X, unless the text has h(X | Y) or I(X; Y)."""
    return any(
        core(head(letter)) in "hI" and head(letter) and not {"|", ";"}.isdisjoint(bracket.parts[0].ops)
        for tree in reader.trees
        for node in walk(tree)
        for letter, bracket in zip(node.parts, node.parts[1:], strict=False)
        if bracket.text == "()" and node.kind == "product"
    )


@hooks.call(*_INFORMATIONS, precedence=PARTICULAR)
def mutual_information(reader: Reader, _letter: Node, argument: Node) -> Term | None:
    own, given = before_and_after_bar(argument)
    sign = "," if own.ops == (",",) else ";"
    if own.kind != "list" or own.ops.count(sign) != 1 or (given and not is_plain_list(given)):
        return None
    cut = own.ops.index(sign) + 1
    sides = (
        joined("list", own.parts[:cut], own.ops[: cut - 1]),
        joined("list", own.parts[cut:], own.ops[cut:]),
    )
    if not all(_are_variables(reader, side) for side in sides):
        return None
    within, variables = conditions(reader, given)
    first, second = (joint(reader, [side]) for side in sides)
    if not reader.survey.called.keys() & {"h", r"\mathrm{h}"}:
        return _in_unit(reader, Information("I", (first, second), within, Joint(variables)))
    if not _has_differential_entropy(reader):
        return None
    before = Information("h", (first,), within, Joint(variables))
    return _in_unit(reader, sub(before, before.but(given=Joint(variables + second.members))))


@hooks.call(*_DIVERGENCES, *(name + "_" for name in _DIVERGENCES), precedence=PARTICULAR)
def divergence(reader: Reader, letter: Node, argument: Node) -> Term | None:
    base, below, _ = scripts(letter)
    label = "".join(map(core, letters(below)))
    is_named = "KL" in (core(base.text), label)
    if label not in ("", "KL") or not (argument.ops == (r"\|",) or (is_named and argument.ops == (",",))):
        return None
    return _between(reader, "KL", *argument.parts)


@hooks.call(*_ENTROPIES[:4], *_INFORMATIONS, precedence=GENERAL)
def unread_information(reader: Reader, letter: Node, argument: Node) -> None:
    """An arbitrary function is no counterexample to a claim about H(X_1, …, X_n)."""
    if any(looks_like_variable(reader.survey, part) for part in walk(argument)):
        reader.doubt(f"${spelled(letter)}({spelled(argument)})$ is read as an unknown function")


@hooks.usage("()", "[]")
def note_compared(survey: Survey, node: Node) -> None:
    """The p of KL(p ‖ q) stands for a law, as does a declared density wherever it stands alone."""
    if node.kind == "group" and node.parts[0].ops == (r"\|",):
        survey.marked["law"].update(map(head, node.parts[0].parts))
