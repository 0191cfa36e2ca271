"""One precedence parser, from tokens to the syntax tree."""

from collections.abc import Callable, Sequence

from derivations.errors import UnsupportedError
from derivations.read.registry import Hook
from derivations.read.tex import vocabulary as words
from derivations.read.tex.alignment import is_quantity, without_layout
from derivations.read.tex.atoms import (
    BARS,
    BINDING_NAMES,
    FUNCTIONS,
    INFIX,
    OPERATORS,
    PLUS_MINUS,
    SEPARATORS,
    STOPS,
    TIMES,
    AtomParser,
)
from derivations.read.tex.syntax import (
    EMPTY,
    Node,
    factors,
    is_bold,
    is_derivative,
    joined,
    letters,
    scripts,
    unbraced,
)
from derivations.read.tex.tokens import Token, depths, is_letter, within_stack
from derivations.read.tex.units import with_units
from derivations.read.tex.vocabulary import CLOSERS, DIFFERENTIALS, INTEGRALS, RELATIONS

_CIRCULAR = (r"\mathrm{sin}", r"\mathrm{cos}", r"\mathrm{tan}")
_LOGARITHMS = (r"\mathrm{log}", r"\mathrm{ln}")
_DIMENSIONS = ("2", "3", "4", "n", "d", "D", "N")
_ANGLES = words.commands("theta vartheta phi varphi alpha beta psi") | {"t"}

respelling: Hook[[list[Token]], list[Token]] = Hook()
r"""`(tokens)`: other tokens for a formula that holds one of the signs. Every handler runs, one after another.

It is for notation that the grammar lacks, which can be spelled as a command: `|a\rangle` as `\ket{a}`.
"""


@within_stack()
def parse(tokens: Sequence[Token], text: str = "") -> Node:
    """The tree of a side, a statement or a list of statements. `text` is the source, for error messages."""
    kept = without_layout(with_units(tokens, text))
    for respell in respelling.handlers(tuple(token.text for token in kept)):
        kept = respell(kept) or kept
    parser = _Parser(kept, text)
    tree = parser.content()
    if parser.word:
        parser.fail(f"{parser.word} is not expected here")
    return tree


