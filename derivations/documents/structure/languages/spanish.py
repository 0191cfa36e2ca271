"""Spanish. The keys are explained in `english`. A word that English has too needs more around it."""

SENSES = {
    "idiom": r"por\s+definición",
    "absurd": "contradicción",
    "retracted": r"es\s+(?:fals|incorrect)[oa](?!\s+que)",
    "equivalent": r"si\s+y\s+s[oó]lo\s+si",
    "denied": r"error\s+(?:común|frecuente|típico)|erróneamente|es\s+falso\s+que|no\s+es\s+cierto",
    "posed": "resuelva|resuelve|resolvamos",
    "goal": r"(?:demostrar|demuestre|probar|veamos)\s+que",
    "omission": r"despreci\w+",
    "induction": "inducción",
    "case": r"(?-i:Si|si)(?=\s*§)|cuando",
    "range": r"(?-i:Para)(?=\s*(?:todo\s+)?§)|(?<=[§¶])[\s,]*para(?=\s*(?:todo\s+)?§)",
    "supposition": "supongamos|suponga",
    "explanation": r"(?<=[§¶])[\s.,\ue002]*donde",
    "premise": r"(?<![a-z]\s)(?-i:Sean?)(?=\s*§)|definimos|definamos|denotamos|consideremos",
    "consequence": r"entonces|luego|por\s+(?:lo\s+)?tanto|obtenemos|obtiene|tenemos",
}

TITLES = {
    "theorem": "teorema|lema|corolario|proposición",
    "proof": "demostración|prueba",
    "solution": "solución",
    "example": "ejemplos?|ejercicios?",
    "convention": "definición|notación",
}

PHRASES = {
    "whole book": r"en\s+(?:todo\s+)?este\s+libro",
    "going on": r"entonces|luego|por\s+(?:lo\s+)?tanto",
    "then": "entonces",
}

PREDICATES = {
    "convex": "convexas?",
    "odd": "impar",
    "even": "par",
    "symmetric": "simétricas?",
    "orthonormal": r"(?:base\s+)?ortonormal(?:es)?",
    "orthogonal": "ortogonal(?:es)?",
    "independent": "independientes?",
    "mean": r"con\s+(?:media|esperanza)\s*(§|\d+(?![.,]?\d))",
    "variance": r"(?:con\s+)?varianza\s*(§|\d+(?![.,]?\d))",
}

CLAUSES = {
    "opening": "como|que|sean?|si|donde|y",
    "singular": "es",
    "copula": "son",
    "conjunction": "y",
    "article": "una?|las?|el|los|dos",
    "function": "funci(?:ón|ones)",
    "matrix": "matriz",
    "vector": "vectores",
    "chance": "aleatorias?",
    "ending": "entonces",
    "limiting": "si|cuando|o|en|dad[oa]",
    "conditioned": "condicional(?:mente)?",
}
