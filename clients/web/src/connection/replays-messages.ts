// Generated from wallcade.replays.messages by `make types`. Do not edit.

export const GIF_S = 30;

export type CueMode = "interrupt" | "mix" | "queue";

export interface ReplaysState {
  replay: number | null;
  replays_revision: number;
}

export interface ListedReplay {
  id: number;
  game: string;
  started: number;
}

/** A round up to its result. Each list is sorted by its items' seconds from the start. */
export interface ReplayClip {
  game: string;
  started: number;
  width: number;
  height: number;
  seconds: number;
  frames: (readonly [number, ArrayBuffer])[];
  shows: (readonly [number, Show])[];
  cues: (readonly [number, string, CueMode])[];
  sounds: Record<string, ArrayBuffer>;
  changes: (readonly [number, ArrayBuffer])[];
  missing: ArrayBuffer;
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

export interface Seated {
  seat: number;
  name: string;
  color: readonly [number, number, number];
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
  color: readonly [number, number, number];
  score: number;
  size: number;
}
