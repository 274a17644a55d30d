// Makes a double tap count as one. The second tap could undo a blackout, or hit another button that
// has just moved under the finger.

const DOUBLE_TAP_MS = 500;
const FINGER_PX = 24;

let last: { event: MouseEvent; button: Element } | undefined;

/** A capturing click listener, for an element that contains buttons. */
export function ignoreSecondTap(event: MouseEvent): void {
  const button = (event.target as Element).closest("button");
  if (!button) return;
  const before = last;
  last = { event, button };
  if (!before || event.timeStamp - before.event.timeStamp > DOUBLE_TAP_MS) return;
  if (button !== before.button && !isSameSpot(event, before.event)) return;
  event.preventDefault();
  event.stopPropagation();
}

/** A click that came from a keyboard has no `detail`, and no place. */
function isSameSpot(a: MouseEvent, b: MouseEvent): boolean {
  return a.detail > 0 && Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) < FINGER_PX;
}
