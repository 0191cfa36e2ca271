"""The sentences that are meant for the whole book. A later page is read as if it began with them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from derivations.documents.book.references import LABEL, Marks
from derivations.documents.sources.macros.stock import Stock, commands_in
from derivations.documents.sources.page import MathSpan, Page
from derivations.documents.structure.languages import (
    DISPLAY,
    INLINE,
    PHRASES,
    PROPERTIES,
    REMARKS,
    SENSES,
    TITLES,
    whole,
)

_WHOLE_BOOK, _THIS_PART, _AS_A_RULE, _INSTANCE = (
    whole(PHRASES[key]) for key in ("whole book", "this part", "as a rule", "mere instance")
)
_NOTATION, _EXAMPLE = whole(PHRASES["notation title"]), whole(TITLES["example"])
_OTHERS = whole(PHRASES["others"])
_BASE = whole("|".join(SENSES[key] for key in ("binary", "decimal", "natural")))
_IMAGINARY, _LAYS_DOWN = whole(PROPERTIES["imaginary"]), whole(PHRASES["lays down"])
# Much quicker than the patterns above, which it has to cover.
_SIGNS = re.compile(
    r"book|notes|course|text\b(?!\{)|thesis|monograph|buch|skript|livr[eo]|cours|libro|[书書]"
    r"|notation|convention|symbols|nomenclature|imagin|base|natural"
)
_FORMULA = re.compile(f"[{INLINE}{DISPLAY}]")
_SENTENCE_END = re.compile(
    rf"[.!?](?<!i\.e\.)(?<!e\.g\.)(?=\s|\Z)|。|(?<!{DISPLAY})\n[ \t]*\n(?!\s*{DISPLAY})"
    rf"|(?<={DISPLAY})(?=\s*[A-Z])|^[ \t]*[-*+] |^#.*|\\item\b"
    r"|\\(?:begin|end|chapter|\w*section)\*?\{[^}]*\}",
    re.M,
)
_ENVIRONMENT = re.compile(r"\\begin\{(\w+)\}")
_DEFINITION = re.compile(r"[^=<>+]{1,60}(?::?=|\\coloneqq|\\equiv|\\triangleq)")
_UNIT = re.compile(r"\s*(?:\\[a-z]+\s*\{?)?[ij]\}?\s*(?:$|:?=|\^)")
_ROOT = re.compile(r".*(?:=\s*\\sqrt\s*\{-1\}|\^\{?2\}?\s*=\s*-1)[\s.,]*", re.S)
_WRITTEN_BASE = re.compile(r"\s*\\log_\{?(2|10)(?!\d)")
_SYMBOL = re.compile(r"\\[A-Za-z]+|[A-Za-z]")
_FONT = re.compile(r"\\(?:math\w+|boldsymbol|bm|operatorname|text\w*|left|right|begin|end)")
_NOUN = rf"(?P<noun>(?:\s+(?!(?:{PHRASES['break']})\b)[a-z-]+){{1,3}})"
_CALLED = whole(rf"(?:{REMARKS['definite']}){_NOUN}[\s~]*\Z")
_IS_CALLED = whole(rf"\s*(?:{PHRASES['copula']})\s+(?:{REMARKS['definite']}){_NOUN}")
_NO_NAME = whole(REMARKS["bare noun"])
_LONGEST, _MOST, _NEAR = 600, 40, 60


def may_have_conventions(text: str) -> bool:
    return bool(_SIGNS.search(text.lower()))


def _sentences(prose: str) -> Iterator[tuple[int, int]]:
    start = 0
    for end in _SENTENCE_END.finditer(prose):
        yield start, end.start()
        start = end.end()
    yield start, len(prose)


def _is_in_example(marks: Marks, offset: int, title: str) -> bool:
    begun = (found for found in _ENVIRONMENT.finditer(marks.prose, 0, offset) if _EXAMPLE.match(found[1]))
    is_open = (marks.prose.find(rf"\end{{{found[1]}}}", found.end(), offset) < 0 for found in begun)
    return bool(_EXAMPLE.match(title)) or any(is_open)


def _base_in_symbols(spans: Sequence[MathSpan]) -> str:
    r"""The 2 of "$\log k$ is short for $\log_2 k$"."""
    if len(spans) != 2 or not re.match(r"\s*\\log(?![_a-z])", spans[0].latex):
        return ""
    return found[1] if (found := _WRITTEN_BASE.match(spans[1].latex)) else ""


def _names_the_unit(words: str, spans: Sequence[MathSpan]) -> bool:
    if not (spans and _UNIT.match(spans[0].latex) and len(spans) <= 2):
        return False
    return bool(_IMAGINARY.search(words) or (_ROOT.fullmatch(spans[0].latex) and _AS_A_RULE.search(words)))


def _is_for_the_book(words: str) -> bool:
    """Whether the sentence lays something down. "In this book we prove ..." does not."""
    found = _WHOLE_BOOK.search(words)
    return bool(found and (_LAYS_DOWN.search(words) or _FORMULA.match(words[found.end() :].lstrip(" \n,，"))))


def _is_meant(words: str, spans: Sequence[MathSpan], title: str, is_glossary: bool) -> bool:
    """Whether a sentence under `title` is meant for later pages. A glossary is a page on notation."""
    if _base_in_symbols(spans) or (re.search("base|natural", words) and _BASE.search(words)):
        signs = is_glossary, _NOTATION.search(title), _AS_A_RULE.search(words), _WHOLE_BOOK.search(words)
        return any(signs) and not (_THIS_PART.search(words) or _OTHERS.search(words))
    if not spans:
        return False
    is_definition = is_glossary and bool(_DEFINITION.match(spans[0].latex))
    is_said = is_definition or _names_the_unit(words, spans) or _is_for_the_book(words)
    return is_said and not (_INSTANCE.search(words) or _THIS_PART.search(words))


def _as_page(home: Page, words: str, spans: Sequence[MathSpan]) -> Page:
    """Each formula is named by where it stands, and keeps no label that the later page may have too."""
    before, latex = _FORMULA.split(words.strip() + ".\n\n"), [span.latex for span in spans]
    macros = Stock(home.macros[: spans[-1].macro_count]).needed(commands_in(latex)) if spans else []
    moved = (
        replace(
            span,
            latex=LABEL.sub(lambda label: " " * len(label[0]), span.latex),
            label=f"line {span.line} of {home.path.name}",
            before=before[place],
            after=before[place + 1],
            macro_count=len(macros),
        )
        for place, span in enumerate(spans)
    )
    text = "".join(f"{part}${formula}$" for part, formula in zip(before, latex, strict=False)) + before[-1]
    return Page(home.path, home.format, text, tuple(moved), tuple(macros))


def standing(marks: Marks) -> Iterator[Page]:
    """What a page says for the whole book, each sentence as a page."""
    page, titles = marks.page, ["", *marks.headings.values()]
    is_glossary = any(map(_NOTATION.search, (page.path.stem.replace("_", " "), *titles[1:2])))
    if not (is_glossary or _WHOLE_BOOK.search(marks.prose) or re.search("log|imagin|sqrt", page.text)):
        return
    for start, end in _sentences(marks.prose):
        words, title = marks.prose[start:end], titles[marks.section(start)]
        if len(words) > _LONGEST:
            continue
        places = marks.between(start, end)
        spans = page.spans[places.start : places.stop]
        if _is_meant(words, spans, title, is_glossary) and not _is_in_example(marks, start, title):
            base = _base_in_symbols(spans)
            yield _as_page(page, f"Logarithms are base {base}", ()) if base else _as_page(page, words, spans)


def _subject(span: MathSpan) -> str:
    return next((symbol for symbol in _SYMBOL.findall(span.latex) if not _FONT.fullmatch(symbol)), "")


def _is_renamed(page: Page, sentence: Page) -> bool:
    """Whether the page calls the convention's letter something that the convention does not."""
    subjects, known = set(map(_subject, sentence.spans[:1])), sentence.text.lower()
    for span in (span for span in page.spans if not span.display and span.latex.strip() in subjects):
        named = _IS_CALLED.match(span.after) or _CALLED.search(span.before[-_NEAR:])
        words = re.findall(r"[a-z]{3,}", named["noun"].lower()) if named else ()
        if words and not any(word in known or _NO_NAME.fullmatch(word) for word in words[-1:]):
            return not _IMAGINARY.search(" ".join(words))
    return False


