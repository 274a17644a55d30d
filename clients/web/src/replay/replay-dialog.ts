// A replay over the whole page: fetches its clip, plays it, and saves it as a GIF.

import { decode } from "notepack.io";
import { Mistake } from "../connection/owner-api";
import type { ReplayClip } from "../connection/replays-messages";
import { attempt } from "../ui/attempt";
import { make } from "../ui/dom";
import { download, downloadFrom } from "../ui/download";
import { say } from "../ui/words";
import { ClipPlayer } from "./clip-player";

export interface ReplaySource {
  /** Gets the clip, or with ".gif" the GIF. It throws a Mistake, whose reason is shown. */
  get(ending: "?changes=true" | ".gif"): Promise<Blob>;
  /** Where the GIF can be had with no key. A browser inside an app cannot save a blob. */
  gifAddress?: string;
}

/** Opens at once, and plays when the clip has come. `close()` on the result ends it. */
export function openReplay(
  title: string,
  source: ReplaySource,
  ...moreActions: HTMLElement[]
): HTMLDialogElement {
  const close = make("button", "quiet", say("Close"));
  const retry = make("button", "quiet", say("Try again"));
  const save = make("button", "loud", say("Save as GIF"));
  const waiting = make("div", "waiting", make("p", "making", say("Making the replay…")), retry);
  const footer = Object.assign(make("div", "buttons", ...moreActions, save), { hidden: true });
  const header = make("div", "heading", make("h2", "", title), close);
  const dialog = make("dialog", "replay", header, waiting, footer);
  dialog.setAttribute("aria-label", say("Replay"));

  let player: ClipPlayer | undefined;
  const load = async () => {
    const clip = decode(await (await source.get("?changes=true")).arrayBuffer()) as ReplayClip;
    if (!dialog.open) return;
    player = new ClipPlayer(clip);
    waiting.replaceWith(player.element);
    close.before(player.soundButton);
    footer.hidden = false;
    // It is fetched first either way, so that the wait and any refusal show here.
    const saveGif = async () => {
      const [gif, name] = [await source.get(".gif"), gifName(clip)];
      if (source.gifAddress) downloadFrom(source.gifAddress, name);
      else download(new File([gif], name, { type: "image/gif" }));
    };
    save.addEventListener("click", () => attempt(footer, saveGif));
  };
  retry.addEventListener("click", () => attempt(waiting, load));
  close.addEventListener("click", () => dialog.close());
  // The page behind may take the arrow keys and Space for a game's controls.
  dialog.addEventListener("keydown", (event) => event.stopPropagation());
  dialog.addEventListener("close", () => {
    player?.close();
    dialog.remove();
  });
  document.body.append(dialog);
  dialog.showModal();
  void attempt(waiting, load);
  return dialog;
}

/** The source for a player's own replay. `path` is from their `you`, and needs no key. */
export function fromPath(path: string): ReplaySource {
  const get = async (ending: string) => {
    let status = 0;
    try {
      const response = await fetch(`.${path}${ending}`);
      if (response.ok) return await response.blob();
      status = response.status;
    } catch {}
    if (!status) throw new Mistake("", say("Not connected. Try again in a moment."));
    const isBusy = status === 429;
    const busy = say("the wall is busy: try again in a moment");
    throw new Mistake("", isBusy ? busy : say("This replay is not available"));
  };
  return { get, gifAddress: `.${path}.gif` };
}

function gifName({ game, started }: ReplayClip): string {
  const time = new Date(started * 1000).toTimeString().slice(0, 8).replaceAll(":", "");
  return `wallcade-${game}-${time}.gif`;
}
