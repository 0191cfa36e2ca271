"""What an undefined name stands for: x for x(t), y′, ẋ, f_x, E_3 beside E_n, C(5, 2) and the step u(t).

These serve a proof, which names them as conditions, and never an alarm.
"""

from collections.abc import Container, Iterator
from dataclasses import replace
from operator import eq, ge, gt, le, lt, ne

from derivations.documents.context.defaults import is_said_to_vary
from derivations.documents.context.dependence import moving_definitions
from derivations.documents.context.equations.rules import Rule
from derivations.documents.context.facts import Fact, Facts, Use
from derivations.documents.search.originals import original
from derivations.documents.structure.languages import REMARKS, whole
from derivations.documents.structure.prose import Setting
from derivations.read.applications import application
from derivations.terms.build import (
    HALF,
    MINUS_INFINITY,
    ONE,
    TRUE,
    ZERO,
    add,
    div,
    factors_of,
    fn,
    mul,
    num,
    power,
    sub,
)
from derivations.terms.nodes import Big, Call, Cases, Derivative, Entry, Num, Pow, Rel, Sym, Table, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import dimension, sides
from derivations.terms.traverse import (
    bound_by,
    children,
    families,
    free_symbols,
    fresh,
    sort_key,
    substitute,
    subterms,
)

_VARIABLES = tuple(map(Sym, "txsr"))
_COORDINATES = tuple(map(Sym, "xyz"))
_DOTS: dict[tuple[str, ...], int] = {("dot",): 1, ("ddot",): 2}
_INVERSES = [rf"\{font}{{L}}^{{-1}}(#1)" for font in ("mathcal", "mathscr")]
_ADJOINT = whole(REMARKS["adjoint"])
_MAY_VARY = {*"fuvwyz", r"\theta"}


def _custom(name: Term, value: Term, words: str) -> Use:
    return Rule(name, value), Fact(Rel("=", name, value), words)


def _derived(fact: Fact, name: Term, value: Term, words: str) -> Use:
    """The definition that `fact` gives on that condition."""
    conditions = (*fact.conditions, words)
    return Rule(name, value), replace(fact, statement=Rel("=", name, value), conditions=conditions)


def _formula(facts: Facts, letter: Sym, *arguments: Sym) -> Use | None:
    """The definition of the letter as a function of just these."""
    slots = ",".join(f"#{place}" for place, _ in enumerate(arguments, 1))
    use = facts.definition_of(application(f"{letter.name}({slots})", list(arguments)))
    is_general = use and use[0].variables == {*arguments} and not use[1].narrowed
    return use if is_general else None


def _as_function(facts: Facts, letter: Sym) -> tuple[Term, Sym, Use] | None:
    """The letter or its call, with its one variable and its definition."""
    if use := facts.definition_of(letter):
        found = [variable for variable in _VARIABLES[:2] if variable in free_symbols(use[0].value)]
        return (letter, found[0], use) if len(found) == 1 else None
    uses = ((variable, _formula(facts, letter, variable)) for variable in _VARIABLES if variable != letter)
    return next(((use[0].pattern, variable, use) for variable, use in uses if use), None)


def _of_one_variable(facts: Facts, name: Sym) -> Iterator[Use]:
    parts = name.parts
    order = _DOTS.get(parts.accents, 0) + parts.primes
    letter = name.but(
        name=parts._replace(primes=0, accents=() if parts.accents in _DOTS else parts.accents).spelling
    )
    if not (found := _as_function(facts, letter)) or (not order and found[0] is letter):
        return
    value, variable, use = found
    others = free_symbols(use[0].value) - {variable}
    if order and any(other.name in _MAY_VARY and not facts.definition_of(other) for other in others):
        return
    if parts.accents in _DOTS and variable.name != "t":
        return
    for _ in range(order):
        value = Derivative(value, variable)
    yield _custom(name, value, f"${latex(name)}$ stands for ${latex(value)}$")
    yield use
    yield from moving_definitions(facts, Derivative(use[0].value, variable)) if order else ()


def _dotted(letter: Sym) -> Sym:
    accents = ("ddot",) if letter.parts.accents else ("dot",)
    return letter.but(name=letter.parts._replace(accents=accents).spelling)


def _rate(facts: Facts, setting: Setting, name: Sym, letters: Container[str]) -> Iterator[Use]:
    """The ẋ of x = l sin θ. What moves is what has a dot somewhere on the page."""
    if not (order := _DOTS.get(name.parts.accents)):
        return
    letter = name.but(name=name.parts._replace(accents=()).spelling)
    if not (use := facts.definition_of(letter)) or use[0].is_recursive:
        return
    value, fact = use[0].value, use[1]
    own = sorted(free_symbols(value), key=sort_key)
    moving = [s for s in own if any(rf"\{dots}{{{s.parts.letter}}}" in letters for (dots,) in _DOTS)]
    fixed = [s for s in own if s not in moving]
    if not moving or any(s.parts.accents or s.shape or s.indices for s in own):
        return
    if any(s.name == "t" or facts.definition_of(s) or is_said_to_vary(setting, s) for s in fixed):
        return
    for _ in range(order):
        value = add(*(mul(Derivative(value, s), _dotted(s)) for s in moving))
        moving += map(_dotted, list(moving))
    still = f", with ${', '.join(map(latex, fixed))}$ constant" * bool(fixed)
    yield _derived(fact, name, value, f"{fact.citation} holds at all times{still}")


