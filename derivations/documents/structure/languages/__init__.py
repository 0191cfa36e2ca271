"""The words that the checker knows, in one module or more for each language.

Each module has these tables of regular expressions, which ignore case, and may leave out any key:

- `SENSES`: what words say of the formulas near them. `sentences` acts on each, and `english` explains them.
- `TITLES`: what a heading, an environment or a run-in title calls its part of the page.
- `PROPERTIES`: what words declare a symbol to be. `PHRASES` cut a declaration out of its sentence.
- `PREDICATES`: what words say of a symbol that a premise spells out. `CLAUSES` are the grammar around them.
- `REMARKS`: how to tell that words say more of a letter or a sign than is understood.

In a pattern `§` is an inline formula and `¶` a display. No match begins or ends inside a Latin word.
"""

import re

from derivations.loading import load_folder

INLINE, DISPLAY = "\ue000", "\ue001"
"""What stands for a formula in the text that the patterns are matched against."""

_LANGUAGES = load_folder(__name__)
# Both cases are spelled out: it is tested at every character, and ignoring case is slow.
_LATIN = "[A-Za-zÀ-ÖØ-Þà-ÿ]"
_BOUNDARY = f"(?-i:(?<!{_LATIN})|(?!{_LATIN}))"


def _merged(table: str) -> dict[str, str]:
    """The table with the words of every language. The longest table gives the order of the keys."""
    tables: list[dict[str, str]] = [getattr(language, table, {}) for language in _LANGUAGES]
    tables.sort(key=len, reverse=True)
    keys = dict.fromkeys(key for words in tables for key in words)
    joined = {key: "|".join(words[key] for words in tables if key in words) for key in keys}
    return {key: words.replace("§", INLINE).replace("¶", DISPLAY) for key, words in joined.items()}


SENSES, TITLES, PROPERTIES, PHRASES = map(_merged, ("SENSES", "TITLES", "PROPERTIES", "PHRASES"))
REMARKS, PREDICATES, CLAUSES = map(_merged, ("REMARKS", "PREDICATES", "CLAUSES"))


def whole(words: str) -> re.Pattern[str]:
    """A pattern that matches whole words only."""
    return re.compile(f"{_BOUNDARY}(?:{words}){_BOUNDARY}", re.I | re.M)


def any_of(table: dict[str, str]) -> re.Pattern[str]:
    """A pattern for the whole table. `key_of` a match is the first key that fits."""
    keyed = "|".join(f"(?P<{key.replace(' ', '_')}>{words})" for key, words in table.items())
    # Only a pattern that follows a formula begins with a space, so the others are spared that place.
    return whole(rf"(?:(?=\S)|(?<=[{INLINE}{DISPLAY}]))(?:{keyed})")


def key_of(match: re.Match[str]) -> str:
    return str(match.lastgroup).replace("_", " ")
