// Signing in and out of the operator's page.

import { Connection } from "../connection/connection";
import { OwnerApi, Refusal } from "../connection/owner-api";
import type { Key } from "../connection/owner-messages";
import { followState, type OwnerState } from "../connection/owner-state";
import { byId, write } from "../ui/dom";
import { keep, recall } from "../ui/storage";
import { isSure } from "../ui/sure";
import { onTap } from "../ui/widgets";
import { FOR_SETUP, isWrongKey, signOut, signOutWithOtherTabs, takeFromAddress } from "./key";

/**
 * Owns the operator's connection and the key that it uses. A key is stored once the server has
 * accepted it, and a wrong one is not retried.
 */
export class SignIn {
  readonly connection = new Connection(() => ({ role: "operator", key: this.key }));
  private key = "";
  private wasSignedIn = false;
  private readonly isForSetup = location.search === FOR_SETUP;
  private readonly field = byId("key") as HTMLInputElement;

  /** `onSignedIn` is called once, with the first `status`. */
  constructor(onSignedIn: (api: OwnerApi, status: OwnerState) => void) {
    byId("sign-in").addEventListener("submit", (event) => {
      event.preventDefault();
      this.tryKey(this.field.value.trim());
    });
    onTap(byId("sign-out"), async () => {
      const question = "Every tab of this browser is signed out, until you give the key again.";
      if (await isSure(byId("sign-out"), question, "Sign out")) signOut();
    });
    signOutWithOtherTabs();
    window.addEventListener("hashchange", () => {
      if (/^#(key|code)=/.test(location.hash)) this.start();
    });
    followState(this.connection, (status) => {
      if (document.body.dataset.view === "signed-in") return;
      keep("key", this.key);
      if (this.isForSetup) {
        this.connection.stop();
        return location.replace(`/setup${location.hash}`);
      }
      // The tabs hold the key that they were mounted with.
      if (this.wasSignedIn) return location.reload();
      this.wasSignedIn = true;
      this.field.value = "";
      document.body.dataset.view = "signed-in";
      onSignedIn(new OwnerApi(this.key), status);
      byId("new-wall").hidden = !status.setup.new;
    });
    this.connection.on("changed", (status) => {
      if (!isWrongKey(status)) return;
      this.connection.stop();
      if (this.key === recall("key")) keep("key", "");
      document.body.dataset.view = "signed-out";
      write(byId("key-problem"), "That is not this wall’s key.");
    });
  }

  /** Tries the code or key in the address, or else the key that was kept. */
  start(): void {
    const code = takeFromAddress("code");
    if (code) this.tryCode(code);
    else this.tryKey(takeFromAddress("key") || recall("key"));
  }

  /** The link that the server prints. On a new wall, it goes straight on to the set-up. */
  private async tryCode(code: string): Promise<void> {
    try {
      const { key } = await new OwnerApi("").call<Key>("POST", "setup/sign-in", { code });
      keep("key", key);
      if (await isNewWall(key)) location.replace("/setup");
      else this.tryKey(key);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.tryKey(recall("key"));
      write(byId("key-problem"), error.reason);
    }
  }

  private tryKey(key: string): void {
    this.key = key;
    write(byId("key-problem"), "");
    document.body.dataset.view = key ? "signing-in" : "signed-out";
    if (key) this.connection.connect();
  }
}

async function isNewWall(key: string): Promise<boolean> {
  const state = await new OwnerApi(key).call<OwnerState>("GET", "state").catch(() => null);
  return state?.setup.new ?? false;
}
