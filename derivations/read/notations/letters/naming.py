"""The name of a letter with scripts: which of them are indices, which are labels, and which is a power."""

from typing import NamedTuple

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.letters.iterates import ITERATES
from derivations.read.survey import Survey
from derivations.read.templates import Template
from derivations.read.tex.syntax import (
    EMPTY,
    Node,
    factors,
    is_capital,
    is_word,
    items,
    letters,
    scripts,
    walk,
)
from derivations.read.tex.vocabulary import LETTERS
from derivations.read.usage import is_transposing, subscript_parts, upper_index
from derivations.terms.claim import Option, Weight
from derivations.terms.nodes import Term

_WHOLE_FUNCTIONS = {r"\lvert\rvert", r"\lfloor\rfloor", r"\lceil\rceil", r"\mathrm{max}", r"\mathrm{min}"}
_LABELS: tuple[str, ...] = ("new", "old", "opt", "MLE", "MAP", "ML", "out", "net", "tot", "ext")
_LABELS += ("avg", "enc", "eff", "ref", "obs", "est", "rel", "rot", "sys", "rms", "init", "pred", "true")
_LABELLED = "labelled above"


class Name(NamedTuple):
    """`power` and `primes` are what is left of the scripts."""

    template: str
    indices: tuple[Term, ...]
    power: Node
    primes: str


def _digits(node: Node) -> list[Node]:
    is_whole = node.kind == "number" and node.text.isdigit()
    return [node._replace(text=digit) for digit in node.text] if is_whole else [node]


def index_parts(reader: Reader, base: str, below: Node) -> tuple[Node, ...]:
    """Split s_{ij} and B_{12} into two indices, but not x_{12} or x_{2k} of an array with one."""
    parts, indexed = subscript_parts(below), reader.survey.indexed
    if len(items(below)) > 1:
        return parts
    split = tuple(digit for part in parts for digit in _digits(part))
    if (base, len(split)) in indexed and (
        len(parts) > 1 or (base, 1) not in indexed or reader.survey.axes.get(base) == 2
    ):
        return split
    if len(parts) == 2 and parts[0].kind == "number" and (base, 1) in indexed and parts[0].text not in "01":
        return (below,)
    return parts


def _is_function_of_indices(part: Node) -> bool:
    """|s - t|, ⌊n/2⌋, min(i, j), 2^k or i mod n. The (i) of x_{(i)} is a rank, and no index of x."""
    base, below, above = scripts(part)
    is_power = bool(above) and not below and "number" in (base.kind, above.kind)
    return is_power or part.ops == (r"\bmod",) or (part.text in _WHOLE_FUNCTIONS and bool(part.parts))


def _is_index(reader: Reader, part: Node, in_array: bool) -> bool:
    survey = reader.survey

    def counts(letter: str) -> bool:
        is_plain = len(letter) == 1 and letter not in "XYZ" and not reader.context.letters_are_reused
        is_counter = letter in survey.sizes or is_plain
        return letter in reader.bound or survey.is_index(letter) or (in_array and is_counter)

    base, below, above = scripts(part)
    if part.kind == "number":
        return in_array and part.text.isdigit()
    if base.kind == "letter" and not above:
        return counts(base.text) or (bool(below) and base.text in survey.sizes)
    if _is_function_of_indices(part):
        return bool(letters(part)) and all(map(counts, letters(part)))
    is_arithmetic = all(inner.kind not in ("sign", "list", "chain", "infix") for inner in walk(part))
    if part.kind == "sum":
        # On a page, the minus of x_{-i} means "all but".
        return is_arithmetic and (
            len(part.parts) > 1 or (in_array and not (reader.context.follows_customs and letters(part)))
        )
    return part.kind in ("product", "command") and is_arithmetic and all(map(counts, letters(part)))


def is_label(above: Node) -> bool:
    """A superscript such as * or "new", which makes another symbol."""
    if is_transposing(above) or above.text in (r"\infty", r"\mathrm{e}", r"\dagger"):
        return False
    word = "".join(part.text if part.kind == "letter" else "?" for part in factors(above))
    is_marked = any(part.kind == "sign" and part.text != r"\infty" for part in factors(above))
    is_named = above.kind == "letter" and is_word(above.text)
    return is_marked or is_named or word in _LABELS


def _capitals(above: Node) -> str:
    """What a superscript spells, if it is made of plain capitals."""
    word = "".join(part.text if part.kind == "letter" else "?" for part in factors(above))
    return word if word.isalpha() and word.isupper() and not is_transposing(above) else ""


