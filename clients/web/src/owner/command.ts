// A request that the owner has made: whether it is under way, and why it was refused.

import { effect, signal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { Mistake } from "../connection/owner-api";
import { connectionStatus } from "./store";

export class Command {
  readonly isPending = signal(false);
  /** Why the last run was refused. The next run clears it. */
  readonly refusal = signal<Mistake | undefined>(undefined);
  /** The names of the fields that can show a refusal. */
  readonly fields = new Set<string>();

  private next: (() => unknown) | undefined;

  /** Says whether `action` succeeded. Until it ends, this command starts nothing else. */
  async run(action: () => unknown): Promise<boolean> {
    if (this.isPending.value) return false;
    this.isPending.value = true;
    this.refusal.value = undefined;
    try {
      await action();
      return true;
    } catch (error) {
      if (!(error instanceof Mistake)) throw error;
      this.refusal.value = error;
      return false;
    } finally {
      this.isPending.value = false;
      const { next } = this;
      this.next = undefined;
      if (next) void this.run(next);
    }
  }

  /** Runs `action` now, or after the one that is under way. Only the newest waiting action runs. */
  runLatest(action: () => unknown): void {
    if (this.isPending.value) this.next = action;
    else void this.run(action);
  }

  /**
   * The reason to show beside the field `name`, or with "" the one that belongs to no field. A
   * refusal of "output[1].host" belongs to the field of that name, or else to "host".
   */
  reasonFor(name: string): string {
    const refusal = this.refusal.value;
    if (!refusal) return "";
    const key = refusal.field.replace(/(\[\d+\])+$/, "");
    const field = [refusal.field, key, key.split(".").at(-1) ?? ""].find((each) =>
      this.fields.has(each),
    );
    return (field ?? "") === name ? refusal.reason : "";
  }
}

export function useCommand(): Command {
  const command = useMemo(() => new Command(), []);
  useEffect(
    () =>
      // Once the page has reconnected, "the server does not answer" is no longer true.
      effect(() => {
        const isLive = connectionStatus.value.is === "live";
        if (isLive && command.refusal.peek()?.code === "no_answer")
          command.refusal.value = undefined;
      }),
    [command],
  );
  return command;
}
