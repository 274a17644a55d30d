// Going from the plain http page to the HTTPS one as the same visitor.
//
// The two share no storage. The token goes by way of the server, and the address holds only a
// ticket that works once. If that fails, the visitor still crosses, as someone new.

import { keep, recall } from "../ui/storage";

const TIMEOUT_MS = 5000;

export async function moveToHttps(secureUrl: string): Promise<void> {
  const body = JSON.stringify({ token: recall("token"), name: recall("name") });
  const ticket = await ask<string>("ar/tickets", { method: "POST", body });
  location.assign(ticket ? `${secureUrl}#ticket=${ticket}` : secureUrl);
}

/** Redeems a ticket in the address for the visitor's token and name. Call it before connecting. */
export async function redeemTicket(): Promise<void> {
  const ticket = /^#ticket=([\w-]+)$/.exec(location.hash)?.[1];
  if (!ticket) return;
  history.replaceState(null, "", location.pathname + location.search);
  const visitor = await ask<{ token: string; name: string }>(`ar/tickets/${ticket}`, {
    method: "DELETE",
  });
  if (!visitor) return;
  keep("token", visitor.token);
  keep("name", visitor.name);
}

function ask<Answer>(path: string, request: RequestInit): Promise<Answer | undefined> {
  return fetch(path, { ...request, signal: AbortSignal.timeout(TIMEOUT_MS) })
    .then((response) => (response.ok ? response.json() : undefined))
    .catch(() => undefined);
}
