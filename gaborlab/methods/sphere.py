"""Geometry of unit vectors, which are the rows of a matrix or a single vector."""

from gaborlab.common.arrays import Array, Namespace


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
