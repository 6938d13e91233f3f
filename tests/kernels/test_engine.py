"""The JavaScript executor, on WebGPU in Chromium."""

import json

import numpy as np
import pytest

from gaborlab.backends.webgpu import executor
from gaborlab.data.image_set import ImageSet
from gaborlab.data.patches import sample_patches
from gaborlab.data.whitening import principal_components
from gaborlab.methods import PLANS
from tests.kernels.cases import CASES, Case, assert_same_units, browser_request
from wgsl.plans import bundle


@pytest.fixture
def run_js(open_module):
    """run_js(body, **values) runs the body with `gpu`, the module's exports and those values."""
    page = open_module("tests/kernels/engine.js", webgpu=True)

    def run(body, **values):
        values["bundle"] = bundle(PLANS)
        script = f"""async (text) => {{
          const {{ {", ".join(values)} }} = JSON.parse(text);
          const {{ editShaders, finish, Gpu, openGpu, patchGrid, refusal, start, upload }} = module;
          const gpu = await openGpu(bundle);
          const real = new Gpu(gpu.device, {{ description: "a real GPU" }}, bundle);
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


# Two small shapes of the sweep for real GPUs, which shaders tell apart by their DEPTH.
TWO_SHAPES = """
    const plan = bundle.methods[request.method];
    plan.trial_steps = 1;
    plan.shapes = [3, 5].map((depth) => ({ ...plan.shapes[0], depth, threads: 32, groups: 2 }));
    const hasDepth = (code, depth) => code.includes(`const DEPTH = u32(${depth})`);
