"""What only looks like a slip raises no alarm, and its twin with a real slip still does."""

import pytest

GROUP = "Let $G$ be a group with two generators. "
ROWS = r"$$ \begin{aligned} %s \\ %s \end{aligned} $$"
PAIR = ROWS % (r"3 u w + w &= k u", r"3 w + u w &= k")
FORCE = r"Let $U(x) = c x^3$. We have $$ G = -\frac{dU}{dx} = 3 c x^2 $$ Hence $$ H = 2 x G = %s c x^3 $$"
MEMBER = r"$$ S = \sum_{j=0}^n q_j(x) = q_m(x) %s \sum_{j=0, j \ne m}^n q_j(x) $$"
SPEED = (
    r"Let $$ r = \sqrt{x^2 + y^2} $$ In polar form, $$ v = \frac{dU}{dr} $$ The energy is "
    r"$$ T = \dot{r}^2 (1 + k) + \dot{r}^2 = %s \dot{r}^2 (2 + k) $$"
)
SPECIAL = (
    r"For perpendicular sides the law reads: $(u + v)^2 = u^2 + v^2$. That is old. We go on. Here is more. "
    r"$$ S = u (u - 3 v) = u^2 %s 3 u v $$"
)
TAIL = r"$$ \alpha = P(S \ge c) = 1 %s P(S < c) $$"

# A page, the verdict on its last step, and the same for its twin.
TWINS = {
    "letter kept apart": (
        (r"$$ w = s^{-1} r s r = r^3 $$", "open"),
        (r"$$ w = s^{-1} s r r = r^3 $$", "refuted"),
    ),
    "elements of a group": (
        (GROUP + r"$$ w = (s r)^2 = s^2 r^3 $$", "open"),
        (GROUP + r"$$ w = (s + r)^2 = s^2 + r^2 $$", "refuted"),
    ),
    "elements do not commute": (
        (GROUP + r"$$ w = (s r)^2 = s^2 r^2 $$", "open"),
        (GROUP + r"$$ w = (s r)^2 = s r s r $$", "proved"),
    ),
    "notation": (
        (r"Notation: $$ (x + y)^2 = x^2 + y^2 $$", "given"),
        (r"In this notation, $$ (x + y)^2 = x^2 + y^2 $$", "refuted"),
    ),
    "set as a value": (
        (r"$$ H = \frac{\mathbb{Z} K}{\mathbb{Z}} = K $$", "open"),
        (r"$$ H = \frac{Z K}{Z} = K $$", "proved"),
    ),
    "slash in an angle": (
        (r"$$ t = 2 \cos 2\pi/3 = -1 $$", "proved"),
        (r"$$ t = 2 \cos 2\pi/3 = 1 $$", "refuted"),
    ),
    "fraction after an angle": (
        (r"$$ t = b \sin^2\phi \frac{a}{b} = a \sin^2\phi $$", "proved"),
        (r"$$ t = b \sin^2\phi \frac{a}{b} = -a \sin^2\phi $$", "refuted"),
    ),
    "item label": (
        (ROWS % (r"(1)~~ u &= 2 v", r"(2)~~ (u + v)^2 &= u^2 + 2 u v + v^2"), "proved"),
        (ROWS % (r"(a)\quad u &= 2 v", r"(b)\quad (u + v)^2 &= u^2 - 2 u v + v^2"), "refuted"),
    ),
    "system": (("The equations of motion are " + PAIR, "given"), ("We get " + PAIR, "refuted")),
    "alternatives": (
        ("The two roots are " + ROWS % ("r &= a + 2 b", "r &= a - 2 b"), "open"),
        ("We get " + ROWS % ("r &= a + 2 b", "r &= a - 2 b"), "refuted"),
    ),
    "member of summed functions": ((MEMBER % "+", "proved"), (MEMBER % "-", "refuted")),
    "sum of functions at a point": (
        (r"$$ S = (f + g)(0) + 1 = 1 $$", "open"),
        (r"$$ S = (a + b)(0) + 1 = 1 $$", "proved"),
    ),
    "slope of a product at a point": (
        (r"$$ S = (f g)'(2 t) = 2 (f g)'(t) $$", "open"),
        (r"$$ S = (g + h)(2 t + 2) = 2 (g + h)(t + 1) $$", "proved"),
    ),
    "speed of a defined length": ((SPEED % "", "proved"), (SPEED % "3", "refuted")),
    "identity of special vectors": ((SPECIAL % "-", "proved"), (SPECIAL % "+", "refuted")),
    "complement of an event": ((TAIL % "-", "proved"), (TAIL % "+", "refuted")),
    "one of two values": (
        (r"$$ r = 1 \pm 2 = -1 \text{ or } 3 $$", "open"),
        (r"$$ r = (2 \pm 4)/2 = 1 \pm 3 $$", "refuted"),
    ),
    "term written as zero": (
        (r"$$ q = p(y=1, t=1) + p(y=1, t=0) = p(y=1, t=1) + 0 $$", "open"),
        (r"$$ q = x^2 + 2 y - y = x^2 + 0 $$", "refuted"),
    ),
    "normalised states": (
        (
            r"For normalised states, $$ P = \frac{|\braket{a_n|b}|^2}{\braket{b|b}} = |\braket{a_n|b}|^2 $$",
            "open",
        ),
        (r"For any states, $$ P = 2 \braket{b|b} - \braket{b|b} = -\braket{b|b} $$", "refuted"),
    ),
    "a length that only the words make 1": (
        (
            r"For normalised states, "
            r"$$ P = \frac{|\braket{\chi|\phi}|^2}{\braket{\phi|\phi}} = |\braket{\chi|\phi}|^2 $$",
            "open",
        ),
        (
            r"For any states, "
            r"$$ P = \frac{|\braket{\chi|\phi}|^2}{\braket{\phi|\phi}} = |\braket{\chi|\phi}|^2 $$",
            "refuted",
        ),
    ),
    "unit vector": (
        (r"$$ m = \frac{q^T A q}{q^T q} = q^T A q $$", "open"),
        (r"$$ m = \frac{2 q^T A q}{2 q^T q} = -\frac{q^T A q}{q^T q} $$", "refuted"),
    ),
    "system in columns": (
        (ROWS % (r"u &+& v &+& w &= h", r"&\quad& h v &+& 2 h w &= h^2"), "open"),
        (ROWS % (r"u &+& u &= 2 u", r"&\quad& h v &+& h v &= 3 h v"), "refuted"),
    ),
    "sequel of a slip": ((FORCE % "6", "open"), (FORCE % "-7", "refuted")),
}


@pytest.mark.parametrize(("page", "verdict"), [case for twins in TWINS.values() for case in twins])
def test_twins(check, page, verdict):
    assert check(page)[-1].verdict.value == verdict
