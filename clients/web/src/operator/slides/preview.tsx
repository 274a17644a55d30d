// A slide as the wall will show it, moving, and made of LEDs.

import { useEffect } from "preact/hooks";
import type { Slide } from "../../connection/slides-messages";
import { api, state } from "../../owner/store";
import { useAnswer } from "../answer";

/** More LEDs than this across are too small to be drawn round. */
const MOST_ROUND = 48;

let lastFetch: Promise<unknown> = Promise.resolve();

export function Preview({ slide }: { slide: Slide }) {
  const { width, height } = state().slide_list;
  const url = useAnswer(
    () => fetchInTurn(slide.id),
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

/** The server makes one at a time, and waiting there would take all of a browser's sockets. */
async function fetchInTurn(id: string): Promise<string> {
  const picture = lastFetch.then(() => api().file(`slides/${id}.png`));
  lastFetch = picture.catch(() => {});
  return URL.createObjectURL(await picture);
}
