// The owner's replays: in the player, and on the wall.

import { computed } from "@preact/signals";
import { withQuery } from "../../connection/owner-api";
import type { ListedReplay } from "../../connection/replays-messages";
import { closeOnBack } from "../../owner/back";
import { isSure } from "../../owner/dialog";
import { Button, Scope } from "../../owner/form";
import { api, send, show, state } from "../../owner/store";
import { openReplay } from "../../replay/replay-dialog";
import { attempt } from "../../ui/attempt";
import { make } from "../../ui/dom";

const DELETING = "This replay will be deleted for good. The round’s scores stay.";

const revision = computed(() => state().replays_revision);

/** The player is the one that visitors' phones have, so it is not made of components. */
export function playReplay(title: string, replay: number): void {
  const path = `replays/${replay}`;
  const action = (label: string, act: (button: Element) => Promise<unknown>) => {
    const button = make("button", "quiet", label);
    const run = async () => (await act(button)) && dialog.close();
    button.addEventListener("click", () => attempt(button.parentElement ?? dialog, run));
    return button;
  };
  const dialog: HTMLDialogElement = openReplay(
    title,
    { get: (ending) => api().file(path + ending) },
    action(
      "Delete",
      async (button) => (await isSure(button, DELETING, "Delete")) && send("DELETE", path),
    ),
    action("Show on wall", () => send("POST", `${path}/show`)),
  );
  dialog.addEventListener(
    "close",
    closeOnBack(() => dialog.close()),
  );
  dialog.addEventListener(
    "close",
    revision.subscribe(async () => (await isDeleted(replay)) && dialog.close()),
  );
}

/** If the server does not answer, we assume that the replay still exists. */
function isDeleted(replay: number): Promise<boolean> {
  return api()
    .call<ListedReplay[]>("GET", withQuery("replays", { before: replay + 1, limit: 1 }))
    .then(
      ([listed]) => listed?.id !== replay,
      () => false,
    );
}

export function ReplayReceipt() {
  if (state().replay === null) return null;
  const isOn = show.value?.phase === "replay";
  return (
    <Scope class="card receipt">
      <span class="who" role="status">
        {isOn ? "A replay is on the wall" : "The replay will show between rounds"}
      </span>
      <Button onTap={() => send("DELETE", "playing/replay")}>Take it off</Button>
    </Scope>
  );
}
