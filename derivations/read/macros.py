r"""The smallest pieces of LaTeX, and the expansion of \newcommand and its kin."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from derivations.errors import LatexError, UnsupportedError
from derivations.read.packages import OVERLOADED, Forms

MAX_EXPANSION = 100_000
"""How many pieces the macros of one formula may produce."""

Piece = tuple[str, int, int]
"""A command or a character, with its start and end in the source."""

_PIECE = re.compile(
    r"\\[A-Za-z]+|\\\\(?:\*?\[[-\d. ]+[a-z]{2}\])?|\\.|\s+"
    r"|\d{1,3}(?:,\d{3})*,0\d\d(?:,\d{3})*(?!\d)|\d+(?:\.\d+)?|:\s*=|=:|<=|>=|\.\.\.|%[^\n]*|#\d|.",
    re.DOTALL | re.ASCII,
)
_DEFINITION = re.compile(
    r"(?<!\\)%[^\n]*"
    r"|\\(?P<kind>(?:re)?newcommand|providecommand|DeclareRobustCommand|DeclareMathOperator"
    r"|DeclarePairedDelimiterX?|(?:New|Renew|Provide|Declare)DocumentCommand"
    r"|[gex]?def|let)(?![A-Za-z])\*?\s*"
    r"(?:\{\s*(?P<braced>\\[A-Za-z]+)\s*\}|(?P<bare>\\[A-Za-z]+))\s*"
    r"(?:\[(?P<arity>\d)\]\s*(?:\[(?P<default>[^\]]*)\])?|(?P<parameters>(?:#\d)+)|=)?\s*"
)
_BRACE = re.compile(r"\\.|%[^\n]*|[{}]", re.DOTALL)
_SINGLE = re.compile(r"\\[A-Za-z]+|\\?\S")
_SIGNATURE = re.compile(r"\s*(?:O\{(?P<default>[^{}]*)\})?(?P<plain>[m\s]*)")
_LONGEST_BODY = 5_000


class Macro(NamedTuple):
    """With a `default`, the first of the `arity` arguments is optional."""

    body: str
    arity: int = 0
    default: str | None = None


# What packages such as physics define. A text's own definition wins.
_PACKAGED = {
    r"\abs": Macro(r"\left| #1 \right|", 1),
    r"\norm": Macro(r"\left\| #1 \right\|", 1),
}


def _group_at(text: str, start: int) -> tuple[str, int]:
    """The braced group or single command at `start`, and where it ends."""
    if not text.startswith("{", start):
        single = _SINGLE.match(text, start)
        return (single[0], single.end()) if single else ("", start)
    depth = 0
    for brace in _BRACE.finditer(text, start, start + _LONGEST_BODY):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if not depth:
            return text[start + 1 : brace.start()], brace.end()
    return "", start


def _next_group(text: str, at: int) -> tuple[str, int]:
    return _group_at(text, at + len(text[at : at + 80]) - len(text[at : at + 80].lstrip()))


def _paired(left: str, right: str, inside: str, arity: int) -> Macro:
    """An optional first argument, the size of the brackets, comes before those of `inside`."""
    inside = re.sub(r"#(\d)", lambda slot: f"#{int(slot[1]) + 1}", inside)
    return Macro(rf"\left{left or '.'} {inside} \right{right or '.'} ", arity + 1, "")


def _defined(found: re.Match[str], text: str) -> Macro | None:
    kind = found["kind"]
    body, end = _group_at(text, found.end())
    if not (text.startswith("{", found.end()) or (body.startswith("\\") and not kind.endswith("def"))):
        return None
    if kind == "DeclareMathOperator":
        return Macro(rf"\operatorname{{{body}}}")
    if kind.startswith("DeclarePairedDelimiter"):
        right, end = _next_group(text, end)
        inside = _next_group(text, end)[0] if kind.endswith("X") else "#1"
        return _paired(body, right, inside, int(found["arity"] or 1))
    if kind.endswith("DocumentCommand"):
        signature = _SIGNATURE.fullmatch(body)
        body, _ = _next_group(text, end)
        default = signature["default"] if signature else None
        return (
            Macro(body, signature["plain"].count("m") + (default is not None), default) if signature else None
        )
    arity = int(found["arity"] or len(found["parameters"] or "") // 2)
    return Macro(body, arity, found["default"]) if end > found.end() else None


def find_macros(text: str) -> dict[str, Macro]:
    r"""The macros that `text` defines.

    >>> find_macros(r"\newcommand{\norm}[1]{\|#1\|}")
    {'\\norm': Macro(body='\\|#1\\|', arity=1, default=None)}
    """
    macros: dict[str, Macro] = {}
    aliases: dict[str, list[str]] = {}
    for found in _DEFINITION.finditer(text):
        name, kind = found["braced"] or found["bare"], found["kind"]
        if not kind or name in (r"\left", r"\right") or (kind == "providecommand" and name in macros):
            continue
        if not (macro := _defined(found, text)):
            continue
        # What \let has saved keeps the old meaning.
        macros |= dict.fromkeys(aliases.pop(name, ()), Macro(rf"\noexpand{name}"))
        if kind == "let" and macro.body not in macros:
            aliases.setdefault(macro.body, []).append(name)
        macros[name] = macros.get(macro.body, macro) if kind == "let" else macro
    return macros


def pieces(text: str) -> list[Piece]:
    return [(found[0], found.start(), found.end()) for found in _PIECE.finditer(text) if found[0][0] != "%"]


def skip_blanks(stack: list[Piece]) -> str:
    """The next piece that is not white space, left on the stack."""
    while stack and stack[-1][0].isspace():
        stack.pop()
    return stack[-1][0] if stack else ""


def take_until(stack: list[Piece], closer: str, text: str) -> tuple[list[Piece], int]:
    """Pop an opening bracket and all up to its `closer`. Return what is between them, and the end."""
    opener, depth = stack.pop(), 0
    taken: list[Piece] = []
    while stack:
        piece = stack.pop()
        if piece[0] == closer and not depth:
            return taken, piece[2]
        depth += (piece[0] == "{") - (piece[0] == "}")
        if closer == ")":
            depth += (piece[0] == "(") - (piece[0] == ")")
        taken.append(piece)
    raise LatexError(f"this {opener[0]} is never closed", text, opener[1])


def take_argument(stack: list[Piece], command: Piece, text: str) -> tuple[list[Piece], int]:
    """Pop the argument of `command`. Return it without its braces, and its end."""
    following = skip_blanks(stack)
    if following in ("", "}"):
        raise LatexError(f"{command[0]} needs an argument", text, command[1])
    if following == "{":
        return take_until(stack, "}", text)
    word, start, end = stack.pop()
    if word[0].isdigit() and len(word) > 1:
        stack.append((word[1:], start + 1, end))
        word, end = word[0], start + 1
    return [(word, start, end)], end


def _filled(body: str, arguments: list[list[Piece]], start: int, end: int) -> list[Piece]:
    slots = {f"#{place}": argument for place, argument in enumerate(arguments, 1)}
    return [piece for word, _, _ in pieces(body) for piece in slots.get(word, [(word, start, end)])]


def _overloaded(call: Piece, forms: Forms, stack: list[Piece], text: str) -> list[Piece]:
    """Take as many arguments as some form of the command has."""
    name, start, end = call
    arguments, taken = [], ""
    if any(forms) and skip_blanks(stack) == "*":
        stack.pop()
    while (opener := skip_blanks(stack)) and len(opener) == 1:
        if not (form := next((form for form in forms if form.startswith(taken + opener)), None)):
            break
        taken = form[: len(taken) + 2]
        argument, end = take_until(stack, taken[-1], text)
        arguments.append(argument)
    if taken in forms:
        return _filled(forms[taken], arguments, start, end)
    raise UnsupportedError(f"{name} is not defined, and its arguments are not those of a known package")


def _expansion(call: Piece, macro: Macro, stack: list[Piece], text: str) -> list[Piece]:
    _, start, end = call
    arguments = []
    if macro.arity and skip_blanks(stack) == "*":
        stack.pop()
    if macro.default is not None and skip_blanks(stack) == "[":
        optional, end = take_until(stack, "]", text)
        arguments.append(optional)
    elif macro.default is not None:
        arguments.append([(word, start, end) for word, _, _ in pieces(macro.default)])
    while len(arguments) < macro.arity:
        argument, end = take_argument(stack, call, text)
        arguments.append(argument)
    return _filled(macro.body, arguments, start, end)


def expand(text: str, macros: Mapping[str, Macro]) -> list[Piece]:
    """The pieces of `text`. Those that a macro produces have the position of its call."""
    stack, expanded, produced = pieces(text)[::-1], [], 0
    while stack:
        piece = stack.pop()
        if macro := macros.get(piece[0]) or _PACKAGED.get(piece[0]):
            expansion = _expansion(piece, macro, stack, text)
        elif piece[0] in OVERLOADED:
            expansion = _overloaded(piece, OVERLOADED[piece[0]], stack, text)
        else:
            expanded.append(stack.pop() if piece[0] == r"\noexpand" and stack else piece)
            continue
        produced += len(expansion) + 1
        if produced > MAX_EXPANSION:
            raise UnsupportedError(f"the macro {piece[0]} expands to more than {MAX_EXPANSION:,} tokens")
        stack += reversed(expansion)
    return expanded
