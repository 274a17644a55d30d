// What a connection holds of the wall, and how the server's changes apply to it.
// docs/contributors/protocol.md describes the format.

import { inflateSync, unzlibSync } from "fflate";
import type { Change, Seated, Show, State, You } from "./protocol";

/** The wall at one tick. Its bytes are never changed, so it may be kept and drawn later. */
export interface Picture {
  tick: number;
  rgb: Uint8Array;
}

/** A row of `players` may be a seat and a new score, for a row that is otherwise as it was. */
type ShowChange = Partial<Omit<Show, "players">> & {
  players?: (Seated | [seat: number, score: number])[];
};

/** Owns one socket's last picture, show and you. Each method returns the complete newest value. */
export class Held {
  private rgb: Uint8Array | undefined;
  private show: Show | undefined;
  private you: You | undefined;

  takeState({ tick, pixels }: State): Picture {
    this.rgb = wholePicture(pixels);
    return { tick, rgb: this.rgb };
  }

  /** Throws if the change does not fit. */
  takeChange({ tick, diff }: Change): Picture {
    if (!this.rgb) throw new Error("A change came before any picture.");
    this.rgb = changedPicture(this.rgb, diff);
    return { tick, rgb: this.rgb };
  }

  takeShow(change: ShowChange): Show {
    const before = this.show?.players ?? [];
    const players = change.players?.map((row) =>
      Array.isArray(row) ? { ...before.find(({ seat }) => seat === row[0]), score: row[1] } : row,
    );
    this.show = { ...this.show, ...change, players: players ?? before } as Show;
    return this.show;
  }

  takeYou(change: Partial<You>): You {
    this.you = { ...this.you, ...change } as You;
    return this.you;
  }
}

export function wholePicture(pixels: ArrayBuffer): Uint8Array {
  return unzlibSync(new Uint8Array(pixels));
}

/** A new picture; `before` stays as it is. Throws if the change does not fit. */
export function changedPicture(before: Uint8Array, diff: ArrayBuffer): Uint8Array {
  if (!diff.byteLength) return before;
  const plain = inflateSync(new Uint8Array(diff));
  const after = before.slice();
  const count = after.length / 3;
  let from = Math.ceil(count / 8);
  for (let pixel = 0; pixel < count; pixel++) {
    if (!((plain[pixel >> 3] ?? 0) & (0x80 >> (pixel & 7)))) continue;
    for (let at = pixel * 3; at < pixel * 3 + 3; at++) {
      after[at] = (after[at] ?? 0) + (plain[from++] ?? 0);
    }
  }
  if (from !== plain.length) throw new Error("A change does not fit the picture.");
  return after;
}
