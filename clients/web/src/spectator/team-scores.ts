// The teams, side by side in the game's order, so that each keeps its place.

import type { Show, TeamInfo } from "../connection/protocol";
import { make, tint, write } from "../ui/dom";
import { type Row, Rows } from "../ui/rows";
import { say } from "../ui/words";

/** Owns the list's rows. */
export class TeamScores {
  private readonly rows: Rows<TeamInfo>;

  constructor(list: HTMLElement) {
    this.rows = new Rows(list, (_, index) => index, makeRow);
  }

  update(show: Show): void {
    this.rows.show(show.teams);
  }
}

function makeRow(): Row<TeamInfo> {
  const [name, size, score] = [make("span", "name"), make("small", ""), make("b", "")];
  const element = make("li", "team", make("span", "", name, size), score);
  const update = (team: TeamInfo) => {
    write(name, say(team.name));
    write(size, say("{} playing", team.size));
    write(score, `${team.score}`);
    tint(element, team.color);
  };
  return { element, update };
}
