// A form for those keys of an output that the wiring quiz cannot find, such as its address.

import { useState } from "preact/hooks";
import type { OutputTable } from "../../connection/nodes-messages";
import { Input, Select } from "../../owner/form";
import { RGB_ORDERS, USUAL_PORTS } from "../../owner/led-defaults";
import { StepForm } from "../step";
import { wholeNumber } from "../typed";

/** A label, and either the default of a number or the choices. With neither, it is text. */
type Field = [label: string, usual?: number | string[]];

const HOST: Record<string, Field> = { host: ["Address"] };
const START: Record<string, Field> = { start_channel: ["First channel", 1] };
const FIELDS: Record<OutputTable["type"], Record<string, Field>> = {
  wled: HOST,
  ddp: { ...HOST, ...START, port: ["Port", USUAL_PORTS.ddp] },
  artnet: {
    ...HOST,
    start_universe: ["First universe", 0],
    ...START,
    port: ["Port", USUAL_PORTS.artnet],
  },
  sacn: {
    host: ["Address, or the word multicast"],
    start_universe: ["First universe", 1],
    ...START,
    port: ["Port", USUAL_PORTS.sacn],
  },
  opc: { ...HOST, channel: ["Channel", 0], port: ["Port", USUAL_PORTS.opc] },
  ws281x: { pin: ["GPIO", 18], dma: ["DMA channel", 10] },
  hub75: {
    cols: ["A panel’s width", 32],
    rows: ["A panel’s height", 32],
    chain_length: ["Panels in a chain", 1],
    parallel: ["Chains", 1],
    hardware_mapping: ["Board", ["regular", "adafruit-hat", "adafruit-hat-pwm"]],
    led_rgb_sequence: ["Colour order", RGB_ORDERS],
  },
  terminal: {},
};

interface Props {
  output: OutputTable;
  verb: string;
  /** Is given only the keys that the owner has changed. */
  onKeys(keys: object): unknown;
}

export function OutputForm({ output, verb, onKeys }: Props) {
  const [typed, setTyped] = useState<Record<string, string>>({});
  const fields = FIELDS[output.type];
  const stored: Record<string, unknown> = { ...output };
  const submit = () => {
    const keys = Object.entries(typed).map(([key, text]) => [
      key,
      typeof fields[key]?.[1] === "number" ? wholeNumber(key, text) : text.trim(),
    ]);
    return onKeys(Object.fromEntries(keys));
  };
  return (
    <StepForm class="card fields" onSubmit={submit}>
      {Object.entries(fields).map(([name, [label, usual]]) => {
        const value = typed[name] ?? `${stored[name] ?? [usual].flat()[0]}`;
        const onValue = (text: string) => setTyped((others) => ({ ...others, [name]: text }));
        const field = { name, label, value, onValue };
        if (Array.isArray(usual))
          return <Select key={name} {...field} choices={usual.map((each) => [each, each])} />;
        if (usual === undefined)
          return <Input key={name} {...field} inputMode="url" autocapitalize="none" />;
        return <Input key={name} {...field} class="half" inputMode="numeric" />;
      })}
      <button type="submit" class="loud">
        {verb}
      </button>
    </StepForm>
  );
}
