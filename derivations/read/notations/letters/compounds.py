"""Letters side by side that may be one name: TP, and the δF of a variation."""

from derivations.read import hooks
from derivations.read.hooks import Taken
from derivations.read.interpreter import Reader
from derivations.read.notations.letters.variables import prefixed
from derivations.read.registry import FALLBACK, PARTICULAR
from derivations.read.survey import Survey
from derivations.read.tex.syntax import Node, factors, is_word, letters, scripts
from derivations.read.tex.units import is_unit
from derivations.read.usage import bare_word, head
from derivations.terms.claim import Option, Weight
from derivations.terms.nodes import Sym

_CAPITALS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_COUNTS = {"TP", "FP", "TN", "FN", "TPR", "FPR", "TNR", "FNR", "PPV", "NPV"}
_OF_FINANCE = {"FV", "EAR", "APR", "IRR", "WACC", "GDP", "CPI", "MPC", "MPS", "DWL"}
_OF_FIRMS = {"MRS", "MRTS", "MPL", "MPK", "MC", "MR", "TC", "TR", "ATC", "AVC", "AFC"}
_CUSTOMARY = {"SE", "SD", "IQR", "KE", *_COUNTS, *_OF_FINANCE, *_OF_FIRMS}
_NAMES = "abbreviations"


def _run(parts: list[Node] | tuple[Node, ...]) -> str:
    """The bare capitals that come first, with no space between them."""
    run = ""
    for place, part in enumerate(parts):
        if (
            part.kind != "letter"
            or part.text not in _CAPITALS
            or (place and parts[place - 1].end != part.start)
        ):
            break
        run += part.text
    return run


def _runs(reader: Reader) -> tuple[set[str], set[str]]:
    """The runs of several capitals that end a product, and the capitals that also occur in some other way."""
    runs, inside, apart = set[str](), set[int](), set[str]()
    for node in reader.nodes():
        if node.kind == "product":
            for start in range(len(node.parts) - 1):
                if len(run := _run(node.parts[start:])) > 1 and id(node.parts[start]) not in inside:
                    runs.add(run)
                    inside.update(map(id, node.parts[start : start + len(run)]))
        elif node.kind == "letter" and id(node) not in inside:
            apart.add(node.text)
    return runs, apart


@hooks.declaration("=", ":=")
def note_abbreviation(survey: Survey, subject: Node, _relation: str, value: Node) -> None:
    """A customary abbreviation that is given a value is a name, unless its own letters make up that."""
    run = _run(factors(subject))
    if len(run) == len(factors(subject)) and run in _CUSTOMARY and not set(run) <= set(letters(value)):
        survey.marked[_NAMES].update([run] * survey.context.follows_customs)


@hooks.factors(*_CAPITALS)
def abbreviation(reader: Reader, first: Node, rest: list[Node], _gap: str) -> Taken | None:
    """Several runs whose letters never stand apart, and that are not just one product in other orders."""
    if len(run := _run([first, *rest])) < 2:
        return None
    if run in reader.survey.marked.get(_NAMES, ()) and (run in _COUNTS or not reader.survey.has_transpose):
        return Taken(Sym(rf"\mathrm{{{run}}}"), len(run))
    runs, apart = _runs(reader)
    whole = {frozenset(each) for each in runs if apart.isdisjoint(each)}
    is_likely = run in _COUNTS or (frozenset(run) in whole and len(whole) > 2)
    are_counts = run in _COUNTS and len(runs & _COUNTS) > 1
    products = Option("products", f"${run}$ is a product", Weight.NONE if are_counts else Weight.PLAUSIBLE)
    names = Option(
        "names", f"${run}$ is one name", Weight.PLAUSIBLE if is_likely else Weight.NONE, is_wider=True
    )
    if run not in runs or reader.choose("capital pairs", products, names) == "products":
        return None
    return Taken(Sym(rf"\mathrm{{{run}}}"), len(run))


@hooks.factors(precedence=FALLBACK)
def named_operator(reader: Reader, first: Node, rest: list[Node], _gap: str) -> Taken | None:
    """An unknown word in lower case before a letter, as in sinc x, may well be a function."""
    word = bare_word(first.text)
    if not (
        first.kind == "letter" and is_word(first.text) and len(word) > 1 and word.islower() and head(rest[0])
    ):
        return None
    if is_unit(first.text) or first.text in reader.survey.defined | reader.survey.declared:
        return None
    options = (Option(name, f"${first.text}$ is a {name}") for name in ("factor", "function"))
    if reader.choose(f"{word} before a letter", *options) == "factor":
        return None
    return Taken(reader.unknown(first, Sym(first.text)), 1)


@hooks.usage(r"\mathrm{lim}")
def note_increment(survey: Survey, node: Node) -> None:
    if node.kind == "operator" and node.parts[0].kind == "chain" and _is_variation(node.parts[0].parts[0]):
        survey.marked["increment"].add(head(node.parts[0].parts[0].parts[1]))


@hooks.compound(r"\delta", precedence=PARTICULAR)
def increment(reader: Reader, part: Node, following: Node) -> Node | None:
    """The δx that goes to a limit is one symbol."""
    is_one = part.kind == "letter" and head(following) in reader.survey.marked.get("increment", ())
    return prefixed(part, following) if is_one else None


def _is_variation(node: Node) -> bool:
    first, *rest = factors(node)
    return first.text == r"\delta" and bool(rest) and bool(head(rest[0]))


@hooks.compound(r"\delta")
def variation(reader: Reader, part: Node, following: Node) -> Node | None:
    """A δ that always stands before a letter, and before more than one, may be no factor."""
    survey = reader.survey
    if part.kind != "letter" or not head(following) or part.text in survey.defined | survey.declared:
        return None
    nodes = list(reader.nodes())
    pairs = [
        pair
        for node in nodes
        if node.kind == "product"
        for pair in zip(node.parts, node.parts[1:], strict=False)
    ]
    varied = [scripts(second)[0].text for first, second in pairs if first.text == part.text and head(second)]
    if len(varied) < sum(node.text == part.text for node in nodes) or len(set(varied)) < 2:
        return None
    is_derivative = any(node.text == r"\frac" and all(map(_is_variation, node.parts)) for node in nodes)
    factor = Option("factor", r"$\delta$ is a factor", Weight.FAINT if is_derivative else Weight.PLAUSIBLE)
    if reader.choose("delta", factor, Option("variation", r"$\delta$ is a variation")) == "factor":
        return None
    reader.doubt(r"a variation $\delta$ is not understood")
    return prefixed(part, following)
