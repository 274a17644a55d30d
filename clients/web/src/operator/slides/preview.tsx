// A slide as the wall will show it, moving, and made of LEDs.

import { useEffect } from "preact/hooks";
import type { Slide } from "../../connection/slides-messages";
import { serialQueue } from "../../owner/serial-queue";
import { api, state } from "../../owner/store";
import { useAnswer } from "../answer";

/** More LEDs than this across are too small to be drawn round. */
const MOST_ROUND = 48;

/** The server makes one preview at a time, and waiting there would use up a browser's sockets. */
const inTurn = serialQueue();

export function Preview({ slide }: { slide: Slide }) {
  const { width, height } = state().slide_list;
  const url = useAnswer(
    async () => URL.createObjectURL(await inTurn(() => api().file(`slides/${slide.id}.png`))),
    [{ ...slide, seconds: 0 }, width, height],
  ).value;
  useEffect(() => () => URL.revokeObjectURL(url ?? ""), [url]);
  const look = Math.max(width, height) <= MOST_ROUND ? "round" : "";
  return (
    <span
      class={`slide-preview ${look}`}
      style={{ "--columns": `${width}`, "--rows": `${height}` }}
    >
      <img alt="" src={url} />
    </span>
  );
}
