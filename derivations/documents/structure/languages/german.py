"""German. The keys are explained in `english`. A word that English has too needs more around it."""

SENSES = {
    "idiom": r"(?:nach|per|laut)\s+definitionem|(?:nach|laut)\s+(?:der\s+)?definition",
    "absurd": "widerspruch",
    "retracted": r"ist\s+(?:aber\s+|jedoch\s+)?falsch|gilt\s+nicht",
    "equivalent": r"genau\s+dann,?\s+wenn",
    "denied": r"(?:häufiger|typischer)\s+fehler|fälschlich(?:erweise)?"
    r"|gilt\s+(?:im\s+allgemeinen\s+)?nicht(?=:?\s*[§¶])",
    "posed": "(?-i:Löse|Lösen)",
    "goal": r"zu\s+zeigen|zeigen?\s+(?:sie|wir)|wir\s+zeigen",
    "omission": r"vernachlässig\w+",
    "induction": r"induktion\w*",
    "case": r"wenn|sofern|im\s+fall(?:e)?|(?-i:Falls)(?=\s*§)",
    "range": r"(?-i:Für)(?=\s*(?:alle\s+)?§)|(?<=[§¶])[\s,]*für(?=\s*(?:alle\s+)?§)",
    "supposition": r"angenommen|nehmen\s+wir\s+an",
    "explanation": r"(?<=[§¶])[\s.,\ue002]*(?:wobei|dabei|hierbei)",
    "premise": r"seien|(?-i:Sei|sei)|definier\w+|bezeichne\w*|setzen?|gegeben",
    "consequence": "dann|daher|somit|damit|folglich|folgt|ergibt|erhalten|erhält",
}

TITLES = {
    "theorem": "satz|korollar|hilfssatz",
    "proof": "beweis|herleitung",
    "solution": "lösung",
    "example": "beispiel|aufgabe|übung",
    "convention": "bezeichnungen",
}

PHRASES = {
    "whole book": r"i(?:n\s+diesem|m\s+(?:ganzen|gesamten))\s+(?:buch|skript)",
    "negation": "nicht|keine?",
    "going on": "dann|daher|somit|damit|folglich",
    "then": "dann",
    "and": "und",
    "or": "oder",
}

PREDICATES = {
    "convex": "konvexe?",
    "odd": "ungerade",
    "even": "gerade",
    "symmetric": "symmetrische?",
    "invertible": "invertierbare?",
    "orthonormal": "orthonormalbasis",
    "orthogonal": "orthogonale",
    "independent": "unabhängige?",
    "mean": r"mit\s+(?:erwartungswert|mittelwert)\s*(§|\d+(?![.,]?\d))",
    "variance": r"(?:mit\s+)?varianz\s*(§|\d+(?![.,]?\d))",
}

CLAUSES = {
    "opening": "da|weil|sei|seien|wenn|falls|dass|wobei|und",
    "singular": "ist",
    "copula": "sind",
    "conjunction": "und",
    "article": "eine?|die|der|zwei",
    "function": "funktion(?:en)?",
    "matrix": "matrizen",
    "vector": "vektor(?:en)?",
    "chance": "zufallsvariablen?",
    "plain": "reelle",
    "ending": "ist|sind|dann|so",
    "limiting": "wenn|falls|genau|oder|auf|gegeben",
    "conditioned": "bedingt",
    "doubting": "nicht|keine?|heißt",
}
