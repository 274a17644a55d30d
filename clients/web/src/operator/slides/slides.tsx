// The list of slides, and the ways to add one.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { withQuery } from "../../connection/owner-api";
import {
  type Background,
  MAX_BYTES,
  MAX_SLIDES,
  type NewSlide,
} from "../../connection/slides-messages";
import { newClock } from "../../owner/clock-slide";
import { Button, Field, Form, Scope } from "../../owner/form";
import { send, state } from "../../owner/store";
import { capitalised } from "../../owner/wording";
import { Switch } from "../settings";
import { PictureButton, WORDS } from "./fields";
import { SlideRow } from "./slide-row";

const BACKGROUNDS: Background[] = ["aurora", "sunset", "lava"];

export function Slides() {
  const { slides } = state().slide_list;
  return (
    <div class="card">
      <h2>
        Slides
        {slides.length > 0 && (
          <small>
            {slides.length} of {MAX_SLIDES}
          </small>
        )}
      </h2>
      <ul class="rows slides">
        {slides.map((listed, place) => (
          <SlideRow
            key={listed.slide.id}
            {...listed}
            place={place}
            isLast={place === slides.length - 1}
          />
        ))}
      </ul>
      <Adders />
      <small>
        While nobody plays, a slide follows each game’s demo. A picture or GIF may be up to{" "}
        {MAX_BYTES / 1e6} MB.
      </small>
      <Scope class="stack">
        <Switch name="slides_between_rounds">Also between players’ rounds</Switch>
        <Switch name="slides_closed">Also while closed</Switch>
      </Scope>
    </div>
  );
}

function Adders() {
  const [open, setOpen] = useState("");
  const add = async (slide: NewSlide) => {
    await send("POST", "slides", slide);
    setOpen("");
  };
  return (
    <Scope class="stack">
      <div class="actions adders">
        <PictureButton
          multiple
          send={(file) => send("POST", withQuery("slides/file", { name: file.name }), file)}
        >
          + Picture
        </PictureButton>
        {["Text", "Background"].map((kind) => (
          <button
            key={kind}
            type="button"
            class="quiet"
            aria-expanded={open === kind}
            onClick={() => setOpen(open === kind ? "" : kind)}
          >
            + {kind}
          </button>
        ))}
        <Button onTap={() => add(newClock())}>+ Clock</Button>
      </div>
      {open === "Text" && <NewText add={add} />}
      {open === "Background" && (
        <div class="actions">
          {BACKGROUNDS.map((background) => (
            <Button key={background} onTap={() => add({ background })}>
              {capitalised(background)}
            </Button>
          ))}
        </div>
      )}
    </Scope>
  );
}

function NewText({ add }: { add: (slide: NewSlide) => Promise<void> }) {
  const words = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => words.current?.focus(), []);
  return (
    <Form class="line" onSubmit={() => add({ text: words.current?.value })}>
      <Field name="text" label="Words of the slide">
        {(control) => <textarea ref={words} {...control} {...WORDS} />}
      </Field>
      <button class="loud" type="submit">
        Add
      </button>
    </Form>
  );
}
