"""English: what words say of a symbol that a premise can spell out. A group is a formula or a number."""

_VALUE = r"(§|\d+(?:\.\d+)?(?![,.]?\d|\s*%)|zero|one)"
_HAS = r"(?:(?:(?:each|all|both)\s+)?(?:with|ha(?:s|ve|ving))\s+|(?<=and\s)|(?<=,\s))"
_HAS += r"(?:(?:an?|the\s+same|common|finite|unknown|known)\s+)*"
_IS = rf"(?:\s+(?:of|equal\s+to))?\s*{_VALUE}"
_CONSTANT = r"(?:\s+continuous)?\s+with\s+(?:an?\s+)?(?:lipschitz\s+)?(?:constant|parameter|modulus)\s*(§)"
_GIVEN = r",?\s+(?:given|condition(?:al|ed)\s+on)\s*(§)(?!\s*(?:,|and)\s*§)"
_OF_A_SPACE = r"(?:\s+(?:basis|set|system|family)(?:\s+(?:of|for|in)\b[^,;:¶]*)?)?"
_RELATIVE = r"(?:(?:corresponding|associated)\s+)?(?:with|to|for)\s+(?:(?:the|an)\s+)?eigenvalue\s*(§)"
_ASSUMED = r"(?:\s+(?:assumed|taken|known)\s+to\s+be)?"
_OF = r"\s+of\s*(§)(?=\s*(?:[,;:¶]|and\s*§\s*[a-z]|\Z))"
_ON_ITS_SUPPORT = r"(?:\s+function)?\s+on\s+the\s+(?:support|range)\s+of\s*§"
_LAW = r"(?:[\s-]+(?:distributed|distribution|random|variables?))*"


def _law(name: str) -> str:
    return rf"{name}{_LAW}\s+{_HAS}"


