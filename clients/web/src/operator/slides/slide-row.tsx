// One slide in the list. It opens to a large preview, and to edits that take effect at once.

import { h } from "preact";
import {
  LEAST_S,
  type ListedSlide,
  MOST_S,
  type SlideChange,
} from "../../connection/slides-messages";
import { useCommand } from "../../owner/command";
import { Button, Field, Scope, useDraft } from "../../owner/form";
import { send } from "../../owner/store";
import { capitalised } from "../../owner/wording";
import { fromHex, toHex, WORDS } from "./fields";
import { Preview } from "./preview";

export function SlideRow({
  slide,
  problem,
  place,
  isLast,
}: ListedSlide & { place: number; isLast: boolean }) {
  const { kind, fit } = slide;
  const path = `slides/${slide.id}`;
  const name =
    kind === "background" ? capitalised(slide.background) : slide.text || capitalised(kind);
  const change = (edit: SlideChange) => send("PATCH", path, edit);
  return (
    <li>
      <details name="slide">
        <summary>
          <Preview slide={slide} />
          <span class="who">
            <bdi class="name">{name}</bdi>
            <small>
              {capitalised(kind)} · {slide.seconds} s
            </small>
          </span>
        </summary>
        <Scope class="stack">
          {kind === "text" && (
            <SavedOnLeaving
              as="textarea"
              name="text"
              label="Words"
              stored={slide.text}
              save={(text) => change({ text })}
              attributes={WORDS}
            />
          )}
          {kind === "picture" && (
            <Button
              class="switch"
              aria-pressed={fit === "fill"}
              onTap={() => change({ fit: fit === "fill" ? "whole" : "fill" })}
            >
              Fill the wall
            </Button>
          )}
          {kind === "clock" && (
            <Button
              class="switch"
              aria-pressed={slide.twelve_hour}
              onTap={() => change({ twelve_hour: !slide.twelve_hour })}
            >
              12-hour clock
            </Button>
          )}
          <div class="pair">
            {(kind === "text" || kind === "clock") && (
              <SavedOnLeaving
                name="color"
                label="Colour"
                stored={toHex(slide.color)}
                save={(hex) => change({ color: fromHex(hex) })}
                attributes={{ type: "color" }}
              />
            )}
            <SavedOnLeaving
              name="seconds"
              label="Seconds"
              stored={`${slide.seconds}`}
              save={(typed) => change({ seconds: Number(typed) })}
              attributes={{ type: "number", inputMode: "numeric", min: LEAST_S, max: MOST_S }}
            />
          </div>
          <div class="actions">
            <Button disabled={place === 0} onTap={() => change({ place: place - 1 })}>
              Earlier
            </Button>
            <Button disabled={isLast} onTap={() => change({ place: place + 1 })}>
              Later
            </Button>
            <Button question={`Remove the slide “${name}”?`} onTap={() => send("DELETE", path)}>
              Remove
            </Button>
          </div>
        </Scope>
      </details>
      {problem && <p class="note">{problem}</p>}
    </li>
  );
}

interface SavedOnLeavingProps {
  as?: "input" | "textarea";
  name: string;
  label: string;
  stored: string;
  save: (typed: string) => Promise<unknown>;
  attributes: object;
}

/**
 * A field that saves when it loses the focus. It has a command of its own, so that saving does not
 * block the button whose tap took the focus.
 */
function SavedOnLeaving({
  as = "input",
  name,
  label,
  stored,
  save,
  attributes,
}: SavedOnLeavingProps) {
  const command = useCommand();
  const draft = useDraft(stored);
  const typed = (event: Event) => (event.target as HTMLInputElement).value;
  const onInput = (event: Event) => draft.set(typed(event));
  const onChange = (event: Event) =>
    command.runLatest(async () => {
      const sent = typed(event);
      await save(sent);
      if (typed(event) === sent) draft.reset();
    });
  return (
    <Scope class="stack" command={command}>
      <Field name={name} label={label}>
        {(control) =>
          h(as as string, { ...control, ...attributes, value: draft.value, onInput, onChange })
        }
      </Field>
    </Scope>
  );
}
