"""The live methods as data: kernels, buffers and the order of dispatches. See docs/kernels.md."""

from typing import Any

from wgsl.plans import deflation, layers, projection, sparsenet
from wgsl.plans.kernels import SOURCES
from wgsl.plans.matrices import PADDING


def bundle() -> dict[str, Any]:
    """All that an executor needs, as JSON. It depends on neither the objective nor the sizes."""
    methods = {
        "gradient-pursuit": deflation.gradient_pursuit(),
        "pursuit": deflation.fixed_point_pursuit(),
        "fastica": layers.fastica(),
        "hebbian": layers.hebbian(),
        "infomax": layers.infomax(),
        "agf": layers.independent_neurons(),
        "sparsenet": sparsenet.sparsenet(),
    }
    return {
        "padding": PADDING,
        "kernels": dict(SOURCES),
        "methods": {name: plan.as_data() for name, plan in methods.items()},
        "project": projection.project().as_data(),
    }
