// Finding LEDs to add: by a search, by an address, or on a node's own pins.

import { LOCAL_NODE, type OutputTable, type SearchResult } from "../../connection/nodes-messages";
import { Refusal } from "../../connection/owner-api";
import { attempt } from "../../ui/attempt";
import { byId, make, makeName, write } from "../../ui/dom";
import { type Row, Rows } from "../../ui/rows";
import { button, type Offer, offer, onSubmit, onTap } from "../../ui/widgets";
import type { Size } from "../arrange/tiles";
import { added, hasWiring, KINDS, nameOf, sizeOf } from "../displays";
import type { Sheet } from "../sheet";
import { nodeTitle, type WallSetup } from "../wall-setup";
import { Quiz } from "../wiring/quiz";
import {
  type Candidate,
  fromFound,
  fromOffers,
  isAdded,
  PROTOCOLS,
  splitAddress,
} from "./candidates";
import { outputForm } from "./output-form";

const NOTHING = "Nothing answered. Check the power and the network, or type the address.";

/** Owns the "Add LEDs" card, and what its last search found. It searches only when tapped. */
export class Finder {
  private found: Candidate[] = [];
  private readonly nodes = byId("via") as HTMLSelectElement;
  private readonly address = byId("address") as HTMLInputElement;
  private readonly rows = { found: this.list("found"), pins: this.list("pins") };

  constructor(
    private readonly setup: WallSetup,
    private readonly sheet: Sheet,
  ) {
    onTap(byId("search"), () => this.search());
    onSubmit(byId("by-address"), () => this.tryAddress());
    this.nodes.addEventListener("change", () => {
      this.found = [];
      this.render();
      if (this.nodes.value === LOCAL_NODE) attempt(byId("finder"), () => setup.startLocalNode());
    });
    setup.watch(() => this.render());
  }

  /** Only a running node can say which pins it has. */
  enter(): void {
    if (this.nodes.value === LOCAL_NODE)
      attempt(byId("leds-lead"), () => this.setup.startLocalNode());
  }

  private list(id: string): Rows<Candidate> {
    return new Rows<Candidate>(byId(id), (each) => JSON.stringify(each), this.row.bind(this));
  }

  private render(): void {
    const { state, displays } = this.setup;
    const usable = state.nodes.filter((n) => !n.locked && (n.online || n.name === LOCAL_NODE));
    // A node that has just been let in is the one that the owner means to use.
    const known = [...this.nodes.options].map(({ value }) => value);
    const fresh = usable.find(({ name, online }) => online && !known.includes(name));
    const chosen = fresh ?? usable.find(({ name }) => name === this.nodes.value) ?? usable[0];
    const titled = usable.map(({ name }): Offer => [name, nodeTitle(name)]);
    offer(this.nodes, titled, chosen?.name ?? "");
    byId("finder").hidden = usable.length === 0;
    byId("via-label").hidden = usable.length < 2;
    const offers = usable.find(({ name }) => name === this.nodes.value)?.report?.offers;
    const isNew = ({ output }: Candidate) => !isAdded(output, this.nodes.value, displays);
    const pins = offers ? fromOffers(offers).filter(isNew) : [];
    this.rows.found.show(this.found.filter(isNew));
    this.rows.pins.show(pins);
    byId("own-pins").hidden = pins.length === 0;
    write(byId("board"), offers?.board ?? "");
  }

  private async search(): Promise<void> {
    write(byId("searched"), "Searching…");
    try {
      const { found } = await this.setup.ask<SearchResult>(this.nodes.value, "search", {});
      this.found = found.map(fromFound);
    } finally {
      write(byId("searched"), "");
    }
    write(byId("searched"), this.found.length ? `Found ${this.found.length}.` : NOTHING);
    this.render();
  }

  private async tryAddress(): Promise<void> {
    const host = this.address.value.trim();
    const { found } = await this.setup.ask<SearchResult>(this.nodes.value, "search", { host });
    const wled = found[0] && fromFound(found[0]);
    if (wled && isAdded(wled.output, this.nodes.value, this.setup.displays))
      throw new Refusal("host", "That one is in the list already.");
    await (wled ? this.add(wled.output, wled.size) : this.askProtocol(host));
    this.address.value = "";
  }

  private askProtocol(address: string): void {
    const choices = PROTOCOLS.map((type) => {
      const output = { type, ...splitAddress(address) };
      return button("answer", KINDS[type], () =>
        type === "ddp" ? this.add(output) : this.askKeys(output),
      );
    });
    const lead = make(
      "p",
      "lead",
      "No WLED answers there. If it is one, check its power and address.",
    );
    this.sheet.show(address, "What does it listen to?", lead, make("div", "answers", ...choices));
  }

  private askKeys(output: OutputTable): void {
    const form = outputForm(output, "Go on", (filled) => this.add(filled));
    this.sheet.show(nameOf(output), "How is it set up?", form);
  }

  /** Nothing is saved until its size is known, so a wall never sends to LEDs it cannot picture. */
  private async add(output: OutputTable, size?: Size): Promise<void> {
    const { setup, sheet } = this;
    const node = this.nodes.value;
    const save = (table: OutputTable) =>
      sheet.closeAfter(
        setup.edit((all) => added(all, node, table, size ?? sizeOf(table) ?? [1, 1])),
      );
    await (hasWiring(output)
      ? new Quiz({ setup, sheet, node, output, save }).start()
      : save(output));
  }

  private row({ name, detail, output, size, problem }: Candidate): Row<Candidate> {
    const who = make("span", "who", makeName(name), make("small", "", detail));
    const identify = button("quiet", "Identify", () =>
      this.setup.ask(this.nodes.value, "identify", { output }),
    );
    const add = button("loud", "Add", () =>
      output.type === "hub75" ? this.askKeys(output) : this.add(output, size),
    );
    identify.setAttribute("aria-label", `Identify ${name}`);
    add.setAttribute("aria-label", `Add ${name}`);
    return { element: make("li", "", who, identify, add, make("p", "note", problem ?? "")) };
  }
}