PREDICATES = {
    "lacking": r"(?:not\s+(?:necessarily\s+)?|no\s+longer\s+|non-?)"
    r"(?:convex|concave|monoton\w+|(?:in|de)creasing|periodic|smooth|independent|uncorrelated)"
    r"|dependent|correlated",
    # Functions.
    "smooth": rf"(§)\s*-+\s*smooth|smooth{_CONSTANT}"
    rf"|{_HAS}(§)\s*-+\s*lipschitz(?:[\s-]continuous)?\s+gradients?"
    rf"|{_HAS}lipschitz(?:[\s-]continuous)?\s+gradients?{_CONSTANT}",
    "strongly convex": rf"(§)\s*-+\s*strongly[\s-]+convex|strongly[\s-]+convex{_CONSTANT}",
    "lipschitz": rf"(§)\s*-+\s*lipschitz(?:[\s-]continuous)?|lipschitz{_CONSTANT}",
    "convex": r"(?:strongly\s+)?convex(?:ity)?",
    "concave": "concav(?:e|ity)",
    "increasing somewhere": rf"increasing{_ON_ITS_SUPPORT}",
    "decreasing somewhere": rf"decreasing{_ON_ITS_SUPPORT}",
    "increasing": "increasing|non-?decreasing",
    "decreasing": "decreasing|non-?increasing",
    "odd": "odd(?:ness)?",
    "even": "even(?:ness)?",
    "periodic": rf"(§)\s*-+\s*periodic|(?:periodic\s+(?:functions?\s+)?(?:of\s+)?)?(?:{_HAS})?period{_IS}",
    "antiderivative": r"(?:anti-?derivative|primitive)\s+(?:of|for)\s*(§)",
    # Matrices.
    "projection": r"orthogonal\s+project(?:ion|or)",
    "antisymmetric": "(?:skew|anti).?symmetr(?:ic|y)",
    "symmetric": r"symmetr(?:ic|y)|(?:gram|correlation)(?=\s+matri)",
    "positive semidefinite": r"positive.semi.?definite(?:ness)?|psd|non-?negative.definite",
    "positive definite": "positive.definite(?:ness)?|spd",
    "idempotent": r"idempoten(?:t|cy|ce)|projection(?=\s+matri)",
    "diagonal": "diagonal",
    "invertible": "invertible|invertibility|non.?singular",
    "hermitian": "hermitian|hermiticity|self.adjoint",
    "unitary": "unitar(?:y|ity)",
    "identity": r"(?:§\s*)?identity\s+matrix",
    "stochastic": r"(?<!column\s)(?<!left\s)(?:row.)?stochastic(?=\s+matri)",
    "inverse": r"inverse\s+(?:matrix\s+)?of\s*(§)",
    "commuting": r"commutes?\s+with\s*(§)|commut(?:e|ing)(?!\s+with)",
    # Vectors.
    "orthonormal": rf"orthonormal(?:ity)?{_OF_A_SPACE}(?!\s+(?:col|row))",
    "orthonormal columns": rf"{_HAS}orthonormal\s+columns",
    "orthogonal": r"(?:orthogonal|perpendicular)\s+to\s*(§)|orthogonal(?:ity)?|perpendicular"
    r"|rotation(?=\s+matri)",
    "unit": rf"unit(?=\s+vector)|(?:of\s+|{_HAS})(?:unit[\s-](?:length|norm)|(?:length|norm)\s+(?:1|one))",
    "normalised": "normali[sz](?:ed|ation)",
    "eigenvector": rf"eigen(?:vector|ket|state)\s+(?:of|for)\s*(§),?\s*{_RELATIVE}",
    "probability vector": r"probability\s+vector",
    "total": rf"(?:sums?|adds?)\s+(?:up\s+)?to\s*{_VALUE}",
    # Chance.
    "independent given": rf"(?:conditionally\s+)?independent(?:\s+of\s*(§))?{_GIVEN}",
    "density": r"(?:probability\s+(?:density|mass)\s+function|p\.?[dm]\.?f\b)[^,;:¶]*",
    "markov": r"(?:(?:time.)?homogeneous\s+|discrete.time\s+|first.order\s+)*markov\s+(?:chain|process)",
    "pairwise independent": r"pairwise\s+independent",
    "sample": r"i\.?i\.?d\b\.?(?:\s+sample\b,?)?|independent(?:,|\s+and)?\s+identically\s+distributed"
    r"|(?<!simple\s)random\s+sample",
    "independent": r"independent\s+(?:of|from)\s*(§)"
    r"|(?!(?<=the\s)independent\s+variables?)independen(?:t|ce)",
    "uncorrelated": r"uncorrelated(?:\s+with\s*(§)|(?!\s+with\b(?!\s+(?:zero|mean|variance))))",
    "white noise": r"white[\s-]noise(?:\s+(?:process|sequence))?",
    "disjoint": r"(?:disjoint|mutually\s+exclusive)(?!\s+with)",
    "standard normal": r"standard\s+(?:normal|gaussian)",
    "poisson": rf"{_law('poisson')}(?:mean|parameter){_IS}",
    "bernoulli": rf"{_law('bernoulli')}(?:(?:success\s+)?probability|parameter){_IS}",
    "exponential by mean": rf"{_law('exponential(?:ly)?')}mean{_IS}",
    "exponential": rf"{_law('exponential(?:ly)?')}rate(?:\s+parameter)?{_IS}",
    "uniform": rf"uniform(?:ly)?{_LAW}\s+(?:on|over)(?:\s+the\s+interval)?\s*(§)",
    "unbiased": r"unbiased(?:\s+estimat(?:e|or))?\s+(?:of|for)\s*(§)",
    "moment generating function of": rf"(?:moment[\s-]generating\s+function|mgf){_OF}",
    "generating function of": rf"(?:probability[\s-]generating\s+function|pgf){_OF}",
    "covariance of": rf"covariance\s+matrix{_OF}",
    "indicator": r"indicator(?:\s+random)?\s+variables?(?:\s+(?:of|for|that)\b[^,;:¶]*)?",
    "mean of": rf"(?:mean|expectation|expected\s+value){_OF}",
    "variance of": rf"variance{_OF}",
    "mean": rf"(?:{_HAS})?(?:(zero)[\s-]mean|mean[\s-](zero|0))"
    rf"|{_HAS}(?:mean(?:\s+vector)?|expectation|expected\s+value){_IS}",
    "variance": rf"(?:{_HAS})?(unit)[\s-]variance|{_HAS}(?:variance|covariance\s+matrix){_IS}",
    "standard deviation": rf"{_HAS}standard\s+deviation{_IS}",
}

