// The outputs of all nodes as one list, and the changes that can be made to it.

import type {
  NodeState,
  OutputReport,
  OutputTable,
  SetupState,
} from "../connection/nodes-messages";
import { extent, packed, resized, type Size, type Tile } from "./arrange/tiles";
import { firstLimit } from "./power/supply";

export const KINDS: Record<OutputTable["type"], string> = {
  wled: "WLED",
  ddp: "DDP",
  artnet: "Art-Net",
  sacn: "sACN",
  opc: "OPC",
  ws281x: "Strip",
  hub75: "HUB75 panels",
  terminal: "Terminal",
};

/** One output of one node. */
export interface Display {
  /** Stays the same while the list does. */
  id: string;
  node: string;
  name: string;
  /** Null if the node's own file or flags give it, so that it cannot be changed here. */
  table: OutputTable | null;
  tile: Tile;
  report?: OutputReport;
}

export function listDisplays({ nodes, width, height }: SetupState): Display[] {
  return nodes.flatMap((node) =>
    outputsOf(node).map(({ table, report }, index): Display => {
      const label = table ? nameOf(table) : (report?.label ?? "");
      const name = report?.given_name ?? label;
      const [across, down] = report?.size ?? (table && sizeOf(table)) ?? [width, height];
      const isTurned = table ? (table.rotation ?? 0) % 180 !== 0 : report?.turned;
      const whole: Tile = isTurned ? [0, 0, down, across] : [0, 0, across, down];
      const tile = (table ? table.region : report?.region) ?? whole;
      return { id: `${node.name}/${index}/${label}`, node: node.name, name, table, tile, report };
    }),
  );
}

function outputsOf({ locked, settings, report }: NodeState) {
  if (locked) return (report?.outputs ?? []).map((report) => ({ table: null, report }));
  return settings.output.map((table, index) => ({ table, report: report?.outputs[index] }));
}

export function nameOf(table: OutputTable): string {
  if (table.type === "ws281x") return `Strip on GPIO ${table.pin ?? 18}`;
  return "host" in table ? `${KINDS[table.type]} ${table.host}` : KINDS[table.type];
}

/** As it is wired, if its keys tell. */
export function sizeOf(table: OutputTable): Size | null {
  if (table.width && table.height) return [table.width, table.height];
  if (table.type !== "hub75") return null;
  const { cols = 32, rows = 32, chain_length = 1, parallel = 1 } = table;
  return [cols * chain_length, rows * parallel];
}

export function ledCount({ report, tile }: Display): number {
  return report?.leds || tile[2] * tile[3];
}

export function hasWiring(table: OutputTable): boolean {
  return !["wled", "hub75", "terminal"].includes(table.type);
}

/** With one more, to the right of the rest. A WLED and panels see to their own current. */
export function added(all: Display[], node: string, given: OutputTable, size: Size): Display[] {
  const limit = hasWiring(given) ? { max_milliamps: firstLimit(size[0] * size[1]) } : {};
  const tile: Tile = [extent(tilesOf(all))[0], 0, ...size];
  const table = { ...limit, ...given, region: tile };
  return [...all, { id: "", node, name: nameOf(table), table, tile }];
}

/** With other keys for one. If its size has changed, the rest make way. */
export function changed(all: Display[], id: string, table: OutputTable): Display[] {
  const next = all.map((display) => (display.id === id ? { ...display, table } : display));
  const old = all.find((display) => display.id === id);
  if (!old?.table) return all;
  const turn = (size: Size, degrees = 0): Size => (degrees % 180 ? [size[1], size[0]] : size);
  const [, , ...covered] = old.tile;
  const isResized = `${sizeOf(table)}` !== `${sizeOf(old.table)}`;
  const wired = (isResized && sizeOf(table)) || turn(covered, old.table.rotation);
  const size = turn(wired, table.rotation);
  if (`${size}` === `${covered}`) return next;
  return arranged(next, resized(tilesOf(all), all.indexOf(old), size));
}

export function removed(all: Display[], id: string): Display[] {
  const rest = all.filter((display) => display.id !== id);
  return arranged(rest, tilesOf(rest));
}

/** With a tile for each. The wall starts where they do, unless one of them cannot move. */
export function arranged(all: Display[], tiles: readonly Tile[]): Display[] {
  const places = all.every(({ table }) => table) ? packed(tiles) : tiles;
  return all.map((display, index) => {
    const tile = places[index];
    const { table } = display;
    return table && tile ? { ...display, tile, table: { ...table, region: tile } } : display;
  });
}

export function tilesOf(displays: readonly Display[]): Tile[] {
  return displays.map(({ tile }) => tile);
}
