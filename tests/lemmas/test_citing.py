import pytest
import sympy as sp

from derivations import Derivation, DerivationsError, verify
from derivations.lemmas.hypotheses import Context, Grounds
from derivations.lemmas.instances import Setting, Value, as_it_stands, at
from derivations.lemmas.matching import guesses
from derivations.read.inputs import read_claim
from derivations.terms.build import ONE, inside
from derivations.terms.nodes import Range, Sym
from derivations.terms.printing import latex

LOG = r"\log(1+x) \ge x - x^2/2", [r"x \ge 0"]
DOUBLING = r"2^n \ge n + 1", [r"n \in \mathbb{N}"]
SQUARES = r"\sum_{k=1}^n \frac{1}{k^2} \le 2 - \frac{1}{n}", []
EXPONENTIAL = r"e^x \ge 1 + x + x^2/2", [r"x \ge 0"]
VECTORS = [r"u \in \mathbb{R}^m", r"v \in \mathbb{R}^m"]
A_B = r"\log(1+a^2+b^2) \ge a^2 + b^2 - (a^2+b^2)^2/2"


@pytest.mark.parametrize(
    ("lemma", "claim", "assume"),
    [
        (LOG, A_B, []),
        (LOG, r"\log(1 + u^\top u) \ge u^\top u - (u^\top u)^2/2", VECTORS),
        (LOG, r"\log(1+s) \ge s - s^2/2", ["s := x^2 + y^2"]),
        ((r"E[XY]^2 \le E[X^2] E[Y^2]", []), r"E[(U+V) W]^2 \le E[(U+V)^2] E[W^2]", []),
        (
            (
                r"(\operatorname{tr}(A^\top B))^2 \le"
                r" \operatorname{tr}(A^\top A) \operatorname{tr}(B^\top B)",
                [r"A, B \in \mathbb{R}^{m \times n}"],
            ),
            r"(\operatorname{tr}((PQ)^\top R))^2 \le"
            r" \operatorname{tr}((PQ)^\top (PQ)) \operatorname{tr}(R^\top R)",
            [r"P, Q, R \in \mathbb{R}^{k \times k}"],
        ),
        (DOUBLING, r"2^{m^2+k} \ge m^2 + k + 1", [r"m, k \in \mathbb{N}"]),
        (SQUARES, r"\sum_{j=1}^{2m} \frac{1}{j^2} \le 2", [r"m \ge 1"]),
        (SQUARES, r"\sum_{n=1}^{k} \frac{1}{n^2} < 2", []),
        (EXPONENTIAL, r"\sum_{i=1}^n e^{y_i^2} \ge \sum_{i=1}^n (1 + y_i^2 + y_i^4/2)", []),
        (EXPONENTIAL, r"e^{a^2} + e^{b^2} \ge 2 + a^2 + b^2 + a^4/2 + b^4/2", []),
    ],
)
def test_a_lemma_proves_what_is_not_proved_without_it(lemma, claim, assume):
    assert not verify(claim, assume)
    result = verify(claim, [*assume, known := verify(*lemma)])
    assert result.outright, result
    assert latex(known.claim.statement) in result.uses


@pytest.mark.parametrize(
    ("lemma", "claim", "assume"),
    [
        (LOG, r"\log(1+y) \ge y - y^2/2", ["y > -1"]),
        (DOUBLING, r"2^t \ge t + 1", [r"t \ge 0"]),
        (DOUBLING, r"2^n \ge n + 1", [r"n \ge 0"]),
        (("a b = b a", []), "A B = B A", [r"A, B \in \mathbb{R}^{n \times n}"]),
        ((r"x^2 \ge 0", []), r"\operatorname{Re}(z^2) \ge 0", [r"z \in \mathbb{C}"]),
        ((r"E[a X] = a E[X]", [r"a \text{ constant}"]), r"E[Y X] = E[Y] E[X]", []),
        ((r"s \ge 0", ["s := x^2"]), r"s \ge 0", []),
        ((r"e^{\log x} = x", []), "y > 0", []),
    ],
)
def test_a_lemma_leaves_a_counterexample_as_it_is(lemma, claim, assume):
    assert verify(claim, [*assume, verify(*lemma)]).counterexample == verify(claim, assume).counterexample
    assert verify(claim, assume).counterexample


