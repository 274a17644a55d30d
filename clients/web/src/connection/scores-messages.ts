// Generated from wallcade.scores.messages by `make types`. Do not edit.

/** From one dawn to the next. Tonight is listed, and each on which anything happened. */
export interface Night {
  since: number;
  until: number;
  date: string;
}

export interface Span {
  since?: number;
  until?: number;
}

export interface ScoresState {
  score_names: string[];
  scores_revision: number;
}

export interface RoundQuery {
  since?: number;
  until?: number;
  game?: string | null;
  before?: number;
  limit?: number;
  name?: string | null;
}

export interface RoundPlayer {
  name: string;
  score: number;
  visitor: string;
}

export interface PlayedRound {
  id: number;
  game: string;
  started: number;
  seconds: number;
  players: RoundPlayer[];
  winners: string[];
  replay: number | null;
}

export interface Tally {
  visitors: number;
  rounds: number;
  turns: number;
  mean_wait_s: number;
  longest_wait_s: number;
  games: Record<string, number>;
}

export interface Hour {
  visitors: number;
  rounds: number;
  turns: number;
  mean_wait_s: number;
  longest_wait_s: number;
  games: Record<string, number>;
  start: number;
  local: string;
}

export interface Figures {
  total: Tally;
  hours: Hour[];
}
