"""The commands that are read, and the one spelling that stands for each of their synonyms."""

from derivations.terms.plaintext import GREEK


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


_SYNONYMS = {
    "<": r"\lt",
    ">": r"\gt",
    r"\le": r"\leq \leqslant \leqq ≤ ≦ ⩽",
    r"\ge": r"\geq \geqslant \geqq ≥ ≧ ⩾",
    r"\ne": r"\neq ≠",
    ":=": r"\coloneqq \coloneq \triangleq \defeq \doteq \vcentcolon= ≔ ≜",
    "=:": r"\eqqcolon",
    r"\approx": r"\simeq \cong \approxeq \fallingdotseq ≈ ≃ ≒",
    r"\equiv": "≡",
    r"\propto": r"\varpropto ∝",
    r"\sim": r"\thicksim \backsim ∼",
    r"\in": r"∈",
    r"\notin": "∉",
    r"\perp": r"\bot \Perp \indep \independent \upmodels ⊥ ⟂ ⫫",
    r"\succ": "≻",
    r"\succeq": r"\succcurlyeq ⪰",
    r"\to": r"\rightarrow \longrightarrow →",
    r"\leftarrow": r"\gets \longleftarrow ←",
    r"\Rightarrow": r"\implies \Longrightarrow \therefore ⇒ ⟹ ∴",
    r"\Leftrightarrow": r"\iff \Longleftrightarrow ⇔ ⟺",
    r"\Leftarrow": r"\impliedby \Longleftarrow",
    r"\forall": "∀",
    "-": "− – —",
    r"\pm": "±",
    r"\cdot": r"\cdotp \centerdot · ⋅ ∙",
    r"\times": "×",
    "*": r"\ast ∗",
    "/": r"\div \slash ÷",
    r"\odot": "⊙",
    r"\otimes": "⊗",
    r"\circ": "∘",
    r"\setminus": r"\backslash \smallsetminus",
    r"\land": r"\wedge ∧",
    r"\lor": r"\vee ∨",
    r"\ldots": r"\dots \cdots \dotsb \dotsc \dotsm \dotso \hdots ... … ⋯",
    r"\sum": r"\Bigsum \bigsum ∑",
    r"\prod": r"\Bigprod \bigprod ∏",
    r"\int": r"\Bigint \bigint \intop ∫",
    r"\partial": "∂",
    r"\nabla": r"\triangledown \bigtriangledown ∇",
    r"\infty": r"\infin ∞",
    r"\sqrt": "√",
    r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
    r"\binom": r"\dbinom \tbinom",
    r"\top": r"\intercal ⊤",
    "'": "′ ’",
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    "[": r"\lbrack",
    "]": r"\rbrack",
    "|": r"\vert",
    r"\mid": "∣",
    r"\|": r"\Vert \parallel ‖ ∥",
    r"\langle": r"\lang ⟨",
    r"\rangle": r"\rang ⟩",
    r"\lfloor": "⌊",
    r"\rfloor": "⌋",
    r"\lceil": "⌈",
    r"\rceil": "⌉",
    ":": r"\colon",
    ",": "、",
    ".": "。",
    "\\\\": r"\cr \newline",
    r"\quad": r"\qquad",
    r"\eqref": r"\ref \cref \Cref \autoref",
    r"\bar": r"\overline \widebar",
    r"\hat": r"\widehat",
    r"\tilde": r"\widetilde",
    r"\vec": r"\overrightarrow",
    r"\mathbf": r"\boldsymbol \bm \pmb \bold \mathbfit \mathbfup \textbf \symbf \symbfit \symbfup "
    r"\symbfsf \symbfsfit \symbfsfup \mathbfsf \mathbfsfit \mathbfsfup \mathbold",
    r"\mathbb": r"\Bbb \mathbbm \mathds \symbb",
    r"\mathcal": r"\symcal",
    r"\mathscr": r"\symscr",
    r"\mathfrak": r"\symfrak",
    r"\mathrm": r"\symup \symrm \mathup",
    r"\mathsf": r"\symsf \symsfup \mathsfup",
    r"\mathtt": r"\symtt",
    r"\mathnormal": r"\symit \symnormal",
    r"\ell": "ℓ",
    r"\epsilon": "ϵ",
    r"\phi": "ϕ",
    r"\mu": "µ",
    r"\mathbb{R}": r"ℝ \R \Reals \reals",
    r"\mathbb{C}": r"ℂ \C \Complex",
    r"\mathbb{N}": r"ℕ \N",
    r"\mathbb{Z}": r"ℤ \Z",
    r"\mathbb{E}": r"𝔼 \E",
    "P": r"\Pr ℙ",
}
SYNONYMS = {other: name for name, others in _SYNONYMS.items() for other in others.split()}
SYNONYMS |= {letter: name for name, letter in GREEK.items()}
SYNONYMS |= {rf"\up{name[1:]}": name for name in GREEK if name.islower()}