class _Parser(AtomParser):
    def content(self) -> Node:
        r"""All that stands between two brackets."""
        top = self.listed()
        if self.word not in (r"\over", r"\choose"):
            return top
        name = r"\frac" if self.take().text == r"\over" else r"\binom"
        return self.node("command", name, (top, unbraced(self.listed())), top.start)

    def listed(self) -> Node:
        """Items with separators or words between them. An item next to words may be empty."""
        parts, ops = [self.item(self.word.startswith(r"\text{") or self.word == r"\forall")], []
        while (self.word in SEPARATORS and self.word != self.open_bar) or self.word.startswith(r"\text{"):
            op = self.take().text
            if op == "|" and self.word == "|":
                op = r"\|"
                self.take()
            ops.append("|" if op == r"\mid" else op)
            parts.append(self.item(op == "," or op.startswith(r"\text{") or self.word.startswith(r"\text{")))
        if ops[-1:] == [","] and not parts[-1]:
            del ops[-1], parts[-1]
        return joined("list", parts, ops)

    def item(self, optional: bool) -> Node:
        is_bar = self.word in BARS and self.word != self.open_bar
        is_words = self.word.startswith(r"\text{") and not is_quantity(self.word, self.peek())
        is_words = is_words or self.word.startswith(r"\end{")
        if optional and (is_words or (self.word in STOPS - PLUS_MINUS and not is_bar)):
            return EMPTY._replace(start=self.tokens[self.place].start, end=self.tokens[self.place].start)
        if self.word == r"\forall":
            return EMPTY
        return self.between("chain", RELATIONS, self.infix)

    def infix(self) -> Node:
        return self.between("infix", INFIX, self.sum)

    def between(self, kind: str, signs: frozenset[str], part: Callable[[], Node]) -> Node:
        parts, ops = [part()], []
        while self.word in signs:
            ops.append(self.take().text)
            if ops[-1] == r"\perp" == self.word:
                self.take()
            parts.append(part())
        return joined(kind, parts, ops)

    def signed(self) -> str:
        sign = self.take().text if self.word in PLUS_MINUS else ""
        if self.word == "{":
            self.drop_idle_braces()
        return sign or (self.take().text if self.word in PLUS_MINUS else "")

    def sum(self) -> Node:
        start = self.tokens[self.place].start
        ops = [self.signed()]
        parts = [self.product()]
        while self.word in PLUS_MINUS:
            base, below, above = scripts(parts[-1])
            if (
                self.peek() in ("}", ")")
                and len(parts) == 1
                and base.kind in ("number", "letter")
                and not above
            ):
                # The side of a limit: x → 0+, or f(c-).
                primes = parts[-1].text if parts[-1].kind == "script" else ""
                parts[-1] = self.node("script", primes, (base, below, self.sign()), parts[-1].start)
                break
            ops.append(self.signed())
            parts.append(self.product())
        return parts[0] if ops == [""] else self.node("sum", "", parts, start, ops)

    def at_differential(self, place: int) -> bool:
        if self.tokens[place].text not in DIFFERENTIALS:
            return False
        following = self.tokens[place + 1].text
        if following == "^":
            return bool(self.dimension_at(place + 1))
        if following in ("(", "[") or following in FUNCTIONS:
            return self.tokens[place].text != "d" or self.tokens[place].spaced
        return is_letter(following) or following in words.ACCENTS or following == "{"

    def dimension_at(self, place: int) -> int:
        """How many tokens the ³ of d³r has. The square of a distance d has none."""
        texts = [token.text for token in self.tokens[place : place + 5]]
        length = 4 if texts[1:2] == ["{"] and texts[3:4] == ["}"] else 2
        power, name = texts[length // 2], texts[length]
        is_position = name in ("r", "k", r"\vec") or is_bold(name)
        is_name = is_position or (is_letter(name) and power != "2")
        return length if texts[0] == "^" and power in _DIMENSIONS and is_name else 0

    def at_factor(self) -> bool:
        if self.word in BARS:
            return self.word != self.open_bar and self.opens_bars()
        if self.word in STOPS or self.word.startswith((r"\text{", r"\end{")):
            return False
        return not (self.in_integral and self.at_differential(self.place))

    def opens_bars(self) -> bool:
        """After a factor, a bar opens |x| if it has a partner, and else is a condition or an evaluation."""
        if self.peek() in ("_", "^"):
            return False
        places = [place for place in self.ahead() if self.tokens[place].text == self.word]
        return len(places) % 2 == 0 and places[1:] != [self.place + 1]

    def product(self, goes_on: Callable[[list[Node]], bool] | None = None) -> Node:
        parts, ops = [self.factor()], []
        while goes_on is None or goes_on(parts):
            if self.word == "{" and self.peek(1 + (self.peek() == "{")) in PLUS_MINUS:
                self.drop_idle_braces()
            if self.word in TIMES:
                ops.append(self.take().text)
                if self.in_integral and self.at_differential(self.place):
                    if ops.pop() == r"\times" and (self.peek() == r"\vec" or is_bold(self.peek())):
                        raise UnsupportedError("a cross product with a differential is not understood")
                    break
            elif self.at_factor():
                ops.append(" " if self.tokens[self.place].spaced else "")
            elif self.word == "|" != self.open_bar and self.peek() in ("_", "^"):
                self.take()
                self.descend()
                body = self.node("group", "{|", [joined("product", parts, ops)], parts[0].start)
                parts, ops = [self.scripted(body)], []
                continue
            else:
                break
            parts.append(self.factor())
        return joined("product", parts, ops)

    def factor(self) -> Node:
        self.descend()
        if self.word in OPERATORS or (self.word in (r"\partial", r"\cup", r"\cap") and self.peek() == "_"):
            node = self.operator()
        elif self.word in PLUS_MINUS:
            sign = self.take()
            signed = self.product(lambda _: self.word not in TIMES and self.word != "|")
            node = self.node("sum", "", [signed], sign.start, [sign.text])
        else:
            node = self.scripted(self.atom())
            if node.text == r"\frac" and is_derivative(node) and len(factors(node.parts[0])) == 1:
                node = self.differentiated(node)
        self.depth -= 1
        return node

    def differentiated(self, fraction: Node) -> Node:
        if (not self.at_factor() and self.word not in PLUS_MINUS) or self.ends_operator():
            return fraction
        return self.node("operator", r"\frac", (fraction, EMPTY, self.up_to_bar()), fraction.start)

    def ends_operator(self) -> bool:
        """Whether a derivative sign ends a term of an operator in brackets, as in (d/dt - a) y."""
        if self.word not in ("+", "-", ")", "]"):
            return False
        ends = (
            place for place, depth in enumerate(depths(self.tokens[self.place :]), self.place) if depth < 0
        )
        if (end := next(ends, None)) is None or self.tokens[end].text not in (")", "]"):
            return False
        return self.word != "-" or self.tokens[end + 1].text not in STOPS

    def up_to_bar(self) -> Node:
        """The bar of d/dx f(x)|_{x=0} applies to the derivative."""
        return self.product(lambda _: self.word != "|" or self.at_factor())

    def operator(self) -> Node:
        token = self.take()
        name = token.text
        below, above, primes = self.limits()
        differentials: list[Node] = []
        if primes:
            self.fail(f"{name} cannot take a prime", token)
        if name in INTEGRALS:
            body, differentials = self.integrand(INTEGRALS[name])
        elif name in (r"\nabla", r"\partial") and self.ends_operator():
            return self.node("script", "", (Node("sign", name), below, above), token.start)
        elif not self.at_factor() and self.word not in PLUS_MINUS and self.word not in BARS:
            if self.word not in CLOSERS - {")"} and not self.word.startswith(r"\text{"):
                self.fail(f"{name} needs something to act on", token)
            return self.node("script", "", (Node("sign", name), below, above), token.start)
        elif name in words.BIG_OPERATORS or (name in BINDING_NAMES and below):
            body = self.product()
        elif name in (r"\nabla", r"\partial"):
            body = self.up_to_bar()
        else:
            body = self.product(lambda parts: self.operand_goes_on(name, parts))
        return self.node("operator", name, (below, above, body, *differentials), token.start)

    def operand_goes_on(self, name: str, parts: list[Node]) -> bool:
        """The operand of log is the run of plain factors after it: 2πσ², p(x), but not (a) b or x cos y."""
        if self.word in TIMES or not self.at_factor() or self.tokens[self.place].spaced:
            return False
        first = unbraced(scripts(parts[0])[0])
        is_raised = self.word == r"\mathrm{exp}" or (self.word, self.peek()) == ("e", "^")
        if name in _LOGARITHMS and (is_raised or self.word in words.BIG_OPERATORS):
            # A density after its constant: log 1/Z exp(-E).
            if first.text == r"\frac" and len(parts) == 1:
                return is_raised or name == r"\mathrm{log}"
            if self.word == r"\mathrm{exp}":
                return first.kind == "letter"
        if self.in_integral and self.word == r"\frac" and self.at_differential(self.place + 2):
            return False
        if name in _CIRCULAR and self.is_after_angle(parts):
            return False
        if self.word == "e" and self.peek() == "^" and first.kind == "letter":
            return False
        is_closed = first.kind in ("group", "operator", "table") or first.text in (r"\frac", r"\binom", "!")
        return not is_closed and self.word not in OPERATORS

    def is_after_angle(self, parts: list[Node]) -> bool:
        """The x̂ of sin θ x̂ is a direction, and like a ket no part of the angle."""
        if self.word == "{" and self.peek() in (r"\ket", r"\bra", r"\bracket"):
            return True
        is_vector = self.word == r"\vec" or self.word.startswith(r"\mathbf{") or self.word == r"\hat"
        return (
            is_vector and scripts(parts[-1])[0].text in _ANGLES and not any(map(is_bold, letters(parts[0])))
        )

    def integrand(self, count: int) -> tuple[Node, list[Node]]:
        outer, self.in_integral = self.in_integral, True
        differentials = self.differentials(count)
        one = Node("number", "1", (), (), self.tokens[self.place].start, self.tokens[self.place].start)
        if differentials:
            if self.word == r"\cdot" and not any(
                is_bold(name) for own in differentials for name in letters(own)
            ):
                self.take()
            body = self.product() if self.at_factor() else one
        else:
            is_closed = any(map(self.at_differential, self.ahead()))
            body = self.sum() if is_closed else self.product()
            differentials = self.differentials(count if outer else 9)
        self.in_integral = outer
        return body, differentials

    def differentials(self, most: int) -> list[Node]:
        found: list[Node] = []
        while len(found) < most and self.at_differential(self.place):
            start = self.take().start
            if self.word == "^":
                for _ in range(self.dimension_at(self.place)):
                    self.take()
                found.append(self.node("command", words.VOLUME, [self.scripted(self.atom())], start))
                continue
            found.append(self.factor() if self.word in FUNCTIONS else self.scripted(self.atom()))
            if self.word == "(" and not self.tokens[self.place].spaced and found[-1].text in "FGPQ":
                found[-1] = joined("product", [found[-1], self.atom()], [""])
        return found
