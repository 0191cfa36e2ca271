"""English: what words say of formulas, of parts of the page and of the kinds of symbols."""

_SOON = r"(?=(?:\s+[\w-]+){0,3}\s*[§¶])"
_WRONG = (
    r"(?:false|wrong|incorrect|untrue|invalid|a mistake|an error|a myth|a fallacy|not (?:true|correct"
    r"|valid|right|the case))"
)
_SURELY = (
    r"(?:(?:of course|clearly|obviously|simply|plainly|generally|usually|however|in general|also),?\s+)?"
)
_STEP = r"(?:the\s+\w+(?:\s+to\s+last)?\s+(?:step|line|(?:in)?equality))"
_FAILS = rf"(?:(?:is|are|would be),?\s+{_SURELY}{_WRONG}|(?:does|do|need)\s+not\s+hold|fails?(?!\s+to))"
_PROPERTY = "independent|symmetric|convex|concave|orthogonal|orthonormal|diagonal|hermitian"

SENSES = {
    # Words that hold a cue word in another sense.
    "idiom": r"(?:by|from|using|with|applying|to|into)\s+(?:the\s+|its\s+|our\s+)?definitions?|well.defined"
    r"|as\s+if|even\s+(?:if|when)|so\s+far|so.called|if\s+(?:any|necessary|needed)"
    r"|(?:sums?|adds?|summing|adding)\s+up\s+to|no\s+contradiction",
    # What is said of the formula before.
    "absurd": r"(?:is|are)\s+(?:clearly\s+)?(?:absurd|impossible|nonsense)|contradict(?:s|ing)"
    r"|(?:,|is|was)\s*an?\s+(?:contradiction|absurdity)|(?-i:Contradiction)",
    "retracted": rf"(?:which|this|that|it|they)(?:\s+(?:equation|formula|identity|claim|guess))?\s+{_FAILS}"
    rf"(?!\s+(?:that|to))|(?<=[§¶])\s*{_FAILS}|(?<=[§¶])\s*\((?:{_WRONG})!?\)",
    "discussed": r"(?<=¶)\s*(?:(?:has|have|is|are|does|do|can|could|would|will|holds?|admits?)\s+"
    r"(?:[\w-]+\s+){0,2}?(?:no|not|never|only|solutions?|roots?|unsolvable|inconsistent)|cannot|never"
    r"|(?!(?:as|is|has|its|this|thus|plus|minus|times|holds|follows|gives|yields|shows|implies|means"
    r"|becomes|leads"
    r"|whereas|across|unless)\b)(?-i:[a-z]+s)(?=\s+(?:the|an?|to)\b))",
    "equivalent": r"if\s+and\s+only\s+if|iff|(?:only|exactly|precisely)\s+(?:if|when)",
    # What is said of the formulas that follow.
    "indirect": r"(?:for|by|towards?|(?:way|sake)\s+of)\s+(?:a\s+)?contradiction|(?:to"
    r"|on)\s+the\s+contrary(?=,?\s+that)"
    r"|(?:suppose|assume)\s+(?:not|otherwise|the\s+(?:contrary|opposite))",
    "denied": rf"(?:{_WRONG}|n['’]t\s+true|not\s+(?:generally|always|necessarily|in\s+general)\s+true)"
    r"(?:\s+in\s+general)?\s+(?:that|to\s+(?:write|say|conclude|claim|assume|think))"
    r"|(?:common|frequent|typical|classic|popular|usual|beginner['’]?s?)\s+(?:mistake|error|misconception"
    r"|pitfall)s?"
    r"|(?:mistakenly|wrongly|incorrectly|erroneously|falsely)|fallacy|freshman['’]s\s+dream"
    r"|(?:not|never|cannot|n['’]t)\s+(?:(?:simply|just|generally|in\s+general|always)\s+)?"
    r"(?:write|conclude|say|claim|have(?=\s*[§¶])|imply|mean\s+that|follow\s+that|(?:assume|expect)\s+that)"
    r"|(?:don|doesn|can)['’]t\s+(?:write|conclude|imply|have(?=\s*[§¶]))"
    r"|(?:false|wrong|incorrect|contradictory|absurd)\s+(?:equation|formula|identity|claim|statement|rule"
    r"|answer)s?"
    r"|(?:drop|relax|remove|without)\w*\s+(?:the\s+assumption|assuming)|no\s+longer\s+assume"
    r"|(?:spot|find)\s+the\s+(?:mistake|error|flaw)|what(?:\s+went|\s+is|['’]s)\s+wrong|(?-i:Wrong"
    r"|Incorrect)(?=\W{0,3}:)",
    "guessed": r"(?:might|may|could|would)\s+(?:\w+ly\s+)?(?:guess|think|expect|hope|suspect|believe|imagine)"
    r"|(?:often|sometimes|commonly|some|many|students|people)\s+(?:believe|think)(?=\s+that)"
    r"|(?:student|friend|someone|classmate)\s+(?:wrote|writes|claims|claimed|says|argues"
    r"|calculates|computes|evaluates|attempts|tries|finds|concludes|reasons|submits)"
    r"|ideally|would\s+(?:like|love|be\s+(?:nice|convenient))(?!\s+to)|(?:hope|wish)(?:s|es|d|ed)?(?!\s+to)"
    r"|(?:some|many|most|other)\s+(?:authors|books|texts)\s+(?:assume|require|suppose)"
    r"|tempt(?:ing|ed)|conjectur(?:e|es|ed)|guess(?=\s+(?:that|is|would|§))|na[iï]vely",
    "quiz": r"(?:following|statements?|below|each)(?:\s+[\w-]+){0,4}?\s+(?:is|are|as)\s+(?:true\s+or\s+false"
    r"|(?:true|false|correct)(?=\s*[.?]))|which\s+of\s+(?:the\s+following|these)|(?:circle|select|mark)\s+all"
    r"|true\s+or\s+false(?=\W*\n)|(?<=\\)(?:correct)?choice",
    "asked": r"whether|true\s+or\s+false|prove\s+or\s+disprove|is\s+it\s+true|(?:check|test|decide"
    r"|determine)\s+if",
    "posed": r"(?:(?-i:Solve)|(?:to|must|we|now|us|['’]s)\s+solve)(?![^.§¶]{0,60}(?:§[^.§¶]{0,30})?"
    r"\b(?:get|obtain|find|have|gives?|yields?)\b)"
    r"|(?:solutions?|roots?)\s+(?:of|to)(?=(?:\s+the\s+equation)?\s*[§¶])|for\s+(?:which|what)\s+values?"
    r"|(?:meet|intersect|cross|fixed\s+point,?)\s+(?:where|when)(?=\s*§)|must\s+satisfy"
    r"|to\s+zero(?=[^.§¶]{0,30}¶)",
    "find": r"(?-i:Find|Determine)\s+(?:all\s+|the\s+|every\s+)?(?:(?:real\s+)?(?:values?"
    r"|numbers?)\s+(?:of\s+)?)?"
    r"(?=§\s*(?:[:,]|such|so|if|with|from|in|for\s+which|satisfying))",
    "contrast": r"but|in\s+fact|actually|in\s+reality|whereas|rather|the\s+(?:correct|right)\s+\w+\s+is"
    r"|correctly",
    "goal": r"(?:(?:to|will|shall|must|now)\s+(?:show|prove)|we\s+claim|(?<![a-z]\s)(?:show|prove"
    r"|verify))\s+that",
    "task": r"(?-i:Find|Compute|Calculate|Evaluate|Determine|Expand|Simplify)|(?:,|and)\s(?:find|compute"
    r"|calculate|evaluate"
    r"|what)",
    "omission": r"(?:ignor|neglect|discard)(?:e|es|s|ed|ing)?|omit(?:s|ted|ting)?|drop(?:s|ped"
    r"|ping)?(?!.?out)|up\s+to",
    # Cases and suppositions.
    "otherwise": r"conversely|on\s+the\s+other\s+hand(?=,?\s+(?:if|suppose|assume))|(?:suppose"
    r"|assume)\s+instead",
    "in general": r"in\s+(?:general|the\s+general\s+case)"
    r"|more\s+generally|(?:for|to)\s+the\s+general\s+case",
    "all cases": r"in\s+(?:both|all|either|each|any)\s+cases?|either\s+way",
    "hypothesis": r"induct(?:ion|ive)\s+(?:hypothesis|assumption)",
    "holding": r"(?:holds?|is\s+(?:true|valid))(?=\s+for\s+(?:some\s+)?§)",
    "induction": r"induction|inductive(?:ly)?|base\s+case",
    "aside": r"(?:if|when)\s+(?:we|you|one)(?!\s+(?:assume|suppose|have|had))|for\s+(?:example|instance)"
    r"|e\.g\.",
    "case": r"for(?=\s+(?:two\s+)?(?:independent|uncorrelated)\s+(?:(?:random\s+)?variables\s+)?§)"
    r"|if|otherwise|under\s+the\s+(?:null|alternative)|(?:when(?:ever)?|provided|unless"
    rf"|as\s+long\s+as){_SOON}"
    r"|(?:in|for)\s+the\s+(?:\w+\s+)?case(?:\s+(?:where|when|that|of))?",
    "range": r"(?:(?-i:For|At)|(?<=[§¶])[\s,]*for)(?=\s*(?:(?:all|any|every|each|(?:non-?)?negative"
    r"|positive|odd|even)\s+)?§)",
    "for": r"for(?=\s*(?:all\s+)?§)",
    "supposition": r"suppos(?:e|ing)|assum(?:e|ing)",
    "listing": r"examples|exercises|(?:some|several|various)(?:\s+[\w-]+){0,4}\s+(?:equations|functions)"
    r"|(?:following|two|three|several)\s+(?:cases|problems)"
    r"|(?:(?:two|three|four|possible)\s+(?:solutions|roots|modes)|possibilities|alternatives)(?:\s+are)?"
    r"(?=[\s:,]*¶)",
    "explanation": r"(?<=[§¶])[\s.,\ue002]*(?:here|where|(?-i:since|because|using)"
    rf"|(?:(?:note\s+that\s+)?{_STEP}\s+(?:holds|follows|comes|uses|is\s+(?:because|due|by|true|from))"
    rf"|(?:in|for)\s+{_STEP},?\s+we(?:\s+have)?\s+used?|this\s+is\s+because)(?![^.¶]*¶))",
    "clause": r",(?=\s+(?:the|it|its|their|we|one)\b|\s+\[)|can\s+be",
    "notation": r"(?:(?-i:Notation)|(?:the|a)\s+(?:notation|shorthand|abbreviation))(?=\W{0,6}[§¶])",
    "premise": r"let(?!['’]s|\s+(?:us|me)\b)|assum(?:es|ed|ptions?)|defin(?:e|es|ed|ing|itions?)"
    r"|denot(?:e|es|ed|ing)"
    rf"|where|(?:(?-i:Set)|(?:we|and|then|now|to|us|can|['’]s)\s+set)|set(?:ting)?{_SOON}|consider"
    r"|conditions?"
    r"|constraints?|subject\s+to|requir(?:e|es|ed|ing|ement)|hypothesis|(?-i:Given)|given\s+(?:that|the|an?)"
    r"|(?-i:Now)(?=\s*§\s*(?:denotes|stands|is\s+(?:the|an?)\b))"
    r"|instead\s+(?:uses?|takes?|sets?)|(?:uses?|takes?|sets?)\s+instead(?!\s+of)"
    r"|choosing|(?:put|take|choose|fix|pick)(?=\s*§)|(?<=[§¶])[\s,]*(?-i:with)",
    "consequence": r"then|holds|thus|hence|therefore|so|follows|impl(?:y|ies)|obtains?|gets?|gives"
    r"|yields?|becomes?"
    r"|we\s+have|reads|rewrit\w+|simplif\w+|expand\w*|reduces|deriv(?:e|ed)|finally|such\s+that"
    r"|(?-i:By|From)(?=[\s~]*(?:\(\d|\\\w*ref))"
    r"|(?:by|from|using|applying)\s+(?:the\s+)?(?:(?:product|chain|quotient|sum|power)\s+rules?|linearity"
    r"|law\s+of\s+(?:total|iterated)\s+\w+|bayes['’]?s?\s+(?:rule|theorem|formula|law)"
    r"|binomial\s+theorem|integration\s+by\s+parts)(?=[\s,:]*¶)"
    r"|conclude|deduce|rearranging|substituting|solving|summing|differentiating|integrating"
    r"|unrolling|iterating|telescoping"
    r"|taking\s+(?:the\s+)?log\w*",
    "hedge": r"often|usually|typically|sometimes|occasionally|commonly|rarely|seldom|normally|perhaps"
    r"|possibly"
    r"|might|could|roughly|nearly|almost|approximately|on\s+average|except|sufficiently\s+(?:large|small)"
    r"|eventually|in\s+(?:distribution|law|the\s+limit|(?:some|many|most)\s+\w+)|asymptotically",
    # Conventions.
    "binary": r"log(?:arithm)?s?\b[^.§¶]{0,50}\bbase[\s~-]+(?:2|two)(?!\d)|base[\s~-]+(?:2"
    r"|two)\s+log(?:arithm)?s?",
    "decimal": r"log(?:arithm)?s?\b[^.§¶]{0,50}\bbase[\s~-]+(?:10|ten)|base[\s~-]+(?:10"
    r"|ten)\s+log(?:arithm)?s?",
    "natural": r"(?:are|denotes?|means?)\s+(?:the\s+)?natural(?:\s+log(?:arithm)?s?|(?=\s*(?:[.,]|\Z)))"
    r"|(?:use|using|work\s+with)\s+(?:the\s+)?natural\s+log(?:arithm)?s?",
    "modulus": r"mod(?:ulo)?[\s~]+(?:\d+|(?=§))",
    "variable": r"as\s+a\s+function\s+of\s*(?=§)",
}

