"""Whether a text speaks of complex numbers, and which of its letters are complex."""

from collections.abc import Iterable, Iterator, Sequence
from weakref import WeakKeyDictionary, proxy

from derivations.errors import UnsupportedError
from derivations.read.context import Context
from derivations.read.conventions.complex_marks import (
    BRA,
    BRACKET,
    COMPLEX_WORDS,
    CONSTANTS,
    DAGGERS,
    EXPONENTIALS,
    KET,
    PARTS,
    PLANE,
    REAL_VALUED,
    STARS,
    UNITS,
    cartesian_units,
    customary_units,
    is_operator,
    lone_key,
    phase_units,
    stated_unit,
    unbarred,
    value_keys,
)
from derivations.read.conventions.sorting import complex_unknowns, key_of, with_sorts
from derivations.read.survey import Survey
from derivations.read.tex.syntax import (
    Node,
    core,
    factors,
    is_capital,
    items,
    letters,
    scripts,
    unbraced,
    walk,
)
from derivations.read.usage import ORDERS, REAL_SPACES, head, said, value_letters
from derivations.terms.build import MINUS_ONE
from derivations.terms.claim import Choice, Option, Weight
from derivations.terms.fields.complex_numbers import is_complex, mentions_complex
from derivations.terms.nodes import Add, Fn, Mul, Num, Pow, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import families, subterms


