// Gives each open dialog an entry in the browser's history, so that Back closes it.

const closers: (() => void)[] = [];
let isGoingBack = false;

/** Calls `close` on Back. Call the result once the dialog has closed, in whatever way. */
export function closeOnBack(close: () => void): () => void {
  closers.push(close);
  matchHistory();
  return () => {
    if (closers.includes(close)) closers.splice(closers.indexOf(close), 1);
    // Wait, so that a dialog that opens in place of this one can reuse its entry.
    setTimeout(matchHistory);
  };
}

function entries(): number {
  return history.state?.dialogs ?? 0;
}

function matchHistory(): void {
  if (isGoingBack) return;
  while (entries() < closers.length) history.pushState({ dialogs: entries() + 1 }, "");
  isGoingBack = entries() > closers.length;
  if (isGoingBack) history.go(closers.length - entries());
}

window.addEventListener("popstate", () => {
  if (!isGoingBack) for (const close of closers.splice(entries()).reverse()) close();
  isGoingBack = false;
  matchHistory();
});
// A reload closes every dialog, and leaves their entries.
matchHistory();
