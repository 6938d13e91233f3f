"""Every question of the Findings tab, with what the runs answer."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass

from site_builder.findings import (
    gradients,
    ingredients,
    more_data,
    neurons,
    residuals,
    sparse_coding,
)
from site_builder.findings.finding import Finding
from site_builder.findings.study import Study
from site_builder.paths import TEMPLATES

CHECKS: dict[str, Callable[[Study], Finding | None]] = {
    check.__name__: check
    for check in (
        ingredients.every_method,
        more_data.controls,
        ingredients.no_model,
        ingredients.mild_power,
        ingredients.exponent,
        ingredients.whitening,
        neurons.collapse,
        neurons.orientation,
        neurons.constant_target,
        residuals.diversity,
        residuals.one_at_a_time,
        residuals.variance_left,
        residuals.starts,
        residuals.linear,
        residuals.schedule,
        sparse_coding.homeostasis,
        sparse_coding.easing_homeostasis,
        gradients.gradient_suffices,
        gradients.learning_rate,
        gradients.quickest_contrast,
        gradients.kurtosis,
        gradients.deflation,
        more_data.more_patches,
        more_data.retrials,
    )
}


@dataclass(frozen=True)
class Answer:
    name: str
    question: str
    finding: Finding

    @property
    def id(self) -> str:
        return f"finding-{self.name.replace('_', '-')}"

    @property
    def page(self) -> str:
        return f"results/findings/{self.name}.md"


@dataclass(frozen=True)
class Topic:
    title: str
    answers: list[Answer]


def topics(study: Study) -> list[Topic]:
    """Only the questions that the runs can answer, and the topics that have any."""
    listed = tomllib.loads((TEMPLATES / "results/findings/topics.toml").read_text("utf-8"))
    found = []
    for topic in listed["topics"]:
        answers = [
            Answer(name, question, finding)
            for name, question in topic["questions"].items()
            if (finding := CHECKS[name](study))
        ]
        if answers:
            found.append(Topic(topic["title"], answers))
    return found
