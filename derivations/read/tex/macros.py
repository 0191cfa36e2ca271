r"""The smallest pieces of LaTeX, and the expansion of \newcommand and its kin."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from derivations.errors import LatexError, UnsupportedError
from derivations.read.tex.macro_syntax import Definition, definitions_in, unbraced
from derivations.read.tex.overlays import SHOWN, SLIDES, STYLES, Frame
from derivations.read.tex.packages import BY_CONTENT, OVERLOADED, PENALTIES, STRIKING, Forms
from derivations.read.tex.vocabulary import RELATIONS, SYNONYMS

MAX_EXPANSION = 100_000
"""How many pieces the macros of one formula may produce."""

Piece = tuple[str, int, int]
"""A command or a character, with its start and end in the source."""

_PIECE = re.compile(
    r"\\[A-Za-z]+|\\\\(?:\*?\[[-\d. ]+[a-z]{2}\])?|\\.|\s+"
    r"|\d{1,3}(?:,\d{3})*,0\d\d(?:,\d{3})*(?!\d)|\d+(?:\.\d+)?|:\s*=|=:|<=|>=|\.\.\.|%[^\n]*|#\d|.",
    re.DOTALL | re.ASCII,
)
_PARAMETERS = re.compile(r"\[(?P<arity>\d)\]\s*(?:\[(?P<default>[^\]]*)\])?|(?P<plain>(?:#\d)*)")
_SIGNATURE = re.compile(r"\s*(?P<star>s)?\s*(?P<optional>o|O\{(?P<default>[^{}]*)\})?(?P<plain>[m\s]*)")
_CONDITIONAL = re.compile(r"\\If(?P<negated>No)?(?:Value|Boolean)(?P<branches>TF|T|F)")
_LONGEST_BODY = 5_000


class Macro(NamedTuple):
    """With a `default`, the first of the `arity` arguments is optional. With `star`, #1 is a star."""

    body: str
    arity: int = 0
    default: str | None = None
    star: bool = False


# What packages such as physics define. A text's own definition wins.
_PACKAGED = {
    r"\abs": Macro(r"\left| #1 \right|", 1),
    r"\norm": Macro(r"\left\| #1 \right\|", 1),
}


def _paired(left: str, right: str, inside: str, arity: int) -> Macro:
    """An optional first argument, the size of the brackets, comes before those of `inside`."""
    inside = re.sub(r"#(\d)", lambda slot: f"#{int(slot[1]) + 1}", inside)
    return Macro(rf"\left{left or '.'} {inside} \right{right or '.'} ", arity + 1, "")


def _with_signature(written: str, body: str) -> Macro | None:
    if not (signature := _SIGNATURE.fullmatch(written)):
        return None
    default = (signature["default"] or "") if signature["optional"] else None
    return Macro(
        body, signature["plain"].count("m") + (default is not None), default, bool(signature["star"])
    )


def _defined(definition: Definition) -> Macro | None:
    """None if it is too long, or of a kind that is not expanded, such as one with delimited parameters."""
    keyword, (body, *others) = definition.keyword, map(unbraced, definition.groups)
    if not definition.groups[0].startswith(("{", "\\")) or max(map(len, definition.groups)) > _LONGEST_BODY:
        return None
    if keyword == "DeclareMathOperator":
        return Macro(rf"\operatorname{{{body}}}")
    if keyword.endswith("DocumentCommand"):
        return _with_signature(body, others[0])
    if not (parameters := _PARAMETERS.fullmatch(definition.parameters)):
        return None
    if keyword.startswith("DeclarePairedDelimiter"):
        inside = others[1] if keyword.endswith("X") else "#1"
        return _paired(body, others[0], inside, int(parameters["arity"] or 1))
    return Macro(body, int(parameters["arity"] or parameters["plain"].count("#")), parameters["default"])


def find_macros(text: str) -> dict[str, Macro]:
    r"""The macros that `text` defines.

    >>> find_macros(r"\newcommand{\norm}[1]{\|#1\|}")
    {'\\norm': Macro(body='\\|#1\\|', arity=1, default=None, star=False)}
    """
    macros: dict[str, Macro] = {}
    aliases: dict[str, list[str]] = {}
    for definition in definitions_in(text):
        name, kind = definition.name, definition.keyword
        if name in (r"\left", r"\right") or (kind.lower().startswith("provide") and name in macros):
            continue
        if not (macro := _defined(definition)):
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
    if not taken and [*forms] == ["{}"] and re.fullmatch(r"\\?[A-Za-z]+|\d", skip_blanks(stack)):
        # As in `\ket\psi`.
        argument, end = take_argument(stack, call, text)
        arguments, taken = [argument], "{}"
    if taken in ("{}", "[]{}") and name in BY_CONTENT:
        if body := BY_CONTENT[name]("".join(piece[0] for piece in arguments[-1])):
            return _filled(body, arguments[-1:], start, end)
    if taken in forms:
        return _filled(forms[taken], arguments, start, end)
    raise UnsupportedError(f"{name} is not defined, and its arguments are not those of a known package")


