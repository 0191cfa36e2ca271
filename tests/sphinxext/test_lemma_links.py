import sys

BOUNDS = r"""
from derivations import Derivation

bounds = Derivation("Bounds")
lower = bounds.claim(r"\log(1 + x) \ge x - x^2/2", assume=[r"x \ge 0"], label="1")
bounds.claim(r"\log(1 + a^2 + b^2) \ge a^2 + b^2 - (a^2 + b^2)^2/2", assume=[lower])
"""
USER = r"""
import shared_bounds

from derivations import Derivation

CLAIM = r"\log(1 + u^2 + v^2) \ge u^2 + v^2 - (u^2 + v^2)^2/2"
by_step, by_all = Derivation("By a step"), Derivation("By all")
by_step.assume(shared_bounds.lower)
by_step.claim(CLAIM)
by_all.assume(shared_bounds.bounds)
by_all.claim(CLAIM)
"""


def test_a_step_links_to_its_lemma_on_any_page(project):
    project.write(
        {
            "shared_bounds.py": BOUNDS,
            "user.py": USER,
            "index.rst": "Use\n===\n\n.. derivation:: user.py\n\n.. toctree::\n\n   bounds\n",
            "bounds.rst": "Logarithms\n==========\n\n.. derivation:: shared_bounds.py\n",
        }
    )
    try:
        assert project.build()[:2] == (0, "")
    finally:
        sys.modules.pop("shared_bounds", None)
    home, user = project.page("bounds"), project.page("index")
    links = {link.text: link["href"] for link in user.select(".dv-uses a")}
    assert links.keys() == {"(1) of “Logarithms”", "Bounds"}
    assert all(home.find(id=href.removeprefix("bounds.html#")) for href in links.values())
    assert {link["href"] for link in user.select(".dv-line.dv-lemma a")} == {*links.values()}
    assert ["bounds.html" + link["href"] for link in home.select(".dv-uses a")] == [
        links["(1) of “Logarithms”"]
    ]