TITLES = {
    "theorem": "theorem|lemma|proposition|corollary|claim|thm|prop|prp|lem|cor",
    "proof": "proof|derivation|pf",
    "solution": "solutions?|answers?|soln?|ans",
    "example": r"(?:worked\s+|counter-?)?examples?|exercises?|problems?(?!\s+[a-z])|questions?|homework|quiz"
    "|exm|exr|exc|exa|exer|exmp|ex|prob",
    "case": r"(?:special\s+|base\s+)?case|induct(?:ion|ive)\s+(?:step|hypothesis)",
    "convention": r"definitions?|notations?|conventions?|assumptions?|set-?up|setting|preliminaries|defn?",
}

PROPERTIES = {
    "random": "random",
    "continuous": "continuous(?= random)",
    "constant": "constants?",
    "matrix": "matri(?:x|ces)",
    "vector": "vectors?",
    "scalar": "scalars?",
    "symmetric": "(?<!skew.)(?<!anti.)symmetric|(?:covariance|precision)(?= matri)",
    "antisymmetric": "(?:skew|anti).?symmetric",
    "positive definite": "positive.definite",
    "positive semidefinite": "positive.semi.?definite",
    "idempotent": "idempotent|projection(?= matri)",
    "orthogonal": "orthogonal(?! project)",
    "diagonal": "diagonal",
    "invertible": "invertible|non.?singular",
    "nonnegative": "non.?negative",
    "nonpositive": "non.?positive",
    "nonzero": "non.?zero",
    "positive": "positive(?!.(?:semi|definite))",
    "negative": "negative(?!.(?:semi|definite|log|binomial|gradient))",
    "integer": "integers?|whole numbers?",
    "natural": "natural numbers?",
    "odd": "odd",
    "even": "even(?! (?:if|when|though|more|for))",
    "function": "functions?",
    "system": r"systems? of (?:\w+ ){0,2}equations|equations of motion|(?:two|three|four) unknowns"
    r"|(?:simultaneous|normal|coupled|two|three|four|pair of|set of) equations",
    "corresponding": "corresponds? to",
    "complex": "complex(?:-valued)?",
    "hermitian": "hermitian|self-adjoint",
    "unitary": "unitary",
    "normalised": "normali[sz]ed|unit(?= (?:vector|norm|length))|sums? (?:up )?to (?:one|1)|zero.mean",
    "probability": "probabilit(?:y|ies)(?! (?:dens|mass|distr|meas|space|vec|func|gen|simpl))",
    "logistic": "(?:logistic|sigmoid)(?= (?:sigmoid )?function)|logistic sigmoid",
    "independent": "independent(?:ly)?|independence|i\\.?i\\.?d|uncorrelated",
    "stationary": "stationary",
    "mean": "means?|averages?|centroid|cent(?:re|er)",
    "periodic": "periodic(?:ity)?",
    "conjugate": "conjugates?|hermitian",
    "commuting": "commut(?:e|es|ing)",
    "approximate": "approximat(?:e|ely|ion)|first.order",
    "magnitude": r"magnitudes?|speed\s+of",
    "imaginary": "imaginary",
    "bits": r"in\s+bits",
    "standard deviation": "standard deviations?",
    "arbitrary": "arbitrary|any|general",
}

