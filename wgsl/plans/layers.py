"""The methods that move all their units at once on a fixed set of patches."""

from wgsl.plans.formulas import K, N
from wgsl.plans.layer import Layer
from wgsl.plans.matrices import add_up, long_product, matrix, product
from wgsl.plans.plan import Plan, dispatch, spread

# Random starts and FastICA's updates can be nearly singular. A Hebbian step stays near orthonormal.
_FROM_ANYWHERE = 16
_FROM_NEARBY = 8


def fastica() -> Plan:
    layer = Layer()
    plan, z, length = layer.plan, layer.samples(), layer.weights.vectors
    slopes, gradient = layer.responses("slopes", z), layer.like_weights("gradient")
    by_fours = matrix(plan, "curvatures", z.rows / 4, layer.units)
    by_shares = matrix(plan, "curvature_shares", 256, layer.units)
    curvature = matrix(plan, "curvature", 1, layer.units)
    plan.setup.append(layer.orthonormalise(_FROM_ANYWHERE))
    return layer.finish(
        layer.respond(z, N, slopes, by_fours),
        long_product(plan, z.T, slopes, gradient, 1 / N),
        add_up(by_fours, by_shares),
        add_up(by_shares, curvature, 1 / N),
        dispatch("fixed_point", spread(length), LENGTH=length, WIDTH=layer.units / 4),
        layer.orthonormalise(_FROM_ANYWHERE),
    )


def hebbian() -> Plan:
    layer = Layer()
    plan, batch = layer.plan, layer.batch()
    size, slopes = plan.setting("batch"), layer.responses("slopes", batch)
    plan.setup.append(layer.orthonormalise(_FROM_ANYWHERE))
    return layer.finish(
        layer.draw(batch),
        layer.respond(batch, size, slopes),
        long_product(plan, batch.T, slopes, layer.weights, plan.setting("rate") / size, keep=1),
        layer.orthonormalise(_FROM_NEARBY),
    )


def infomax() -> Plan:
    layer = Layer()
    plan, batch, weights = layer.plan, layer.batch(), layer.weights
    size, rate = plan.setting("batch"), plan.setting("rate")
    u, slopes = layer.responses("u", batch), layer.responses("slopes", batch)
    gram, change = layer.square("gram"), layer.like_weights("change")
    basis = layer.like_weights("basis")
    # The transpose of W⁻¹ is (WWᵀ)⁻¹ W.
    plan.report = [
        product(weights.T, weights, gram),
        dispatch("invert", (1,), K=K, STRIDE=layer.units),
        product(weights, gram, basis),
    ]
    return layer.finish(
        layer.draw(batch),
        product(batch, weights, u),
        layer.respond(batch, size, slopes),
        long_product(plan, u.T, slopes, gram, 1 / size),
        product(weights, gram, change),
        add_up(change, weights, rate, keep=1 + rate),
        basis=basis,
    )


def independent_neurons() -> Plan:
    layer = Layer()
    plan, z = layer.plan, layer.samples()
    slopes, gradient = layer.responses("slopes", z), layer.like_weights("gradient")
    return layer.finish(
        layer.respond(z, N, slopes),
        long_product(plan, z.T, slopes, gradient, 1 / N),
        layer.for_each_unit("turn", ANGLE=plan.setting("rate")),
    )
