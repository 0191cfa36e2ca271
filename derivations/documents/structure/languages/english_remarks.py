"""English: how to tell that words say more of a letter or a sign than is understood."""

REMARKS = {
    # The grammar of a description.
    "copula": r"(?:(?:must|will|can|may|to)\s+)?(?:is|are|be|denotes?|represents?|stands?\s+for|means?)"
    r"(?:\s+(?:now|also|both|all|each|here|(?:assumed|taken|known)\s+to\s+be))*",
    "introducing": r"for|given|consider|take|two|three",
    "participle": r"\w{2,}[^e\W]ed|given|taken|drawn|chosen",
    "writes": r"writes?|use",
    "for": r"for|to\s+denote",
    "verb": r"(?!(?:as|is|its|this|thus|plus|minus|times|versus|across|towards|gives|yields|becomes|reads"
    r"|follows|shows|leads|implies|\w+ss)\b)(?:[a-z]+s|have|take|lie|form|satisfy|commute|anticommute|sum|add"
    r"|(?:both\s+|all\s+)?(?:depend|vary)|obey|differ|share|may|can|cannot|must|only|never|always|do)",
    "attached": r"on|in|inside|along|from|whose|that|which|lying|taking|satisfying|chosen",
    "object": r"of|for|in|on|to|from|by|at|over|about|than|into|between|as|(?!assum|suppos)\w{3,}ing",
    "clause end": r"so(?!\s+\w+\s+that)|then|hence|thus|therefore|we|let|where|(?:and|while"
    r"|but)\s+(?=(?:[\w-]+\s+){0,3}§)",
    "definite": r"the|its|their|our|his|her|this|that|these|those",
    "indefinite": r"an?|any|some|every|each|all|two|three",
    "shared": r"of\s+(?:an?|one|the\s+same)",
    "leads on": r"given|defined|equal|computed|obtained|found|written|expressed|called|as|by|in|therefore"
    r"|thus|then|simply|just|distributed|drawn|sampled|used|known",
    # What a description may say. Any other word is not understood.
    "quantity": r"(?:number|real|value|variable|parameter|quantit(?:y|ie)|coefficient|factor|weight|rate|time"
    r"|length|mass|distance|angle|price|cost|speed|velocit(?:y|ie)|temperature|amount|size|count|ind(?:ex"
    r"|ice)"
    r"|point|sample|observation|measurement|input|output|estimat(?:e|or)|sequence|term|score|error|noise|step"
    r"|radi(?:us|i)|height|width|area|volume|energ(?:y|ie)|force|charge|current|voltage|frequenc(?:y|ie)"
    r"|distribution|densit(?:y|ie)|model|event|signal|statistic|threshold|bound|root|solution|coordinate"
    r"|hyperparameter|variance|ratio|fraction|polynomial|data|label|target|feature|prediction"
    r"|resistance)(?:e?s)?"
    r"|\w{3,}(?:ment|tion|sion|ance|ence|ity|ities|ure|age|ness|th)s?"
    r"|(?:offset|shift|bias|slope|gain|scale|rank|level|margin|limit)(?:e?s)?"
    r"|differentiable|smooth|continuous|discrete|finite|given|free|other|another|three|and|or|of|with|not"
    r"|new",
    "bare noun": r"(?:number|real|value|variable|integer|quantit(?:y|ie)|element|solution|root|point|function"
    r"|vector|matri(?:x|ce))s?",
    "structure": r"(?:(?:quater|octo)nion|operator|observable|permutation|rotation|reflection"
    r"|transformations(?!\s+of)"
    r"|spinor|bivector|multivector|generator|\w*morphism|residue|involution"
    r"|(?:differential|one|two).form)s?|grassmann|dual\s+numbers?|differentiation"
    r"|(?:anti|non).?commut\w+|not\s+commute|(?:elements?|members?)\s+of\s+(?:an?|the)\s+(?:[\w-]+\s+){0,2}"
    r"(?:group|ring|algebra|monoid|field)|(?:group|ring)\s+elements?",
    "group": r"(?:be|is)\s+a\s+group(?!\s+of)|(?:dihedral|cyclic|symmetric|free|finite|quotient|lie|abelian"
    r"|permutation|nilpotent|solvable)\s+(?:sub)?groups?|normal\s+subgroups?|cosets?|non-?abelian|monoids?",
    "no ring": r"(?:ordinal|cardinal|(?<!along\sthe\s)(?<!of\sthe\s)(?<!on\sthe\s)string"
    r"|language|proposition|float|double)s?(?![\s-]+[a-z])"
    r"|floating.point(?![\s-]+(?:round[\w-]*\s+)?error)"
    r"|(?:(?:be|is|are)\s+(?:(?!of\b)[\w-]+\s+){0,3}|^\s*(?:[\w-]+\s+){0,2}(?=\w+s\b))"
    r"(?:(?:sub)?(?<!is\s)set|subspace|ideal|interval(?=s))s?(?=\s*(?:$|[,.]|(?:of|in)\b))"
    r"|unsigned|\d+.bit|machine\s+(?:numbers?|integers?|words?)|truth\s+values?|regular\s+expressions?",
    "not real": r"complex.valu\w+|phasors?|imaginary\s+part",
    "varying": r"var(?:y|ies|ying)|chang(?:es?|ing)(?!\s+(?:in|of))|(?<!not\s)depends?|[a-z]+-dependent"
    r"|evolves?"
    r"|(?:in|de)creases|grows|shrinks|decays|drifts|fluctuates|rises|falls|(?:non.?|not\s+(?:an?\s+)?)"
    r"(?:constant|uniform|fixed)",
    "recurring": r"(?:every|each)\s+(?:time|step|round|period|iteration|hour|day|week|month|year)|anew|reset"
    r"|(?:hour|dai|week|month|year)ly(?!\s+[a-z])|updated|adjusted|redrawn|resampled",
    "limiting": r"either|only|binary|boolean|bits?|indicator|dummy|spins?|signs?|prime|(?:power"
    r"|multiple)\s+of"
    r"|divisible|larger|smaller|complement\w*|reciprocal|inverse\s+of|golden|root\s+of\s+unity|infinitesimal"
    r"|negligible|nilpotent|line\s+to\s+line|generic|occurrence",
    "usual constant": r"euler|napier|base|circle|circumference|exponential|logarithms?|usual|mathematical"
    r"|constants?|irrational|transcendental|imaginary|approximately"
    r"|^\s*(?:the|an?)\s+(?:number|factor|angle|period|value|area|phase|point|limit)"
    r"|sum|integral|answer|result|total|length|maximum|minimum|solution|root|argument|difference|ratio",
    # What a constant is called where it is introduced.
    "name e": r"euler|napier|base|exponential|logarithms?|constant|irrational|transcendental|number|limit",
    "name pi": r"pi|circle|circumference|constant|irrational|transcendental|number|angle|radians?",
    "name i": r"imaginary|unit|root|complex|ind(?:ex|ices)|number|integer|counter|variable|symbol|same",
    "name delta": r"kronecker|delta|identity|indicator|unit|symbol|factor|term|entry|tensor|function",
    "name I": r"identity|unit|(?:diagonal|square)\s+matrix|matrix\s+(?:with|whose)",
    "number": r"reals?|numbers?|scalars?|integers?|constants?|positive|negative",
    # Before a letter: the words before these say what it is.
    "named": r"is|(?:is\s+)?(?:denoted|written|called)(?:\s+(?:by|as))?",
    # Between two letters: `beside` does not make the first depend on the second, and `follows` does.
    "beside": r"an?|the|its|of|at|in|on|to|by|for|from|with|over|per|is|are|be|has|have|respect|times",
    "follows": r"functions?\s+of",
    "share": r"(?:probabilit(?:y|ies)|chances?|fractions?|proportions?|shares?)(?:\s+of)?",
    # Remarks on the notation as a whole.
    "arithmetic": r"(?:arithmetic(?!\s+(?:mean|average|progression|series|sequence|operations))"
    r"|(?:all|the)\s+(?:operations|computations|calculations|additions|sums\s+and\s+products)"
    r"|addition\s+and\s+multiplication)(?:\s+[\w-]+){0,4}?\s+(?:is|are|takes?\s+place)\s+(?:(?:done|performed"
    r"|carried\s+out|taken|understood)\s+)?(?:in|over|mod\w*|with|on|saturat\w+|float\w+|rounded)"
    r"|all\s+(?:operations|arithmetic)(?:\s+[\w-]+){0,4}?\s+(?:is|are)(?!\s+(?:exact|element|entry|compon))"
    r"|(?:floating.point|modular|integer|saturating|interval|tropical|clock|ordinal|cardinal|precision|bit)"
    r"\s+arithmetic|(?:work\w*|comput\w+|calculat\w+)\s+(?:in|over)\s+(?:an?|the)\s+(?:[\w-]+\s+){0,2}"
    r"(?:field|ring|algebra|group)|semiring|boolean\s+algebra|(?:max|min).plus|characteristic\s+(?:\d|two"
    r"|three)"
    r"|all\s+(?:[\w-]+\s+){1,3}(?:are|may\s+be)\s+complex(?!\s+conj)"
    r"|juxtaposition\s+is|(?:juxtaposition|addition|multiplication|division)\s+(?:here\s+)?(?:denotes|means"
    r"|stands|rounds"
    r"|truncates"
    r"|wraps)|(?:numbers|numerals)\s+(?:[\w-]+\s+){0,4}(?:base|binary|octal|hexadecimal)",
    "equality": r"(?:equalit(?:y|ies)|equations|equals?\s+signs?|identities)(?:\s+[\w-]+){0,4}?\s+(?:holds?"
    r"|(?:is|are)\s+(?:only\s+)?(?:to\s+be\s+)?(?:meant|understood|read|taken)|means?"
    r"|denotes?)\s+(?:only\s+)?"
    r"(?:up\s+to|modulo|in\s+(?!general)|to\s+|as\s+|almost|approx\w+|asympt\w+|equal\w+|that)"
    r"|(?:work\w*\s+in|use|using|choose|adopt)\s+(?:[\w-]+\s+){0,2}units|units\s+(?:in\s+which|where|such)"
    r"|abuse\s+of\s+notation|summation\s+convention|(?:we|are)\s+(?:\w+ly\s+)?(?:suppress"
    r"|absorb)\w*"
    r"|(?:leading|first|second|lowest)\s+order\s+in|keep\w*\s+only",
    "degrees": r"in\s+degrees(?!\s+(?:of|c|f|k))|degree\s+mode",
    "convention": r"(?:in\s+(?:this|these|what)\s+\w+|throughout|from\s+(?:now|here)\s+on|henceforth|below"
    r"|by\s+convention|\ball)\b[^§¶]{0,40}?\b(?:operations?|arguments?|products?|sums?|powers?|roots?"
    r"|integrals?"
    r"|derivatives?|division|brackets|ind(?:ex|ices)|numbers|quantities|symbols|letters|variables|results)"
    r"\b[^§¶]{0,40}?\b(?:(?:is|are)\s+(?:always\s+|to\s+be\s+)?(?:taken|understood|meant|measured|interpreted"
    r"|read|rounded|reduced|truncated)|denotes?|means?|stands?\s+for|anticommute|do\s+not\s+commute)",
    "defines": r"(?:here\s+|will\s+)?(?:denotes?|means|stands?\s+for|is\s+(?:short|defined\s+to))",
    "usual sign": r"(?:ordinary|usual|real|standard)\s+(?:\w+ion|sum|product|order\w*)|(?:dot|inner"
    r"|scalar"
    r"|cross|matrix|cartesian)\s+(?:product|multiplication)|absolute|modulus|norm|determinant|magnitude"
    r"|concave|convex|monoton\w+|(?:in|de)creasing|continuous|differentiable|injective|one.to.one|periodic"
    r"|length|power|exponent\w*|base|natural|convolution|conjugat\w+"
    r"|^\s*\w+\s+(?:multiplication|division|addition)(?=\s*(?:[,)]|$))"
    r"|the\s+(?:sine|cosine|logarithm|square\s+root)(?!\s+of\s+an?\s+angle)",
    "law N": "normal|gaussian",
    "law Exp": "exponential",
    "law Gam": "gamma",
    "law Geo": "geometric",
    "law convention": r"\A(?!(?s:.*)(?<!not\sthe\s)(?<!inverse\s)variance)(?s:.*?)"
    r"(?:parame?te?ri[sz]\w+(?:\s+[\w-]+){0,4}?\s+(?:by|with|in\s+terms)"
    r"|(?:second|last|its)\s+(?:parameter|argument|slot))",
    "parametrised": r"precision(?!\s+matri)|scale|standard\s+deviation|parametri[sz]\w+|parameteri[sz]\w+"
    r"|(?:parameter|argument)\s+(?:is|denotes|being)|not\s+(?:the|its)|rather\s+than|failures",
    # Words before a formula that may be its premise, or its denial. Those of `working` only say what is done.
    "reason": r"^\W*(?:since|because|by\s+symmetry)\b[^§¶]{8,},"
    r"|^[^§¶]{12,}[,;]\s*(?:and\s+)?(?:so|hence|thus|therefore)\b"
    r"|^[^¶]*\b(?:no|never|might|would|could|wrote|claims|careless\w*|wish\w*)\b[^¶]*(?=¶)",
    "manner": r"\w{3,}ed\s+(?:to|in|as|at|with(?:out)?)|with(?!\s+(?:th(?:is|at|ese)|some|a\s+little)\b)",
    "machine": r"floating.point|(?:single|double|half|finite|machine).precision|float\d*|unsigned|u?int\d+"
    r"|\d+.bit|(?:over|under)flow\w*|wraps?\s+a?round|round.?off|calculator",
    # What a parameter of a law may be called. `usual N` and the like are what it is taken for.
    "role": r"mean|variance|precision|deviation|rate|scale|width|length|radius|cent(?:re|er)|midpoint|median"
    r"|mode|odds|logit|dispersion|concentration|failures?",
    "usual N": "mean|variance|cent(?:re|er)",
    "usual Exp": "rate",
    "usual Gam": "rate",
    "usual Poi": "mean|rate|variance",
    "usual Ber": "mean",
    "usual Lap": "mean|median|cent(?:re|er)|scale",
    "usual Cau": "median|cent(?:re|er)|scale",
    "notation": r"writes?\s*§\s*for|§\s*(?:denotes|stands\s+for|means)|§\s*(?:is\s+)?the\s+\w+\s+part",
    "prime": r"primes?\s+(?:denotes?|means?|indicates?|marks?)(?!.*(?:deriv|differen))",
    "superscript": r"superscripts?\b.*\bnot\s+(?:an?\s+)?(?:powers?|exponents?)",
    # A value in a sentence with such words may be only mentioned, and not laid down.
    "aloof": r"not|\w+n['’]t|never|no|nothing|none|unless|but|although|though|whereas|against|had|was|were"
    r"|would"
    r"|can|may|\w+ed\s+that|special\s+case|default|goal|target\s+is|figure|plot|with\s+probability"
    r"|\w+\s+(?:at|near)(?=\s*§[^§¶,]*$)|(?:roots|solutions|zeros|values|cases)\s+are",
    "inference": r"so|then|hence|thus|therefore|consequently|follows",
    "working": r"we|us|let|I|you|(?:expanding|expands|simplif|multipl|differentiat|integrat|comput(?!er)"
    r"|calculat|deriv|factor"
    r"|substitut|rearrang|cancel|collect|evaluat)\w*|rule|formulas?|identit(?:y|ies)|theorem|algebra",
    # After a formula, or opening its sentence: it holds only somewhere. `somewhere after` cannot open one.
    "somewhere": r"(?:on|at|along|near|inside|outside|within|off|beyond|away\s+from|except|almost|elsewhere"
    r"|(?:some|most|many|few)\s+of|above(?=\s+[t§])|below(?=\s+[t§])|between)(?!\s+(?:the\s+(?:other|one)\s+hand|all|each|every|any|once"
    r"|least|most|last|this|the\s+(?:left|right|same))\b)",
    "somewhere after": r"in(?=\s+(?:the\s+)?(?:§|interior|region|interval|range|domain))|when(?:ever)?|only"
    r"|as\s+long|as\s+soon|unless|provided|until|there|among"
    r"|for(?=\s+[a-z])(?!\s+(?:all|each|every|any|an?|some|short|brevity|simplicity|convenience|example|instance"
    r"|now)\b|(?:\s+[\w-]+){1,2}\s*§)",
    # Opening a sentence: it holds only at some steps.
    "sometimes": r"(?:until|whenever|as\s+long\s+as)(?=\s+[a-z])",
    # Anywhere before a display: the sentence is about some of the entries.
    "a part": r"off.diagonal|the\s+(?:first|last|top|leading|remaining|other)\s*§\s*[a-z]+s"
    r"|the\s+(?:remaining|other|non-?zero|interior|boundary|active|odd|even)\s+(?:entries|elements|terms"
    r"|components|coordinates|coefficients|eigenvalues|nodes|points|constraints)|only\s+(?:that|this)\s+one",
    # Before an equation: it may say where something happens.
    "locus": r"(?!(?:thus|so|and|but|that|hence|then|cases?|example|instance)\b)"
    r"[a-z]+\s+(?:where|when|at\s+which)|if\s+and\s+only\s+if|iff|condition\s+(?:is|reads)",
    "point": r"(?!(?:evaluat\w+|taken|computed|holds?|valid|true|and|or|is|are|only|both)\b)[a-z]+\s+at",
    # How a matrix is laid out, what says nothing of its examples, and what changes its parts.
    "square": r"square",
    "rows": r"rows?",
    "columns": r"columns?|side\s+by\s+side",
    "other lines": r"(?:rows?|columns?)(?:(?!row|column)[^,;]){0,30}?\b(?:features?|variables?|predictors?"
    r"|covariates?|regressors?|linearly|ones)|(?:row|column)[\s-]+(?:vectors?|rank|space|sums?)",
    "altered": r"(?:reciprocals|square\s+roots|squares|inverses)\s+of|non-?zero\s+off.diagonal|not\s+diagonal"
    r"|cent(?:re|ere)d\s+\w+\s*§",
    # Of a function, and of a random variable.
    "rough": r"discontinuous|not\s+continuous|jumps?|(?:step|sign|floor|indicator)\s+function|heaviside",
    "stochastic": r"brownian|wiener|it[oô]\s+process|diffusion\s+process|(?:semi)?martingale",
    "laplacian": r"laplacian|d['’]alembertian",
    "adjoint": r"adjoint|conjugate|transposed?|hermitian|dual",
    # What the Φ and the φ of the standard normal law are not.
    "no phi": r"characteristic|generating|quantile|inverse|survival|complementary|tail",
    # Before the name of a finite field or ring.
    "over": r"over|\A\W*in",
    "is discrete": r"(?<!not\s)discrete",
    "is continuous": r"(?<!not\s)continuous(?![\s-]+(?:function|time))",
    # An equation between two laws, and a Bernoulli variable that is not 0 or 1.
    "in law": r"(?:equal(?:ity|s)?|identity|§)\s+in\s+(?:law|distribution)"
    r"|same\s+(?:law|distribution)[^§¶]{0,20}(?:writ(?:e|ten)|denoted?)",
    "bernoulli": "bernoulli",
    # A letter that is random by what it is.
    "statistic": r"(?:sample|empirical)\s+(?:mean|average|variance|median|proportion|maximum|minimum)"
    r"|(?:stopping|hitting)\s+time|first\s+time|random\s+number",
    # Between a density and its variable, and between a variable and its density.
    "density of": r"(?:is|be|denotes?)\s+the\s+(?:probability\s+)?(?:density|mass|pdf|pmf)"
    r"(?:\s+function)?\s+of",
    "has density": r"(?:(?:is|be)\s+an?\s+(?:\w+\s+){1,3})?(?:has|have|with)\s+(?:an?\s+|the\s+)?"
    r"(?:probability\s+)?(?:density|mass|pdf|pmf)(?:\s+function)?",
    # What the f and the F of a law are not.
    "no f": r"cumulative|cdf|survival|(?<!probability\s)distribution\s+function|hazard|quantile",
    "no F": r"survival|complementary|tail|quantile|empirical|(?<!cumulative\s)density",
    # Before a formula: it is said of certain things, which need not be all.
    "of some": r"(?<![a-z]\s)(?:the|these|those|such|some|most|many|certain)(?:\s+[\w-]+){1,3}"
    r"(?<!\swe)\s+(?:have|has|satisf(?:y|ies)|obeys?)",
    # Before a letter: all its values are meant, or those that the words in between pick out.
    "for such": r"for(?P<all>\s+(?:all|each|every|any|an?|the))?(?P<such>(?:\s+[\w-]+){1,3})",
    "any value": r"all|each|every|any|an?|the|real|values?|numbers?|of|arbitrary|general|given|fixed|vectors?"
    r"|matri(?:x|ces)|scalars?|points?|inputs?|random|variables?|functions?|times?|some",
    "whole": r"(?:positive\s+|non-?negative\s+)?integers?|natural|ind(?:ex|ices)",
    # A frame opens a sentence, and says when or where its facts hold.
    "frame": r"(?:(?:in|at|under|over|on|during|before|after|near|inside|outside|within|without|off"
    r"|away\s+from"
    r"|out\s+of|far\s+from|above|below|for\s+(?:an?|the))\s+(?!(?:th(?:is|at|ese)|other\s+words|particular"
    r"|fact"
    r"|addition|order|short|summary|turn|terms|practice|what|which|both|all|the\s+(?:same|following|end|(?:other|one)\s+hand)"
    r"|(?:[\w-]+\s+)?(?:form|notation)|\w+ing)\b)|initially|originally|at\s+first|later|afterwards|eventually"
    r"|(?:inside|outside)(?=,)|today|yesterday|tomorrow|elsewhere|(?:last|next|this)\s+(?:year|month|time))",
}