class Complexity:
    """`declared` letters are said to be complex, and the other `letters` are so by their use. `units` are
    stated or stand in a phase. `is_present` says that the text has complex numbers at all.
    """

    def __init__(self, survey: Survey) -> None:
        self.survey, self.is_page = survey, survey.context.letters_are_reused
        self.declared: set[str] = set(map(key_of, complex_unknowns(survey.known)))
        self.reals: set[str] = set()
        hints = survey.context.hints
        self.stated = {unit for unit in UNITS if hints.get((unit, "imaginary")) is Weight.STATED}
        self.letters: set[str] = set()
        self.units: set[str] = set()
        self.has_kets = self.has_daggers = self.is_present = False
        nodes = [node for tree in survey.trees for node in walk(tree)]
        if not self.declared and _TELLING.isdisjoint(node.text for node in nodes):
            if not any(COMPLEX_WORDS.search(op.lower()) for node in nodes for op in node.ops):
                return
        for node in nodes:
            self._note_statement(node)
        counters = survey.marked["subscript"] | survey.dummies | survey.sizes | survey.integers
        taken = survey.declared | survey.defined | survey.variables | (set() if self.is_page else counters)
        self.units = self.stated or self._evident_units(nodes, counters) - taken
        self.has_kets = any(map(self._is_quantum, nodes))
        self.has_daggers = any(map(self._is_adjoint, nodes))
        has_parts = any(map(self._is_part, nodes)) or (not self.is_page and any(map(self._is_barred, nodes)))
        self.is_present = bool(self.declared or self.units or self.has_kets or self.has_daggers or has_parts)
        if self.is_present:
            free = [unit for unit in UNITS if unit in survey.values - taken - counters]
            self.units = self.units or set(free[:1])
            self._infer(nodes)

    @property
    def is_quantum(self) -> bool:
        return self.has_kets or r"\hbar" in self.survey.letters

    def _evident_units(self, nodes: list[Node], counters: set[str]) -> set[str]:
        """Those of the strongest evidence. Beside the j of a phase, i is a current."""
        phases = {
            unit for node in nodes for unit in phase_units(node) if self._is_phase(node, unit, counters)
        }
        customary = {unit for node in nodes for unit in customary_units(node)} - counters
        upright = self.survey.values.intersection(UNITS[2:])
        if found := phases | customary | (upright if len(upright) == 1 else set()):
            return found
        # Only real numbers are ordered, as in (1 + i)² ≥ 1 + 2i for a rate of interest.
        ordered = (node for node in nodes if node.kind == "chain" and not ORDERS.isdisjoint(node.ops))
        reals = {key for node in ordered for key in value_keys(node, REAL_VALUED)}
        return {unit for node in nodes for unit in cartesian_units(node)} - counters - reals

    def _is_phase(self, node: Node, unit: str, counters: set[str]) -> bool:
        """On a page that counts with i, e^{-i/n} is no phase."""
        return unit not in counters or any(len(name) > 1 for name in letters(node)[1:])

    def _is_quantum(self, node: Node) -> bool:
        """A lone ⟨u|v⟩ is also written for real vectors."""
        if node.text == BRACKET:
            return len(node.parts[0].parts) > 2 or any(core(name)[:1] == "\\" for name in letters(node))
        inside = node.kind == "product" and {unbraced(part).text for part in node.parts} == {BRA, KET}
        is_closed = inside and [unbraced(part).text for part in node.parts] == [BRA, KET]
        return not is_closed and any(
            unbraced(part).text in (BRA, KET) for part in node.parts if node.text != "{}"
        )

    def _is_adjoint(self, node: Node) -> bool:
        """A raised H may be a horizon, and a dagger on a real matrix is a pseudo-inverse."""
        base, _, above = scripts(node)
        if above.text == "*" and base.text in (r"\psi", r"\Psi"):
            return self.is_quantum or any(part.text == r"\int" for t in self.survey.trees for part in walk(t))
        if above.text == r"\dagger" and self.is_page and self.is_quantum:
            return True
        if above.text not in DAGGERS or above.text == r"\mathrm{H}":
            return above.text in DAGGERS
        known = self.survey.declared | self.survey.defined
        is_free = all(len(core(name)) == 1 and name not in known for name in value_letters(base))
        is_number = above.text == "H" and ("H" in known | self.survey.sizes or self._has_plain_h())
        return not self.is_page and is_free and bool(letters(base)) and not is_number and base.text != "e"

    def _has_plain_h(self) -> bool:
        nodes = [part for tree in self.survey.trees for part in walk(tree)]
        marked = [scripts(part)[0].text for part in nodes if scripts(part)[2].text == "H"]
        return "H" not in marked and sum(part.text == "H" for part in nodes) > len(marked)

    def _is_part(self, node: Node) -> bool:
        """Im A may be the image of a matrix."""
        if node.kind != "operator" or node.text not in PARTS:
            return False
        return node.text != r"\mathrm{Im}" or not any(map(is_capital, letters(node)))

    def _is_barred(self, node: Node) -> bool:
        """A bar over an inner product, or z beside its conjugate where no mean or optimum is in sight."""
        if node.text == r"\bar" and node.kind == "command":
            return node.parts[0].text in (r"\langle\rangle", BRACKET) or "z" in letters(node)
        is_marked = node.text == r"\bar{z}" or (head(node) == "z" and scripts(node)[2].text == "*")
        survey = self.survey
        is_free = not survey.dummies and not {"z", r"\bar{z}"} & (survey.defined | survey.declared)
        return is_marked and is_free and any(p.text == r"\lvert\rvert" for t in survey.trees for p in walk(t))

    def _note_statement(self, node: Node) -> None:
        waiting: list[Node] = []
        for part, op in (
            zip(node.parts, (*node.ops, ","), strict=False) if node.kind == "list" else [(node, ",")]
        ):
            if part.kind != "chain":
                waiting.append(part)
                if "imaginary unit" in said(op):
                    self.stated.update(subject.text for subject in waiting)
                elif COMPLEX_WORDS.search(said(op)):
                    self.declared.update(filter(None, map(lone_key, waiting)))
                elif said(op).endswith("real"):
                    self.reals.update(filter(None, map(lone_key, waiting)))
                waiting = waiting if op in (",", ":") else []
                continue
            left, right = part.parts[:2]
            if part.ops[0] in (r"\in", r"\to"):
                space = scripts(right.parts[0] if right.kind == "infix" else right)[0].text
                keys = [
                    *filter(
                        None, map(lone_key, [*waiting, *items(left)] if part.ops[0] == r"\in" else waiting)
                    )
                ]
                (self.declared if space == PLANE else self.reals if space in REAL_SPACES else set()).update(
                    keys
                )
            elif part.ops[0] in ("=", ":=", r"\equiv") and (unit := stated_unit(left, right)):
                self.stated.add(unit)
            waiting = []

    def _infer(self, nodes: list[Node]) -> None:
        self.letters = set(self.declared)
        if self.is_page or self.has_kets:
            self._add((r"\psi", r"\Psi"))
        for node in nodes:
            self._spread(node)
        for node in nodes:
            self._note_use(node)
        for tree in self.survey.trees:
            if any(part.text in (BRA, KET) or is_commutator(self, part) for part in walk(tree)):
                self._add(filter(is_operator, value_letters(tree)))
        count = -1
        while count < len(self.letters):
            count = len(self.letters)
            for node in nodes:
                self._spread(node)

    def _add(self, keys: Iterable[str]) -> None:
        survey = self.survey
        counters = survey.dummies | survey.sizes | survey.integers
        for key in keys:
            letter = key.rstrip("_(")
            is_real = {key, letter} & self.reals or letter in CONSTANTS or key in counters
            if not is_real and (letter == "z" or key not in survey.variables):
                self.letters.add(key)

    def _note_use(self, node: Node) -> None:
        """What is conjugated or has a real part is complex, unless something in it is so already."""
        base, _, above = scripts(node)
        if node.kind == "operator" and node.text in PARTS:
            if self.is_vague(inside := node.parts[2]):
                return
        elif above.text in (*STARS, *DAGGERS) and base.text not in EXPONENTIALS:
            inside = base if not head(node) else node
        elif not self.is_page and (node.text == r"\bar" or unbarred(base.text) != base.text):
            inside = node
        else:
            return
        if head(inside) and head(inside) in self.survey.defined and unbarred(base.text) != base.text:
            return
        is_explicit = not self.units.isdisjoint(value_letters(inside)) or BRACKET in (
            p.text for p in walk(inside)
        )
        if not is_explicit and (above.text in DAGGERS or not self.holds_complex(inside)):
            keys = [*value_keys(inside, REAL_VALUED)]
            self._add(
                keys + [key.rstrip("_") + "(" for key in keys if key in self.survey.called or head(node)]
            )

    def _spread(self, node: Node) -> None:
        """What equals something complex is complex, and so is a function's value at a complex argument."""
        if node.kind == "chain" and {"=", ":=", r"\equiv", r"\approx"}.issuperset(node.ops):
            if any(map(self.holds_complex, node.parts)):
                self._add(filter(None, map(lone_key, node.parts)))

    def has(self, key: str) -> bool:
        return key in self.letters or key.rstrip("_(") in self.letters

    def holds_complex(self, node: Node) -> bool:
        """Whether the value of `node` may be complex."""
        if node.text in REAL_VALUED:
            return False
        if head(node):
            letter = unbarred(scripts(node)[0].text)
            is_own = (
                letter in self.units
                or self.has(letter + "_" * bool(scripts(node)[1]))
                or self.has(letter + "(")
            )
            return is_own or self.holds_complex(scripts(node)[2])
        parts = node.parts[::2] if node.kind == "script" else node.parts
        return (self.has_kets and node.text in (BRA, KET)) or any(map(self.holds_complex, parts))

    def is_vague(self, operand: Node) -> bool:
        """Whether a page takes a part of a long expression, and does not show what in it is complex."""
        return self.is_page and len(set(value_letters(operand))) > 2 and not self.holds_complex(operand)

    def may_be_complex(self, letter: str) -> bool:
        """An undeclared z beside complex quantities, unless it stands in a phase, as a coordinate does."""
        if letter != "z" or not self.is_present or self.has("z") or "z" in self.survey.declared:
            return False
        phases = (part for tree in self.survey.trees for part in walk(tree) if phase_units(part))
        return self.is_page or not any("z" in letters(part) for part in phases)

    def sorted(self, term: Term, context: Context) -> Term:
        """`term`, whose complex letters say so."""
        if not self.is_present:
            return term
        extra = {"z"} if self.may_be_complex("z") and context.picks.get("z") != "real" else set()
        return with_sorts(term, self.letters | extra)

    def doubts(self, terms: Sequence[Term]) -> Iterator[str]:
        """A page may use a letter for a complex number in one place and for a real one in another."""
        if all(map(_is_rational, terms)):
            return  # Such an equation holds for all complex numbers just if it does for all real ones.
        for unknown in complex_unknowns(terms):
            own = {key_of(unknown), key_of(unknown).rstrip("_(")}
            if own.isdisjoint(self.declared) or not own.isdisjoint(self.reals):
                yield f"${latex(unknown)}$ is read as complex"


