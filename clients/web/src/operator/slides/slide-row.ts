// One slide in the list. It opens to a large preview, and to edits that take effect at once.

import {
  LEAST_S,
  type ListedSlide,
  MOST_S,
  type Slide,
  type SlideChange,
  type SlideList,
} from "../../connection/slides-messages";
import { attempt } from "../../ui/attempt";
import { make, makeName, write } from "../../ui/dom";
import type { Row } from "../../ui/rows";
import {
  button,
  capitalised,
  carefulButton,
  follow,
  input,
  labelled,
  numberInput,
} from "../../ui/widgets";
import { fromHex, toHex, wordsField } from "./fields";
import { Preview } from "./preview";
import type { SlideStore } from "./slide-store";

export interface PlacedSlide extends ListedSlide {
  place: number;
  among: SlideList;
}

export function slideRow(store: SlideStore, first: PlacedSlide): Row<PlacedSlide> {
  let shown = first;
  const { id, kind } = first.slide;
  const change = (edit: SlideChange) => store.change(id, edit);
  const [preview, title, detail] = [new Preview(store), makeName(), make("small", "")];
  const problem = make("p", "note");

  const words = wordsField();
  const color = input("color", { type: "color" });
  const seconds = numberInput("seconds", { min: `${LEAST_S}`, max: `${MOST_S}` });
  const fill = button("switch", "Fill the wall", () =>
    change({ fit: shown.slide.fit === "fill" ? "whole" : "fill" }),
  );
  const time = saving("Seconds", seconds, () => change({ seconds: Number(seconds.value) }));
  const fields = {
    text: [
      saving("Words", words, () => change({ text: words.value })),
      make(
        "div",
        "pair",
        saving("Colour", color, () => change({ color: fromHex(color.value) })),
        time,
      ),
    ],
    picture: [fill],
    background: [],
  }[kind];

  const earlier = button("quiet", "Earlier", () => change({ place: shown.place - 1 }));
  const later = button("quiet", "Later", () => change({ place: shown.place + 1 }));
  const remove = carefulButton(
    "Remove",
    () => `Remove the slide “${nameOf(shown.slide)}”?`,
    () => store.remove(id),
  );
  const actions = make("div", "actions", earlier, later, remove);
  const details = make(
    "details",
    "",
    make("summary", "", preview.element, make("span", "who", title, detail)),
    make("section", "stack", ...fields, ...(kind === "text" ? [] : [time]), actions),
  );
  details.name = "slide"; // only one is open
  return {
    element: make("li", "", details, problem),
    update(listed) {
      const { slide, place, among } = listed;
      shown = listed;
      write(title, nameOf(slide));
      write(detail, `${capitalised(kind)} · ${slide.seconds} s`);
      write(problem, listed.problem);
      follow(words, slide.text);
      follow(color, toHex(slide.color));
      follow(seconds, `${slide.seconds}`);
      fill.setAttribute("aria-pressed", `${slide.fit === "fill"}`);
      earlier.disabled = place === 0;
      later.disabled = place === among.slides.length - 1;
      void preview.follow(slide, among);
    },
  };
}

function nameOf({ kind, text, background }: Slide): string {
  return kind === "background" ? capitalised(background) : text || "Picture";
}

/** Each field is busy on its own, or the tap that leaves one would be lost while it is saved. */
function saving(label: string, field: HTMLElement, save: () => Promise<void>): HTMLElement {
  const scope = make("div", "stack", labelled(label, field));
  field.addEventListener("change", () => attempt(scope, save));
  return scope;
}
