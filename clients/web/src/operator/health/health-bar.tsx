// The top of every tab: what is wrong and since when, or that nothing is.

import { computed } from "@preact/signals";
import type { Problem } from "../../connection/owner-messages";
import { Button, Scope } from "../../owner/form";
import { connectionStatus, send, state } from "../../owner/store";
import { capitalised } from "../../owner/wording";
import { differsFromPhone, wallTime } from "../wall-time";
import { Details } from "./details";

type Shown = Pick<Problem, "kind" | "subject" | "text" | "since">;

const phoneTime = new Intl.DateTimeFormat("en-GB", { timeStyle: "short" });

/**
 * The problems, and when they arrived. The clocks are compared only then, because the wall's time
 * goes stale between updates.
 */
const latest = computed((): { at: number; problems: Shown[] } => {
  const { problems, time } = state();
  const at = Date.now();
  // The server notices a clock that says 1970, but not one that resumed from its last shutdown.
  if (!differsFromPhone(time) || problems.some(({ kind }) => kind === "clock"))
    return { at, problems };
  const text = `The wall’s clock says ${wallTime(state())}, but this phone’s clock does not agree.`;
  return { at, problems: [...problems, { kind: "clock", subject: "phone", text, since: "" }] };
});

export function HealthBar() {
  const isLost = connectionStatus.value.is !== "live";
  const problems = isLost ? [] : latest.value.problems;
  const setTime = () => send("PUT", "time", { time: Date.now() / 1000 });
  return (
    <header id="health" data-is={isLost ? "lost" : problems.length ? "wrong" : "well"}>
      <details id="health-details">
        <summary>
          <span id="verdict" role="status">
            {isLost ? lostMessage() : verdict(problems.length)}
          </span>
        </summary>
        <Details />
      </details>
      <ul id="problems" class="rows" aria-label="Problems" aria-live="polite">
        {problems.map(({ kind, subject, text, since }) => (
          <Scope as="li" key={`${kind} ${subject}`}>
            <p>
              {text} <small>{since}</small>
            </p>
            {kind === "clock" && <Button onTap={setTime}>Take the time from this phone</Button>}
          </Scope>
        ))}
      </ul>
    </header>
  );
}

function lostMessage(): string {
  const status = connectionStatus.value;
  const why = status.is === "refused" ? `${capitalised(status.reason)}. ` : "";
  return `This page lost the server at ${phoneTime.format(latest.value.at)}. ${why}Trying again…`;
}

function verdict(count: number): string {
  if (count === 0) return state().nodes.length ? "Running smoothly" : "Running, with no node";
  return count === 1 ? "1 thing is wrong" : `${count} things are wrong`;
}