@hooks.usage("", "'")
def note_upper_label(survey: Survey, node: Node) -> None:
    """W^{net} and v'^A show that their letters are told apart by superscripts."""
    base, _, above = scripts(node)
    is_worded = len(letters(above)) > 1 and is_label(above) and all(map(str.islower, letters(above)))
    if base.kind == "letter" and (is_worded or (node.text and _capitals(above))):
        survey.marked[_LABELLED].add(base.text)


def _is_capital_label(reader: Reader, base: Node, above: Node) -> bool:
    """The C of W^C, on a letter that bears such labels elsewhere. A size or a counter is an exponent."""
    survey, word = reader.survey, _capitals(above)
    if not word or base.text not in survey.marked.get(_LABELLED, ()) or not reader.context.follows_customs:
        return False
    if base.text in survey.variables or not (survey.sizes | survey.dummies).isdisjoint(word):
        return False
    label = Option("label", f"a capital above ${base.text}$ is a label")
    power = Option("power", f"a capital above ${base.text}$ is an exponent", Weight.REMOTE)
    if reader.choose(f"capitals above {base.text}", label, power) == "power":
        return False
    reader.conditions.append(label.condition)
    return True


def name_of(reader: Reader, node: Node, *, is_function: bool = False) -> Name:
    """The name of a letter with scripts. A function also depends on a Greek subscript, as q_θ does."""
    base, below, above = scripts(node)
    primes = node.text if node.kind == "script" else ""
    survey = reader.survey

    def nested(part: Node) -> Term | None:
        is_parameter = is_function and (part.text in survey.differentiated_by or _is_parameter(part.text))
        if (
            base.text not in survey.labelled
            and part.kind == "letter"
            and (part.text in reader.bound or survey.is_index(part.text) or is_parameter)
        ):
            return reader.value(part)
        return None

    template, text = Template(nested), base.text
    is_plain = True
    if below:
        parts = index_parts(reader, base.text, below)
        in_array = (base.text, len(parts)) in survey.indexed
        kinds = [_is_index(reader, part, in_array) and base.text not in survey.labelled for part in parts]
        if len(parts) > 1 and _is_word(reader, parts, kinds):
            inside, is_plain = "".join(part.text for part in parts), False
        else:
            pairs = zip(parts, kinds, strict=True)
            texts = [
                template.hole(reader.index(part)) if kind else template.part(part) for part, kind in pairs
            ]
            is_tight = all(len(text) == 1 for text in texts)
            inside, is_plain = ("" if is_tight else ",").join(texts), all(kinds)
        text += f"_{{{inside}}}"

    index, label = upper_index(above), ""
    if index and base.text in survey.upper_indexed and base.text != "e":
        is_counted = index.kind in ("letter", "number", "sum") and not is_word(index.text)
        is_counted = is_counted and base.text in survey.upper_counted
        inner = template.hole(reader.index(index)) if is_counted else template.part(index)
        label, above, is_plain = f"^{{{above.text[0]}{inner}{above.text[1]}}}", EMPTY, False
    elif _is_plain_index(reader, base, above, is_function):
        label, above, is_plain = f"^{{{template.hole(reader.index(above))}}}", EMPTY, False
    elif (
        above
        and base.text not in ("e", r"\mathrm{e}")
        and (is_label(above) or _is_capital_label(reader, base, above))
    ):
        count = len(template.args)
        label, above = f"^{{{template.part(above)}}}", EMPTY
        is_plain = is_plain and len(template.args) == count
    name = (base.text if is_plain and not is_function else text) + label
    return Name(name, tuple(template.args), above, primes)


def _is_plain_index(reader: Reader, base: Node, above: Node, is_function: bool) -> bool:
    """The k of y^k in a text that counts samples or layers so, and the π of V^π(s)."""
    if above.text in ("0", "1") and base.text in reader.survey.marked.get(ITERATES, ()):
        return True
    if above.kind not in ("letter", "sum") or is_transposing(above) or is_label(above) or not letters(above):
        return False
    return (base.text in reader.survey.plainly_raised and base.text != "e") or (
        is_function and _is_parameter(above.text)
    )


def _is_parameter(letter: str) -> bool:
    return not is_capital(letter) and (letter in LETTERS or letter.startswith(r"\boldsymbol"))


def _is_word(reader: Reader, parts: tuple[Node, ...], kinds: list[bool]) -> bool:
    """Whether the letters of a subscript spell a word, as in x_{init}."""
    if any(part.kind != "letter" or len(part.text) > 1 or part.text in reader.bound for part in parts):
        return False
    if len(parts) == 2:
        return reader.context.follows_customs and (parts[0].text, parts[1].text) == ("i", "n")
    known = reader.survey.dummies | reader.survey.integers | set("ijkl")
    return not all(kinds) or not known.issuperset(part.text for part in parts)
