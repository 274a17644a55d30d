// Generated from wallcade.owner.messages by `make types`. Do not edit.

export type ProblemKind = "clock" | "disk" | "game" | "input" | "mqtt" | "node" | "output" | "relays" | "sound" | "station" | "wall";

export interface VisitorStatus {
  key: string;
  name: string;
  chosen: boolean;
  seat: number | null;
  place: number | null;
  station: boolean;
  connected: boolean;
  round_trip_ms: number | null;
}

export interface Problem {
  kind: ProblemKind;
  subject: string;
  text: string;
  seconds: number;
  since: string;
}

export interface GameStatus {
  game: string;
  title: string;
  benched: boolean;
  problem: string;
}

export interface SavedStatus {
  game: string;
  title: string;
  size: number;
}

/** The timing of the ticks over the last few seconds. */
export interface TickStatus {
  period_ms: number;
  mean_ms: number;
  worst_ms: number;
  worst_late_ms: number;
}

export interface ErrorStatus {
  seconds_ago: number;
  text: string;
}

/** The wall's part of the owner's state. Each feature adds fields; see `StateStream`. */
export interface Status {
  problems: Problem[];
  time: number;
  opens: string | null;
  settings: OperatorSettings;
  commands: number;
  round: number;
  visitors: VisitorStatus[];
  playing: number;
  waiting: number;
  watchers: number;
  games: GameStatus[];
  standing_message: string;
  saved: SavedStatus[];
  tick: TickStatus;
  errors: ErrorStatus[];
  wifi: string | null;
  wifi_password: string | null;
  wifi_qr: string | null;
  languages: string[];
  language_fits: boolean;
  unwritable: string;
  playlist: string[] | null;
  only_game: string | null;
  hours: OpenHours[];
  timezone: string | null;
  utc_offset_s: number;
  locked: Record<string, string>;
}

/** The part of the settings that takes effect at once, in the middle of a round. */
export interface OperatorSettings {
  brightness: number;
  volume: number;
  blackout: boolean;
  paused: boolean;
  released: boolean;
  share_leds: "closed" | "idle" | "never";
  demos: boolean;
  banner: string | null;
  names: boolean;
  message: string;
  message_once: boolean;
  slides_between_rounds: boolean;
  slides_closed: boolean;
  picked: string | null;
  event_name: string;
  language: "de" | "en" | "es" | "fr" | "ja" | "pt" | "zh";
  banned_words: string[];
}

/** The wall opens at `open` on each of `days`, and closes when the clock next shows `close`. */
export interface OpenHours {
  open: string;
  close: string;
  days?: ("fri" | "mon" | "sat" | "sun" | "thu" | "tue" | "wed")[];
}

export interface NodePresence {
  name: string;
  online: boolean;
}

export interface WallStatus {
  problems: string[];
  open: boolean;
  opens: string | null;
  time: string;
  game: string;
  phase: string;
  playing: number;
  waiting: number;
  nodes: NodePresence[];
}

export interface Time {
  time: number;
}

/** Whether this request's connection is safe for secrets, and where a safe one is. */
export interface Channel {
  private: boolean;
  secure_url: string | null;
  https_port: number | null;
}

export interface Token {
  token: string;
}

export interface SignInLink {
  url: string;
}

/** Give the operator's `key`, or the `code` of a link. */
export interface Credentials {
  key?: string | null;
  code?: string | null;
}

export interface Playing {
  round: number;
  game: string;
  replay: number | null;
}

/** Give `skip`, the round to end; `pick`, the game to play now; or one of its `action`s. */
export interface Change {
  skip?: number | null;
  pick?: string | null;
  action?: string | null;
}
