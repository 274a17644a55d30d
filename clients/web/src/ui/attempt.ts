// Runs a request of the replay's dialog, and shows why if it is refused.

import { Mistake } from "../connection/owner-api";
import { make } from "./dom";

/**
 * Until `action` ends, `scope` is aria-busy and starts nothing else. A refusal goes at the end of
 * `scope`, and stays until the next attempt.
 */
export async function attempt(scope: HTMLElement, action: () => unknown): Promise<void> {
  if (scope.getAttribute("aria-busy")) return;
  scope.querySelector(".refusal")?.remove();
  scope.setAttribute("aria-busy", "true");
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    const problem = make("p", "problem refusal", error.reason);
    problem.setAttribute("role", "alert");
    scope.append(problem);
    problem.scrollIntoView({ block: "nearest" });
  } finally {
    scope.removeAttribute("aria-busy");
  }
}
