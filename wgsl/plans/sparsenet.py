"""Sparse coding with unit-norm basis functions, and the prior weighted by β/σ.

Its data are images, so N counts images, and each step cuts fresh patches from them.
"""

from wgsl.plans.formulas import MAX_SHARED_BYTES, MAX_THREADS, Formula, K, M, N, ceiling
from wgsl.plans.layer import Layer
from wgsl.plans.matrices import add_up, product, transpose
from wgsl.plans.plan import Plan, Stage, dispatch, spread


def sparsenet() -> Plan:
    layer = Layer()
    plan, x, basis = layer.plan, layer.batch(), layer.weights
    size, a, gram = plan.setting("batch"), layer.responses("coefficients", x), layer.square("gram")
    draw = dispatch(
        "progress random draw_patches",
        spread(size * M),
        SEED=plan.setting("seed"),
        IMAGES=N,
        SIDE=Formula("SIDE"),
        BATCH=size,
        STRIDE=layer.dims,
    )
    rate, change = plan.setting("rate") / size, layer.like_weights("change")
    plan.fits = (layer.units <= MAX_THREADS) * (32 * layer.units <= MAX_SHARED_BYTES)
    return layer.finish(
        draw,
        product(x, basis, layer.responses("matched", x)),
        *_infer(layer),
        # The Hebbian term (x − Aa) aᵀ, as xaᵀ − A aaᵀ.
        product(a.T, a, gram),
        product(basis, gram, change),
        product(x.T, a, change, keep=-1),
        add_up(change, basis, rate, keep=1),
        layer.for_each_unit("normalise"),
    )


def _infer(layer: Layer) -> list[Stage]:
    plan, basis = layer.plan, layer.weights
    gram, power, fourth = map(layer.square, ("gram", "power", "fourth"))
    size, sigma = plan.setting("batch"), plan.setting("sigma")
    energy = {
        "K": K,
        "NOISE_VARIANCE": plan.setting("noise_variance"),
        "PRIOR": plan.setting("beta") / (sigma * sigma * sigma),
    }
    plan.buffer("step_size", 1)
    return [
        product(basis.T, basis, gram),
        product(gram, gram, power, 1 / K),
        product(power, power, fourth),
        product(fourth, fourth, power),
        dispatch("objective step_size", (1,), LENGTH=power.vectors, **energy),
        transpose(gram, layer.square("overlaps"), run=4),
        dispatch(
            "objective infer",
            (ceiling(size, 4),),
            STRIDE=layer.units,
            BATCH=size,
            STEPS=plan.setting("inference_steps"),
            SIGMA=sigma,
            **energy,
        ),
    ]
