"""The objectives that the live demo offers, each with a rate at which it converges on CIFAR-10."""

from typing import NamedTuple


class Preset(NamedTuple):
    text: str
    rate: float
    note: str


PRESETS = (
    Preset("-log(cosh(u))", 1.0, "sparse directions; robust to outliers"),
    Preset("exp(-u^2/2)", 1.0, "rewards a sharp peak at zero"),
    Preset("-log(1+u^2)", 1.0, "the log-likelihood of a Cauchy distribution"),
    Preset("abs(u)^3/3", 1.0, "rewards heavy tails"),
    Preset("abs(u)^a where a=1.5", 1.0, "drag a: below 2 it seeks flat responses, above 2 sparse"),
    Preset("u^4/4", 0.1, "kurtosis; a few extreme patches decide"),
    Preset("u^3/3", 0.3, "skewness"),
    Preset("relu(u)^3/3", 0.3, "one heavy tail"),
    Preset("[abs(u) > 3]", 1.0, "the share of patches beyond three standard deviations"),
    Preset("log(cosh(u))", 1.0, "the opposite sign: sub-Gaussian directions"),
)
"""The first is the default."""
