"""The rival on WebGPU: gradient pursuit as three plain kernels over M × N data.

Its third kernel is our own, so only the two passes over the data differ.
"""

from typing import Any

from gaborlab.methods import PLANS
from wgsl.plans import bundle
from wgsl.plans.formulas import M, N, ceiling
from wgsl.plans.kernels import SOURCES
from wgsl.plans.matrices import Matrix, add_up, matrix, padded, transpose
from wgsl.plans.plan import Plan, dispatch

_SHARED = """
override N: u32;
override M: u32;
override STRIDE: u32;
@group(0) @binding(0) var<storage, read> columns: array<f32>;
"""

_PROJECT = """
@group(0) @binding(1) var<storage, read> unit: array<f32>;
@group(0) @binding(2) var<storage, read_write> slopes: array<f32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x < N {
    var u = 0.0;
    for (var i = 0u; i < M; i++) {
      u += unit[i] * columns[i * STRIDE + id.x];
    }
    slopes[id.x] = dG(u);
  }
}
"""

_GRADIENT = """
@group(0) @binding(1) var<storage, read> slopes: array<f32>;
@group(0) @binding(2) var<storage, read_write> partials: array<f32>;
var<workgroup> parts: array<f32, 256>;

@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
  var sum = 0.0;
  for (var i = thread; i < N; i += 256) {
    sum += slopes[i] * columns[group.x * STRIDE + i];
  }
  parts[thread] = sum;
  for (var half = 128u; half > 0; half /= 2) {
    workgroupBarrier();
    if thread < half {
      parts[thread] += parts[thread + half];
    }
  }
  if thread == 0 {
    partials[group.x] = parts[0];
  }
}
"""


def plain_bundle() -> dict[str, Any]:
    """The bundle, with the rival in the place of gradient pursuit."""
    SOURCES.update(plain_project=_SHARED + _PROJECT, plain_gradient=_SHARED + _GRADIENT)
    plan, ours = Plan(), bundle(PLANS)
    samples = Matrix("samples", padded(plan, N), padded(plan, M))
    sizes = {"N": N, "M": M, "STRIDE": samples.rows}
    plan.buffer("slopes", N)
    plan.setup = [
        transpose(samples, matrix(plan, "columns", samples.columns, samples.rows)),
        add_up(Matrix("starts", 1, samples.columns), Matrix("unit", 1, samples.columns)),
    ]
    fused = ours["methods"]["gradient-pursuit"]
    climb = fused["step"][-1]
    fused["setup"] = plan.setup
    fused["step"] = [
        dispatch("objective plain_project", (ceiling(N, 256),), **sizes),
        dispatch("objective plain_gradient", (M,), **sizes),
        climb | {"constants": climb["constants"] | {"PARTIALS": 1, "SHARE": 1}},
    ]
    fused["sizes"] |= plan.sizes
    fused["buffers"] |= plan.buffers
    return ours