def _expansion(call: Piece, macro: Macro, stack: list[Piece], text: str) -> list[Piece]:
    _, start, end = call
    arguments = []
    star = [stack.pop()] if (macro.arity or macro.star) and skip_blanks(stack) == "*" else []
    if macro.default is not None and skip_blanks(stack) == "[":
        optional, end = take_until(stack, "]", text)
        arguments.append(optional)
    elif macro.default is not None:
        arguments.append([(word, start, end) for word, _, _ in pieces(macro.default)])
    while len(arguments) < macro.arity:
        argument, end = take_argument(stack, call, text)
        arguments.append(argument)
    return _filled(macro.body, [star, *arguments] if macro.star else arguments, start, end)


def _branch(call: Piece, conditional: re.Match[str], stack: list[Piece], text: str) -> list[Piece]:
    """The branch that a test for a star or an optional argument takes. One that was left out is empty."""
    tested, _ = take_argument(stack, call, text)
    branches = {name: take_argument(stack, call, text)[0] for name in conditional["branches"]}
    is_given = any(not piece[0].isspace() for piece in tested)
    return branches.get("T" if is_given != bool(conditional["negated"]) else "F", [])


def _if_then_else(call: Piece, stack: list[Piece], text: str) -> list[Piece]:
    test, then, otherwise = (take_argument(stack, call, text)[0] for _ in range(3))
    written = "".join(piece[0] for piece in test).strip()
    if found := re.fullmatch(r"\\isempty\{(.*)\}|\\equal\{(.*)\}\{(\w*)\}", written, re.DOTALL):
        return then if (found[1] or found[2] or "") == (found[3] or "") else otherwise
    raise UnsupportedError(r"this test of \ifthenelse is not understood")


def _penalty(stack: list[Piece]) -> list[Piece]:
    """Drop the number that says where a line or a page may break."""
    for sign in "=-":
        if skip_blanks(stack) == sign:
            stack.pop()
    if skip_blanks(stack).isdigit():
        stack.pop()
    return []


def _slides(stack: list[Piece]) -> str:
    """Pop the slides that follow one of beamer's commands, if any do."""
    ahead = stack[:-65:-1]
    found = re.match(rf"[*+]?\s*({SLIDES})", "".join(piece[0] for piece in ahead))
    left = found.end() if found else 0
    while left > 0:
        word, start, end = stack.pop()
        if (left := left - len(word)) < 0:  # `\onslide<2->=` ends in the middle of a `>=`
            stack.append((word[left:], max(start, end + left), end))
    return found[1] if found else ""


def _overlay(call: Piece, slides: str, frame: Frame, stack: list[Piece], text: str) -> list[Piece]:
    is_shown = frame.ends_on(slides)
    if call[0] in STYLES:
        return [(r"\alert", *call[1:]) if call[0] == r"\structure" else call]
    on, off = SHOWN[call[0]]
    if call[0] == r"\onslide" and skip_blanks(stack) != "{":
        return []
    arguments = [take_argument(stack, call, text)[0] for _ in range(1 + (off or 0))]
    chosen = on if is_shown else off
    return [] if chosen is None else arguments[chosen]


def _struck(call: Piece, stack: list[Piece], text: str) -> list[Piece]:
    """A struck relation is gone. A struck term may be cancelled or withdrawn, so it stays unread."""
    group, end = take_argument(stack, call, text)
    if any(SYNONYMS.get(piece[0], piece[0]) in RELATIONS for piece in group):
        return []
    return [(r"\noexpand", *call[1:]), call, ("{", *call[1:]), *group, ("}", end - 1, end)]


def expand(text: str, macros: Mapping[str, Macro]) -> list[Piece]:
    """The pieces of `text`. Those that a macro produces have the position of its call."""
    stack, expanded, produced = pieces(text)[::-1], [], 0
    frame = Frame(text)
    while stack:
        piece = stack.pop()
        if macro := macros.get(piece[0]) or _PACKAGED.get(piece[0]):
            expansion = _expansion(piece, macro, stack, text)
        elif (piece[0] in SHOWN or piece[0] in STYLES) and (
            (slides := _slides(stack)) or piece[0] == r"\onslide"
        ):
            expansion = _overlay(piece, slides, frame, stack, text)
        elif piece[0] in STRIKING and skip_blanks(stack) == "{":
            expansion = _struck(piece, stack, text)
        elif piece[0] in OVERLOADED:
            expansion = _overloaded(piece, OVERLOADED[piece[0]], stack, text)
        elif conditional := _CONDITIONAL.fullmatch(piece[0]):
            expansion = _branch(piece, conditional, stack, text)
        elif piece[0] in PENALTIES:
            expansion = _penalty(stack)
        elif piece[0] == r"\ifthenelse":
            expansion = _if_then_else(piece, stack, text)
        else:
            expanded.append(stack.pop() if piece[0] == r"\noexpand" and stack else piece)
            continue
        produced += len(expansion) + 1
        if produced > MAX_EXPANSION:
            raise UnsupportedError(f"the macro {piece[0]} expands to more than {MAX_EXPANSION:,} tokens")
        stack += reversed(expansion)
    return expanded