def bearing_on(page: Page, conventions: Sequence[Page]) -> tuple[Page, ...]:
    """Those that speak of a symbol that the page uses, so that no other costs it time or voids its cache."""
    if not conventions:
        return ()
    formulas = [*(span.latex for span in page.spans), *page.macros]
    symbols, kept = set(_SYMBOL.findall(" ".join(formulas))), []
    for sentence in reversed(conventions):
        subjects = set(map(_subject, sentence.spans)) or {r"\log"}
        if not symbols.isdisjoint(subjects) and not _is_renamed(page, sentence):
            kept.append(sentence)
            symbols.update(*(_SYMBOL.findall(span.latex) for span in sentence.spans))
    return tuple(reversed(kept[:_MOST]))


def with_conventions(page: Page) -> tuple[Page, int]:
    """The page as it is read, and how many formulas stand before its own."""
    if not page.conventions:
        return page, 0
    spans: list[MathSpan] = []
    macros: list[str] = []
    words = ""
    for part in (*page.conventions, page):
        count = len(spans)
        own = [replace(span, macro_count=span.macro_count + len(macros)) for span in part.spans]
        if own:
            own[0] = replace(own[0], before=words + own[0].before)
            spans[-1:] = [replace(span, after=own[0].before) for span in spans[-1:]]
        words = own[-1].after if own else words + part.text
        spans += own
        macros += part.macros
    assumptions = tuple(replace(it, span=it.span + count) for it in page.assumptions)
    citations = tuple(replace(it, span=it.span + count) for it in page.citations)
    page = replace(page, spans=tuple(spans), macros=tuple(macros), conventions=())
    return replace(page, assumptions=assumptions, citations=citations), count
