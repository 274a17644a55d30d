// The server's set-up as this page last heard it, and the requests that change it.

import {
  LOCAL_NODE,
  type NodeSettings,
  type NodeState,
  type SetupState,
} from "../connection/nodes-messages";
import type { OwnerApi } from "../connection/owner-api";
import type { OwnerState } from "../connection/owner-state";
import { type Display, listDisplays } from "./displays";

/** Owns the latest state. Every step draws from it, and changes the wall through it. */
export class WallSetup {
  displays: Display[];
  private readonly listeners: (() => void)[] = [];
  private isTrying = false;
  private lastEdit = Promise.resolve();

  constructor(
    readonly api: OwnerApi,
    public owner: OwnerState,
  ) {
    this.displays = listDisplays(owner.setup);
  }

  get state(): SetupState {
    return this.owner.setup;
  }

  /** Calls `listener` now, and with each new state. */
  watch(listener: () => void): void {
    this.listeners.push(listener);
    listener();
  }

  /** For a step that builds on a change at once, and so cannot wait for the stream. */
  async refresh(): Promise<void> {
    this.take(await this.api.call<OwnerState>("GET", "state"));
  }

  take(owner: OwnerState): void {
    this.owner = owner;
    this.displays = listDisplays(owner.setup);
    for (const listener of this.listeners) listener();
  }

  /** Changes the wall's displays. Edits take turns, so that each starts from the last's result. */
  edit(change: (displays: Display[]) => readonly Display[]): Promise<void> {
    const saved = this.lastEdit.then(() => this.save(change(this.displays)));
    this.lastEdit = saved.catch(() => {});
    return saved;
  }

  private async save(displays: readonly Display[]): Promise<void> {
    for (const node of this.state.nodes.filter(({ locked }) => !locked)) {
      const output = displays.flatMap((each) => (each.node === node.name && each.table) || []);
      if (JSON.stringify(output) !== JSON.stringify(node.settings.output))
        await this.api.call("PUT", nodePath(node.name), { ...node.settings, output });
    }
    await this.refresh();
  }

  async changeNode(node: NodeState, keys: Partial<NodeSettings>): Promise<void> {
    await this.change("PUT", nodePath(node.name), { ...node.settings, ...keys });
  }

  async change(...request: Parameters<OwnerApi["call"]>): Promise<void> {
    await this.api.call(...request);
    await this.refresh();
  }

  /** Has a node do something. The server's own is started if need be. */
  async ask<Answer = object>(node: string, action: string, body?: object): Promise<Answer> {
    if (action !== "search") await this.lastEdit; // or it would put out what this lights
    if (node === LOCAL_NODE) await this.startLocalNode();
    this.isTrying ||= action === "card" || action === "quiz";
    return this.api.call<Answer>("POST", `setup/${nodePath(node)}/${action}`, body);
  }

  async startLocalNode(): Promise<void> {
    if (!this.state.nodes[0]?.online) await this.change("POST", "setup/start");
  }

  async showCard(): Promise<void> {
    this.isTrying = true;
    await this.lastEdit;
    await this.api.call("POST", "setup/card");
  }

  /** Gives the LEDs back to the game. If this is not heard, they go back in time by themselves. */
  async resume(): Promise<void> {
    if (!this.isTrying) return;
    this.isTrying = false;
    await this.api.call("POST", "setup/resume").catch(() => {});
  }
}

export function nodePath(name: string): string {
  return `nodes/${encodeURIComponent(name)}`;
}

export function nodeTitle(name: string): string {
  return name === LOCAL_NODE ? "The server’s machine" : name;
}