def instance(lemma, given, assume=(), **values):
    """The lemma at values, each of which is LaTeX that is read under `assume`, or None if that is refused."""
    (lemma,) = verify(lemma, given).as_lemmas()
    claim = read_claim(", ".join(f"{value} = {value}" for value in values.values()), assume)
    parts = claim.statement.args if len(values) > 1 else [claim.statement]
    found = at(lemma, {(k, 0): Value((), p.left) for k, p in zip(values, parts, strict=True)}, Setting(claim))
    return found and latex(found.statement)


@pytest.mark.parametrize(
    ("lemma", "given", "assume", "legal", "illegal"),
    [
        ("a b = b a", [], [r"A \in \mathbb{R}^{n \times n}"], {"a": r"\det A", "b": "c"}, {"a": "A"}),
        (r"x^2 \ge 0", [], [r"z \in \mathbb{C}"], {"x": "|z|"}, {"x": "z"}),
        (r"x^2 \ge 0", [], [], {"x": "y"}, {"x": r"\infty"}),
        (
            "E[a X] = a E[X]",
            [r"a \text{ constant}"],
            [r"Y, Z \text{ random}"],
            {"a": "E[Z]", "X": "Y"},
            {"a": "Z"},
        ),
        (r"\frac{d}{dx} (a x) = a", [], [], {"a": "b^2", "x": "t"}, {"a": "t"}),
        (r"\frac{d}{dx} (a x) = a", [], [], {"a": "b", "x": "t"}, {"x": "2t"}),
        (r"\int_0^1 a \, dt = a", [], ["y := t^2"], {"a": "t^2"}, {"a": "y"}),
    ],
)
def test_a_value_must_be_of_the_letters_sort(lemma, given, assume, legal, illegal):
    assert instance(lemma, given, assume, **legal)
    assert not instance(lemma, given, assume, **legal | illegal)


def test_no_dummy_is_captured():
    assert instance(r"\sum_{k=1}^n a = n a", [], a="k", n="m") == r"\sum_{k'=1}^{m} k = m k"


@pytest.mark.parametrize(
    ("lemma", "given", "assume"),
    [
        (r"\frac{d}{dx} (a x) = a", [], ["a := x"]),
        (r"E[a X] = a E[X]", [r"a \text{ constant}"], [r"a, X \text{ random}"]),
        ("a b = b a", [], [r"a, b \in \mathbb{R}^{n \times n}", "a = b"]),
    ],
)
def test_the_same_letters_must_mean_the_same(lemma, given, assume):
    known = verify(lemma, given)
    assert as_it_stands(*known.as_lemmas(), Setting(known.claim))
    assert not as_it_stands(*known.as_lemmas(), Setting(read_claim("c = c", assume)))


def test_a_dummy_is_not_the_letter_that_a_premise_speaks_of():
    setting = Setting(read_claim("c = c", [r"k \in \{0, 1\}", r"N \text{ random}"]))
    assert setting.leaves_free({Sym("j"): inside(Sym("j"), Range(ONE, Sym("n")))})
    assert not setting.leaves_free({Sym("k"): inside(Sym("k"), Range(ONE, Sym("n")))})
    assert not setting.leaves_free({Sym("j"): inside(Sym("j"), Range(ONE, Sym("N")))})


@pytest.mark.parametrize(("word", "is_used"), [("convex", True), ("concave", False)])
def test_a_function_must_be_what_the_lemma_asks(word, is_used):
    (lemma,) = verify(r"f(x) + f(y) \ge 2 f((x + y)/2)", [r"f \text{ convex}"]).as_lemmas()
    claim = read_claim(r"g(a) + g(b^2) \ge 2 g((a + b^2)/2)", [rf"g \text{{ {word}}}"])
    found = guesses(lemma.general, [claim.statement], Setting(claim).letters)[0]
    wanted = at(lemma, found.values, Setting(claim))
    assert wanted.statement is claim.statement
    assert isinstance(Context(claim).grounds(wanted, []), Grounds) == is_used


