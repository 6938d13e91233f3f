"""Gradient pursuit in Chromium: the fused step beside three plain kernels, and the way to it."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import Page

from benchmarks.browser import visiting
from benchmarks.live_plain import plain_bundle
from gaborlab.methods import PLANS, configure
from wgsl import compile_objective
from wgsl.plans import bundle

ROOT = Path(__file__).parents[1]
SIZES = [(50_000, 64), (4_000, 16), (30_001, 37), (100_000, 192)]

MEASURE = """async (text) => {
  const { bundle, request, count, dims } = JSON.parse(text);
  const gpu = await (await import("./index.js")).openGpu(bundle);
  const rows = new Float32Array(count * dims).map(() => Math.sqrt(12) * (Math.random() - 0.5));

  const began = performance.now();
  const data = await gpu.samples(rows, dims);
  const run = await gpu.start(request, { data, starts: Float32Array.from(request.starts) });
  const seen = [];
  for await (const { step } of run.snapshots()) {
    seen.push({ step, time: performance.now() });
    if (step > 4 && seen.at(-1).time > seen[0].time + 2000) break;
  }
  gpu.destroy();
  const [first, last] = [seen[0], seen.at(-1)];
  const step = (last.time - first.time) / (last.step - first.step);
  return { name: gpu.name, start: first.time - began, step };
}"""


@contextmanager
def engine_page() -> Iterator[Page]:
    with TemporaryDirectory() as folder:
        entry = ROOT / "web/live/engine/index.js"
        options = ["--bundle", "--format=esm", "--log-level=warning", f"--outdir={folder}"]
        subprocess.run([str(ROOT / "node_modules/.bin/esbuild"), str(entry), *options], check=True)
        Path(folder, "index.html").write_text("<!doctype html>")
        with visiting(Path(folder), webgpu=True) as (browser, url):
            page = browser.new_page()
            page.goto(url)
            yield page


def measure(page: Page, plans: dict[str, Any], count: int, dims: int) -> Any:
    method = configure("gradient-pursuit", {"patches": count, "dims": dims, "tolerance": 0})
    request = {
        "method": method.name,
        "objective": compile_objective(method.objective).wgsl,
        "starts": method.first_units(dims),
        "settings": method.plan_settings,
    }
    values = {"bundle": plans, "request": request, "count": count, "dims": dims}
    return page.evaluate(MEASURE, json.dumps(values, default=lambda array: array.ravel().tolist()))


def main() -> None:
    print("| N × M | adapter | ms to the first step | ms a step | three kernels | ratio |")
    print("|---|---|---|---|---|---|")
    with engine_page() as page:
        for count, dims in SIZES:
            ours, plain = (
                measure(page, plans, count, dims) for plans in (bundle(PLANS), plain_bundle())
            )
            print(
                f"| {count:,} × {dims} | {ours['name']} | {ours['start']:.0f} | {ours['step']:.2f} "
                f"| {plain['step']:.2f} | {plain['step'] / ours['step']:.1f} |"
            )


if __name__ == "__main__":
    main()
