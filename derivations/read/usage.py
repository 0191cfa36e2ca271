"""How the formulas of a claim or a page use each letter. This is the context for choosing a meaning."""

from collections.abc import Iterable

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
from derivations.terms.build import ONE
from derivations.terms.nodes import Call, Sym

_ORDERS = {"<", ">", r"\le", r"\ge"}
_WHOLE_NUMBERS = {r"\mathbb{N}", r"\mathbb{Z}"}
_BINDERS = words.BIG_OPERATORS | {r"\mathrm{max}", r"\mathrm{min}"}
_USUAL_FUNCTIONS = frozenset("fghFGP") | words.commands("phi varphi psi Phi Psi ell Gamma")
REAL_SPACES = {r"\mathbb{R}", "R", r"\mathbf{R}", r"\mathrm{R}", r"\mathcal{R}"}


def head(node: Node) -> str:
    """`x` for the letter alone, and `x_` for it with any subscript. Empty if `node` is no letter."""
    base, below, _ = scripts(node)
    return base.text + "_" * bool(below) if base.kind == "letter" else ""


def _small_head(node: Node) -> str:
    """The head of a lower-case letter that has no superscript."""
    return "" if scripts(node)[2] or is_capital(head(node)) else head(node)


def is_usual_function(name: str) -> bool:
    return is_word(name) or r"\mathcal" in name or core(name) in _USUAL_FUNCTIONS


def is_simple(argument: Node) -> bool:
    """One symbol, number or call. No one puts brackets around that to multiply by it."""
    base, _, above = scripts(argument)
    if argument.kind == "product":
        first, *rest = argument.parts
        is_call = len(rest) == 1 and argument.ops == ("",) and bool(head(first)) and rest[0].text == "()"
        return is_call and (is_simple(rest[0].parts[0]) or rest[0].parts[0].kind == "list")
    return base.kind in ("letter", "number", "sign") and (not above or above.kind in ("sign", "group"))


def is_transposing(above: Node) -> bool:
    return above.text in (r"\top", "T", r"\mathrm{T}", r"\mathbf{T}", r"\mathcal{T}", r"\mathrm{t}")


def upper_index(above: Node) -> Node | None:
    """The i of x^{(i)} or x^{[i]}."""
    return above.parts[0] if above.kind == "group" and above.text in ("()", "[]") else None


def is_power(above: Node) -> bool:
    """Not the (i) of f^{(i)}(x), the * of V^*(s) or the π of V^π(s)."""
    return bool(above) and not upper_index(above) and above.text not in ("*", r"\star", r"\pi")


def subscript_parts(below: Node) -> tuple[Node, ...]:
    parts = items(below)
    return parts if len(parts) > 1 else factors(below)


def free_letters(node: Node) -> set[str]:
    """The letters that occur outside every integral over them, and every sum that has them below its sign."""
    if node.kind == "letter":
        return {node.text}
    if node.text.startswith("'") and head(node) and not any(node.parts[1:]):
        return {node.parts[0].text + node.text}
    found = set[str]().union(*map(free_letters, node.parts))
    if node.kind != "operator":
        return found
    binding = node.parts[3:] if node.text in words.INTEGRALS else node.parts[:1]
    return found.difference(*map(free_letters, binding))


def _has_counter(node: Node) -> bool:
    """A raised k or k + 1."""
    above = scripts(node)[2]
    return above.kind in ("letter", "sum") and not is_transposing(above) and bool(letters(above))


def _is_update(subject: Node, other: Node) -> bool:
    """x^{k+1} = x^k - … counts steps."""
    first = other.parts[0] if other.kind == "sum" else other
    return (
        other.kind == "sum" and head(first) == head(subject) and _has_counter(first) and len(other.parts) > 1
    )


def _is_matrix_product(node: Node) -> bool:
    """In I = A A⁻¹, I is the identity and is not being defined."""
    if node.kind == "product" and all(is_capital(scripts(part)[0].text) for part in node.parts):
        return True
    return any(
        part.kind == "table"
        or is_transposing(scripts(part)[2])
        or (scripts(part)[2].ops == ("-",) and is_capital(head(part)))
        for part in walk(node)
    )


