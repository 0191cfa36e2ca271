"""The remarks of a page that the checker cannot turn into facts, and how far each of them reaches."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from derivations.documents.sources.page import MathSpan
from derivations.documents.structure import norms
from derivations.documents.structure.contraries import contraries
from derivations.documents.structure.descriptions import descriptions
from derivations.documents.structure.figures_of_speech import figurative
from derivations.documents.structure.languages import DISPLAY, INLINE, REMARKS, whole
from derivations.documents.structure.outline import Place
from derivations.documents.structure.prose import Gist, Remark, Setting, Status
from derivations.read.tex.tokens import tokenize

_MARKUP = re.compile(
    r"\]\([^)]*\)|\\(?:begin|end|label|(?:sub)*section\*?)\{[^}]*\}|^#.*|\\[a-z]+|[\[\]*_{}~]", re.M
)
_ON_ALL = {
    Gist.STRUCTURE: whole(REMARKS["arithmetic"]),
    Gist.CONVENTION: whole(REMARKS["convention"]),
    Gist.LOOSE: whole(REMARKS["equality"]),
    Gist.GROUP: whole(REMARKS["group"]),
}
_REASON = re.compile(REMARKS["reason"], re.I)
_WORKING, _INFERENCE = whole(REMARKS["working"]), whole(REMARKS["inference"])
_USUAL, _PARAMETRISED = whole(REMARKS["usual sign"]), whole(REMARKS["parametrised"])
_DEFINES = whole(rf"\s*(?:{REMARKS['defines']})")
_ANY_VERB = whole(rf"\s*(?:{REMARKS['copula']}|{REMARKS['verb']})")
_WRITES = whole(rf"(?:{REMARKS['writes']})\s*\Z")
_FRAME = whole(rf"\W*(?:{REMARKS['frame']})")
# Within a sentence, a frame is a few words that are set off: "v = w at rest", "..., at first, ...".
_INNER_FRAME = whole(
    rf"(?:[,;{INLINE}]|and|but|while)\s*(?!for)(?:{REMARKS['frame']})(?:\s*[\w-]+){{0,2}}\s*(?:[,;]|\Z)"
)
_SOMEWHERE = whole(rf"\W*(?:{REMARKS['somewhere']}|{REMARKS['sometimes']})")
_A_PART = whole(REMARKS["a part"])
_LAW_CONVENTION = whole(REMARKS["law convention"])
_LAWS = {name: whole(REMARKS[f"law {name}"]) for name in ("N", "Exp", "Gam", "Geo")}
_SIGN = re.compile(
    r"\s*(?P<operand>[a-z]\s*)?(?P<sign>[-+/^]|\\(?:div|cdot|times)\b)(?(operand)\s*[a-z])\s*"
    r"|\s*(?P<name>[=<]|\\(?:le|sqrt|log|ln|sin|cos|exp)(?![a-z]))(?:q|\s*[{(]?\s*(?:\\cdot|[a-z])?\s*[})]?)\s*"
    r"|\s*(?:\\left)?(?P<bracket>[\[|]|\\\{)\s*(?:\\cdot|[a-z])\s*(?:\\right)?(?:[\]|]|\\\})\s*"
)
_IN_WORDS = {
    whole(REMARKS["degrees"]): (r"\sin", r"\cos", r"\tan"),
    whole(REMARKS["prime"]): ("'",),
    whole(r"(?:integer|floor|truncating)\s+division"): ("/",),
    whole(REMARKS["superscript"]): ("^",),
}
_NOTATION, _ALOOF = whole(REMARKS["notation"]), whole(REMARKS["aloof"])
_MANNER = whole(rf"\W*(?:{REMARKS['frame']}|{REMARKS['manner']})")
# A power, as in N(μ, σ²) or N(μ, τ⁻¹), shows what the parameter is.
_LAW = re.compile(r"(?:^|\\sim)\s*(?:\\[a-z]+\s*\{)?(?P<name>N|Exp|Gam|Geo)[a-z]*\}?\s*(?:\\left)?\([^^]*$")
_NAMED_LAW = re.compile(
    r"\s*(?:\\[a-z]+\s*\{)?(?P<name>[NU](?![a-z])|[A-Z][a-z]{2})[A-Za-z]*\}?\s*(?:\\left)?"
    r"\((?P<parameters>[^^()]*?)(?:\\right)?\)\s*"
)
_ROLE, _MACHINE = whole(rf"(?P<role>{REMARKS['role']})(?:\s+\w+)?\s*\Z"), whole(REMARKS["machine"])
# In "3 remainder 2" the word is a part of the value.
_WORDED_NUMBER = re.compile(
    r"\d(?:\s|\\[ ,;])*\\(?:text|mathrm)\{\s*(?!and|or)[A-Za-z.]+\s*\}(?:\s|\\[ ,;])*\d+[\s.,]*\Z"
)
_SET = re.compile(
    r"\s*(?P<letter>\\?[A-Za-z]+)\s*:?=\s*(?:\\left)?\\\{(?:[\s\d-]*|(?:(?!\\\}).)*(?:[,:|]|\\mid)(?:(?!\\\}).)*)"
    r"\\\}[\s.,]*"
)
_FINITE_RING = re.compile(r"\s*(?:\\mathbb\s*\{?[FZ]\}?\s*(?:_\{?[2-9pqn]|/)|(?:\\\w+\{)?GF\}?\()[^=]*")
_OVER = whole(rf"(?:{REMARKS['over']})(?:\s+the\s+(?:\w+\s+){{1,2}})?\s*\Z")
_STARRED = re.compile(r"\s*(?P<letter>[A-Z])\^\{?(?:\*|\\ast|\\star)\}?\s*")
_IS_THE = whole(rf"\s*(?:{REMARKS['copula']})\s+(?:{REMARKS['definite']}|an?)")
LAW_SUBJECT = "parameter of a law"
_BY_SCALE = {
    ("Exp", "mean"): "exponential",
    ("Exp", "scale"): "exponential",
    ("Gam", "scale"): "gamma",
}
_FEWEST_WORDS = 2
_MOST = 60
_LONGEST = 600


def _quoted(words: str) -> str:
    return " ".join(words.replace(INLINE, "…").replace(DISPLAY, "…").split())


def _token(sign: str) -> str:
    return tokenize(f"{sign} x")[0].text


def _by_its_scale(latex: str, roles: dict[str, str]) -> str:
    """The law and the letter of its scale, for an Exp(θ) "with mean θ" or a Gamma(k, θ) "with scale θ"."""
    if not (law := _NAMED_LAW.fullmatch(latex.rpartition(r"\sim")[2])):
        return ""
    letter = law["parameters"].rpartition(",")[2].strip()
    name = _BY_SCALE.get((law["name"], roles.get(letter, "").lower()))
    return f"{name} {letter}" if name and re.fullmatch(r"\\[a-z]+|[a-z]", letter) else ""


def _reparametrised(latex: str, sentence: str, roles: dict[str, str]) -> str:
    """The name of the formula's law, if the words call a parameter something that it is not taken for."""
    if law := _NAMED_LAW.fullmatch(latex.rpartition(r"\sim")[2]):
        usual = REMARKS.get(f"usual {law['name']}", "")
        called = (roles.get(parameter.strip()) for parameter in law["parameters"].split(","))
        if any(role and not re.fullmatch(usual, role, re.I) for role in called):
            return law["name"]
    return law["name"] if (law := _LAW.search(latex)) and _PARAMETRISED.search(sentence) else ""


