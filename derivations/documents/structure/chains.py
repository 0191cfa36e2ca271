"""The chains of a page and their links, with where each stands. Nothing is known yet of what they mean."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from itertools import pairwise

from derivations.documents.sources.page import Assumption, MathSpan, Page
from derivations.documents.structure import completions
from derivations.documents.structure.annotations import labels, reasons, spoken
from derivations.documents.structure.languages import DISPLAY, INLINE
from derivations.documents.structure.numerals import has_decimal_points, with_thousands
from derivations.documents.structure.outline import Kind, Place
from derivations.documents.structure.predicates import Predicate, invokes_independence, predicates
from derivations.documents.structure.prose import Cue, Setting, Status, citations
from derivations.documents.structure.rows import Joint, Row, split
from derivations.documents.structure.sentences import sentences, settings
from derivations.documents.structure.typography import mathematics, without_currencies
from derivations.errors import DerivationsError, LatexError
from derivations.read.tex.macros import Macro, find_macros
from derivations.read.tex.parser import parse
from derivations.read.tex.syntax import Node
from derivations.read.tex.tokens import Token, is_letter, tokenize
from derivations.read.tex.units import powers_of

_NUMBERS_EACH_ROW = ("align", "eqnarray", "gather", "flalign")
_ROW_END = re.compile(
    r"\\\\|\\(?:end|(?:over|under)set|stackrel|(?:short)?intertext|[lg]eq?|approx|sim)\b|[=<>]|$"
)
_REFERS = re.compile(r"ref\{|\b(by|from|using|equations?)\b|\beqs?\.", re.I)
_RESULT = re.compile(r"-?(\d+(?:\.\d+)?)(?:\\(?:times|cdot)10\^(?:\d|\{-?\d+\})|\\%|\^\\circ|\^\{\\circ\})?")
_NEXT_CELL = re.compile("[&|]")
_CALL = re.compile(r"[A-Za-z](?:_\w)?\s*\(\s*[a-z]\s*\)")
_BINDERS = (r"\sum", r"\prod", r"\int")
_NO_VARIABLES = frozenset(("d", r"\mathrm{d}", "e", r"\pi"))
_CONSTANTS = frozenset((r"\mathrm{const}", r"\mathrm{constant}", r"\text{const.}", r"\mathrm{const.}"))


def reason_of(error: DerivationsError) -> str:
    """An error as the one-line reason of an open step."""
    if isinstance(error, LatexError):
        return f"notation not understood: {error.message}"
    return str(error)


@dataclass(frozen=True, eq=False)
class Formula:
    """A run of tokens in `text`: one side of a link, or a whole statement."""

    tokens: Sequence[Token]
    text: str

    @cached_property
    def source(self) -> str:
        return " ".join(self.text[self.tokens[0].start : self.tokens[-1].end].split()) if self.tokens else ""

    @property
    def unitless(self) -> Sequence[Token]:
        """The tokens without a unit at their end."""
        return self.tokens[:-1] if self.tokens and powers_of(self.tokens[-1].text) else self.tokens

    @property
    def result(self) -> str:
        """Its numeral, if it is just that with a sign, a power of ten, a percentage, degrees or a unit."""
        found = _RESULT.fullmatch("".join(token.text for token in self.unitless))
        return found[1] if found else ""

    @cached_property
    def has_constant(self) -> bool:
        """Whether the formula ends in `+ const`."""
        return len(self.tokens) > 2 and self.tokens[-1].text in _CONSTANTS and self.tokens[-2].text == "+"

    @cached_property
    def _parsed(self) -> Node | DerivationsError:
        if not self.tokens:
            return DerivationsError("a side of the step is missing")
        try:
            return parse(self.tokens[:-2] if self.has_constant else self.tokens, self.text)
        except DerivationsError as error:
            return error

    @property
    def is_parsed(self) -> bool:
        return isinstance(self._parsed, Node)

    @property
    def tree(self) -> Node:
        if isinstance(self._parsed, DerivationsError):
            raise self._parsed
        return self._parsed


@dataclass(frozen=True, eq=False)
class Link:
    """Two neighbouring sides of a chain. `names` are all that it can be cited by, and `label` is its own."""

    left: Formula
    sign: str
    right: Formula
    span: int
    line: int
    column: int
    end_line: int
    cell: int | None
    label: str
    names: tuple[str, ...]
    cites: tuple[str, ...]
    id: str = ""
    is_congruence: bool = False
    """Its sides are the remainders of those that are written."""

    @property
    def name(self) -> str:
        """What a result that uses the link calls it."""
        return self.label or f"line {self.line}"

    @property
    def source(self) -> str:
        return f"{self.left.source} {self.sign} {self.right.source}".strip()


@dataclass(frozen=True, eq=False)
class Chain:
    """A statement of the page, which may run over several displays.

    `whole` is what its first display holds of it, and `qualified` is that with its "if" or "for" as well.
    `fault` says why a formula could not even be split. `predicates` are what words say of it: those of its
    sentence, or the remarks of its display.
    """

    whole: Formula
    qualified: Formula
    conditions: tuple[Formula, ...]
    setting: Setting
    joint: Joint
    span: int
    name: str
    is_display: bool
    is_assumed: bool = False
    fault: str = ""
    links: tuple[Link, ...] = ()
    predicates: tuple[Predicate, ...] = ()
    is_by_independence: bool = False
    """Its sentence or its margin gives that as a reason, and does not say of what."""

    @property
    def is_premise(self) -> bool:
        return self.is_assumed or self.setting.cue is Cue.PREMISE


def _cited_in_margin(latex: str, start: int) -> tuple[str, ...]:
    """A number in brackets with no word before it is the row's own."""
    end = _ROW_END.search(latex, start)
    margin = latex[start : end.start() if end else start]
    return citations(margin) if _REFERS.search(margin) else ()