def _adjoints(facts: Facts, setting: Setting, parts: list[Term]) -> Iterator[Use]:
    """The A* of a real matrix A, unless the page calls it something else."""
    matrices = dict.fromkeys(part for part in parts if isinstance(part, Sym) and part.shape)
    for name in (name for name in matrices if name.parts.upper == "*" and name.parts.is_capital):
        plain = Sym(name.parts._replace(upper="").spelling, name.indices, name.shape and name.shape[::-1])
        said = (remark.words for remark in setting.remarks if remark.subject == name.parts.letter + "*")
        if plain in matrices and not facts.definition_of(name) and all(map(_ADJOINT.search, said)):
            yield _custom(name, fn("transpose", plain), f"${latex(name)}$ is the adjoint of ${latex(plain)}$")


def _diagonals(facts: Facts, parts: list[Term]) -> Iterator[Use]:
    """The Λ of a step that sums over λ_i, and has no other Λ or λ."""
    symbols = list(dict.fromkeys(part for part in parts if isinstance(part, Sym)))
    entries = {s.name: s for s in symbols if len(s.indices) == 1 and not s.shape}
    for matrix in (s for s in symbols if s.shape and not s.indices and s.parts.is_capital):
        entry, (rows, columns) = entries.get(matrix.parts.letter.lower()), sides(matrix)
        is_alone = not any(isinstance(part, Entry) and part.matrix is matrix for part in parts)
        if entry and is_alone and rows is columns and not facts.definition_of(matrix):
            i, j = (fresh(Sym(name), free_symbols(rows)) for name in "ij")
            entry = entry.but(indices=(i,))
            value = Table(i, j, mul(fn("delta", i, j), entry), (rows, columns))
            yield _custom(matrix, value, f"${latex(matrix)}$ is the diagonal matrix of the ${latex(entry)}$")


def _partial(facts: Facts, name: Sym | Call) -> Iterator[Use]:
    """The f_x and the f_{xy}(1, 2) of an f(x, y)."""
    parts = name.parts
    by = [Sym(letter) for letter in "".join(parts.labels)]
    if not by or not {*by} <= {*_COORDINATES} or parts.primes:
        return
    letter = Sym(parts._replace(label="", rest="").spelling)
    for arguments in _COORDINATES[:2], _COORDINATES:
        if (use := _formula(facts, letter, *arguments)) and {*by} <= {*arguments}:
            value = use[0].pattern.but(orders=tuple(map(by.count, arguments)))
            if isinstance(name, Call) and len(name.args) != len(arguments):
                return
            general = name.but(args=arguments) if isinstance(name, Call) else name
            yield _custom(general, value, f"${latex(general)}$ stands for ${latex(value)}$")
            yield use


def _bounds(facts: Facts, fact: Fact, counter: Sym) -> Iterator[Term]:
    """Those that the sentence of `fact` puts on its counter."""
    yield from (it.statement for it in facts.bounds_on(families(counter)) if it.sentence == fact.sentence)
    yield from filter(None, (proviso.statement for proviso in fact.provisos))


def _is_false(bound: Term) -> bool:
    if not isinstance(bound, Rel) or not isinstance(gap := dimension(sub(bound.left, bound.right)), Num):
        return False
    return not {"<": lt, "<=": le, ">": gt, ">=": ge, "=": eq, "!=": ne}[bound.op](gap.value, 0)


def _member(facts: Facts, name: Sym) -> Iterator[Use]:
    """The E_3 of an E_n."""
    if not name.parts.label.isdigit():
        return
    for counter in map(Sym, "nk"):
        use = facts.definition_of(name.but(name=name.parts._replace(label=counter.name).spelling))
        if use and counter in free_symbols(use[0].value) and counter.name not in use[1].fixed:
            rule, fact = use
            if not any(counter.name in other.parts.labels for other in free_symbols(rule.value)):
                place = {counter: num(int(name.parts.label))}
                if not any(_is_false(substitute(bound, place)) for bound in _bounds(facts, fact, counter)):
                    words = f"{fact.citation} holds for ${counter.name} = {name.parts.label}$"
                    yield _derived(fact, name, substitute(rule.value, place), words)


def _deviation(facts: Facts, name: Sym) -> Iterator[Use]:
    """The s or σ whose square is known."""
    uses = facts.rules_for(power(name, 2)) if name.parts.letter in ("s", r"\sigma") else []
    for rule, fact in uses[:1]:
        if rule is fact.rules[0] and name not in free_symbols(rule.value):
            yield _derived(fact, name, power(rule.value, HALF.value), rf"${latex(name)} \ge 0$")


