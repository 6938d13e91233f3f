// What the browser tests share: the engine, with arrays passed as plain lists.

export * from "../../web/live/engine/index.js";

export { patchGrid } from "../../web/live/maths/patches.js";

export async function upload(gpu, { rows, dims, pixels, grid, side }) {
  if (rows) return gpu.samples(Float32Array.from(rows), dims);
  return gpu.images(Float32Array.from(pixels), Uint32Array.from(grid), [side, side]);
}

export function start(gpu, data, { starts, values, ...request }) {
  return gpu.start(request, { data, values, starts: Float32Array.from(starts) });
}

export async function finish(gpu, data, request) {
  const run = await start(gpu, data, request);
  try {
    return (await Array.fromAsync(run.snapshots())).at(-1);
  } finally {
    run.destroy();
  }
}

/** Passes every shader of the device through `edit`, as a faulty driver might. */
export function editShaders(device, edit) {
  const create = GPUDevice.prototype.createShaderModule.bind(device);
  device.createShaderModule = ({ code }) => create({ code: edit(code) });
}

export async function refusal(promise) {
  return promise.then(
    () => "nothing was refused",
    (error) => `${error.name}: ${error.message}`,
  );
}
