// For an owner with no LEDs: a TV or a projector as the wall.

import { Button, Scope } from "../../owner/form";
import { hello, send, state } from "../../owner/store";

/** On a 16:9 screen, this leaves just a strip for the code and the scores. */
const WALL = { width: 64, height: 32 };
const VIEW = "?tv&solid";

export function Television() {
  const { displays, width, height, size_from } = state().setup;
  if (displays.length > 0) return null;
  const fits = width === WALL.width && height === WALL.height;
  // This page may be at localhost, which the TV cannot reach.
  const address = new URL(`./${VIEW}`, hello.value?.join_url ?? location.href).href;
  return (
    <details id="television" class="card">
      <summary>No LEDs? Use a TV or projector</summary>
      <Scope class="stack">
        {size_from !== "given" && (
          <Button disabled={fits} onTap={() => send("PATCH", "settings", { wall: WALL })}>
            {fits ? "The wall has a TV’s shape" : "Give the wall a TV’s shape"}
          </Button>
        )}
      </Scope>
      <small>
        Open this address in the TV’s browser, or on a computer that is plugged into it.
      </small>
      <code>{address}</code>
      <a class="quiet" href={`./${VIEW}`} target="_blank" rel="noopener">
        Open it on this screen
      </a>
    </details>
  );
}