def _along_a_path(facts: Facts, step: Term) -> Iterator[Use]:
    """The P of ∫ P dV, from PV = nRT."""
    for total in (part for part in subterms(step) if isinstance(part, Big) and part.op == "integral"):
        name, variable = total.body, total.var
        if not isinstance(name, Sym) or name is variable or name.shape or facts.definition_of(name):
            continue
        for fact in (law for law in facts.laws_about(families(name)) if law.rules):
            left, right = fact.sides
            rest = [factor for factor in factors_of(left) if factor is not name]
            is_solved = len(rest) + 1 == len(factors_of(left)) and name not in free_symbols(mul(*rest, right))
            if is_solved and variable in free_symbols(left) and variable.name not in fact.fixed:
                words = f"{fact.citation} holds for all ${latex(variable)}$, with the rest of it fixed"
                yield _derived(fact, name, div(right, mul(*rest)), words)
                break


def _grid(facts: Facts, parts: list[Term]) -> Iterator[Use]:
    """The x_{i+1} of a step that has x_i and an undefined Δx."""
    symbols = list(dict.fromkeys(part for part in parts if isinstance(part, Sym) and not part.shape))
    members = [s for s in symbols if len(s.indices) == 1 and not facts.definition_of(s)]
    dummies = {variable for part in parts for variable in bound_by(part)}
    for width in (s for s in symbols if not s.indices and not facts.definition_of(s)):
        points = [s for s in members if width.name == rf"\Delta {s.name}"]
        own = {width}.union(*map(subterms, points))
        # A step with nothing else in it only says what the grid is.
        has_more = not own.issuperset(symbols) or any(isinstance(part, Call | Pow) for part in parts)
        for point in points[1:] if has_more and dummies.isdisjoint(own) else ():
            if isinstance(count := dimension(sub(point.indices[0], points[0].indices[0])), Num):
                value = add(points[0], mul(count, width))
                rule = Rule(point, value, frozenset(s.name for s in free_symbols(point.indices[0])))
                yield rule, Fact(Rel("=", point, value), f"the ${point.name}_i$ are ${width.name}$ apart")


def _count(call: Call) -> Iterator[Use]:
    """C(5, 2) and P(5, 2)."""
    match call.head, call.args:
        case "C" | "P", (Num(n), Num(k)) if (
            n.denominator == k.denominator == 1 and 0 <= k <= n and not call.orders
        ):
            ordered = [fn("factorial", num(k))] * (call.head == "P")
            value = mul(fn("binom", *call.args), *ordered)
            yield _custom(call, value, f"${latex(call)}$ stands for ${latex(value)}$")


def _original(call: Call) -> Iterator[Use]:
    if call.name in _INVERSES and not call.orders and (value := original(call.args[0])):
        yield _custom(call, value, r"$\mathcal{L}^{-1}$ is the inverse Laplace transform, at $t \ge 0$")


def unit_steps(facts: Facts, step: Term) -> list[Use]:
    """The u(t) or u[n] under an integral or a sum that comes from -∞."""
    totals = (part for part in subterms(step) if isinstance(part, Big))
    endless = (total for total in totals if children(total.domain)[:1] == (MINUS_INFINITY,))
    calls = (part for total in endless for part in subterms(total.body) if isinstance(part, Call))
    call = next(
        (call for call in calls if call.head == "u" and len(call.args) == 1 and not call.orders), None
    )
    if not call or facts.definition_of(call):
        return []
    t = _VARIABLES[0]
    return [
        _custom(call.but(args=(t,)), Cases(((ONE, Rel(">=", t, ZERO)), (ZERO, TRUE))), "$u$ is the unit step")
    ]


def shorthands(facts: Facts, setting: Setting, step: Term, letters: Container[str]) -> list[Use]:
    """The meanings of the undefined names in `step`, with their formulas. `letters` are the page's."""
    parts = list(subterms(step))
    variables = {variable for part in parts for variable in bound_by(part)}
    variables.update(part.by for part in parts if isinstance(part, Derivative) and isinstance(part.by, Sym))
    variables.update(
        argument
        for part in parts
        if isinstance(part, Call)
        for argument in part.args
        if argument in _COORDINATES
    )
    found = [*_along_a_path(facts, step), *_adjoints(facts, setting, parts), *_grid(facts, parts)]
    found += _diagonals(facts, parts)
    for name in dict.fromkeys(part for part in parts if isinstance(part, Sym | Call)):
        if name not in variables and not name.shape and not facts.definition_of(name):
            found += _partial(facts, name)
            if isinstance(name, Call):
                found += (*_count(name), *_original(name))
            elif not name.indices:
                found += (*_of_one_variable(facts, name), *_member(facts, name), *_deviation(facts, name))
                found += _rate(facts, setting, name, letters)
    return found
