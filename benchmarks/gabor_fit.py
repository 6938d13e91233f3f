"""The batched Gabor fit beside SciPy's least_squares, tile by tile, on one core."""

import json
import subprocess
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
from scipy.optimize import least_squares
from threadpoolctl import threadpool_limits

from benchmarks.timing import timed
from gaborlab.analysis import fit_gabors, gabor_descent
from gaborlab.analysis.gabor_starts import STARTS, starting_points
from gaborlab.common.arrays import Array

ROOT = Path(__file__).parents[1]
TILES = 256

IN_NODE = """
import fs from "node:fs";
import { fitGabor } from "./web/shared/gabor.js";
const tiles = JSON.parse(fs.readFileSync(0, "utf8"));
const began = performance.now();
const r2 = tiles.map((rows) => fitGabor(rows.flat(), [rows.length, rows.length]).r2);
console.log(JSON.stringify([(performance.now() - began) / 1000, r2]));
"""


def residual(point: Array, grid: Array, tile: Array) -> Array:
    x, y, angle, frequency, log_across, log_along, even, odd = point
    right, down = grid[1] - x, grid[0] - y
    across = right * np.sin(angle) + down * np.cos(angle)
    along = right * np.cos(angle) - down * np.sin(angle)
    spread = across**2 * np.exp(-2 * log_across) + along**2 * np.exp(-2 * log_along)
    phase = 2 * np.pi * frequency * across
    return np.exp(-spread / 2) * (even * np.cos(phase) + odd * np.sin(phase)) - tile


def scipy_r2(tiles: Array, starts: int) -> Array:
    """SciPy is given our starting points, bounds and tolerance, so only the descent differs."""
    size = tiles.shape[-1]
    tiles = tiles / np.abs(tiles).max(axis=(1, 2), keepdims=True)
    grid = np.indices((size, size), float).reshape(2, -1)
    fit = partial(least_squares, residual, bounds=gabor_descent.bounds(size), ftol=1e-4)
    costs = [
        min(fit(point, args=(grid, tile.ravel())).cost for point in points[:starts])
        for tile, points in zip(tiles, starting_points(tiles), strict=True)
    ]
    return 1 - 2 * np.array(costs) / (tiles.var(axis=(1, 2)) * size**2)


def floor_seconds(tiles: Array) -> float:
    """One float32 exp, sin and cos, in cache, for each pixel that the fit evaluates."""
    with mock.patch.object(gabor_descent, "_products", wraps=gabor_descent._products) as spy:
        fit_gabors(tiles)
    pixels: int = sum(call.args[0].size for call in spy.call_args_list)
    block = np.linspace(-9, 0, 2**13, dtype=np.float32)
    seconds, _ = timed(lambda: (np.exp(block), np.sin(block), np.cos(block)), repeats=200)
    return seconds * pixels / len(block)


def in_node(tiles: Array) -> tuple[float, Array]:
    command = ["node", "--input-type=module", "--eval", IN_NODE]
    output = subprocess.check_output(command, input=json.dumps(tiles.tolist()).encode(), cwd=ROOT)
    seconds, r2 = json.loads(output)
    return seconds, np.array(r2)


def main() -> None:
    cases = np.load(ROOT / "tests/analysis/gabor_tiles.npz")
    chosen = np.arange(TILES) % len(cases["r2"])
    tiles, reference = cases["tiles"][chosen], cases["r2"][chosen]
    ours = timed(lambda: fit_gabors(tiles).r2, repeats=5)
    rows = {"gaborlab, NumPy": ours, "gaborlab, JavaScript": in_node(tiles)}
    for starts in (1, 2, STARTS):
        rows[f"SciPy, {starts} of our starts"] = timed(partial(scipy_r2, tiles, starts))

    print(f"| {TILES} learned tiles | seconds | × ours | mean R² | within 0.02 of the reference |")
    print("|---|---|---|---|---|")
    for name, (seconds, r2) in rows.items():
        quality = f"{r2.mean():.4f} | {(r2 >= reference - 0.02).mean():.1%}"
        print(f"| {name} | {seconds:.3f} | {seconds / ours[0]:.1f} | {quality} |")
    floor = floor_seconds(tiles)
    print(f"| floor: its exp, sin and cos alone | {floor:.3f} | {floor / ours[0]:.2f} | | |")

    print(f"\n| {TILES} tiles of noise | seconds | floor |\n|---|---|---|")
    for size in (8, 16, 32):
        noise = np.random.default_rng(0).normal(size=(TILES, size, size))
        seconds, _ = timed(partial(fit_gabors, noise), repeats=3)
        print(f"| {size} × {size} | {seconds:.3f} | {floor_seconds(noise):.3f} |")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
