"""Each plan against its batch method, through wgpu-py."""

import json
from dataclasses import replace

import numpy as np
import pytest

from gaborlab.backends.webgpu import executor
from gaborlab.backends.webgpu.device import open_device
from gaborlab.backends.webgpu.executor import Run
from gaborlab.methods import METHODS, PLANS
from tests.kernels.cases import CASES, Case, assert_same_units
from wgsl.plans import bundle
from wgsl.plans.all_units import _FROM_ANYWHERE, _FROM_NEARBY
from wgsl.plans.all_units_frame import Frame

TILED = [shape for shape in PLANS["pursuit"].shapes if shape["tiled"]]


def assert_agrees(case, **forced):
    live, batch = case.finish(**forced), case.batch
    assert not live.diverged
    assert live.found == len(live.units)
    if "iterations" in batch.per_unit:
        # Rounding can move the step at which a unit crosses the tolerance.
        np.testing.assert_allclose(live.iterations, batch.per_unit["iterations"], atol=1)
        np.testing.assert_array_equal(live.converged, batch.per_unit["converged"])
        np.testing.assert_allclose(live.units @ live.units.T, np.eye(live.found), atol=1e-6)
        assert live.step == live.iterations.sum()
        assert_same_units(live.units, batch.units[-1], 2e-3)
    else:
        assert live.step == case.method.steps
        assert_same_units(live.units, batch.units[-1])
        assert_same_units(
            live.filters, (batch.units if batch.filters is None else batch.filters)[-1]
        )


@pytest.mark.parametrize("software", [0, 1])
@pytest.mark.parametrize("name", CASES)
def test_each_method_agrees_with_its_batch_method(name, software):
    first_shape = {} if software else PLANS[name].shapes[0]
    assert_agrees(CASES[name], SOFTWARE=software, **first_shape)


@pytest.mark.parametrize("name", CASES)
def test_a_real_gpus_kernels_gauge_the_same_objective(name):
    tiled = CASES[name].start(SOFTWARE=0, **PLANS[name].shapes[0]).snapshot().gauged
    assert tiled == pytest.approx(CASES[name].start(SOFTWARE=1).snapshot().gauged, rel=1e-4)
    assert tiled != 0


@pytest.mark.parametrize(("steps", "apart"), [(_FROM_NEARBY, 2000), (_FROM_ANYWHERE, 3e6)])
def test_orthonormalising_covers_its_stated_range(steps, apart):
    frame, rng = Frame(), np.random.default_rng(0)
    plan = frame.finish(frame.orthonormalise(steps)).as_data()
    left, right = np.linalg.qr(rng.normal(size=(2, 24, 24))).Q
    rows = left * np.geomspace(1, 1 / apart, 24) @ right
    run = executor.start(plan, "", executor.load(rows), rows, {"steps": 1})
    run.advance(1)
    units = run.snapshot().units
    np.testing.assert_allclose(units @ units.T, np.eye(24), atol=1e-3)
    np.testing.assert_allclose(units, left @ right, atol=1e-3 + apart * 1e-7)


def test_the_cases_cover_every_method_and_both_endings_of_a_unit():
    assert CASES.keys() == PLANS.keys()
    assert 1 < CASES["gradient-pursuit"].batch.per_unit["converged"].sum() < 11


@pytest.mark.parametrize("shape", TILED[1:], ids=lambda shape: "-".join(map(str, shape.values())))
def test_every_shape_gives_the_same_units(shape):
    if (
        max(shape["threads"], shape["climbers"])
        > open_device().limits["max-compute-workgroup-size-x"]
    ):
        pytest.skip("This adapter's workgroups are too small.")
    knobs = {"patches": 9001, "dims": 41, "units": 3, "steps": 4}
    assert_agrees(Case("gradient-pursuit", knobs), SOFTWARE=0, **shape | {"groups": 3})


@pytest.mark.parametrize("software", [0, 1])
@pytest.mark.parametrize(("patches", "dims"), [(2, 1), (70, 64), (700, 137)])
def test_pursuit_takes_any_size(patches, dims, software):
    knobs = {"patches": patches, "dims": dims, "units": min(dims, 3), "steps": 3}
    assert_agrees(
        Case("gradient-pursuit", knobs), SOFTWARE=software, **TILED[0] if not software else {}
    )


@pytest.mark.parametrize(("together", "held"), [(1, 12), (2, 1), (4, 6)])
def test_every_shape_of_inference_gives_the_same_units(together, held):
    assert_agrees(CASES["sparsenet"], SOFTWARE=0, together=together, held=held)


def test_large_products_agree_too():
    knobs = {"patches": 3000, "dims": 100, "units": 93, "steps": 2, "contrast": "kurtosis"}
    case = Case("fastica", knobs)
    assert_same_units(case.finish(SOFTWARE=0).units, case.batch.units[-1], 1e-3)


def test_a_unit_in_mid_climb_is_shown_and_later_ones_are_zero():
    case = CASES["gradient-pursuit"]
    run = case.start(SOFTWARE=1)
    run.advance(5)
    live = run.snapshot()
    assert (live.step, live.found, live.iterations[0]) == (5, 0, 5)
    np.testing.assert_allclose(live.units, case.batch.units[4], atol=1e-5)


@pytest.mark.parametrize("name", CASES)
def test_a_run_that_overflows_is_marked_as_diverged(name):
    huge = {"rate": 1e30} if name == "sparsenet" else {"contrast": "1e30 * u^4"}
    case = Case(name, CASES[name].knobs)
    case.method = replace(case.method, **huge)
    assert case.finish().diverged


@pytest.mark.parametrize("name", ["gradient-pursuit", "hebbian"])
def test_a_rate_that_sets_itself_agrees_too(name):
    assert_agrees(Case(name, CASES[name].knobs | {"rate": "auto"}))


@pytest.mark.parametrize("dims", [1, 8, 16, 17, 64])
@pytest.mark.parametrize("name", ["pursuit", "gradient-pursuit"])
def test_the_pursuits_fit_the_smallest_gpu(name, dims):
    case = Case(name, {"patches": 300, "dims": dims, "units": 1, "steps": 2})
    assert_agrees(case, SOFTWARE=0, MAX_THREADS=256, MAX_SHARED_BYTES=16_384, **TILED[0])


@pytest.mark.parametrize("fault", ["is skipped", "does not compile"])
def test_a_faulty_shape_is_not_chosen(fault, monkeypatch):
    shapes = [TILED[0] | {"threads": threads, "groups": 2} for threads in (32, 64)]
    plan = replace(PLANS["gradient-pursuit"], shapes=shapes, trial_steps=1)
    monkeypatch.setattr(METHODS["gradient-pursuit"], "plan", plan)
    compile_dispatch = Run._compile_dispatch

    def faulty(run, stage):
        if run.sizes["threads"] == 32 or "sweep" not in stage["kernels"]:
            return compile_dispatch(run, stage)
        broken = {"groups": [0, 1, 1]} if fault == "is skipped" else {"kernels": ["sweep"]}
        return compile_dispatch(run, stage | broken)

    monkeypatch.setattr(Run, "_compile_dispatch", faulty)
    assert_agrees(Case("gradient-pursuit", {"patches": 20_000, "dims": 9, "steps": 3}), SOFTWARE=0)


def test_the_bundle_is_json():
    assert json.loads(json.dumps(bundle(PLANS))) == bundle(PLANS)
