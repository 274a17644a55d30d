// Generated from wallcade.nodes.messages by `make types`. Do not edit.

export const IDENTIFY_S = 4;
export const MAX_WIRING_FILE_BYTES = 5000000;
export const TRIAL_S = 300;
export const MAX_LISTED_LEDS = 65536;
export const MAX_OUTPUTS = 64;
export const MAX_WALL_SIDE = 1024;
export const LOCAL_NODE = "local";
export const MAX_NODES = 64;
export const MAX_ANSWERS = 1000;
export const CODE_DIGITS = 6;
export const MAX_AMPS = 10000;
export const SUPPLY_LOAD = 0.8;

export type OutputTable = WledSettings | DdpSettings | ArtNetSettings | SacnSettings | OpcSettings | Ws281xSettings | Hub75Settings | TerminalSettings;
export type Answer = string | number;
export type LimitSource = "first" | "node" | "none" | "own" | "supply";
export type SizeSource = "chosen" | "displays" | "given";

/** A WLED with a 2D set-up, which tells its own size and wiring. */
export interface WledSettings {
  type: "wled";
  width?: number | null;
  height?: number | null;
  region?: readonly [number, number, number, number] | null;
  rotation?: 0 | 90 | 180 | 270;
  mirror?: boolean;
  gamma?: number | null;
  brightness?: number;
  white_balance?: readonly [number, number, number] | null;
  max_milliamps?: number | null;
  max_fps?: number | null;
  host: string;
}

/** Any receiver of DDP, such as a WLED that is a plain strip. */
export interface DdpSettings {
  type: "ddp";
  width?: number | null;
  height?: number | null;
  region?: readonly [number, number, number, number] | null;
  rotation?: 0 | 90 | 180 | 270;
  mirror?: boolean;
  gamma?: number;
  brightness?: number;
  white_balance?: readonly [number, number, number] | null;
  max_milliamps?: number | null;
  max_fps?: number | null;
  wiring?: string | number[];
  start?: "bottom-left" | "bottom-right" | "top-left" | "top-right" | ("bottom-left" | "bottom-right" | "top-left" | "top-right")[];
  panel_size?: readonly [number, number] | null;
  panel_wiring?: "columns" | "rows" | "serpentine" | "serpentine-columns";
  panel_start?: "bottom-left" | "bottom-right" | "top-left" | "top-right";
  skip?: (number | number[])[];
  holes?: (readonly [number, number, number, number])[];
  gaps?: never | null;
  model?: string | null;
  host: string;
  port?: number;
  color_order?: "BGR" | "BGRW" | "BRG" | "BRGW" | "GBR" | "GBRW" | "GRB" | "GRBW" | "RBG" | "RBGW" | "RGB" | "RGBW";
  start_channel?: number;
}

export interface ArtNetSettings {
  type: "artnet";
  width?: number | null;
  height?: number | null;
  region?: readonly [number, number, number, number] | null;
  rotation?: 0 | 90 | 180 | 270;
  mirror?: boolean;
  gamma?: number;
  brightness?: number;
  white_balance?: readonly [number, number, number] | null;
  max_milliamps?: number | null;
  max_fps?: number;
  wiring?: string | number[];
  start?: "bottom-left" | "bottom-right" | "top-left" | "top-right" | ("bottom-left" | "bottom-right" | "top-left" | "top-right")[];
  panel_size?: readonly [number, number] | null;
  panel_wiring?: "columns" | "rows" | "serpentine" | "serpentine-columns";
  panel_start?: "bottom-left" | "bottom-right" | "top-left" | "top-right";
  skip?: (number | number[])[];
  holes?: (readonly [number, number, number, number])[];
  gaps?: never | null;
  model?: string | null;
  host: string;
  port?: number;
  color_order?: "BGR" | "BGRW" | "BRG" | "BRGW" | "GBR" | "GBRW" | "GRB" | "GRBW" | "RBG" | "RBGW" | "RGB" | "RGBW";
  start_universe?: number;
  start_channel?: number;
  channels_per_universe?: number | null;
  sync?: boolean;
}

export interface SacnSettings {
  type: "sacn";
  width?: number | null;
  height?: number | null;
  region?: readonly [number, number, number, number] | null;
  rotation?: 0 | 90 | 180 | 270;
  mirror?: boolean;
  gamma?: number;
  brightness?: number;
  white_balance?: readonly [number, number, number] | null;
  max_milliamps?: number | null;
  max_fps?: number | null;
  wiring?: string | number[];
  start?: "bottom-left" | "bottom-right" | "top-left" | "top-right" | ("bottom-left" | "bottom-right" | "top-left" | "top-right")[];
  panel_size?: readonly [number, number] | null;
  panel_wiring?: "columns" | "rows" | "serpentine" | "serpentine-columns";
  panel_start?: "bottom-left" | "bottom-right" | "top-left" | "top-right";
  skip?: (number | number[])[];
  holes?: (readonly [number, number, number, number])[];
  gaps?: never | null;
  model?: string | null;
  host: string;
  port?: number;
  color_order?: "BGR" | "BGRW" | "BRG" | "BRGW" | "GBR" | "GBRW" | "GRB" | "GRBW" | "RBG" | "RBGW" | "RGB" | "RGBW";
  start_universe?: number;
  start_channel?: number;
  channels_per_universe?: number | null;
  sync?: boolean;
  priority?: number;
  interface?: string | null;
}

