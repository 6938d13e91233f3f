"""The methods that move all their units at once on a fixed set of patches."""

from wgsl.plans.all_units_frame import Frame
from wgsl.plans.formulas import K, N, at_most
from wgsl.plans.gauges import CURVE_PATCHES, summed_contrast
from wgsl.plans.matrices import add_rows, add_up, long_product, matrix, product
from wgsl.plans.plan import Plan, dispatch, either, repeat, spread

# Random starts and FastICA's updates can be nearly singular. A Hebbian step stays near orthonormal.
_FROM_ANYWHERE = 14
_FROM_NEARBY = 6

HEBBIAN_STEP = 0.1
"""The length of a typical unit's step, where the rate sets itself."""


def fastica() -> Plan:
    frame = Frame()
    plan, z, length = frame.plan, frame.samples(), frame.weights.vectors
    slopes, gradient = frame.responses("slopes", z), frame.like_weights("gradient")
    by_fours = matrix(plan, "curvatures", z.rows / 4, frame.units)
    curvature = matrix(plan, "curvature", 1, frame.units)
    plan.setup.append(frame.orthonormalise(_FROM_ANYWHERE))
    plan.gauge = summed_contrast(plan, frame.weights, K, CURVE_PATCHES)
    return frame.finish(
        frame.respond(z, N, slopes, by_fours),
        long_product(plan, z.T, slopes, gradient, 1 / N),
        add_rows(plan, by_fours, curvature, 1 / N),
        dispatch("fixed_point", spread(length), LENGTH=length, WIDTH=frame.units / 4),
        frame.orthonormalise(_FROM_ANYWHERE),
    )


def hebbian() -> Plan:
    frame = Frame()
    plan, batch = frame.plan, frame.batch()
    size, slopes = plan.setting("batch"), frame.responses("slopes", batch)
    rate, gradient = plan.setting("rate"), frame.like_weights("gradient")
    add_rescaled = dispatch(
        "progress add_rescaled", (1,), K=K, LENGTH=gradient.vectors, STEP=HEBBIAN_STEP
    )
    plan.setup.append(frame.orthonormalise(_FROM_ANYWHERE))
    plan.gauge = summed_contrast(plan, frame.weights, K, CURVE_PATCHES)
    return frame.finish(
        frame.draw(batch),
        frame.respond(batch, size, slopes),
        either(
            at_most(rate, 0),
            repeat(1, long_product(plan, batch.T, slopes, gradient, 1 / size), add_rescaled),
            long_product(plan, batch.T, slopes, frame.weights, rate / size, keep=1),
        ),
        frame.orthonormalise(_FROM_NEARBY),
    )


def infomax() -> Plan:
    frame = Frame()
    plan, batch, weights = frame.plan, frame.batch(), frame.weights
    size, rate = plan.setting("batch"), plan.setting("rate")
    u, slopes = frame.responses("u", batch), frame.responses("slopes", batch)
    gram, change = frame.square("gram"), frame.like_weights("change")
    basis = frame.like_weights("basis")
    # The transpose of W⁻¹ is (WWᵀ)⁻¹ W.
    plan.report = [
        product(weights.T, weights, gram),
        dispatch("invert", (1,), K=K, STRIDE=frame.units),
        product(weights, gram, basis),
    ]
    plan.gauge = summed_contrast(plan, weights, K, CURVE_PATCHES)
    return frame.finish(
        frame.draw(batch),
        product(batch, weights, u),
        frame.respond(batch, size, slopes),
        long_product(plan, u.T, slopes, gram, 1 / size),
        product(weights, gram, change),
        add_up(change, weights, rate, keep=1 + rate),
        basis=basis,
    )


def independent_neurons() -> Plan:
    frame = Frame()
    plan, z = frame.plan, frame.samples()
    slopes, gradient = frame.responses("slopes", z), frame.like_weights("gradient")
    plan.gauge = summed_contrast(plan, frame.weights, K, spare=slopes)
    return frame.finish(
        frame.respond(z, N, slopes),
        long_product(plan, z.T, slopes, gradient, 1 / N),
        frame.for_each_unit("turn", gradient, ANGLE=plan.setting("rate")),
    )
