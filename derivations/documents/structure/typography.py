"""What stands in a formula and is no mathematics: words between rows, boxes, code, an exclamation mark."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from derivations.documents.structure.layout import ALIGNMENTS, GAPS, OPERATORS
from derivations.documents.structure.margins import is_words
from derivations.documents.structure.numerals import with_decimal_commas
from derivations.read.tex import atoms
from derivations.read.tex.macro_syntax import TexText
from derivations.read.tex.macros import Macro
from derivations.read.tex.tokens import Token, depths, is_letter, tokenize
from derivations.read.tex.units import with_units
from derivations.read.tex.vocabulary import IMPLICATIONS, KEYWORDS, RELATIONS

_BETWEEN_ROWS = re.compile(r"\\(?:(?:short)?intertext|noalign)\s*\{")
_NUMBERING = re.compile(r"\(\\#eq:(?P<label>[\w:./-]+)\)|\\textcircled\s*\{(?:[^{}]|\{[^{}]*\})*\}")
_FUNCTION = re.compile(r"\\text\{([A-Za-z]{3,}(?: [A-Za-z]{3,}){0,2})\}")
_WORDS = r"(?:[A-Za-z]{2,}(?: [A-Za-z]{2,}){0,5}|\d+)"
_SUM_OF_WORDS = re.compile(rf"\\text\{{{_WORDS}(?: [-+] {_WORDS})+\}}")
_NO_NAMES = KEYWORDS | {"using", "from", "see", "equation", "because", "mod"}
_ROWS = re.compile(rf"\\begin\{{({ALIGNMENTS})\}}")
_AROUND = GAPS | IMPLICATIONS | {"", ",", ".", ";"}
_WIDE = re.compile(
    r"(?:(?:\\[; ]|~)\s*){3}|\\hfill|\\hspace\*?\{\s*(?:[1-9][\d.]*\s*(?:em|cm|in)|\d\d+\s*(?:pt|mm))"
)
_ITEM_LABEL = re.compile(r"(?:\A|\\\\|\\begin\{[\w*]+\})[\s&]*\(\w{1,3}\)(?=\s*(?:(?:\\[; ]|~)\s*){2})")
_OPERANDS = frozenset(("(", r"\frac", r"\sqrt", r"\binom", r"\sum", r"\int", r"\vec", *atoms.OPERATORS))
_CURRENCIES = frozenset((r"\$", r"\text{\$}", r"\pounds", r"\euro", r"\textdollar", "€", "£", "¥"))
_CUT = re.compile(r"(?!.*(\d{1,6})\1\Z)\d+\.\d{2,40}")
_BINDERS = frozenset((r"\forall", r"\exists", r"\mapsto"))
_CODE = re.compile(r"(?<!\\)#([^#\n]{1,80})(?<!\\)#")
_DOTTED = re.compile(r"(?<![\\A-Za-z._^])[A-Za-z]+(?:\.[a-z]+){1,8}")
_ATTRIBUTE = re.compile(r"(?=.*[aeiou])[a-z]{3,}")
_IDENTIFIER = re.compile(r"(?<![\\\w])([A-Za-z](?:\w|\.(?=[A-Za-z]))+)(?:\(\))?")


def arguments(latex: str, command: re.Pattern[str]) -> Iterator[tuple[re.Match[str], int]]:
    """Each match of a pattern that ends in an opening brace, with the offset past the closing one."""
    tex = TexText(latex)
    for found in command.finditer(latex):
        if end := tex.closing.get(found.end() - 1):
            yield found, end


def _without_asides(latex: str) -> str:
    """Words between rows only end a row, whatever formulas they hold. Every offset stays as it is."""
    for found, end in arguments(latex, _BETWEEN_ROWS):
        latex = latex[: found.start()] + r"\\".ljust(end - found.start()) + latex[end:]
    return latex


def _with_numbers_as_labels(latex: str) -> str:
    """Bookdown writes a label in brackets, and a row may be numbered in a circle."""

    def label(found: re.Match[str]) -> str:
        return (f"\\tag{{{found['label']}}}" if found["label"] else "").ljust(len(found[0]))

    return _NUMBERING.sub(label, latex)


def _tokens_with_code(latex: str, macros: Mapping[str, Macro]) -> list[Token]:
    """A bare # means nothing to TeX, so a pair of them sets off code. There `a.size()` is one name."""
    names = []
    for code in _CODE.finditer(latex):
        found = list(_IDENTIFIER.finditer(latex, *code.span(1)))
        names += [Token(rf"\mathrm{{{name[1]}}}", *name.span()) for name in found]
        inside = _IDENTIFIER.sub(lambda name: "x".ljust(len(name[0])), code[1])
        latex = f"{latex[: code.start()]} {inside} {latex[code.end() :]}"
    named = {name.start: name for name in names}
    return [named.get(token.start, token) for token in tokenize(latex, macros)]


