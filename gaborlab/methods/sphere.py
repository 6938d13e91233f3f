"""Geometry of unit vectors, which are the rows of a matrix or a single vector."""

from gaborlab.backends import Backend
from gaborlab.common.arrays import Array, Namespace

_NEARLY_ORTHONORMAL = 1e-3
_MOST_NEWTON_SCHULZ_STEPS = 60


def lengths(xp: Namespace, vectors: Array) -> Array:
    return xp.sqrt((vectors * vectors).sum(axis=-1))


def normalise(xp: Namespace, vectors: Array, shortest: float = 0) -> Array:
    """NaN for a vector with no direction, or one whose length overflows: the run has diverged."""
    length = lengths(xp, vectors)[..., None]
    return vectors / xp.where(xp.isfinite(length), xp.maximum(length, shortest), xp.nan)


def directions(xp: Namespace, vectors: Array) -> Array:
    """Like `normalise`, but zero stays zero."""
    return normalise(xp, vectors, shortest=1e-30)


def tangent(units: Array, gradient: Array) -> Array:
    return gradient - (gradient * units).sum(axis=-1, keepdims=True) * units


def turn(xp: Namespace, units: Array, gradient: Array, angle: Array) -> Array:
    """Each unit turned by a fixed angle towards its gradient."""
    heading = directions(xp, tangent(units, gradient))
    angle = xp.asarray(angle, dtype=units.dtype)
    return normalise(xp, xp.cos(angle) * units + xp.sin(angle) * heading)


def turning(xp: Namespace, before: Array, after: Array) -> Array:
    """1 − |cos| between unit vectors, as half the squared chord, which does not cancel."""
    chord = after - xp.sign((after * before).sum(axis=-1, keepdims=True)) * before
    return (chord * chord).sum(axis=-1) / 2


def deflate(vector: Array, found: Array) -> Array:
    """The part of a vector that is orthogonal to rows that are orthonormal or zero."""
    return vector - (found @ vector) @ found


def orthonormalise(backend: Backend, rows: Array) -> Array:
    """(WWᵀ)^(−1/2) W by Newton–Schulz steps, which need only products. NaN if they fail."""
    xp = backend.xp
    identity = xp.eye(len(rows), dtype=rows.dtype)

    def distance(gram: Array) -> Array:
        return xp.sqrt(((gram - identity) ** 2).sum())

    def unfinished(state: tuple[Array, ...]) -> Array:
        _, _, error, steps = state
        return (error > _NEARLY_ORTHONORMAL) & (steps < _MOST_NEWTON_SCHULZ_STEPS)

    def refine(rows: Array, gram: Array) -> Array:
        return (1.5 * identity - 0.5 * gram) @ rows

    def step(state: tuple[Array, ...]) -> tuple[Array, ...]:
        rows, gram, _, steps = state
        rows = refine(rows, gram)
        gram = rows @ rows.T
        return rows, gram, distance(gram), steps + 1

    # The steps converge for eigenvalues of WWᵀ under 3. This scale puts them under 2, and leaves a
    # matrix that is nearly orthonormal as it is.
    gram = rows @ rows.T
    scale = xp.trace(gram) / len(rows)
    scale = scale * xp.maximum(1, (1 + distance(gram / scale)) / 2)
    state = (rows / xp.sqrt(scale), gram / scale, distance(gram / scale), 0)
    rows, gram, error, _ = backend.repeat_while(unfinished, step, state)
    # Convergence is quadratic, so one more step reaches the precision of float32.
    return xp.where(error <= _NEARLY_ORTHONORMAL, refine(rows, gram), xp.nan)
