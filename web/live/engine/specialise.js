// Fixes a kernel's sizes in its text.

const OVERRIDE = /override (\w+): (\w+);/g;
const UNROLLED = /^( *)for \(var i = 0u; i < (\w+); i\+\+\) \{ \/\/ unrolled\r?$(.*?)^\1\}/gms;

/**
 * Overrides become constants, because an override cannot size a function's own array. Marked loops
 * are written out, because SwiftShader unrolls none, and then keeps such arrays in memory.
 * @param {string} source
 * @param {(name: string) => number} size The value of an override.
 */
export function specialise(source, size) {
  return source
    .replace(OVERRIDE, (_, name, type) => {
      // Safari rejects long decimal literals.
      const literal = type === "f32" ? size(name).toExponential(8) : size(name);
      return `const ${name} = ${type}(${literal});`;
    })
    .replace(UNROLLED, (_, _indent, count, body) =>
      Array.from({ length: size(count) }, (_, i) => `{ const i = ${i}u; ${body} }`).join("\n"),
    );
}