LETTERS = frozenset(GREEK) | commands(
    "varepsilon varphi vartheta varrho varsigma varpi varkappa varGamma varDelta varTheta varLambda varSigma "
    "varPhi varPsi varOmega ell hbar imath jmath aleph emptyset varnothing"
)
ACCENTS = commands("bar hat tilde vec dot ddot check breve acute grave mathring underline")
FONTS = commands("mathbf mathbb mathcal mathscr mathfrak")
UPRIGHT = commands("mathrm operatorname mathsf mathit mathtt")
PROSE = commands("text textrm textnormal textit textsf texttt textsc textup mbox hbox emph intertext")
SWITCHES = {r"\rm": r"\mathrm", r"\bf": r"\mathbf", r"\cal": r"\mathcal", r"\sf": r"\mathsf"}
SPACES = commands(", ; : > enspace thinspace medspace thickspace space") | {"\\ ", "\\\n", "~"}
SIZES = commands("big Big bigg Bigg bigm Bigm biggm Biggm")
OPENING_SIZES = commands("left mleft bigl Bigl biggl Biggl")
CLOSING_SIZES = commands("right mright bigr Bigr biggr Biggr")
SILENT = commands(
    "! / displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag allowbreak "
    "hline small large Large LARGE footnotesize scriptsize normalsize tiny strut mathstrut relax qedhere it "
    "delimsize protect boldmath hfill negthinspace nobreak xspace bgroup egroup IEEEnonumber IEEEyesnumber "
    "IEEEyessubnumber IEEEnosubnumber IEEEeqnarraynumspace qed pause hfil smallskip medskip bigskip noindent "
    "nopagebreak pagebreak allowdisplaybreaks"
)
SILENT_WITH_ARGUMENT = commands(
    "phantom hphantom vphantom hspace vspace color mspace colorbox index footnote marginnote tikzmark "
    "marginpar todo stepcounter refstepcounter Arrow cline"
)
WRAPPERS = commands(
    "boxed mathop mathrel mathbin mathord mathopen mathclose mathnormal ensuremath smash cancel bcancel "
    "mathclap mathllap mathrlap lefteqn shoveleft shoveright xcancel alert"
)

