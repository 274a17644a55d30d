// Arranging the displays into one picture, from which the wall takes its size.

import type { OutputTable } from "../../connection/nodes-messages";
import { attempt } from "../../ui/attempt";
import { byId, write } from "../../ui/dom";
import { dots } from "../../ui/dots";
import { follow, onSubmit, onTap } from "../../ui/widgets";
import { arranged, changed, type Display } from "../displays";
import { mark } from "../mark";
import type { WallSetup } from "../wall-setup";
import { testCard } from "../wiring/pictures";
import { Board } from "./board";

const SIDES = ["width", "height"] as const;

/** Owns the step's controls, and an arrangement from when it is made until it has been saved. */
export class ArrangeStep {
  private unsaved: Display[] | undefined;
  private isCardOn = false;
  private cardSize = "";
  private readonly board = new Board(
    (tiles) => this.save(arranged(this.displays, tiles)),
    () => this.render(),
  );

  constructor(private readonly setup: WallSetup) {
    this.onEdit("turn", ({ rotation = 0 }) => ({ rotation: (rotation + 90) % 360 }));
    // The node mirrors first and then turns, so a flip as seen must also turn the other way.
    this.onEdit("mirror", ({ mirror, rotation = 0 }) => ({
      mirror: !mirror,
      rotation: (360 - rotation) % 360,
    }));
    onTap(byId("identify"), () => {
      const { node, table } = this.displays[this.board.selected] ?? {};
      this.leave();
      return node && setup.ask(node, "identify", { output: table });
    });
    onTap(byId("card"), async () => {
      await (this.isCardOn ? setup.resume() : setup.showCard());
      this.isCardOn = !this.isCardOn;
      this.render();
    });
    onSubmit(byId("size"), () => {
      const wall = Object.fromEntries(SIDES.map((side) => [side, field(side).valueAsNumber]));
      return setup.change("PATCH", "settings", { wall });
    });
    setup.watch(() => this.render());
  }

  leave(): void {
    this.isCardOn = false;
    this.render();
  }

  private get displays(): Display[] {
    return this.unsaved ?? this.setup.displays;
  }

  private onEdit(id: string, keys: (table: OutputTable) => object): void {
    byId(id).addEventListener("click", () => {
      const { id, table } = this.displays[this.board.selected] ?? {};
      if (id && table) this.save(changed(this.displays, id, { ...table, ...keys(table) }));
    });
  }

  /** Moves that come while one is being saved are shown at once, and only the last is sent. */
  private async save(displays: Display[]): Promise<void> {
    const isSaving = this.unsaved !== undefined;
    this.unsaved = displays;
    this.render();
    if (isSaving) return;
    await attempt(byId("layout"), async () => {
      let sent: Display[] | undefined;
      while (this.unsaved && sent !== this.unsaved) {
        const latest: Display[] = this.unsaved;
        sent = latest;
        await this.setup.edit(() => latest);
        if (this.isCardOn) await this.setup.showCard();
      }
    });
    this.unsaved = undefined;
    this.render();
  }

  private render(): void {
    const { width, height, locked, games } = this.setup.state;
    const { displays, board } = this;
    board.show(displays, [width, height]);
    const chosen = displays[board.selected];
    byId("tools").hidden = !chosen?.table;
    mark(byId("tools"), byId("chosen-badge"), board.selected);
    write(byId("chosen"), chosen?.name ?? "");
    byId("mirror").setAttribute("aria-pressed", `${chosen?.table?.mirror ?? false}`);
    byId("card").setAttribute("aria-pressed", `${this.isCardOn}`);
    byId("card").hidden = displays.length === 0;
    byId("wall-card").hidden = !this.isCardOn;
    byId("wall").style.visibility = this.isCardOn ? "hidden" : "";

    const size = `${width} × ${height}`;
    if (this.cardSize !== size) byId("wall-card").replaceChildren(dots(testCard(width, height)));
    this.cardSize = size;
    write(byId("wall-size"), size);
    write(byId("games"), `Games at this size: ${games.map(({ title }) => title).join(", ")}.`);
    const lock = locked["wall.width"] ?? locked["wall.height"] ?? "";
    write(byId("size-lock"), lock && `The size is locked: ${lock}`);
    byId("size").hidden = lock !== "" || displays.some(({ table }) => table?.region);
    for (const side of SIDES) follow(field(side), `${this.setup.state[side]}`);
  }
}

function field(side: string): HTMLInputElement {
  return byId(`wall-${side}`) as HTMLInputElement;
}