def _links(row: Row, head: Formula, span: MathSpan, place: int, shared: tuple[str, ...]) -> Iterator[Link]:
    is_row_numbered = span.environment.startswith(_NUMBERS_EACH_ROW) or len(shared) > 2
    for sign, tokens, own in zip(row.signs, row.sides[1:], row.names, strict=True):
        right = Formula(tokens, span.latex)
        line, column = span.position(sign.start)
        end_line = span.position(max(tokens[-1].end - 1, sign.start))[0] if tokens else line
        label = next(iter(own or (() if is_row_numbered else shared)), span.label)
        names = tuple(filter(None, (*(own or shared), span.label)))
        cites = citations(span.latex[sign.start : sign.end])
        cites += _cited_in_margin(span.latex, tokens[-1].end) if tokens and not row.is_reason else ()
        label, names = ("", ()) if row.is_marginal else (label, names)
        yield Link(head, sign.text, right, place, line, column, end_line, span.cell, label, names, cites)
        head = right


def _chain(row: Row, span: MathSpan, place: int, setting: Setting) -> Chain:
    whole = Formula(row.tokens, span.latex)
    conditions = [Formula(condition.tokens, span.latex) for condition in row.conditions if condition.signs]
    tokens = list(whole.tokens)
    for condition in conditions:
        tokens += [condition.tokens[0]._replace(text=r"\text{for}"), *condition.tokens]
    qualified = Formula(tokens, span.latex) if conditions else whole
    name = span.label or f"line {span.line}"
    is_display = span.display and not row.is_reason
    return Chain(whole, qualified, tuple(conditions), setting, row.joint, place, name, is_display)


def _is_identity(row: Row) -> bool:
    """Whether both sides are expressions in the same letters, dummies aside. No remark can lay that down."""
    first, last = (
        {token.text for token in side if is_letter(token.text)} for side in (row.sides[0], row.sides[-1])
    )
    texts = [token.text for token in row.sides[0]]
    has_unknown = any(is_letter(text) and after in ("_", "(", "[") for text, after in pairwise(texts))
    is_closed = bool(texts) and texts[0] in _BINDERS and "^" in texts and not has_unknown
    return (first == last and len(row.sides[-1]) > 1) or (
        is_closed and len(first - last - _NO_VARIABLES) == 1
    )


def _as_reason(tokens: list[Token], is_label: bool) -> Iterator[Row]:
    for row in split(tokens)[:1]:
        yield replace(row, joint=Joint.BESIDE, is_reason=True, is_marginal=True, is_label=is_label)


def _of_row(setting: Setting, row: Row, rows: Sequence[Row], latex: str) -> Setting:
    """Each row of a list of examples is a place of its own. The rows below a posed equation may solve it."""
    if any("?" in latex[sign.start : sign.end] for sign in row.signs):
        return replace(setting, status=Status.ASKED)
    if row.is_reason and not _is_identity(row):
        return replace(setting, cue=Cue.PREMISE, explains=True, is_label=row.is_label)
    if setting.is_listed and len(rows) > 1:
        return replace(setting, place=Place(Kind.ASIDE, setting.place))
    is_solving = setting.status is Status.POSED and row is not rows[0] and row.joint is not Joint.BESIDE
    return replace(setting, status=Status.STATED) if is_solving else setting


def _whole_link(chain: Chain, span: MathSpan) -> Link:
    """A link without a sign, which stands for a formula that has no sides."""
    line, column = span.position(max(span.latex.find("="), 0))
    end_line, _ = span.position(len(span.latex))
    nothing = Formula([], "")
    return Link(chain.whole, "", nothing, chain.span, line, column, end_line, span.cell, span.label, (), ())


