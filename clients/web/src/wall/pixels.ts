// Turns a picture's RGB bytes into light.

/** Fills `rgba` so that brightness is opacity: unlit pixels are clear, and over black it is exact. */
export function unpack(rgb: Uint8Array, rgba: Uint8ClampedArray): void {
  for (let from = 0, to = 0; to < rgba.length; from += 3, to += 4) {
    const red = rgb[from] ?? 0;
    const green = rgb[from + 1] ?? 0;
    const blue = rgb[from + 2] ?? 0;
    const level = Math.max(red, green, blue);
    const gain = level ? 255 / level : 0;
    rgba[to] = red * gain;
    rgba[to + 1] = green * gain;
    rgba[to + 2] = blue * gain;
    rgba[to + 3] = level;
  }
}
