"""French. The keys are explained in `english`. A word that English has too needs more around it."""

SENSES = {
    "idiom": r"par\s+définition",
    "absurd": r"est\s+absurde",
    "retracted": r"est\s+fau(?:x|sse)",
    "equivalent": r"si\s+et\s+seulement\s+si",
    "indirect": r"par\s+l['’]absurde",
    "denied": r"erreur\s+(?:fréquente|classique|courante)|à\s+tort|il\s+est\s+faux|n['’]a\s+pas(?=\s*[§¶])",
    "posed": "résoudre|résolvons",
    "goal": r"(?:dé)?montr(?:er|ons|ez)\s+que",
    "omission": r"néglig\w+",
    "induction": "récurrence",
    "case": r"(?-i:Si|si)(?=\s*§)|lorsque|sinon",
    "range": r"(?-i:Pour)(?=\s*(?:tout\s+)?§)|(?<=[§¶])[\s,]*pour(?=\s*(?:tout\s+)?§)",
    "supposition": "supposons",
    "explanation": r"(?<=[§¶])[\s.,\ue002]*où",
    "premise": r"soit|soient|posons|notons|on\s+(?:définit|considère)|défini(?:e|ssons)?",
    "consequence": "alors|donc|ainsi|d['’]où|obtient|déduit",
}

TITLES = {
    "theorem": "théorème|lemme|corollaire",
    "proof": "preuve|démonstration",
    "solution": "corrigé",
    "example": "exemples?|exercices?",
    "convention": "définitions?",
}

PHRASES = {
    "whole book": r"dans\s+(?:tout\s+)?ce\s+(?:livre|cours)",
    "negation": "pas",
    "going on": "alors|donc|ainsi|d['’]où",
    "then": "alors",
    "or": "ou",
}

PREDICATES = {
    "convex": "convexes?",
    "odd": "impaire",
    "even": "paire",
    "symmetric": "symétriques?",
    "invertible": "inversibles?",
    "orthonormal": r"(?:base\s+)?orthonorm(?:ée|ale)s?",
    "orthogonal": "orthogona(?:les?|ux)",
    "independent": "indépendante?s?",
    "mean": r"(?:de\s+moyenne|d['’]espérance)\s*(§|\d+(?![.,]?\d))",
    "variance": r"de\s+variance\s*(§|\d+(?![.,]?\d))",
}

CLAUSES = {
    "opening": "comme|puisque|car|soit|soient|si|que|où|et",
    "singular": "est",
    "copula": "sont",
    "conjunction": "et",
    "article": "une?|la|les?|des|deux",
    "function": "fonctions?",
    "matrix": "matrices?",
    "vector": "vecteurs?",
    "chance": "aléatoires?",
    "plain": "réelles?|carrées?",
    "ending": "alors|donc",
    "limiting": "si|ssi|lorsque|ou|sur|en|sachant",
    "conditioned": "sachant|conditionnellement",
    "doubting": "pas|dit",
}
