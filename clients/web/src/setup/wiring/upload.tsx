// Takes a wiring file, draws it, and shows the test card through it before it is saved.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import {
  type ListedWiring,
  MAX_LISTED_LEDS,
  MAX_WIRING_FILE_BYTES,
  type OutputTable,
} from "../../connection/nodes-messages";
import { Mistake, withQuery } from "../../connection/owner-api";
import { useCommand } from "../../owner/command";
import { Dots } from "../../owner/dots";
import { Button, Field, Input, Select } from "../../owner/form";
import { RGB_ORDERS } from "../../owner/led-defaults";
import { nameOf } from "../displays";
import { ask, forThisPage, usePattern } from "../nodes";
import { Screen } from "../sheet";
import { StepForm } from "../step";
import { TakenNotice } from "../taken-notice";
import { wholeNumber } from "../typed";
import type { WiringJob } from "./job";
import { describeWire, wirePath, withListed } from "./listed";
import { testCard } from "./pictures";

const MEGABYTES = MAX_WIRING_FILE_BYTES / 1e6;
const ABOUT =
  "Choose a file from WLED, xLights, Pixelblaze, Fadecandy or marimapper. " +
  `It may have up to ${MEGABYTES} MB and ${MAX_LISTED_LEDS.toLocaleString("en")} LEDs.`;
const ORDERS = [...RGB_ORDERS, ...RGB_ORDERS.map((order) => `${order}W`)];
const DRAWING_PX = 1024;

export function WiringUpload(job: WiringJob) {
  const [listed, setListed] = useState<ListedWiring>();
  if (!listed) return <ChooseFile {...job} onRead={setListed} />;
  return <Confirm {...job} listed={listed} onAnother={() => setListed(undefined)} />;
}

function ChooseFile({ node, output, onRead }: WiringJob & { onRead(listed: ListedWiring): void }) {
  const picker = useRef<HTMLInputElement>(null);
  const [hints, setHints] = useState({ width: "", height: "", model: "" });
  const [wasRefused, setRefused] = useState(false);
  const hint = (name: keyof typeof hints) => ({
    name,
    value: hints[name],
    onValue: (text: string) => setHints((others) => ({ ...others, [name]: text })),
  });
  const read = async () => {
    const file = picker.current?.files?.[0];
    if (!file) throw new Mistake("file", "Choose a file first.");
    if (!file.size) throw new Mistake("file", "That file is empty.");
    if (file.size > MAX_WIRING_FILE_BYTES)
      throw new Mistake("file", `That file is over ${MEGABYTES} MB.`);
    const side = (name: "width" | "height") => hints[name] && wholeNumber(name, hints[name]);
    const query = { width: side("width"), height: side("height"), model: hints.model };
    try {
      onRead(await ask<ListedWiring>(node, withQuery("wiring", query), file));
    } catch (error) {
      setRefused(true);
      throw error;
    }
  };
  return (
    <Screen subject={nameOf(output)} heading="Upload a wiring file" lead={ABOUT}>
      <StepForm class="card" onSubmit={read}>
        <Field name="file" label="Wiring file">
          {(control) => (
            <input
              {...control}
              ref={picker}
              type="file"
              onChange={({ currentTarget: { value, form } }) => value && form?.requestSubmit()}
            />
          )}
        </Field>
        <details open={wasRefused}>
          <summary>If the file leaves something out</summary>
          <div class="fields">
            <Input {...hint("width")} label="Width" class="half" inputMode="numeric" />
            <Input {...hint("height")} label="Height" class="half" inputMode="numeric" />
            <Input {...hint("model")} label="xLights models, with commas" />
            <button type="submit" class="loud">
              Read it again
            </button>
          </div>
        </details>
      </StepForm>
    </Screen>
  );
}

function Confirm(props: WiringJob & { listed: ListedWiring; onAnother(): void }) {
  const { node, output, listed, save, onAnother } = props;
  const usual = output.type === "ws281x" ? "GRB" : "RGB";
  const [order, setOrder] = useState<string>(
    ("color_order" in output && output.color_order) || usual,
  );
  const wired = { ...withListed(output, listed), color_order: order } as OutputTable;
  const command = useCommand();
  const pattern = usePattern(
    command,
    () => ask(node, forThisPage("card"), { output: wired }),
    order,
  );
  return (
    <Screen
      subject={nameOf(output)}
      heading="Is this your wall?"
      lead={describeWire(listed)}
      command={command}
    >
      <TakenNotice pattern={pattern} />
      <div class="pair expected">
        <figure>
          <Wire listed={listed} />
          <figcaption>The wire, from green to pink</figcaption>
        </figure>
        <figure>
          <Dots art={testCard(listed.width, listed.height)} />
          <figcaption>The LEDs should show this</figcaption>
        </figure>
      </div>
      <StepForm class="line" onSubmit={() => save(wired)}>
        <Select
          name="color_order"
          label="Colour order"
          choices={(output.type === "opc" ? RGB_ORDERS : ORDERS).map((each) => [each, each])}
          value={order}
          onValue={setOrder}
        />
        <button type="submit" class="loud">
          Use this
        </button>
      </StepForm>
      <div class="actions foot">
        <Button onTap={onAnother}>Another file</Button>
      </div>
    </Screen>
  );
}

function Wire({ listed }: { listed: ListedWiring }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const pitch = DRAWING_PX / Math.max(listed.width, listed.height);
  useLayoutEffect(() => {
    const pen = canvas.current?.getContext("2d");
    if (!pen) return;
    pen.setTransform(pitch, 0, 0, pitch, pitch / 2, pitch / 2);
    pen.lineWidth = 0.16;
    const path = wirePath(listed);
    for (const [index, [x, y]] of path.entries()) {
      pen.strokeStyle = pen.fillStyle = `hsl(${150 + (180 * index) / path.length} 90% 62%)`;
      pen.beginPath();
      pen.moveTo(...(path[index - 1] ?? [x, y]));
      pen.lineTo(x, y);
      pen.stroke();
      pen.beginPath();
      pen.arc(x, y, index ? 0.22 : 0.48, 0, 2 * Math.PI);
      pen.fill();
    }
  }, [listed]);
  const size = {
    width: Math.round(listed.width * pitch),
    height: Math.round(listed.height * pitch),
  };
  return <canvas ref={canvas} class="wire" role="img" aria-label="The wire’s path" {...size} />;
}