export interface OpcSettings {
  type: "opc";
  width?: number | null;
  height?: number | null;
  region?: readonly [number, number, number, number] | null;
  rotation?: 0 | 90 | 180 | 270;
  mirror?: boolean;
  gamma?: number;
  brightness?: number;
  white_balance?: readonly [number, number, number] | null;
  max_milliamps?: number | null;
  max_fps?: number | null;
  wiring?: string | number[];
  start?: "bottom-left" | "bottom-right" | "top-left" | "top-right" | ("bottom-left" | "bottom-right" | "top-left" | "top-right")[];
  panel_size?: readonly [number, number] | null;
  panel_wiring?: "columns" | "rows" | "serpentine" | "serpentine-columns";
  panel_start?: "bottom-left" | "bottom-right" | "top-left" | "top-right";
  skip?: (number | number[])[];
  holes?: (readonly [number, number, number, number])[];
  gaps?: never | null;
  model?: string | null;
  host: string;
  port?: number;
  color_order?: "BGR" | "BRG" | "GBR" | "GRB" | "RBG" | "RGB";
  channel?: number;
}

/** A strip on the node's own pins. */
export interface Ws281xSettings {
  type: "ws281x";
  width?: number | null;
  height?: number | null;
  region?: readonly [number, number, number, number] | null;
  rotation?: 0 | 90 | 180 | 270;
  mirror?: boolean;
  gamma?: number;
  brightness?: number;
  white_balance?: readonly [number, number, number] | null;
  max_milliamps?: number | null;
  max_fps?: number | null;
  wiring?: string | number[];
  start?: "bottom-left" | "bottom-right" | "top-left" | "top-right" | ("bottom-left" | "bottom-right" | "top-left" | "top-right")[];
  panel_size?: readonly [number, number] | null;
  panel_wiring?: "columns" | "rows" | "serpentine" | "serpentine-columns";
  panel_start?: "bottom-left" | "bottom-right" | "top-left" | "top-right";
  skip?: (number | number[])[];
  holes?: (readonly [number, number, number, number])[];
  gaps?: never | null;
  model?: string | null;
  pin?: 10 | 12 | 13 | 18 | 19 | 21;
  second_pin?: 13 | 19 | null;
  split?: number | null;
  color_order?: "BGR" | "BGRW" | "BRG" | "BRGW" | "GBR" | "GBRW" | "GRB" | "GRBW" | "RBG" | "RBGW" | "RGB" | "RGBW";
  dma?: number;
}

/** Panels on the node's own pins. The keys are the library's, and None keeps its default. */
export interface Hub75Settings {
  type: "hub75";
  width?: number | null;
  height?: number | null;
  region?: readonly [number, number, number, number] | null;
  rotation?: 0 | 90 | 180 | 270;
  mirror?: boolean;
  gamma?: number;
  brightness?: number;
  white_balance?: readonly [number, number, number] | null;
  max_milliamps?: number | null;
  max_fps?: number | null;
  rows?: number;
  cols?: number;
  chain_length?: number;
  parallel?: number;
  hardware_mapping?: "adafruit-hat" | "adafruit-hat-pwm" | "regular";
  disable_hardware_pulsing?: boolean;
  gpio_slowdown?: number | null;
  pwm_bits?: number | null;
  pwm_lsb_nanoseconds?: number | null;
  limit_refresh_rate_hz?: number | null;
  multiplexing?: number | null;
  row_address_type?: number | null;
  scan_mode?: 0 | 1 | null;
  led_rgb_sequence?: "BGR" | "BRG" | "GBR" | "GRB" | "RBG" | "RGB" | null;
  pixel_mapper_config?: string | null;
  panel_type?: string | null;
}

export interface TerminalSettings {
  type: "terminal";
  width?: number | null;
  height?: number | null;
  region?: readonly [number, number, number, number] | null;
  rotation?: 0 | 90 | 180 | 270;
  mirror?: boolean;
  gamma?: number;
  brightness?: number;
  white_balance?: readonly [number, number, number] | null;
  max_milliamps?: number | null;
  max_fps?: number | null;
}

/** A wiring file, as three keys for an output of any type that has `wiring`. */
export interface ListedWiring {
  width: number;
  height: number;
  wiring: number[];
}

/** All that the owner has chosen for one node. A PUT replaces both keys. */
export interface NodeSettings {
  output: OutputTable[];
  sound_card?: string | null;
}

