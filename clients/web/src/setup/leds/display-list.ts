// The wall's displays: how each is doing, and what can be done to it.

import type { OutputTable } from "../../connection/nodes-messages";
import { attempt } from "../../ui/attempt";
import { byId, make, makeName, write } from "../../ui/dom";
import { dots } from "../../ui/dots";
import { type Row, Rows } from "../../ui/rows";
import { button, carefulButton } from "../../ui/widgets";
import { changed, type Display, hasWiring, removed } from "../displays";
import { mark } from "../mark";
import type { Sheet } from "../sheet";
import { nodeTitle, type WallSetup } from "../wall-setup";
import { testCard } from "../wiring/pictures";
import { Quiz } from "../wiring/quiz";
import { outputForm } from "./output-form";

const STATES = { lit: "lit", waiting: "waiting for it", failed: "not lit" };

export function showDisplays(setup: WallSetup, sheet: Sheet): void {
  const rows = new Rows<Display>(
    byId("displays"),
    ({ id }) => id,
    (display) => row(setup, sheet, display),
  );
  setup.watch(() => rows.show(setup.displays));
}

function row(setup: WallSetup, sheet: Sheet, first: Display): Row<Display> {
  let display = first;
  const [badge, detail] = [make("span", "badge"), make("small", "")];
  const [problem, lock] = [make("p", "note"), make("p", "lock")];
  const change = button("quiet", "Change", () => edit(setup, sheet, display));
  const name = makeName(display.name);
  const who = make("span", "who", name, detail);
  const element = make("li", "", badge, who, change, problem, lock);
  const update = (latest: Display) => {
    display = latest;
    const { tile, report, node, table } = display;
    const { nodes } = setup.state;
    const state = report ? STATES[report.state] : "its node is away";
    const where = nodes.length > 1 ? [nodeTitle(node)] : [];
    mark(element, badge, setup.displays.indexOf(display));
    write(name, display.name);
    change.setAttribute("aria-label", `Change ${display.name}`);
    write(detail, [`${tile[2]} × ${tile[3]}`, state, ...where].join(" · "));
    write(problem, report?.problem ?? "");
    write(lock, nodes.find(({ name }) => name === node)?.locked ?? "");
    change.hidden = !table;
  };
  return { element, update };
}

function edit(setup: WallSetup, sheet: Sheet, { id, name, node, table, tile }: Display): void {
  if (!table) return;
  const save = (output: OutputTable) =>
    sheet.closeAfter(setup.edit((all) => changed(all, id, output)));
  const rewire = button("quiet", "Wire it again", () =>
    new Quiz({ setup, sheet, node, output: table, save }).start(),
  );
  rewire.hidden = !hasWiring(table);
  const remove = carefulButton(
    "Remove",
    () => "Take this display out of the wall?",
    () => sheet.closeAfter(setup.edit((all) => removed(all, id))),
  );
  const card = make("div", "expected", dots(testCard(tile[2], tile[3])));
  const actions = make("div", "actions", rewire, remove);
  sheet.show(name, "It should show this", card, actions, outputForm(table, "Save", save));
  attempt(card, () => setup.ask(node, "card", { output: table }));
}
