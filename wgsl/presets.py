"""The objectives that the live demo offers."""

from typing import NamedTuple


class Preset(NamedTuple):
    text: str
    note: str


PRESETS = (
    Preset("-log(cosh(u))", "sparse directions; robust to outliers"),
    Preset("exp(-u^2/2)", "rewards a sharp peak at zero"),
    Preset("-log(1+u^2)", "the log-likelihood of a Cauchy distribution"),
    Preset("abs(u)^3/3", "rewards heavy tails"),
    Preset("abs(u)^a where a=1.5", "drag a: below 2 it seeks flat responses, above 2 sparse"),
    Preset("u^4/4", "kurtosis; a few extreme patches decide"),
    Preset("u^3/3", "skewness"),
    Preset("relu(u)^3/3", "one heavy tail"),
    Preset("[abs(u) > 3]", "the share of patches beyond three standard deviations"),
    Preset("log(cosh(u))", "the opposite sign: sub-Gaussian directions"),
)
"""The first is the default."""
