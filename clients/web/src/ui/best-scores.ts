// Today's and the all-time best scores in the game on show.

import type { Show } from "../connection/protocol";
import { make, makeName } from "./dom";
import { sayName } from "./words";

/** Thousands of pages hear of a result at the same instant, so each waits up to this long to ask. */
const JITTER_MS = 2500;
/** The lists also change between rounds: when a night ends, or a player leaves with points. */
const REFRESH_MS = 60_000;
/** Time for the server to store a score or a name. */
const OWN_CHANGE_MS = 500;

interface Best {
  name: string;
  score: number;
}

/** Owns the two lists, and fetches them again when the game changes or a round ends. */
export class BestScores {
  private show: Show | undefined;
  private timer: number | undefined;

  constructor(
    private readonly lists: Record<"today" | "all", HTMLElement>,
    private readonly limit: number,
  ) {}

  follow(show: Show): void {
    const before = this.show;
    this.show = show;
    const isOutdated =
      show.game !== before?.game || show.names !== before.names || show.boards !== before.boards;
    if (isOutdated) for (const list of Object.values(this.lists)) list.replaceChildren();
    // A busy page misses results that are cut short by the last player leaving.
    const hasEnded = show.phase !== before?.phase && ["results", "attract"].includes(show.phase);
    if (isOutdated || hasEnded) this.askIn(before ? Math.random() * JITTER_MS : 0, show.game);
  }

  /** Fetches the lists soon, for a player whose own line in them may have changed. */
  refresh(): void {
    if (this.show) this.askIn(OWN_CHANGE_MS, this.show.game);
  }

  private askIn(ms: number, game: string): void {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => {
      this.askIn(REFRESH_MS + Math.random() * JITTER_MS, game);
      for (const [period, list] of Object.entries(this.lists)) void this.fill(list, game, period);
    }, ms);
  }

  private async fill(list: HTMLElement, game: string, period: string): Promise<void> {
    const asking = this.timer;
    try {
      const query = new URLSearchParams({ game, period, limit: `${this.limit}` });
      const bests: Best[] = await (await fetch(`api/leaders?${query}`)).json();
      if (asking !== this.timer) return;
      list.replaceChildren(...bests.map(makeRow));
    } catch (error) {
      console.warn("Cannot fetch the best scores", error);
    }
  }
}

function makeRow({ name, score }: Best): HTMLElement {
  return make("li", "", makeName(sayName(name)), make("b", "", `${score}`));
}
