// The token with which this browser is signed in. A page never keeps the operator's key.

import type { ConnectionStatus } from "../connection/connection";
import { OwnerApi } from "../connection/owner-api";
import type { Credentials, Token } from "../connection/owner-messages";
import { keep, onDropped, recall } from "../ui/storage";

/** In the address of the operator's page, when it is only to sign in and go back to the set-up. */
export const FOR_SETUP = "?setup";

/** Empty if this browser is not signed in. */
export function ownerToken(): string {
  return recall("owner");
}

/** Exchanges the key, or a link's code, for a token. It throws a Mistake if that fails. */
export async function getToken(credentials: Credentials): Promise<void> {
  const { token } = await new OwnerApi("").call<Token>("POST", "sign-in", credentials);
  const replaced = ownerToken();
  keep("owner", token);
  // Otherwise a tab that holds the old token would stay signed in after "Sign out".
  if (replaced) await new OwnerApi(replaced).call("DELETE", "sign-in").catch(() => {});
}

/** Forgets a token that the server has refused, unless another tab has stored a newer one. */
function dropToken(): void {
  const refused = ownerToken();
  if (recall("owner", { afresh: true }) === refused) keep("owner", "");
}

/** Drops the token, and reloads so that nothing which needed it stays in the page. */
export function signOutHere(): void {
  dropToken();
  location.reload();
}

/** The set-up page has no sign-in form, so it uses the operator's. The # keeps the current step. */
export function signInForSetup(): void {
  location.replace(`operator${FOR_SETUP}${location.hash}`);
}

/** Signs this tab out when another tab does. Every page that holds the token calls it. */
export function signOutWithOtherTabs(): void {
  onDropped("owner", signOutHere);
}

/** Whether the server has refused the token. Any other refusal is temporary. */
export function isSignedOut(status: ConnectionStatus): boolean {
  return status.is === "refused" && status.code === "unauthorized";
}