def _unsplit(span: MathSpan, place: int, setting: Setting, error: DerivationsError) -> Chain:
    """A formula that has no tokens becomes one open step, so that it is not passed over in silence."""
    chain = _chain(Row(Joint.ROW), span, place, setting)
    return replace(chain, fault=reason_of(error), links=(_whole_link(chain, span),))


@dataclass
class _Draft:
    """A chain that later rows may still extend. `head` is its first side."""

    chain: Chain
    head: Formula
    links: list[Link]
    is_marginal: bool = False
    span: int = -1
    """The last formula that it runs through."""

    def explain(self, words: str) -> None:
        if invokes_independence(words):
            self.chain = replace(self.chain, is_by_independence=True)

    def describe(self, said: Sequence[Predicate]) -> None:
        self.chain = replace(self.chain, predicates=(*self.chain.predicates, *said)) if said else self.chain


class _Collector:
    def __init__(self, has_points: bool) -> None:
        self.has_points = has_points
        self.drafts: list[_Draft] = []
        self.unfinished: _Draft | None = None
        self.latest: _Draft | None = None
        self.firsts: dict[int, _Draft] = {}
        """For the place of a formula, the chain that its first row is part of."""

    def _continued(self, row: Row, span: MathSpan, place: int, setting: Setting) -> _Draft | None:
        """The chain that a formula goes on with: one of the two has a sign where they meet."""
        adjoins = setting.adjoins and (span.display or not _NEXT_CELL.search(span.before))
        near = self.latest if adjoins and self.latest and self.latest.span == place - 1 else None
        is_resumed = self.unfinished and self.unfinished.chain.setting.part == setting.part
        draft = (self.unfinished if is_resumed else near or self.unfinished) if span.display else near
        last = draft.links[-1] if draft and draft.links else None
        if not (draft and last and last.sign and not last.right.tokens):
            return None if row.sides[0] else draft
        # Two exercises that each end in a blank are no chain.
        if row.sides[0] and draft is near and not row.is_unfinished and not span.before.strip():
            draft.links[-1] = replace(last, right=Formula(row.sides[0], span.latex))
            return draft
        if not row.sides[0] and row.signs and row.signs[0].text == last.sign:
            draft.links.pop()
        return None if row.sides[0] else draft

    def add(self, span: MathSpan, place: int, setting: Setting, macros: Mapping[str, Macro]) -> list[_Draft]:
        """Add the chains of one formula, and return those that begin in it."""
        count = len(self.drafts)
        try:
            tokens = completions.with_unit(mathematics(span.latex, macros), span)
            numerals = with_thousands(tokens, span.latex) if self.has_points else tokens
            rows = split(list(without_currencies(numerals)))
            remarks = spoken(span.latex, tokens, macros) if span.display else []
            said = [predicate for remark in remarks for _, predicate in predicates(*remark)]
            for reason in labels(span.latex, numerals, macros):
                rows += _as_reason(reason, is_label=True)
            for reason in reasons(span.latex, macros):
                rows += _as_reason(reason, is_label=False)
        except DerivationsError as error:
            chain = _unsplit(span, place, setting, error)
            self.drafts.append(_Draft(chain, chain.whole, list(chain.links)))
            self.unfinished, rows = None if span.display else self.unfinished, []
        shared = tuple(dict.fromkeys(name for row in rows for names in row.names for name in names))
        for row in rows:
            draft = self._continued(row, span, place, setting) if row is rows[0] else None
            if draft is None:
                own = _of_row(setting, row, rows, span.latex)
                head = Formula(row.sides[0], span.latex)
                draft = _Draft(_chain(row, span, place, own), head, [], row.is_marginal)
                self.drafts.append(draft)
            draft.links += _links(
                row, draft.links[-1].right if draft.links else draft.head, span, place, shared
            )
            if row is rows[0]:
                draft.chain = replace(
                    draft.chain, is_display=draft.chain.is_display or (span.display and draft.span >= 0)
                )
                self.firsts[place] = draft
                draft.describe(said)
            draft.explain(" ".join(words for words, _ in remarks))
            if draft.links:
                draft.chain = replace(draft.chain, name=draft.links[0].name)
            if not row.is_reason and (row.joint is not Joint.BESIDE or len(row.signs) > 1):
                self.latest, draft.span = draft, place
                self.unfinished = draft if span.display else self.unfinished
        return self.drafts[count:]

    def assume(self, assumption: Assumption, near: Setting, macros: Mapping[str, Macro]) -> None:
        text, anchors = assumption.latex, ((0, max(assumption.line, 1), 1),)
        label = "" if assumption.line else text
        span = MathSpan(text, 0, 0, anchors, display=False, label=label, cell=assumption.cell)
        added = self.add(span, assumption.span, Setting(Cue.PREMISE, near.place), macros)
        # Words such as `X \text{ random}` belong to the statement here.
        if added and not added[0].chain.fault and not all(draft.links for draft in added):
            del self.drafts[len(self.drafts) - len(added) + 1 :]
            first, whole = added[0], Formula(tokenize(text, macros), text)
            first.chain = replace(first.chain, whole=whole, qualified=whole)
            first.links = [_whole_link(first.chain, span)]
        for draft in added:
            draft.chain = replace(draft.chain, is_assumed=True)


