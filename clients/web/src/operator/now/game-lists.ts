// The games to pick from, and what they have saved.

import type { GameStatus, SavedStatus } from "../../connection/owner-messages";
import { byId, make, write } from "../../ui/dom";
import { type Row, Rows } from "../../ui/rows";
import { button } from "../../ui/widgets";
import type { OperatedWall } from "../operated-wall";

export function showGames(wall: OperatedWall): void {
  const keyOf = ({ game }: { game: string }) => game;
  const games = new Rows<GameStatus>(byId("games"), keyOf, (game) => gameTile(wall, game));
  const saved = new Rows<SavedStatus>(byId("saved"), keyOf, (game) => savedRow(wall, game));
  wall.watch(() => {
    games.show(wall.status.games.filter(({ problem }) => !problem));
    saved.show(wall.status.saved);
    byId("saved-card").hidden = wall.status.saved.length === 0;
  });
}

function gameTile(wall: OperatedWall, { game, title }: GameStatus): Row<GameStatus> {
  const note = make("small", "");
  const element = button("tile", title, () => wall.api.call("POST", "playing", { pick: game }));
  element.append(note);
  const update = ({ benched }: GameStatus) => {
    write(note, benched ? "Kept failing. Tap to retry" : "");
    element.setAttribute("aria-current", `${game === wall.show?.game}`);
  };
  return { element, update };
}

/** One tap, since a picture that must go is on the wall for all to see. */
function savedRow(wall: OperatedWall, { game, title }: SavedStatus): Row<SavedStatus> {
  const size = make("small", "");
  const wipe = button("quiet", "Wipe", () =>
    wall.api.call("DELETE", `saved/${encodeURIComponent(game)}`),
  );
  wipe.setAttribute("aria-label", `Wipe ${title}`);
  const element = make("li", "", make("span", "who", title, size), wipe);
  return { element, update: (saved) => write(size, `${Math.ceil(saved.size / 1000)} KB saved`) };
}
