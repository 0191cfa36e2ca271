"""A point in the author's own symbols."""

import math
from functools import partial
from itertools import product
from typing import Any

from derivations.evaluate import hooks
from derivations.evaluate.models.laboratory import Laboratory
from derivations.evaluate.numbers.digits import listed, show
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.signals import NoValueError
from derivations.evaluate.points.unknowns import Key, Unknown
from derivations.terms.nodes import Big, Call, Expect, Measure, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.traverse import children

_MAX_BOX, _MAX_LISTED = 400, 12


class Exhibit:
    """The unknowns that the last evaluation touched, with their values."""

    def __init__(self, laboratory: Laboratory) -> None:
        self.point, self.survey, self.chance = laboratory.point, laboratory.survey, laboratory.compiler.chance
        self.compiler = laboratory.compiler

    def rows(self, needed: list[Key]) -> tuple[tuple[str, str], ...]:
        """Sizes come first, then indices. `needed` is what the claim itself reads."""
        tables: dict[Unknown, list[Key]] = {}
        integrated = [term.domain for term in self.survey.analytic if isinstance(term, Big)]
        for key in dict.fromkeys(map(_whole, needed)):
            if not key[0].root.meaning and key[0].atom not in integrated:
                tables.setdefault(key[0], []).append(key)
        of_twins = [row for handler in hooks.shows.all() for row in handler(self.compiler, tables)]
        order = [*self.survey.unknowns.values()]
        ranked = sorted(tables, key=lambda table: (*_rank(table), order.index(table.root)))
        random = [key for table in ranked if table.root in self.chance.variables for key in tables[table]]
        fixed = [table for table in ranked if table.root not in self.chance.variables]
        rows = [row for table in fixed for row in self._table(table, sorted(tables[table], key=_by_places))]
        return (*dict.fromkeys(rows), *self._distributions(random), *of_twins)

    def _value(self, key: Key) -> str:
        try:
            return show(self.point.get(key))
        except NoValueError:
            return "undefined"

    def _name(self, key: Key) -> str:
        table, atom = key[0], key[0].atom
        places = tuple(Sym(show(self.point.argument(place))) for place in key[1:])
        if isinstance(atom, Sym):
            return latex(atom.but(indices=places))
        orders = [sum(k == position for k, _ in table.tag or ()) for position in range(len(atom.args))]
        return latex(atom.but(args=places[: len(orders)], orders=tuple(orders) if table.tag else ()))

    def _table(self, table: Unknown, keys: list[Key]) -> list[tuple[str, str]]:
        if table.root.continuous:
            return [self._curve(table.root)]
        if (
            isinstance(table.atom, Sym)
            and keys[0][1:]
            and all(type(p) is int for key in keys for p in key[1:])
        ):
            return self._array(table, keys)
        return [(self._name(key), self._value(key)) for key in keys[:_MAX_LISTED]]

    def _array(self, table: Unknown, keys: list[Key]) -> list[tuple[str, str]]:
        """The entries counted from 1 are shown as nested tuples, with a dot for one that does not matter."""
        boxed = [key for key in keys if min(key[1:]) >= 1]
        ends = [max(places) for places in zip(*(key[1:] for key in boxed), strict=True)]
        is_dense = len(boxed) > 1 and math.prod(ends) <= min(4 * len(boxed), _MAX_BOX)
        name = latex(table.atom.but(indices=()))
        is_template = isinstance(table.atom, Sym) and table.atom.places_its_indices
        if not is_dense or len(boxed) < len(keys) <= _MAX_LISTED or is_template:
            return [(self._name(key), self._value(key)) for key in keys[:_MAX_LISTED]]

        def nested(*places: int) -> str:
            if len(places) < len(ends):
                items = [nested(*places, k) for k in range(1, ends[len(places)] + 1)]
                return listed([*items[:4], "…"] if table.decaying else items)
            return self._value(key) if (key := (table, *places)) in self.point.touched else "·"

        others = [(self._name(key), self._value(key)) for key in keys if key not in boxed]
        return [*others[:_MAX_LISTED], (name, nested())]

    def _curve(self, unknown: Unknown) -> tuple[str, str]:
        """The formula of a function that is integrated, at the first values of its other arguments."""
        found: dict[Any, str] = {}
        for key in self.point.touched:
            if key[0].whole is unknown and key[0].tag[0] == "coefficient":
                found.setdefault(key[0].tag[1], self._value(key))
        variables = [
            f"t{k + 1}" if 1 in found else "t" for k in range(sum(type(name) is int for name in found))
        ]
        names = iter(variables)
        args = [
            Sym(next(names, "t") if k in unknown.continuous else r"\cdot")
            for k in range(len(children(unknown.atom)))
        ]
        slopes = [f"{found[k]}·{t}".removeprefix("1·") for k, t in enumerate(variables) if found[k] != "0"]
        line = " + ".join([*slopes, *([found["shift"]] if found["shift"] != "0" else [])])
        square = f"{line}²" if line in variables else f"({line})²"
        summands = [found["floor"]] * (found["floor"] != "0") + [square] * bool(line)
        parabola = f"({' + '.join(summands)})" if summands[1:] else (summands or ["0"])[0]
        factors = [factor for factor in (found["scale"], parabola) if factor != "1"]
        bell = "·".join([*factors, f"exp(-{' - '.join(f'{t}²/2' for t in variables)})"])
        parts = [] if "0" in factors else [bell]
        if (growth := self.point.trial.growth) is not None and found["level"] != "0":
            far = f"·(1 + {' + '.join(f'{t}²' for t in variables)})^({growth}/2)" if growth else ""
            parts.append(f"{found['level']}·(2 + tanh({' + '.join(variables)})){far}".removeprefix("1·"))
        formula = " + ".join(parts) or "0"
        return latex(unknown.atom.but(args=tuple(args), orders=())), formula.replace("+ -", "- ")

    def _distributions(self, keys: list[Key]) -> list[tuple[str, str]]:
        """One joint distribution for each group of variables. The groups are independent."""
        groups: list[tuple[set[Any], list[Key]]] = []
        for key in keys:
            sources = set(self.chance.sources_read(partial(self.point.get, key)))
            linked = [group for group in groups if group[0] & sources]
            groups = [group for group in groups if group not in linked]
            groups.append((sources.union(*(g[0] for g in linked)), [*(k for g in linked for k in g[1]), key]))
        parts = [part for term in self.survey.terms for part in self.survey.unfolded(term)]
        laws = [*dict.fromkeys(part.law for part in parts if isinstance(part, Expect))] or [None]
        return [self._distribution(group, law) for (_, group), law in product(groups, laws)]

    def _distribution(self, keys: list[Key], law: Measure | None) -> tuple[str, str]:
        chances: dict[str, Value] = {}
        for weight, text in self.chance.distribution(lambda: listed([*map(self._value, keys)], False), law):
            chances[text] = chances.get(text, 0) + weight
        name = listed([*map(self._name, keys)], False) + (rf" \text{{ under }} {law.name}" if law else "")
        if len(chances) == 1:
            return name, next(iter(chances))
        if len({show(weight) for weight in chances.values()}) == 1:
            return name, f"{' or '.join(chances)} with equal probability"
        return name, " or ".join(
            f"{text} with probability {show(weight)}" for text, weight in chances.items()
        )


def _whole(key: Key) -> Key:
    return (key[0].whole, *key[1:-2]) if key[0].tag == "entries" else key


def _rank(table: Unknown) -> tuple[bool, bool, int]:
    return "size" not in table.traits, "index" not in table.traits, _places(table.atom)


def _places(atom: Term) -> int:
    return len(getattr(atom, "indices", ())) + 3 * isinstance(atom, Call)


def _by_places(key: Key) -> list[float]:
    return [place if type(place) is not tuple else 0 for place in key[1:]]
