"""Weaken the kernel's side conditions one at a time, and see whether the tests of this folder notice.

    python -m tests.soundness.plant [WORD]...      only the faults whose description holds one of the words

A temporary copy of the package gets a switch at each side condition. One run of the tests notes which of them
each switch could affect. Then, for each switch, a forked process runs just those.
"""

import ast
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
# The questions that the kernel asks before a step, with the answer that lets the step through.
QUESTIONS = {
    **dict.fromkeys(["holds", "has", "implied", "given", "is_integer", "is_integral", "is_regular"], True),
    **dict.fromkeys(["is_defined", "is_defined_under", "has_value", "is_inhabited"], True),
    **dict.fromkeys(["is_forward", "is_square", "is_guard", "_can_join", "_is_invertible"], True),
    **dict.fromkeys(["_are_mirrored", "_among_entries", "_in_other_blocks", "_is_unrestricted"], True),
    **dict.fromkeys(["is_guarded", "is_random"], False),
}
CHECKS = ("require_defined", "require_equal")


def _operands(test, operator):
    return test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, operator) else [test]


def _conditions(function):
    """The side conditions in a function, each with its planted value. None waives a whole check."""
    is_rewrite = any(ast.unparse(decorator).startswith("rewrite(") for decorator in function.decorator_list)
    found = {}
    for node in ast.walk(function):
        match node:
            case ast.Call(ast.Name("require"), [test, *_]):
                found |= dict.fromkeys(_operands(test, ast.And), True)
            case ast.Call(ast.Name(name)) if name in CHECKS:
                found[node] = None
            case ast.Call(ast.Name(name) | ast.Attribute(_, name)) if name in QUESTIONS:
                if name != "is_integer" or len(node.args) == 2:  # the other one builds a statement
                    found.setdefault(node, QUESTIONS[name])
            case ast.If(test, [ast.Return(ast.Constant(None))]) if is_rewrite:
                plain = [part for part in _operands(test, ast.Or) if " is None" not in ast.unparse(part)]
                found |= dict.fromkeys(plain, False)
    # `not question` and `question` are one fault.
    return {n: value for n, value in found.items() if not (isinstance(n, ast.UnaryOp) and n.operand in found)}


class _Switches(ast.NodeTransformer):
    def __init__(self, path, faults):
        self.path, self.faults, self.planted, self.function = path, faults, {}, ""

    def visit(self, node):
        if isinstance(node, ast.FunctionDef):
            self.planted, self.function = self.planted | _conditions(node), node.name
        if node not in self.planted:
            return self.generic_visit(node)
        number, value = ast.Constant(len(self.faults)), self.planted[node]
        self.faults.append(f"{self.path.name}:{node.lineno} {self.function}: {ast.unparse(node)} -> {value}")
        node = self.generic_visit(node)
        if value is None:
            return ast.Call(
                ast.parse("__import__('switchboard').waived", mode="eval").body,
                [number, node.func, *node.args],
                [],
            )
        return ast.Call(
            ast.parse("__import__('switchboard').answer", mode="eval").body,
            [number, node, ast.Constant(value)],
            [],
        )


def main(words):
    with tempfile.TemporaryDirectory() as folder:
        copy, faults = Path(folder), []
        for part in ("derivations", "tests/soundness", "tests/kernel"):
            shutil.copytree(ROOT / part, copy / part, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(ROOT / "pyproject.toml", copy)
        shutil.move(copy / "tests/soundness/switchboard.py", copy)
        for path in sorted(copy.glob("derivations/kernel/**/*.py")):
            tree = _Switches(path, faults).visit(ast.parse(path.read_text(encoding="utf-8")))
            path.write_text(ast.unparse(tree), encoding="utf-8")
        chosen = {n: fault for n, fault in enumerate(faults) if not words or any(w in fault for w in words)}
        (copy / "faults.json").write_text(json.dumps(chosen), encoding="utf-8")
        command = [sys.executable, "-m", "pytest", "-qq", "-s", "-p", "switchboard", "tests/soundness"]
        return subprocess.call(command, cwd=copy, env={**os.environ, "PYTHONPATH": folder})


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
