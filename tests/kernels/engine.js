// What the browser tests share: the engine, with arrays passed as plain lists.

export * from "../../web/live/engine/index.js";

export async function upload(gpu, { rows, dims, pixels, grid, side }) {
  return rows
    ? gpu.samples(Float32Array.from(rows), dims)
    : gpu.images(Float32Array.from(pixels), Uint32Array.from(grid), side);
}

export function start(gpu, data, request) {
  return gpu.start({ ...request, data, starts: Float32Array.from(request.starts) });
}

export async function refusal(promise) {
  return promise.then(
    () => "nothing was refused",
    (error) => `${error.name}: ${error.message}`,
  );
}
