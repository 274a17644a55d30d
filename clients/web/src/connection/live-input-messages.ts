// Generated from wallcade.live_input.messages by `make types`. Do not edit.

/** What has arrived in the last few seconds. */
export interface Reception {
  port: number;
  universes: readonly [number, number] | null;
  is_live: boolean;
  is_unusable: boolean;
  stranger: string | null;
}

export interface LiveInputState {
  live_input: LiveInputSection | null;
  reception: Reception | null;
}

/** A key that is left out has the protocol's usual value. */
export interface LiveInputSection {
  protocol: "artnet" | "ddp" | "sacn";
  sender: string;
  port?: number | null;
  start_universe?: number | null;
  channels_per_universe?: number | null;
}
