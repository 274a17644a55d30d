// What the owner should see on the LEDs, as small pictures.

import type { Answer } from "../../connection/nodes-messages";
import type { Art } from "../../owner/dots";

const SIDE = 5;
/** A wall of more panels than this to a side is drawn with this many. */
const MOST_PANELS = 4;

const COLORS: Record<string, Art> = {
  red: "rrrr",
  green: "gggg",
  blue: "bbbb",
  "white or several colours": "rwgb",
  "nothing is lit": "....",
};
const WAYS: Record<string, [number, number]> = {
  left: [-1, 0],
  right: [1, 0],
  up: [0, -1],
  down: [0, 1],
};

/** The picture for one answer of the quiz, if it has one. */
export function answerPicture(topic: string, answer: Answer): Art | undefined {
  if (typeof answer === "number") return undefined;
  if (topic === "color") return COLORS[answer];
  const isPanel = topic.startsWith("panel");
  const draw = (side: number, led: (x: number, y: number) => string) =>
    isPanel ? asPanels(paint(side, side, led)) : paint(side, side, led);
  const side = isPanel ? 3 : SIDE;
  const [middle, last] = [(side - 1) / 2, side - 1];
  const place = (low: string, high: string) =>
    answer.includes(low) ? 0 : answer.includes(high) ? last : middle;
  const [atX, atY] = [place("left", "right"), place("top", "bottom")];

  if (answer === "they differ") return "r.._... ..._... ..._..r";
  if (topic.endsWith("corner")) return draw(side, (x, y) => (x === atX && y === atY ? "r" : "."));
  if (topic.endsWith("end")) return draw(side, (x, y) => (x === atX && y === atY ? "g" : "."));
  const way = topic.endsWith("direction") && WAYS[answer];
  if (!way) return undefined;
  const leds = { "1,1": "r", [`${1 + way[0]},${1 + way[1]}`]: "g" } as Record<string, string>;
  return draw(3, (x, y) => leds[`${x},${y}`] ?? ".");
}

/** The frame with which the quiz ends, for a wall of so many panels. */
export function quizCard(across: number, down: number): Art {
  const panel = across * down > 1 ? 4 : 7;
  const [width, height] = [across, down].map((n) => Math.min(n, MOST_PANELS) * panel) as [
    number,
    number,
  ];
  return paint(width, height, (x, y) => {
    if ((x + 1) % panel === 0 && (y + 1) % panel === 0) return "b";
    if (y === 0 || (x === width - 1 && y < height - 1)) return "r";
    return x === 0 || y === height - 1 ? "g" : ".";
  });
}

/** The node's test card, in the proportions of this display but with at most 48 LEDs to a side. */
export function testCard(wallWidth: number, wallHeight: number): Art {
  const shrink = Math.ceil(Math.max(wallWidth, wallHeight) / 48);
  const [width, height] = [Math.ceil(wallWidth / shrink), Math.ceil(wallHeight / shrink)];
  const part = (whole: number, parts: number) => Math.floor(whole / parts);
  const pen = Math.max(1, part(Math.min(width, height), 9));
  const [left, top, waist] = [part(width, 3), part(height, 6), part(height - pen, 2)];
  const strokes: [string, number, number, number, number][] = [
    ["r", 0, 0, pen, pen],
    ["g", width - pen, 0, width, pen],
    ["b", 0, height - pen, pen, height],
    ["w", left, top, left + pen, height - top],
    ["w", left, top, width - part(width, 4), top + pen],
    ["w", left, waist, width - left, waist + pen],
    [".", 1, 1, width - 1, height - 1],
  ];
  return paint(width, height, (x, y) => {
    const stroke = strokes.find(([, x0, y0, x1, y1]) => x >= x0 && x < x1 && y >= y0 && y < y1);
    return stroke?.[0] ?? "d";
  });
}

function paint(width: number, height: number, led: (x: number, y: number) => string): Art {
  const row = (y: number) => Array.from({ length: width }, (_, x) => led(x, y)).join("");
  return Array.from({ length: height }, (_, y) => row(y)).join(" ");
}

/** Makes each LED a panel of four, with a gap around it. */
function asPanels(art: Art): Art {
  const rows = art.split(" ").map((row) => [...row].map((led) => led + led).join("_"));
  const gap = "_".repeat(rows[0]?.length ?? 0);
  return rows.map((row) => `${row} ${row}`).join(` ${gap} `);
}
