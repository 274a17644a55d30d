// Converts a picture's RGB bytes to a canvas's RGBA pixels.

/** The numbers of the pixels whose bits are set, with the first pixel in the highest bit. */
export function pixelsIn(bits: Uint8Array): Uint32Array {
  const found: number[] = [];
  for (const [index, byte] of bits.entries()) {
    for (let bit = 0; bit < 8; bit++) if (byte & (0x80 >> bit)) found.push(index * 8 + bit);
  }
  return Uint32Array.from(found);
}

/** Makes these pixels clear. */
export function erase(pixels: Uint32Array, rgba: Uint8ClampedArray): void {
  for (const pixel of pixels) rgba[pixel * 4 + 3] = 0;
}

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
