// Finds rounds by time, game or name. A tap on one plays it.

import { useState } from "preact/hooks";
import { withQuery } from "../../connection/owner-api";
import type { ListedReplay } from "../../connection/replays-messages";
import type { Figures, Hour, PlayedRound, Span } from "../../connection/scores-messages";
import type { Choice } from "../../owner/form";
import { api, state } from "../../owner/store";
import { duration, titleOf } from "../../owner/wording";
import { useAnswer } from "../answer";
import { SearchField } from "../search-field";
import { Filter } from "./filter";
import { dayOf, HOUR_S, localTime, timeOf } from "./local-time";
import { playReplay } from "./replay-viewer";

const FIRST = 10;
const MORE = 50;
const MOST_PER_REQUEST = 1000;
const MAX_NAMES = 4;

/** A round, or a replay of which no round is stored, such as an earlier release's. */
type Found = Omit<PlayedRound, "seconds"> & { seconds?: number };

interface Props {
  /** Empty for all nights. */
  night: Span;
  figures: Figures;
  picked: Hour | undefined;
  onPick(start: number | undefined): void;
}

export function RoundList({ night, figures, picked, onPick }: Props) {
  const [name, setName] = useState("");
  const [game, setGame] = useState("");
  const [paged, setPaged] = useState({ search: "", count: FIRST });
  const { games, scores_revision, replays_revision } = state();
  const span = picked ? { since: picked.start, until: picked.start + HOUR_S } : night;
  const search = JSON.stringify([span, game, name.trim()]);
  const count = paged.search === search ? paged.count : FIRST;
  const { value: found, failure } = useAnswer(
    () => find({ ...span, game }, name.trim(), count),
    [search, count, scores_revision, replays_revision],
  );

  const isOneNight = night.since !== undefined;
  const when = (at: number) => {
    const local = localTime(at, figures.hours);
    return isOneNight ? timeOf(local) : `${dayOf(local)} ${timeOf(local)}`;
  };
  const times = figures.hours.map(({ start }): Choice => [`${start}`, when(start)]).reverse();
  const known = new Set([
    "",
    ...games.map((each) => each.game),
    ...Object.keys(figures.total.games),
    game,
  ]);
  return (
    <div class="card">
      <h2>Rounds and replays</h2>
      <div class="pair">
        <Filter
          label="Hour"
          choices={[["", "Any time"], ...times]}
          value={`${picked?.start ?? ""}`}
          onValue={(start) => onPick(start ? Number(start) : undefined)}
        />
        <Filter
          label="Game"
          choices={[...known].map((each) => [each, each ? titleOf(each) : "Any game"])}
          value={game}
          onValue={setGame}
        />
      </div>
      <SearchField label="Player’s name" value={name} onValue={setName} />
      <ul
        id="rounds"
        class="rows"
        data-empty={found && (isOneNight ? "None found on this night." : "None found.")}
      >
        {found?.rounds.map((round) => (
          <Round
            key={round.id || `replay ${round.replay}`}
            round={round}
            when={when(round.started)}
          />
        ))}
      </ul>
      {failure}
      {found?.hasMore && (
        <button
          type="button"
          class="quiet"
          onClick={() => setPaged({ search, count: count + MORE })}
        >
          Earlier rounds
        </button>
      )}
    </div>
  );
}

/** The newest `count` rounds. If they run out, replays older than any stored round follow. */
async function find(query: object, name: string, count: number) {
  const page = async <Item extends { id: number }>(path: string, wanted: number, keys: object) => {
    const limit = Math.min(wanted, MOST_PER_REQUEST);
    const items = await api().call<Item[]>("GET", withQuery(path, { ...query, ...keys, limit }));
    if (items.length < MOST_PER_REQUEST || wanted === limit) return items;
    items.push(...(await page<Item>(path, wanted - limit, { ...keys, before: items.at(-1)?.id })));
    return items;
  };
  const rounds: Found[] = await page<PlayedRound>("rounds", count + 1, { name });
  if (rounds.length <= count && !name) {
    const before = rounds.filter(({ replay }) => replay).at(-1)?.replay;
    const replays = await page<ListedReplay>("replays", count + 1 - rounds.length, { before });
    rounds.push(...replays.map((r) => ({ ...r, id: 0, players: [], winners: [], replay: r.id })));
  }
  return { rounds: rounds.slice(0, count), hasMore: rounds.length > count };
}

function Round({ round, when }: { round: Found; when: string }) {
  const { replay, seconds, players, winners } = round;
  const title = titleOf(round.game);
  const facts = [when, seconds && duration(seconds), replay === null && "no\u00a0replay"];
  const words = (
    <span class="who">
      <span>
        {title} <small>{facts.filter(Boolean).join(" · ")}</small>
      </span>{" "}
      <small class="players">
        {players.slice(0, MAX_NAMES).map(({ name, score }, place) => {
          const entry = (
            <>
              <bdi class="name">{name}</bdi>&nbsp;{score}
            </>
          );
          return [
            place > 0 && ", ",
            winners.includes(name) ? <b key={name}>★&nbsp;{entry}</b> : entry,
          ];
        })}
        {players.length > MAX_NAMES && ` and ${players.length - MAX_NAMES} more`}
        {!players.length && "No players on record"}
      </small>
    </span>
  );
  if (replay === null) return <li>{words}</li>;
  return (
    <li>
      <button type="button" class="round" onClick={() => playReplay(`${title}, ${when}`, replay)}>
        {words}
      </button>
    </li>
  );
}
