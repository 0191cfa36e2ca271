"""The parser's lower half: what binds more tightly than any sign, with its scripts."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from derivations.errors import LatexError, UnsupportedError
from derivations.read.tex import vocabulary as words
from derivations.read.tex.alignment import TABLES
from derivations.read.tex.cursor import Cursor
from derivations.read.tex.marks import marks
from derivations.read.tex.syntax import (
    EMPTY,
    Node,
    factors,
    is_bracket,
    is_unknown_command,
    joined,
    scripts,
    unbraced,
)
from derivations.read.tex.tokens import Token, is_letter
from derivations.read.tex.vocabulary import CLOSER_OF, CLOSERS, INTEGRALS, RELATIONS

PLUS_MINUS = frozenset({"+", "-", r"\pm", r"\mp"})
TIMES = frozenset({"*", "/"}) | words.commands("cdot times odot otimes circ")
INFIX = words.commands("cup cap setminus oplus bmod mod")
SEPARATORS = (
    frozenset({",", ";", ":", "|", "."}) | words.commands("mid | forall land lor") | words.IMPLICATIONS
)
BARS = {"|": r"\lvert\rvert", r"\|": r"\lVert\rVert"}
STOPS = (
    PLUS_MINUS | TIMES | INFIX | SEPARATORS | RELATIONS | CLOSERS | {"", "&", "\\\\", r"\over", r"\choose"}
)
_MARKS = PLUS_MINUS | {"*", r"\cdot", r"\circ", r"\perp", r"\times", "."}
FUNCTIONS = frozenset(rf"\mathrm{{{name}}}" for name in words.FUNCTION_NAMES.values())
BINDING_NAMES = frozenset(rf"\mathrm{{{name}}}" for name in words.EXTREMA)
OPERATORS = FUNCTIONS | BINDING_NAMES | words.BIG_OPERATORS | INTEGRALS.keys() | {r"\nabla"}


class AtomParser(Cursor, ABC):
    open_bar = ""
    in_integral = False

    @abstractmethod
    def content(self) -> Node:
        """All that stands between two brackets."""

    @abstractmethod
    def listed(self) -> Node:
        """Items with separators or words between them."""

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
        if self.word == r"\|" and mark.text == "_":
            return self.sign()._replace(text=r"\parallel")
        if self.word != "{":
            return self.argument(mark)
        inside = self.flat_group()
        is_product = inside and mark.text == "^" and is_letter(inside[0].text) and is_letter(inside[-1].text)
        if inside and not is_product and (node := marks(inside)):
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
        if self.word in STOPS or self.word in ("_", "^"):
            self.fail(f"{command.text} needs an argument", command)
        self.descend()
        node = self.sign() if self.word in OPERATORS else unbraced(self.atom())
        self.depth -= 1
        return node

    def atom(self) -> Node:
        word = self.word
        if is_letter(word):
            token = self.take()
            return Node("letter", word, (), (), token.start, token.end)
        if word[:1].isdigit() or (word == "." and self.peek()[:1].isdigit()):
            return self.number()
        if word in CLOSER_OF:
            return self.group()
        if word in BARS:
            return self.bars()
        if word in TABLES:
            return self.table()
        if word in (r"\frac", r"\binom", r"\sqrt", r"\substack") or word in words.ACCENTS:
            return self.command()
        if word in (r"\cdot", "*", ".") and self.peek() in STOPS:
            return self.sign()
        if word in STOPS or word in ("_", "^", "'", "!", "$", "\\") or word.startswith(r"\end{"):
            self.fail(f"{word} is not expected here" if word else "the formula ends too early")
        return self.unknown()

    def unknown(self) -> Node:
        """A command that is not known takes the braced groups after it, and options before an argument."""
        sign, arguments = self.sign(), []
        while is_unknown_command(sign) and (self.word == "{" or self._is_at_option()):
            has_option = self.word == "["
            arguments.append(unbraced(self.group()))
            if has_option and self.word in ("(", "[") and not self._is_at_option():
                arguments.append(self.group())
        return self.node("command", sign.text, arguments, sign.start) if arguments else sign

    def _is_at_option(self) -> bool:
        if self.word != "[":
            return False
        following = [self.tokens[place].text for place in self.ahead()[1:3]]
        return following in (["]", opener] for opener in "{([")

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
            and (self.word in _MARKS | OPERATORS or r"\text" in self.word)
        ):
            content = self.sign()
        else:
            content = self.enclosed("", self.content)
        if opener.text != "{":  # Equation editors brace all that stands between two brackets.
            content = unbraced(content)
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
        return self.node("group", BARS[r"\|" if is_double else opener.text], [content], opener.start)

    def command(self) -> Node:
        token = self.take()
        name = token.text
        if name == r"\substack":
            return self.stack(token)
        degree = [self.group().parts[0]] if name == r"\sqrt" and self.word == "[" else []
        degree = [part for part in degree if part]  # TeX prints \sqrt[]{x} as a square root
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
        while self.word in (",", ":", ";"):
            self.take()
        if self.word in ("&", "\\\\") or self.word.startswith(r"\end{"):
            return EMPTY
        return self.enclosed("", self.content)
