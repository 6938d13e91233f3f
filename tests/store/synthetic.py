"""Runs with made-up paths, in a space whose scales differ as much as those of whitened images."""

import json
import subprocess
from pathlib import Path

import numpy as np

from gaborlab.data.whitening import Space
from gaborlab.store import Record
from gaborlab.training.analyse import analyse
from gaborlab.training.result import Training

ROOT = Path(__file__).parents[2]
PATHS = ("smooth", "noisy", "one at a time", "from the axes", "vanishing", "exploding")


def space_of(dims, size, seed=0):
    rng = np.random.default_rng(seed)
    axes = np.linalg.qr(rng.normal(size=(size**2, dims)))[0].T
    return Space(rng.normal(size=size**2), axes, np.geomspace(1, 0.01, dims))


def paths_of(kind, checkpoints, units, dims, seed=0):
    rng = np.random.default_rng(seed)
    noise = rng.normal(size=(checkpoints, units, dims))
    times = np.arange(checkpoints)[:, None, None]
    smooth = noise[0] + noise[-1] * np.tanh(times / 10) + noise[-1, :, ::-1] * np.sin(times / 9)
    begins = np.arange(units)[:, None] * checkpoints / units
    paths = {
        "smooth": smooth,
        "noisy": noise,
        "one at a time": np.where(times >= begins + 2, noise[0], noise) * (times >= begins),
        "from the axes": np.eye(units, dims) + 0.002 * noise.cumsum(axis=0),
        "vanishing": smooth * (rng.random((checkpoints, units, 1)) < 0.8),
        "exploding": smooth * 10.0 ** (30 * times / checkpoints),
    }
    return paths[kind].astype(np.float32)


def run_of(units, space, order="settle", contrast=None, **training):
    samples = np.random.default_rng(1).laplace(size=(500, units.shape[2])).astype(np.float32)
    steps = np.arange(1, len(units) + 1) ** 2
    knobs, side = {"seed": 0, "contrast": "u^4/4"}, round(len(space.mean) ** 0.5)
    record = Record("example", "fastica", knobs, (side, side), tags=("shown",))
    training = Training(steps, units, **training)
    return analyse(record, training, space, samples, order, contrast, space.scales**2)


def synthetic_run(kind="smooth", checkpoints=12, units=9, dims=20, size=6, seed=0, **extras):
    paths = paths_of(kind, checkpoints, units, dims, seed)
    return run_of(paths, space_of(dims, size, seed), **extras)


def cosines(ours, theirs):
    """For each pair of tiles: 1 if both are blank, and 0 if only one is."""
    ours, theirs = (tiles.reshape(len(tiles), -1).astype(float) for tiles in (ours, theirs))
    lengths = np.linalg.norm(ours, axis=1) * np.linalg.norm(theirs, axis=1)
    both_blank = ~ours.any(axis=1) & ~theirs.any(axis=1)
    return np.divide((ours * theirs).sum(axis=1), lengths, out=both_blank * 1.0, where=lengths > 0)


def in_node(script, given):
    """Run a module that sees `given` and prints JSON."""
    prelude = 'import fs from "node:fs"; const given = JSON.parse(fs.readFileSync(0, "utf8"));'
    command = ["node", "--input-type=module", "--eval", prelude + script]
    done = subprocess.run(
        command, input=json.dumps(given), cwd=ROOT, text=True, capture_output=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