def _as_calls(names: Sequence[str]) -> list[str]:
    """The texts of size(left(x)), for x, left and size. Of an owner such as cx, the c is a factor."""
    *inner, last = names
    if not inner:
        return [rf"\mathrm{{{last}}}"] if len(last) > 2 else list(last)
    owner = _as_calls(inner)
    factor = owner[:1] if len(names[0]) == 2 else []
    return [*factor, rf"\mathrm{{{last}}}", "(", *owner[len(factor) :], ")"]


def _with_attributes(tokens: list[Token], latex: str) -> list[Token]:
    """The dots of x.left.size end no sentence: an attribute is a function of its owner."""
    for found in reversed(list(_DOTTED.finditer(latex))):
        names = found[0].split(".")
        places = [place for place, token in enumerate(tokens) if found.start() <= token.start < found.end()]
        is_typed = [tokens[place].text for place in places] == list(found[0])
        is_known = any(rf"\mathrm{{{name}}}" in atoms.OPERATORS for name in names)
        if is_typed and not is_known and any(map(_ATTRIBUTE.fullmatch, names[1:])):
            whole = tokens[places[0]]._replace(end=found.end(), spaced=False)
            calls = [whole._replace(text=text) for text in _as_calls(names)]
            tokens = [*tokens[: places[0]], *calls, *tokens[places[-1] + 1 :]]
    return tokens


def _is_times(before: Token, dot: Token, after: Token) -> bool:
    """A full stop has a space after it and none before. Two plain letters may be "s.t" or a field."""
    is_even = dot.end == after.start or before.end < dot.start
    is_digit, is_plain = before.text[0].isdigit(), len(before.text) == 1 and before.text.isalpha()
    ends = is_letter(before.text) or before.text in (")", "}", "!") or (is_digit and before.text != "0")
    if is_letter(after.text):
        starts = not is_plain or after.text == "e" or len(after.text) > 1
    else:
        starts = after.text in _OPERANDS or (after.text[0].isdigit() and not is_digit)
    return is_even and ends and starts and not (dot.spaced or after.spaced)


def _with_products(tokens: list[Token]) -> list[Token]:
    """The dot of (a + b).c multiplies."""
    texts = [token.text for token in tokens]
    if "." not in texts or not _BINDERS.isdisjoint(texts):
        return tokens
    found = list(tokens)
    for place in range(1, len(tokens) - 1):
        is_in_script = any(texts[max(place - 3, 0) : place - 1] == [mark, "{"] for mark in "_^")
        if texts[place] == "." and not is_in_script and _is_times(*tokens[place - 1 : place + 2]):
            found[place] = tokens[place]._replace(text=r"\cdot")
    return found


def _without_exclamations(tokens: Sequence[Token]) -> Iterator[Token]:
    """A factorial sign is never set off by a space, and follows no π."""
    for place, token in enumerate(tokens):
        is_last = all(
            later.text.startswith(("\\\\", r"\end", "!")) for later in tokens[place + 1 : place + 2]
        )
        if not (token.text == "!" and (token.spaced or tokens[place - 1].text == r"\pi") and is_last):
            yield token


def without_currencies(tokens: Sequence[Token]) -> Iterator[Token]:
    """An amount of money is its number."""
    for place, token in enumerate(tokens):
        if token.text in _CURRENCIES and any(
            after.text[0].isdigit() for after in tokens[place + 1 : place + 2]
        ):
            continue
        is_amount = place and tokens[place - 1].text in _CURRENCIES and token.text[0].isdigit()
        yield token._replace(start=tokens[place - 1].start) if is_amount else token


