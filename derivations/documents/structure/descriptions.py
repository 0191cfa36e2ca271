"""What a sentence says of the letters in it, judged by its grammar.

"Let m be the mass" names a part that a number plays. "Let p be a quaternion" puts p in a class, and "y takes
two values" says something of y. Those two are harmless only if all their words are known.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from derivations.documents.structure.languages import DISPLAY, INLINE, PHRASES, PROPERTIES, REMARKS, whole
from derivations.documents.structure.prose import Gist, Remark

_SYMBOL = re.compile(
    r"\s*(?:\\(?P<accent>hat|bar|tilde|mathcal)\b|\\(?:math[a-z]+|boldsymbol|bm|vec)\b)?[\s{]*"
    r"(?P<letter>\\[A-Za-z]+|[A-Za-z])[\s}]*(?:_(?:\w|\{[^{}]*\}))?\s*"
)
_LIST = re.compile(rf"{INLINE}(?:\s*(?:,\s*(?:{PHRASES['and']})?|{PHRASES['and']})\s*{INLINE})*")
_COPULA, _VERB, _ATTACHED, _DEFINITE, _INDEFINITE, _LEADS_ON = (
    whole(rf"\s*(?:{REMARKS[key]})")
    for key in ("copula", "verb", "attached", "definite", "indefinite", "leads on")
)
_OBJECT = whole(rf"(?:{REMARKS['object']})\s*\Z")
_WRITES, _FOR = whole(rf"(?:{REMARKS['writes']})\s*\Z"), whole(rf"\s*(?:{REMARKS['for']})")
_CLAUSE_END = whole(rf"{REMARKS['clause end']}|[;:{DISPLAY}]|,(?!\s*(?:{REMARKS['attached']})\b)")
_BREAK = whole(rf"{PHRASES['break']}|[,;:(){INLINE}{DISPLAY}]")
_KNOWN = whole("|".join([PHRASES["set phrase"], *PROPERTIES.values(), REMARKS["quantity"], PHRASES["plain"]]))
_SHARED, _USUAL, _PLURAL = (
    whole(REMARKS["shared"]),
    whole(REMARKS["usual constant"]),
    whole(PHRASES["plural"]),
)
_TELLING = {
    Gist.STRUCTURE: whole(REMARKS["structure"]),
    Gist.NO_RING: whole(REMARKS["no ring"]),
    Gist.UNKNOWN_KIND: whole(REMARKS["not real"]),
    Gist.LIMITING: whole(REMARKS["limiting"]),
    Gist.RECURRING: whole(REMARKS["recurring"]),
    Gist.VARYING: whole(REMARKS["varying"]),
}
_ARTICLE = whole(f"{REMARKS['definite']}|{REMARKS['indefinite']}")
_BARE = whole(REMARKS["bare noun"])
_INTRODUCING = whole(rf"(?:{REMARKS['introducing']})\s*\Z")
_PARTICIPLE = whole(rf"(?<=\ws )(?:{REMARKS['participle']})")
_NAMED = whole(rf"(?P<noun>(?:{REMARKS['definite']})(?:\s+[\w'’-]+){{1,3}}?)\s+(?:{REMARKS['named']})\s*\Z")
_BESIDE, _SHARE = whole(REMARKS["beside"]), whole(rf"(?:{REMARKS['share']})\s*\Z")
_FOLLOWS = whole(REMARKS["follows"])
# The letters that these words make an operator.
_OPERATORS = {r"\Delta": whole(REMARKS["laplacian"])}
_DENSITY_OF, _HAS_DENSITY = (whole(rf"\s*(?:{REMARKS[key]})\s*") for key in ("density of", "has density"))
_APART = whole(rf"{REMARKS['clause end']}|{PHRASES['and']}|[,;:{INLINE}{DISPLAY}]")
_WORD = re.compile(r"[a-z]{3}", re.I)
_CONSTANTS = ("e", r"\pi")
_USUAL_NAMES = {
    re.compile(r"\s*e\s*"): whole(REMARKS["name e"]),
    re.compile(r"\s*\\pi\s*"): whole(REMARKS["name pi"]),
    re.compile(r"\s*[ij]\s*"): whole(REMARKS["name i"]),
    re.compile(r"\s*I\s*"): whole(REMARKS["name I"]),
    re.compile(r"\s*\\delta_\{\s*\w[\s,]*\w\s*\}\s*"): whole(REMARKS["name delta"]),
}
_NEAR = 160


def _letters(latex: str) -> list[str]:
    """Those of `x`, of `\\hat p, q` and of `(x, y)`, each after its accent."""
    parts = (part for part in latex.strip(" ().,").split(",") if "dots" not in part)
    found = [_SYMBOL.fullmatch(part) for part in parts]
    return [(m["accent"] or "") + m["letter"] for m in found if m] if all(found) else []


def _is_unread(words: str) -> bool:
    return bool(_WORD.search(_KNOWN.sub("", words)))


def _is_unknown_plural(before: str) -> bool:
    head = "".join(_BREAK.split(before)[-1].split()[-1:])
    return bool(_PLURAL.search(head)) and _is_unread(head)


def _of_predicate(words: str, is_list: bool) -> Gist | None:
    """The gist of what follows "is"."""
    if _LEADS_ON.match(words) or not _WORD.search(words):
        return None
    if _DEFINITE.match(words):
        # The angles of a triangle are tied to each other.
        return Gist.UNREAD if is_list and _SHARED.search(words) else Gist.PLAIN
    phrase = _PARTICIPLE.split(_BREAK.split(words)[0])[0]
    is_class = _INDEFINITE.match(phrase) or _PLURAL.search(phrase)
    head = "".join(phrase.split()[-1:])
    if is_class and _is_unread(head):
        return Gist.UNKNOWN_KIND
    if is_class and not _BARE.fullmatch(head):
        # "A spring constant" is a constant like any other, but all depends on the word in "a prime number".
        words = words.removeprefix(phrase)
    return Gist.UNREAD if _is_unread(words) else Gist.PLAIN


def _description(before: str, after: str, is_list: bool) -> tuple[Gist | None, str]:
    """The gist by grammar alone, and the words that it is of."""
    noun, clause = _BREAK.split(before)[-1], _CLAUSE_END.split(after)[0]
    # In "in a tank the level h" the letter's phrase begins at its own article.
    noun = noun[max((article.start() for article in _ARTICLE.finditer(noun)), default=0) :]
    if named := _NAMED.search(before):
        return Gist.PLAIN, named["noun"]
    if _OBJECT.search(before):
        return None, ""
    is_named = bool(_DEFINITE.match(noun) or _INDEFINITE.match(noun)) and len(noun.split()) > 1
    is_class = _INDEFINITE.match(noun) or (is_list and _PLURAL.search(noun) and not is_named)
    if is_class and _INTRODUCING.search(before.removesuffix(noun)) and _is_unread(noun.split()[-1]):
        return Gist.UNKNOWN_KIND, noun + clause
    is_object = _OBJECT.search(before.removesuffix(noun))
    if is_object and not (is_named and _ATTACHED.match(clause)):
        return Gist.PLAIN if _WORD.search(noun) else None, noun
    noun = noun if is_named else ""
    if copula := (_FOR if _WRITES.search(before) else _COPULA).match(clause):
        return _of_predicate(clause[copula.end() :], is_list) or (Gist.PLAIN if noun else None), noun + clause
    if _VERB.match(clause) or (_INDEFINITE.match(noun) and _ATTACHED.match(clause)):
        return Gist.UNREAD if _is_unread(clause) else Gist.PLAIN, noun + clause
    return Gist.PLAIN if is_named else None, noun + clause


def _ties(sentence: str, formulas: Sequence[str]) -> Iterator[Remark]:
    """What the sentence says of two letters: one may follow the other, and shares may sum to 1."""
    parts, letters = sentence.split(INLINE), list(map(_letters, formulas))
    for ours, theirs, words in zip(letters, letters[1:], parts[1:], strict=False):
        link = words[: max((article.start() for article in _DEFINITE.finditer(words)), default=len(words))]
        if len(ours) == len(theirs) == 1 and ours[0] not in _CONSTANTS and not _APART.search(words):
            if _FOLLOWS.search(link) or _is_unread(_BESIDE.sub("", link)):
                yield Remark(ours[0], Gist.PLAIN, " ".join(words.split()), partner=theirs[0])
    shares = [
        each for own, before in zip(letters, parts, strict=False) if _SHARE.search(before) for each in own
    ]
    if len(set(shares)) > 1:
        quoted = " ".join(sentence[:_NEAR].replace(INLINE, "…").replace(DISPLAY, "…").split())
        yield from (Remark(letter, Gist.UNREAD, quoted) for letter in shares)


def _densities(sentence: str, formulas: Sequence[str]) -> Iterator[Remark]:
    """Whose density a function is, where no subscript says so."""
    for first, second, words in zip(formulas, formulas[1:], sentence.split(INLINE)[1:], strict=False):
        for pattern, density, variable in (_DENSITY_OF, first, second), (_HAS_DENSITY, second, first):
            if pattern.fullmatch(words) and "_" not in density:
                for name, owner in product(_letters(density.partition("(")[0]), _letters(variable)):
                    yield Remark(name, Gist.PLAIN, " ".join(words.split()), owner=owner)


def _renamings(sentence: str, formulas: Sequence[str]) -> Iterator[Remark]:
    """The constants that are said to be anything but what they are usually called."""
    parts = sentence.split(INLINE)
    for place, latex in enumerate(formulas[: len(parts) - 1]):
        for name in (name for spelling, name in _USUAL_NAMES.items() if spelling.fullmatch(latex)):
            before, after = parts[place][-_NEAR:], INLINE.join(parts[place + 1 :])[:_NEAR]
            clause = _CLAUSE_END.split(after)[0]
            copula = (_FOR if _WRITES.search(before) else _COPULA).match(clause)
            is_said = copula and _ARTICLE.match(clause[copula.end() :].lstrip())
            # In "the trace of I is the size" the words are not of the letter.
            if is_said and not _OBJECT.search(before) and not name.search(after):
                quoted = " ".join(clause.replace(INLINE, "…").split())
                yield Remark(latex.partition("_")[0].strip(), Gist.PLAIN, quoted, renames=True)


def descriptions(sentence: str, formulas: Sequence[str]) -> Iterator[Remark]:
    """`formulas` are the LaTeX of the sentence's inline formulas."""
    yield from _ties(sentence, formulas)
    yield from _densities(sentence, formulas)
    yield from _renamings(sentence, formulas)
    place = 0
    for run in _LIST.finditer(sentence):
        count = run[0].count(INLINE)
        named = [_letters(latex) for latex in formulas[place : place + count]]
        place += count
        if not (letters := [letter for each in named for letter in each] if all(named) else named[-1]):
            continue
        before = sentence[max(run.start() - _NEAR, 0) : run.start()] if all(named) else ""
        gist, words = _description(before, sentence[run.end() : run.end() + _NEAR], len(letters) > 1)
        if len(letters) > 1 and all(map(str.isupper, letters)) and _is_unknown_plural(before):
            gist = Gist.UNKNOWN_KIND  # Capitals, as in "the gates H and Z", are often no numbers.
        if gist:
            told = [gist for gist, pattern in _TELLING.items() if pattern.search(words)]
            quoted = " ".join(words.replace(INLINE, "…").split())
            for letter in letters:
                is_usual = _USUAL.search(words) or not _ARTICLE.search(words)
                if letter in _OPERATORS and _OPERATORS[letter].search(words):
                    yield Remark(letter, Gist.STRUCTURE, quoted)
                elif letter not in _CONSTANTS or not is_usual or Gist.STRUCTURE in told:
                    yield from (Remark(letter, each, quoted) for each in told or [gist])
