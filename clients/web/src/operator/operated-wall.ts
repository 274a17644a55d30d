// The wall as the operator's page last heard of it, and the requests that change it.

import type { Connection } from "../connection/connection";
import type { OwnerApi } from "../connection/owner-api";
import type { OpenHours, Status } from "../connection/owner-messages";
import { followState, type OwnerState } from "../connection/owner-state";
import type { Show } from "../connection/protocol";

export type Settings = Status["settings"] & {
  game: string | null;
  playlist: string[];
  hours: OpenHours[];
  timezone: string | null;
};

/** What mounting a tab may give back. A tab is mounted once, after signing in. */
export interface Tab {
  /** It has come into view. */
  enter?(): void;
}

/**
 * Owns the latest `status` and `show`. Every tab draws from them, and changes the wall through
 * this class or its `api`. A request that fails throws a Refusal, for ui/attempt.ts to show.
 */
export class OperatedWall {
  private readonly listeners: (() => void)[] = [];
  /** While a finger is down nothing is drawn, so that a tap ends on what it began on. */
  private isTouched = false;

  constructor(
    readonly connection: Connection,
    readonly api: OwnerApi,
    public status: OwnerState,
    public show: Show | undefined,
  ) {
    followState(
      connection,
      (latest) => {
        this.status = latest;
        this.notify();
      },
      status,
    );
    connection.on("show", (latest) => {
      this.show = latest;
      this.notify();
    });
    // A press may end in a menu, a drop-down list or another window, with no pointerup.
    const ends = ["pointerup", "pointercancel", "contextmenu", "change", "blur"];
    for (const type of ["pointerdown", ...ends]) {
      window.addEventListener(type, () => {
        this.isTouched = type === "pointerdown";
      });
    }
  }

  /** Calls `listener` now, and with all news: at least once a second. */
  watch(listener: () => void): void {
    this.listeners.push(listener);
    listener();
  }

  /** Changes the settings that are given, and no others. */
  async set(settings: Partial<Settings>): Promise<void> {
    await this.api.call("PATCH", "settings", settings);
  }

  private notify(): void {
    if (!this.isTouched) for (const listener of this.listeners) listener();
  }
}
