"""One precedence parser, from tokens to the syntax tree."""

from collections.abc import Callable, Sequence

from derivations.errors import LatexError, UnsupportedError
from derivations.read.tex import vocabulary as words
from derivations.read.tex.alignment import TABLES, is_quantity, without_layout
from derivations.read.tex.cursor import Cursor
from derivations.read.tex.marks import marks
from derivations.read.tex.syntax import (
    EMPTY,
    Node,
    factors,
    is_bracket,
    is_derivative,
    is_unknown_command,
    joined,
    scripts,
    unbraced,
)
from derivations.read.tex.tokens import Token, is_letter, within_stack
from derivations.read.tex.vocabulary import CLOSER_OF, CLOSERS, DIFFERENTIALS, INTEGRALS, RELATIONS

_SIGNS = frozenset({"+", "-", r"\pm", r"\mp"})
_TIMES = frozenset({"*", "/"}) | words.commands("cdot times odot otimes circ")
_INFIX = words.commands("cup cap setminus oplus bmod mod")
_SEPARATORS = (
    frozenset({",", ";", ":", "|", "."}) | words.commands("mid | forall land lor") | words.IMPLICATIONS
)
_BARS = {"|": r"\lvert\rvert", r"\|": r"\lVert\rVert"}
_STOPS = (
    _SIGNS | _TIMES | _INFIX | _SEPARATORS | RELATIONS | CLOSERS | {"", "&", "\\\\", r"\over", r"\choose"}
)
_MARKS = _SIGNS | {"*", r"\cdot", r"\circ", r"\perp", r"\times", "."}
_FUNCTIONS = frozenset(rf"\mathrm{{{name}}}" for name in words.FUNCTION_NAMES.values())
_EXTREMA = frozenset(rf"\mathrm{{{name}}}" for name in words.EXTREMA)
_OPERATORS = _FUNCTIONS | _EXTREMA | words.BIG_OPERATORS | INTEGRALS.keys() | {r"\nabla"}


@within_stack()
def parse(tokens: Sequence[Token], text: str = "") -> Node:
    """The tree of a side, a statement or a list of statements. `text` is the source, for error messages."""
    parser = _Parser(without_layout(tokens), text)
    tree = parser.content()
    if parser.word:
        parser.fail(f"{parser.word} is not expected here")
    return tree


