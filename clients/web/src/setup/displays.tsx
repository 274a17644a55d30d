// What every step says about displays: their kinds, numbers and colours.

import type { ComponentChildren } from "preact";
import type { OutputTable } from "../connection/nodes-messages";
import { state } from "../owner/store";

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

/** These are easy to tell apart, and none of them is a colour of the test card. */
const COLORS = [
  "60 240 170",
  "255 197 61",
  "200 150 255",
  "90 200 255",
  "255 140 190",
  "255 150 80",
];

/** A name for LEDs that are not saved yet. Saved ones are named by the server. */
export function nameOf(output: OutputTable): string {
  if (output.type === "ws281x") return `Strip on GPIO ${output.pin ?? 18}`;
  return "host" in output ? `${KINDS[output.type]} ${output.host}` : KINDS[output.type];
}

export function hasWiring(output: OutputTable): boolean {
  return !["wled", "hub75", "terminal"].includes(output.type);
}

/** A display's number and colour are the same on every step. */
export function numberOf(id: string): number {
  return state().setup.displays.findIndex((display) => display.id === id) + 1;
}

export function colorOf(id: string): Record<string, string | undefined> {
  return { "--accent": COLORS[(numberOf(id) - 1) % COLORS.length] };
}

export function Badge({ id }: { id: string }) {
  return (
    <span class="badge" style={colorOf(id)}>
      {numberOf(id)}
    </span>
  );
}

/** A name, with small print below it. */
export function Who({ name, children }: { name: string; children?: ComponentChildren }) {
  return (
    <span class="who">
      <bdi class="name">{name}</bdi>
      <small>{children}</small>
    </span>
  );
}
