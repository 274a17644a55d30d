// The server's figures, in plain words.

import type { TickStatus, VisitorStatus } from "../connection/owner-messages";

/** A round trip beyond which controls feel slow. */
const SLOW_MS = 100;

export function speed(tick: TickStatus): string {
  return (
    `A frame takes ${ms(tick.mean_ms)} of the ${ms(tick.period_ms)} it has. ` +
    `The slowest took ${ms(tick.worst_ms)}, and the longest delay was ${ms(tick.worst_late_ms)}.`
  );
}

export function roundTrip(time: number | null): string {
  if (time === null) return "connected";
  return time > SLOW_MS ? `${ms(time)}, slow` : ms(time);
}

export function whereabouts(visitor: VisitorStatus): string {
  const where =
    visitor.seat !== null ? `Seat ${visitor.seat + 1}` : `#${visitor.place} in the queue`;
  const connection = visitor.connected ? roundTrip(visitor.round_trip_ms) : "dropped out";
  return [where, ...(visitor.station ? ["station"] : []), connection].join(" · ");
}

export function ago(seconds: number): string {
  if (seconds < 60) return "Just now";
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ago`;
  return `${Math.floor(seconds / 3600)} h ago`;
}

function ms(time: number): string {
  return `${time.toFixed(time < 10 ? 1 : 0)}\u00a0ms`;
}
