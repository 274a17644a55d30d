// Limits the rate of input: presses and changes of direction go at once, and movement is coalesced.

import type { Answer } from "../../connection/events";
import { MAX_INPUT_HZ, type Value } from "../../connection/protocol";
import type { Clock } from "../../ui/clock";

/**
 * This many changes of direction may skip the wait between two movements. There is a limit because
 * a thumb that trembles on a diagonal changes direction at every event. In a crowd none may skip
 * it, or the server would get three times the input that it asked for.
 */
const MAX_TURNS_PER_MOVE = 2;

/** Returns whether the input went out. Null lifts a pen. */
export type Send = (
  control: string,
  value: Value | null,
  onAnswer?: (answer: Answer) => void,
) => boolean;

interface ControlState {
  sent?: Value | null;
  waiting?: Value;
  /** Set from a send until movement may be sent again. */
  pause?: { spareTurns: number };
}

/** Owns, for each control, the value last sent and any that waits. The widgets all call it. */
export class InputThrottle {
  /** How often movement may be sent. The server asks for less as the crowd grows. */
  hz = MAX_INPUT_HZ;
  private readonly states = new Map<string, ControlState>();

  constructor(
    readonly send: Send,
    private readonly clock: Clock,
  ) {}

  /** Sends now, even a repeat: for a finger landing or lifting, a key or a button. */
  edge(control: string, value: Value | null): void {
    // Other controls' movement goes first, so that a shot leaves with the aim that is on screen.
    for (const other of this.states.keys()) if (other !== control) this.flush(other);
    this.post(control, this.stateOf(control), value);
  }

  /** Sends soon, unless a newer value comes first. */
  move(control: string, value: Value): void {
    const state = this.stateOf(control);
    if (`${value}` === `${state.sent}`) {
      state.waiting = undefined;
    } else if (!state.pause) {
      this.post(control, state, value);
    } else if (heading(value) !== heading(state.sent) && state.pause.spareTurns-- > 0) {
      this.post(control, state, value);
    } else {
      state.waiting = value;
    }
  }

  /** Sends now any movement that waits. */
  flush(control: string): void {
    const state = this.stateOf(control);
    if (state.waiting !== undefined) this.post(control, state, state.waiting);
  }

  /** Drops whatever has not been sent yet. */
  clear(): void {
    for (const state of this.states.values()) state.waiting = undefined;
    this.states.clear();
  }

  private stateOf(control: string): ControlState {
    const state = this.states.get(control) ?? {};
    this.states.set(control, state);
    return state;
  }

  private post(control: string, state: ControlState, value: Value | null): void {
    state.sent = value;
    state.waiting = undefined;
    this.send(control, value);
    if (state.pause) return;
    state.pause = { spareTurns: this.hz < MAX_INPUT_HZ ? 0 : MAX_TURNS_PER_MOVE };
    this.clock.after(Math.floor(1000 / this.hz), () => {
      state.pause = undefined;
      if (state.waiting !== undefined) this.post(control, state, state.waiting);
    });
  }
}

/** All that a game played on a grid could read from a stick, whether four ways or eight. */
function heading(value: Value | null | undefined): string {
  if (!Array.isArray(value)) return "";
  const [x, y] = value;
  const main = Math.abs(x) > Math.abs(y) ? `x${Math.sign(x)}` : `y${Math.sign(y)}`;
  return `${main} ${Math.round(x)} ${Math.round(y)}`;
}
