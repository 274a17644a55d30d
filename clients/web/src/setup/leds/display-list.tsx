// The wall's displays: how each is doing, and what can be done to it.

import { useLayoutEffect } from "preact/hooks";
import type { DisplayState, OutputTable } from "../../connection/nodes-messages";
import { useCommand } from "../../owner/command";
import { Dots } from "../../owner/dots";
import { Button } from "../../owner/form";
import { send, state } from "../../owner/store";
import { Badge, hasWiring, Who } from "../displays";
import { ask, forThisPage, inTurn, nodeTitle, usePattern } from "../nodes";
import { closeSheet, closeSheetAfter, openSheet, Screen } from "../sheet";
import { TakenNotice } from "../taken-notice";
import { testCard } from "../wiring/pictures";
import { Quiz } from "../wiring/quiz";
import { OutputForm } from "./output-form";

const STATES = { lit: "lit", waiting: "waiting for it", failed: "not lit" };

export function DisplayList() {
  return (
    <ul id="displays" class="card rows" aria-label="Your displays">
      {state().setup.displays.map((display) => (
        <Row key={display.id} {...display} />
      ))}
    </ul>
  );
}

function Row({ id, node, name, tile, output, report, locked }: DisplayState) {
  const health = report ? STATES[report.state] : "its node is offline";
  const where = state().setup.nodes.length > 1 ? [nodeTitle(node)] : [];
  return (
    <li>
      <Badge id={id} />
      <Who name={name}>{[`${tile[2]} × ${tile[3]}`, health, ...where].join(" · ")}</Who>
      {output && (
        <button
          type="button"
          class="quiet"
          aria-label={`Change ${name}`}
          onClick={() => openSheet(<SavedDisplay id={id} />)}
        >
          Change
        </button>
      )}
      {report?.problem && <p class="note">{report.problem}</p>}
      {locked && <p class="lock">{locked}</p>}
    </li>
  );
}

/** It closes if the display is removed, which another page may do. */
function SavedDisplay({ id }: { id: string }) {
  const display = state().setup.displays.find((each) => each.id === id);
  useLayoutEffect(() => {
    if (!display?.output) closeSheet();
  });
  return display?.output ? <DisplayScreen {...display} output={display.output} /> : null;
}

function DisplayScreen({ id, node, name, tile, output }: DisplayState & { output: OutputTable }) {
  const command = useCommand();
  const pattern = usePattern(command, () => ask(node, forThisPage("card"), { output }));
  const change = (method: "PUT" | "PATCH" | "DELETE", body?: object) =>
    closeSheetAfter(inTurn(() => send(method, `setup/displays/${id}`, body)));
  const rewire = () =>
    openSheet(<Quiz node={node} output={output} save={(output) => change("PUT", { output })} />);
  return (
    <Screen subject={name} heading="It should show this" command={command}>
      <TakenNotice pattern={pattern} />
      <div class="expected">
        <Dots art={testCard(tile[2], tile[3])} />
      </div>
      <div class="actions">
        {hasWiring(output) && <Button onTap={rewire}>Wire it again</Button>}
        <Button question="Take this display out of the wall?" onTap={() => change("DELETE")}>
          Remove
        </Button>
      </div>
      <OutputForm output={output} verb="Save" onKeys={(output) => change("PATCH", { output })} />
    </Screen>
  );
}
