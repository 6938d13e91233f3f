// Reads the tiles that gaborlab.store.pack_tiles writes: the twin of gaborlab/store/keyframes.py.

import { unzipSync, unzlibSync } from "fflate";

/** @typedef {"basis" | "filters" | "outputs"} View */
/** @typedef {Uint8Array | Int8Array | Int16Array | Int32Array | Float32Array | Float64Array} Numbers */
/** @typedef {{track: Track, weights: Float32Array, drawn: Map<number, {frame: number, tile: Float32Array}>}} Source */

const ARRAY_TYPES = {
  u1: Uint8Array,
  i1: Int8Array,
  i2: Int16Array,
  i4: Int32Array,
  f4: Float32Array,
  f8: Float64Array,
};

/** @param {Response} response */
export async function unpackTiles(response) {
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  const files = Object.entries(unzipSync(new Uint8Array(await response.arrayBuffer())));
  return new Tiles(Object.fromEntries(files.map(([name, npy]) => [name.slice(0, -4), read(npy)])));
}

/** A run's tiles at every checkpoint that it kept. Each tile has a scale of its own. */
export class Tiles {
  /** @type {Map<View, Source>} */
  #views = new Map();
  #axes;
  #coordinates;

  /** @param {Record<string, Numbers>} arrays */
  constructor(arrays) {
    const scales = Float32Array.from(arrays.scales);
    const [units, filters, outputs] = ["units", "filters", "outputs"].map((name) =>
      `${name}_codes` in arrays ? new Track(arrays, name, scales.length) : undefined,
    );
    if (!units) throw new Error("This file holds no tiles.");
    this.#views.set("basis", { track: units, weights: scales, drawn: new Map() });
    this.#views.set("filters", {
      track: filters ?? units,
      weights: scales.map((s) => 1 / s),
      drawn: new Map(),
    });
    if (outputs) this.#views.set("outputs", { track: outputs, weights: scales, drawn: new Map() });
    this.#axes = new Axes(arrays.axes, arrays.axis_levels[0], scales.length);
    this.#coordinates = new Float32Array(this.#axes.rows.length / this.#axes.pixels);
    this.units = units.count;
    /** The numbers in one tile. Its shape is the run's to say. */
    this.length = this.#axes.pixels;
    this.checkpoints = arrays.checkpoints[0];
    this.views = [...this.#views.keys()];
  }

  /**
   * Every unit's tile, one after another. A view with no history shows its last checkpoint.
   * @param {View} view
   * @param {number} checkpoint
   */
  at(view, checkpoint) {
    return this.#draw(view, checkpoint, 0, this.units);
  }

  /**
   * @param {View} view
   * @param {number} checkpoint
   * @param {number} unit
   */
  unitAt(view, checkpoint, unit) {
    return this.#draw(view, checkpoint, unit, 1);
  }

  /**
   * @param {View} view
   * @param {number} checkpoint
   * @param {number} first
   * @param {number} count
   */
  #draw(view, checkpoint, first, count) {
    const source = this.#views.get(view);
    if (!source) throw new Error(`This run has no ${view}.`);
    const { pixels } = this.#axes;
    const tiles = new Float32Array(count * pixels);
    for (let i = 0; i < count; i++) {
      const span = source.track.span(first + i, checkpoint);
      if (!span) continue;
      const { before, share } = span;
      const early = this.#keyframe(source, first + i, before);
      const late = share ? this.#keyframe(source, first + i, before + 1) : early;
      for (let pixel = 0, at = i * pixels; pixel < pixels; pixel++) {
        tiles[at + pixel] = early[pixel] + share * (late[pixel] - early[pixel]);
      }
    }
    return tiles;
  }

  /**
   * As a tile. That is the costly step, so each unit keeps the two that the slider is between.
   * @param {Source} source
   * @param {number} unit
   * @param {number} frame
   */
  #keyframe({ track, weights, drawn }, unit, frame) {
    const place = 2 * unit + (frame % 2);
    const kept = drawn.get(place) ?? { frame: -1, tile: new Float32Array(this.length) };
    if (kept.frame !== frame) {
      const dims = weights.length;
      for (let i = 0; i < dims; i++) {
        this.#coordinates[i] = weights[i] * track.directions[frame * dims + i];
      }
      this.#axes.combine(this.#coordinates, kept.tile.fill(0));
      kept.frame = frame;
      drawn.set(place, kept);
    }
    return kept.tile;
  }
}