def _describe(page: Page, firsts: Mapping[int, _Draft]) -> None:
    """Give each formula what its sentence says of it."""
    end = 0
    for sentence in sentences(page):
        start, end = end, end + sentence.count(INLINE) + sentence.count(DISPLAY)
        drafts = [firsts.get(place) for place in range(start, end) if not page.spans[place].display]
        for place in (place for place in range(start, end) if page.spans[place].display and place in firsts):
            firsts[place].explain(sentence)
        formulas = [draft.chain.whole.tokens if draft else () for draft in drafts]
        for place, predicate in predicates(sentence, formulas):
            if draft := drafts[place]:
                draft.describe([predicate])


def _join_pieces(page: Page, collector: _Collector) -> None:
    """One definition is made of "f(x) = 2x for 0 < x < 1, and 0 otherwise"."""
    for place, draft in collector.firsts.items():
        if len(draft.links) != 1 or draft.links[0].sign != "=" or not _CALL.fullmatch(draft.head.source):
            continue
        is_apart = completions.leads_to_a_range(page.spans[place]) and place + 1 in collector.firsts
        ranges = (collector.firsts[place + 1].chain.whole,) if is_apart else draft.chain.conditions
        end, link = place + is_apart, draft.links[0]
        count = completions.formulas_for_zero(page.spans[end : end + 2], "".join(link.left.source.split()))
        if count is None or len(ranges) > 1:
            continue
        if cases := completions.or_else_zero(link.right.tokens, ranges[0].tokens if ranges else ()):
            draft.links[0] = replace(link, right=Formula(cases, link.right.text))
            draft.chain = replace(draft.chain, conditions=(), qualified=draft.chain.whole)
            spent = {id(collector.firsts.get(later)) for later in range(place + 1, end + count + 1)}
            collector.drafts = [other for other in collector.drafts if id(other) not in spent]


def _with_congruences(links: Sequence[Link]) -> Iterator[Link]:
    """The modulus at the end of a chain is that of each ≡ in it."""
    last = links and completions.modulus_of(links[-1].right.tokens, links[-1].sign)[0]
    for link in links:
        own = completions.modulus_of(link.right.tokens, link.sign)[0] if link.sign in ("=", r"\equiv") else ""
        modulus = own or (link.sign == r"\equiv" and last)
        left, right = (
            modulus and completions.remainder(it.tokens, modulus) for it in (link.left, link.right)
        )
        if left and right:
            sides = Formula(left, link.left.text), Formula(right, link.right.text)
            yield replace(link, left=sides[0], right=sides[1], is_congruence=True)
        else:
            yield link


def _identified(drafts: Sequence[_Draft]) -> Iterator[Chain]:
    """The finished chains. Each link has an id that an edit elsewhere on the page does not change."""
    counts: Counter[str] = Counter()
    for draft in drafts:
        links = []
        for link in _with_congruences(draft.links):
            source = "remark " * draft.is_marginal + draft.links[0].source
            stem = link.label or sha256(source.encode()).hexdigest()[:8]
            counts[stem] += 1
            links.append(replace(link, id=stem if counts[stem] == 1 else f"{stem}#{counts[stem]}"))
        yield replace(draft.chain, links=tuple(links)) if links else draft.chain


def chains_of(page: Page, starting: Callable[[str], None]) -> list[Chain]:
    """Every statement of the page and of its `assume:` comments, in order."""
    collector = _Collector(has_decimal_points(span.latex for span in page.spans))
    macros, count = dict[str, Macro](), 0
    assumptions = sorted(page.assumptions, key=lambda assumption: assumption.span)[::-1]
    for place, (span, setting) in enumerate(zip(page.spans, settings(page), strict=True)):
        starting("")
        if span.macro_count > count:
            macros.update(find_macros("\n".join(page.macros[count : span.macro_count])))
            count = span.macro_count
        while assumptions and assumptions[-1].span <= place:
            collector.assume(assumptions.pop(), setting, macros)
        collector.firsts.pop(place, None)  # It is a comment's.
        if not span.no_check:
            collector.add(span, place, setting, macros)
        elif span.display:
            collector.unfinished = None
    _describe(page, collector.firsts)
    _join_pieces(page, collector)
    return list(_identified(collector.drafts))
