// Which keys work which of a game's controls. A gamepad's buttons count as keys named Pad….

import type { ControlInfo } from "../../connection/protocol";
import { CENTRE, type Vector } from "./vector";

const DIRECTIONS = ["left", "right", "up", "down"];
const VECTORS: Vector[] = [
  [-1, 0],
  [1, 0],
  [0, -1],
  [0, 1],
];

// Each set is in the order of DIRECTIONS. Codes name places, so WASD suits any keyboard layout.
const ARROWS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"];
const WASD = ["KeyA", "KeyD", "KeyW", "KeyS"];
const CROSS = ["Pad14", "Pad15", "Pad12", "Pad13"];
const SHOULDERS = ["Pad4", "Pad5"];
export const LEANS = ["PadLeft", "PadRight", "PadUp", "PadDown"];
const ACTIONS = [
  ["Space", "Enter", "Pad0", "Pad7"],
  ["KeyX", "Pad1"],
  ["KeyC", "Pad2"],
  ["KeyZ", "Pad3"],
  ["KeyV", "Pad6"],
  ["KeyB", "Pad8"],
];
const UP_AND_SPACE = [
  ["ArrowUp", "KeyW", "KeyX", "Pad0", "Pad7"],
  ["Space", "Enter", "Pad1"],
];

/** A step back and a step on, for a choice that leaves the arrows to another control. */
const STEPPERS = [
  { hint: "Q E", sets: [["KeyQ", "KeyE"], SHOULDERS] },
  {
    hint: "R T",
    sets: [
      ["KeyR", "KeyT"],
      ["Pad10", "Pad11"],
    ],
  },
];
export const DIGITS = [..."1234567890"].map((digit) => `Digit${digit}`);

/** The newer of two held keys counts this much more, so that a four-way game turns towards it. */
const NEWER_LEAD = 1.05;

export interface Binding {
  /** The way each key pushes the control. */
  keys: Map<string, Vector>;
  /** Keys that act once as they go down: they send a point, or pick an option. */
  commands?: string[];
  hints: string[];
}

export function isDirection(control: ControlInfo): boolean {
  return control.kind === "button" && DIRECTIONS.includes(control.name);
}

/** Whether it is worked by the arrows and a gamepad's stick. A choice is, if nothing else is. */
export function isAnalogue(control: ControlInfo, all: ControlInfo[]): boolean {
  if (control.kind !== "choice") return !/button|text/.test(control.kind);
  const steers = (one: ControlInfo) => isDirection(one) || !/button|choice|text/.test(one.kind);
  return !all.some(steers) && control === all.find(({ kind }) => kind === "choice");
}

/** What a key means in a list: a step back or on, the choice of what is pointed at, or nothing. */
export function listKey(code: string): -1 | 1 | "choose" | undefined {
  if (ACTIONS[0]?.includes(code)) return "choose";
  const way = Math.max(...[ARROWS, WASD, CROSS, LEANS].map((set) => set.indexOf(code)));
  const vector = VECTORS[way];
  return vector && (vector[0] + vector[1] < 0 ? -1 : 1);
}

export function bind(control: ControlInfo, all: ControlInfo[]): Binding {
  // A point, a pen or a choice that is steered needs a key to send it, and has the first pick.
  const actions = [
    ...all.filter((other) => /point|pen|choice/.test(other.kind) && isAnalogue(other, all)),
    ...all.filter((other) => other.kind === "button" && !isDirection(other)),
  ];
  const action = actionKeys(all, actions.length)[actions.indexOf(control)] ?? [];
  const hints = action.slice(0, 1).map((code) => code.replace(/Key|Arrow/, ""));
  if (control.kind === "button" && !isDirection(control)) return { keys: pressing(action), hints };
  if (control.kind === "text") {
    return { keys: new Map(), commands: actions.length ? ["Slash"] : ["Slash", "Enter"], hints };
  }

  const choices = all.filter(({ kind }) => kind === "choice");
  const commands = control === choices[0] ? [...action, ...DIGITS] : action;
  const steppers = choices.filter((other) => !isAnalogue(other, all));
  if (steppers.includes(control)) {
    const stepper = STEPPERS[steppers.indexOf(control)];
    return { keys: steering(stepper?.sets ?? []), commands, hints: stepper ? [stepper.hint] : [] };
  }

  // The direction buttons steer as one. Of two things that steer, the left hand gets WASD.
  const analogue = all.filter((other) => isAnalogue(other, all));
  const hands = all.some(isDirection) ? [undefined, ...analogue] : analogue;
  const hand = isDirection(control) ? 0 : hands.indexOf(control);
  const split = [[WASD, CROSS], steppers.length ? [ARROWS] : [ARROWS, SHOULDERS]];
  const sets = hands.length === 1 ? [ARROWS, WASD, CROSS] : (split[hand] ?? []);
  if (isDirection(control)) {
    const way = DIRECTIONS.indexOf(control.name);
    const codes = [...sets, LEANS].flatMap((set) => set[way] ?? []);
    return { keys: pressing(codes), hints: sets[0] === WASD ? ["ADWS".charAt(way)] : [] };
  }
  const keys = steering(sets);
  // With no button to press, the action key taps the stick.
  if (!actions.length && hand === 0) for (const code of ACTIONS[0] ?? []) keys.set(code, CENTRE);
  if (sets.length) hints.unshift(sets[0] === WASD ? "WASD" : "Arrow keys");
  return { keys, commands, hints };
}

/** Direction buttons with no "up" lend its keys to the first action, as for a turn or a jump. */
function actionKeys(all: ControlInfo[], actions: number): string[][] {
  const isUpSpare =
    all.some(isDirection) && all.every(({ kind, name }) => kind === "button" && name !== "up");
  if (!isUpSpare) return ACTIONS;
  if (actions === 1) return [[...(ACTIONS[0] ?? []), "ArrowUp", "KeyW"]];
  return [...UP_AND_SPACE, ...ACTIONS.slice(UP_AND_SPACE.length)];
}

/** The push on a control from the keys that are down, oldest first. */
export function pushOf(binding: Binding, held: Iterable<string>): Vector {
  let [x, y] = CENTRE;
  for (const code of held) {
    const [keyX, keyY] = binding.keys.get(code) ?? CENTRE;
    if (keyX) [x, y] = [keyX * NEWER_LEAD, Math.sign(y)];
    if (keyY) [x, y] = [Math.sign(x), keyY * NEWER_LEAD];
  }
  const length = Math.hypot(x, y);
  return length ? [x / length, y / length] : CENTRE;
}

function pressing(codes: string[]): Map<string, Vector> {
  return new Map(codes.map((code) => [code, [1, 0]]));
}

function steering(sets: string[][]): Map<string, Vector> {
  return new Map(sets.flatMap((set) => set.map((code, way) => [code, VECTORS[way] ?? CENTRE])));
}