def _with_leading_zeros(tokens: list[Token]) -> list[Token]:
    """.25 is one numeral."""
    for place in reversed(range(1, len(tokens) - 1)):
        before, point, digits = tokens[place - 1 : place + 2]
        if point.text == "." and point.end == digits.start and digits.text.isdigit():
            if before.text in RELATIONS | OPERATORS | {"(", "{"}:
                numeral = point._replace(text=f"0.{digits.text}", end=digits.end)
                tokens = [*tokens[:place], numeral, *tokens[place + 2 :]]
    return tokens


def _with_percent_signs(tokens: Sequence[Token]) -> Iterator[Token]:
    for before, token in zip(["", *(token.text for token in tokens)], tokens, strict=False):
        is_sign = before[:1].isdigit() and token.text in (
            r"\text{percent}",
            r"\mathrm{percent}",
            r"\text{\%}",
        )
        yield token._replace(text=r"\%") if is_sign else token


def _without_further_digits(tokens: Sequence[Token]) -> Iterator[Token]:
    """The dots of "= 1.4142…" say that it is rounded. Those of 0.999… or 0.1212… repeat digits."""
    texts = ["", "", *(token.text for token in tokens), ""]
    for place, token in enumerate(tokens):
        sign, numeral, _, after = texts[place : place + 4]
        is_last = token.text == r"\ldots" and (after in _AROUND or after.startswith(r"\end"))
        if not (is_last and sign in ("=", r"\approx") and _CUT.fullmatch(numeral)):
            yield token


def _with_inequations(tokens: list[Token], latex: str) -> list[Token]:
    """The != of programs. A factorial is never 0, and has no space before it."""
    for place in reversed(range(1, len(tokens) - 2) if "!=" in latex else ()):
        before, mark, sign, after = tokens[place - 1 : place + 3]
        is_joined = (mark.text, sign.text) == ("!", "=") and mark.end == sign.start
        if is_joined and (before.end < mark.start or after.text == "0"):
            tokens = [*tokens[:place], mark._replace(text=r"\ne", end=sign.end), *tokens[place + 2 :]]
    return tokens


def _with_wide_spaces(tokens: Sequence[Token], latex: str) -> Iterator[Token]:
    """A run of small spaces sets things apart as a quad does."""
    labels = {label.end() for label in _ITEM_LABEL.finditer(latex)}
    for before, token in pairwise([*tokens[:1], *tokens]):
        is_wide = before.end in labels or _WIDE.search(latex, before.end, token.start)
        if is_wide and not GAPS.intersection((before.text, token.text)):
            yield Token(r"\quad", before.end, token.start)
        yield token


def _frames(tokens: Sequence[Token], latex: str) -> Iterator[int]:
    """The places of the braces that only colour or box a statement or a remark, and of their command."""
    texts = [token.text for token in tokens]
    bare, opened = ["" if re.match(r"\\(begin|end|label|tag)\{", text) else text for text in texts] + [""], []
    for end, text in enumerate(texts):
        if text == "{":
            opened.append(end)
        elif text == "}" and opened and bare[end + 1] in _AROUND:
            start = opened.pop()
            before, inside = bare[start - 1], tokens[start + 1 : end]
            if (
                inside
                and _ROWS.fullmatch(inside[0].text)
                and before[1:].isalpha()
                and bare[start - 2] in _AROUND
            ):
                yield from (start, end, *([] if before in _AROUND | RELATIONS | OPERATORS else [start - 1]))
            elif before in _AROUND and "cancel" not in latex[tokens[start].start : tokens[start].end]:
                top = (token.text for token, depth in zip(inside, depths(inside), strict=True) if not depth)
                is_remark = before in GAPS and len(inside) == 1 and is_words(inside[0].text)
                if is_remark or any(word in RELATIONS or _ROWS.fullmatch(word) for word in top):
                    yield from (start, end)
        elif text == "}" and opened:
            opened.pop()


