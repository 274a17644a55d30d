// The players, best first, and how many more there are.

import type { Seated, Show } from "../connection/protocol";
import { hasWon, seatCaption } from "../ui/captions";
import { make, makeName, tint, write } from "../ui/dom";
import { type Row, Rows } from "../ui/rows";
import { say, sayName } from "../ui/words";

/** More would not be legible from across a room. */
const MAX_ROWS = 8;
/** On a phone, watch.css hides the rest. */
const NEAR_ROWS = 4;

/** Owns the list's rows. They are not animated, as a moving row would briefly be out of order. */
export class Scoreboard {
  private readonly rows: Rows<Seated>;
  private show: Show | undefined;
  private readonly far = make("span", "far");
  private readonly near = make("span", "near");

  constructor(list: HTMLElement, more: HTMLElement) {
    more.append(this.far, this.near);
    this.rows = new Rows(
      list,
      (player) => player.seat,
      (player) => this.makeRow(player.seat),
    );
  }

  update(show: Show): void {
    this.show = show;
    const ranked = [...show.players].sort((a, b) => b.score - a.score || a.seat - b.seat);
    this.rows.show(ranked.slice(0, MAX_ROWS));
    const { playing } = show;
    const beyond = (rows: number) => (playing > rows ? say("{} more playing", playing - rows) : "");
    write(this.far, beyond(MAX_ROWS));
    write(this.near, beyond(NEAR_ROWS));
  }

  private makeRow(seat: number): Row<Seated> {
    const [name, bot, score] = [makeName(), make("span", "bot"), make("span", "score")];
    const badge = make("span", "badge");
    const element = make("li", "", badge, name, bot, score);
    const update = (player: Seated) => {
      write(badge, seatCaption(this.show, seat));
      write(name, sayName(player.name));
      write(bot, player.bot ? say("bot") : "");
      write(score, `${player.score}`);
      tint(element, player.color);
      element.classList.toggle("winner", this.show !== undefined && hasWon(this.show, seat));
    };
    return { element, update };
  }
}