class Track {
  /**
   * @param {Record<string, Numbers>} arrays
   * @param {string} name
   * @param {number} dims
   */
  constructor(arrays, name, dims) {
    const [keys, factors] = [arrays[`${name}_keys`], arrays[`${name}_factors`]];
    const codes = read(unzlibSync(/** @type {Uint8Array} */ (arrays[`${name}_codes`])));
    const frames = codes.length / dims;
    this.times = keys.subarray(-frames);
    this.count = keys.length - 1 - frames;
    this.firsts = new Int32Array(this.count + 1);
    this.directions = new Float32Array(codes.length);
    for (let unit = 0; unit < this.count; unit++) {
      this.firsts[unit + 1] = this.firsts[unit] + keys[1 + unit];
    }
    for (let frame = 0; frame < frames; frame++) {
      const [carry, step] = [factors[frame], factors[frames + frame]];
      for (let i = frame * dims; i < (frame + 1) * dims; i++) {
        this.directions[i] = step * codes[i] + (carry ? carry * this.directions[i - dims] : 0);
      }
    }
  }

  /**
   * The unit's last keyframe by this time, and how far it is towards the next. Null before it begins.
   * @param {number} unit
   * @param {number} time
   */
  span(unit, time) {
    const { times } = this;
    const last = this.firsts[unit + 1] - 1;
    let before = this.firsts[unit];
    if (times[before] > time) return null;
    while (before < last && times[before + 1] <= time) before++;
    const share = before < last ? (time - times[before]) / (times[before + 1] - times[before]) : 0;
    return { before, share };
  }
}

// Axes added in one pass over a tile, whose loads and stores are what bound a slider move.
const BLOCK = 8;

class Axes {
  /**
   * @param {Numbers} codes
   * @param {number} levels
   * @param {number} dims
   */
  constructor(codes, levels, dims) {
    this.pixels = codes.length / dims;
    this.rows = new Float32Array(Math.ceil(dims / BLOCK) * BLOCK * this.pixels);
    for (let i = 0; i < codes.length; i++) this.rows[i] = codes[i] / levels;
    this.arePixels =
      dims === this.pixels && this.rows.every((value, i) => value === (i % (dims + 1) ? 0 : 1));
  }

  /**
   * @param {Float32Array} coordinates padded, like the axes, to whole blocks
   * @param {Float32Array} tile
   */
  combine(coordinates, tile) {
    if (this.arePixels) return tile.set(coordinates.subarray(0, tile.length));
    const { rows, pixels: n } = this;
    for (let axis = 0; axis < coordinates.length; axis += BLOCK) {
      // One by one: destructuring allocates, and collecting it makes the slider stutter.
      const a = coordinates[axis];
      const b = coordinates[axis + 1];
      const c = coordinates[axis + 2];
      const d = coordinates[axis + 3];
      const e = coordinates[axis + 4];
      const f = coordinates[axis + 5];
      const g = coordinates[axis + 6];
      const h = coordinates[axis + 7];
      for (let pixel = 0, i = axis * n; pixel < n; pixel++, i++) {
        tile[pixel] +=
          a * rows[i] +
          b * rows[i + n] +
          (c * rows[i + 2 * n] + d * rows[i + 3 * n]) +
          (e * rows[i + 4 * n] + f * rows[i + 5 * n] + (g * rows[i + 6 * n] + h * rows[i + 7 * n]));
      }
    }
  }
}

/**
 * The numbers in an .npy file of format 1, little-endian and in row order.
 * @param {Uint8Array} npy
 */
function read(npy) {
  const start = 10 + npy[8] + 256 * npy[9];
  const type = new TextDecoder().decode(npy.subarray(10, start)).match(/'descr': '.(\w+)'/)?.[1];
  return new ARRAY_TYPES[/** @type {keyof typeof ARRAY_TYPES} */ (type)](npy.slice(start).buffer);
}