def _with_cases(tokens: list[Token]) -> list[Token]:
    """A brace that never closes, before an array, gathers cases."""
    texts = [token.text for token in tokens]
    if r"\}" in texts or texts.count(r"\begin{array}") != 1 or r"\end{array}" not in texts:
        return tokens
    start, end = texts.index(r"\begin{array}"), texts.index(r"\end{array}")
    if texts[start - 1 : start] != [r"\{"] or end < start:
        return tokens
    first, last = tokens[start - 1]._replace(text=r"\begin{cases}"), tokens[end]._replace(text=r"\end{cases}")
    return [*tokens[: start - 1], first, *tokens[start + 1 : end], last, *tokens[end + 1 :]]


def _with_sums_of_words(tokens: Sequence[Token]) -> Iterator[Token]:
    """The operand "Losses + Fixed costs" is a sum of two quantities."""
    for before, token in zip(["", *(token.text for token in tokens)], tokens, strict=False):
        is_operand = before in OPERATORS or before in ("", "=", "{")
        if not (is_operand and _SUM_OF_WORDS.fullmatch(token.text)):
            yield token
            continue
        for part in re.split(" ([-+]) ", token.text[6:-1]):
            font = "" if not part[0].isalpha() else r"\text" if " " in part else r"\mathrm"
            yield token._replace(text=f"{font}{{{part}}}" if font else part)


def _with_quantities(tokens: Sequence[Token]) -> Iterator[Token]:
    """Words that are an operand in a formula name that quantity also as a whole side. Others describe."""
    texts = ["", *(token.text for token in tokens), ""]
    places = [(texts[place], text, texts[place + 2]) for place, text in enumerate(texts[1:-1])]
    operands = {
        text for before, text, after in places if {before, after} & OPERATORS or before + after == "{}"
    }
    for token, (before, text, after) in zip(tokens, places, strict=True):
        is_side = before in RELATIONS | _AROUND and (
            after in RELATIONS | _AROUND or after.startswith(r"\end")
        )
        is_quantity = is_words(text) and text in operands and is_side and bool({before, after} & RELATIONS)
        yield from (token._replace(text="{"), token, token._replace(text="}")) if is_quantity else (token,)


def _with_named_functions(tokens: Sequence[Token], latex: str) -> Iterator[Token]:
    """Words with a bracket right after them are the name of a function, as in "training loss(f)"."""
    yield from tokens[:1]
    for before, token, after in zip(tokens, tokens[1:], [*tokens[2:], *tokens[-1:]], strict=False):
        is_called = after.text == "(" and after.start == token.end and latex[token.end - 2].isalpha()
        name = is_called and before.text not in GAPS and _FUNCTION.fullmatch(token.text)
        if name and _NO_NAMES.isdisjoint(name[1].lower().split()):
            yield token._replace(text=rf"\mathrm{{{name[1].replace(' ', '-')}}}")
        else:
            yield token


def _emphasis(tokens: Sequence[Token]) -> Iterator[int]:
    """The places of the line under a result, and of a full stop inside its box."""
    texts = [*("" if token.text.startswith(r"\end{") else token.text for token in tokens), "", ""]
    for place, text in enumerate(texts[:-2]):
        if text == "." and texts[place + 1] in ("}", "]") and texts[place + 2] in _AROUND:
            yield place
        elif text == r"\underline" and texts[place + 1] == "{" and texts[place + 3] != "}":
            is_twice = r"\underline" in (texts[place + 2], texts[place - 2])
            if is_twice or (
                texts[place - 1] == "=" and not OPERATORS.isdisjoint(texts[place + 3 : place + 6])
            ):
                yield place


def mathematics(latex: str, macros: Mapping[str, Macro]) -> list[Token]:
    """The tokens of a formula on a page."""
    tokens = list(
        _without_exclamations(_tokens_with_code(_without_asides(_with_numbers_as_labels(latex)), macros))
    )
    tokens = list(_without_further_digits(_with_leading_zeros(list(_with_percent_signs(tokens)))))
    tokens = _with_inequations(tokens, latex)
    tokens = list(_with_wide_spaces(_with_products(_with_attributes(tokens, latex)), latex))
    tokens = list(_with_sums_of_words(list(_with_named_functions(tokens, latex))))
    frames = {*_frames(tokens, latex), *_emphasis(tokens)}
    unframed = [token for place, token in enumerate(tokens) if place not in frames]
    return list(_with_quantities(with_units(with_decimal_commas(_with_cases(unframed)), latex)))
