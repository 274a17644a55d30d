// Generated from wallcade.moderation.messages by `make types`. Do not edit.

export const MAX_LISTED = 1000;

export interface FoundVisitor {
  visitor: string;
  given_name: string;
  names: string[];
  scores: number;
  last_seen: number;
  here: boolean;
  removed: boolean;
}

export interface VisitorQuery {
  name?: string;
  limit?: number;
}

/** What the owner can do about a visitor, a name or a score. */
export type Action = Remove | Unname | Delete | Erase;

/** Hide a visitor's names and scores everywhere, and keep them out for the night. */
export interface Remove {
  do: "remove";
  visitor: string;
}

/** Reset one visitor's names, or else this name for all who have it. Give one of the two. */
export interface Unname {
  do: "unname";
  visitor?: string;
  name?: string;
}

/** Hide one score everywhere. */
export interface Delete {
  do: "delete";
  visitor: string;
  score: string;
}

/** Delete a visitor's names and scores from the disk. It cannot be undone. */
export interface Erase {
  do: "erase";
  visitor: string;
}

/** An action that is in force until it is undone, or for `erase`, until it is complete. */
export interface Ruling {
  id: number;
  do: "delete" | "erase" | "hide_names" | "remove" | "unname";
  at: number;
  until: number;
  visitor: string;
  given_name: string;
  names: string[];
  score: StoredScore | null;
  namesakes: string[] | null;
  erased_names: string[];
}

export interface StoredScore {
  id: string;
  game: string;
  name: string;
  score: number;
  at: number;
  round: string;
}

export interface ModerationState {
  rulings: Ruling[];
  rulings_revision: number;
}
