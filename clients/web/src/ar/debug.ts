// The timings that /ar?debug shows, and its switch for the naive order.

import type { Picture } from "../connection/held";
import { make, write } from "../ui/dom";
import type { Pacer, Timing } from "./pacer";

const WINDOW_MS = 2000;

export function showTimings(panel: HTMLElement, pacer: Pacer<Picture>, isNaive: boolean): void {
  const figures = make("pre", "");
  const box = Object.assign(make("input", ""), { type: "checkbox", checked: isNaive });
  panel.append(figures, make("label", "", box, " Naive order"));
  panel.hidden = false;
  pacer.isNaive = isNaive;
  box.addEventListener("change", () => {
    pacer.isNaive = box.checked;
    box.blur();
  });

  const samples: Record<Timing, number[]> = { state: [], track: [] };
  pacer.onTiming = (name, start, end) => {
    samples[name].push(end - start);
    // For the browser's profiler, and for the benchmark.
    performance.measure(name, { start, end });
  };
  const line = (label: string, name: Timing) => {
    const times = samples[name].splice(0).sort((a, b) => a - b);
    const p95 = times[Math.floor(times.length * 0.95)] ?? 0;
    return `${label} p95 ${p95.toFixed(1)} ms, ${Math.round((1000 * times.length) / WINDOW_MS)}/s`;
  };
  setInterval(() => {
    const stages = [...pacer.scheduler.timings].map(([name, ms]) => `${name} ${ms.toFixed(1)} ms`);
    write(figures, [line("state to drawn", "state"), line("track", "track"), ...stages].join("\n"));
    performance.clearMeasures();
  }, WINDOW_MS);
}
