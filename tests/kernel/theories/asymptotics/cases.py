"""Calls of the rules. tests/soundness/cases.py gives the format."""

CALLS = {
    "expansion": {
        "legal": [(r"e^x = 1 + x + O(x^2) ;; x \to 0",)],
        "illegal": [
            ("x = x",),
            (r"O(n) - O(n) = 0 ;; n \to \infty",),
            (r"O(n) = o(n) ;; n \to \infty",),
            (r"\Theta(n) - \Theta(n) = \Theta(n) ;; n \to \infty",),
            (r"\sin n = o(1) ;; n \to \infty",),
            (r"x = O(a x) ;; x \to 0",),
            (r"k = O(1) ;; k \ge n ;; n \to \infty",),
            (r"\operatorname{tr}(I_n) = O(1) ;; n \to \infty",),
            (r"\int_0^x t^{3/2} dt = O(x^3) ;; x \to 0^+",),
            (r"\arcsin(1 - x^2) = \pi/2 + O(x^2) ;; x \to 0",),
            (r"-n = \sqrt{O(n^2)} ;; n \to \infty",),
            (r"\sum_{k=1}^n |k - 5| = (n^2 - 9 n)/2 + o(1) ;; n \to \infty",),
        ],
        "futile": [(r"e^x = 1 - x + O(x^2) ;; x \to 0",), (r"|x| = x + O(x^2) ;; x \to 0",)],
    },
    "limit of a series": {
        "legal": [(r"\lim_{n \to \infty} (1 + 1/n)^n = e", r"$\lim_{n \to \infty} (1 + 1/n)^n")],
        "illegal": [
            ("0 = 1", r"$\lim_{x \to 0} x"),
            (r"\lim_{x \to 0} |x|/x = 1", r"$\lim_{x \to 0} |x|/x"),
            (r"\lim_{x \to 0} \sin(1/x) = 0", r"$\lim_{x \to 0} \sin(1/x)"),
            (r"\lim_{x \to \infty} \ln \ln x = 0", r"$\lim_{x \to \infty} \ln \ln x"),
        ],
        "futile": [(r"\lim_{n \to \infty} (1 + 1/n)^n = 1", r"$\lim_{n \to \infty} (1 + 1/n)^n")],
    },
}
