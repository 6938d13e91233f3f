"""Methods as data: kernels, buffers and the order of dispatches. See docs/kernels.md."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from wgsl.plans import patches, projection
from wgsl.plans.kernels import SOURCES
from wgsl.plans.matrices import PADDING
from wgsl.plans.plan import Plan

__all__ = ["Plan", "bundle"]


def bundle(methods: Mapping[str, Plan]) -> dict[str, Any]:
    """All that the browser needs, as JSON. It depends on neither the objective nor the sizes."""
    return {
        "padding": PADDING,
        "kernels": dict(SOURCES),
        "methods": {name: replace(plan, gauge=[]).as_data() for name, plan in methods.items()},
        "project": projection.project().as_data(),
        "moments": patches.moments().as_data(),
        "whitening": patches.whitening().as_data(),
    }
