"""Calls of the rules and instances of the lemmas. tests/soundness/cases.py gives the format."""

from tests.soundness.cases import SQUARE

CALLS = {
    "entry by entry": {
        "legal": [(rf"A \odot B = B \odot A ;; {SQUARE}",)],
        "illegal": [("a = b",), (rf"A \ne B ;; {SQUARE}",)],
        "futile": [(rf"A^\top = A ;; {SQUARE}",)],
    },
    "multiply by a matrix": {
        "legal": [(f"(I + A)^{{-1}} A = I - (I + A)^{{-1}} ;; {SQUARE}", "$(I + A)^{-1}", "left")],
        "illegal": [
            (rf"A^{{-1}} \ne B ;; {SQUARE}", "$A^{-1}", "left"),
            (f"A^{{-1}} = B ;; {SQUARE}", "$A^{-1}", "both"),
            (f"B = 0 ;; A B = 0 ;; {SQUARE}", "$A^{-1}", "left"),
            (f"B = 0 ;; A B = 0 ;; {SQUARE}", "$A^2", "left"),
            (
                rf"A^{{-1}} = 0 ;; C \succ 0 ;; C \in \mathbb{{R}}^{{m \times m}} ;; {SQUARE}",
                "$C^{-1}",
                "left",
            ),
        ],
        "futile": [(f"A^{{-1}} B = B A^{{-1}} ;; {SQUARE}", "$A^{-1}", "right")],
    },
}