SAMPLED = r"\overset{\mathrm{iid}}{\sim}"
RELATIONS = frozenset({"=", "<", ">", ":=", "=:", SAMPLED}) | commands(
    "le ge ne approx equiv propto sim in notin ni perp succ succeq prec preceq to leftarrow mapsto ll gg "
    "subset subseteq supset supseteq lesssim gtrsim asymp uparrow downarrow"
)
STRETCHED = {r"\xlongequal": "=", r"\xrightarrow": r"\to", r"\xRightarrow": r"\Rightarrow"}
KNOWN_SIGNS = ACCENTS | commands("frac binom sqrt infty partial ldots vdots ddots cdot bullet top prime star")
NO_NUMBERS = commands("star circledast ominus dagger Box square triangle Re Im pmod")
"""Commands that are known to stand for no real factor."""
IMPLICATIONS = commands("Rightarrow Leftrightarrow Leftarrow")
CLOSER_OF = {"(": ")", "[": "]", "{": "}", r"\{": r"\}"} | {
    rf"\l{name}": rf"\r{name}" for name in ("vert", "Vert", "angle", "floor", "ceil")
}
OPENERS, CLOSERS = frozenset(CLOSER_OF), frozenset(CLOSER_OF.values())
MATRICES = {"matrix", "pmatrix", "bmatrix", "Bmatrix", "vmatrix", "smallmatrix", "array", "psmallmatrix"}
WITH_COLUMNS = _words("array darray subarray alignat alignedat IEEEeqnarraybox")
BIG_OPERATORS = commands("sum prod bigcup bigcap bigoplus bigotimes")
INTEGRALS = {r"\int": 1, r"\oint": 1, r"\iint": 2, r"\iiint": 3}
VOLUME = r"\dvol"
"""The command that the parser makes of the d³ in d³r."""
DIFFERENTIALS = frozenset({"d", r"\mathrm{d}"})

_ELEMENTARY = (
    "exp log ln lg sin cos tan cot sec csc sinh cosh tanh coth sech csch arcsin arccos arctan arsinh arcosh "
    "arcsec arccsc arccot artanh det tr sign erf erfc diag vec rank Re Im arg Arg"
)
# These act on the factors that follow them, with or without brackets.
FUNCTION_NAMES = {name: name for name in _ELEMENTARY.split()} | {
    "Tr": "tr",
    "trace": "tr",
    "Trace": "tr",
    "sgn": "sign",
    "Diag": "diag",
    "arcsinh": "arsinh",
    "asinh": "arsinh",
    "arccosh": "arcosh",
    "acosh": "arcosh",
    "arctanh": "artanh",
    "atanh": "artanh",
    "asin": "arcsin",
    "acos": "arccos",
    "atan": "arctan",
    "sen": "sin",
    "senh": "sinh",
    "arcsen": "arcsin",
    "tg": "tan",
    "arctg": "arctan",
    "ctg": "cot",
    "cotg": "cot",
    "cotan": "cot",
    "cosec": "csc",
}
# These may bind a variable below them.
EXTREMA = frozenset({"max", "min", "sup", "inf", "argmax", "argmin", "lim", "limsup", "liminf"})
NAMED_OPERATORS = frozenset(FUNCTION_NAMES) | EXTREMA | {"Var", "Cov", "dim", "gcd", "ker", "deg"}
# Names that authors type without a backslash.
BARE_WORDS = _words(
    "exp log sin cos tan tanh sinh cosh max min det diag sign sgn Var Cov var cov softmax sigmoid ReLU relu "
    "argmax argmin const logit loss trace ELBO MSE RMSE MAE RSS ESS TSS SSE SSR SST MLE AUC "
    "Obj obj dist err Loss Gain Gini"
)
BARE_CALLS = frozenset({"tr", "Tr", "ln", "KL", "Pr", "Ent", "Bin", "Dir", "Exp", "Re", "Im"})
KEYWORDS = _words(
    "if for all otherwise else and or where with when whenever since then so hence thus each every any at as "
    "s.t. iff random symmetric orthogonal invertible independent pairwise idempotent"
)

STANDARD = frozenset().union(
    LETTERS, ACCENTS, FONTS, UPRIGHT, PROSE, SWITCHES, SPACES, SIZES, OPENING_SIZES, CLOSING_SIZES, SILENT,
    WRAPPERS, RELATIONS, KNOWN_SIGNS, BIG_OPERATORS, INTEGRALS, OPENERS, CLOSERS, SYNONYMS, SYNONYMS.values(),
    commands("begin end label tag exp log ln sin cos tan det max min sup inf lim Re Im"),
) - commands("R C N Z E Reals reals Complex indep independent defeq bold")  # fmt: skip
"""Commands that a page does not lack, however its neighbours redefine them."""
