"""Portuguese. The keys are explained in `english`. A word that English has too needs more around it."""

SENSES = {
    "idiom": r"por\s+definição",
    "absurd": "contradição",
    "retracted": r"é\s+fals[oa](?!\s+que)|está\s+errad[oa]",
    "equivalent": r"se,?\s+e\s+(?:somente|só)\s+se",
    "denied": r"erro\s+(?:comum|frequente)|erroneamente|é\s+falso\s+que|não\s+é\s+verdade",
    "posed": "resolva",
    "goal": r"(?:mostre|mostrar|provar)\s+que",
    "omission": r"desprez\w+",
    "induction": "indução",
    "case": r"(?-i:Se|se)(?=\s*§)|quando",
    "supposition": "suponha(?:mos)?",
    "explanation": r"(?<=[§¶])[\s.,\ue002]*(?:onde|em\s+que)",
    "premise": "sejam?|defina|definimos|denotamos|considere",
    "consequence": r"então|portanto|assim|obtemos|temos|(?-i:Logo)(?=,?\s*[§¶])",
}

TITLES = {
    "theorem": "teorema|lema|corolário|proposição",
    "proof": "demonstração|prova",
    "solution": "solução|resolução",
    "example": "exemplos?|exercícios?",
    "convention": "definição|notação",
}

PHRASES = {
    "whole book": r"neste\s+livro",
    "negation": "não",
    "going on": "então|portanto|assim",
    "then": "então",
}

PREDICATES = {
    "convex": "convexas?",
    "odd": "ímpar",
    "even": "par",
    "symmetric": "simétricas?",
    "invertible": "inver[st]ível",
    "orthonormal": r"(?:base\s+)?ortonorma(?:l|is)",
    "orthogonal": "ortogona(?:l|is)",
    "sample": r"amostra\s+aleatória",
    "independent": "independentes?",
    "mean": r"com\s+(?:média|esperança)\s*(§|\d+(?![.,]?\d))",
    "variance": r"(?:com\s+)?variância\s*(§|\d+(?![.,]?\d))",
}

CLAUSES = {
    "opening": "como|pois|que|sejam?|se|onde|e",
    "singular": "é",
    "copula": "são|formam",
    "conjunction": "e",
    "article": "uma?|duas",
    "function": "funç(?:ão|ões)",
    "matrix": "matriz(?:es)?",
    "vector": "vetor(?:es)?",
    "chance": "aleatórias?",
    "plain": r"variáve(?:l|is)|de\s+uma\s+(?:distribuição|população)",
    "ending": "então|temos",
    "limiting": "se|quando|ou|em|dad[oa]",
    "conditioned": "condicional(?:mente)?",
    "doubting": "não",
}
