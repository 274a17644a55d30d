// Visitors and rulings, in plain words.

import type { FoundVisitor, Ruling } from "../../connection/moderation-messages";
import { counted, titleOf } from "../../owner/wording";
import { isolated } from "../../ui/captions";
import { ago } from "../status-text";

const DAY_S = 24 * 3600;

/** The name that they chose last, or else the one that they were given. */
export function knownAs({ names, given_name }: Ruling | FoundVisitor): string {
  return names.at(-1) ?? (given_name || "an erased visitor");
}

/** Details that tell visitors of the same name apart. */
export function particulars(visitor: FoundVisitor): string {
  const others = [...visitor.names.slice(0, -1), visitor.given_name].map(isolated);
  const seen = visitor.here ? "here now" : since(visitor.last_seen).toLowerCase();
  return [
    ...(visitor.names.length ? [`Also ${others.join(", ")}`] : []),
    ...[counted(visitor.scores, "score"), seen].map((part) => part.replaceAll(" ", "\u00a0")),
  ].join(" · ");
}

export function since(at: number): string {
  const seconds = Date.now() / 1000 - at;
  return seconds < 2 * DAY_S ? ago(seconds) : `${counted(Math.floor(seconds / DAY_S), "day")} ago`;
}

/** What a ruling did, and what undoing it will do. */
export function describe(ruling: Ruling) {
  const { score } = ruling;
  const name = isolated(score?.name ?? knownAs(ruling));
  if (score) {
    const what = `${name}’s ${score.score} in ${titleOf(score.game)}`;
    return { done: `Deleted ${what}`, undoing: `${what} will count again.` };
  }
  if (ruling.do === "hide_names") {
    const undoing = "Every chosen name will be back on show, unless you have removed it again.";
    return { done: "Hid all chosen names", undoing };
  }
  if (ruling.do === "erase") {
    return { done: ruling.given_name ? `Erasing ${name}` : "Erased for good", undoing: "" };
  }
  if (ruling.do !== "delete" && !ruling.names.length && !ruling.given_name) {
    const done = ruling.do === "remove" ? `Removed ${name}` : "Reset a name that is now erased";
    return { done, undoing: "The ban will end. What was erased stays erased." };
  }
  if (ruling.do === "remove") {
    const undoing = `${name} may play again, and their name and scores will be back on show.`;
    return { done: `Removed ${name}`, undoing };
  }
  const done = `Reset the name ${name}${ruling.visitor ? "" : " for everyone"}`;
  return { done, undoing: `The name ${name} will be back on show.` };
}
