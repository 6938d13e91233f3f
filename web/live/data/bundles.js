// Fetches the data sets that site_builder/pages/live_data.py writes.

/**
 * @typedef {object} DataSet
 * @property {string} name
 * @property {string} title
 * @property {string} path From the page.
 * @property {boolean} isBytes Otherwise the pixels are float32.
 * @property {[height: number, width: number, count: number][]} shapes
 * @property {number} border
 * @property {boolean} spectrallyWhitened
 * @property {{patches: number, seed: number}[]} components The samples whose PCA is shipped.
 */

/**
 * @param {DataSet} dataSet
 * @param {string} page The page's address.
 * @returns {Promise<import("../maths/patches.js").ImageSet>}
 */
export async function fetchImages(dataSet, page) {
  const { title, isBytes, border, spectrallyWhitened } = dataSet;
  /** @type {[number, number][]} */
  const shapes = dataSet.shapes.flatMap(([height, width, count]) =>
    Array(count).fill([height, width]),
  );
  const area = shapes.reduce((sum, [height, width]) => sum + height * width, 0);
  const buffer = await fetchFile(dataSet, page, "pixels.bin", area * (isBytes ? 1 : 4));
  const pixels = isBytes ? new Uint8Array(buffer) : new Float32Array(buffer);
  return { name: title, pixels, shapes, border, spectrallyWhitened };
}

/**
 * The principal components of a sample, or null if they were not shipped.
 * @param {DataSet} dataSet
 * @param {string} page
 * @param {{patches: number, seed: number}} sample
 * @param {number} features
 * @returns {Promise<import("../maths/components.js").PrincipalComponents | null>}
 */
export async function fetchComponents(dataSet, page, { patches, seed }, features) {
  if (!dataSet.components.some((one) => one.patches === patches && one.seed === seed)) return null;
  const name = `components-${patches}-${seed}.bin`;
  const buffer = await fetchFile(dataSet, page, name, 4 * features * (features + 2));
  const rows = new Float64Array(new Float32Array(buffer));
  return {
    mean: rows.subarray(0, features),
    variances: rows.subarray(features, 2 * features),
    axes: rows.subarray(2 * features),
  };
}

/**
 * @param {DataSet} dataSet
 * @param {string} page
 * @param {string} name
 * @param {number} bytes
 */
async function fetchFile({ path, title }, page, name, bytes) {
  const buffer = await fetch(new URL(`${path}/${name}`, page))
    .then((response) => response.arrayBuffer())
    .catch(() => null);
  if (buffer?.byteLength !== bytes) {
    throw new Error(
      `The file ${name} of ${title} did not arrive whole. Check the connection and run again.`,
    );
  }
  return buffer;
}
