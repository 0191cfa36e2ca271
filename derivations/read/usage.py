"""What the look of a node says of its use: whether it is a function's name, an index or a transpose."""

from derivations.read.templates import spelled
from derivations.read.tex import vocabulary as words
from derivations.read.tex.syntax import Node, core, factors, is_capital, is_word, items, letters, scripts

ORDERS = {"<", ">", r"\le", r"\ge"}
_USUAL_FUNCTIONS = frozenset("fghFGP") | words.commands("phi varphi psi Phi Psi ell Gamma")
REAL_SPACES = {r"\mathbb{R}", "R", r"\mathbf{R}", r"\mathrm{R}", r"\mathcal{R}"}
TRANSPOSE_MARKS = (r"\top", "T", r"\mathrm{T}", r"\mathbf{T}", r"\mathcal{T}", r"\mathrm{t}")


def head(node: Node) -> str:
    """`x` for the letter alone, and `x_` for it with any subscript. Empty if `node` is no letter."""
    base, below, _ = scripts(node)
    return base.text + "_" * bool(below) if base.kind == "letter" else ""


def small_head(node: Node) -> str:
    """The head of a lower-case letter that has no superscript."""
    return "" if scripts(node)[2] or is_capital(head(node)) else head(node)


def dummy_name(node: Node) -> str:
    """As the variable of a sum or an integral, x_i is a symbol of its own."""
    base, below, _ = scripts(node)
    primes = node.text if node.kind == "script" else ""
    return (f"{base.text}_{{{spelled(below)}}}" if below else base.text) + primes


def bare_word(name: str) -> str:
    r"""The `log` of `\mathrm{log}`."""
    return name.removeprefix(r"\mathrm{").removesuffix("}")


def said(op: str) -> str:
    """The words between two items of a list, in lower case, or else the sign there."""
    return op[len(r"\text{") : -1].strip(" ,.").lower() if op.startswith(r"\text{") else op


def is_usual_function(name: str) -> bool:
    return is_word(name) or r"\mathcal" in name or core(name) in _USUAL_FUNCTIONS


def is_simple(argument: Node) -> bool:
    """One symbol, number or call. No one puts brackets around that to multiply by it."""
    base, _, above = scripts(argument)
    if argument.kind == "product":
        first, *rest = argument.parts
        is_call = len(rest) == 1 and argument.ops == ("",) and bool(head(first)) and rest[0].text == "()"
        return is_call and (is_simple(rest[0].parts[0]) or rest[0].parts[0].kind == "list")
    return base.kind in ("letter", "number", "sign") and (not above or above.kind in ("sign", "group"))


def is_transposing(above: Node) -> bool:
    return above.text in TRANSPOSE_MARKS


def upper_index(above: Node) -> Node | None:
    """The i of x^{(i)} or x^{[i]}."""
    return above.parts[0] if above.kind == "group" and above.text in ("()", "[]") else None


def is_power(above: Node) -> bool:
    """Not the (i) of f^{(i)}(x), the * of V^*(s) or the π of V^π(s)."""
    return bool(above) and not upper_index(above) and above.text not in ("*", r"\star", r"\pi")


def has_counter(node: Node) -> bool:
    """A raised k or k + 1."""
    above = scripts(node)[2]
    return above.kind in ("letter", "sum") and not is_transposing(above) and bool(letters(above))


def subscript_parts(below: Node) -> tuple[Node, ...]:
    parts = items(below)
    return parts if len(parts) > 1 else factors(below)


def value_letters(node: Node) -> list[str]:
    """The letters outside subscripts."""
    if node.kind == "letter":
        return [node.text]
    parts = node.parts[::2] if node.kind == "script" else node.parts
    return [letter for part in parts for letter in value_letters(part)]


def drawn_letters(node: Node) -> set[str]:
    """The x of a product such as E_{x∼q}[f(x)] or E_{q(x)}[f(x)], which the average binds."""
    found: set[str] = set()
    for factor in node.parts if node.kind == "product" else ():
        sign, law, _ = scripts(factor)
        if law.ops[:1] == (r"\sim",):
            found.update(letters(law.parts[0]))
        elif law.kind == "product" and law.parts[-1].text == "()" and core(sign.text) in ("E", "Var", "Cov"):
            found.update(letters(items(law.parts[-1].parts[0])[0]))
    return found


def free_letters(node: Node, without: Node | None = None) -> set[str]:
    """The letters that occur outside every integral over them, and every sum that has them below its sign."""
    # A sum whose body was made longer is a new node, in the place of the old one.
    if without and node.kind == without.kind and (node.start, node.end) == (without.start, without.end):
        return set()
    if node.kind == "letter":
        return {node.text}
    if node.text.startswith("'") and head(node) and not any(node.parts[1:]):
        return {node.parts[0].text + node.text}
    found = set[str]().union(*(free_letters(part, without) for part in node.parts))
    if node.kind != "operator":
        return found - drawn_letters(node)
    binding = node.parts[3:] if node.text in words.INTEGRALS else node.parts[:1]
    return found.difference(*map(free_letters, binding))