def test_a_premise_that_does_not_follow_is_named():
    result = verify(
        r"\log(1+e^a+b) \ge e^a + b - (e^a+b)^2/2 - 100 |b|^3", [r"|b| \le 10^{-9}", verify(*LOG)]
    )
    assert not result
    assert "needs" in result.reason


def test_the_names_that_a_lemma_defines_are_its_own():
    lemma = verify(r"\log(1+s) \ge s - s^2/2", ["s := x^2", "q > 5"])
    assert verify(r"\log(1+(a+b)^2) \ge (a+b)^2 - (a+b)^4/2", ["s := -1", "x := 3", lemma]).outright


def test_the_claim_keeps_its_own_domain():
    result = verify(r"\log(1+y^{-2}+a^2) \ge y^{-2}+a^2 - (y^{-2}+a^2)^2/2", [verify(*LOG)])
    assert result.outright
    assert [condition.text for condition in result.conditions] == [r"$y \ne 0$"]


def test_a_conditional_lemma_gives_no_outright_proof():
    lemma = verify(r"\log(1 + x^\top x) \ge x^\top x - (x^\top x)^2/2", [verify(*LOG)])
    assert lemma and not lemma.outright
    claim = r"\log(1 + u^\top u) \ge u^\top u - (u^\top u)^2/2"
    assert (result := verify(claim, [*VECTORS, lemma])) and not result.outright


@pytest.mark.parametrize("claim", ["x = x + 1", A_B, r"x \heartsuit y = 1"])
def test_what_is_not_proved_is_no_lemma(claim):
    with pytest.raises(DerivationsError, match="a lemma must be proved"):
        verify("1 = 1", [verify(claim)])


def test_marked_lines_and_premises_are_no_lemmas():
    script = Derivation("Marks")
    lines = {
        "an erratum": script.claim("x = x + 1", erratum=True),
        "test-only": script.claim("x = x", test_only=True),
        "a definition": script.define("y", "x"),
        "it is tested": script.claim(A_B),
    }
    for fault, line in lines.items():
        with pytest.raises(DerivationsError, match=fault):
            verify("1 = 1", [line])
        assert fault in Derivation("User").claim("1 = 1", assume=line).failure
    with pytest.raises(DerivationsError, match="test-only"):
        verify("1 = 1", script)
    with pytest.raises(DerivationsError, match="no steps"):
        verify("1 = 1", Derivation("Empty"))


def test_a_script_cites_its_own_steps_and_the_calculation_names_them():
    script = Derivation("Logarithms")
    bound = script.claim(LOG[0], assume=LOG[1], label="1")
    assert not script.claim(A_B).passed
    step = script.claim(A_B, assume=[bound])
    assert step.outright and step.result.uses == ("1",)
    assert any("1" in line.cites for line in step.result.calculation.lines)
    assert not step.result.needs


def test_no_step_rests_on_itself():
    script = Derivation("Circle")
    script.claim("x = x")
    script.assume(script)
    assert not script.claim(A_B).passed


def test_a_derivation_gives_its_chain_from_end_to_end():
    chain = Derivation("A cubic bound")
    chain.assume(r"x \ge 0")
    chain.start(r"\log(1+x)")
    chain.at_least("x - x^2/2")
    chain.equals("x", erratum=True)
    chain.at_least("x - x^2/2 - x^3")
    assert len(chain.as_lemmas()) == 3
    a, b = sp.symbols("a b")
    user = Derivation("Its use")
    user.assume(chain)
    step = user.claim(sp.log(1 + a**2 + b**2) >= (s := a**2 + b**2) - s**2 / 2 - s**3)
    assert step.outright and step.result.uses == ("A cubic bound",)


def test_a_lemma_that_is_not_needed_is_unused():
    assert verify("x = x", [verify(r"y^2 \ge 0")]).unused == (r"y^2 \ge 0",)
