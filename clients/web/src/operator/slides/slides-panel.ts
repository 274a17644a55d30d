// The slides and the event's logo, on the Programme tab.

import { type Background, MAX_BYTES, MAX_SLIDES } from "../../connection/slides-messages";
import { attempt } from "../../ui/attempt";
import { make, write } from "../../ui/dom";
import { Rows } from "../../ui/rows";
import {
  button,
  capitalised,
  carefulButton,
  labelled,
  onSubmit,
  submitButton,
} from "../../ui/widgets";
import type { OperatedWall } from "../operated-wall";
import { pictureButton, wordsField } from "./fields";
import { type PlacedSlide, slideRow } from "./slide-row";
import { SlideStore } from "./slide-store";

const BACKGROUNDS: Background[] = ["aurora", "sunset", "lava"];
const ABOUT = `One follows each game on the idle wall. Pictures and GIFs of up to ${MAX_BYTES / 1e6} MB.`;
const SWITCHES = [
  ["slides_between_rounds", "Also between players’ rounds"],
  ["slides_closed", "Also while closed"],
] as const;

export function mountSlides(root: HTMLElement, wall: OperatedWall): void {
  const store = new SlideStore(wall.api);
  const [count, list] = [make("small", ""), make("ul", "rows slides")];
  const listed = make("div", "stack", make("h2", "", "Slides", count), list);
  const rows = new Rows<PlacedSlide>(
    list,
    ({ slide }) => slide.id,
    (placed) => slideRow(store, placed),
  );
  store.watch((among) => {
    rows.show(among.slides.map((each, place) => ({ ...each, place, among })));
    write(count, among.slides.length ? `${among.slides.length} of ${MAX_SLIDES}` : "");
  });
  root.append(
    make("div", "card", listed, adders(store), make("small", "", ABOUT), switches(wall)),
    logoCard(store),
  );

  // Another phone may have changed them, and `hello` may bring another size of wall.
  const refresh = () => root.offsetParent && attempt(listed, () => store.refresh());
  new IntersectionObserver(refresh).observe(root.parentElement ?? root);
  wall.connection.on("hello", refresh);
}

function adders(store: SlideStore): HTMLElement {
  const section = make("section", "stack");
  const words = wordsField();
  const text = make("form", "line", labelled("Words of the slide", words), submitButton("Add"));
  onSubmit(text, async () => {
    await store.add({ text: words.value });
    text.reset();
    open();
  });
  const backgrounds = make(
    "div",
    "actions",
    ...BACKGROUNDS.map((background) =>
      button("quiet", capitalised(background), async () => {
        await store.add({ background });
        open();
      }),
    ),
  );
  const openers = new Map<HTMLElement, HTMLElement>([
    [text, button("quiet", "+ Text", () => open(text))],
    [backgrounds, button("quiet", "+ Background", () => open(backgrounds))],
  ]);
  /** Opens one part, or closes it again, and closes the other. */
  function open(wanted?: HTMLElement): void {
    for (const [part, opener] of openers) {
      part.hidden = part !== wanted || !part.hidden;
      opener.setAttribute("aria-expanded", `${!part.hidden}`);
    }
    if (!text.hidden) words.focus();
  }
  open();
  const picture = pictureButton("+ Picture", section, (file) => store.addPicture(file), true);
  section.prepend(make("div", "actions adders", picture, ...openers.values()), text, backgrounds);
  return section;
}

function switches(wall: OperatedWall): HTMLElement {
  const toggles = SWITCHES.map(([key, label]) => {
    const toggle = button("switch", label, () => wall.set({ [key]: !wall.status.settings[key] }));
    wall.watch(() => toggle.setAttribute("aria-pressed", `${wall.status.settings[key]}`));
    return toggle;
  });
  return make("section", "stack", ...toggles);
}

function logoCard(store: SlideStore): HTMLElement {
  const image = Object.assign(make("img", "event-logo"), { alt: "The logo", hidden: true });
  const card = make("div", "card");
  const choose = pictureButton("Choose a logo", card, (file) => store.setLogo(file));
  const remove = carefulButton(
    "Remove logo",
    () => "Take the logo off the spectator view?",
    () => store.setLogo(null),
  );
  remove.hidden = true;
  store.watch(({ logo }) => {
    image.hidden = remove.hidden = !logo;
    if (logo) image.src = `/logo.png?${logo}`;
  });
  const heading = make("h2", "", "Logo", make("small", "", "For the spectator view"));
  card.prepend(heading, image, make("div", "actions", choose, remove));
  return card;
}