class _Parser(Cursor):
    open_bar = ""
    in_integral = False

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
        while (self.word in _SEPARATORS and self.word != self.open_bar) or self.word.startswith(r"\text{"):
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
        is_bar = self.word in _BARS and self.word != self.open_bar
        is_words = self.word.startswith(r"\text{") and not is_quantity(self.word, self.peek())
        is_words = is_words or self.word.startswith(r"\end{")
        if optional and (is_words or (self.word in _STOPS - _SIGNS and not is_bar)):
            return EMPTY._replace(start=self.tokens[self.place].start, end=self.tokens[self.place].start)
        if self.word == r"\forall":
            return EMPTY
        return self.between("chain", RELATIONS, self.infix)

    def infix(self) -> Node:
        return self.between("infix", _INFIX, self.sum)

    def between(self, kind: str, signs: frozenset[str], part: Callable[[], Node]) -> Node:
        parts, ops = [part()], []
        while self.word in signs:
            ops.append(self.take().text)
            if ops[-1] == r"\perp" == self.word:
                self.take()
            parts.append(part())
        return joined(kind, parts, ops)

    def signed(self) -> str:
        sign = self.take().text if self.word in _SIGNS else ""
        if self.word == "{":
            self.drop_idle_braces()
        return sign or (self.take().text if self.word in _SIGNS else "")

    def sum(self) -> Node:
        start = self.tokens[self.place].start
        ops = [self.signed()]
        parts = [self.product()]
        while self.word in _SIGNS:
            if self.peek() == "}" and parts[-1].text == "0":
                # The side of a limit: x → 0+.
                parts[-1] = self.node("script", "", (parts[-1], EMPTY, self.sign()), parts[-1].start)
                break
            ops.append(self.signed())
            parts.append(self.product())
        return parts[0] if ops == [""] else self.node("sum", "", parts, start, ops)

    def at_differential(self, place: int) -> bool:
        if self.tokens[place].text not in DIFFERENTIALS:
            return False
        following = self.tokens[place + 1].text
        if following in ("(", "[") or following in _FUNCTIONS:
            return self.tokens[place].text != "d" or self.tokens[place].spaced
        return is_letter(following) or following in words.ACCENTS or following == "{"

    def at_factor(self) -> bool:
        if self.word in _BARS:
            return self.word != self.open_bar and self.opens_bars()
        if self.word in _STOPS or self.word.startswith((r"\text{", r"\end{")):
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
            if self.word == "{" and self.peek() in _SIGNS:
                self.drop_idle_braces()
            if self.word in _TIMES:
                ops.append(self.take().text)
                if self.in_integral and self.at_differential(self.place):
                    ops.pop()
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
        if self.word in _OPERATORS or (self.word in (r"\partial", r"\cup", r"\cap") and self.peek() == "_"):
            node = self.operator()
        elif self.word in _SIGNS:
            sign = self.take()
            signed = self.product(lambda _: self.word not in _TIMES and self.word != "|")
            node = self.node("sum", "", [signed], sign.start, [sign.text])
        else:
            node = self.scripted(self.atom())
            if node.text == r"\frac" and is_derivative(node) and len(factors(node.parts[0])) == 1:
                node = self.differentiated(node)
        self.depth -= 1
        return node

    def differentiated(self, fraction: Node) -> Node:
        if not self.at_factor() and self.word not in _SIGNS:
            return fraction
        return self.node("operator", r"\frac", (fraction, EMPTY, self.up_to_bar()), fraction.start)

    def up_to_bar(self) -> Node:
        """The bar of d/dx f(x)|_{x=0} applies to the derivative."""
        return self.product(lambda _: self.word != "|" or self.at_factor())

    def limits(self) -> tuple[Node, Node, str]:
        found = {"_": EMPTY, "^": EMPTY}
        primes = ""
        while self.word in ("_", "^", "'"):
            token = self.take()
            if token.text == "'":
                primes += "'"
            elif found[token.text]:
                self.fail(f"a second {token.text} needs braces", token)
            else:
                found[token.text] = self.script(token)
        marks = factors(found["^"])
        rest = [mark for mark in marks if mark.text != r"\prime"]
        if len(rest) < len(marks):
            found["^"] = joined("product", rest, [""] * (len(rest) - 1)) if rest else EMPTY
        return found["_"], found["^"], primes + "'" * (len(marks) - len(rest))

    def script(self, mark: Token) -> Node:
        if self.word == "-" and self.peek()[:1].isdigit():
            raise UnsupportedError(f"{mark.text}-{self.peek()} needs braces: TeX takes only its sign")
        if self.word in _MARKS or self.word.startswith(r"\text{"):
            return self.sign()
        if self.word != "{":
            return self.argument(mark)
        inside = self.flat_group()
        if inside and (node := marks(inside)):
            for _ in range(len(inside) + 2):
                self.take()
            return node
        try:
            return self.argument(mark)
        except LatexError as error:
            if inside is None:
                raise
            raise UnsupportedError(f"a script is not understood: {error.message}") from error

    def sign(self) -> Node:
        token = self.take()
        return Node("sign", token.text, (), (), token.start, token.end)

    def scripted(self, base: Node) -> Node:
        depth = self.depth
        while self.word in ("_", "^", "'", "!"):
            self.descend()
            if self.word == "!":
                marks = self.take().text + (self.take().text if self.word == "!" else "")
                base = self.node("command", marks, [base], base.start)
                continue
            below, above, primes = self.limits()
            if base.kind == "script" and not (below and base.parts[1]) and not base.parts[2]:
                base, below, primes = base.parts[0], below or base.parts[1], base.text + primes
            base = self.node("script", primes, (base, below, above), base.start)
        self.depth = depth
        return base

    def argument(self, command: Token) -> Node:
        """One token or one braced group, as TeX takes it."""
        if self.word.isdigit() and len(self.word) == 1:
            return self.sign()._replace(kind="number")
        if self.word[:1].isdigit():
            digits = self.tokens[self.place]
            self.tokens[self.place] = digits._replace(text=digits.text[1:], start=digits.start + 1)
            self.word = digits.text[1:]
            return Node("number", digits.text[0], (), (), digits.start, digits.start + 1)
        if self.word in _STOPS or self.word in ("_", "^"):
            self.fail(f"{command.text} needs an argument", command)
        self.descend()
        node = self.sign() if self.word in _OPERATORS else unbraced(self.atom())
        self.depth -= 1
        return node

    def operator(self) -> Node:
        token = self.take()
        name = token.text
        below, above, primes = self.limits()
        differentials: list[Node] = []
        if primes:
            self.fail(f"{name} cannot take a prime", token)
        if name in INTEGRALS:
            body, differentials = self.integrand(INTEGRALS[name])
        elif not self.at_factor() and self.word not in _SIGNS and self.word not in _BARS:
            if self.word not in CLOSERS - {")"} and not self.word.startswith(r"\text{"):
                self.fail(f"{name} needs something to act on", token)
            return self.node("script", "", (Node("sign", name), below, above), token.start)
        elif name in words.BIG_OPERATORS or (name in _EXTREMA and below):
            body = self.product()
        elif name in (r"\nabla", r"\partial"):
            body = self.up_to_bar()
        else:
            body = self.product(lambda parts: self.operand_goes_on(name, parts))
        return self.node("operator", name, (below, above, body, *differentials), token.start)

    def operand_goes_on(self, name: str, parts: list[Node]) -> bool:
        """The operand of log is the run of plain factors after it: 2πσ², p(x), but not (a) b or x cos y."""
        if self.word in _TIMES or not self.at_factor() or self.tokens[self.place].spaced:
            return False
        first = unbraced(scripts(parts[0])[0])
        if self.word in words.BIG_OPERATORS:
            return first.text == r"\frac" and len(parts) == 1 and name == r"\mathrm{log}"
        if self.word == "e" and self.peek() == "^" and first.kind == "letter":
            return False
        is_closed = first.kind in ("group", "operator", "table") or first.text in (r"\frac", r"\binom", "!")
        return not is_closed and self.word not in _OPERATORS

    def integrand(self, count: int) -> tuple[Node, list[Node]]:
        outer, self.in_integral = self.in_integral, True
        differentials = self.differentials(count)
        one = Node("number", "1", (), (), self.tokens[self.place].start, self.tokens[self.place].start)
        if differentials:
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
            self.take()
            found.append(self.factor() if self.word in _FUNCTIONS else self.scripted(self.atom()))
            if self.word == "(" and not self.tokens[self.place].spaced and found[-1].text in "FGPQ":
                found[-1] = joined("product", [found[-1], self.atom()], [""])
        return found

    def atom(self) -> Node:
        word = self.word
        if is_letter(word):
            token = self.take()
            return Node("letter", word, (), (), token.start, token.end)
        if word[:1].isdigit() or (word == "." and self.peek()[:1].isdigit()):
            return self.number()
        if word in CLOSER_OF:
            return self.group()
        if word in _BARS:
            return self.bars()
        if word in TABLES:
            return self.table()
        if word in (r"\frac", r"\binom", r"\sqrt", r"\substack") or word in words.ACCENTS:
            return self.command()
        if word in (r"\cdot", "*", ".") and self.peek() in _STOPS:
            return self.sign()
        if word in _STOPS or word in ("_", "^", "'", "!", "$", "\\") or word.startswith(r"\end{"):
            self.fail(f"{word} is not expected here" if word else "the formula ends too early")
        return self.unknown()

    def unknown(self) -> Node:
        """A command that is not known takes the braced groups after it."""
        sign, arguments = self.sign(), []
        while self.word == "{" and is_unknown_command(sign):
            arguments.append(unbraced(self.group()))
        return self.node("command", sign.text, arguments, sign.start) if arguments else sign

    def number(self) -> Node:
        first = self.take()
        digits = "0." + self.take().text if first.text == "." else first.text
        while len(self.word) == 3 and self.word.isdigit() and self.tokens[self.place].spaced:
            digits += self.take().text
        if self.word[:1].isdigit() or digits.count(".") > 1:
            raise UnsupportedError("two numbers stand side by side")
        return self.node("number", digits, (), first.start)

    def enclosed(self, bar: str, read: Callable[[], Node]) -> Node:
        around, self.open_bar, self.in_integral = (self.open_bar, self.in_integral), bar, False
        content = read()
        self.open_bar, self.in_integral = around
        return content

    def group(self) -> Node:
        opener = self.take()
        closer = CLOSER_OF[opener.text]
        if self.word == closer:
            content = EMPTY
        elif (
            opener.text == "{"
            and self.peek() == "}"
            and (self.word in _MARKS | _OPERATORS or r"\text" in self.word)
        ):
            content = self.sign()
        else:
            content = self.enclosed("", self.content)
        is_interval = opener.text in "([" and self.word in (")", "]") and content.ops == (",",)
        if self.word != closer and not is_interval:
            if self.word and self.word not in CLOSERS:
                self.fail(f"{self.word} is not expected here")
            self.fail(f"this {opener.text} is never closed", opener)
        brackets = opener.text + self.take().text
        if brackets == "{}" and content.kind in ("letter", "number", "sign", "table"):
            return content._replace(start=opener.start, end=self.tokens[self.place - 1].end)
        if brackets == "{}" and (is_bracket(content) or (content.kind == "script" and not content.parts[2])):
            return content
        return self.node("group", brackets, [content], opener.start)

    def bars(self) -> Node:
        later = [place for place in self.ahead()[2:] if self.tokens[place].text == "|"]
        opener = self.take()
        is_double = opener.text == "|" == self.word and len(later) > 1 and later[1] == later[0] + 1
        if is_double:
            self.take()
        content = self.enclosed(opener.text, self.content)
        for _ in range(1 + is_double):
            if self.take().text != opener.text:
                self.fail(f"this {opener.text} is never closed", opener)
        return self.node("group", _BARS[r"\|" if is_double else opener.text], [content], opener.start)

    def command(self) -> Node:
        token = self.take()
        name = token.text
        if name == r"\substack":
            return self.stack(token)
        degree = [self.group().parts[0]] if name == r"\sqrt" and self.word == "[" else []
        arguments = [self.argument(token) for _ in range(1 + (name in (r"\frac", r"\binom")))]
        if not all(arguments):
            self.fail(f"an argument of {name} is empty", token)
        base, below, above = scripts(arguments[0])
        if (
            name in words.ACCENTS
            and base.kind == "letter"
            and (not above or is_bracket(above) or name != r"\bar")
        ):
            letter = self.node("letter", f"{name}{{{base.text}}}", (), token.start)
            if base is arguments[0]:
                return letter
            return self.node("script", arguments[0].text, (letter, below, above), token.start)
        return self.node("command", name, arguments + degree, token.start)

    def stack(self, token: Token) -> Node:
        if self.take().text != "{":
            self.fail(r"\substack needs an argument", token)
        rows = [self.listed()]
        while self.take().text == "\\\\" and self.word != "}":
            rows.append(self.listed())
        if self.tokens[self.place - 1].text != "}" and self.take().text != "}":
            self.fail(r"this \substack is never closed", token)
        parts = [part for row in rows for part in (row.parts if set(row.ops) == {","} else (row,))]
        return joined("list", parts, [","] * (len(parts) - 1))

    def table(self) -> Node:
        opener = self.take()
        name, rows = opener.text[len(r"\begin{") : -1], []
        while self.word != rf"\end{{{name}}}":
            start, cells = self.tokens[self.place].start, [self.cell()]
            while self.word == "&":
                self.take()
                cells.append(self.cell())
            if any(cells):
                rows.append(self.node("list", "", cells, start, ["&"] * (len(cells) - 1)))
            if self.word == "\\\\":
                self.take()
            elif self.word != rf"\end{{{name}}}":
                self.fail(f"this {opener.text} is never closed", opener)
        self.take()
        return self.node("table", name, rows, opener.start)

    def cell(self) -> Node:
        while self.word == ",":
            self.take()
        if self.word in ("&", "\\\\") or self.word.startswith(r"\end{"):
            return EMPTY
        return self.enclosed("", self.content)
