"""Straight-line Python in which nothing is computed twice, and short things stay in one line."""

import ast
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from derivations.terms.identifiers import unused

_LONGEST_INLINED = 64


def _names(tree: ast.AST) -> list[str]:
    return [node.id for node in ast.walk(tree) if isinstance(node, ast.Name)]


class _Inliner(ast.NodeTransformer):
    def __init__(self) -> None:
        self.values: dict[str, ast.expr] = {}

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self.values.get(node.id, node)


class Program:
    """Each operation gets a register, which stands for it in later code without brackets."""

    def __init__(self) -> None:
        self._registers: dict[str, str] = {}
        self._wanted: dict[str, str] = {}
        self._parameters: list[str] = []

    def emit(self, code: str) -> str:
        return self._registers.setdefault(code, f"_{len(self._registers)}")

    def name(self, register: str, name: str) -> None:
        """Give `register` a line of its own."""
        self._wanted[register] = name

    def parameter(self, name: str) -> str:
        """The parameter of an inner function, which will hold all the code that depends on it."""
        self._parameters.append(parameter := f"_p{len(self._parameters)}")
        self.name(parameter, name)
        return parameter

    def function(self, parameter: str, result: str, name: str) -> str:
        self.name(register := self.emit(f"lambda {parameter}: {result}"), name)
        return register

    def body(self, result: str, taken: Iterable[str]) -> Sequence[str]:
        trees = {register: ast.parse(code, mode="eval").body for code, register in self._registers.items()}
        homes, uses, hoisted = self._homes(trees), Counter([result]), set[str]()
        for register, tree in reversed(trees.items()):
            if uses[register]:
                uses.update(_names(tree))
                user = _parameter_of(tree) or homes[register]
                hoisted.update(name for name in _names(tree) if homes.get(name, user) != user)
        inliner, lines, names = _Inliner(), defaultdict[str, list[str]](list), set(taken)
        temporaries = (f"t{number}" for number in range(1, len(trees) + 1))

        def named(register: str) -> str:
            names.add(name := unused(self._wanted.get(register) or next(temporaries), names))
            inliner.values[register] = ast.Name(name)
            return name

        spelled = {parameter: named(parameter) for parameter in self._parameters if uses[parameter]}
        for register in filter(uses.__getitem__, trees):
            tree = inliner.values[register] = inliner.visit(trees[register])
            is_long = len(code := ast.unparse(tree)) > _LONGEST_INLINED
            repeated = (uses[register] > 1 or register in hoisted) and not _is_free(tree)
            if isinstance(tree, ast.Lambda):
                parameter = _parameter_of(tree)
                inner = [f"    {line}" for line in [*lines[parameter], f"return {ast.unparse(tree.body)}"]]
                lines[homes[register]] += [f"def {named(register)}({spelled.get(parameter, '_')}):", *inner]
            elif register != result and (register in self._wanted or repeated or is_long):
                lines[homes[register]].append(f"{named(register)} = {code}")
        return [*lines[""], f"return {ast.unparse(inliner.visit(ast.parse(result, mode='eval').body))}"]

    def _homes(self, trees: Mapping[str, ast.expr]) -> dict[str, str]:
        """For each register, the parameter of the innermost function that it needs, or the empty string."""
        needs = {parameter: {parameter} for parameter in self._parameters}
        for register, tree in trees.items():
            needs[register] = {need for name in _names(tree) for need in needs.get(name, ())}
            needs[register].discard(_parameter_of(tree))
        return {register: max(needs[register], key=self._parameters.index, default="") for register in trees}


def _parameter_of(tree: ast.expr) -> str:
    return tree.args.args[0].arg if isinstance(tree, ast.Lambda) else ""


def _is_free(tree: ast.expr) -> bool:
    """Whether it is a number or a plain view, which costs nothing to repeat."""
    match tree:
        case ast.Subscript(value, index):
            return isinstance(value, ast.Name) and not _names(index)
        case ast.Attribute(value) | ast.UnaryOp(operand=ast.Constant() as value):
            return _is_free(value)
    return isinstance(tree, ast.Name | ast.Constant)
