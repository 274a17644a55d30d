// Signing in and out of the operator's page.

import { computed, effect, signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { Mistake, OwnerApi } from "../connection/owner-api";
import type { Channel, Credentials } from "../connection/owner-messages";
import type { OwnerState } from "../connection/owner-state";
import { Button } from "../owner/form";
import { ConnectionNotice } from "../owner/notice";
import { api, connect, hasState } from "../owner/store";
import { FOR_SETUP, getToken, ownerToken, signOutHere } from "../owner/token";

const RETRY_MS = 1000;
const SECRET_IN_ADDRESS = /^#(key|code)=/;
const NO_HTTPS =
  "This wall’s HTTPS is off, so others on the network could read what this page sends. " +
  "Sign in on the wall’s own machine, or remove https = false from its wall.toml.";
const NO_SCHEME =
  "The wall cannot tell that this page came over HTTPS. Give it an https --public-url, " +
  "and have the proxy send X-Forwarded-Proto.";

const isForSetup = location.search === FOR_SETUP;
/** Set while the page waits for a key. */
const asking = signal<{ problem: string; isUnsafe?: true } | undefined>(undefined);

export const view = computed(() => {
  if (hasState.value && !isForSetup) return "signed-in";
  return asking.value ? "signed-out" : "signing-in";
});

export function SignIn() {
  const [key, setKey] = useState("");
  const { problem, isUnsafe } = asking.value ?? {};
  const submit = (event: Event) => {
    event.preventDefault();
    signIn({ key: key.trim() });
  };
  return (
    <>
      <ConnectionNotice />
      <main>
        <form id="sign-in" method="post" onSubmit={submit}>
          <img src="static/icon.svg" alt="" width="72" height="72" />
          <h1>Run the wall</h1>
          <label for="key">Operator key</label>
          <input
            id="key"
            class="field"
            type="password"
            autocomplete="current-password"
            maxLength={1000}
            required
            disabled={isUnsafe}
            value={key}
            onInput={(event) => setKey(event.currentTarget.value)}
          />
          <p id="key-problem" class="problem" aria-live="polite">
            {problem || null}
          </p>
          <button class="loud" type="submit" disabled={isUnsafe}>
            Sign in
          </button>
          <small>
            The key is in operator.key in the server’s data folder, unless WALLCADE_OPERATOR_KEY is
            set.
          </small>
        </form>
      </main>
    </>
  );
}

/** If the server does not answer, the page says so and stays signed in, since the token is valid. */
export function SignOut({
  route,
  outcome,
  children,
}: Record<"route" | "outcome" | "children", string>) {
  return (
    <Button
      class="tile"
      question={`${outcome} You will need the key to sign in again.`}
      onTap={() => api().call("DELETE", route).then(signOutHere)}
    >
      {children}
    </Button>
  );
}

/** Sends nothing secret until the server has said that nobody else can read it. */
export async function startSigningIn(): Promise<void> {
  window.addEventListener("hashchange", () => {
    if (SECRET_IN_ADDRESS.test(location.hash)) location.reload();
  });
  effect(() => {
    if (isForSetup && hasState.value) location.replace(`setup${location.hash}`);
  });
  const channel = await askChannel();
  if (!channel.private) return crossToHttps(channel);
  const credentials = takeFromAddress();
  if (credentials) await signIn(credentials);
  else connectOrAsk();
}

async function signIn(credentials: Credentials): Promise<void> {
  asking.value = undefined;
  try {
    await getToken(credentials);
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    const isWrongKey = error.code === "unauthorized" && !credentials.code;
    return connectOrAsk(isWrongKey ? "That is not this wall’s key." : error.reason);
  }
  // On a new wall, the link that the server prints goes straight on to the set-up.
  if (credentials.code && (await isNewWall())) location.replace("setup");
  else connectOrAsk();
}

function connectOrAsk(problem = ""): void {
  if (ownerToken()) connect(signOutHere);
  else asking.value = { problem };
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
  asking.value = { problem: isHttps ? NO_SCHEME : NO_HTTPS, isUnsafe: true };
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
  const state = await api()
    .call<OwnerState>("GET", "state")
    .catch(() => null);
  return state?.setup.new ?? false;
}
