// How the phone leans. Browsers tell only a page that has HTTPS, and some ask the visitor first.

import type { Vector } from "./vector";

const RADIANS = Math.PI / 180;

/** The way that a marble would roll on the screen, with y down. Each part is a sine. */
export function downhill(beta: number, gamma: number, screenAngle: number): Vector {
  const x = Math.sin(gamma * RADIANS) * Math.cos(beta * RADIANS);
  const y = Math.sin(beta * RADIANS);
  const [cos, sin] = [Math.cos(screenAngle * RADIANS), Math.sin(screenAngle * RADIANS)];
  return [x * cos + y * sin, y * cos - x * sin];
}

/** Calls `onLean` until `signal` ends it. If permission is needed, the next touch asks for it. */
export function watchTilt(onLean: (lean: Vector) => void, signal: AbortSignal): void {
  const sensor = window.DeviceOrientationEvent as { requestPermission?: () => Promise<string> };
  const ask = () => sensor?.requestPermission?.().catch(() => {});
  void ask(); // succeeds without a touch if the visitor has agreed before
  window.addEventListener("pointerup", ask, { signal });
  window.addEventListener(
    "deviceorientation",
    ({ beta, gamma }) => {
      if (beta === null || gamma === null) return;
      onLean(downhill(beta, gamma, screen.orientation?.angle ?? 0));
    },
    { signal },
  );
}
