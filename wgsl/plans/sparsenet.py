"""Sparse coding with unit-norm basis functions, and the prior weighted by β/σ.

Its data are images, so N counts images, and each step cuts fresh patches from them.
"""

from wgsl.plans.all_units_frame import Frame
from wgsl.plans.formulas import (
    SOFTWARE,
    Formula,
    K,
    M,
    N,
    at_most,
    ceiling,
    choose,
    fits_workgroup,
    smaller,
)
from wgsl.plans.matrices import product
from wgsl.plans.plan import Plan, Stage, dispatch, spread

# The patches that a workgroup takes, and the blocks of the Gram matrix that a thread holds.
_SHAPES = [(4, 1), (4, 6), (2, 10), (1, 12)]
_TOGETHER, _HELD = Formula("together"), Formula("held")
_ENERGY_GROUPS = 128


def sparsenet() -> Plan:
    frame = Frame()
    plan, x, basis = frame.plan, frame.batch(), frame.weights
    size, a, gram = plan.setting("batch"), frame.responses("coefficients", x), frame.square("gram")
    rate, change = plan.setting("rate") / size, frame.like_weights("change")
    plan.shapes = [{"together": together, "held": held} for together, held in _SHAPES]
    plan.trial_steps = 2
    plan.witnesses.append(a.name)
    has_registers = at_most(_HELD, choose(SOFTWARE, 1, 3072 // frame.units))
    plan.fits = fits_workgroup(frame.units, 20 * _TOGETHER * (frame.units + 4)) * has_registers
    inference = [product(x, basis, frame.responses("matched", x)), *_infer(frame)]
    plan.gauge = [_draw(frame, plan.buffer("no_progress", 8)), *inference, _energy(frame)]
    return frame.finish(
        _draw(frame, "progress"),
        *inference,
        # The Hebbian term (x − Aa) aᵀ, as xaᵀ − A aaᵀ.
        product(a.T, a, gram, -1 * rate, diagonal=1),
        product(basis, gram, change),
        product(x.T, a, change, rate, keep=1),
        frame.for_each_unit("normalise", change),
    )


def _draw(frame: Frame, progress: str) -> Stage:
    size = frame.plan.setting("batch")
    return dispatch(
        "progress random draw_patches",
        spread(size * M),
        progress=progress,
        SEED=frame.plan.setting("seed"),
        IMAGES=N,
        M=M,
        SIDE=Formula("SIDE"),
        BATCH=size,
        STRIDE=frame.dims,
    )


def _energy(frame: Frame) -> Stage:
    plan = frame.plan
    return dispatch(
        "objective energy",
        (_ENERGY_GROUPS,),
        gauged=plan.buffer("gauged", 64 * _ENERGY_GROUPS),
        BATCH=plan.setting("batch"),
        K=K,
        DIMS=frame.dims,
        WIDTH=frame.units / 4,
        NOISE_VARIANCE=plan.setting("noise_variance"),
        SIGMA=plan.setting("sigma"),
        WEIGHT=plan.setting("beta") / plan.setting("sigma"),
    )


def _infer(frame: Frame) -> list[Stage]:
    plan, basis = frame.plan, frame.weights
    gram, power, fourth = map(frame.square, ("gram", "power", "fourth"))
    size, sigma = plan.setting("batch"), plan.setting("sigma")
    energy = {
        "K": K,
        "NOISE_VARIANCE": plan.setting("noise_variance"),
        "PRIOR": plan.setting("beta") / (sigma * sigma * sigma),
    }
    plan.buffer("step_size", 1)
    blocks = ceiling(frame.units, 16)
    held = smaller(_HELD, blocks)
    return [
        product(basis.T, basis, gram),
        product(gram, gram, power, 1 / K),
        product(power, power, fourth),
        product(fourth, fourth, power),
        dispatch("objective step_size", (1,), LENGTH=power.vectors, **energy),
        dispatch(
            "objective piece infer",
            (ceiling(size, _TOGETHER),),
            size * plan.setting("inference_steps") * frame.units * frame.units,
            WIDTH=frame.units / 4,
            TOGETHER=_TOGETHER,
            HELD=held,
            REST=blocks - held,
            BATCH=size,
            STEPS=plan.setting("inference_steps"),
            SIGMA=sigma,
            **energy,
        ),
    ]
