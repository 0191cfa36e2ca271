"""Properties of a function in words: convex, L-smooth, increasing."""

import re
from collections.abc import Sequence

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.statements.descriptions import described
from derivations.read.survey import Survey
from derivations.read.templates import not_understood
from derivations.read.tex.syntax import Node, scripts
from derivations.read.usage import head, said
from derivations.terms.build import TRUE, all_of
from derivations.terms.fields import bounds as words
from derivations.terms.nodes import Call, ForAll, Sort, Sym, Term

_PLAIN = {name: name for name in (words.CONVEX, words.CONCAVE, *words.MONOTONE)}
_WEAKENED = {
    "strictly convex": words.CONVEX,
    "strictly concave": words.CONCAVE,
    "increasing": "nondecreasing",
    "decreasing": "nonincreasing",
}
_WITH_A_CONSTANT = re.compile(r"-\s*(smooth|lipschitz|strongly[ -]convex)(.*)")
_NAMES = {name.lower(): name for name in words.WITH_A_CONSTANT}


def _said_of(reader: Reader, subject: Node, name: str, *constants: Term) -> Term:
    base, below, above = scripts(subject)
    if base.kind != "letter" or above or (below and below.kind != "letter") or subject.text.startswith("'"):
        raise not_understood(subject)
    point = Sym(f"x_{{{base.text},0}}", (), None, Sort.FUNCTION)
    if not below:
        return words.OfFunction(name, (Call(f"{base.text}(#1)", (point,)), *constants))
    index = Sym(below.text)
    member = Call(f"{base.text}_{{#1}}(#2)", (index, point))
    return ForAll((index,), TRUE, words.OfFunction(name, (member, *constants)))


@hooks.words(*_PLAIN, *_WEAKENED)
def shape_in_words(reader: Reader, subjects: Sequence[Node], phrase: str) -> Term:
    if phrase.startswith("strictly con"):
        reader.doubt(f'"{phrase}" is read as "{_WEAKENED[phrase]}"')
    return all_of(*(_said_of(reader, node, (_PLAIN | _WEAKENED)[phrase]) for node in subjects))


@hooks.clause()
def with_constants(reader: Reader, parts: list[Node], ops: list[str]) -> hooks.Taken | None:
    """f is convex and L-smooth."""
    ends = [place for place, op in enumerate(ops[:3]) if _WITH_A_CONSTANT.match(said(op))]
    if not ends or "," in ops[: ends[0]]:
        return None
    subject, between = parts[0], [said(op) for op in ops[: ends[0]]]
    constants = {place: parts[place] for place in ends}
    if not ends[0]:
        if subject.kind != "product" or len(subject.parts) != 2:
            return None
        subject, constants[0] = subject.parts
    found = []
    for place, constant in constants.items():
        if phrase := _WITH_A_CONSTANT.match(said(ops[place])):
            found.append(
                _said_of(reader, subject, _NAMES[phrase[1].replace("-", " ")], reader.value(constant))
            )
            between.append(phrase[2])
    return hooks.Taken(all_of(*found, described(reader, [subject], " ".join(between))), ends[-1] + 1)


@hooks.declaration()
def note_described(survey: Survey, subject: Node, relation: str, _other: Node) -> None:
    if relation.removeprefix("is ").strip() in (words.CONVEX, words.CONCAVE) and head(subject).islower():
        survey.functions.add(head(subject))
