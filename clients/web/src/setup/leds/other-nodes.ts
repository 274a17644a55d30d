// Nodes on other machines: letting one in by its code, and forgetting one.

import { LOCAL_NODE, type NodeState } from "../../connection/nodes-messages";
import { byId, make, makeName, write } from "../../ui/dom";
import { type Row, Rows } from "../../ui/rows";
import { carefulButton, onSubmit } from "../../ui/widgets";
import { nodePath, type WallSetup } from "../wall-setup";

export function showOtherNodes(setup: WallSetup): void {
  const code = byId("node-code") as HTMLInputElement;
  const rows = new Rows<NodeState>(
    byId("nodes"),
    ({ name }) => name,
    ({ name }) => row(setup, name),
  );
  write(byId("node-command"), `wallcade-node run --server ${location.origin} --name garden`);
  onSubmit(byId("admit"), async () => {
    await setup.change("POST", "setup/admit", { code: code.value });
    code.value = "";
  });
  setup.watch(() => {
    const { nodes, waiting_nodes } = setup.state;
    const who = waiting_nodes === 1 ? "A node is" : `${waiting_nodes} nodes are`;
    byId("admit").hidden = waiting_nodes === 0;
    write(byId("waiting"), `${who} asking to be let in.`);
    rows.show(nodes.filter(({ name }) => name !== LOCAL_NODE));
  });
}

function row(setup: WallSetup, name: string): Row<NodeState> {
  const detail = make("small", "");
  const forget = carefulButton(
    "Forget",
    () => `Forget ${name} and its displays? It will have to be let in again.`,
    () => setup.change("DELETE", nodePath(name)),
  );
  const element = make("li", "", make("span", "who", makeName(name), detail), forget);
  return { element, update: ({ address }) => write(detail, address ?? "Away") };
}
