// Signing in and out of the operator's page.

import { Connection } from "../connection/connection";
import { OwnerApi, Refusal } from "../connection/owner-api";
import type { Channel, Credentials } from "../connection/owner-messages";
import { followState, type OwnerState } from "../connection/owner-state";
import {
  FOR_SETUP,
  getToken,
  isSignedOut,
  leave,
  ownerToken,
  signOutWithOtherTabs,
} from "../owner/token";
import { byId, write } from "../ui/dom";
import { isSure } from "../ui/sure";
import { onTap } from "../ui/widgets";

const RETRY_MS = 1000;
const SECRET_IN_ADDRESS = /^#(key|code)=/;
const NO_HTTPS =
  "This wall’s HTTPS is off, so others on the network could read what this page sends. " +
  "Sign in on the wall’s own machine, or remove https = false from its wall.toml.";
const NO_SCHEME =
  "The wall cannot tell that this page came over HTTPS. Give it an https --public-url, " +
  "and have the proxy send X-Forwarded-Proto.";

/** Owns the operator's connection, and the form that asks for the key. */
export class SignIn {
  readonly connection = new Connection(() => ({ role: "operator", key: ownerToken() }));
  private readonly isForSetup = location.search === FOR_SETUP;
  private readonly field = byId("key") as HTMLInputElement;

  /** `onSignedIn` is called once, with the first `status`. */
  constructor(onSignedIn: (api: OwnerApi, status: OwnerState) => void) {
    byId("sign-in").addEventListener("submit", (event) => {
      event.preventDefault();
      this.signIn({ key: this.field.value.trim() });
    });
    offerSignOut("sign-out", "sign-in", "Every tab of this browser is signed out.");
    offerSignOut("sign-out-all", "sign-ins", "Every browser is signed out, this one too.");
    signOutWithOtherTabs();
    // The tabs hold the token that they were mounted with, so a new one needs a new page.
    window.addEventListener("hashchange", () => {
      if (SECRET_IN_ADDRESS.test(location.hash)) location.reload();
    });
    followState(this.connection, (status) => {
      if (document.body.dataset.view === "signed-in") return;
      if (this.isForSetup) {
        this.connection.stop();
        return location.replace(`/setup${location.hash}`);
      }
      this.field.value = "";
      document.body.dataset.view = "signed-in";
      onSignedIn(new OwnerApi(ownerToken()), status);
      byId("new-wall").hidden = !status.setup.new;
    });
    this.connection.on("changed", (status) => isSignedOut(status) && leave());
  }

  /** Sends nothing secret until the server has said that nobody else can read it. */
  async start(): Promise<void> {
    const channel = await askChannel();
    if (!channel.private) return crossToHttps(channel);
    const credentials = takeFromAddress();
    if (credentials) await this.signIn(credentials);
    else this.connect();
  }

  private async signIn(credentials: Credentials): Promise<void> {
    showView("signing-in");
    try {
      await getToken(credentials);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const isWrongKey = error.code === "unauthorized" && !credentials.code;
      return this.connect(isWrongKey ? "That is not this wall’s key." : error.reason);
    }
    // On a new wall, the link that the server prints goes straight on to the set-up.
    if (credentials.code && (await isNewWall())) location.replace("/setup");
    else this.connect();
  }

  private connect(problem = ""): void {
    showView(ownerToken() ? "signing-in" : "signed-out", problem);
    if (ownerToken()) this.connection.connect();
  }
}

function showView(view: "signing-in" | "signed-out", problem = ""): void {
  document.body.dataset.view = view;
  write(byId("key-problem"), problem);
}

/** If the server does not answer, the page says so and stays signed in, since the token is valid. */
function offerSignOut(id: string, route: string, outcome: string): void {
  const button = byId(id);
  onTap(button, async () => {
    const question = `${outcome} You will need the key to sign in again.`;
    if (!(await isSure(button, question, button.textContent ?? ""))) return;
    await new OwnerApi(ownerToken()).call("DELETE", route);
    leave();
  });
}

async function askChannel(): Promise<Channel> {
  for (;;) {
    try {
      return await new OwnerApi("").call<Channel>("GET", "sign-in");
    } catch {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

function crossToHttps({ secure_url }: Channel): void {
  const isHttps = location.protocol === "https:";
  if (secure_url && !isHttps) {
    location.replace(`${secure_url}/operator${location.search}${location.hash}`);
    return;
  }
  takeFromAddress();
  for (const part of byId("sign-in").querySelectorAll("input, button")) {
    part.toggleAttribute("disabled", true);
  }
  showView("signed-out", isHttps ? NO_SCHEME : NO_HTTPS);
}

/** What follows #key= or #code=, taken out of the address bar and the history. */
function takeFromAddress(): Credentials | null {
  const name = location.hash.match(SECRET_IN_ADDRESS)?.[1];
  if (!name) return null;
  // In a fragment a plus sign is itself, not a space.
  const secret = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get(name);
  history.replaceState(null, "", location.pathname);
  return secret ? { [name]: secret } : null;
}

async function isNewWall(): Promise<boolean> {
  const state = await new OwnerApi(ownerToken()).call<OwnerState>("GET", "state").catch(() => null);
  return state?.setup.new ?? false;
}
