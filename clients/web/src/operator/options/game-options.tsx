// The numbers, switches, tables and actions that games declare. Nothing here knows any game.

import type { GameOptions, OptionStatus } from "../../connection/options-messages";
import { Mistake } from "../../connection/owner-api";
import { Button, Input, Scope, useDraft } from "../../owner/form";
import { send, show, state } from "../../owner/store";
import { DraftForm } from "../settings";
import { type OptionProps, TableOption } from "./table";

/** The buttons of the game that people are playing. */
export function GameActions() {
  const playing = state().game_options.find(({ game }) => game === show.value?.game);
  const actions = playing?.options.filter(({ info }) => info.kind === "action") ?? [];
  const phase = show.value?.phase;
  if (!actions.length || phase === "attract" || phase === "replay") return null;
  return (
    <Scope id="game-actions" class="stack">
      <div class="tiles">
        {actions.map(({ key, info }) => (
          <Button
            key={key}
            class="tile"
            disabled={phase !== "play"}
            onTap={() => send("POST", "playing", { action: key })}
          >
            {info.label}
          </Button>
        ))}
      </div>
    </Scope>
  );
}

export function AllGameOptions() {
  return (
    <>
      {state().game_options.map((each) => (
        <OneGame key={each.game} {...each} />
      ))}
    </>
  );
}

function OneGame({ game, title, options }: GameOptions) {
  const path = `games/${encodeURIComponent(game)}/options`;
  const ofKind = (kind: string) => options.filter(({ info }) => info.kind === kind);
  if (ofKind("action").length === options.length) return null;
  return (
    <section class="card game-options" data-game={game}>
      <h2>
        {title}
        <small>A change applies from its next round</small>
      </h2>
      {ofKind("table").map((option) => (
        <TableOption key={option.key} path={path} option={option} />
      ))}
      {ofKind("number").length > 0 && (
        <Numbers id={`numbers-${game}`} path={path} options={ofKind("number")} />
      )}
      {ofKind("switch").map((option) => (
        <SwitchOption key={option.key} path={path} option={option} />
      ))}
    </section>
  );
}

function Numbers({ id, path, options }: { id: string; path: string; options: OptionStatus[] }) {
  const stored = Object.fromEntries(options.map(({ key, value }) => [key, String(value)]));
  const draft = useDraft(stored);
  const save = (typed: Record<string, string>) => {
    const changed = Object.entries(typed).filter(([key, text]) => text !== stored[key]);
    return send("PATCH", path, Object.fromEntries(changed.map(asNumber)));
  };
  return (
    <DraftForm id={id} class="stack" noun="numbers" draft={draft} stored={stored} save={save}>
      {options.map(({ key, info }) => (
        <Input
          key={key}
          name={key}
          label={`${info.label} (${info.low} to ${info.high})`}
          inputmode={info.low < 0 ? "text" : info.whole ? "numeric" : "decimal"}
          placeholder={String(info.default)}
          value={draft.value[key] ?? ""}
          onValue={(text) => draft.set({ ...draft.value, [key]: text })}
        />
      ))}
    </DraftForm>
  );
}

/** An empty field returns to the game's own number. */
function asNumber([key, text]: [string, string]): [string, number | null] {
  // 1,000 could be one or a thousand.
  const number = /,\d{3}/.test(text) ? Number.NaN : Number(text.replace(",", "."));
  if (!Number.isFinite(number)) throw new Mistake(key, "Type a number, such as 1000 or 2.5.");
  return [key, text.trim() ? number : null];
}

function SwitchOption({ path, option: { key, info, value } }: OptionProps) {
  return (
    <Scope class="stack">
      <Button
        class="switch"
        aria-pressed={Boolean(value)}
        onTap={() => send("PATCH", path, { [key]: !value })}
      >
        {info.label}
      </Button>
    </Scope>
  );
}
