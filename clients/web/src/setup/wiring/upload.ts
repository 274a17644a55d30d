// Takes a wiring file, draws it, and shows the test card through it before it is saved.

import {
  type ListedWiring,
  MAX_LISTED_LEDS,
  MAX_WIRING_FILE_BYTES,
  type OutputTable,
} from "../../connection/nodes-messages";
import { Refusal } from "../../connection/owner-api";
import { attempt } from "../../ui/attempt";
import { make } from "../../ui/dom";
import { dots } from "../../ui/dots";
import {
  button,
  input,
  labelled,
  numberInput,
  onSubmit,
  select,
  submitButton,
} from "../../ui/widgets";
import { nameOf } from "../displays";
import type { WiringJob } from "./job";
import { describeWire, wirePath, withListed } from "./listed";
import { testCard } from "./pictures";

const MEGABYTES = MAX_WIRING_FILE_BYTES / 1e6;
const ABOUT =
  "From WLED, xLights, Pixelblaze, Fadecandy or marimapper. " +
  `Up to ${MEGABYTES} MB and ${MAX_LISTED_LEDS.toLocaleString("en")} LEDs.`;
const RGB_ORDERS = ["RGB", "RBG", "GRB", "GBR", "BRG", "BGR"];
const DRAWING_PX = 1024;

export function wiringUpload(job: WiringJob): void {
  const file = input("file", { type: "file", required: true });
  const hints = [numberInput("width"), numberInput("height"), input("model")] as const;
  const more = make(
    "details",
    "",
    make("summary", "", "If the file leaves something out"),
    make("div", "pair", labelled("Width", hints[0]), labelled("Height", hints[1])),
    labelled("xLights model", hints[2]),
    submitButton("Read it again"),
  );
  const form = make("form", "card", labelled("Wiring file", file), more);
  file.addEventListener("change", () => file.value && form.requestSubmit());
  onSubmit(form, async () => {
    const [chosen] = file.files ?? [];
    if (!chosen?.size) throw new Refusal("file", "That file is empty.");
    if (chosen.size > MAX_WIRING_FILE_BYTES)
      throw new Refusal("file", `That file is over ${MEGABYTES} MB.`);
    const given = hints.filter(({ value }) => value).map(({ name, value }) => [name, value]);
    const action = `wiring?${new URLSearchParams(given)}`;
    const listed = await job.setup.ask<ListedWiring>(job.node, action, chosen).catch((error) => {
      more.open ||= /width|height|model/.test(error.reason);
      throw error instanceof Refusal && !error.field ? new Refusal("file", error.reason) : error;
    });
    if (job.sheet.isOpen) await confirm(job, listed);
  });
  job.sheet.show(nameOf(job.output), "Upload a wiring file", make("p", "lead", ABOUT), form);
}

async function confirm(job: WiringJob, listed: ListedWiring): Promise<void> {
  const { setup, sheet, node, output } = job;
  const orders = [...RGB_ORDERS, ...RGB_ORDERS.map((order) => `${order}W`)];
  const usual = output.type === "ws281x" ? "GRB" : "RGB";
  const order = select(
    "color_order",
    output.type === "opc" ? RGB_ORDERS : orders,
    ("color_order" in output && output.color_order) || usual,
  );
  const wired = () => ({ ...withListed(output, listed), color_order: order.value }) as OutputTable;
  const form = make("form", "line", labelled("Colour order", order), submitButton("Use this"));
  const showCard = () => attempt(form, () => setup.ask(node, "card", { output: wired() }));
  order.addEventListener("change", showCard);
  onSubmit(form, () => job.save(wired()));
  const figure = (picture: Element, caption: string) =>
    make("figure", "", picture, make("figcaption", "", caption));
  const pictures = make(
    "div",
    "pair expected",
    figure(drawWire(listed), "The wire, from green to pink"),
    figure(dots(testCard(listed.width, listed.height)), "The LEDs should show this"),
  );
  const another = button("quiet", "Another file", () => wiringUpload(job));
  const about = make("p", "lead", describeWire(listed));
  const foot = make("div", "actions foot", another);
  sheet.show(nameOf(output), "Is this your wall?", about, pictures, form, foot);
  await showCard();
}

function drawWire(listed: ListedWiring): HTMLCanvasElement {
  const pitch = DRAWING_PX / Math.max(listed.width, listed.height);
  const canvas = make("canvas", "wire");
  Object.assign(canvas, { width: listed.width * pitch, height: listed.height * pitch });
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", "The wire’s path");
  const pen = canvas.getContext("2d");
  if (!pen) return canvas;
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
  return canvas;
}
