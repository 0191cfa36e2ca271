"""Japanese. The keys are explained in `english`."""

SENSES = {
    "idiom": "定義(?:より|から|により)",
    "retracted": "は(?:誤り|間違い|成り立たない|成り立ちません)",
    "indirect": "背理法",
    "denied": "よくある(?:間違い|誤り)",
    "omission": "無視",
    "induction": "帰納法",
    "case": "もし",
    "explanation": r"(?<=[§¶])[\s.,。，\ue002]*ただし",
    # These follow the condition that they speak of.
    "was case": "の?場合|のとき|ならば",
    "premise": "ただし|定義|仮定",
    "consequence": "よって|したがって|従って|変形|用いると",
}

TITLES = {
    "theorem": "補題|命題",
    "proof": "証明",
    "example": "例題|演習|練習問題|問題(?=\\s*\\d)",
    "convention": "定義|記法",
}

PROPERTIES = {
    "matrix": "行列(?!式)",
    "vector": "ベクトル",
}

PHRASES = {
    "whole book": "本書",
    "going on": "よって|したがって|従って|このとき",
}
