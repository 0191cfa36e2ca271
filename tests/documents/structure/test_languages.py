"""The cue words of other languages than English."""

from pathlib import Path

import pytest

from derivations.documents.structure.languages import INLINE, french, german, portuguese, spanish, whole

# The title of an example, "let", "then", and the words for a common mistake.
WORDS = {
    german: ("Beispiel", "Sei", "Dann folgt", "Ein häufiger Fehler ist"),
    french: ("Exemple", "Soit", "Alors", "Une erreur classique est"),
    spanish: ("Ejemplo", "Sea", "Entonces", "Un error común es"),
    portuguese: ("Exemplo", "Seja", "Então", "Um erro comum é"),
}
each_language = pytest.mark.parametrize("language", WORDS, ids=lambda module: module.__name__.split(".")[-1])


@each_language
def test_a_quoted_mistake_is_no_claim(check, language):
    *_, then, mistake = WORDS[language]
    page = "{}\n\n$$ (a + b)^2 = a^2 + b^2 $$\n"
    assert check(page.format(mistake)).verdicts == "given"
    assert check(page.format(then)).verdicts == "refuted"


@each_language
def test_a_value_ends_with_its_example(check, language):
    example, let, then, _ = WORDS[language]
    page = f"**{example} 1.** {let} $b = 0$.\n\n{{}}{then}\n\n$$ (a + b)^2 = a^2 $$\n"
    assert check(page.format("")).verdicts == "proved"
    assert check(page.format(f"**{example} 2.** ")).verdicts != "proved"


@each_language
def test_no_word_of_it_is_found_in_english(language):
    english = Path(__file__).parents[3].joinpath("docs", "documents.md").read_text(encoding="utf-8")
    english += (
        "The depth of the sea § falls § as we pour water on the logo § of the car, in SI § or SE § also."
    )
    for table in (language.SENSES, language.TITLES, language.PHRASES):
        pattern = whole("|".join(table.values()).replace("§", INLINE))
        assert not pattern.search(english.replace("§", INLINE))
