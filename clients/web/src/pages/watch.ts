// The spectator's page: the wall, the scores and the way in, fit for a projector.

import { Connection } from "../connection/connection";
import type { Show } from "../connection/protocol";
import { showEvent } from "../spectator/event";
import { Scoreboard } from "../spectator/scoreboard";
import { TeamScores } from "../spectator/team-scores";
import { fitViewsTo, offerViews } from "../spectator/view-buttons";
import { Ballot } from "../ui/ballot";
import { BestScores } from "../ui/best-scores";
import { headline, lastRound, shortAddress, winningTeam } from "../ui/captions";
import { closure, isDark } from "../ui/closure";
import { showConnectionStatus } from "../ui/connection-notice";
import { byId, tint, write } from "../ui/dom";
import { say } from "../ui/words";
import { Speaker } from "../wall/speaker";
import { showWall } from "../wall/wall";

const BEST_SCORES = 5;
/** A longer line needs smaller type, to fit in the strip under a TV's wall. */
const LONG_LINE_CHARS = 100;

let show: Show | undefined;
let speaker: Speaker | undefined;

const connection = new Connection(() => ({ role: "watcher" }));
const scheduler = showWall(byId("wall"), connection);
const scoreboard = new Scoreboard(byId("scores"), byId("more"));
const teamScores = new TeamScores(byId("teams"));
const ballot = new Ballot(byId("ballot"), say("Next game"));
const bestScores = new BestScores({ today: byId("today"), all: byId("all") }, BEST_SCORES);

function render(show: Show): void {
  const shut = isDark(show) ? closure(show) : undefined;
  const announcement = shut ? shut.detail : headline(show) || say(show.headline) || lastRound(show);
  const winner = winningTeam(show) ?? show.players.find((player) => player.seat === show.winner);
  document.body.dataset.phase = shut ? "attract" : show.phase;
  document.body.toggleAttribute("data-dark", shut !== undefined);
  document.body.toggleAttribute("data-shut", closure(show) !== undefined);
  write(byId("title"), shut?.title ?? say(show.title || "Wallcade"));
  write(byId("message"), announcement || say(show.instructions));
  byId("message").classList.toggle("urgent", announcement !== "");
  byId("message").classList.toggle("long", announcement.length > LONG_LINE_CHARS);
  tint(byId("message"), winner?.color ?? null);
  write(byId("waiting"), show.waiting ? say("{} waiting", show.waiting) : "");
  showEvent(show);
  scoreboard.update(show);
  teamScores.update(show);
  ballot.update(show);
  bestScores.follow(show);
}

function toggleSound(): void {
  speaker?.close();
  speaker = speaker ? undefined : new Speaker();
  if (show) void speaker?.follow(show);
  byId("sound").setAttribute("aria-pressed", `${speaker !== undefined}`);
}

connection.on("hello", ({ join_url, width, height }) => {
  fitViewsTo(width / height);
  write(byId("address"), shortAddress(join_url));
  // This page may have come from a relay, which has no /play.
  byId("invitation").setAttribute("href", join_url);
  // The address in the query makes the browser fetch the code again when a restart changed it.
  byId("qr").setAttribute("src", `qr.svg?${encodeURIComponent(join_url)}`);
});
connection.on("show", (latest) => {
  show = latest;
  void speaker?.follow(latest);
  scheduler.defer("show", () => render(latest));
});
connection.on("cue", (cue) => void speaker?.play(cue));
connection.on("changed", (status) => {
  const sounding = status.is === "live" && show ? show : { sounds: [], loop: null };
  void speaker?.follow(sounding);
});

byId("sound").addEventListener("click", toggleSound);
offerViews();

showConnectionStatus(byId("notice"), connection);
connection.connect();
