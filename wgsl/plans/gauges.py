"""The costly part of a checkpoint's curve, for the methods that work on a fixed set of patches."""

from wgsl.plans.formulas import N, Size, ceiling, smaller
from wgsl.plans.matrices import PADDING, Matrix, add_rows, by_blocks, matrix
from wgsl.plans.plan import Plan, Stage

CURVE_PATCHES = 20_000
"""Objectives at checkpoints are measured on this many patches, to cost little beside training."""


def summed_contrast(
    plan: Plan, weights: Matrix, units: Size, patches: Size = N, spare: Matrix | None = None
) -> list[Stage]:
    """E[G(w·z)] on the first so many patches, for the units that are the columns of `weights`."""
    count = smaller(N, patches)
    z = Matrix("samples", ceiling(count, PADDING) * PADDING, weights.rows)
    name = spare.name if spare else plan.buffer("values", z.rows / 4 * weights.columns)
    by_fours = Matrix(name, z.rows / 4, weights.columns)
    return [
        by_blocks("objective finish_values", z, weights, values=name, N=count, K=units),
        add_rows(plan, by_fours, matrix(plan, "gauged", 1, weights.columns), 1 / count),
    ]
