// A form for the keys of an output that looking cannot tell, such as its address.

import type { OutputTable } from "../../connection/nodes-messages";
import { make } from "../../ui/dom";
import { input, labelled, numberInput, onSubmit, select, submitButton } from "../../ui/widgets";

/** A label, and either the default of a number or the choices. With neither, it is text. */
type Field = [label: string, usual?: number | string[]];

const HOST: Record<string, Field> = { host: ["Address"] };
const FIELDS: Record<OutputTable["type"], Record<string, Field>> = {
  wled: HOST,
  ddp: { ...HOST, port: ["Port", 4048] },
  artnet: { ...HOST, start_universe: ["First universe", 0], port: ["Port", 6454] },
  sacn: { ...HOST, start_universe: ["First universe", 1], port: ["Port", 5568] },
  opc: { ...HOST, channel: ["Channel", 0], port: ["Port", 7890] },
  ws281x: { pin: ["GPIO", 18], dma: ["DMA channel", 10] },
  hub75: {
    cols: ["A panel’s width", 32],
    rows: ["A panel’s height", 32],
    chain_length: ["Panels in a chain", 1],
    parallel: ["Chains", 1],
    hardware_mapping: ["Board", ["regular", "adafruit-hat", "adafruit-hat-pwm"]],
    led_rgb_sequence: ["Colour order", ["RGB", "RBG", "GRB", "GBR", "BRG", "BGR"]],
  },
  terminal: {},
};

/** Keys that are left at their default stay out of the table, and all others are kept. */
export function outputForm(
  output: OutputTable,
  verb: string,
  use: (output: OutputTable) => unknown,
): HTMLFormElement {
  const keys: Record<string, unknown> = { ...output };
  const fields = Object.entries(FIELDS[output.type]).map(([key, [label, usual]]) => {
    const standard = Array.isArray(usual) ? usual[0] : usual;
    const value = `${keys[key] ?? standard}`;
    const control = Array.isArray(usual)
      ? select(key, usual, value)
      : (usual === undefined ? input : numberInput)(key, { value, required: true });
    const element = labelled(label, control);
    element.classList.toggle("half", typeof usual === "number");
    return { key, standard, control, element };
  });
  const form = make("form", "card fields", ...fields.map((f) => f.element), submitButton(verb));
  onSubmit(form, () => {
    const typed = fields.map(({ key, standard, control }) => {
      const value = typeof standard === "number" ? Number(control.value) : control.value.trim();
      return [key, value === standard ? undefined : value];
    });
    return use({ ...output, ...Object.fromEntries(typed) });
  });
  return form;
}
