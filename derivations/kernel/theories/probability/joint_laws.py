"""A joint law is a function of mass 1: conditioning is a quotient, and marginals and means are sums."""

from collections.abc import Iterable, Sequence

from derivations.kernel.core.axioms import Equation, axiom
from derivations.kernel.theories.probability.listings import ELLIPSIS, gathered, has_run, without_ellipses
from derivations.terms.applications import Density, Phrase, Probability, probability
from derivations.terms.build import INFINITY, MINUS_INFINITY, ONE, REALS, TRUE, ZERO, div, mul
from derivations.terms.names import Name
from derivations.terms.nodes import Big, Call, Derivative, Expect, Interval, Mul, Num, Range, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import families, family, free_symbols, substitute

_CLASSES = ("C", "H", r"\omega")
_FUNCTION_OF = {r"\le": ("F", "distribution function"), "=": ("f", "probability mass function")}


def is_law(term: Term) -> bool:
    """Whether `term` is written with p, q or P. An f with a label may as well be any other function."""
    return isinstance(term, Probability) and term.parts.letter != "f"


def _listed(phrases: Sequence[Phrase]) -> list[Phrase]:
    """A_1 ∩ ⋯ ∩ A_n as A_1, …, A_n."""
    found: list[Phrase] = []
    for phrase in phrases:
        first, *rest = phrase.split(r"\cap\ldots\cap")
        found += [*_apart([first]), ELLIPSIS, *_apart(rest)] if len(rest) == 1 else [phrase]
    return found


def written_out(term: Term) -> Probability | None:
    """`term`, if it is a probability whose events are all written out."""
    if not isinstance(term, Probability) or any(term.orders):
        return None
    events, given = (without_ellipses(_listed(phrases)) for phrases in (term.events, term.given))
    if events is None or given is None:
        return None
    signs = [sign for phrase in (*events, *given, *term.parameters) for sign in phrase.signs]
    if any(mark in sign for sign in signs for mark in (r"\ldots", *"()[]|")):
        return None
    return probability(term.letter, events, given, term.parameters)


def _apart(events: Iterable[Phrase]) -> list[Phrase]:
    return [part for event in events for part in event.split(r"\cap")]


def _joint(law: Probability, events: Iterable[Phrase]) -> Term:
    """The probability of `events` together, in one spelling whatever their order."""
    ordered = sorted(
        set(gathered([*events])), key=lambda event: ("#".join(event.signs), [*map(latex, event.terms)])
    )
    return probability(law.letter, ordered, (), law.parameters)


def as_ratio(law: Probability, events: Sequence[Phrase]) -> Term:
    if not events:
        return ONE
    given = _apart(law.given)
    return div(_joint(law, [*events, *given]), _joint(law, given)) if given else _joint(law, events)


def as_joint(term: Probability) -> Term:
    """p(x, y), for p(x | y)."""
    law = written_out(term) if is_law(term) else None
    return _joint(law, _apart((*law.events, *law.given))) if law else term


def has_several_spellings(term: Term) -> bool:
    """Whether it is a conditional probability, or one of a run of variables."""
    return (
        is_law(term) and (law := written_out(term)) is not None and (bool(law.given) or has_run(law.events))
    )


@axiom("product rule")
def product_rule(term: Term) -> Equation | None:
    """p(x | y) = p(x, y) / p(y), and the order of the events does not matter."""
    if not is_law(term) or not (law := written_out(term)):
        return None
    ratio = as_ratio(law, _apart(law.events))
    return (
        None if ratio is term else Equation(term, ratio, "conditional probabilities are ratios of joint ones")
    )


@axiom("parameters left out")
def with_all_parameters(term: Term, whole: Term) -> Equation | None:
    """A law that lists only some of the parameters of a joint law does not depend on the others."""
    if not (is_law(term) and is_law(whole) and (law := written_out(term)) and (joint := written_out(whole))):
        return None
    if law.letter != joint.letter or not set() < set(law.parameters) <= set(joint.parameters):
        return None
    ratio = as_ratio(probability(law.letter, law.events, law.given, joint.parameters), _apart(law.events))
    return (
        None
        if ratio is term
        else Equation(term, ratio, "each law depends only on the parameters that it lists")
    )


