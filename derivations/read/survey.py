"""How the formulas of a claim or a page use each letter. This is the evidence for choosing a meaning."""

import re
from collections import defaultdict
from collections.abc import Iterable

from derivations.read import hooks
from derivations.read.context import Context
from derivations.read.tex import vocabulary as words
from derivations.read.tex.syntax import (
    Node,
    core,
    factors,
    is_bold,
    is_bracket,
    is_capital,
    is_derivative,
    is_ellipsis,
    is_word,
    items,
    letters,
    scripts,
    walk,
)
from derivations.read.usage import (
    ORDERS,
    has_counter,
    head,
    is_power,
    is_simple,
    is_transposing,
    is_usual_function,
    said,
    small_head,
    subscript_parts,
    upper_index,
)
from derivations.terms.build import ONE
from derivations.terms.nodes import Call, Sym


class Survey:
    """Most sets hold heads. `dummies`, `sizes`, `integers` and `variables` hold letters.

    `marked` has a set for any word that a notation chooses, such as "complex".
    """

    def __init__(
        self,
        trees: Iterable[Node],
        context: Context,
        *,
        claims: Iterable[Node] = (),
        known: Iterable[Sym | Call] = (),
    ) -> None:
        self.context = context
        self.marked: defaultdict[str, set[str]] = defaultdict(set)
        self.letters: set[str] = set()
        self.values: set[str] = set()
        self.called: dict[str, Node] = {}
        self.functions: set[str] = set()
        self.defined: set[str] = set()
        self.declared: set[str] = set()
        self.axes: dict[str, int] = {}
        self.normed: set[str] = set()
        self._dotted: list[tuple[str, str]] = []
        self.dummies: set[str] = set()
        self.sizes: set[str] = set()
        self.integers: set[str] = set()
        self.variables: set[str] = set()
        self.differentiated_by: set[str] = set()
        self.named_arrays: set[tuple[str, int]] = set()
        self.labelled: set[str] = set()
        self.defined_with: dict[tuple[str, int], list[str]] = {}
        self.gradients_by: set[str] = set()
        self.lone_sizes: set[str] = set()
        self.differentials: set[str] = set()
        self._has_bare_mean = self._has_nested_mean = self.has_transpose = False
        self.sets: set[str] = set()
        self.upper_indexed: set[str] = set()
        self.plainly_raised: set[str] = set()
        self.upper_counted: set[str] = set()
        self.unraised: set[str] = set()
        self.powered: set[str] = set()
        self.primes_transpose = False
        self.indexed: set[tuple[str, int]] = set()
        self._subscripts: list[tuple[str, tuple[Node, ...]]] = []
        trees = list(trees)
        self.trees = [*trees, *claims]
        self.marked["subscript"] = {
            letter for tree in self.trees for part in walk(tree) for letter in letters(scripts(part)[1])
        }
        for tree in trees:
            self._statements(tree)
        self.says_random = any("random" in op for tree in trees for op in tree.ops)
        # A claim such as π > 3 declares nothing.
        for tree in self.trees:
            for statement in tree.parts if tree.kind == "list" else (tree,):
                self._visit(statement, is_value=False)
            if any(map(is_ellipsis, tree.parts)):
                self._counted(tree)
        self.known = list(known)
        for name in self.known:
            self._know(name)
        self._index_families()
        # A coefficient comes first, so in w · x the x is a vector if w is. But y is the label of a sample.
        self.normed |= {right for left, right in self._dotted if left in self.normed and core(right) != "y"}

    def _know(self, name: Sym | Call) -> None:
        """A name from a term that is already read."""
        self.letters.add(name.name)
        if isinstance(name, Call):
            self.functions.add(name.name.partition("(")[0])
        elif name.indices:
            self.indexed.add((name.name, len(name.indices)))
            self.values.add(name.name + "_")
            self.integers.update(index.name for index in name.indices if isinstance(index, Sym))
        else:
            self.declared.add(name.name)
            self.values.add(name.name)
            if name.shape:
                self.axes[name.name] = 2 - name.shape.count(ONE)
                self.sizes.update(size.name for size in name.shape if isinstance(size, Sym))

    @property
    def has_moments(self) -> bool:
        return not self.letters.isdisjoint(
            {"E", r"\mathbb{E}", r"\mathrm{E}", r"\mathrm{Var}", r"\mathrm{Cov}"}
        )

    @property
    def parameters(self) -> set[str]:
        """The letters that are constant unless something makes them random."""
        return self.marked["parameter"] | self.marked["real"] | self.marked["real array"]

    @property
    def speaks_of_chance(self) -> bool:
        return self.says_random or r"\mathrm{Var}" in self.letters

    @property
    def has_plain_expectation(self) -> bool:
        """Whether E is the expectation even without a bracket, as in E X²."""
        has_law = self.context.premises_are_complete and bool(self.marked["has a named law"])
        has_moments = (
            "E" in self.called
            or (has_law and "E" in self.letters)
            or (self._has_bare_mean and (self._has_nested_mean or not self.has_transpose))
            or not self.letters.isdisjoint({r"\mathrm{Var}", r"\mathrm{Cov}"})
        )
        has_other_sign = not self.letters.isdisjoint({r"\mathbb{E}", r"\mathrm{E}"})
        return has_moments and not has_other_sign and "E" not in self.defined | self.declared | self.functions

    def is_index(self, letter: str) -> bool:
        """Whether the letter in a subscript counts through integers, and is not a label as in σ_X."""
        if letter in self.integers or letter in self.dummies or letter in ("i", "j", "k"):
            return True
        if self.context.letters_are_reused or is_word(letter) or letter in self.variables:
            return False
        if letter in self.sizes or letter in ("l", "m", "n", "t"):
            return True
        is_plain = letter in words.LETTERS or letter not in ("x", "y", "z")
        return is_plain and not is_capital(letter) and "{" not in letter and letter not in self.values

    def _index_families(self) -> None:
        for base, parts in self._subscripts:
            starts_with_factor = len(parts) > 1 and parts[0].kind == "number" and parts[0].text not in "01"
            if any(self.is_index(letter) for part in parts for letter in letters(part)):
                self.indexed.add((base, 1 if starts_with_factor else len(parts)))
        # x_1 is an entry of the bold x. So is a_{12} of any A, in a text that differentiates by it.
        for base, parts in self._subscripts:
            vectors = {rf"\mathbf{{{base}}}", rf"\boldsymbol{{{base}}}", rf"\vec{{{base}}}"} & self.values
            digits = parts[0].text if len(parts) == 1 and re.fullmatch("[1-9]{1,2}", parts[0].text) else ""
            if len(digits) == 1 and vectors and not is_capital(base):
                self.indexed.add((base, 1))
            elif digits and base in self.differentiated_by and not self.context.letters_are_reused:
                if {core(name) for name in self.values if "_" not in name} & {base, base.upper()}:
                    self.indexed.add((base, len(digits)))
        for base, axes in self.axes.items():
            plain = core(base) if base.count("{") == 1 and r"\math" in base else base
            self.indexed |= {(name, axes) for name in (base, plain, plain.lower())}

    def _statements(self, tree: Node) -> None:
        waiting: list[Node] = []
        parts, ops = (tree.parts, tree.ops) if tree.kind == "list" else ((tree,), ())
        for place, part in enumerate(parts):
            if part.kind == "chain":
                self._declare([*waiting, part.parts[0]], part.ops[0], part.parts[1])
                self._note_bounds(part)
                waiting = []
            elif head(part):
                waiting.append(part)
                if place < len(ops) and ops[place] != ",":
                    self._declare(waiting, said(ops[place]), parts[place + 1])

    def _declare(self, subjects: list[Node], relation: str, other: Node) -> None:
        for subject in (item for listed in subjects for item in items(listed)):
            hooks.declaration.each(relation, self, subject, relation, other)

    def _note_bounds(self, chain: Node) -> None:
        """The i of 1 ≤ i ≤ n is an integer, and the n a size."""
        if ORDERS.issuperset(chain.ops):
            first, *middle, last = chain.parts
            has_letters = bool(letters(first) or letters(last))
            self.declared.update(head(side) for side in middle if not (has_letters and side.text == r"\pi"))
            if middle and first.kind == "number" and last.kind != "number":
                self.sizes.update(letters(last))
                self.integers.update(side.text for side in middle if first.text == "1")

    def _visit(self, node: Node, is_value: bool = True) -> None:
        for note in hooks.usage.handlers(node.text):
            note(self, node)
        match node.kind:
            case "letter":
                self.letters.add(node.text)
                if is_value:
                    self.values.add(node.text)
            case "script":
                self._script(node, is_value)
            case "product":
                self._product(node)
            case "operator":
                self._operator(node)
            case "table":
                self._visit_table(node)
            case "command" if is_derivative(node):
                self.note_differentiation(node.parts[1])
                for part in node.parts:
                    self._visit_factors(factors(part)[1:])
            case _:
                for part in node.parts:
                    self._visit(part)
        if any(map(is_ellipsis, node.parts)):
            self._counted(node)

    def _counted(self, node: Node) -> None:
        """The n of x_1, …, x_n is a size."""
        after = node.parts[[*map(is_ellipsis, node.parts)].index(True) :]
        for part in (inner for item in after for inner in walk(item) if inner.kind == "script"):
            counters = [
                last.text
                for last in subscript_parts(part.parts[1])
                if len(last.text) == 1 and last.kind == "letter" and last.text not in "XYZ"
            ]
            self.integers.update(counters)
            self.sizes.update(letter for letter in counters if letter not in "ij")

    def _visit_table(self, node: Node) -> None:
        for line in node.parts:
            self._visit(line)
        if any(is_ellipsis(line.parts[0]) for line in node.parts):
            self._counted(node._replace(parts=tuple(line.parts[0] for line in node.parts)))

    def note_differentiation(self, by: Node) -> None:
        found = {letter for letter in letters(by) if letter not in words.DIFFERENTIALS}
        self.differentiated_by |= found
        self.plainly_raised.update(scripts(part)[0].text for part in factors(by) if has_counter(part))
        self.variables |= found - {
            name for part in walk(by) for script in scripts(part)[1:] for name in letters(script)
        }

    def _visit_factors(self, parts: tuple[Node, ...]) -> None:
        if len(parts) == 1:
            self._visit(parts[0], is_value=False)
        elif parts:
            self._product(Node("product", "", parts, ("",) * (len(parts) - 1)))

    def _script(self, node: Node, is_value: bool) -> None:
        base, below, above = node.parts
        self._visit(base, is_value=base.kind != "letter")
        if base.kind == "letter" and is_value:
            self.values.add(head(node))
        self.has_transpose |= is_transposing(above)
        if below and not above:
            self.unraised.add(base.text)
        if below:
            parts = subscript_parts(below)
            self._subscripts.append((base.text, parts))
            self.letters.update(letters(below))
            counting = (p for p in parts if p.kind == "sum" or (base.text == r"\delta" and len(parts) == 2))
            self.integers.update(letters(below) if below.ops == (":",) else ())
            self.integers.update(letter for part in counting for letter in letters(part))
        if index := upper_index(above):
            if index.kind in ("letter", "number", "list") or above.text == "[]":
                self.upper_indexed.add(base.text)
            if any(
                name not in ("x", "y", "z", "X", "Y", "Z") and not is_word(name) for name in letters(index)
            ):
                self.upper_counted.add(base.text)
        elif above.text == "t" and is_capital(base.text):
            return
        elif above and not is_transposing(above) and not is_word(above.text):
            self._visit(above)
            if names := set(letters(above)):
                self.powered.update(letters(base))
                is_vector = is_bold(base.text) and not is_capital(base.text)
                if is_vector or (self.context.follows_customs and below and names <= {"l", r"\ell"}):
                    self.plainly_raised.add(base.text)

    def _product(self, node: Node) -> None:
        for before, part, after in zip(node.ops, node.parts[1:], node.parts[2:], strict=False):
            if before == " " and part.text in ("d", r"\delta") and head(after):
                self.differentials.add(part.text)
        for part, op, after in zip(node.parts, node.ops, node.parts[1:], strict=False):
            if op == r"\cdot" and len(core(small_head(after))) == 1:
                self._dotted.append((small_head(part), small_head(after)))
            self._has_bare_mean |= part.text == "E" and not op and head(after) in ("X", "Y", "X_", r"\xi")
        following = (*node.parts[1:], Node("empty", ""))
        for part, op, after in zip(node.parts, (*node.ops, "*"), following, strict=True):
            bracket = scripts(after)[0]
            name = head(part)
            if part.text == "'" and name and head(after) and is_capital(name) and head(after) == name:
                self.primes_transpose = True
            if not (name and op == "" and is_bracket(bracket)):
                self._visit(part)
                continue
            has_power = is_power(scripts(part)[2])
            self._visit(part, is_value=has_power and not is_usual_function(name))
            argument = bracket.parts[0]
            self._has_nested_mean |= name == "E" and "E" in letters(argument)
            is_call = argument.kind in ("list", "chain") or (is_simple(argument) and after is bracket)
            if is_call and not has_power:
                self.called.setdefault(name, argument)

    def _operator(self, node: Node) -> None:
        below, above, body, *differentials = node.parts
        self.variables.update(scripts(part)[0].text for part in differentials if not scripts(part)[2])
        self._visit(below)
        self._visit(above)
        self._visit(body, is_value=node.text not in (r"\frac", r"\nabla", r"\partial"))
