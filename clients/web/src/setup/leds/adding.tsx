// The questions between choosing some LEDs and having them on the wall.

import type { OutputTable } from "../../connection/nodes-messages";
import { Mistake } from "../../connection/owner-api";
import { Button } from "../../owner/form";
import { send, state } from "../../owner/store";
import type { Size } from "../arrange/tiles";
import { hasWiring, KINDS, nameOf } from "../displays";
import { inTurn } from "../nodes";
import { closeSheetAfter, openSheet, Screen } from "../sheet";
import { Quiz } from "../wiring/quiz";
import { isAdded, splitAddress } from "./candidates";
import { OutputForm } from "./output-form";

const PROTOCOLS = ["ddp", "artnet", "sacn", "opc"] as const;

/** LEDs are saved only once their size and wiring are known, which may take the quiz. */
export async function add(node: string, output: OutputTable, size?: Size): Promise<void> {
  const save = (output: OutputTable) =>
    closeSheetAfter(inTurn(() => send("POST", "setup/displays", { node, output, size })));
  if (!hasWiring(output)) return save(output);
  // The server would refuse them too, but only after all the questions.
  if (isAdded(output, node, state().setup.displays))
    throw new Mistake("host", "These LEDs are on the wall already.");
  openSheet(<Quiz node={node} output={output} save={save} />);
}

export function askKeys(node: string, output: OutputTable): void {
  const go = (keys: object) => add(node, { ...output, ...keys });
  openSheet(
    <Screen subject={nameOf(output)} heading="How is it set up?">
      <OutputForm output={output} verb="Go on" onKeys={go} />
    </Screen>,
  );
}

export function askProtocol(node: string, address: string): void {
  const choose = (output: OutputTable) => (output.type === "ddp" ? add : askKeys)(node, output);
  openSheet(
    <Screen
      subject={address}
      heading="What does it listen to?"
      lead="No WLED answers there. If the device is a WLED, check its power and address."
    >
      <div class="answers">
        {PROTOCOLS.map((type) => (
          <Button
            key={type}
            class="answer"
            onTap={() => choose({ type, ...splitAddress(address) })}
          >
            {KINDS[type]}
          </Button>
        ))}
      </div>
    </Screen>,
  );
}
