r"""The Kalman gain.

An estimate with the error covariance $P$ is corrected by a gain times the surprise in a measurement, which
sees the state through $H$ and has the noise covariance $R$. One gain leaves the least variance.
"""

from derivations import Derivation
from derivations.catalog.numeric import kalman

gain = Derivation("The gain of least variance")
gain.assume(
    r"P \in \mathbb{R}^{n \times n}",
    r"R \in \mathbb{R}^{m \times m}",
    r"H \in \mathbb{R}^{m \times n}",
    r"G \in \mathbb{R}^{n \times m}",
    r"P \succ 0",
    r"R \succ 0",
)
gain.define("S", r"H P H^\top + R", "the covariance of the surprise")
gain.define("C", r"(I - G H) P (I - G H)^\top + G R G^\top", "the error covariance after a gain $G$")
gain.claim(r"C = P - G H P - P H^\top G^\top + G S G^\top", "multiply out", code=kalman.covariance_after)
gain.claim(r"\nabla_G \operatorname{tr}(C) = 2 G S - 2 P H^\top", label="gradient")

gain.define("K", r"P H^\top S^{-1}", "the gain at which this vanishes", label="gain", code=kalman.gain)
gain.claim(r"C = (I - K H) P + (G - K) S (G - K)^\top", "complete the square: any other gain adds variance")
gain.start(r"(I - K H) P (I - K H)^\top + K R K^\top", "the error covariance after the gain $K$")
gain.equals("(I - K H) P", r"$K S = P H^\top$", label="update", code=kalman.updated_covariance)
gain.equals(r"(P^{-1} + H^\top R^{-1} H)^{-1}", "by Woodbury's identity, precisions add", label="information")
