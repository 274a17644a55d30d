// The strip that says that the page is not connected, for as long as that is true.

import { useLayoutEffect } from "preact/hooks";
import { connectionStatus, hasState } from "./store";

export function ConnectionNotice() {
  const status = connectionStatus.value;
  useLayoutEffect(() => {
    document.body.dataset.connection = status.is;
  }, [status.is]);
  const lost = hasState.value ? "Not connected. Trying again…" : "Waiting for the wall…";
  return (
    <p id="notice" role="alert">
      {status.is === "refused" ? status.reason : status.is === "lost" ? lost : null}
    </p>
  );
}
