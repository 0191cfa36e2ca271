"""Worked derivations, each in a script that uses nothing but the public interface."""

from dataclasses import dataclass
from importlib import import_module

from derivations.scripts.derivation import Derivation, derivations_in

NAMES = (
    "perceptron",
    "boltzmann",
    "hopfield",
    "rbm",
    "perceptron_update",
    "backpropagation",
    "softmax",
    "logistic",
    "least_squares",
    "welford",
    "bias_variance",
    "gaussian",
    "kalman",
    "layer_norm",
    "factorization_machine",
    "elbo",
    "policy_gradient",
    "probability.diffusion",
    "parseval",
    "analysis.central_difference",
    "analysis.oscillator",
    "optimisation.descent",
    "optimisation.momentum",
)


@dataclass(frozen=True)
class Chapter:
    """One script. Its docstring gives the title and the introduction."""

    name: str
    title: str
    about: str
    derivations: list[Derivation]


def chapter(name: str) -> Chapter:
    script = import_module(f"{__name__}.{name}")
    title, _, about = (script.__doc__ or name).partition("\n")
    return Chapter(
        name.rpartition(".")[2], title.rstrip("."), about.strip(), list(derivations_in(vars(script)).values())
    )


def chapters() -> list[Chapter]:
    return [chapter(name) for name in NAMES]


def all_derivations() -> list[Derivation]:
    return [derivation for each in chapters() for derivation in each.derivations]
