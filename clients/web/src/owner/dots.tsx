// Draws small pictures as LEDs. Each character is one: see dots.css for the colours.

/** Rows of equal length, with spaces between them. A dot is a dark LED, and _ is none. */
export type Art = string;

export function Dots({ art }: { art: Art }) {
  const rows = art.split(" ");
  const leds = rows.flatMap((row, cy) => [...row].map((led, cx) => ({ led, cx, cy })));
  return (
    <svg class="dots" aria-hidden="true" viewBox={`-0.5 -0.5 ${rows[0]?.length} ${rows.length}`}>
      {leds
        .filter(({ led }) => led !== "_")
        .map(({ led, cx, cy }) => (
          <circle key={`${cx} ${cy}`} cx={cx} cy={cy} r={0.42} data-led={led} />
        ))}
    </svg>
  );
}
