"""Files read alike however they were saved."""

import re

import pytest

from derivations.documents.sources.files import read_text
from derivations.documents.sources.limits import MAX_TEXT_BYTES
from derivations.errors import DerivationsError

MATH = "\n$$\\sum_{i=1}^n x_i = n \\bar{x}$$ "
ENGLISH = "The café’s “naïve” estimate – take 2 × 3 ± 1:" + MATH + "(1)\n"
JAPANESE = "平均の定義から、次の式が成り立ちます。" + MATH + "・・・・(1)\n"
CHINESE = "根据平均值的定义，我们可以得到下面的等式。" + MATH + "（1）\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((text, encoding) for text in (ENGLISH, JAPANESE) for encoding in ("utf-8", "utf-8-sig", "utf-16")),
        (ENGLISH, "cp1252"),
        ("Größe" + MATH, "cp1252"),
        pytest.param(MATH * 50 + "it’s $a × b$" + MATH * 500, "cp1252", id="sparse"),
        ("$a × b$", "utf-8"),
        ("$σ² ≥ 0$", "utf-8"),
        (JAPANESE, "shift_jis"),
        (CHINESE, "utf-8"),
        (CHINESE, "gbk"),
        ("it’s $a × b$", "cp1252"),
        ("$$ (a + b)² = a·a $$", "cp1252"),
        ("変形が可能" + MATH + "\\text{倍}", "shift_jis"),
        (MATH + "・・・・(1)", "shift_jis"),
        ("根據運算的定義，我們得到" + MATH, "gb18030"),
        ("", "utf-8"),
    ],
)
def test_encodings_and_newlines(tmp_path, text, encoding, newline):
    (tmp_path / "page.md").write_bytes(text.replace("\n", newline).encode(encoding))
    assert read_text(tmp_path / "page.md") == text


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (bytes(range(256)) * 8, "not a text file"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
        (b"a" * (MAX_TEXT_BYTES + 1), "limit of 5 MB"),
    ],
    ids=["binary", "picture", "large"],
)
def test_refusals(tmp_path, data, message):
    (tmp_path / "page.md").write_bytes(data)
    with pytest.raises(DerivationsError, match=message):
        read_text(tmp_path / "page.md")


WORDS = (
    "égalité préféré été voilà è Équation équation ångström größe equação rovnosť nechť říš równość Значит"
)


@pytest.mark.parametrize(
    "encoding", ["latin-1", "cp1250", "cp1251", "cp1252", "cp850", "iso8859-2", "koi8-r", "mac-roman"]
)
@pytest.mark.parametrize("after", ["\\[ a = b \\]", "}", "{}", "\\label{a}", "_1", " $a$"])
def test_an_accent_never_takes_the_next_sign_with_it(tmp_path, encoding, after):
    for word in WORDS.split():
        data = f"On a {word}{after}{MATH}".encode(encoding, "replace")
        (tmp_path / "page.tex").write_bytes(data)
        assert read_text(tmp_path / "page.tex").encode("ascii", "ignore") == re.sub(
            rb"[\x80-\xff]", b"", data
        )
