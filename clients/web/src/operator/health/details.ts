// What lies under the verdict: the speed, the nodes and the recent errors.

import type { NodeStatus } from "../../connection/nodes-messages";
import type { ErrorStatus } from "../../connection/owner-messages";
import { byId, make, write } from "../../ui/dom";
import { type Row, Rows } from "../../ui/rows";
import { carefulButton } from "../../ui/widgets";
import type { OperatedWall } from "../operated-wall";
import { ago, roundTrip, speed } from "../status-text";

export function showDetails(wall: OperatedWall): void {
  const nodes = new Rows<NodeStatus>(
    byId("nodes"),
    ({ name }, index) => `${name} ${index}`,
    ({ name }) => nodeRow(wall, name),
  );
  const errors = new Rows<ErrorStatus>(byId("errors"), ({ text }) => text, errorRow);
  wall.watch(() => {
    const { status } = wall;
    write(byId("tick"), speed(status.tick));
    nodes.show(status.nodes);
    // An error that repeats is listed once, at its newest.
    const texts = status.errors.map(({ text }) => text);
    errors.show(status.errors.filter(({ text }, index) => texts.indexOf(text) === index));
  });
}

function nodeRow(wall: OperatedWall, name: string): Row<NodeStatus> {
  const state = make("small", "");
  const forget = carefulButton(
    "Forget",
    () => `Forget the node ${name}, and any outputs that were set up for it here?`,
    () => wall.api.call("DELETE", `nodes/${encodeURIComponent(name)}`),
  );
  const update = ({ address, online, round_trip_ms }: NodeStatus) => {
    const parts = [address !== name && address, online ? roundTrip(round_trip_ms) : "offline"];
    write(state, parts.filter(Boolean).join(" · "));
    forget.hidden = online;
  };
  return { element: make("li", "", make("span", "who", name, state), forget), update };
}

function errorRow({ text }: ErrorStatus): Row<ErrorStatus> {
  const when = make("small", "");
  const summary = make("summary", "", when, make("span", "gist", text.split("\n")[0] ?? ""));
  const element = make("li", "", make("details", "", summary, make("pre", "", text)));
  return { element, update: (error) => write(when, ago(error.seconds_ago)) };
}
