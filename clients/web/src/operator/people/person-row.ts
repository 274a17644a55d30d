// One visitor: their name, Remove, and a tap away their scores, Reset name and Erase.

import type { StoredScore } from "../../connection/moderation-messages";
import { attempt } from "../../ui/attempt";
import { isolated } from "../../ui/captions";
import { make, makeName, write } from "../../ui/dom";
import { type Row, Rows } from "../../ui/rows";
import { button, carefulButton } from "../../ui/widgets";
import type { OperatedWall } from "../operated-wall";
import { titleOf } from "../wording";
import { since } from "./people-text";
import type { Rulings } from "./rulings";

/** Someone who is here, or who was found in the record. */
export interface Person {
  key: string;
  name: string;
  detail: string;
  /** Whether they chose the name, and so could lose it. */
  isNamed: boolean;
}

export function personRow(person: Person, wall: OperatedWall, rulings: Rulings): Row<Person> {
  const visitor = person.key;
  const [name, detail, tag] = [makeName(), make("small", ""), make("span", "tag")];
  const scoreList = make("ul", "rows");
  const scores = new Rows<StoredScore>(scoreList, ({ id }) => id, scoreRow);
  scoreList.dataset.empty = "No scores.";

  const remove = carefulButton(
    "Remove",
    () =>
      `${isolated(person.name)} and their scores go from the wall, the boards and the replays. ` +
      (isStation() ? "The station can still be played." : "Their phone is out for the night."),
    () => rulings.act({ do: "remove", visitor }),
  );
  const unname = carefulButton(
    "Reset name",
    () => `${isolated(person.name)} loses that name everywhere, but plays on and keeps the scores.`,
    () => rulings.act({ do: "unname", visitor }),
  );
  const erase = carefulButton(
    "Erase",
    () =>
      `Are you sure? ${isolated(person.name)}’s names and scores are deleted for good, ` +
      "from the record and the replays. This cannot be undone.",
    async () => {
      await rulings.act({ do: "erase", visitor });
      setOpen(false);
    },
  );
  const panel = make("div", "stack more", unname, scoreList, erase);
  const opener = button("who", make("span", "", name, tag), async () => {
    if (panel.hidden) await loadScores();
    setOpen(panel.hidden);
  });
  opener.append(detail);
  setOpen(false);
  const element = make("li", "person", opener, remove, panel);
  let undo: HTMLElement | undefined;
  let standing = rulings.standing;

  function isStation(): boolean {
    return wall.status.visitors.some(({ key, station }) => key === visitor && station);
  }

  function setOpen(isOpen: boolean): void {
    panel.hidden = !isOpen;
    opener.setAttribute("aria-expanded", `${isOpen}`);
  }

  async function loadScores(): Promise<void> {
    const path = `visitors/${encodeURIComponent(visitor)}`;
    scores.show(await wall.api.call<StoredScore[]>("GET", path));
  }

  function scoreRow({ id, game, score, at }: StoredScore): Row<StoredScore> {
    const what = `${score} in ${titleOf(wall.status, game)}`;
    const drop = carefulButton(
      "Delete",
      () => `${isolated(person.name)}’s ${what} goes from the boards and the record.`,
      () => rulings.act({ do: "delete", visitor, score: id }),
    );
    return {
      element: make("li", "", make("span", "who", what, make("small", "", since(at))), drop),
    };
  }

  function update(latest: Person): void {
    person = latest;
    if (standing !== rulings.standing && !panel.hidden) void attempt(panel, loadScores);
    standing = rulings.standing;
    const [removal, reset] = [rulings.find(visitor, "remove"), rulings.find(visitor, "unname")];
    const isReset = reset?.names.includes(person.name) ?? false;
    write(name, person.name);
    write(detail, person.detail);
    write(tag, removal ? "Removed" : isReset ? "Name reset" : "");
    unname.hidden = !person.isNamed || isReset || !!removal;
    remove.hidden = !!removal;
    if (undo?.dataset.ruling === removal?.id.toString()) return;
    undo?.remove();
    undo = removal && rulings.undoButton(removal);
    undo?.setAttribute("data-ruling", `${removal?.id}`);
    if (undo) remove.after(undo);
    setOpen(false);
  }

  return { element, update };
}