def is_whole(domain: Term) -> bool:
    """Whether `domain` may be all the values of a variable whose law is not known."""
    if isinstance(domain, Range):
        return domain.low in (ZERO, ONE, MINUS_INFINITY) and (
            domain.high is ONE or not isinstance(domain.high, Num)
        )
    if isinstance(domain, Interval):
        return domain.low in (MINUS_INFINITY, ZERO) and domain.high is INFINITY
    return isinstance(domain, Sym | Call) or domain is REALS


def _is_half_line(domain: Term) -> bool:
    return isinstance(domain, Interval) and domain.low is ZERO


def _covers(domain: Term, density: Density) -> bool:
    """Whether `domain` is the support of a named density."""
    if not isinstance(domain, Range | Interval):
        return is_whole(domain)
    return domain is density.distribution.support


def _is_total(term: Big) -> bool:
    return term.op in ("sum", "integral") and term.where is TRUE


def _whole_mass(total: Big) -> Term | None:
    """1, for a named density over its support."""
    density = total.body
    if not isinstance(density, Density) or any(density.orders) or not _covers(total.domain, density):
        return None
    is_hidden = any(total.var in free_symbols(parameter) for parameter in density.parameters)
    return ONE if density.point is total.var and not is_hidden else None


def _runs_through(event: Phrase, dummy: Sym) -> bool:
    """x, X = x, X = x_i where the x_i are the values, or the class C_i. The x_i of p(x_i) may be a sample."""
    if event.relation not in ("", "="):
        return False
    *named, value = event.terms
    is_indexed = isinstance(value, Sym) and value.indices == (dummy,)
    is_listed = is_indexed and (bool(named) or (isinstance(value, Sym) and value.parts.letter in _CLASSES))
    return (value is dummy or is_listed) and not any(dummy in free_symbols(name) for name in named)


def _marginal(total: Big) -> Term | None:
    """What is left of a probability when one of its variables is summed out."""
    if not (law := written_out(total.body)) or not is_whole(total.domain):
        return None
    events = _apart(law.events)
    own = [event for event in events if _runs_through(event, total.var)]
    others = [event for event in events if event not in own]
    rest = (term for phrase in (*others, *law.given, *law.parameters) for term in phrase.terms)
    if len(own) != 1 or any(total.var in free_symbols(term) for term in rest):
        return None
    if not others and (_is_half_line(total.domain) or own[0].terms[-1] is not total.var):
        return None  # To say that all the mass lies there is to say the claim.
    return as_ratio(law, others) if is_law(law) or not others else None


def _chained(*factors: Term) -> Term | None:
    """p(x, z | y), for p(x | z, y) p(z | y)."""
    laws = [law for factor in factors if is_law(factor) and (law := written_out(factor))]
    if len(laws) != 2 or len(factors) != 2:
        return None
    last, first = laws
    is_one = (last.letter, last.parameters) == (first.letter, first.parameters)
    if not is_one or set(_apart(last.given)) != set(_apart((*first.events, *first.given))):
        return None
    return probability(last.letter, (*last.events, *first.events), first.given, first.parameters)


def _steady_mass(total: Big) -> Equation | None:
    """The total of ∂p_θ(x)/∂θ is the derivative of 1."""
    match total.body:
        case Derivative(law, by) if total.var not in free_symbols(by) and not shape_of(by):
            pass
        case Call(orders=orders, args=args) as law if any(orders) and not law.shape:
            if any(order and total.var in free_symbols(arg) for order, arg in zip(orders, args, strict=True)):
                return None
            law = law.but(orders=())
        case _:
            return None
    if _marginal(total.but(body=law)) is not ONE:
        return None
    words = f"${latex(law)}$ is a probability law whose total may be differentiated term by term"
    return Equation(total, ZERO, words)


@axiom("sum rule")
def sum_rule(total: Term) -> Equation | None:
    """Summed or integrated over all values of x, p(x, y) is p(y), and p(x) or a named density is 1."""
    if not isinstance(total, Big) or not _is_total(total):
        return None
    factors = total.body.args if isinstance(total.body, Mul) else (total.body,)
    weights = [factor for factor in factors if total.var in free_symbols(factor)]
    mass = total.but(body=_chained(*weights) or _chained(*weights[::-1]) or mul(*weights))
    if steady := _steady_mass(total):
        return steady
    if not (value := _whole_mass(mass) or _marginal(mass)):
        return None
    whole = mul(*(value if f is weights[0] else f for f in factors if f not in weights[1:]))
    words = f"${latex(mass.body)}$ is a probability law, and ${latex(total.var)}$ runs over all its values"
    return Equation(total, whole, words)