def _on_signs(sentence: str, formulas: Sequence[str]) -> Iterator[Remark]:
    words = _quoted(sentence)
    for signs in (signs for pattern, signs in _IN_WORDS.items() if pattern.search(sentence)):
        yield from (Remark(_token(sign), Gist.STRUCTURE, words, is_on_sign=True) for sign in signs)
    for name, law_name in _LAWS.items() if _LAW_CONVENTION.search(sentence) else ():
        if law_name.search(sentence):
            yield Remark(rf"\sim {name}", Gist.STRUCTURE, words, is_on_sign=True)
    parts = sentence.split(INLINE)
    called = zip(formulas, map(_ROLE.search, parts), strict=False)
    roles = {latex.strip(): role["role"] for latex, role in called if role}
    for place, (latex, before) in enumerate(zip(formulas, parts[:-1], strict=False), 1):
        after = INLINE.join(parts[place:]).partition(",")[0]
        if sign := _SIGN.fullmatch(latex):
            # "a + b is positive" is about a sum, and "/ is ..." can only be about the sign.
            written = sign["sign"] or sign["name"] or sign["bracket"]
            verb = _ANY_VERB if latex.strip() == written else _DEFINES
            if (verb.match(after) or _WRITES.search(before)) and not _USUAL.search(after):
                gist = Gist.LOOSE if sign["name"] == "=" else Gist.STRUCTURE
                yield Remark(_token(written), gist, words, is_on_sign=True)
        elif _FINITE_RING.fullmatch(latex) and _OVER.search(before):
            yield Remark("", Gist.CONVENTION, f"over ${latex.strip()}$")
        elif (starred := _STARRED.fullmatch(latex)) and _IS_THE.match(after):
            yield Remark(starred["letter"] + "*", Gist.PLAIN, _quoted(after))
        elif named := _by_its_scale(latex, roles):
            yield Remark(LAW_SUBJECT, Gist.PLAIN, named)
        elif law := _reparametrised(latex, sentence, roles):
            yield Remark(rf"\sim {law}", Gist.STRUCTURE, words, is_on_sign=True)


