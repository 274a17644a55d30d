// Choosing and testing the sound device of each node.

import type { NodeState } from "../connection/nodes-messages";
import { attempt } from "../ui/attempt";
import { byId, make, makeName, write } from "../ui/dom";
import { type Row, Rows } from "../ui/rows";
import { button, labelled, offer, select } from "../ui/widgets";
import { nodeTitle, type WallSetup } from "./wall-setup";

const OWN_CARD = "This node’s own file chooses its sound device. Change it there.";

export function showSound(setup: WallSetup): void {
  const rows = new Rows<NodeState>(
    byId("speakers"),
    ({ name }) => name,
    (node) => row(setup, node),
  );
  setup.watch(() => rows.show(setup.state.nodes.filter(({ online }) => online)));
}

function row(setup: WallSetup, first: NodeState): Row<NodeState> {
  let node = first;
  let heard: string | undefined;
  const devices = select("sound_card", [], "");
  const [state, lock] = [make("small", ""), make("p", "lock")];
  const test = button("loud", "Play a test", () => setup.ask(node.name, "sound"));
  const who = make("span", "who", makeName(nodeTitle(node.name)), state);
  const element = make("li", "card", who, labelled("Sound device", devices), lock, test);
  devices.addEventListener("change", async () => {
    await attempt(element, () => setup.changeNode(node, { sound_card: devices.value || null }));
    devices.value = node.settings.sound_card ?? "";
  });

  const update = (latest: NodeState) => {
    node = latest;
    const chosen = node.settings.sound_card ?? "";
    const cards = node.report?.offers.sound_cards ?? [];
    const names = new Map([
      ["", "Automatic"],
      ["default", "The system’s default"],
      ...cards.map(({ id, description }) => [id, description] as const),
    ]);
    if (!names.has(chosen)) names.set(chosen, `${chosen} (unplugged)`);
    // A choice that is still being saved stays as it was made.
    offer(devices, [...names], chosen === heard ? devices.value : chosen);
    heard = chosen;
    const reason = node.report?.own_sound_card ? OWN_CARD : "";
    devices.disabled = reason !== "";
    write(lock, reason);
    write(state, node.report?.sound ? "Ready to play" : "No sound device is playing");
  };
  return { element, update };
}