def _is_rational(term: Term) -> bool:
    match term:
        case Add(args) | Mul(args):
            return all(map(_is_rational, args))
        case Pow(base, Num(count)):
            return count.denominator == 1 and _is_rational(base)
    return isinstance(term, Num) or (isinstance(term, Sym) and term.parts.is_bare and not term.shape)


def choose_branch(terms: Sequence[Term], context: Context, made: list[Choice]) -> None:
    """A page may mean any branch of a logarithm or a root, and only the principal one is understood."""
    parts = (part for term in terms for part in subterms(term))
    if any(map(mentions_complex, terms)) and any(map(_has_branches, parts)):
        principal = Option("principal", "logarithms and roots take their principal values")
        other = Option("other", "a logarithm or a root takes another of its values", Weight.REMOTE)
        if context.choose(made, "branch", principal, other) == "other":
            raise UnsupportedError("only principal values are handled")


def _has_branches(term: Term) -> bool:
    match term:
        case Pow(_, Num(count)) if count.denominator == 1:
            return False
        case Pow(inner) | Fn("log" | "arg", (inner,)):
            return is_complex(inner) or (not families(inner) and MINUS_ONE in subterms(inner))
    return False


_TELLING = frozenset((PLANE, *UNITS, *PARTS, *DAGGERS, BRA, KET, r"\bar", r"\bar{z}", "*"))
_known: WeakKeyDictionary[Survey, Complexity] = WeakKeyDictionary()