class Survey:
    """Most sets hold heads. `dummies`, `sizes`, `integers` and `variables` hold letters."""

    def __init__(
        self,
        trees: Iterable[Node],
        *,
        on_page: bool,
        claims: Iterable[Node] = (),
        known: Iterable[Sym | Call] = (),
    ) -> None:
        self.on_page = on_page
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
        self._defined_with: dict[tuple[str, int], list[str]] = {}
        self.gradients_by: set[str] = set()
        self.lone_sizes: set[str] = set()
        self.differentials: set[str] = set()
        self._has_bare_mean = self._has_nested_mean = self._has_transpose = False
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
        for tree in trees:
            self._statements(tree)
        self._says_random = any("random" in op for tree in trees for op in tree.ops)
        # A claim such as π > 3 declares nothing.
        for tree in (*trees, *claims):
            for statement in tree.parts if tree.kind == "list" else (tree,):
                self._visit(statement, is_value=False)
            if any(map(is_ellipsis, tree.parts)):
                self._counted(tree)
        for name in known:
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
    def speaks_of_chance(self) -> bool:
        return self._says_random or r"\mathrm{Var}" in self.letters

    @property
    def has_plain_expectation(self) -> bool:
        """Whether E is the expectation even without a bracket, as in E X²."""
        has_moments = (
            "E" in self.called
            or (self._has_bare_mean and (self._has_nested_mean or not self._has_transpose))
            or not self.letters.isdisjoint({r"\mathrm{Var}", r"\mathrm{Cov}"})
        )
        has_other_sign = not self.letters.isdisjoint({r"\mathbb{E}", r"\mathrm{E}"})
        return has_moments and not has_other_sign and "E" not in self.defined | self.declared | self.functions

    def is_index(self, letter: str) -> bool:
        """Whether the letter in a subscript counts through integers, and is not a label as in σ_X."""
        if letter in self.integers or letter in self.dummies or letter in ("i", "j", "k"):
            return True
        if self.on_page or is_word(letter) or letter in self.variables:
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
        for base, axes in self.axes.items():
            plain = core(base) if base.count("{") == 1 and r"\math" in base else base
            self.indexed |= {(name, axes) for name in (base, plain, plain.lower())}

    def _statements(self, tree: Node) -> None:
        waiting: list[Node] = []
        for part in tree.parts if tree.kind == "list" else (tree,):
            if part.kind != "chain":
                waiting += [part] if head(part) else []
                continue
            for subject in (*waiting, part.parts[0]):
                self._statement(subject, part.ops[0], part.parts[1])
            if _ORDERS.issuperset(part.ops):
                self.declared.update(map(head, part.parts[1:-1]))
                if len(part.parts) > 2 and part.parts[0].kind == "number" and part.parts[-1].kind != "number":
                    self.sizes.update(letters(part.parts[-1]))
                    self.integers.update(side.text for side in part.parts[1:-1] if part.parts[0].text == "1")
            waiting = []

    def _statement(self, subject: Node, relation: str, other: Node) -> None:
        if relation in ("=", ":=", r"\in") and scripts(subject)[1]:
            self._note_labels(subject, relation)
            self.named_arrays.add((scripts(subject)[0].text, len(subscript_parts(scripts(subject)[1]))))
        if relation in ("=", ":=", r"\equiv"):
            first, *rest = factors(subject)
            if relation == "=" and core(scripts(subject)[0].text) == "I" and _is_matrix_product(other):
                return
            if self.on_page and _has_counter(subject) and _is_update(subject, other):
                self.plainly_raised.add(scripts(subject)[0].text)
            if not rest and not scripts(subject)[2] and (relation != "=" or head(subject) != head(other)):
                self.defined.add(head(subject) + (subject.text if subject.kind == "script" else ""))
            elif len(rest) == 1 and is_bracket(rest[0]) and relation == ":=":
                self.functions.add(head(first))
        elif relation in _ORDERS and not scripts(subject)[2]:
            self.declared.add(head(subject))
        elif relation in (r"\in", r"\sim"):
            self.declared |= {head(subject), head(other)}
            space, _, extent = scripts(other)
            if head(subject) and relation == r"\in":
                name = head(subject) if not scripts(subject)[2] else head(subject) + "^"
                members = items(space.parts[0]) if space.text == r"\{\}" and not extent else ()
                if space.text in _WHOLE_NUMBERS or (members and members[0].text == "1" and name not in "XYZ"):
                    self.integers.add(subject.text)
                elif space.text in REAL_SPACES and extent and extent.kind != "sign":
                    self.axes.setdefault(name, 1 + (r"\times" in extent.ops and extent.parts[-1].text != "1"))
                    self.sizes.update(letters(extent))

    def _note_labels(self, subject: Node, relation: str) -> None:
        """A text that defines both v_a and v_b does not mean a and b as indices."""
        base, below, _ = scripts(subject)
        names = letters(below)
        if relation == ":=" and len(names) == len(subscript_parts(below)) and set(names).isdisjoint("ijk"):
            if self._defined_with.setdefault((base.text, len(names)), names) != names:
                self.labelled.add(base.text)

    def _visit(self, node: Node, is_value: bool = True) -> None:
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
                self._differentiated(node.parts[1])
                for part in node.parts:
                    self._visit_factors(factors(part)[1:])
            case _:
                if node.text == r"\lVert\rVert":
                    inside = node.parts[0]
                    self.normed.update(
                        filter(None, map(_small_head, inside.parts if inside.kind == "sum" else [inside]))
                    )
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
                if len(last.text) == 1 and last.kind == "letter"
            ]
            self.integers.update(counters)
            self.sizes.update(letter for letter in counters if letter not in "ij")

    def _visit_table(self, node: Node) -> None:
        for line in node.parts:
            self._visit(line)
        if any(is_ellipsis(line.parts[0]) for line in node.parts):
            self._counted(node._replace(parts=tuple(line.parts[0] for line in node.parts)))

    def _differentiated(self, by: Node) -> None:
        found = {letter for letter in letters(by) if letter not in words.DIFFERENTIALS}
        self.differentiated_by |= found
        self.plainly_raised.update(scripts(part)[0].text for part in factors(by) if _has_counter(part))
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
        self._has_transpose |= is_transposing(above)
        if below and not above:
            self.unraised.add(base.text)
        if below:
            parts = subscript_parts(below)
            self._subscripts.append((base.text, parts))
            self.letters.update(letters(below))
            self.integers.update(letter for part in parts if part.kind == "sum" for letter in letters(part))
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
                if is_vector or (self.on_page and below and names <= {"l", r"\ell"}):
                    self.plainly_raised.add(base.text)

    def _product(self, node: Node) -> None:
        for before, part, after in zip(node.ops, node.parts[1:], node.parts[2:], strict=False):
            if before == " " and part.text in ("d", r"\delta") and head(after):
                self.differentials.add(part.text)
        for part, op, after in zip(node.parts, node.ops, node.parts[1:], strict=False):
            if op == r"\cdot" and len(core(_small_head(after))) == 1:
                self._dotted.append((_small_head(part), _small_head(after)))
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
        if node.text in _BINDERS:
            for item in items(below):
                self.dummies.update(
                    head(part)
                    for part in factors(item.parts[0] if item.kind == "chain" else item)
                    if head(part)
                )
                if item.kind == "chain" and _ORDERS.union({r"\ne"}).issuperset(item.ops):
                    self.integers.update(letters(item))
                elif item.ops == (r"\in",):
                    self.declared.add(head(item.parts[1]))
                    self.sets.add(scripts(item.parts[1])[0].text)
            self.sizes.update(letters(above))
            self.lone_sizes.add(above.text)
        elif node.text in (r"\nabla", r"\partial"):
            self._differentiated(below)
            self.gradients_by.add(below.text)
        self.variables.update(scripts(part)[0].text for part in differentials if not scripts(part)[2])
        self._visit(below)
        self._visit(above)
        self._visit(body, is_value=node.text not in (r"\frac", r"\nabla", r"\partial"))
