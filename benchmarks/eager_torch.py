"""The nine shown runs as one would first write them in PyTorch: the rivals of `batch_gpu`.

Each yields its units after every step. They get the same starts and minibatches as ours, already on
the device, so that the results can be compared.
"""

import math
from collections.abc import Iterator
from itertools import count
from typing import Any, TypeAlias

import torch
from torch.nn.functional import normalize

Tensor: TypeAlias = Any
Steps: TypeAlias = Iterator[Tensor]


def sparsenet(knobs: Any, batches: Tensor, basis: Tensor) -> Steps:
    weight = knobs.beta / knobs.sigma
    for x in batches:
        gram, matched = basis @ basis.T / knobs.noise_variance, x @ basis.T / knobs.noise_variance
        step = 1 / (torch.linalg.eigvalsh(gram)[-1] + 2 * weight / knobs.sigma**2).item()
        a = ahead = torch.zeros_like(matched)
        for k in range(knobs.inference_steps):
            slope = ahead @ gram - matched + 2 * weight * ahead / (knobs.sigma**2 + ahead * ahead)
            a, last = ahead - step * slope, a
            ahead = a + k / (k + 3) * (a - last)
        basis = normalize(basis + knobs.rate * a.T @ (x - a @ basis) / len(x))
        yield basis


def fastica(knobs: Any, z: Tensor, w: Tensor) -> Steps:
    w = _decorrelate(w)
    while True:
        g = torch.tanh(w @ z.T)
        w = _decorrelate(g @ z / len(z) - (1 - g * g).mean(1, keepdim=True) * w)
        yield w


def pursuit(knobs: Any, z: Tensor, starts: Tensor) -> Steps:
    units = torch.zeros_like(starts)
    for k, start in enumerate(starts):
        w = normalize(_deflate(start, units[:k]), dim=0)
        for _ in range(knobs.steps):
            g = torch.tanh(z @ w)
            moved = normalize(_deflate(g @ z / len(z) - (1 - g * g).mean() * w, units[:k]), dim=0)
            done = 1 - abs((moved @ w).item()) < knobs.tolerance
            units[k] = w = moved
            yield units
            if done:
                break


def hebbian(knobs: Any, batches: Steps, w: Tensor) -> Steps:
    w = _decorrelate(w)
    for z in batches:
        w = _decorrelate(w + knobs.rate * (w @ z.T) ** 3 @ z / len(z))
        yield w


def infomax(knobs: Any, batches: Steps, w: Tensor) -> Steps:
    for z in batches:
        u = z @ w.T
        w = w + knobs.rate * (w - 2 / len(z) * torch.tanh(u).T @ u @ w)
        yield w


def agf(knobs: Any, z: Tensor, w: Tensor) -> Steps:
    while True:
        u = w @ z.T
        w = _turn(w, (u.sign() * u.abs() ** (knobs.alpha - 1)) @ z, knobs.rate)
        yield w


def agf_residual(knobs: Any, z: Tensor, w: Tensor) -> Steps:
    residual, active = z, torch.zeros(len(w), dtype=torch.bool, device=w.device)
    for step in count(1):
        u = torch.relu(w @ z.T)
        correlation = (u * u) @ residual
        gradient = (u * (normalize(correlation) @ residual.T)) @ z
        w = torch.where(active[:, None], w, _turn(w, gradient, knobs.rate))
        if step % knobs.interval == 0:
            active[correlation.norm(dim=1).masked_fill(active, -1).argmax()] = True
            residual = _residual(z, torch.relu(z @ w[active].T) ** 2)
        yield w


def agf_iterated(knobs: Any, z: Tensor, starts: Tensor) -> Steps:
    residual, units = z, torch.zeros(knobs.units, knobs.dims, device=z.device)
    for k, w in enumerate(starts.split(knobs.starts)):
        for age in range(knobs.steps):
            u = w @ z.T
            correlation = (u * u.abs()) @ residual
            gradient = (u.abs() * (normalize(correlation) @ residual.T)) @ z
            w = _turn(w, gradient, knobs.rate * knobs.decay**age)
            if age == knobs.steps - 1:
                units[k] = w[correlation.norm(dim=1).argmax()]
                u = z @ units[: k + 1].T
                residual = _residual(z, u * u.abs())
            yield units


def gradient_pursuit(knobs: Any, z: Tensor, starts: Tensor) -> Steps:
    units = torch.zeros_like(starts)
    for k, start in enumerate(starts):
        w = normalize(_deflate(start, units[:k]), dim=0)
        for age in range(1, knobs.steps + 1):
            gradient = -torch.tanh(z @ w) @ z / len(z)
            ascent = _deflate(gradient - (gradient @ w) * w, units[:k])
            units[k] = w = normalize(_deflate(w + knobs.rate * ascent, units[:k]), dim=0)
            yield units
            if age % 10 == 0 and ascent.norm() < knobs.tolerance * gradient.norm():
                break


def _decorrelate(w: Tensor) -> Tensor:
    values, vectors = torch.linalg.eigh(w.double() @ w.double().T)
    return (vectors / values.sqrt() @ vectors.T @ w.double()).float()


def _deflate(vector: Tensor, found: Tensor) -> Tensor:
    return vector - (found @ vector) @ found


def _turn(w: Tensor, gradient: Tensor, angle: float) -> Tensor:
    heading = normalize(gradient - (gradient * w).sum(1, keepdim=True) * w)
    return normalize(math.cos(angle) * w + math.sin(angle) * heading)


def _residual(z: Tensor, features: Tensor) -> Tensor:
    return z - features @ torch.linalg.solve(features.T @ features, features.T @ z)
