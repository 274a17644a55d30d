// The top of every tab: what is wrong and since when, or that nothing is.

import { computed } from "@preact/signals";
import type { Problem } from "../../connection/owner-messages";
import { Button, Scope } from "../../owner/form";
import { connectionStatus, send, state } from "../../owner/store";
import { differsFromPhone, wallTime } from "../wall-time";
import { capitalised } from "../wording";
import { Details } from "./details";

type Shown = Pick<Problem, "kind" | "subject" | "text" | "since">;

const phoneTime = new Intl.DateTimeFormat("en-GB", { timeStyle: "short" });

/** The clocks are compared as the news arrives, since the phone's runs on while there is none. */
const heard = computed((): { at: number; problems: Shown[] } => {
  const { problems, time } = state();
  const at = Date.now();
  // The server knows 1970 for wrong, but not a clock that carried on from its last shutdown.
  if (!differsFromPhone(time) || problems.some(({ kind }) => kind === "clock"))
    return { at, problems };
  const text = `The wall’s clock says ${wallTime(state())}, and this phone’s does not agree.`;
  return { at, problems: [...problems, { kind: "clock", subject: "phone", text, since: "" }] };
});

export function HealthBar() {
  const isLost = connectionStatus.value.is !== "live";
  const problems = isLost ? [] : heard.value.problems;
  const setTime = () => send("PUT", "time", { time: Date.now() / 1000 });
  return (
    <header id="health" data-is={isLost ? "lost" : problems.length ? "wrong" : "well"}>
      <details id="health-details">
        <summary>
          <span id="verdict" role="status">
            {isLost ? loss() : verdict(problems.length)}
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

function loss(): string {
  const status = connectionStatus.value;
  const why = status.is === "refused" ? `${capitalised(status.reason)}. ` : "";
  return `This page lost the server at ${phoneTime.format(heard.value.at)}. ${why}Trying again…`;
}

function verdict(count: number): string {
  if (count === 0) return state().nodes.length ? "Running smoothly" : "Running, with no node";
  return count === 1 ? "1 thing is wrong" : `${count} things are wrong`;
}
