// Which message each Socket.IO event carries, as docs/contributors/protocol.md describes. Nil arrives as null.

import type { Picture } from "./held";
import type { OwnerState } from "./owner-state";
import type { Cue, Hello, Input, Name, Refused, Show, Stale, Vote, Watch, You } from "./protocol";

export interface FromServer {
  hello: Hello;
  /** From `state` or `change`. This, `show` and `you` reach a page whole. */
  state: Picture;
  show: Show;
  you: You;
  cue: Cue;
  /** From a relay, which repeats its last state while it has lost its source. */
  stale: Stale;
  /** To a player: when the link turns poor or good, and as a heartbeat between rare states. */
  link: { poor: boolean };
  /** Only an operator gets it. */
  status: Partial<OwnerState>;
}

export interface ToServer {
  watch: Watch;
  join: Record<string, never>;
  leave: Record<string, never>;
  input: Input;
  vote: Vote;
  name: Name;
}

/** An acknowledgement. It has a reason if the message was refused. */
export type Answer = Partial<Refused>;