"""
SHORT = Case("gradient-pursuit", CASES["gradient-pursuit"].knobs | {"units": 2, "steps": 10})
LONGER = Case("gradient-pursuit", SHORT.knobs | {"rate": 0.1, "steps": 60, "tolerance": 0})
DOING_NOTHING = 'code.replace(/fn main.*{/, "$& if N > 0 { return; }")'
FAULTS = {
    "fails to compile": 'editShaders(gpu.device, (code) => (isFaulty(code) ? "nonsense" : code));',
    "does nothing": f"editShaders(gpu.device, (code) => isFaulty(code) ? {DOING_NOTHING} : code);",
    "cannot allocate": """plan.buffers.vast = ["+", 1, ["*", 1e12, ["<=", "depth", faulty]]];""",
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_first_shape_that_does_not_work_gives_way_to_the_next(run_js, fault):
    last, hopeless, buffers = run_js(
        f"""{TWO_SHAPES}
        let faulty = 3;
        const isFaulty = (code) => hasDepth(code, faulty);
        {FAULTS[fault]}
        const z = await upload(real, data);
        const last = await finish(real, z, request);
        plan.shapes.pop();
        return [last, await refusal(finish(real, z, request)), real.bufferCount];""",
        **inputs(SHORT),
    )
    assert last["iterations"] == [10, 10]
    assert_same_units(np.reshape(last["units"], (2, -1)), SHORT.batch.units[-1])
    assert hopeless.startswith("GpuRefusal")
    assert buffers == 1


@pytest.mark.parametrize(
    ("second", "winner"),
    [
        ("code", 5),
        (DOING_NOTHING, 3),
        ('code.replace("* response.x", "* response.x * 2")', 3),
        ("code", None),
    ],
    ids=["faster", "does nothing", "wrong", "clock runs backwards"],
)
def test_training_starts_before_the_trials_and_moves_to_a_faster_shape_if_it_is_right(
    run_js, second, winner
):
    last, timed_at_first, depths = run_js(
        f"""{TWO_SHAPES}
        editShaders(gpu.device, (code) => (hasDepth(code, 5) ? {second} : code));
        const {{ createQuerySet }} = GPUDevice.prototype;
        let [trials, depths] = [0, []];
        gpu.device.createQuerySet = (given) => (trials++, createQuerySet.call(gpu.device, given));
        GPUCommandEncoder.prototype.resolveQuerySet = function (_set, _first, _count, times) {{
          const ended = 5000n + (trials === 1 ? 1000n : backwards ? -10n : 10n);
          gpu.device.queue.writeBuffer(times, 0, BigUint64Array.of(5000n, ended));
        }};
        const compile = gpu.device.createComputePipelineAsync.bind(gpu.device);
        const edited = gpu.device.createShaderModule;
        gpu.device.createShaderModule = (given) => Object.assign(edited(given), given);
        gpu.device.createComputePipelineAsync = async (options) => {{
          const depth = [3, 5].find((depth) => hasDepth(options.compute.module.code, depth));
          return Object.assign(await compile(options), {{ depth }});
        }};
        const {{ setPipeline }} = GPUComputePassEncoder.prototype;
        GPUComputePassEncoder.prototype.setPipeline = function (pipeline) {{
          if (pipeline.depth) depths.push(pipeline.depth);
          setPipeline.call(this, pipeline);
        }};

        const sleep = (time) => new Promise((resolve) => setTimeout(resolve, time));
        const z = await upload(real, data);
        const run = await start(real, z, request);
        const snapshots = run.snapshots();
        await snapshots.next();
        const timedAtFirst = trials;
        await sleep(450);
        await snapshots.next();
        await run.trials;
        const last = (await Array.fromAsync(snapshots)).at(-1);
        const inTheEnd = depths.at(-1);
        await finish(real, z, request);
        return [last, timedAtFirst, [depths[0], inTheEnd, depths.at(-1)]];""",
        backwards=winner is None,
        **inputs(LONGER),
    )
    assert timed_at_first == 0
    assert depths == [3, winner or 3, winner or 3]
    assert_same_units(np.reshape(last["units"], (2, -1)), LONGER.batch.units[-1])


@pytest.mark.parametrize("name", ["sparsenet", "agf"])
def test_a_heavy_step_is_submitted_in_pieces_that_add_up(run_js, name):
    case = Case(name, CASES[name].knobs | {"steps": 2})
    units, dispatches, groups = run_js(
        """const z = await upload(gpu, data);
        // As if every product were a teraflop, on a GPU that never turns out to be quick.
        const inflate = (stage) =>
          stage.stages ? stage.stages.forEach(inflate) : (stage.work &&= 1e12);
        bundle.methods[request.method].step.forEach(inflate);
        let now = 0;
        performance.now = () => (now += 1e7);

        const submissions = [[]];
        const { dispatchWorkgroups } = GPUComputePassEncoder.prototype;
        GPUComputePassEncoder.prototype.dispatchWorkgroups = function (x, y, z) {
          submissions.at(-1).push(x * y * z);
          dispatchWorkgroups.call(this, x, y, z);
        };
        const submit = gpu.device.queue.submit.bind(gpu.device.queue);
        gpu.device.queue.submit = (commands) => (submissions.push([]), submit(commands));
        const { units } = await finish(gpu, z, request);
        const single = submissions.filter((each) => String(each) === "1").length;
        return [units, Math.max(...submissions.map((each) => each.length)), single];""",
        **inputs(case),
    )
    assert_same_units(np.reshape(units, case.method.shape), case.batch.units[-1])
    assert dispatches <= 2, "Only a report's two small kernels go together."
    assert groups >= 2 * (6 if name == "sparsenet" else 24), "One workgroup at a time."


def test_units_that_are_not_finite_end_the_run_even_if_the_gpu_does_not_notice(run_js):
    last = run_js(
        """editShaders(gpu.device, (code) => code.replace("progress.diverged |=", "_ ="));
        request.settings.rate = 1000;
        return finish(gpu, await upload(gpu, data), request);""",
        **inputs(CASES["infomax"]),
    )
    assert last["diverged"]
    assert not last["done"]


@pytest.mark.parametrize("name", ["hebbian", "sparsenet"])
def test_products_for_real_gpus_agree(run_js, name):
    case = Case(name, CASES[name].knobs | {"steps": 2})
    units = run_js(
        """const plan = bundle.methods[request.method];
        plan.shapes = plan.shapes.slice(-1);
        const run = await start(real, await upload(real, data), request);
        return (await Array.fromAsync(run.snapshots())).at(-1).units;""",
        **inputs(case),
    )
    assert_same_units(np.reshape(units, case.method.shape), case.batch.units[-1])


@pytest.mark.parametrize(("kind", "channels"), [("Uint8Array", 1), ("Float32Array", 3)])
def test_patches_are_cut_measured_and_projected_as_in_numpy(run_js, kind, channels):
    # An odd number of bytes, and more patches than one chunk holds.
    rng, count, side = np.random.default_rng(0), 9001, 3
    planes = rng.integers(0, 256 if channels == 1 else 128, (channels, 3, 21, 17)).astype(
        np.float32
    )
    scale = 255 if kind == "Uint8Array" else 1
    by_channel = [sample_patches(ImageSet("noise", list(each)), count, side, 7) for each in planes]
    x = np.stack(by_channel, axis=-1).reshape(count, -1).astype(float) / scale
    space, units = principal_components(x).space(7), rng.normal(size=(9, 7))
    covariance, projections, buffers = run_js(
        f"""const images = {{ pixels: {kind}.from(pixels), channels, shapes, border: 0 }};
        const sample = {{ grid: patchGrid(images, side), seed: 7, count }};
        const covariance = await gpu.covarianceOf(sample, async () => {{}});
        const z = await gpu.project(sample, {{ mean, whitening }}, async () => {{}});
        const projections = await z.projections(Float32Array.from(units));
        z.destroy();
        return [covariance, projections, gpu.bufferCount];""",
        pixels=np.moveaxis(planes, 0, -1),
        channels=channels,
        shapes=[[21, 17]] * 3,
        side=side,
        count=count,
        units=units,
        mean=space.mean,
        whitening=space.filters(np.eye(7)),
    )
    expected = np.tril(np.cov(x.T, bias=True))
    np.testing.assert_allclose(covariance["matrix"], expected.ravel(), atol=1e-11 * expected.max())
    np.testing.assert_allclose(covariance["mean"], x.mean(axis=0), rtol=1e-12)
    np.testing.assert_allclose(projections, (units @ space.project(x).T).ravel(), atol=1e-4)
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
