// Fixes a kernel's sizes in its text. Its twin is `specialise` in wgsl/plans/kernels.py.

const OVERRIDE = /override (\w+): (\w+);/g;
const UNROLLED = /^( *)for \(var i = 0u; i < (\w+); i\+\+\) \{ \/\/ unrolled\r?$(.*?)^\1\}/gms;

/**
 * Overrides become constants, and marked loops are written out.
 * @param {string} source
 * @param {(name: string) => number} size The value of an override.
 * @param {number} longestUnrolled
 */
export function specialise(source, size, longestUnrolled) {
  return source
    .replace(OVERRIDE, (_, name, type) => {
      // Safari rejects long decimal literals.
      const literal = type === "f32" ? size(name).toExponential(8) : size(name);
      return `const ${name} = ${type}(${literal});`;
    })
    .replace(UNROLLED, (loop, _indent, count, body) => {
      const length = Number(count) || size(count);
      if (length > longestUnrolled) return loop;
      return Array.from({ length }, (_, i) => `{ const i = ${i}u; ${body} }`).join("\n");
    });
}