def _remarks(sentence: str, formulas: Sequence[str]) -> Iterator[Remark]:
    for gist, pattern in _ON_ALL.items():
        if found := pattern.search(sentence[:_LONGEST]):
            yield Remark("", gist, " ".join(found[0].split()))
    yield from _on_signs(sentence[:_LONGEST], formulas)
    if kind := norms.named_norm(sentence[:_LONGEST], list(formulas)):
        yield Remark(norms.SUBJECT, Gist.PLAIN, kind)
    yield from descriptions(sentence, formulas)
    yield from contraries(sentence[:_LONGEST], formulas, _quoted(sentence))


def _reason(last: str, sentence: str) -> str:
    """Words that lead to the sentence's display and that no formula spells out: its own, or the last's."""
    lead = sentence.partition(DISPLAY)[0][-_LONGEST:]
    has_manner = INLINE not in lead and any(map(_MANNER.match, lead.split(",")))
    if has_manner or _REASON.search(lead + DISPLAY):
        words = lead
    elif _NOTATION.search(last):
        return _quoted(last)
    elif _INFERENCE.search(lead) or not lead.strip():
        words = "" if INLINE in last or DISPLAY in last else last
    else:
        return ""
    is_said = len(words.split()) >= _FEWEST_WORDS and not _WORKING.search(words)
    return _quoted(words) if is_said else ""


def _reaches(remark: Remark, home: Place, setting: Setting) -> bool:
    """A remark on a letter or on all formulas ends with its section, and one on a sign lasts."""
    if remark.gist in (Gist.REASON, Gist.CONTRARY_HERE):
        return remark.sentence == setting.sentence
    return (remark.is_on_sign or home in setting.place.path) and not home.is_shut_off_from(setting.place)


def with_remarks(
    settings: Sequence[Setting], spans: Sequence[MathSpan], sentences: Sequence[str]
) -> list[Setting]:
    """The settings with their remarks and frames. A letter that is brought in afresh loses its remarks."""
    found: list[Setting] = []
    standing: dict[Remark, Place] = {}
    frame, last = 0, ""
    for sentence in sentences:
        if (start := len(found)) == len(settings):
            break
        end = start + sentence.count(INLINE) + sentence.count(DISPLAY)
        first, plain = settings[start], _MARKUP.sub("", sentence)
        if _FRAME.match(plain) or (INLINE in plain and _INNER_FRAME.search(plain[:_LONGEST])):
            frame = first.sentence + (end > start)
        formulas = [span.latex for span in spans[start:end] if not span.display]
        said = list(_remarks(plain, formulas))
        if DISPLAY in plain and (reason := _reason(last, plain)):
            said.append(Remark("", Gist.REASON, reason))
        if machine := _MACHINE.search(f"{last[-_LONGEST:]} {plain[:_LONGEST]}"):
            said.append(Remark("", Gist.REASON, machine[0]))
        worded = (_WORDED_NUMBER.search(span.latex[-_LONGEST:]) for span in spans[start:end])
        said += [Remark("", Gist.REASON, found[0].strip()) for found in worded if found]
        sets = (_SET.fullmatch(span.latex[:_LONGEST]) for span in spans[start:end])
        said += [Remark(found["letter"], Gist.SET, f"${found[0].strip()}$") for found in sets if found]
        new, last = [remark._replace(sentence=first.sentence) for remark in said], plain
        renewed = {remark.subject for remark in new if remark.subject and first.introduces}
        kept = [(old, home) for old, home in standing.items() if old.subject not in renewed]
        standing = dict([*kept, *((remark, first.place.part) for remark in new)][-_MOST:])
        if start == end:
            continue
        is_aloof = bool(_ALOOF.search(plain[:_LONGEST]))
        is_somewhere = bool(_SOMEWHERE.match(plain) or _A_PART.search(plain[:_LONGEST].partition(DISPLAY)[0]))
        senses = figurative(plain[:_LONGEST], [span.latex[:_LONGEST] for span in spans[start:end]])
        for literal, is_figurative in zip(settings[start:end], senses, strict=True):
            setting = replace(literal, status=Status.FIGURATIVE) if is_figurative else literal
            remarks = tuple(remark for remark, home in standing.items() if _reaches(remark, home, setting))
            is_local = setting.is_local or is_somewhere
            found.append(replace(setting, remarks=remarks, frame=frame, is_aloof=is_aloof, is_local=is_local))
    return found
