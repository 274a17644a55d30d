// Finds rounds by time, game or name. A tap on one plays it.

import { withQuery } from "../../connection/owner-api";
import type { ListedReplay } from "../../connection/replays-messages";
import type { Figures, Hour, PlayedRound, Span } from "../../connection/scores-messages";
import { make, makeName } from "../../ui/dom";
import { type Row, Rows } from "../../ui/rows";
import { button, input, type Offer, offer } from "../../ui/widgets";
import type { OperatedWall } from "../operated-wall";
import { Reloader } from "../reloader";
import { duration, titleOf } from "../wording";
import { dayOf, HOUR_S, localTime, timeOf } from "./local-time";
import type { ReplayViewer } from "./replay-viewer";

const PAGE = 10;
const MORE = 50;
const MAX_NAMES = 4;

/** A round, or a replay of which no round is stored, such as an earlier release's. */
type Found = Omit<PlayedRound, "seconds"> & { seconds?: number };

/** Owns the filters and what they have found. A choice of hour is passed to `onPick`. */
export class RoundList {
  private readonly name = input("player", { type: "search", placeholder: "Player’s name" });
  private readonly game = make("select", "field");
  private readonly hour = make("select", "field");
  private readonly list = Object.assign(make("ul", "rows"), { id: "rounds" });
  private readonly more = button("quiet", "Earlier rounds", () => {
    this.wantsEarlier = true;
    return this.reloader.run();
  });
  private readonly reloader = new Reloader(() => this.load());
  readonly element = make("div", "card", make("h2", "", "Rounds and replays"));
  private readonly rows = new Rows<Found>(
    this.list,
    (round) => JSON.stringify([round, this.when(round)]),
    (round) => this.row(round),
  );
  private found: Found[] = [];
  private span: Span = {};
  private hours: Hour[] = [];
  private isOneNight = true;
  private foundBy = "";
  private deletions = 0;
  private wantsEarlier = false;

  constructor(
    private readonly wall: OperatedWall,
    private readonly viewer: ReplayViewer,
    onPick: (start: number | undefined) => void,
  ) {
    const { name, game, hour } = this;
    Object.assign(name, { autocapitalize: "none", spellcheck: false, maxLength: 200 });
    name.setAttribute("aria-label", name.placeholder);
    game.setAttribute("aria-label", "Game");
    hour.setAttribute("aria-label", "Hour");
    name.addEventListener("input", () => this.reloader.run());
    game.addEventListener("change", () => this.reloader.run());
    hour.addEventListener("change", () => onPick(hour.value ? Number(hour.value) : undefined));
    this.more.hidden = true;
    const filters = make("div", "pair", hour, game);
    this.element.append(filters, name, this.list, this.reloader.element, this.more);
  }

  /** `night` is empty for all of them. */
  async show(night: Span, { total, hours }: Figures, picked: Hour | undefined): Promise<void> {
    const span = picked ? { since: picked.start, until: picked.start + HOUR_S } : night;
    [this.span, this.hours, this.isOneNight] = [span, hours, night.since !== undefined];
    const games = new Set(this.wall.status.games.map(({ game }) => game));
    for (const game of [...Object.keys(total.games), this.game.value]) if (game) games.add(game);
    const titled = [...games].map((game): Offer => [game, titleOf(this.wall.status, game)]);
    offer(this.game, [["", "Any game"], ...titled], this.game.value);
    const times = hours.map(({ start }): Offer => [`${start}`, this.when({ started: start })]);
    offer(this.hour, [["", "Any time"], ...times.reverse()], `${picked?.start ?? ""}`);
    await this.reloader.run();
  }

  /** New rounds do not disturb an owner who has paged back. Filters, rulings and deletions do. */
  private async load(): Promise<void> {
    const [name, query] = [this.name.value.trim(), { ...this.span, game: this.game.value }];
    const search = JSON.stringify([name, query, this.wall.show?.boards, this.deletions]);
    const isSame = search === this.foundBy;
    const { wantsEarlier } = this; // a tap from here on is for the next run
    if (isSame && !wantsEarlier && this.found.length > PAGE) return;
    await this.loadAfter(isSame && wantsEarlier ? this.found : [], name, query);
    this.foundBy = search;
    if (wantsEarlier) this.wantsEarlier = false;
  }

  /** The page that follows `kept`. After the last round come the replays from before it. */
  private async loadAfter(kept: Found[], name: string, query: object): Promise<void> {
    const limit = (kept.length ? MORE : PAGE) + 1;
    const get = <Item>(path: string, keys: object) =>
      this.wall.api.call<Item[]>("GET", withQuery(path, { ...query, limit, ...keys }));
    const before = kept.filter(({ id }) => id).at(-1)?.id;
    const page: Found[] = await get<PlayedRound>("rounds", { name, before });
    if (page.length < limit && !name) {
      const oldest = [...kept, ...page].filter(({ replay }) => replay).at(-1);
      const replays = await get<ListedReplay>("replays", { before: oldest?.replay });
      page.push(...replays.map((r) => ({ ...r, id: 0, players: [], winners: [], replay: r.id })));
    }
    this.found = [...kept, ...page.slice(0, limit - 1)];
    this.rows.show(this.found);
    this.more.hidden = page.length < limit;
    this.list.dataset.empty = this.isOneNight ? "None found on this night." : "None found.";
  }

  private when({ started }: Pick<Found, "started">): string {
    const local = localTime(started, this.hours);
    return this.isOneNight ? timeOf(local) : `${dayOf(local)} ${timeOf(local)}`;
  }

  private row(round: Found): Row<Found> {
    const [title, when] = [titleOf(this.wall.status, round.game), this.when(round)];
    const { replay, seconds } = round;
    const facts = [when, seconds && duration(seconds), replay === null && "no\u00a0replay"];
    const heading = make(
      "span",
      "",
      title,
      " ",
      make("small", "", facts.filter(Boolean).join(" · ")),
    );
    const words = make("span", "who", heading, " ", make("small", "players", ...players(round)));
    if (replay === null) return { element: make("li", "", words) };
    const onDelete = () => {
      this.deletions += 1;
      return this.reloader.run();
    };
    const play = () => this.viewer.open(`${title}, ${when}`, replay, onDelete);
    return { element: make("li", "", button("round", words, play)) };
  }
}

function players({ players, winners }: Found): (Node | string)[] {
  if (!players.length) return ["No players on record"];
  const named = players.slice(0, MAX_NAMES).flatMap(({ name, score }, place) => {
    const hasWon = winners.includes(name);
    const entry = make(hasWon ? "b" : "span", "", makeName(name), `\u00a0${score}`);
    if (hasWon) entry.prepend("★\u00a0");
    return place ? [", ", entry] : [entry];
  });
  const others = players.length - MAX_NAMES;
  return others > 0 ? [...named, ` and ${others} more`] : named;
}
