// The sentences in which pages describe the show, in the visitor's language.

import type { Show, TeamInfo, You } from "../connection/protocol";
import { closure, isDark, isTakenAway } from "./closure";
import { say, sayName } from "./words";

/** In a game with no more seats than this, the wall itself shows who is who, and who leads. */
export const FEW_SEATS = 16;
/** From here on a wait is given in minutes, so there are always at least two. */
const LONG_WAIT_S = 90;
/** A wait is an estimate, and a finer figure would promise too much. */
const WAIT_STEP_S = 10;

/** What is happening now, if anything, worded for the player in `seat` or else to anyone. */
export function headline(show: Show, seat: number | null = null): string {
  if (isDark(show)) return closure(show)?.title ?? "";
  if (show.paused) return say("Paused");
  switch (show.phase) {
    case "lobby":
      return seat === null ? say("Players are getting ready") : say("Press to get ready");
    case "countdown":
      return show.countdown ? say("Starting in {}", show.countdown) : say("Get ready");
    case "results":
      return say(show.headline) || verdict(show, seat);
    default:
      return "";
  }
}

function verdict(show: Show, seat: number | null): string {
  const team = winningTeam(show);
  if (team) return say("{} wins!", isolated(say(team.name)));
  if (seat !== null && seat === show.winner) return say("You win!");
  const [winner, ...others] = show.players.filter((player) => hasWon(show, player.seat));
  if (!winner) return say("Game over");
  if (others.length) return say("It’s a tie!");
  return winner.seat === seat ? say("You win!") : say("{} wins!", isolated(sayName(winner.name)));
}

export function winningTeam(show: Show): TeamInfo | undefined {
  return show.teams[show.winning_team ?? -1];
}

/** A crowd's show lists only its leaders. For those it does list, it is newer than `you`. */
export function scoreOf(show: Show | undefined, you: You): number {
  return show?.players.find(({ seat }) => seat === you.seat)?.score ?? you.score ?? 0;
}

/** Whether this player has won, though the show may not list them. */
export function isWinner(show: Show, you: You): boolean {
  // Of teams that tie, the show lists only a few members, who must not celebrate alone.
  return show.phase === "results" && (you.won || (!show.teams.length && hasWon(show, you.seat)));
}

/** A player's rank. It is empty until they score, since everyone starts in first place. */
export function rankCaption(show: Show, { rank, score }: You): string {
  if (!rank || !score || show.playing < 2) return "";
  // `you` and `show` arrive separately, so the rank may be from when more were playing.
  return say("#{} of {}", rank, Math.max(rank, show.playing));
}

/** Whether this seat has won, alone or in a tie. The oldest stored replays list no `winners`. */
export function hasWon(show: Show, seat: number | null): boolean {
  if (show.phase !== "results" || seat === null) return false;
  return seat === show.winner || show.winners.includes(seat);
}

/** The main line of text on a phone. */
export function playerMessage(show: Show, you: You): string {
  if (you.kept_out) return say("The operator has removed you for tonight");
  if (isDark(show)) return headline(show);
  if (isTakenAway(show) && !show.opens) return closure(show)?.title ?? "";
  const note = say(you.note);
  const isIn = you.seat !== null || you.place !== null;
  const hasTeamWon = !show.paused && isWinner(show, you) && winningTeam(show);
  if (hasTeamWon && !show.headline) return say("Your team wins!");
  if (isIn && (show.paused || show.phase === "results")) return headline(show, you.seat);
  if (you.seat !== null) return note || headline(show, you.seat) || lastRound(show);
  if (show.opens) return closure(show)?.title ?? "";
  if (show.paused) return note || headline(show);
  return note || (isIn ? say("Now on: {}", say(show.title)) : "");
}

export function lastRound(show: Show): string {
  return show.opens ? say("Last round") : "";
}

/** How the round went for a player, if they were in it. */
export function outcome(show: Show, you: You): string {
  const isCrowd = show.playing > show.players.length || show.teams.length > 0;
  if (!isCrowd) return outcomeAmongFew(show, you.seat);
  if (you.rank === null) return "";
  const playing = Math.max(you.rank, show.playing);
  if (playing === 1) return say("You scored {}", scoreOf(show, you));
  return say("You scored {} and came #{} of {}", scoreOf(show, you), you.rank, playing);
}

/** With everyone listed and no teams, a place can allow for who won and for ties. */
function outcomeAmongFew(show: Show, seat: number | null): string {
  const me = show.players.find((player) => player.seat === seat);
  if (!me) return "";
  const others = show.players.filter((player) => player !== me);
  if (!others.length) return say("You scored {}", me.score);
  const winners = others.filter((player) => hasWon(show, player.seat));
  const placed = (place: number, isTied: boolean) =>
    isTied
      ? say("You scored {} and tied for #{} of {}", me.score, place, show.players.length)
      : say("You scored {} and came #{} of {}", me.score, place, show.players.length);
  if (hasWon(show, seat)) {
    if (winners.length) {
      // A shared win is not a rank: in Mural, everyone who painted wins.
      const better = winners.filter((player) => player.score > me.score);
      const isLevel = winners.some((player) => player.score === me.score);
      return placed(better.length + 1, isLevel);
    }
    const lead = me.score - Math.max(...others.map((player) => player.score));
    if (lead > 0) return say("You scored {} and won by {}", me.score, lead);
    return say("You scored {}", me.score);
  }
  // The last one standing may win on fewer points.
  const ahead = others.filter((player) => winners.includes(player) || player.score > me.score);
  const isTied = others.some((player) => player.score === me.score && !ahead.includes(player));
  return placed(ahead.length + 1, isTied);
}

export function bestCaption(best: You["best"]): string {
  if (best === "all") return say("New best of all time!");
  return best ? say("New best today!") : "";
}

export function queueCaption(place: number): string {
  return place === 1 ? say("You’re next") : say("{} ahead of you", place - 1);
}

export function waitCaption(seconds: number | null): string {
  if (seconds === null) return "";
  if (seconds >= LONG_WAIT_S) return say("About {} minutes", Math.round(seconds / 60));
  return say("About {} seconds", Math.max(1, Math.round(seconds / WAIT_STEP_S)) * WAIT_STEP_S);
}

/** Such as "P2", since a bare number would be read as a rank. It is empty in a game for a crowd. */
export function seatCaption(show: Show | undefined, seat: number): string {
  return show && show.seats > FEW_SEATS ? "" : say("P{}", seat + 1);
}

/** How many can play a game at once. */
export function seatsCaption(seats: number): string {
  if (!seats) return "";
  return seats === 1 ? say("1 player") : say("1–{} players", seats);
}

/** An address as people would type it. */
export function shortAddress(url: string): string {
  return url.replace(/^http:\/\//, "");
}

/** Stops a right-to-left name from reordering the sentence that it is in. */
export function isolated(name: string): string {
  return `\u2068${name}\u2069`;
}
