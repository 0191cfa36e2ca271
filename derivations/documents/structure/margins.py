"""What stands to the right of a row's mathematics: a remark, a number that is typed by hand, a tombstone."""

import re
from collections.abc import Sequence

from derivations.documents.structure.layout import GAPS, OPERATORS, Item
from derivations.read.tex import atoms
from derivations.read.tex.tokens import Token
from derivations.read.tex.units import is_unit
from derivations.read.tex.vocabulary import RELATIONS, commands

REASON = re.compile(
    r"\b(since|because|as|us(e|ing)|substitut\w+|recall(ing)?|by|setting|noting"
    r"|weil|da|car|puisque|pois|porque)"
    r"( that)?[\s:}]*$|\\because|因为|由于|なぜなら",
    re.I,
)
"""Words after which a formula is the reason for a step."""
LAYS_DOWN = re.compile(r"\b(let(ting)?|set|put|where|with)[\s:}]*$|其中|令", re.I)
CONDITIONAL = re.compile(r"\b(if|for|when\w*|unless|provided)\b|\\forall|当|若|如果|のとき")

_WORD = re.compile(r"\\mathrm\{((?!const)[A-Za-z][A-Za-z.-]+)\}")
_LEADING = re.compile(r"by|from|via|per|see|eqs?|let|set|por|par|nach", re.I)
_ENDS = commands("square blacksquare Box checkmark qedsymbol QED vdots Downarrow Updownarrow") | {
    "□",
    "■",
    "∎",
    "✓",
}
_POINTERS = commands("leftarrow Leftarrow to downarrow uparrow triangleright triangleleft rhd lhd mid # |")
_POINTERS |= {"|", "/"}
_DOWN = commands("downarrow")
_BOUNDS = commands("le ge ne") | {"<", ">"}
_PUNCTUATION = frozenset(",;.")
_LONGEST = 40


def is_words(text: str) -> bool:
    return text.startswith(r"\text{")


def as_words(token: Token) -> Token:
    """A single word has the spelling of a name, until its place shows that it is none."""
    word = _WORD.fullmatch(token.text)
    is_name = not word or token.text in atoms.OPERATORS or is_unit(token.text)
    return token if not word or is_name else token._replace(text=rf"\text{{{word[1]}}}")


def _is_lone_word(rest: Sequence[Item]) -> bool:
    words = as_words(rest[0][0]).text
    if not is_words(words):
        return False
    return len(rest) == 1 or bool(_LEADING.fullmatch(words[6:-1]) or REASON.search(words))


def _is_number(item: Item) -> bool:
    return (
        len(item) == 3 and item[0].text in "([" and (item[1].text[0].isdigit() or item[1].text in r"*\star")
    )


def _is_description(rest: Sequence[Item]) -> bool:
    """A symbol with words after it, as in "f is convex", where neither is an operand."""
    texts = [item[0].text for item in rest]
    place = next((place for place, text in enumerate(texts[:5]) if is_words(text)), 0)
    is_sum = not OPERATORS.union(RELATIONS).isdisjoint(texts) or texts[0][0].isdigit()
    return bool(place) and not is_sum and not CONDITIONAL.search(texts[place])


def is_remark(item: Item) -> bool:
    """Whether a bracket begins or ends with words, or holds just one word or citation."""
    if item[0].text not in ("(", "[") or len(item) < 3:
        return False
    inside, first = item[1:-1], item[1].text
    if first == r"\because" or first.startswith(r"\eqref"):
        return True
    is_operand = len(inside) > 1 and inside[1].text in OPERATORS
    has_words = (is_words(first) and not is_operand) or _is_lone_word([[token] for token in inside])
    return has_words or (len(inside) > 1 and is_words(inside[-1].text) and inside[-2].text not in OPERATORS)


def _is_afterthought(item: Item) -> bool:
    """A bracket that a thin space sets off: words, or a bound such as (x ≠ 0)."""
    texts = [token.text for token in item]
    return texts[0] == "(" and (is_words(texts[1]) or (len(texts) == 5 and texts[2] in _BOUNDS))


def _is_instruction(rest: Sequence[Item]) -> bool:
    """A pointer before words, or the bar before what is done to both sides: | ·2."""
    first, *others = (item[0].text for item in rest)
    if [first, *others[:1]] == ["/", "/"]:
        return True
    if first not in _POINTERS or not others or first in others:
        return False
    return is_words(as_words(rest[1][0]).text) or (first in ("|", r"\mid") and others[0] in {*OPERATORS, ":"})


def _says_nothing(rest: Sequence[Item], gap: Sequence[str]) -> bool:
    texts = [item[0].text for item in rest]
    if _ENDS.issuperset(texts) or (gap and ("".join(texts) == "QED" or _is_description(rest))):
        return True
    is_numbered = _is_number(rest[-1]) and {r"\ldots"}.issuperset(texts[:-1])
    return (bool(gap) or texts.count(r"\ldots") > 1) and (is_numbered or _is_instruction(rest))


def with_margin_set_off(items: list[Item]) -> list[Item]:
    """A printed row without the marks in its margin. A remark there follows a wide space, as words."""
    content = [place for place, item in enumerate(items) if item[0].text not in GAPS | _PUNCTUATION]
    whole = [items[place] for place in content]
    if _ENDS.issuperset(item[0].text for item in whole) or (
        whole[0][0].text in _DOWN and _is_instruction(whole)
    ):
        return []
    if (
        len(whole) > 1
        and _is_number(whole[0])
        and whole[1][0].text in RELATIONS
        and content[1] > content[0] + 2
    ):
        return with_margin_set_off(items[content[0] + 1 :])  # (1) \quad &= ...
    if len(content) == 1 and "." in items[content[0]][0].text[2:] and _is_lone_word([items[content[0]]]):
        return []  # i.e.
    for count in range(max(len(content) - _LONGEST, 1), len(content)):
        last, place = content[count - 1], content[count]
        if items[last][0].text in OPERATORS | RELATIONS | {"^", "_"}:
            continue
        gap = [item[0].text for item in items[last + 1 : place] if item[0].text in GAPS]
        rest, first = [items[later] for later in content[count:]], items[place][0]
        if _says_nothing(rest, gap):
            return items[: last + 1]
        space = [first._replace(text=r"\quad", end=first.start)]
        is_apart = gap or (first.spaced and _is_afterthought(rest[0]))
        if is_apart and len(rest) == 1 and (is_remark(rest[0]) or not gap):
            return [*items[:place], space, [first._replace(text="("), *rest[0][1:]]]
        if len(rest) == 1 and [token.text for token in rest[0][:2]] == ["(", "="]:
            return items[: last + 1]
        if gap and _is_lone_word(rest):
            return [*items[:place], space, [as_words(first)], *items[place + 1 :]]
    return items
