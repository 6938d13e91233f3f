// What the browser tests share: the engine, with arrays passed as plain lists.

export * from "../../web/live/engine/index.js";

export async function upload(gpu, { rows, dims, pixels, grid, side }) {
  if (!rows) return gpu.images(Float32Array.from(pixels), Uint32Array.from(grid), side);
  const identity = new Float32Array(dims * dims).map((_, i) => Number(i % (dims + 1) === 0));
  return gpu.project(Float32Array.from(rows), new Float32Array(dims), identity);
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
