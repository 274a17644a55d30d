// Generated from wallcade_shared.protocol by `make types`. Do not edit.

export const VERSION = 1;
export const MAX_MESSAGE_BYTES = 4096;
export const MAX_MESSAGES_PER_S = 250;
export const MAX_WALL_SIDE = 1024;
export const MAX_WALL_CELLS = 262144;
export const MAX_NAME_CHARS = 16;
export const MAX_NOTE_CHARS = 200;
export const MAX_CARD_CHARS = 600;
export const MAX_TEXT_CHARS = 200;
export const MAX_LISTED_PLAYERS = 64;
export const LEADERS = 16;
export const MAX_INPUT_HZ = 30;
export const HEARTBEAT_S = 0.5;

export type Color = readonly [number, number, number];
export type Role = "node" | "operator" | "player" | "watcher";
export type CueMode = "interrupt" | "mix" | "queue";
export type Value = boolean | number | readonly [number, number] | string;

export interface Auth {
  v: number;
  role: Role;
  token?: string | null;
  key?: string | null;
  seat?: number | null;
  node?: string | null;
  changes?: boolean;
}

export interface Hello {
  v: number;
  width: number;
  height: number;
  tick_ms: number;
  join_url: string;
  token?: string | null;
  missing?: ArrayBuffer;
}

export interface State {
  tick: number;
  pixels: ArrayBuffer;
}

export interface Change {
  tick: number;
  diff: ArrayBuffer;
  coarse?: boolean;
}

export interface Seated {
  seat: number;
  name: string;
  color: Color;
  score: number;
  bot: boolean;
}

export interface Choice {
  game: string;
  title: string;
  votes: number;
  seats: number;
}

export interface TeamInfo {
  name: string;
  color: Color;
  score: number;
  size: number;
}

export interface Show {
  game: string;
  phase: string;
  players: Seated[];
  waiting: number;
  sounds: string[];
  loop: string | null;
  title: string;
  instructions: string;
  countdown: number | null;
  winner: number | null;
  ballot: Choice[];
  volume: number;
  paused: boolean;
  names: boolean;
  seats: number;
  winners: number[];
  playing: number;
  teams: TeamInfo[];
  headline: string;
  winning_team: number | null;
  brightness: number;
  blackout: boolean;
  released: boolean;
  shared: boolean;
  closed: boolean;
  opens: string | null;
  event_name: string;
  logo: string;
  boards: number;
}

export interface Option {
  label: string;
  color: Color | null;
}

export interface ControlInfo {
  name: string;
  kind: string;
  label: string;
  wraps?: boolean;
  color?: Color | null;
  options?: Option[];
  tilt?: boolean;
  max_length?: number;
  newest_only?: boolean;
}

export interface Card {
  title: string;
  text: string;
  secret: boolean;
}

export interface Cue {
  tick: number;
  sound: string;
  mode: CueMode;
}

export interface You {
  seat: number | null;
  place: number | null;
  controls: ControlInfo[];
  name: string;
  color: Color | null;
  note: string;
  vote: string | null;
  side: string;
  wait_s: number | null;
  best: string | null;
  picks: Choice[];
  score: number | null;
  rank: number | null;
  team: number | null;
  input_hz: number;
  mark: readonly [number, number] | null;
  won: boolean;
  replay: string | null;
  kept_out: boolean;
  card: Card | null;
  buzzed: number | null;
  cues: Cue[];
}

export interface Refused {
  reason: string;
  code: string;
  field: string;
}

export interface Stale {
  stale: boolean;
}

export interface Watch {
  fps: number;
}

export interface Vote {
  game: string;
}

export interface Name {
  name: string;
}

export interface Input {
  control: string;
  value?: boolean | number | readonly [number, number] | string | null;
  delta?: number | null;
}
