// Finding LEDs to add: by a search, by an address, or on a node's own pins.

import { useEffect, useRef, useState } from "preact/hooks";
import { LOCAL_NODE, type NodeState, type SearchResult } from "../../connection/nodes-messages";
import { Mistake } from "../../connection/owner-api";
import { useCommand } from "../../owner/command";
import { Button, Input, Scope, Select } from "../../owner/form";
import { connectionStatus, state } from "../../owner/store";
import { Who } from "../displays";
import { ask, identify, nodeTitle, startLocalNode } from "../nodes";
import { StepForm } from "../step";
import { add, askKeys, askProtocol } from "./adding";
import { type Candidate, fromFound, fromOffers, isAdded } from "./candidates";

const NOTHING =
  "Nothing answered. Check the power and the network, or type the address. " +
  "Under Docker, a search works only with host networking.";

export function Finder() {
  const usable = state().setup.nodes.filter(
    ({ name, locked, online }) => !locked && (online || name === LOCAL_NODE),
  );
  const [node, choose] = useChosenNode(usable);
  const command = useCommand();
  const isLive = connectionStatus.value.is === "live";
  // Only a running node can say which pins it has.
  useEffect(() => {
    if (node?.name === LOCAL_NODE && isLive) command.run(startLocalNode);
  }, [node?.name, isLive]);
  if (!node) return null;
  return (
    <div class="stack">
      {usable.length > 1 && (
        <Select
          name="node"
          label="Add LEDs to"
          choices={usable.map(({ name }) => [name, nodeTitle(name)])}
          value={node.name}
          onValue={choose}
        />
      )}
      <Search key={node.name} node={node.name} />
      <ByAddress node={node.name} />
      <OwnPins {...node} />
      {command.refusal.value && !node.online && <p class="note">{command.refusal.value.reason}</p>}
    </div>
  );
}

/** A node that has just been let in is the one that the owner means to use. */
function useChosenNode(usable: NodeState[]): [NodeState | undefined, (name: string) => void] {
  const [chosen, choose] = useState(usable.find(({ online }) => online)?.name);
  const known = useRef(new Set(state().setup.nodes.map(({ name }) => name)));
  const fresh = usable.find(({ name }) => !known.current.has(name));
  useEffect(() => {
    if (!fresh) return;
    known.current.add(fresh.name);
    choose(fresh.name);
  }, [fresh?.name]);
  return [usable.find(({ name }) => name === chosen) ?? usable[0], choose];
}

/** It searches only when tapped, since a search broadcasts. */
function Search({ node }: { node: string }) {
  const [found, setFound] = useState<Candidate[]>();
  const command = useCommand();
  const search = async () => {
    setFound(undefined);
    setFound((await ask<SearchResult>(node, "search", {})).found.map(fromFound));
  };
  const outcome = found && (found.length ? `Found ${found.length}.` : NOTHING);
  return (
    <Scope class="card" command={command}>
      <Button class="loud" onTap={search}>
        Search the network
      </Button>
      <small id="searched" role="status">
        {command.isPending.value
          ? "Searching…"
          : (outcome ?? "This finds WLEDs and Art-Net nodes.")}
      </small>
      <Candidates label="Found" node={node} candidates={notAdded(node, found ?? [])} />
    </Scope>
  );
}

function ByAddress({ node }: { node: string }) {
  const [address, setAddress] = useState("");
  const tryAddress = async () => {
    const host = address.trim();
    if (!host) throw new Mistake("", "Type its address first, such as 192.168.1.50.");
    const [wled] = (await ask<SearchResult>(node, "search", { host })).found.map(fromFound);
    await (wled ? add(node, wled.output, wled.size) : askProtocol(node, host));
    setAddress((typed) => (typed === address ? "" : typed));
  };
  return (
    <StepForm id="by-address" class="card line" onSubmit={tryAddress}>
      <Input
        name="host"
        label="Or type an address"
        inputMode="url"
        placeholder="192.168.1.50"
        autocapitalize="none"
        spellcheck={false}
        maxLength={300}
        value={address}
        onValue={setAddress}
      />
      <button type="submit" class="quiet">
        Add
      </button>
    </StepForm>
  );
}

function OwnPins({ name, report }: NodeState) {
  const pins = notAdded(name, report ? fromOffers(report.offers) : []);
  if (pins.length === 0) return null;
  return (
    <details id="pins" class="card">
      <summary>
        On its own pins<small>{report?.offers.board}</small>
      </summary>
      <Candidates label="Pins" node={name} candidates={pins} />
    </details>
  );
}

function notAdded(node: string, candidates: Candidate[]): Candidate[] {
  return candidates.filter(({ output }) => !isAdded(output, node, state().setup.displays));
}

function Candidates(props: { label: string; node: string; candidates: Candidate[] }) {
  const { label, node, candidates } = props;
  return (
    <ul class="rows" aria-label={label}>
      {candidates.map(({ name, detail, output, size, problem }) => (
        <Scope as="li" key={JSON.stringify(output)}>
          <Who name={name}>{detail}</Who>
          <Button aria-label={`Identify ${name}`} onTap={() => identify(node, output)}>
            Identify
          </Button>
          <Button
            class="loud"
            aria-label={`Add ${name}`}
            onTap={() =>
              output.type === "hub75" ? askKeys(node, output) : add(node, output, size)
            }
          >
            Add
          </Button>
          {problem && <p class="note">{problem}</p>}
        </Scope>
      ))}
    </ul>
  );
}
