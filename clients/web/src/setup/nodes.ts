// Requests to nodes, and the test patterns that they show for this page.

import { useLayoutEffect, useState } from "preact/hooks";
import { LOCAL_NODE, type OutputTable } from "../connection/nodes-messages";
import { Mistake } from "../connection/owner-api";
import type { Command } from "../owner/command";
import { serialQueue } from "../owner/serial-queue";
import { api, connectionStatus, PAGE_TOKEN, send, state } from "../owner/store";

/** Stands for the pattern that this page asked for last. */
let lastPattern: object | undefined;

export function nodePath(name: string): string {
  return `nodes/${encodeURIComponent(name)}`;
}

export function nodeTitle(name: string): string {
  return name === LOCAL_NODE ? "The server’s machine" : name;
}

/** Changes to displays and test patterns take turns, so they happen in the order of the taps. */
export const inTurn = serialQueue();

export async function startLocalNode(): Promise<void> {
  if (!state().setup.nodes[0]?.online) await send("POST", "setup/start");
}

/** Sends a request to a node. The server's own node is started first, if it is not running. */
export async function ask<Answer>(node: string, action: string, body?: object): Promise<Answer> {
  if (node === LOCAL_NODE) await startLocalNode();
  return api().call<Answer>("POST", `setup/${nodePath(node)}/${action}`, body);
}

/** The server ends a pattern that is asked for in this way when the page's connection ends. */
export function forThisPage(action: string): string {
  return `${action}?page=${PAGE_TOKEN}`;
}

/** Ends this page's patterns, on every node. */
async function resume(): Promise<void> {
  if (connectionStatus.value.is === "live") await api().call("POST", forThisPage("setup/resume"));
}

/** Blinks some LEDs for a few seconds, in place of any other pattern. */
export function identify(node: string, output: OutputTable): Promise<unknown> {
  lastPattern = {};
  return inTurn(async () => {
    await resume();
    await ask(node, forThisPage("identify"), { output });
  });
}

export interface Pattern {
  /** Whether another page or a program has replaced the pattern, or ended it. */
  isTaken: boolean;
  showAgain(): void;
}

/**
 * Keeps a pattern on the LEDs for as long as the component is drawn. A lost connection or a change
 * to the displays ends a pattern, so `show` is called again after those, and when `key` changes.
 * LEDs that another page has taken are not taken back unasked, or two pages would fight for them.
 */
export function usePattern(command: Command, show: () => Promise<unknown>, key = ""): Pattern {
  const { displays, nodes, width, height, displaced_pages } = state().setup;
  const [repeats, setRepeats] = useState(0);
  const isLive = connectionStatus.value.is === "live";
  const outputs = displays.map(({ output }) => output);
  const wall = JSON.stringify([width, height, outputs, nodes.map(({ online }) => online)]);
  useLayoutEffect(() => {
    if (!isLive) return;
    const pattern = {};
    lastPattern = pattern;
    inTurn(async () => {
      if (lastPattern !== pattern) return;
      try {
        await show();
        command.refusal.value = undefined;
      } catch (error) {
        if (!(error instanceof Mistake)) throw error;
        command.refusal.value = error;
      }
    });
    return () => {
      if (lastPattern === pattern) lastPattern = undefined;
      // If this request fails, the connection has gone, and that ends the pattern too.
      inTurn(async () => lastPattern || resume()).catch(() => {});
    };
  }, [isLive, wall, key, repeats]);
  return {
    isTaken: displaced_pages.includes(PAGE_TOKEN),
    showAgain: () => setRepeats(repeats + 1),
  };
}
