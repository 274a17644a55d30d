// What the editors that are dragged, or moved with the arrow keys, have in common.

import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

export const ARROWS: Record<string, readonly [x: number, y: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/**
 * Use this as `onTouchMove` of an element that is dragged. Otherwise Chromium treats the drag as
 * a fling, although nothing scrolls, and swallows the next tap to stop the fling.
 */
export function preventFling(event: TouchEvent): void {
  event.preventDefault();
}

/** The element's inner size in CSS pixels, kept up to date. */
export function useSize(element: RefObject<HTMLElement | null>): readonly [number, number] {
  const [size, setSize] = useState<readonly [number, number]>([1, 1]);
  useLayoutEffect(() => {
    const box = element.current;
    if (!box) return;
    const measure = () => setSize([box.clientWidth, box.clientHeight]);
    const observer = new ResizeObserver(measure);
    observer.observe(box);
    measure();
    return () => observer.disconnect();
  }, []);
  return size;
}
