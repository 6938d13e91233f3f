"""What the browser is told about an objective: at build time for presets, else by Pyodide."""

import json

from wgsl.errors import ObjectiveError
from wgsl.objective import compile_objective
from wgsl.sliders import sliders
from wgsl.steering import steerable


def describe(text: str) -> dict[str, object]:
    objective = compile_objective(text)
    return {
        "text": objective.text,
        "wgsl": objective.wgsl,
        "javascript": objective.javascript,
        "mathml": objective.mathml,
        "warnings": list(objective.warnings),
        "flat": objective.is_flat,
        "steerable": steerable(objective)._asdict(),
        **sliders(objective.text),
    }


def answer(request: str) -> str:
    """From a text as JSON, which carries any string whole, to its objective or mistake as JSON."""
    text = json.loads(request)
    try:
        return json.dumps({"objective": describe(text)})
    except ObjectiveError as error:
        mistake = {"message": error.message, "span": error.span, "suggestion": error.suggestion}
        return json.dumps({"mistake": mistake | sliders(text)})
