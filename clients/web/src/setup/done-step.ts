// The last step: what is still wrong, the set-up as files, and the way out.

import type { NodeState } from "../connection/nodes-messages";
import { byId, make, write } from "../ui/dom";
import { download } from "../ui/download";
import { Rows } from "../ui/rows";
import { button, onTap } from "../ui/widgets";
import { nodePath, nodeTitle, type WallSetup } from "./wall-setup";

export function showDone(setup: WallSetup): void {
  const save = async (path: string) => download(await setup.api.file(`setup/${path}`));
  const problems = new Rows<string>(byId("problems"), String, (text) => ({
    element: make("li", "note", text),
  }));
  const files = new Rows<NodeState>(
    byId("node-files"),
    ({ name }) => name,
    ({ name }) => {
      const element = button("file", "node.toml", () => save(`${nodePath(name)}/node.toml`));
      element.append(make("small", "", nodeTitle(name)));
      return { element };
    },
  );
  onTap(byId("wall-file"), () => save("wall.toml"));
  for (const id of ["finish", "leave"]) {
    onTap(byId(id), async () => {
      await setup.resume();
      await setup.api.call("POST", "setup/done");
      location.assign("/operator");
    });
  }
  setup.watch(() => {
    const { state, displays } = setup;
    const lit = displays.filter(({ report }) => report?.state === "lit").length;
    const isWell = lit > 0 && lit === displays.length && setup.owner.problems.length === 0;
    write(byId("outcome"), isWell ? "The wall is lit" : "Nearly there");
    const leds = displays.length
      ? `${lit} of ${displays.length} displays lit`
      : "no LEDs: it shows on screens and through cameras";
    write(byId("summary"), `${state.width} × ${state.height}, with ${leds}. Everything is saved.`);
    write(byId("leave"), state.new ? "Skip set-up" : "Close");
    problems.show([...new Set(setup.owner.problems.map(({ text, since }) => `${text} ${since}.`))]);
    files.show(state.nodes.filter(({ settings }) => settings.output.length > 0));
  });
}
