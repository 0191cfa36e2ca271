"""The premises that spell out what words say of a symbol, such as "convex" or "with mean μ".

A word has a meaning for each kind of subject: "orthogonal" has one for a matrix, one for two vectors, and
none for a curve. A subject's kind shows in the noun beside it, or in how the page's formulas use it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from derivations.documents.structure.chains import Chain
from derivations.documents.structure.predicates import Predicate, Tokens
from derivations.read.tex.tokens import Token, depths, is_letter, tokenize
from derivations.read.tex.vocabulary import ACCENTS, RELATIONS


def _as_they_are(*words: str) -> dict[str, str]:
    return {word: rf"@ \text{{ {word}}}" for word in words}


# `@` is a subject. In a pair or a family `?` is the other one, and `#1` is a formula among the words.
_MEANINGS = {
    "function": {
        **_as_they_are("convex", "concave", "increasing", "decreasing"),
        "smooth": r"@ \text{ is } {#1}\text{-smooth}",
        "strongly convex": r"@ \text{ is } {#1}\text{-strongly convex}",
        "lipschitz": r"@ \text{ is } {#1}\text{-Lipschitz}",
        "odd": r"@(-x) = -@(x) \text{ for all } x",
        "even": r"@(-x) = @(x) \text{ for all } x",
        "periodic": r"@(x + #1) = @(x) \text{ for all } x",
    },
    "gradient": {"lipschitz": r"@ \text{ is } {#1}\text{-smooth}"},
    "two functions": {"antiderivative": r"@'(x) = ?(x)"},
    "matrix": {
        **_as_they_are("symmetric", "antisymmetric", "positive definite", "positive semidefinite"),
        **_as_they_are("idempotent", "diagonal", "invertible", "hermitian", "unitary"),
        "identity": "@ = I",
        "projection": r"@ \text{ symmetric idempotent}",
        "orthonormal columns": r"@^\top @ = I",
    },
    "table": {"stochastic": r"\sum_j @_{ij} = 1"},
    "rotation": {**_as_they_are("orthogonal"), "orthonormal": r"@^\top @ = I"},
    "two matrices": {"commuting": "@ ? = ? @", "inverse": "@ = ?^{-1}"},
    "vector": {"unit": r"\|@\| = 1", "eigenvector": "{#1} @ = {#2} @"},
    "two vectors": {"orthogonal": r"@^\top ? = 0"},
    "vectors": {"orthonormal": r"@^\top ? = \delta_{ij}"},
    "ket": {
        "normalised": r"\langle @ | @ \rangle = 1",
        "eigenvector": r"{#1} | @ \rangle = {#2} | @ \rangle",
    },
    "two kets": {"orthogonal": r"\langle @ | ? \rangle = 0"},
    "kets": {"orthonormal": r"\langle @ | ? \rangle = \delta_{ij}"},
    "list": {"probability vector": r"\sum_i @_i = 1"},
    "numbers": {"total": r"\sum_i @ = #1"},
    "variable": {
        "mean": r"\mathbb{E}[@] = #1",
        "variance": r"\mathrm{Var}(@) = #1",
        "standard deviation": r"\mathrm{Var}(@) = (#1)^2",
        "standard normal": r"@ \sim \mathcal{N}(0, 1)",
        "poisson": r"@ \sim \mathrm{Poisson}(#1)",
        "bernoulli": r"@ \sim \mathrm{Bernoulli}(#1)",
        "exponential": r"@ \sim \mathrm{Exp}(#1)",
        "exponential by mean": r"@ \sim \mathrm{Exp}(1 / (#1))",
        "uniform": r"@ \sim \mathrm{Uniform} #1",
        "unbiased": r"\mathbb{E}[@] = #1",
        "white noise": r"\mathbb{E}[@] = 0",
        "indicator": r"@ \in \{0, 1\}",
    },
    "moment": {
        "mean of": r"\mathbb{E}[#1] = @",
        "variance of": r"\mathrm{Var}(#1) = @",
        "covariance of": r"\mathrm{Var}(#1) = @",
    },
    "transform": {
        "moment generating function of": r"@(t) := \mathbb{E}[\exp(t {#1})]",
        "generating function of": r"@(t) := \mathbb{E}[t^{#1}]",
    },
    "two variables": {
        "independent given": r"@ \perp ? \mid #1",
        "pairwise independent": r"@ \perp ?",
        "uncorrelated": r"\mathrm{Cov}(@, ?) = 0",
        "disjoint": r"@, ? \text{ disjoint events}",
    },
    "all variables": {"independent": r"@ \text{ independent}", "sample": r"@ \text{ independent}"},
    "variables": {
        "independent": r"@ \text{ independent}",
        "sample": r"@ \text{ iid}",
        "pairwise independent": r"@ \text{ pairwise independent}",
        **dict.fromkeys(("uncorrelated", "white noise"), r"\mathrm{Cov}(@, ?) = 0 \text{ for } i \ne j"),
    },
}
# The first formula in these words is a second subject: "X is independent of Y".
_MUTUAL = {key for kind, meanings in _MEANINGS.items() if kind.startswith(("two", "all")) for key in meanings}
_OPPOSITE = dict(
    pair
    for two in (("odd", "even"), ("convex", "concave"), ("increasing", "decreasing"))
    for pair in (two, two[::-1])
)
# No function is both on the whole space, and premises that cannot hold prove nothing.
_OPPOSITE["lipschitz"] = "strongly convex"
_MOMENT = re.compile(r"[EP]|\\math[a-z]+\{(?:[EPV]|[VvCc]ar|[Cc]ov)\}")
_CAPITAL = re.compile(r"(?:\\[a-z]+\{)?\\?[A-Z]")
_NAMED = re.compile(r"\\mathrm\{\w\w")
# Other capitals that are called orthogonal may as well be vectors or subspaces.
_ROTATIONS = frozenset("OPQRUV")
_COMPLEX = frozenset((r"\dagger", r"\mathbb{C}"))
_INDICES = frozenset("ijklmnt")
_LONGEST_SYMBOL, _MOST_SUBJECTS = 12, 6

Spelling = tuple[str, ...]


def _spelling(tokens: Tokens) -> Spelling:
    """The formula up to its first relation or colon: the x of x ∈ ℝ."""
    texts = [token.text for token in tokens]
    ends = (p for p, depth in enumerate(depths(tokens)) if not depth and texts[p] in RELATIONS | {":"})
    found = texts[: next(ends, len(texts))]
    return tuple(found[:-1] if found[-1:] in ([","], ["."]) else found)


def _letter(symbol: Spelling) -> str:
    return next((text for text in symbol if text not in ACCENTS and text != "{"), "")


def _is_symbol(spelling: Spelling) -> bool:
    """A letter, with its accent and its subscript."""
    name, _, below = " ".join(spelling).partition(" _ ")
    letters = [text for text in name.split() if text not in ACCENTS and text not in "{}"]
    is_script = " " not in below or (below.startswith("{") and below.index("}") == len(below) - 1)
    return len(letters) == 1 and is_letter(letters[0]) and is_script and len(spelling) <= _LONGEST_SYMBOL


def _label(spelling: Spelling) -> Spelling:
    """The ψ of the ket |ψ⟩."""
    is_ket = spelling[:1] in (("|",), (r"\lvert",)) and spelling[-1] == r"\rangle"
    return spelling[1:-1] if is_ket and spelling.count(r"\rangle") == 1 else ()


def _members(spelling: Spelling) -> list[Spelling]:
    """The items of a list, which may stand in brackets with a range after them."""
    closers = [place for place, text in enumerate(spelling) if text in (r"\}", ")")]
    if spelling[:1] in ((r"\{",), ("(",)) and closers and spelling[closers[-1] + 1 :][:1] in ((), ("_",)):
        spelling = spelling[1 : closers[-1]]
    members: list[list[str]] = [[]]
    for text, depth in zip(spelling, depths([Token(text, 0, 0) for text in spelling]), strict=True):
        members.append([]) if text == "," and not depth else members[-1].append(text)
    return [tuple(member) for member in members if member]


def _at(member: Spelling, index: str) -> Spelling:
    """Another member of the family."""
    if label := _label(member):
        return ("|", *(_at(label, index) if "_" in label else (index,)), r"\rangle")
    return (*member[: member.index("_") + 1], index)


def _family(members: Sequence[Spelling]) -> Spelling:
    """The X_i of `X_1, …, X_n`, and of `X_t` alone."""
    named = [member for member in members if member != (r"\ldots",)]
    cores = [_label(member) or member for member in named]
    if len(members) == 1 and "".join(_label(members[0])) in _INDICES:
        return _at(members[0], "i")
    if not cores or not all(_is_symbol(core) and "_" in core for core in cores):
        return ()
    below = [text for text in cores[0][cores[0].index("_") + 1 :] if text not in "{}"]
    is_general = len(named) < len(members) or (len(members) == 1 and "".join(below) in _INDICES)
    return _at(named[0], "i") if is_general and len({_at(member, "i") for member in named}) == 1 else ()


class Wording:
    """The premises of the predicates of one page."""

    def __init__(self, chains: Sequence[Chain]) -> None:
        self._chains = chains

    @cached_property
    def _formulas(self) -> list[list[str]]:
        return [[token.text for token in chain.whole.tokens] for chain in self._chains]

    @cached_property
    def _applied(self) -> set[str]:
        """The letters with one symbol in brackets after them, but for counters and sets."""
        sets = {after for texts in self._formulas for sign, after in pairwise(texts) if sign == r"\in"}
        applied = {
            texts[place - 1]
            for texts in self._formulas
            for place, text in enumerate(texts[:-2])
            if text == "(" and place and texts[place + 2] in (")", "_", "^") and is_letter(texts[place + 1])
        }
        return applied - sets - _INDICES

    @cached_property
    def _random(self) -> set[str]:
        """The letters in the brackets of a moment or a probability."""
        found: set[str] = set()
        for texts in self._formulas:
            depth = 0
            for before, text in zip(["", *texts], texts, strict=False):
                if text in ("(", "[", r"\{") and (depth or _MOMENT.fullmatch(before)):
                    depth += 1
                elif depth:
                    depth -= text in (")", "]", r"\}")
                    found.add(text)
        return found

    @cached_property
    def _is_complex(self) -> bool:
        return any(not _COMPLEX.isdisjoint(texts) for texts in self._formulas)

    @cached_property
    def _sentences(self) -> dict[tuple[str, str], set[int]]:
        """Where each word is said of each letter."""
        found: dict[tuple[str, str], set[int]] = defaultdict(set)
        for chain in self._chains:
            for said in chain.predicates:
                for subject in filter(None, said.subjects):
                    found[said.key, subject[0].text].add(chain.setting.sentence)
        return found

    def opposed(self, said: Predicate) -> set[int]:
        """The sentences that say the opposite of its last subject."""
        is_opposable = said.key in _OPPOSITE and said.subjects[-1]
        return self._sentences[_OPPOSITE[said.key], said.subjects[-1][0].text] if is_opposable else set()

    def _as(self, kind: str, subject: Spelling, nouns: frozenset[str]) -> Spelling:
        """What stands for the subject in the meanings of that kind. Nothing if it is of another."""
        if not subject or _NAMED.match(subject[0]):
            return ()
        if kind == "ket":
            return _label(subject)
        if kind == "gradient":
            return (
                self._as("function", subject[1:], nouns | {"function"}) if subject[:1] == (r"\nabla",) else ()
            )
        if kind in ("function", "transform") and subject[-3::2] == ("(", ")") and is_letter(subject[-2]):
            return subject[:-3] if _is_symbol(subject[:-3]) else ()
        if kind == "moment" and subject[-2:] == ("^", "2"):
            return subject if _is_symbol(subject[:-2]) else ()
        letter = _letter(subject)
        is_applied, is_capital = letter in self._applied, bool(_CAPITAL.match(letter))
        fits = {
            "function": "function" in nouns or (is_applied and not nouns),
            "matrix": "matrix" in nouns or (is_capital and not is_applied and not nouns),
            "rotation": "matrix" in nouns
            or (letter.strip("}")[-1:] in _ROTATIONS and is_capital and not (is_applied or nouns)),
            "vector": not self._is_complex
            and (nouns == {"vector"} or not (is_capital or is_applied or nouns)),
            "transform": True,
            **dict.fromkeys(("list", "table"), "_" not in subject),
            "number": not is_applied,
            "variable": letter in self._random and not nouns & {"function", "conditioned"},
            "moment": subject[0] not in ACCENTS and "conditioned" not in nouns,
        }
        return subject if fits[kind] and _is_symbol(subject) else ()

    def _instances(
        self, kind: str, members: Sequence[Spelling], nouns: frozenset[str]
    ) -> list[tuple[Spelling, ...]]:
        """The values of `@` and `?` in a meaning of that kind."""
        one = kind.split()[-1].replace("matrices", "matrix").removesuffix("s")
        family = _family(members)
        if kind.endswith("s") and " " not in kind:
            pair = tuple(self._as(one, _at(family, index), nouns) for index in "ij") if family else ((),)
            return [pair] if all(pair) else []
        each = [self._as(one, member, nouns) for member in ([family] if family and members[1:] else members)]
        if " " not in kind:
            return [(subject,) for subject in each if subject]
        if not all(each) or len(set(each)) < max(len(each), 2):
            return []
        if kind.startswith("all"):
            return [(tuple(text for subject in each for text in (",", *subject))[1:],)]
        return [(first, second) for place, first in enumerate(each) for second in each[place + 1 :]]

    def premises(self, said: Predicate) -> Iterator[Spelling]:
        members = [member for subject in said.subjects for member in _members(_spelling(subject))]
        objects = list(map(_spelling, said.objects))
        has_partner = said.key in _MUTUAL and len(objects) > (said.key == "independent given")
        if has_partner:
            members = [*members, objects.pop(0)] if len(members) == 1 else []
        is_list = any(each.count(",") != (said.key == "uniform") for each in objects)
        if not 0 < len(members) <= _MOST_SUBJECTS or not all(members) or is_list:
            return
        if said.key == "uniform" and objects[0][0] not in "([":
            return
        if said.key.endswith(" of") and not (_is_symbol(objects[0]) and _letter(objects[0]) in self._random):
            return
        if (r"\ldots",) in members and any(_INDICES.intersection(each[1:]) - {"i"} for each in objects):
            return  # The family's index is called i, and theirs is not.
        is_defined = any(token.text == "=" for subject in said.subjects for token in subject)
        for kind, meanings in _MEANINGS.items():
            if kind.endswith(("function", "functions")) and is_defined:
                continue  # Its formula says more than the words, which may be meant on a part of its domain.
            if said.key in meanings and (" " in kind or not has_partner):
                for subjects in self._instances(kind, members, said.kinds):
                    yield filled(meanings[said.key], subjects, objects)


def filled(template: str, subjects: Sequence[Spelling], objects: Sequence[Spelling] = ()) -> Spelling:
    """The texts of the template's tokens, with those of the formulas in their places."""
    slots = dict(zip("@?", subjects, strict=False)) | dict(zip('"`', objects, strict=False))
    tokens = tokenize(template.replace("#1", '"').replace("#2", "`"))
    return tuple(text for token in tokens for text in slots.get(token.text, (token.text,)))
