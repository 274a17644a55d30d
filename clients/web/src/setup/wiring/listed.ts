// A wiring that lists each LED's cell, as an uploaded file gives it.

import type { ListedWiring, OutputTable } from "../../connection/nodes-messages";

/** The keys that describe a wiring, which a listed one replaces. */
const WIRING_KEYS = ["start", "panel_size", "panel_wiring", "panel_start", "skip", "holes"];

export function withListed(output: OutputTable, listed: ListedWiring): OutputTable {
  const kept = Object.entries(output).filter(([key]) => !WIRING_KEYS.includes(key));
  return { ...(Object.fromEntries(kept) as OutputTable), ...listed };
}

/** The place of each lit LED, along the wire. */
export function wirePath({ width, wiring }: ListedWiring): [number, number][] {
  return wiring.filter((cell) => cell >= 0).map((cell) => [cell % width, Math.floor(cell / width)]);
}

export function describeWire(listed: ListedWiring): string {
  const path = wirePath(listed);
  const dark = listed.wiring.length - path.length;
  const count = `${listed.wiring.length.toLocaleString("en")} LEDs${dark ? `, ${dark} dark` : ""}`;
  const place = ([x, y] = [0, 0]) => `column ${x + 1}, row ${y + 1}`;
  return `${listed.width} × ${listed.height}, ${count}. The wire starts at ${place(path[0])}.`;
}