CLAUSES = {
    # A subject follows one of these, with its noun phrase. After `governing` it needs such a phrase.
    "opening": r"since|because|as|that|let|suppose|assum(?:e|ing)|if|when|where|here|and|but"
    r"|now|also|recall|provided|while",
    "concluding": r"so|then|thus|hence|therefore|consequently|(?:follows|show[sn]?|conclude|implies)\s+that",
    "definite": "the",
    "governing": r"for|given|consider|take|fix|choose|return(?:ing)?\s+to",
    # "By the symmetry of A".
    "using": r"by|from|us(?:e|es|ed|ing)|due\s+to|because\s+of",
    "of": r"(?:(?<=ity\s)|(?<=try\s)|(?<=nce\s)|(?<=ess\s)|(?<=ncy\s))of(?:\s+the(?:\s+[a-z]+)?)?",
    "singular": rf"(?:,\s*which\s+)?(?:is|denotes|follows(?=\s+an?\b)){_ASSUMED}",
    "copula": rf"(?:['’]?s\s+)?(?:are|be|forms?|follow(?=\s+an?\b)){_ASSUMED}",
    # In "the sum of A and B is ..." the last formula is no subject.
    "paired": "of|between",
    "conjunction": "and",
    "article": r"an?|the|any|some|every|each|all|both|two|three|our|these",
    # Words that take nothing away from a predicate beside them. The first four show a kind.
    "function": "functions?|maps?",
    "matrix": "matri(?:x|ces)|operators?",
    "vector": "(?:eigen)?vectors?|states?|kets?|columns",
    "chance": r"random|noises?|events?|r\.v\.?['’]?s?|rvs?",
    "plain": r"also|now|still|real(?:-valued)?|square|mutually|jointly|strictly|monoton(?:e|ically)|twice"
    r"|continuous(?:ly)?|differentiable|closed|proper|smooth(?!\s+with)|bounded|discrete|fixed|arbitrary"
    r"|variables?|errors?|terms?|weights|coefficients|probabilities|draws"
    r"|(?:copies|realizations)(?:\s+of\s*§)?|trials|measurements|data|points"
    r"|observations|samples|sequence(?:\s+of)?|(?:drawn\s+)?from(?=\s+(?:an?|some|the\s+same)\b)"
    r"|of\s+size\s*§|population|distribution|distributed|normal(?:ly)?|gaussian|white",
    # What may follow a predicate, and what takes it back even after a comma.
    "ending": r"so|then|we|such\s+that|which|where|it|this|with",
    "limiting": r"if|iff|when(?:ever)?|only|unless|provided|as|because|since|or|on|in|at|near|over|under"
    r"|given|condition\w+|with\s+(?:respect|(?:high\s+)?probability(?!\s*§))|except|but|(?<=and\s)then|for\s+(?!all|any|every|each)",
    "in turn": "respectively",
    "local": "on|in|at|near|if|when",
    "conditioned": r"(?:given|condition\w+(?:\s+on)?)(?:\s+\w+){0,3}\s*§|conditional(?:ly)?"
    r"|given\s+(?!that)[^,§¶]{1,40},",
    # A reason for a step that names no letter.
    "by independence": r"(?<!conditional\s)(?<!linear\s)(?:independence|i\.?i\.?d\b)"
    r"(?!\s+(?:of|from|between|given))"
    r"|(?:since|because|as)\s+(?:the|they|these|all)(?:\s+\w+){0,2}\s+are\s+independent(?!\s+(?:of|given))",
    "doubting": r"not|never|\w+n['’]t|unless|would|were|neither|either|called|say|said|says|without|null"
    r"|even\s+(?:if|when)",
}
