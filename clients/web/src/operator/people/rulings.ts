// What the owner has done about visitors, names and scores, and the undoing of it.

import type { Action, Ruling } from "../../connection/moderation-messages";
import { make, write } from "../../ui/dom";
import type { Row } from "../../ui/rows";
import { carefulButton } from "../../ui/widgets";
import type { OperatedWall } from "../operated-wall";
import { titleOf } from "../wording";
import { describe, since } from "./people-text";
import { ShortList } from "./short-list";

const RECEIPT_MS = 15_000;

/** Owns the list of the rulings that stand, and the receipt for the last one made here. */
export class Rulings {
  readonly list = new ShortList<Ruling>(
    "rulings",
    ({ id }) => id,
    (ruling) => this.row(ruling),
  );
  readonly receipt = make("div", "stack");
  /** A new array with each load. */
  standing: readonly Ruling[] = [];
  private receiptTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly wall: OperatedWall,
    private readonly onChange: () => Promise<void>,
  ) {
    write(this.list.heading, "Taken off");
    this.receipt.setAttribute("role", "status");
  }

  async load(): Promise<void> {
    this.standing = await this.wall.api.call<Ruling[]>("GET", "moderation");
    this.list.show(this.standing);
    this.list.element.hidden = !this.standing.length;
  }

  async act(action: Action): Promise<void> {
    this.showReceipt(await this.wall.api.call<Ruling>("POST", "moderation", action));
    await this.onChange();
  }

  find(visitor: string, kind: Ruling["do"]): Ruling | undefined {
    return this.standing.find((ruling) => ruling.visitor === visitor && ruling.do === kind);
  }

  /** It asks first, as it puts a name back on show, and the next row moves under the finger. */
  undoButton(ruling: Ruling): HTMLElement {
    const undo = async () => {
      await this.wall.api.call("DELETE", `moderation/${ruling.id}`).finally(this.onChange);
      this.showReceipt(undefined);
    };
    const element = carefulButton("Undo", () => this.words(ruling).undoing, undo);
    return Object.assign(element, { hidden: ruling.do === "erase" });
  }

  private words(ruling: Ruling) {
    return describe(ruling, (game) => titleOf(this.wall.status, game));
  }

  private showReceipt(ruling: Ruling | undefined): void {
    clearTimeout(this.receiptTimer);
    this.receipt.className = ruling ? "card receipt" : "stack";
    this.receipt.replaceChildren();
    if (!ruling) return;
    this.receipt.append(make("span", "who", this.words(ruling).done), this.undoButton(ruling));
    this.receiptTimer = setTimeout(() => this.showReceipt(undefined), RECEIPT_MS);
  }

  private row(ruling: Ruling): Row<Ruling> {
    const detail = make("small", "");
    const what = make("span", "who", this.words(ruling).done, detail);
    const given = ruling.names.length && ruling.given_name ? [ruling.given_name] : [];
    return {
      element: make("li", "", what, this.undoButton(ruling)),
      update: () => write(detail, [...given, since(ruling.at)].join(" · ")),
    };
  }
}
