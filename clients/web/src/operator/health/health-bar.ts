// The top of every tab: what is wrong and since when, or that nothing is.

import type { Problem, Status } from "../../connection/owner-messages";
import type { OwnerState } from "../../connection/owner-state";
import { byId, make, write } from "../../ui/dom";
import { type Row, Rows } from "../../ui/rows";
import { button, capitalised } from "../../ui/widgets";
import type { OperatedWall } from "../operated-wall";
import { differsFromPhone, wallTime } from "../wall-time";
import { showDetails } from "./details";

type Shown = Pick<Problem, "kind" | "subject" | "text" | "since">;

const phoneTime = new Intl.DateTimeFormat("en-GB", { timeStyle: "short" });

export function mountHealth(wall: OperatedWall): void {
  const rows = new Rows<Shown>(
    byId("problems"),
    ({ kind, subject }) => `${kind} ${subject}`,
    (problem) => problemRow(wall, problem),
  );
  let heardAt = Date.now();
  let problems = withClock(wall.status);
  const draw = () => {
    const connection = wall.connection.status;
    const isLost = connection.is !== "live";
    const why = connection.is === "refused" ? `${capitalised(connection.reason)}. ` : "";
    const lost = `This page lost the server at ${phoneTime.format(heardAt)}. ${why}Trying again…`;
    byId("health").dataset.is = isLost ? "lost" : problems.length ? "wrong" : "well";
    write(byId("verdict"), isLost ? lost : verdict(problems.length, wall.status));
    rows.show(isLost ? [] : problems);
  };
  // The clocks are compared as the news arrives: the phone's runs on while there is none.
  wall.connection.on("status", () => {
    heardAt = Date.now();
    problems = withClock(wall.status);
    draw();
  });
  wall.connection.on("changed", draw);
  wall.watch(draw);
  showDetails(wall);
}

function verdict(count: number, { nodes }: OwnerState): string {
  if (count === 0) return nodes.length ? "Running smoothly" : "Running, with no node";
  return count === 1 ? "1 thing is wrong" : `${count} things are wrong`;
}

/** The server knows 1970 for wrong, but not a clock that carried on from its last shutdown. */
function withClock(status: Status): Shown[] {
  const { problems, time } = status;
  if (!differsFromPhone(time) || problems.some(({ kind }) => kind === "clock")) return problems;
  const text = `The wall’s clock says ${wallTime(status)}, and this phone’s does not agree.`;
  return [...problems, { kind: "clock", subject: "phone", text, since: "" }];
}

function problemRow(wall: OperatedWall, { kind }: Shown): Row<Shown> {
  const [text, since] = [make("span", ""), make("small", "")];
  const element = make("li", "", make("p", "", text, " ", since));
  const setTime = () => wall.api.call("PUT", "time", { time: Date.now() / 1000 });
  if (kind === "clock") element.append(button("quiet", "Take the time from this phone", setTime));
  const update = (problem: Shown) => {
    write(text, problem.text);
    write(since, problem.since);
  };
  return { element, update };
}
