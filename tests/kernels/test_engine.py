"""The JavaScript executor, on WebGPU in Chromium."""

import json

import numpy as np
import pytest

from gaborlab.backends.webgpu import executor
from gaborlab.data.whitening import principal_components
from gaborlab.methods import PLANS
from tests.kernels.cases import CASES, Case, assert_same_units, browser_request, patches
from wgsl.plans import bundle


@pytest.fixture
def run_js(open_module):
    """run_js(body, **values) runs the body with `gpu`, the module's exports and those values."""
    page = open_module("tests/kernels/engine.js", webgpu=True)

    def run(body, **values):
        values["bundle"] = bundle(PLANS)
        script = f"""async (text) => {{
          const {{ {", ".join(values)} }} = JSON.parse(text);
          const {{ Gpu, openGpu, refusal, start, upload }} = module;
          const gpu = await openGpu(bundle);
          const result = await (async () => {{ {body} }})();
          return JSON.stringify(result, (_, item) => ArrayBuffer.isView(item) ? [...item] : item);
        }}"""
        text = json.dumps(values, default=lambda array: array.ravel().tolist())
        return json.loads(page.evaluate(script, text))

    return run


def inputs(case):
    if case.name == "sparsenet":
        grid = executor.grid_table(case.data)
        data = {"pixels": case.data.pixels, "grid": grid, "side": case.method.patch_size}
    else:
        data = {"rows": case.data, "dims": case.method.dims}
    return {"data": data, "request": browser_request(case.method)}


@pytest.mark.parametrize("name", CASES)
def test_each_method_agrees_with_its_batch_method(run_js, name):
    case = CASES[name]
    snapshots, buffers = run_js(
        """const resident = await upload(gpu, data);
        const run = await start(gpu, resident, request);
        const snapshots = await Array.fromAsync(run.snapshots());
        run.destroy();
        resident.destroy();
        return [snapshots, gpu.bufferCount];""",
        **inputs(case),
    )
    shape = case.method.shape
    assert [snapshot["done"] for snapshot in snapshots[-2:]] == [False, True]
    assert_same_units(np.reshape(snapshots[-1]["units"], shape), case.batch.units[-1], 2e-3)
    filters = case.batch.units if case.batch.filters is None else case.batch.filters
    assert_same_units(np.reshape(snapshots[2]["filters"], shape)[:1], filters[2, :1])
    kept = [snapshot["step"] for snapshot in snapshots if snapshot["checkpoint"]]
    assert kept[:8] == list(range(1, 9))
    assert max(np.divide(kept[1:], np.add(kept[:-1], 1))) <= 1.1
    assert buffers == 0


def test_shapes_for_real_gpus_are_timed_and_agree(run_js):
    case = Case("gradient-pursuit", CASES["gradient-pursuit"].knobs | {"units": 2, "steps": 10})
    last, trials = run_js(
        """const real = new Gpu(gpu.device, { description: "a real GPU" }, bundle);
        const plan = bundle.methods[request.method];
        plan.trial_steps = 1;
        plan.shapes = [32, 64].map((threads) => ({ ...plan.shapes[0], threads, groups: 2 }));
        let trials = 0;
        const create = gpu.device.createQuerySet.bind(gpu.device);
        gpu.device.createQuerySet = (options) => (trials++, create(options));
        const z = await upload(real, data);
        (await start(real, z, request)).destroy();
        const timed = trials;
        const run = await start(real, z, request);
        return [(await Array.fromAsync(run.snapshots())).at(-1), [timed, trials - timed]];""",
        **inputs(case),
    )
    assert trials == [2, 0]
    assert last["iterations"] == [10, 10]
    assert_same_units(np.reshape(last["units"], (2, -1)), case.batch.units[-1])


@pytest.mark.parametrize("name", ["hebbian", "sparsenet"])
def test_products_for_real_gpus_agree(run_js, name):
    case = Case(name, CASES[name].knobs | {"steps": 2})
    units = run_js(
        """const real = new Gpu(gpu.device, { description: "a real GPU" }, bundle);
        const plan = bundle.methods[request.method];
        plan.shapes = plan.shapes.slice(-1);
        const run = await start(real, await upload(real, data), request);
        return (await Array.fromAsync(run.snapshots())).at(-1).units;""",
        **inputs(case),
    )
    assert_same_units(np.reshape(units, case.method.shape), case.batch.units[-1])


def test_projections_agree_with_numpy_across_chunks(run_js):
    # 1,001 patches 43 times over fill more than one chunk.
    x, repeats = patches(1001, 10) + 3, 43
    space = principal_components(x).space(13)
    units = np.random.default_rng(0).normal(size=(19, 13))
    last, buffers = run_js(
        """const all = new Float32Array(x.length * repeats);
        for (let i = 0; i < repeats; i++) all.set(x, i * x.length);
        const z = await gpu.project(all, mean, Float32Array.from(filters));
        const u = await z.projections(Float32Array.from(units));
        z.destroy();
        return [u.filter((_, i) => i % z.count >= z.count - 1001), gpu.bufferCount];""",
        x=x,
        repeats=repeats,
        mean=space.mean,
        filters=space.filters(np.eye(13)),
        units=units,
    )
    np.testing.assert_allclose(last, (units @ space.project(x).T).ravel(), atol=1e-4)
    assert buffers == 0


def test_runs_stopped_at_any_point_end_quietly_and_leave_no_buffers(run_js):
    seen, buffers = run_js(
        """const z = await upload(gpu, data);
        const seen = [];
        for (const stop of [0, 1, 2, 20]) {
          const run = await start(gpu, z, request);
          const snapshots = run.snapshots();
          for (let i = 0; i < stop; i++) await snapshots.next();
          const waiting = snapshots.next();
          run.destroy();
          await waiting;
          seen.push((await snapshots.next()).done);
        }
        await z.projections(Float32Array.from(request.starts));
        return [seen, gpu.bufferCount];""",
        **inputs(CASES["gradient-pursuit"]),
    )
    assert seen == [True] * 4
    assert buffers == 1


def test_failures_are_refusals_that_leave_no_buffers(run_js):
    large, wide, blank, broken, buffers, lost, after = run_js(
        """const z = await upload(gpu, data);
        const changed = (changes) => refusal(start(gpu, z, { ...request, ...changes }));
        const results = [
          await changed({ settings: { ...request.settings, batch: 1e9 } }),
          await changed({ settings: { ...request.settings, batch: 5e6 } }),
          await changed({ settings: {} }),
          await changed({ objective: "" }),
          gpu.bufferCount,
        ];
        request.settings.steps = 1e9;
        const run = await start(gpu, z, request);
        const snapshots = run.snapshots();
        await snapshots.next();
        gpu.device.destroy();
        return [...results, await refusal(Array.fromAsync(snapshots)), await changed({})];""",
        **inputs(CASES["hebbian"]),
    )
    assert large.startswith("GpuRefusal: This needs a buffer of 61036 MiB")
    assert wide.startswith("GpuRefusal: This needs more workgroups")
    assert blank == "GpuRefusal: steps must be a number."
    assert broken.startswith("GpuRefusal: The GPU refused the work")
    assert buffers == 1
    assert lost.startswith("GpuRefusal: The GPU was lost")
    assert after.startswith("GpuRefusal: The GPU was lost")
