import os
import subprocess
import sys

CODE = """
from derivations import implements

@implements
def square(x):
    "$$ y = x^2 $$"
    return x * x

@implements("notes.md#cube")
@implements("x^3", batch=True)
class Cube:
    def __call__(self, x):
        return x**3

class Heir(Cube):
    pass

@implements("2 x")
def double(x):
    return x + 2
"""


def test_decorated_code_is_collected_where_it_is_imported(project):
    project({"code/layers.py": CODE, "notes.md": r"$$ c = x^3 \label{cube} $$"})
    project({"code/test_layers.py": "from layers import Cube, Heir, double, square"})
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-v", "-p", "derivations.pytest_plugin"]
    output = subprocess.run(command, capture_output=True, text=True, env=environment, check=False).stdout
    assert all(f"::{name} PASSED" in output for name in ("square", "Cube", "Cube#2")), output
    assert "1 failed, 3 passed" in output and "double differs from the formula" in output
