// What the health bar shows when it is opened: the speed, the nodes and the recent errors.

import type { NodeStatus } from "../../connection/nodes-messages";
import { Button, Scope } from "../../owner/form";
import { send, state } from "../../owner/store";
import { ago, roundTrip, speed } from "../status-text";

export function Details() {
  const { tick, nodes, errors } = state();
  // An error that repeats is listed once, at its newest.
  const distinct = errors.filter(
    (error) => errors.find(({ text }) => text === error.text) === error,
  );
  return (
    <>
      <small id="tick">{speed(tick)}</small>
      <ul id="nodes" class="rows" aria-label="Nodes" data-empty="No node is connected.">
        {nodes.map((node, index) => (
          <NodeRow key={`${node.name} ${index}`} {...node} />
        ))}
      </ul>
      <ul id="errors" class="rows" aria-label="Errors">
        {distinct.map(({ text, seconds_ago }) => (
          <li key={text}>
            <details>
              <summary>
                <small>{ago(seconds_ago)}</small>
                <span class="gist">{text.split("\n")[0]}</span>
              </summary>
              <pre>{text}</pre>
            </details>
          </li>
        ))}
      </ul>
    </>
  );
}

function NodeRow({ name, address, online, round_trip_ms }: NodeStatus) {
  const parts = [address !== name && address, online ? roundTrip(round_trip_ms) : "offline"];
  return (
    <Scope as="li">
      <span class="who">
        {name}
        <small>{parts.filter(Boolean).join(" · ")}</small>
      </span>
      {!online && (
        <Button
          question={`Forget the node ${name}, and any outputs that were set up for it here?`}
          onTap={() => send("DELETE", `nodes/${encodeURIComponent(name)}`)}
        >
          Forget
        </Button>
      )}
    </Scope>
  );
}
