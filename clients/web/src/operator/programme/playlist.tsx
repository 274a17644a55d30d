// Which games are played and in what order, or the one that the wall stays on.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Mistake } from "../../connection/owner-api";
import { Dots } from "../../owner/dots";
import { type Choice, Scope, Select, useDraft } from "../../owner/form";
import { api, state } from "../../owner/store";
import { capitalised } from "../../owner/wording";
import { useAnswer } from "../answer";
import { DraftForm, set } from "../settings";

const ARROWS = [
  { way: "up", step: -1, art: "__#__ _###_ #####" },
  { way: "down", step: 1, art: "##### _###_ __#__" },
];
/** The list is polled, because the server is not told when a file is added to the games folder. */
const LOOK_EVERY_S = 15;

export function Games() {
  const { games, only_game, locked, time } = state();
  const installed = useAnswer(
    () => api().call<string[]>("GET", "games"),
    [Math.floor(time / LOOK_EVERY_S)],
  );
  const played = games.map(({ game }) => game);
  const all = [...new Set([...played, ...(installed.value ?? [])])];
  const only = [...all].sort().map((game): Choice => [game, `Only ${title(game)}`]);
  return (
    <div class="card">
      <h2>Games</h2>
      <Scope class="stack">
        <Select
          name="game"
          label="Play"
          locked={locked.game}
          value={(only_game && played[0]) ?? ""}
          choices={[["", "The playlist, in turn"], ...only]}
          onValue={(game) => set({ game: game || null })}
        />
      </Scope>
      {only_game === null && <Playlist played={played} all={all} />}
      {installed.failure}
    </div>
  );
}

function Playlist({ played, all }: Record<"played" | "all", string[]>) {
  const { playlist, games, locked } = state();
  const draft = useDraft(played);
  // While it is edited, the games that are off keep their places, so that no row moves when tapped.
  const [arranged, arrange] = useState<string[]>([]);
  const order = [...new Set([...arranged, ...all])];
  const change = (newOrder: string[], on: string[]) => {
    arrange(newOrder);
    draft.set(newOrder.filter((game) => on.includes(game)));
  };
  const toggle = (game: string) =>
    change(
      order,
      order.filter((each) => draft.value.includes(each) !== (each === game)),
    );

  const pressed = useRef<HTMLElement | undefined>(undefined);
  useLayoutEffect(() => {
    pressed.current?.focus(); // a row loses the focus when it is moved
    pressed.current = undefined;
  });
  useLayoutEffect(() => {
    if (!draft.isChanged) arrange([]);
  }, [draft.isChanged, played.join()]);
  const move = (game: string, step: number, arrow: HTMLElement) => {
    const others = order.filter((each) => each !== game);
    others.splice(Math.max(0, order.indexOf(game) + step), 0, game);
    pressed.current = arrow;
    change(others, draft.value);
  };
  const save = (chosen: string[]) => {
    if (!chosen.length) throw new Mistake("", "Keep at least one game.");
    return set({ playlist: chosen }, { playlist });
  };
  const problemOf = (name: string) => games.find(({ game }) => game === name)?.problem;

  return (
    <DraftForm
      id="playlist"
      class="stack"
      noun="playlist"
      draft={draft}
      stored={played}
      save={save}
    >
      <fieldset id="playlist-fields" aria-label="Playlist" disabled={Boolean(locked.playlist)}>
        <ul id="playlist-rows" class="rows">
          {order.map((game) => (
            <li key={game}>
              <label class="switch">
                <input
                  type="checkbox"
                  checked={draft.value.includes(game)}
                  onChange={() => toggle(game)}
                />
                <span>
                  {title(game)}
                  {problemOf(game) && <small>{problemOf(game)}</small>}
                </span>
              </label>
              {ARROWS.map(({ way, step, art }) => (
                <button
                  key={way}
                  type="button"
                  class="quiet"
                  aria-label={`Move ${title(game)} ${way}`}
                  onClick={(event) => move(game, step, event.currentTarget)}
                >
                  <Dots art={art} />
                </button>
              ))}
            </li>
          ))}
        </ul>
      </fieldset>
      {locked.playlist && <p class="lock">{locked.playlist}</p>}
    </DraftForm>
  );
}

/** A game's own title is known only while it is loaded. */
function title(name: string): string {
  const loaded = state().games.find(({ game, problem }) => game === name && !problem);
  return loaded?.title ?? capitalised(name.replaceAll("_", " "));
}
