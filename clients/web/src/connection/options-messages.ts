// Generated from wallcade.options.messages by `make types`. Do not edit.

export interface OptionStatus {
  key: string;
  info: OptionInfo;
  value: boolean | number | null;
  is_set: boolean;
  revision: number;
}

/** A plain copy of a declared option, for processes that do not run the game's code. */
export interface OptionInfo {
  kind: "action" | "number" | "switch" | "table";
  label: string;
  default: boolean | number | null;
  low: number;
  high: number;
  whole: boolean;
  columns: string[];
  optional: string[];
}

export interface GameOptions {
  game: string;
  title: string;
  options: OptionStatus[];
}

export interface OptionsState {
  game_options: GameOptions[];
}

/** A table as it was read. */
export interface TableContent {
  columns: string[];
  rows: (Record<string, string>)[];
  is_set: boolean;
}
