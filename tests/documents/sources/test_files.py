"""Files read alike however they were saved."""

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