@axiom("mass of a density")
def total_mass(total: Big, name: str) -> Equation | None:
    """A density or a mass function f has the total 1 over all values."""
    density = total.body
    if type(density) is not Call or density.head != name or density.orders or density.shape:
        return None
    is_own = density.leading == (total.var,) and not any(
        total.var in free_symbols(a) for a in density.args[1:]
    )
    space = total.domain.parts if isinstance(total.domain, Sym) else Name("")
    is_all = (
        space.font == "mathcal"
        or space.letter == r"\Omega"
        or total.domain is Interval(MINUS_INFINITY, INFINITY)
    )
    if not (is_own and is_all and _is_total(total)):
        return None
    return Equation(total, ONE, f"${latex(total.var)}$ runs over all the values of the density ${name}$")


def _value_of(weight: Call, dummy: Sym) -> tuple[Sym, Term | None] | None:
    """The x of p(x), f(x) or P(X = x), or the x_i of p(x_i), with the variable that is named beside it."""
    if law := written_out(weight):
        events = _apart(law.events)
        if law.given or len(events) != 1 or events[0].relation not in ("", "="):
            return None
        *named, value = events[0].terms
    elif weight.name == "f(#1)" and not weight.orders:
        named, value = [], weight.args[0]
    else:
        return None
    is_run_through = isinstance(value, Sym) and (value is dummy or value.indices == (dummy,))
    return (value, next(iter(named), None)) if is_run_through and isinstance(value, Sym) else None


def _averaged(mean: Expect, total: Big, weight: Call) -> Term | None:
    """What `mean` averages, as a function of the variable of `total`, if `weight` can be its law."""
    if mean.law:
        is_named = mean.law.name in (weight.parts._replace(rest="").spelling, latex(weight))
        return mean.body if is_named and total.var in weight.args else None
    if not (found := _value_of(weight, total.var)) or family(weight) in families(mean.body):
        return None
    (value, named), letters = found, free_symbols(mean.body)
    variable = Sym(value.name.upper(), (), value.shape)
    label = weight.parts.label
    if named not in (None, variable) or (label.isupper() and len(label) == 1 and label != variable.name):
        return None
    capitals = {symbol for symbol in letters if symbol.parts == Name(symbol.name) and symbol.name.isupper()}
    is_drawn = variable in letters if value.indices else not letters.isdisjoint((variable, value))
    is_captured = bool(value.indices) and total.var in letters
    is_own = capitals <= {variable} and is_drawn and not is_captured
    return substitute(mean.body, {variable: value}) if is_own else None


@axiom("mean as a weighted sum")
def weighted_mean(mean: Expect, total: Big, weight: Call) -> Equation | None:
    """E[g(X)] is the sum or integral of p(x) g(x) over all values of x, if p is the law of X."""
    if not (_is_total(total) and is_whole(total.domain)) or not (body := _averaged(mean, total, weight)):
        return None
    return Equation(mean, total.but(body=mul(weight, body)), f"the expectation is under ${latex(weight)}$")


@axiom("distribution function")
def distribution_function(law: Term, function: Call) -> Equation | None:
    """P(X ≤ x) is F_X(x), and P(X = x) is f_X(x)."""
    if not (isinstance(law, Probability) and is_law(law)) or law.letter.terms or law.given or law.parameters:
        return None
    if len(law.events) != 1 or (relation := law.events[0].relation) not in _FUNCTION_OF:
        return None
    (letter, words), (variable, bound) = _FUNCTION_OF[str(relation)], law.events[0].terms
    name = Name(letter, label=latex(variable))
    if any(symbol.parts.is_capital for symbol in free_symbols(bound)):
        return None  # F_X(Y) is random.
    if function.parts._replace(rest="") != name or len(function.args) != 1 or function.is_implicit:
        return None
    value = function.but(args=(bound,), orders=(), shape=None)
    return Equation(law, value, f"${name.spelling}$ is the {words} of ${latex(variable)}$")
