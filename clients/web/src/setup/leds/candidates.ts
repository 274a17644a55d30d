// What could become a display: a controller that answered, a typed address, or a node's pins.

import type { DisplayState, Found, Offers, OutputTable } from "../../connection/nodes-messages";
import { USUAL_PORTS } from "../../owner/led-defaults";
import type { Size } from "../arrange/tiles";

export interface Candidate {
  name: string;
  detail: string;
  output: OutputTable;
  /** Known only for a WLED with a 2D set-up, which needs no more questions. */
  size?: Size;
  problem?: string | null;
}

export function fromFound({ kind, host, name, size, leds, universes }: Found): Candidate {
  if (kind === "artnet") {
    const start_universe = universes.length ? Math.min(...universes) : 0;
    return { name, detail: `Art-Net · ${host}`, output: { type: "artnet", host, start_universe } };
  }
  if (size)
    return { name, detail: `${size.join(" × ")} · ${host}`, output: { type: "wled", host }, size };
  const output = { type: "ddp", host: splitAddress(host).host } as const;
  return { name, detail: `${leds ?? "Some"} LEDs · ${host}`, output };
}

export function fromOffers({ pins, panels, panels_problem }: Offers): Candidate[] {
  const strips = pins.map(({ pin, problem }) => ({
    name: `Strip on GPIO ${pin}`,
    detail: "WS2812, SK6812 and the like",
    output: { type: "ws281x", pin } as OutputTable,
    problem,
  }));
  const hub75: Candidate = {
    name: "HUB75 panels",
    detail: "On a HAT or bonnet, or wired by hand",
    output: { type: "hub75" },
    problem: panels_problem,
  };
  return panels ? [...strips, hub75] : strips;
}

/** An address as it was typed or pasted, perhaps with a scheme, a port or a path. */
export function splitAddress(text: string): { host: string; port?: number } {
  const address = text.trim().replace(/^\w+:\/\/|\/.*$/g, "");
  const [, ipv6, name, port] = /^(?:\[(.*)\]|([^:]*))(?::(\d+))?$/.exec(address) ?? [];
  const host = ipv6 ?? name ?? address;
  return port ? { host, port: Number(port) } : { host };
}

/** Whether these LEDs are on the wall already, and so not worth offering. */
export function isAdded(
  output: OutputTable,
  node: string,
  displays: readonly Pick<DisplayState, "node" | "output">[],
): boolean {
  return displays.some(
    (each) => each.output && destination(each.node, each.output) === destination(node, output),
  );
}

/** A text that is equal for two outputs only if they send to the same LEDs. */
function destination(node: string, output: OutputTable): string {
  if (output.type === "ws281x") return `${node} pin ${output.pin ?? 18}`;
  if (!("host" in output)) return `${node} ${output.type}`;
  const keys: Record<string, unknown> = { ...output };
  const { port = USUAL_PORTS[output.type], start_universe, channel, start_channel = 1 } = keys;
  const universe = start_universe ?? channel ?? (output.type === "sacn" ? 1 : 0);
  return `${splitAddress(output.host).host} ${port} ${universe} ${start_channel}`;
}
