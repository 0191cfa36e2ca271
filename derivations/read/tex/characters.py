"""Unicode mathematics, such as x̄ᵢ², in the spelling of LaTeX."""

import unicodedata
from itertools import groupby

from derivations.read.tex.macros import Piece, pieces
from derivations.read.tex.vocabulary import SYNONYMS

_SCRIPTS = {"<super>": "^", "<sub>": "_"}
_ACCENTS = {"\u0304": r"\bar", "\u0305": r"\bar", "\u0302": r"\hat", "\u0303": r"\tilde", "\u0307": r"\dot"}


def _wrapper(piece: Piece) -> str:
    """What a run of such characters is put inside: a script, or text for the words of Chinese and its kin."""
    word = piece[0]
    if word.isascii() or len(word) > 1 or word in SYNONYMS:
        return ""
    if unicodedata.category(word) == "Lo":
        return r"\text"
    return _SCRIPTS.get(unicodedata.decomposition(word).partition(" ")[0], "")


def _spelling(character: str) -> str:
    simple = unicodedata.normalize("NFKD", character)
    if simple[-1] in _ACCENTS:
        return f"{_ACCENTS[simple[-1]]}{{{simple[:-1]}}}"
    if unicodedata.name(character, "").startswith("CIRCLED DIGIT"):
        return rf"\tag{{{simple}}}"
    if "⁄" in simple:
        return r"\frac{" + simple.replace("⁄", "}{") + "}"
    if "MATHEMATICAL BOLD" in unicodedata.name(character, ""):
        return rf"\mathbf{{{simple}}}"
    return "" if unicodedata.category(character) == "Cf" else simple


def _respelled(latex: str, first: Piece, last: Piece) -> list[Piece]:
    return [(word, first[1], last[2]) for word, _, _ in pieces(latex)]


def as_commands(source: list[Piece]) -> list[Piece]:
    found: list[Piece] = []
    for wrapper, group in groupby(source, _wrapper):
        run = list(group)
        if wrapper:
            text = unicodedata.normalize("NFKC", "".join(piece[0] for piece in run))
            found += _respelled(f"{wrapper}{{{text}}}", run[0], run[-1])
            continue
        for piece in run:
            word = piece[0]
            if word in _ACCENTS and found:
                letter = found.pop()
                found += _respelled(f"{_ACCENTS[word]}{{{letter[0]}}}", letter, piece)
            elif word.isascii() or len(word) > 1 or word in SYNONYMS:
                found.append(piece)
            else:
                found += _respelled(_spelling(word), piece, piece)
    return found
