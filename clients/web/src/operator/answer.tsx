// Fetches data that is too large for the stream of state, such as the record of rounds.

import { createContext } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useCommand } from "../owner/command";
import { connectionStatus } from "../owner/store";

/** Whether the tab is the current one. A hidden tab fetches nothing. */
export const IsInView = createContext(true);

/**
 * What `load` last gave, and a `failure` to draw. It is loaded again whenever `inputs` change, so
 * they must have all that the answer depends on, such as a revision. Loads never overlap.
 */
export function useAnswer<Value>(load: () => Promise<Value>, inputs: unknown[]) {
  const command = useCommand();
  const [value, setValue] = useState<Value>();
  const asked = useRef("");
  const question = JSON.stringify(inputs);
  const [isInView, isLive] = [useContext(IsInView), connectionStatus.value.is === "live"];
  const ask = () => {
    asked.current = question;
    command.runLatest(async () => setValue(await load()));
  };
  useLayoutEffect(() => {
    if (!isLive) asked.current = "";
    else if (isInView && asked.current !== question) ask();
  }, [question, isInView, isLive]);
  const reason = command.reasonFor("");
  const failure = reason && (
    <div class="load-failure">
      <p class="problem" role="alert">
        {reason}
      </p>
      <button type="button" class="quiet" onClick={ask}>
        Try again
      </button>
    </div>
  );
  return { value, failure };
}
