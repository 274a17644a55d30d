// The page's end of the tracker's worker.

import type { Answers, Report, Request } from "./messages";

/** If a request waits this long with no message from the worker, the worker has hung. */
const MAX_SILENCE_MS = 20_000;

/** Owns the worker, and pairs its answers with requests in the order in which they were made. */
export class RemoteTracker {
  private readonly worker = new Worker("static/tracker.js");
  private readonly waiting: ((answer: never) => void)[] = [];
  private watchdog: number | undefined;

  /** After `onBroken`, no request is ever answered. */
  constructor(
    onLoading: (share: number) => void,
    private readonly onBroken: () => void,
  ) {
    this.worker.onerror = ({ message }) => this.fail(message);
    this.worker.onmessage = ({ data: report }: MessageEvent<Report>) => {
      if (report.is === "broken") return this.fail(report.cause);
      if (report.is === "loading") onLoading(report.share);
      else this.waiting.shift()?.(report.answer as never);
      this.watch();
    };
  }

  /** The request's picture is handed over, and cannot be used again. */
  ask<Asked extends Request>(request: Asked): Promise<Answers[Asked["to"]]> {
    this.worker.postMessage(request, [request.picture]);
    return new Promise((resolve) => {
      this.waiting.push(resolve);
      this.watch();
    });
  }

  close(): void {
    clearTimeout(this.watchdog);
    this.worker.terminate();
  }

  private watch(): void {
    clearTimeout(this.watchdog);
    if (!this.waiting.length) return;
    // A phone freezes the worker while the page is out of sight.
    const check = () => (document.hidden ? this.watch() : this.fail("it went silent"));
    this.watchdog = window.setTimeout(check, MAX_SILENCE_MS);
  }

  private fail(cause: string): void {
    console.warn(`The tracker stopped: ${cause}`);
    this.close();
    this.onBroken();
  }
}
