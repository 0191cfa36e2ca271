"""LaTeX as readable Unicode, for terminals."""

import re
import unicodedata

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon "
    "phi chi psi omega"
)
GREEK = {
    "\\" + spell(name): unicodedata.lookup(f"GREEK {case} LETTER {name.replace('lambda', 'lamda')}")
    for name in _GREEK_NAMES.split()
    for spell, case in ((str.lower, "SMALL"), (str.title, "CAPITAL"))
}
_NAMED_SIGNS = (
    "le≤ leq≤ ge≥ geq≥ ne≠ neq≠ lt< gt> in∈ notin∉ to→ rightarrow→ Rightarrow⇒ Leftrightarrow⇔ sumΣ prodΠ "
    "int∫ partial∂ nabla∇ infty∞ cdot· times× odot⊙ otimes⊗ pm± approx≈ propto∝ sim~ perp⊥ topᵀ ldots… "
    "cdots… dots… vdots⋮ ddots⋱ lvert| rvert| vert| mid| lVert‖ rVert‖ |‖ langle⟨ rangle⟩ lfloor⌊ rfloor⌋ "
    "lceil⌈ rceil⌉ cup∪ cap∩ land∧ neg¬ forall∀ ellℓ bullet• succ≻ succeq⪰ varepsilonε varphiφ varthetaϑ "
    "setminus∖ emptyset∅ dagger† subseteq⊆"
)
_SIGNS = {"\\" + named[:-1]: named[-1] for named in _NAMED_SIGNS.split()}
_ACCENTS = {r"\bar": "\u0304", r"\overline": "\u0304", r"\hat": "\u0302", r"\tilde": "\u0303"}
_ACCENTS |= {r"\dot": "\u0307", r"\vec": "\u20d7"}
_SETS = {"R": "ℝ", "Z": "ℤ", "N": "ℕ"}
_FONT = re.compile(r"\\(math[a-z]+|text[a-z]*|operatorname|boldsymbol|bm)")
_SILENT = re.compile(r"\\(left|right|[bB]igg?[lr]?|displaystyle|limits|!)|\$")
_PIECE = re.compile(r"\\(?:begin|end)\{\w+\*?\}|\\(?:left|right)\.|\\[A-Za-z]+|\\.|.", re.DOTALL)
_RAISED = dict(zip("0123456789-ᵀ†", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵀ†", strict=True))
_UNIT = re.compile(r"[\w.∂√\u0300-\u036f⁻]+(\([^()]*\))?|(\([^()]*\)|\|[^|]*\||‖[^‖]*‖)[²³]?|[∞+*-]")
_DEEPEST = 100
MARKS = "\ue000", "\ue001"
"""What a caller may put around a part to find it again in the plain text."""


def plain(text: str) -> str:
    r"""Mathematics, or prose with mathematics between dollar signs, without the markup.

    >>> plain(r"$\frac{\alpha + 1}{n} \le x_{ij}^2$")
    '(α + 1)/n ≤ x_ij²'
    """
    pieces = _PIECE.findall(text)[::-1]
    parts = []
    while pieces:
        parts.append(_next(pieces, 0))
    tidy = re.sub(r"(?<=[∂⌊⌈⟨]) | (?=[⌋⌉⟩])", "", "".join(parts))
    return re.sub(r"(?<=\S)  +", " ", tidy)


def _argument(pieces: list[str], depth: int) -> str:
    while pieces and pieces[-1] == " ":
        pieces.pop()
    return _next(pieces, depth + 1) if pieces else ""


def _tight(text: str) -> str:
    text = text.strip().replace("∂ ", "∂")
    return text if _UNIT.fullmatch(re.sub("|".join(MARKS), "", text)) else f"({text})"


def _next(pieces: list[str], depth: int) -> str:
    piece = pieces.pop()
    if depth > _DEEPEST:
        return piece
    if piece == " " and pieces[-1:] in ([r"\rvert"], [r"\rVert"]):
        return ""
    if piece == "{":
        parts = []
        while pieces and pieces[-1] != "}":
            parts.append(_next(pieces, depth + 1))
        del pieces[-1:]
        return "".join(parts)
    if piece in ("_", "^"):
        script = _argument(pieces, depth)
        if piece == "^" and script and all(character in _RAISED for character in script):
            return "".join(_RAISED[character] for character in script)
        return piece + _tight(script) if script else piece
    return _command(piece, pieces, depth) if piece[0] in "\\$" else piece


def _command(name: str, pieces: list[str], depth: int) -> str:
    if name in (r"\frac", r"\dfrac", r"\tfrac"):
        top, bottom = _argument(pieces, depth), _argument(pieces, depth)
        return f"{_tight(top)}/{_tight(bottom)}"
    if name in (r"\overset", r"\stackrel"):
        remark = _argument(pieces, depth)
        return f"{_argument(pieces, depth)}({remark})"
    if name == r"\binom":
        return f"C({_argument(pieces, depth)}, {_argument(pieces, depth)})"
    if name == r"\sqrt":
        text = "" if pieces[-1:] == ["["] else _tight(_argument(pieces, depth))
        return f"√({text})" if text.endswith(("²", "³")) else f"√{text}"
    if name in (r"\lvert", r"\lVert") and pieces[-1:] == [" "]:
        pieces.pop()
    if name in _ACCENTS:
        return _argument(pieces, depth) + _ACCENTS[name]
    if _FONT.fullmatch(name):
        word = _argument(pieces, depth)
        return _SETS.get(word, word) if name == r"\mathbb" else word
    if name.startswith((r"\begin{", r"\end{")):
        return "[" if name.startswith(r"\begin") else "]"
    if name in (r"\,", r"\;", r"\:", "\\ ", r"\quad", r"\qquad"):
        return "" if pieces[-1:] == [" "] else " "
    if _SILENT.fullmatch(name.removesuffix(".")):
        return ""
    return ";" if name == "\\\\" else GREEK.get(name) or _SIGNS.get(name) or name[1:]
