/** Runs each shader on its rows, one invocation for each vec4f, and returns the rows after it. */
export async function runShaders(jobs) {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const results = [];
  for (const [code, rows] of jobs) {
    const size = 4 * rows.length;
    const buffer = device.createBuffer({ size, usage: STORAGE | COPY_SRC | COPY_DST });
    const readable = device.createBuffer({ size, usage: MAP_READ | COPY_DST });
    device.queue.writeBuffer(buffer, 0, Float32Array.from(rows));
    const compute = { module: device.createShaderModule({ code }) };
    const pipeline = await device.createComputePipelineAsync({ layout: "auto", compute });
    const layout = pipeline.getBindGroupLayout(0);
    const entries = [{ binding: 0, resource: { buffer } }];
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout, entries }));
    pass.dispatchWorkgroups(rows.length / 4);
    pass.end();
    encoder.copyBufferToBuffer(buffer, 0, readable, 0, size);
    device.queue.submit([encoder.finish()]);
    await readable.mapAsync(GPUMapMode.READ);
    results.push(Array.from(new Float32Array(readable.getMappedRange())));
  }
  return results;
}
