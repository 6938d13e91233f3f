"""The methods that find one unit at a time. A step is a sweep over the patches, then `climb`."""

from wgsl.plans.formulas import (
    SOFTWARE,
    Formula,
    K,
    M,
    N,
    Size,
    at_most,
    ceiling,
    choose,
    clamp,
    fits_workgroup,
)
from wgsl.plans.gauges import summed_contrast
from wgsl.plans.matrices import PADDING, Matrix, add_up, matrix, padded, transpose
from wgsl.plans.plan import LONGEST_UNROLLED, Plan, Stage, dispatch, either, repeat, spread

AUTO_RATE = {
    "FIRST_ANGLE": 0.1,
    "LARGEST_ANGLE": 0.3,
    "SMALLEST_ANGLE": 1e-5,
    "SLOWER": 0.5,
    "FASTER": 1.2,
}
"""The constants of gradient pursuit's rate that sets itself, for every backend."""

# Without `tiled`, the sweep for software adapters. `depth` is the patches that a thread holds,
# and `climbers` the threads of `climb`. The first that fits is used where none can be timed.
_SHAPE_SIZES = ("tiled", "threads", "depth", "groups", "climbers")
_SHAPES = [
    (1, 256, 4, 128, 256),
    (1, 256, 8, 264, 512),
    (1, 512, 6, 132, 512),
    (1, 384, 8, 132, 384),
    (0, 4, 1, 16, 16),
]
_TILED, _THREADS, _DEPTH, _GROUPS, _CLIMBERS = map(Formula, _SHAPE_SIZES)


def gradient_pursuit() -> Plan:
    plan = Plan()
    return _one_at_a_time(plan, fixed_point=False, rate=plan.setting("rate"))


def fixed_point_pursuit() -> Plan:
    return _one_at_a_time(Plan(), fixed_point=True, rate=0)


def _one_at_a_time(plan: Plan, fixed_point: bool, rate: Size) -> Plan:
    dims, steps = padded(plan, M), plan.setting("steps")
    width = plan.size("width", dims / 4)
    slices = plan.size("slices", clamp(_CLIMBERS // width, 1, width))
    sweep, partials, sweep_fits = _sweep(plan, dims, fixed_point, rate)
    unit = matrix(plan, "unit", PADDING, dims)
    climb = dispatch(
        "progress complement climb",
        (1,),
        projector=plan.buffer("projector", dims * dims),
        partials=plan.buffer("partials", partials * dims),
        units=plan.buffer("units", K * dims),
        last=plan.buffer("last", dims + 4),
        N=N,
        M=M,
        K=K,
        WIDTH=width,
        SLICES=slices,
        BLOCKS=ceiling(width, slices),
        PARTIALS=partials,
        SHARE=ceiling(partials, slices),
        FIXED_POINT=fixed_point,
        STEPS=steps,
        RATE=rate,
        TOLERANCE=plan.setting("tolerance"),
        **AUTO_RATE,
    )
    plan.setup.append(add_up(Matrix("starts", 1, dims), Matrix("unit", 1, dims)))
    plan.step = [sweep, climb]
    column = matrix(plan, "weights", dims, PADDING)
    plan.gauge = [transpose(unit, column), *summed_contrast(plan, column, 1)]
    plan.witnesses.append("partials")
    plan.track_progress()
    plan.readout.append("units")
    plan.longest = K * steps
    plan.shapes = [dict(zip(_SHAPE_SIZES, shape, strict=True)) for shape in _SHAPES]
    plan.trial_steps = clamp(400_000_000 // (N * M), 2, 100)
    climb_fits = fits_workgroup(width * slices, width * (32 * slices + 48) + 16)
    plan.fits = choose(SOFTWARE, 1 - _TILED, _TILED * sweep_fits) * climb_fits
    return plan


def _sweep(
    plan: Plan, dims: Formula, fixed_point: bool, rate: Size
) -> tuple[Stage, Formula, Formula]:
    """The stage, the number of rows of partial sums that it leaves, and whether tiles fit."""
    sharers = plan.size("sharers", dims / 8)
    # Short patches leave threads idle, since their sums would not fit a small GPU's 16 KiB.
    rows = plan.size("rows", clamp(_THREADS // sharers, 1, _THREADS / 4))
    tiles = plan.size("tiles", ceiling(N, rows * _DEPTH))
    # No more workgroups than it takes to give each the same number of tiles.
    groups = plan.size("tile_groups", ceiling(tiles, ceiling(tiles, _GROUPS)))
    halves = plan.buffer("halves", choose(_TILED, tiles * rows * _DEPTH * dims / 2, 1))
    pack = dispatch("pack", spread(N * dims / 2), halves=halves, LENGTH=N * dims / 2)
    plan.setup.append(repeat(_TILED, pack))

    shared: dict[str, Size] = {
        "N": N,
        "K": K,
        "FIXED_POINT": fixed_point,
        "OWN_RATE": at_most(rate, 0),
    }
    by_tiles = dispatch(
        "objective progress sweep sweep_tiles",
        (groups,),
        SHARERS=sharers,
        ROWS=rows,
        DEPTH=_DEPTH,
        TILES=tiles,
        GROUPS=groups,
        **shared,
    )
    by_threads = dispatch(
        "objective progress sweep sweep_threads",
        (_GROUPS,),
        WIDTH=dims / 4,
        THREADS=_THREADS,
        SHARE=ceiling(N, _GROUPS * _THREADS),
        **shared,
    ) | {"unroll": LONGEST_UNROLLED}
    shared_words = (rows + 1) * (clamp(_DEPTH, 8, _DEPTH) * (sharers + 1) + 2 * _DEPTH)
    fits = fits_workgroup(sharers * rows, 4 * shared_words)
    stage = either(_TILED, by_tiles, by_threads)
    return stage, plan.size("partial_rows", choose(_TILED, groups, _GROUPS * _THREADS)), fits
