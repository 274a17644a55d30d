// A visitor's own name, and the best scores that it may stand in.

import type { Connection } from "../connection/connection";
import type { Show, You } from "../connection/protocol";
import { BestScores } from "../ui/best-scores";
import { isWinner, scoreOf } from "../ui/captions";
import { byId } from "../ui/dom";
import { keep, recall } from "../ui/storage";
import { ChosenName } from "./chosen-name";
import { NameForm } from "./name-form";

const BEST_SCORES = 3;

/** Sets up the name form and the lists, and gives the hooks by which `PlayerScreen` drives them. */
export function showNameAndScores(connection: Connection) {
  const chosenName = new ChosenName(
    recall("name"),
    (name) => keep("name", name),
    (name) => connection.send("name", { name }),
  );
  const bestScores = new BestScores({ today: byId("today"), all: byId("all") }, BEST_SCORES);
  new NameForm([byId("rename"), byId("add-name")], connection, (name) => {
    chosenName.accepted(name);
    byId("add-name").hidden = true;
    bestScores.refresh();
  });
  let isBest = false;

  return {
    /** The server does not know this visitor: they are new, or it has restarted. */
    onNewToken: () => chosenName.forgotten(),
    /** Called at each `show` and `you`, once this connection has had a `you`. */
    onUpdate(show: Show, you: You): void {
      chosenName.told(you.name, show.names);
      byId("rename").toggleAttribute("disabled", !show.names);
      byId("add-name").hidden = !show.names || recall("name") !== "" || !isTimeToAskName(show, you);
      bestScores.follow(show);
      if (you.best && !isBest) bestScores.refresh();
      isBest = you.best !== null;
    },
  };
}

/** We ask for a name while the visitor waits in the queue, or has a result to put it on. */
function isTimeToAskName(show: Show, you: You): boolean {
  if (show.phase === "results") return scoreOf(show, you) > 0 || isWinner(show, you);
  return you.place !== null;
}