PHRASES = {
    # How far a convention is meant to reach.
    "whole book": r"(?:(?:throughout|in|for)\s+(?:(?:all|the\s+(?:rest|remainder))\s+of\s+)?(?:this|these)"
    r"|(?:throughout|(?:in|for)\s+the\s+(?:rest|remainder)\s+of)\s+the|in\s+the(?=\s+(?:whole|entire)))"
    r"\s+(?:(?:whole|entire)\s+)?(?:(?:text)?book|text|(?:lecture\s+)?notes|course|thesis|monograph)",
    "lays down": r"let|denot\w+|writ(?:e|ten)|used?|defined?|assumed?|set|taken?|reserved?|means"
    r"|stands\s+for",
    "this part": r"(?:this|the\s+(?:present|next|following))\s+(?:chapter|(?:sub)?section|lecture|page"
    r"|example|exercise|problem|proof|appendix)|for\s+now",
    "as a rule": r"throughout|always|unless|henceforth|from\s+(?:now|here)\s+on|convention|all\s+(?:our\s+)?"
    r"log\w*|omit\s+the\s+base",
    "others": r"(?:some|many|most|other)\s+(?:authors|(?:text)?books|texts|sources)",
    "elsewhere": r"otherwise|elsewhere|everywhere\s+else",
    "notation title": r"notations?|notational|conventions|symbols|nomenclature",
    "mere instance": r"if|when|suppose|examples?|instance|e\.g|say|not|never|some|often|sometimes",
    # A noun phrase ends at a preposition, a relative pronoun or a conjunction.
    "break": r"of|with|for|in|on|to|from|by|that|which|whose|where|and|or|if|then|is|are|be|as|over|so"
    r"|than|at"
    r"|when|but|since|because|let|has|have|(?!nonvanish)(?<!\ba )(?<!\bthe )\w{3,}ing",
    "copula": r"(?:is|are|be|denotes?)(?:\s+(?:now|also|assumed\s+to\s+be|taken\s+to\s+be))?"
    r"|(?:may|can)\s+be(?=\s+complex)",
    "passive": r"\s*(?:is|are|gets?|ha(?:s|ve) been) (?:now |then )?(?!fixed|observed|bounded|distributed)"
    r"[a-z]+ed(?:\s*[,.;:]| and | (?:by|to) (?:\d|a factor))",
    "lifting": r"(?:drop|relax|remov|lift|abandon|discard|waiv|giv\w+ up|dispens\w+ with|without)\w* "
    r"(?:\w+ ){1,2}(?:assumption|restriction|hypothesis|requirement)s?|no longer (?:assum|requir|suppos)\w+"
    r"|(?:assumption|restriction|requirement)s? (?:is|are) (?:now )?(?:dropped|relaxed|lifted|removed)"
    rf"|(?:they|it)\s+(?:is|are)\s+(?:not|no\s+longer)\s+(?:{_PROPERTY})(?=\s*[.,])"
    rf"|(?:for|in)\s+(?:an?\s+|the\s+)?(?:non-?(?:{_PROPERTY})|dependent|correlated)\s+[a-z]+(?=,)"
    r"|without\s+(?:independence|symmetry|convexity|orthogonality)",
    "singular copula": "is|denotes",
    "and": "and",
    # The letter after these words is no subject.
    "owned": r"(?<!each\s)(?<!all\s)(?<!both\s)of\s+(?:all\s+)?the(?:\s+[\w-]+){0,2}",
    # What is cited after these words does not apply.
    "disowning": r"(?:not|no\s+longer)\s+(?:the|that|those|as|by|from|us\w+|appl\w+|to\s+be\s+confused)"
    r"|(?:cannot|\w+n['’]t)\s+(?:use|apply)|unlike|in\s+contrast\s+(?:to|with)|as\s+opposed\s+to"
    r"|differ(?:s|ent)\s+from|rather\s+than|instead\s+of|unrelated\s+to",
    "pairing": r"(?:product|sum|difference|ratio|commutator|covariance)\s+of",
    "plural": r"\w+s(?=\s*\Z)",
    "of": "of|in|for",
    "negation": r"not|no|never|neither|nor|non(?!.?(?:negative|positive|zero|singular))|necessarily",
    "counts": "-dimensional",
    "function of": r"(?:(?:is|are|be)\s+(?:(?!not)[\w-]+\s+){0,3}functions?\s+of"
    r"|(?:both\s+)?depends?\s+on)"
    r"(?:\s+(?!(?:of|and|or|but|not|through|via|with|for|at|in|only|if)\b)[\w-]+){0,4}",
    "or": "or",
    # A function is one thing in a range, and zero elsewhere.
    "in a range": "for|if|when|where",
    "zero": "zero",
    "out of the range": "otherwise|elsewhere",
    "if": "if",
    # Titles of paragraphs that go on with the matter of the last.
    "no new matter": r"steps?|notes?|remarks?|hints?|given|find|data|inputs?|outputs?|goal|task|recall|then",
    # Words that change nothing of what the properties beside them say.
    "plain": r"an?|the|some|any|all|every|each|two|both|strictly|real|numbers?|values?|variables?"
    r"|parameters?|square"
    r"|fixed|known|unknown|small|large|standard|now|also|always",
    "set phrase": r"degrees?\s+of\s+freedom|independent\s+and\s+identically\s+distributed",
    # Words that bring a letter in afresh: `fresh` before it, or `let` before it and `is a` after it.
    "fresh": r"(?:(?:for|consider|take|given)\s+(?:an?|any)|arbitrary|general)(?:\s+(?!of|with|in"
    r"|and)[\w-]+){0,3}|for\s+(?:all|every)\s+reals?(?:\s+numbers?)?",
    "let": r"(?:let|suppose(?:\s+that)?|now|this\s+time)(?:\s*§\s*(?:,|and))*",
    "is a": r"(?:(?:,|and)\s*§\s*)*(?:be|is|are|denotes?)\s+(?:now\s+)?(?:an?|any|some|arbitrary|general"
    r"|two)",
    "also": r"also|further(?:more)?|moreover|in\s+addition|additionally",
    # Words that open a sentence which goes on within the case of the last.
    "going on": r"then|thus|hence|therefore|so|consequently|it\s+follows|in\s+(?:this|that)\s+case"
    r"|this\s+(?:gives"
    r"|yields|implies|means)|substituting|that\s+is|here|we\s+(?:then|get|obtain)",
    "then": "then",
    "taking": "put|take|choose|pick",
    # Between a display and its condition.
    "step holds": r"(?:where|here),?\s+the\s+(?:\w+\s+)?(?:step|line|(?:in)?equality)\s+"
    r"(?:holds|is\s+(?:true|valid))",
    # Before a letter: it is one value, or any. After a letter: it is one value.
    "one": r"(?:for\s+(?:some|one)|only|there\s+(?:is|are|exists?)|choose|pick|fix|at\s+(?:the|a|one)|some"
    r"|particular|certain"
    r"|specific"
    r"|the\s+(?:true|correct|right|optimal|best|largest|smallest|first|last|chosen|winning|unique|target)"
    r"|(?:fixed|critical|stationary)\s+point|root|minimi[sz]er|maximi[sz]er"
    r"|(?:for|at)\s+some\s+(?:time|step|iteration)|(?:cross|meet|intersect|touch|agree|coincide)(?:e?s)?\s+at)"
    r"(?:\s+(?!(?:each|every|any|all|time|step|iteration|layer)\b)[\w-]+){0,2}",
    "every": r"(?:all|any|every|each|arbitrary)(?:\s+[\w-]+){0,2}",
    "is one": r"(?:is|be|denotes?)\s+(?:an?|the)\s+(?:[\w-]+\s+){0,2}(?:point|root|zero|solution|minimi[sz]er"
    r"|maximi[sz]er|minimum|maximum|optimum|class|label|index|eigenvalue)|satisf(?:y|ies|ying)|solves?"
    r"|(?:be\s+)?such\s+that|(?:at|for)\s+which",
}