export interface NodeState {
  name: string;
  online: boolean;
  address: string | null;
  settings: NodeSettings;
  locked: string | null;
  report: Report | null;
}

/** Sent on connecting, and whenever it changes. */
export interface Report {
  offers: Offers;
  outputs: OutputReport[];
  own_outputs: boolean;
  own_sound_card: boolean;
  sound: boolean;
  sound_problem: string | null;
  stations: StationReport[];
  rings: OutputReport | null;
}

/** What the node's own machine has. Any node can drive controllers on the network. */
export interface Offers {
  board: string;
  pins: StripPin[];
  panels: boolean;
  panels_problem: string | null;
  sound_cards: SoundCard[];
}

/** A GPIO pin that can drive a strip, as {"type": "ws281x", "pin": pin}. */
export interface StripPin {
  pin: number;
  problem: string | null;
}

export interface SoundCard {
  id: string;
  description: string;
}

/** How one output is doing. */
export interface OutputReport {
  label: string;
  state: "failed" | "lit" | "waiting";
  problem: string | null;
  size: readonly [number, number] | null;
  region: readonly [number, number, number, number] | null;
  turned: boolean;
  leds: number;
  limited_to: number;
  given_name: string | null;
  mac: string | null;
  coverage: Coverage | null;
}

export interface Coverage {
  size?: readonly [number, number] | null;
  holes?: ArrayBuffer;
  region?: readonly [number, number, number, number] | null;
  rotation?: 0 | 90 | 180 | 270;
  mirror?: boolean;
  canvas?: readonly [number, number] | null;
  is_preview?: boolean;
}

export interface StationReport {
  label: string;
  online: boolean;
  problem: string | null;
}

export interface DisplayState {
  id: string;
  node: string;
  name: string;
  output: WledSettings | DdpSettings | ArtNetSettings | SacnSettings | OpcSettings | Ws281xSettings | Hub75Settings | TerminalSettings | null;
  tile: readonly [number, number, number, number];
  leds: number;
  supply: string | null;
  milliamps: number | null;
  limit_from: LimitSource;
  locked: string | null;
  report: OutputReport | null;
}

export interface SupplyState {
  id: string;
  amps: number;
  feeds_all: boolean;
  displays: string[];
  leds: number;
}

export interface NewDisplay {
  node: string;
  output: OutputTable;
  size?: readonly [number, number] | null;
}

export interface Added {
  id: string;
}

export interface OutputKeys {
  output: Record<string, unknown>;
}

/** New top left corners, by id: one for a move, and two for a swap. They may be negative. */
export interface Move {
  places: Record<string, readonly [number, number]>;
}

/** It takes the place of what fed these displays before. */
export interface NewSupply {
  amps: number;
  displays?: string[] | null;
}

export interface Rating {
  amps: number;
}

export interface SoundChoice {
  sound_card: string | null;
}

export interface GameName {
  game: string;
  title: string;
}

export interface SetupState {
  new: boolean;
  width: number;
  height: number;
  size_from: SizeSource;
  displays: DisplayState[];
  supplies: SupplyState[];
  nodes: NodeState[];
  waiting_nodes: number;
  server_url: string;
  patterns_revision: number;
  displaced_pages: string[];
  locked: Record<string, string>;
  games: GameName[];
}

export interface CardShown {
  patterns_revision: number;
}

export interface Code {
  code: string;
}

/** With a `host`, only that address is asked whether it is a WLED: no result if it is not. */
export interface Search {
  host?: string | null;
}

/** A WLED with a `size` is a "wled" output. One without is "ddp", with no :PORT, and a quiz. */
export interface SearchResult {
  found: Found[];
}

/** A controller that answered. Its `name` is whatever it says, so it must stay plain text. */
export interface Found {
  kind: "artnet" | "wled";
  host: string;
  name: string;
  size: readonly [number, number] | null;
  leds: number | null;
  universes: number[];
  mac: string | null;
}

export interface OneOutput {
  output: OutputTable;
}

/** All the answers so far; to go back, leave out the last. The output's wiring is ignored. */
export interface QuizAnswers {
  output: OutputTable;
  answers: Answer[];
}

/** What follows the answers. */
export type QuizStep = QuizQuestion | QuizContradiction | QuizResult;

export interface QuizQuestion {
  step: "question";
  topic: string;
  text: string;
  choices: Answer[];
}

/** Show `text`, and go on with only the first `keep` answers. */
export interface QuizContradiction {
  step: "contradiction";
  text: string;
  keep: number;
}

/** The output with the wiring that was found, to be saved with a PUT. */
export interface QuizResult {
  step: "result";
  output: OutputTable;
}

/** For a wiring file that leaves them open, as the reason of its refusal will say. */
export interface FileHints {
  width?: number | null;
  height?: number | null;
  model?: string | null;
}

export interface NodeStatus {
  name: string;
  online: boolean;
  address: string;
  round_trip_ms: number | null;
}

export interface NodesState {
  nodes: NodeStatus[];
  setup: SetupState;
}
