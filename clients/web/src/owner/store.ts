// The page's one copy of the owner's state, and the requests that change it.
//
// A component that reads from here is drawn again when that changes. Nothing else keeps a copy.

import { signal } from "@preact/signals";
import { Connection, type ConnectionStatus } from "../connection/connection";
import { OwnerApi } from "../connection/owner-api";
import { followState, type OwnerState } from "../connection/owner-state";
import type { Hello, Show } from "../connection/protocol";
import { isSignedOut, ownerToken, signOutWithOtherTabs } from "./token";

/** How long a command waits for the stream to show what it did. */
const ECHO_MS = 1000;

/** Names this page's connection, so that the server can end its test patterns when it goes. */
export const PAGE_TOKEN = crypto.getRandomValues(new Uint32Array(2)).join("-");

export const connection = new Connection(() => ({
  role: "operator",
  key: ownerToken(),
  token: PAGE_TOKEN,
}));
export const connectionStatus = signal<ConnectionStatus>(connection.status);
export const hello = signal<Hello | undefined>(undefined);
export const show = signal<Show | undefined>(undefined);
/** Whether `state` can be called. Once true, it stays true. */
export const hasState = signal(false);

const drawn = signal<OwnerState | undefined>(undefined);
let latest: OwnerState | undefined;
let isTouched = false;
const waiting: (() => void)[] = [];

export function state(): OwnerState {
  if (!drawn.value) throw new Error("The owner's state has not arrived yet.");
  return drawn.value;
}

/** Starts the stream. `onSignedOut` is called if the server refuses this browser's token. */
export function connect(onSignedOut: () => void): void {
  connection.on("changed", (status) => isSignedOut(status) && onSignedOut());
  signOutWithOtherTabs();
  connection.connect();
}

/** The API, for requests that change nothing in the state. Use `send` for those that do. */
export function api(): OwnerApi {
  return new OwnerApi(ownerToken());
}

/** Makes a change, and returns once `state` shows it. It throws a Mistake, for `useCommand`. */
export async function send<Answer = object>(...request: Parameters<OwnerApi["call"]>) {
  const before = drawn.peek()?.commands;
  const answer = await api().call<Answer>(...request);
  // The stream may be quicker than the answer.
  if (drawn.peek()?.commands !== before) return answer;
  await new Promise<void>((resolve) => {
    waiting.push(resolve);
    setTimeout(resolve, ECHO_MS);
  });
  return answer;
}

function draw(): void {
  drawn.value = latest;
  hasState.value = true;
  for (const resolve of waiting.splice(0)) resolve();
}

followState(connection, (news) => {
  latest = news;
  // Do not redraw while a finger is down, so that a button cannot move away from under a tap.
  if (!isTouched || waiting.length) draw();
});
// A press may end in a menu, a drop-down list or another window, with no pointerup.
for (const type of ["pointerdown", "pointerup", "pointercancel", "contextmenu", "change", "blur"]) {
  window.addEventListener(type, () => {
    isTouched = type === "pointerdown";
  });
}
connection.on("changed", (status) => {
  connectionStatus.value = status;
});
connection.on("hello", (news) => {
  hello.value = news;
});
connection.on("show", (news) => {
  show.value = news;
});
