// Shrinks the name in the header until all of it shows, with no word broken.

const SMALLEST_PX = 10;

/**
 * `room` is the part of the header that the name may take. Its size must not depend on the name.
 * The fit is found by trial, because where lines break depends on the language and the font.
 */
export function keepNameFitted(name: HTMLElement, room: HTMLElement): void {
  const overflows = () =>
    name.scrollWidth > name.clientWidth || name.offsetHeight > room.clientHeight;
  const fit = () => {
    name.classList.remove("too-long");
    name.style.fontSize = "";
    let px = Number.parseFloat(getComputedStyle(name).fontSize);
    while (overflows() && px > SMALLEST_PX) {
      px = Math.max(SMALLEST_PX, px - 1);
      name.style.fontSize = `${px}px`;
    }
    name.classList.toggle("too-long", overflows());
  };
  new ResizeObserver(fit).observe(room);
  // The pencil beside the name takes up room only while its button is enabled.
  const changes = { subtree: true, childList: true, attributeFilter: ["disabled"] };
  new MutationObserver(fit).observe(room, changes);
}
