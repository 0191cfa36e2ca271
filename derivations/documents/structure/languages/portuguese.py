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
