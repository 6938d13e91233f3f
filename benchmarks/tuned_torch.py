"""The nine shown runs in PyTorch, as its best users would write them: the rivals of `batch_gpu`.

Whatever lies between the products is compiled, steps are replayed from a CUDA graph, and nothing is
checkpointed. They start where ours do and draw the same minibatches, so units can be compared.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias, cast

import torch
from torch.nn.functional import normalize

from gaborlab.common.random import Stream, random_directions

Tensor: TypeAlias = Any

_HEBBIAN_ROUNDS = 6


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    return cast(Callable[..., Any], torch.compile(function, dynamic=False))


class Rival(NamedTuple):
    step: Callable[[], object]
    state: list[Tensor]
    """All that steps change, the units first."""
    steps_in_graph: int
    after_graph: Callable[[], object] = lambda: None
    """Says whether the run has ended early."""


def sparsenet(knobs: Any, grid: Any, basis: Tensor, kind: Any) -> Rival:
    time, weight = basis.new_zeros((), dtype=torch.long), knobs.beta / knobs.sigma
    momenta = [basis.new_tensor(k / (k + 3)) for k in range(knobs.inference_steps)]
    draw, positions = _drawer(knobs, Stream.PATCHES, time), int(grid.ends[-1])

    @compiled
    def cut(position: Tensor) -> Tensor:
        image = (position[:, None] >= grid.ends).sum(1)
        place, across, width = (
            position - grid.firsts[image],
            grid.columns[image],
            grid.widths[image],
        )
        corner = grid.corners[image] + place // across * width + place % across
        return grid.pixels[corner[:, None] + grid.down * width[:, None] + grid.across]

    @compiled
    def descend(excess: Tensor, a: Tensor, ahead: Tensor, *terms: Tensor) -> tuple[Tensor, ...]:
        matched, size, momentum = terms
        prior = 2 * weight * ahead / (knobs.sigma**2 + ahead * ahead)
        moved = ahead - size * ((excess - matched) / knobs.noise_variance + prior)
        ahead = moved + momentum * (moved - a)
        return moved, ahead, ahead.to(kind)

    def step() -> None:
        x, gram = cut(draw(positions)), basis @ basis.T
        top = torch.linalg.matrix_power(gram / 4, 8).norm() ** (1 / 8) * 4
        size = 1 / (top / knobs.noise_variance + 2 * weight / knobs.sigma**2)
        matched, gram = x @ basis.T, gram.to(kind)
        a, ahead, narrow = (torch.zeros_like(matched, dtype=each) for each in (None, None, kind))
        for momentum in momenta:
            a, ahead, narrow = descend(narrow @ gram, a, ahead, matched, size, momentum)
        basis.copy_(normalize(basis + knobs.rate / len(x) * a.T @ (x - a @ basis)))

    return Rival(step, [basis, time], 4)


def fastica(knobs: Any, z: Tensor, w: Tensor, kind: Any) -> Rival:
    z = z.to(kind)
    squash = compiled(lambda u: (u.tanh(), (1 - u.float().tanh() ** 2).mean(1, keepdim=True)))

    def step() -> None:
        slope, curvature = squash(w.to(kind) @ z.T)
        moved = _sum(slope, z) / len(z) - curvature * w
        w.copy_(_polar(moved / moved.norm(), 20))

    return Rival(step, [w], 10)


def hebbian(knobs: Any, z: Tensor, w: Tensor, kind: Any) -> Rival:
    z, time = z.to(kind), w.new_zeros((), dtype=torch.long)
    draw = _drawer(knobs, Stream.BATCHES, time)
    # Divided by 64, so that it stays within 16 bits.
    cube = compiled(lambda u: (u / 4) ** 3)

    def step() -> None:
        batch = z[draw(len(z))]
        moved = w + 64 * knobs.rate / len(batch) * _sum(cube(w.to(kind) @ batch.T), batch)
        # One extreme patch can stretch a unit many times over, and the rounds would then diverge.
        bound = (moved @ moved.T).abs().sum(1).max()
        w.copy_(_polar(moved * (2 / bound).sqrt(), _HEBBIAN_ROUNDS))

    return Rival(step, [w, time], 20)


def infomax(knobs: Any, z: Tensor, w: Tensor, kind: Any) -> Rival:
    z, time = z.to(kind), w.new_zeros((), dtype=torch.long)
    draw = _drawer(knobs, Stream.BATCHES, time)

    def step() -> None:
        u = z[draw(len(z))] @ w.to(kind).T
        alpha = -2 * knobs.rate / len(u)
        w.copy_(torch.addmm(w, _sum(u.tanh().T, u), w, beta=1 + knobs.rate, alpha=alpha))

    return Rival(step, [w, time], 100)


def agf(knobs: Any, z: Tensor, w: Tensor, kind: Any) -> Rival:
    z, slope, angle = z.to(kind), compiled(lambda u: u * u.abs().sqrt()), w.new_tensor(knobs.rate)
    return Rival(lambda: w.copy_(_turn(w, _sum(slope(w.to(kind) @ z.T), z), angle)), [w], 20)


def agf_residual(knobs: Any, z: Tensor, w: Tensor, kind: Any) -> Rival:
    residual, utility = z.to(kind, copy=True), w.new_zeros(len(w))
    active, angle = utility > 0, w.new_tensor(knobs.rate)
    climb = _climber(z.to(kind), residual, utility, torch.relu)

    def step() -> None:
        w.copy_(torch.where(active[:, None], w, climb(w, angle)))

    def activate() -> bool:
        active[utility.masked_fill(active, -1).argmax()] = True
        residual.copy_(_residual(z, torch.relu(z @ w[active].T) ** 2))
        return bool(active.all())

    return Rival(step, [w, active, residual], knobs.interval, activate)


def agf_iterated(knobs: Any, z: Tensor, units: Tensor, kind: Any) -> Rival:
    starts = units.new_tensor(random_directions(knobs.seed, len(units) * knobs.starts, knobs.dims))
    w, residual = starts[: knobs.starts].clone(), z.to(kind, copy=True)
    utility, angle, count = w.new_zeros(len(w)), w.new_tensor(knobs.rate), torch.tensor(0)
    climb = _climber(z.to(kind), residual, utility, torch.abs)

    def step() -> None:
        w.copy_(climb(w, angle))
        angle.mul_(knobs.decay)

    def freeze() -> None:
        units[int(count)] = w[utility.argmax()]
        u = z @ units[: int(count.add_(1))].T
        residual.copy_(_residual(z, u * u.abs()))
        w.copy_(starts.split(len(w))[int(count) % len(units)])
        angle.fill_(knobs.rate)

    return Rival(step, [units, w, residual, angle, count], knobs.steps, freeze)


def pursuit(knobs: Any, z: Tensor, starts: Tensor, kind: Any) -> Rival:
    def move(w: Tensor, gradient: Tensor, slope: Tensor, found: Tensor) -> tuple[Tensor, Tensor]:
        curvature = (1 - slope.float() ** 2).mean()
        moved = normalize(_deflate(gradient - curvature * w, found), dim=0)
        return moved, (moved - (moved @ w).sign() * w).square().sum() / 2 < knobs.tolerance

    return _one_at_a_time(knobs, z.to(kind), starts, move)


def gradient_pursuit(knobs: Any, z: Tensor, starts: Tensor, kind: Any) -> Rival:
    def move(w: Tensor, gradient: Tensor, slope: Tensor, found: Tensor) -> tuple[Tensor, Tensor]:
        ascent = _deflate((gradient @ w) * w - gradient, found)
        moved = normalize(_deflate(w + knobs.rate * ascent, found), dim=0)
        return moved, ascent.norm() < knobs.tolerance * gradient.norm()

    return _one_at_a_time(knobs, z.to(kind), starts, move)


def _one_at_a_time(knobs: Any, z: Tensor, starts: Tensor, move: Any) -> Rival:
    """The branch to the next unit is taken on the GPU, so that the host never waits for it."""
    found, w = torch.zeros_like(starts), starts[0].clone()
    count, age = (w.new_zeros(1, dtype=torch.long) for _ in range(2))
    numbers = torch.arange(len(starts), device=w.device)

    @compiled
    def finish(total: Tensor, slope: Tensor) -> None:
        moved, converged = move(w, total[0] / len(z), slope, found)
        done = converged | (age + 1 >= knobs.steps)
        found.copy_(torch.where(((numbers == count) & done)[:, None], moved, found))
        count.add_(done)
        age.copy_(torch.where(done, 0, age + 1))
        fresh = normalize(_deflate(starts[count.clamp(max=len(starts) - 1)][0], found), dim=0)
        w.copy_(torch.where(done, fresh, moved))

    def step() -> None:
        slope = (z @ w.to(z.dtype)).tanh()
        finish(_sum(slope[None], z), slope)

    return Rival(step, [found, w, count, age], 100, lambda: int(count) >= len(starts))


def _climber(z: Tensor, residual: Tensor, utility: Tensor, half_slope: Any) -> Any:
    """For σ(u) = u · half_slope(u)."""
    sigma = compiled(lambda u: u * half_slope(u))
    gated = compiled(lambda u, gate: half_slope(u) * gate)

    def climb(w: Tensor, angle: Tensor) -> Tensor:
        u = w.to(z.dtype) @ z.T
        correlation = _sum(sigma(u), residual)
        torch.linalg.vector_norm(correlation, dim=1, out=utility)
        gate = (correlation / utility[:, None]).to(z.dtype) @ residual.T
        return _turn(w, _sum(gated(u, gate), z), angle)

    return climb


def _drawer(knobs: Any, stream: Stream, time: Tensor) -> Any:
    def mix(word: Any) -> Any:
        for shift, factor in ((16, 0x7FEB352D), (15, 0x846CA68B - 2**32)):
            word = (word ^ (word >> shift)) * factor & 0xFFFFFFFF
        return word ^ (word >> 16)

    key = mix(mix(knobs.seed) + int(stream))
    within = torch.arange(knobs.batch, device=time.device)

    @compiled
    def draw(bound: int) -> Tensor:
        counters = time * knobs.batch + within
        time.add_(1)
        return mix(mix(counters + key & 0xFFFFFFFF) ^ key) % bound

    return draw


def _sum(left: Tensor, right: Tensor) -> Tensor:
    """A product whose result has 32 bits, since a sum over patches would overflow 16."""
    return left @ right if left.dtype == torch.float32 else torch.mm(left, right, torch.float32)


def _polar(w: Tensor, rounds: int) -> Tensor:
    for _ in range(rounds):
        w = torch.addmm(w, w @ w.T, w, beta=1.5, alpha=-0.5)
    return w


def _deflate(vector: Tensor, found: Tensor) -> Tensor:
    return vector - ((found * vector).sum(1, keepdim=True) * found).sum(0)


@compiled
def _turn(w: Tensor, gradient: Tensor, angle: Tensor) -> Tensor:
    heading = normalize(gradient - (gradient * w).sum(1, keepdim=True) * w)
    return normalize(angle.cos() * w + angle.sin() * heading)


def _residual(z: Tensor, features: Tensor) -> Tensor:
    gram = features.T @ features
    return z - features @ torch.linalg.solve(gram + 1e-4 * gram.diag().diag(), features.T @ z)
