"""Scripts that are no expression: primes, the dots of ȳ_{i·}, the colon of A_{:,j}, the >0 of ℝ_{>0}."""

from derivations.read.tex.syntax import Node, joined
from derivations.read.tex.tokens import Token, is_letter
from derivations.read.tex.vocabulary import RELATIONS

DOT = r"\cdot"
_DOTS = {".": [DOT], DOT: [DOT], ":": [DOT], r"\ldots": [DOT] * 3}


def _node(kind: str, text: str, token: Token) -> Node:
    return Node(kind, text, (), (), token.start, token.end)


def _dotted(tokens: list[Token]) -> Node | None:
    words = [token.text for token in tokens]
    if not all(word in _DOTS or word == "," or is_letter(word) or word.isdigit() for word in words):
        return None
    # Between two letters, a colon is a range and an ellipsis a list.
    inner_dots = {DOT, "."}.intersection(words) and not any(word.isdigit() for word in words)
    if not inner_dots and words[0] not in _DOTS and words[-1] not in _DOTS:
        return None
    parts = []
    for token in tokens:
        if token.text in _DOTS:
            parts += [_node("sign", dot, token) for dot in _DOTS[token.text]]
        elif token.text != ",":
            parts.append(_node("number" if token.text.isdigit() else "letter", token.text, token))
    return joined("product", parts, [""] * (len(parts) - 1))


def marks(tokens: list[Token]) -> Node | None:
    words = [token.text for token in tokens]
    if set(words) == {"'"}:
        return joined("product", [_node("sign", r"\prime", token) for token in tokens], [""] * len(words[1:]))
    if words == [r"\|"]:
        return _node("sign", r"\parallel", tokens[0])
    if len(words) == 2 and (words[0] in RELATIONS or {"+", "-", "*"}.issuperset(words)):
        return _node("sign", (" " if words[1][0].isalpha() else "").join(words), tokens[0])
    return _dotted(tokens)
