// Choosing and testing the sound device of each node.

import type { NodeState } from "../connection/nodes-messages";
import { Button, Scope, Select } from "../owner/form";
import { send, state } from "../owner/store";
import { Who } from "./displays";
import { ask, nodePath, nodeTitle } from "./nodes";
import { Step } from "./step";

const OWN_CARD = "This node’s own file chooses its sound device. Change it there.";

export function SoundStep() {
  const online = state().setup.nodes.filter(({ online }) => online);
  return (
    <Step
      heading="Sound"
      lead="Plug a speaker in. The test is one note on the left, then one on the right."
    >
      <ul class="stack" data-empty="Sound plays where the LEDs are driven, so add some first.">
        {online.map((node) => (
          <Speaker key={node.name} {...node} />
        ))}
      </ul>
    </Step>
  );
}

function Speaker({ name, settings, report }: NodeState) {
  const chosen = settings.sound_card ?? "";
  const cards = report?.offers.sound_cards ?? [];
  const devices = new Map([
    ["", "Automatic"],
    ["default", "The system’s default"],
    ...cards.map(({ id, description }) => [id, description] as const),
  ]);
  if (!devices.has(chosen)) devices.set(chosen, `${chosen} (unplugged)`);
  return (
    <Scope as="li" class="card">
      <Who name={nodeTitle(name)}>
        {report?.sound ? "Ready to play" : "No sound device is playing"}
      </Who>
      <Select
        name="sound_card"
        label="Sound device"
        locked={report?.own_sound_card ? OWN_CARD : undefined}
        choices={[...devices]}
        value={chosen}
        onValue={(id) => send("PUT", `setup/${nodePath(name)}/sound`, { sound_card: id || null })}
      />
      <Button class="loud" onTap={() => ask(name, "sound")}>
        Play a test
      </Button>
    </Scope>
  );
}
