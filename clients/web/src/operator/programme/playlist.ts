// Which games are played and in what order, or the one that the wall stays on.

import { Refusal } from "../../connection/owner-api";
import { attempt } from "../../ui/attempt";
import { byId, make, write } from "../../ui/dom";
import { dots } from "../../ui/dots";
import { Rows } from "../../ui/rows";
import { capitalised, lock } from "../../ui/widgets";
import type { OperatedWall } from "../operated-wall";
import { Draft } from "./draft";
import { followList } from "./follow-list";

const ARROWS = { up: "__#__ _###_ #####", down: "##### _###_ __#__" };

/** Owns the rows of the playlist: one for each game there is, played or not. */
export class Playlist {
  /** A game's title is known only once it has been loaded. */
  private readonly titles = new Map<string, string>();
  private readonly unplayable = new Set<string>();
  private readonly played = new Set<string>();
  private order: string[] = [];
  private readonly rows = new Rows<string>(byId("playlist-rows"), String, this.row.bind(this));
  private readonly only = byId("only-game") as HTMLSelectElement;
  private readonly choices = new Rows<string>(this.only, String, this.choice.bind(this));

  constructor(private readonly wall: OperatedWall) {
    const draft = new Draft<string[]>(byId("playlist"), byId("playlist-changed"), {
      draw: (games) => this.draw(games),
      read: () => this.order.filter((game) => this.played.has(game)),
      save: (playlist) => {
        if (playlist.length === 0) throw new Refusal("", "Keep at least one game.");
        return wall.set({ playlist });
      },
    });
    wall.watch(() => {
      const { games, only_game, locked } = wall.status;
      for (const { game, title, problem } of games) {
        if (problem) this.unplayable.add(game);
        else {
          this.unplayable.delete(game);
          this.titles.set(game, title);
        }
      }
      this.add(games.map(({ game }) => game));
      if (!only_game) draft.follow(games.map(({ game }) => game));
      byId("playlist").hidden = only_game !== null;
      lock(this.only, locked.game);
      lock(byId("playlist-fields") as HTMLFieldSetElement, locked.playlist);
    });
    const stayedOn = () => (wall.status.only_game && wall.status.games[0]?.game) ?? "";
    followList(wall, this.only, stayedOn, (game) => ({ game: game || null }));
  }

  /** Asks which games there are besides, since a file may have been added. */
  refresh(): void {
    attempt(byId("playlist-fields"), async () =>
      this.add(await this.wall.api.call<string[]>("GET", "games")),
    );
  }

  private add(games: string[]): void {
    this.order = [...new Set([...this.order, ...games])];
    this.rows.show(this.order);
    this.choices.show(["", ...[...this.order].sort()]);
  }

  private draw(games: string[]): void {
    this.played.clear();
    for (const game of games) this.played.add(game);
    this.order = [...new Set([...games, ...this.order])];
    this.rows.show(this.order);
  }

  private title(game: string): string {
    return this.titles.get(game) ?? capitalised(game.replaceAll("_", " "));
  }

  private choice(game: string) {
    const element = new Option("The playlist, in turn", game);
    return { element, update: () => game && write(element, `Only ${this.title(game)}`) };
  }

  private row(game: string) {
    const box = Object.assign(make("input", ""), { type: "checkbox" });
    const name = make("span", "");
    const arrows = { up: this.arrow(game, "up"), down: this.arrow(game, "down") };
    const update = () => {
      box.checked = this.played.has(game);
      write(name, this.title(game) + (this.unplayable.has(game) ? " (cannot be played now)" : ""));
      for (const [way, arrow] of Object.entries(arrows))
        arrow.setAttribute("aria-label", `Move ${this.title(game)} ${way}`);
    };
    // A click on the box is heard before the form hears it.
    box.addEventListener("click", () => this.played[box.checked ? "add" : "delete"](game));
    const label = make("label", "switch", box, name);
    return { element: make("li", "", label, arrows.up, arrows.down), update };
  }

  private arrow(game: string, way: keyof typeof ARROWS): HTMLElement {
    const arrow = Object.assign(make("button", "quiet", dots(ARROWS[way])), { type: "button" });
    arrow.addEventListener("click", () => {
      const from = this.order.indexOf(game);
      this.order.splice(from, 1);
      this.order.splice(Math.max(0, way === "up" ? from - 1 : from + 1), 0, game);
      this.rows.show(this.order);
      arrow.focus(); // which a row loses when it is moved
    });
    return arrow;
  }
}
