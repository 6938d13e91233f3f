"""The plans that turn images into a covariance, and into z.

A step cuts a chunk of patches at the `places` that the executor has written. Neither the seed nor
the number of patches is in a shader, so a new sample compiles nothing.
"""

from wgsl.plans.formulas import Formula, K, M, N, Size, ceiling, clamp
from wgsl.plans.matrices import Matrix, matrix, padded, sliced_product, transpose
from wgsl.plans.plan import Plan, Stage, dispatch, spread

# Bytes less 128 have products of at most 2¹⁴, so float32 sums this many of them without rounding.
_EXACT_ROWS = 1024
_MOST_SLICES = 8
_CHUNK_VALUES = 2**22


def moments() -> Plan:
    """A step adds the chunk's products of features to 4096 · `high` + `low`."""
    plan = Plan()
    chunk, slices = _cut(plan)
    parts = matrix(plan, "parts", slices * chunk.columns, chunk.columns)
    high, low = (matrix(plan, name, chunk.columns, chunk.columns) for name in ("high", "low"))
    plan.step += [
        _brief_product(chunk.T, chunk, parts, slices),
        dispatch("add_exactly", spread(high.vectors), LENGTH=high.vectors, PARTS=slices),
    ]
    plan.readout = [high.name, low.name]
    return plan


def whitening() -> Plan:
    """A step leaves the chunk's `projections` on the rows of `starts`."""
    plan = Plan()
    chunk, _ = _cut(plan)
    starts = Matrix("starts", padded(plan, K), chunk.columns)
    weights = matrix(plan, "weights", starts.columns, starts.rows)
    plan.setup = [transpose(starts, weights)]
    projections = matrix(plan, "projections", chunk.rows, starts.rows)
    plan.step.append(_brief_product(chunk, weights, projections, 1))
    return plan


def _brief_product(left: Matrix, right: Matrix, parts: Matrix, slices: Size) -> Stage:
    """It runs so few times that unrolling would add more to its compiling than it saves."""
    return sliced_product(left, right, parts, slices) | {"unroll": 0}


def _cut(plan: Plan) -> tuple[Matrix, Formula]:
    """M counts a patch's values and the 1 that follows them."""
    columns = padded(plan, M)
    most = clamp(_CHUNK_VALUES // (_EXACT_ROWS * columns), 1, _MOST_SLICES)
    slices = plan.size("slices", clamp(ceiling(N, _EXACT_ROWS), 1, most))
    chunk = matrix(plan, "chunk", plan.size("rows", _EXACT_ROWS * slices), columns)
    plan.buffer("places", 2 * chunk.rows)
    image = {name: Formula(name) for name in ("SIDE", "CHANNELS", "BYTES", "OFFSET")}
    cut = dispatch("cut_patches", spread(chunk.vectors), ROWS=chunk.rows, STRIDE=columns, **image)
    plan.step = [cut]
    return chunk, slices
