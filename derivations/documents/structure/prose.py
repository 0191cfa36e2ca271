"""What the words around a formula say about it, in English, Chinese and Japanese.

Words never prove a step. They decide which equations may serve as facts, and how readily an alarm is raised.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from derivations.documents.sources.page import MathSpan


class Cue(Enum):
    """How the sentence introduces a formula."""

    NONE = auto()
    PREMISE = auto()
    CONSEQUENCE = auto()
    GOAL = auto()


class Zone(Enum):
    TEXT = auto()
    THEOREM = auto()
    PROOF = auto()


@dataclass(frozen=True)
class Setting:
    """Where a formula stands. `part` counts the headings and theorems before it.

    `cites` are the equations that the sentence refers to, and `adjoins` says that no words separate the
    formula from the one before. `sentence` counts the sentences, and `explains` says that this one goes on to
    explain the symbols of the last, as "Here, ..." does. `is_case` says that it has an "if", and
    `is_loose` that it speaks of leaving something out.
    """

    cue: Cue = Cue.NONE
    part: int = 0
    zone: Zone = Zone.TEXT
    cites: tuple[str, ...] = ()
    adjoins: bool = False
    sentence: int = 0
    explains: bool = False
    is_case: bool = False
    is_loose: bool = False


_THEOREMS = "theorem|lemma|proposition|corollary|claim|thm|prop|lem|cor"
_LINE_START = r"^(?:[ \t>*_#]|\\(?:noindent|textbf|textit|emph|paragraph)\{?)*"
# "Theorem 2." and "**Proof:**" are headings. A line that begins "Theorem 2 says" is not.
_RUN_IN = r"\b(?: [\d.]+)? ?(?:[:：*_(}]|\.(?!\d)|$)"
_MARKS = {
    "theorem": rf"\\begin\{{(?:{_THEOREMS})\*?\}}|\{{(?:prf:)?(?:{_THEOREMS})\}}|\{{#(?:{_THEOREMS})-"
    rf"|^\.\. (?:prf:)?(?:{_THEOREMS})::|{_LINE_START}(?:(?:{_THEOREMS}){_RUN_IN}"
    r"|定理|引理|命题|推论|補題|命題)",
    "proof": r"\\begin\{proof\}|\{(?:prf:|\.)?proof\}|^\.\. (?:prf:)?proof::"
    rf"|{_LINE_START}(?:(?:proof|derivation){_RUN_IN}|(?-i:Proof) of\b"
    r"|[\[【]?(?:证明|証明|推导|证[：:]))",
    "statement_end": rf"\\end\{{(?:{_THEOREMS})\*?\}}",
    "heading": r"^#{1,6} |\\(?:chapter|(?:sub)*section)\b|\\end\{proof\}|^(?:={4,}|-{4,}|~{4,})$",
    "citation": r"\\(?:eq|c|auto)?ref\{(?P<key>[^}]*)\}|(?:\{eq\}|:eq(?:ref)?:)`(?P<role>[^`]*)`"
    r"|@(?P<anchor>eq-[\w-]+)|[(（](?P<number>\d[\d.-]*[a-z]?)[)）]",
    "stop": r"[.!?](?=\s)(?<!i\.e\.)(?<!e\.g\.)(?<!eq\.)|[。！？]",
    "goal": r"\b(?:(?:to|will|shall|must|now) (?:show|prove)|we claim|(?<![a-z] )(?:show|prove)) that\b"
    r"|要证|欲证|求证|试证",
    "explanation": r"\A[\s.,。，]*(?:(?:here|where|(?-i:since|because|using))\b|其中|式中|这里|ただし)",
    "omission": r"\b(?:ignor|omit|neglect|discard|drop)\w*|\bup to\b|忽略|省略|去掉|略去|舍去|無視",
    "case": r"\b(?:if|otherwise)\b|若|如果|場合",
    "clause": r",(?=\s+(?:the|it|its|their|we|one)\b|\s+\[)|\bcan be\b",
    "premise": r"\b(?:let|assum\w+|suppos\w+|defin\w+|denot\w+|where|set|setting|consider|conditions?"
    r"|constraints?|subject to|requir\w+|solve|hypothesis|(?-i:Given)|given (?:that|the|an?))\b"
    r"|\A[\s,]*(?-i:with)\b"
    r"|设(?!计)|令|假定|其中|定义|(?<!标)记|约束|条件(?!概率|分布|独立|期望|熵)|ただし|定義|仮定",
    "consequence": r"\b(?:then|holds|thus|hence|therefore|so|follows|impl(?:y|ies)|obtains?|gets?|gives"
    r"|yields?|becomes?|we have|reads|rewrit\w+|simplif\w+|expand\w*|reduces|deriv(?:e|ed)|finally"
    r"|such that)\b"
    r"|则|那么|所以|因此|得|于是|故|从而|代入|化简|展开|よって|したがって|従って|変形|用いると",
}
_MARK = re.compile("|".join(f"(?P<{kind}>{marks})" for kind, marks in _MARKS.items()), re.I | re.M)
# The mark of a list item separates formulas as words do.
_WORDS = re.compile(r"[^\W\d]|^[ \t]*(?:\d+[.)]|[-*+]) ", re.M)
_CAPITAL = re.compile(r"\s*[A-Z]")
_MOST_CITED = 8
_FULL_STOP = re.compile(r"[.。](?:\s|\\[\\,;]|\\end\{\w+\*?\})*\Z")


def _cited(mark: re.Match[str]) -> list[str]:
    return (mark["key"] or mark["role"] or mark["anchor"] or mark["number"] or "").split(",")


def citations(text: str) -> tuple[str, ...]:
    """The labels and numbers of the equations that `text` refers to."""
    marks = _MARK.finditer(text) if len(text) > 3 else ()
    return tuple(name for mark in marks if mark.lastgroup == "citation" for name in _cited(mark))


def _after(setting: Setting, mark: re.Match[str]) -> Setting:
    match mark.lastgroup:
        case "theorem":
            return replace(_new_sentence(setting), part=setting.part + 1, zone=Zone.THEOREM)
        case "heading":
            return replace(_new_sentence(setting), part=setting.part + 1, zone=Zone.TEXT)
        case "proof":
            return replace(_new_sentence(setting), zone=Zone.PROOF)
        case "statement_end":
            return replace(_new_sentence(setting), zone=Zone.TEXT)
        case "clause":
            # What a theorem says after "if ...," or "given ...," is its conclusion.
            return replace(setting, cue=Cue.NONE) if setting.zone is Zone.THEOREM else setting
        case "omission":
            return replace(setting, is_loose=True)
        case "case":
            return replace(setting, cue=Cue.PREMISE, is_case=True)
        case "explanation":
            return replace(setting, cue=Cue.PREMISE, explains=True)
        case "stop":
            return _new_sentence(setting)
        case "citation":
            return replace(setting, cites=(*setting.cites[-_MOST_CITED:], *_cited(mark)))
    return replace(setting, cue=Cue[str(mark.lastgroup).upper()])


def _new_sentence(setting: Setting) -> Setting:
    return replace(
        setting,
        cue=Cue.NONE,
        cites=(),
        sentence=setting.sentence + 1,
        explains=False,
        is_case=False,
        is_loose=False,
    )


def settings(spans: Sequence[MathSpan]) -> Iterator[Setting]:
    """The setting of each span, in order."""
    setting = Setting()
    for span in spans:
        for mark in _MARK.finditer(span.before):
            setting = _after(setting, mark)
        yield replace(setting, adjoins=not _WORDS.search(span.before))
        if span.display and (_FULL_STOP.search(span.latex[-80:]) or _CAPITAL.match(span.after)):
            setting = _new_sentence(setting)