def complexity(survey: Survey) -> Complexity:
    if survey not in _known:
        _known[survey] = Complexity(proxy(survey))
    return _known[survey]


def is_commutator(found: Complexity, node: Node) -> bool:
    """[A, B] is also a row of blocks and an interval, and {A, B} a set."""
    if not _is_pair_of_operators(found, node):
        return False
    survey = found.survey
    if found.is_quantum:
        return True
    if found.is_page:
        return node.text == "[]" and _has_commutators(survey)
    if survey.has_transpose and not found.is_present:
        return False
    nodes = [part for tree in survey.trees for part in walk(tree)]
    pairs = [part for part in nodes if _is_pair_of_operators(found, part)]
    if any(part.ops[:1] == (r"\in",) and part.parts[1] in pairs for part in nodes) or any(
        part.kind == "table" and not found.is_present for part in nodes
    ):
        return False
    is_set = all(part.text != "[]" for part in pairs) and not found.is_present
    has_zero = any(part.kind == "chain" and part.parts[-1].text == "0" for part in nodes)
    own = set(letters(node))
    multiplied = any(part.kind == "product" and own <= set(map(head, part.parts)) for part in nodes)
    has_trace = r"\mathrm{tr}" in (part.text for part in nodes)
    return multiplied or (not is_set and (len(pairs) > 1 or found.is_present or has_zero or has_trace))


def _has_commutators(survey: Survey) -> bool:
    """Whether a page writes [A, B] = A B - B A, or adds such a pair to a product, as no one does a row."""
    for node in (part for tree in survey.trees for part in walk(tree)):
        if node.kind == "chain" and node.parts[0].text == "[]" and node.parts[0].parts[0].ops == (",",):
            own, value = set(letters(node.parts[0])), node.parts[1]
            if value.kind == "sum" and all(own <= set(letters(term)) for term in value.parts):
                return True
        if node.kind == "sum" and any(_is_hatted_pair(last) for part in node.parts for last in factors(part)):
            return True
    return False


def _is_hatted_pair(node: Node) -> bool:
    is_pair = node.text == "[]" and node.parts[0].ops == (",",)
    return is_pair and all(side.text.startswith(r"\hat{") for side in node.parts[0].parts)


def _is_pair_of_operators(found: Complexity, node: Node) -> bool:
    if node.kind != "group" or node.text not in ("[]", r"\{\}") or node.parts[0].ops != (",",):
        return False
    axes = found.survey.axes
    has_dagger = any(scripts(part)[2].text == r"\dagger" for part in walk(node))
    return has_dagger or all(
        any(is_operator(name) or name == r"\sigma" or axes.get(name) == 2 for name in value_letters(side))
        for side in items(node.parts[0])
    )
