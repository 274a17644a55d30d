// Nodes on other machines: letting one in by its code, and forgetting one.

import { useState } from "preact/hooks";
import { LOCAL_NODE } from "../../connection/nodes-messages";
import { Button, Input, Scope } from "../../owner/form";
import { send, state } from "../../owner/store";
import { Who } from "../displays";
import { nodePath } from "../nodes";
import { StepForm } from "../step";

export function WaitingNodes() {
  const [code, setCode] = useState("");
  const count = state().setup.waiting_nodes;
  if (count === 0) return null;
  const admit = async () => {
    await send("POST", "setup/admit", { code });
    setCode("");
  };
  return (
    <StepForm id="admit" class="card line" onSubmit={admit}>
      <p id="waiting" role="status">
        {count === 1 ? "A node is" : `${count} nodes are`} asking to be let in.
      </p>
      <Input
        name="code"
        label="The code that it shows"
        inputMode="numeric"
        maxLength={20}
        value={code}
        onValue={setCode}
      />
      <button type="submit" class="loud">
        Let it in
      </button>
    </StepForm>
  );
}

export function OtherNodes() {
  const others = state().setup.nodes.filter(({ name }) => name !== LOCAL_NODE);
  return (
    <details class="card">
      <summary>On another machine</summary>
      <ul class="rows" aria-label="Other nodes">
        {others.map(({ name, address }) => (
          <Scope as="li" key={name}>
            <Who name={name}>{address ?? "Offline"}</Who>
            <Button
              question={`Forget ${name} and its displays? It will have to be let in again.`}
              onTap={() => send("DELETE", nodePath(name))}
            >
              Forget
            </Button>
          </Scope>
        ))}
      </ul>
      <small>
        Run this command on the other machine, with a name of your choice. It prints a code, and
        this page then asks for that code.
      </small>
      {/* A node cannot use this page's own address, if that is localhost or is self-signed. */}
      <code>wallcade-node run --server {state().setup.server_url} --name garden</code>
    </details>
  );
}
