"""Each language that an objective compiles to, as a function that really runs it."""

import json
import subprocess
from functools import partial

import numpy as np
import pytest

KERNEL = """
@group(0) @binding(0) var<storage, read_write> rows: array<vec4f>;

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let u = rows[id.x].w;
  rows[id.x] = vec4f(G(u), dG(u), ddG(u), u);
}
"""
SCRIPT = """
const jobs = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
const tables = jobs.map(([code, points]) => {
  const { G, dG, ddG } = new Function(`return ${code};`)();
  return [G, dG, ddG].map((f) => points.map((u) => String(f(u))));
});
console.log(JSON.stringify(tables));
"""


def in_python(jobs):
    return [[[o.evaluate(x, order) for x in u] for order in range(3)] for o, u in jobs]


def in_numpy(jobs):
    return [o.evaluator(np, 0, 1, 2)(np.float32(u)) for o, u in jobs]


def in_jax(jobs):
    import jax

    def every(points):
        pairs = zip(jobs, points, strict=True)
        return [jax.vmap(o.evaluator(jax.numpy, 0, 1, 2))(u) for (o, _), u in pairs]

    return jax.jit(every)([np.float32(u) for _, u in jobs])


def in_javascript(jobs):
    request = json.dumps([(o.javascript, list(map(float, u))) for o, u in jobs])
    done = subprocess.run(["node", "-e", SCRIPT], input=request, text=True, capture_output=True)
    assert not done.stderr
    return json.loads(done.stdout)


def in_wgpu(jobs):
    from gaborlab.backends.webgpu.device import open_device

    device = open_device()
    tables = []
    for objective, u in jobs:
        rows = np.repeat(np.float32(u)[:, None], 4, axis=1)
        buffer = device.create_buffer_with_data(data=rows, usage="STORAGE|COPY_SRC")
        module = device.create_shader_module(code=objective.wgsl + KERNEL)
        pipeline = device.create_compute_pipeline(layout="auto", compute={"module": module})
        entries = [{"binding": 0, "resource": {"buffer": buffer}}]
        group = device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries)
        encoder = device.create_command_encoder()
        work = encoder.begin_compute_pass()
        work.set_pipeline(pipeline)
        work.set_bind_group(0, group)
        work.dispatch_workgroups(len(rows))
        work.end()
        device.queue.submit([encoder.finish()])
        tables.append(np.frombuffer(device.queue.read_buffer(buffer), "f4").reshape(-1, 4).T[:3])
    return tables


def in_chromium(page, jobs):
    shaders = [(o.wgsl + KERNEL, np.repeat(u, 4).tolist()) for o, u in jobs]
    results = page.evaluate("shaders => module.runShaders(shaders)", shaders)
    return [np.reshape(rows, (-1, 4)).T[:3] for rows in results]


@pytest.fixture(params=[in_python, in_numpy, in_jax, in_javascript, in_wgpu, in_chromium])
def target(request):
    """target([(objective, points), ...]) has, for each, an array with the rows G, G′ and G″."""
    return _target(request)


@pytest.fixture(params=[in_wgpu, in_chromium])
def shader_target(request):
    return _target(request)


def _target(request):
    run = request.param
    if run is in_chromium:
        open_module = request.getfixturevalue("open_module")
        run = partial(run, open_module("tests/wgsl/run_shader.js", webgpu=True))
    return lambda jobs: [np.array(table, float) for table in run(jobs)]
