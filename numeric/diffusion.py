"""Two steps of a diffusion, which keep the shares `a` and `b` of the signal's variance."""


def stepwise_variance(a: float, b: float) -> float:
    noise = 0.0
    for share in a, b:
        noise = share * noise + 1 - share
    return noise


def variance(a: float, b: float) -> float:
    return 1 - a * b
