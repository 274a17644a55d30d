import assert from "node:assert/strict";
import { test } from "node:test";
import type { Show, TeamInfo, You } from "../../src/connection/protocol";
import {
  headline,
  isWinner,
  outcome,
  playerMessage,
  rankCaption,
  scoreOf,
  seatsCaption,
  waitCaption,
} from "../../src/ui/captions";

function results(scores: number[], winner: number | null): Show {
  const players = scores.map((score, seat) => ({ seat, score, name: "ليلى" }));
  const ending = { winner, winners: [] as number[], teams: [] as TeamInfo[], headline: "" };
  return { phase: "results", title: "Snake", players, ...ending } as Show;
}

const at = (seat: number, more = {}) => ({ seat, place: null, note: "", ...more }) as You;

test("a loser is told their place, and a winner their lead", () => {
  const show = results([9, 4, 4, 1], 0);
  assert.deepEqual(
    [0, 1, 3, 7].map((seat) => outcome(show, at(seat))),
    [
      "You scored 9 and won by 5",
      "You scored 4 and tied for #2 of 4",
      "You scored 1 and came #4 of 4",
      "",
    ],
  );
});

test("when teams tie, the members whom the show lists celebrate no more than the others", () => {
  const show = { ...results([3, 3], null), winners: [0, 1], teams: [{}, {}] as TeamInfo[] };
  assert.equal(isWinner(show, at(0, { won: false })), false);
  assert.equal(isWinner({ ...show, teams: [] }, at(0, { won: false })), true);
});

test("nobody comes first but the winner, even on more points", () => {
  const show = results([2, 8], 0);
  assert.deepEqual(
    [outcome(show, at(0)), outcome(show, at(1))],
    ["You scored 2", "You scored 8 and came #2 of 2"],
  );
});

test("a winner's name cannot turn the headline round", () => {
  assert.equal(headline(results([1, 0], 0), 1), "\u2068ليلى\u2069 wins!");
});

test("someone who lost their seat is told why, whatever the wall is doing", () => {
  const you = { seat: null, place: null, note: "You were idle" } as You;
  for (const change of [{}, { phase: "play" }, { paused: true }]) {
    assert.equal(playerMessage({ ...results([1], 0), ...change }, you), "You were idle");
  }
});

test("the lobby asks the seated to press, and not those who wait", () => {
  const lobby = { ...results([0], null), phase: "lobby" };
  assert.equal(
    playerMessage(lobby, { seat: 0, place: null, note: "" } as You),
    "Press to get ready",
  );
  assert.equal(playerMessage(lobby, { seat: null, place: 1, note: "" } as You), "Now on: Snake");
});

test("a tie reads as a tie, to those in it and to those behind", () => {
  const show = { ...results([3, 3, 4], null), winners: [0, 1] };
  assert.deepEqual(
    [headline(show, 0), headline(show), outcome(show, at(1)), outcome(show, at(2))],
    [
      "It’s a tie!",
      "It’s a tie!",
      "You scored 3 and tied for #1 of 3",
      "You scored 4 and came #3 of 3",
    ],
  );
});

test("a shared win is not a rank", () => {
  const show = { ...results([9, 4, 4, 1, 0], null), winners: [0, 1, 2, 3] };
  assert.deepEqual(
    [0, 1, 3, 4].map((seat) => outcome(show, at(seat))),
    [
      "You scored 9 and came #1 of 5",
      "You scored 4 and tied for #2 of 5",
      "You scored 1 and came #4 of 5",
      "You scored 0 and came #5 of 5",
    ],
  );
});

test("a wait is rounded, and never to nothing or to one of a unit", () => {
  assert.deepEqual([null, 0, 34, 89, 90, 400].map(waitCaption), [
    "",
    "About 10 seconds",
    "About 30 seconds",
    "About 90 seconds",
    "About 2 minutes",
    "About 7 minutes",
  ]);
});

test("seats are left unsaid by a server that does not tell them", () => {
  assert.deepEqual([0, 1, 4].map(seatsCaption), ["", "1 player", "1–4 players"]);
});

test("a player whom a crowd's show does not list still has a score, a rank and an outcome", () => {
  const show = { ...results([9, 8], 0), playing: 500 };
  const you = at(321, { score: 4, rank: 77 });
  assert.deepEqual(
    [scoreOf(show, you), rankCaption(show, you), outcome(show, you)],
    [4, "#77 of 500", "You scored 4 and came #77 of 500"],
  );
  assert.equal(rankCaption(show, at(321, { score: 0, rank: 1 })), "");
});

test("a winner who is not among the leaders is still told", () => {
  assert.equal(playerMessage(results([9, 8], 321), at(321, { won: true })), "You win!");
});

test("a team's win is no tie between its players", () => {
  const teams = [{ name: "Sun" }, { name: "Moon" }] as TeamInfo[];
  const show = { ...results([5, 9, 3], null), winners: [0, 2], teams, winning_team: 0, playing: 3 };
  assert.deepEqual(
    [
      playerMessage(show, at(2, { won: true })),
      playerMessage(show, at(1)),
      outcome(show, at(2, { rank: 3 })),
    ],
    ["Your team wins!", "\u2068Sun\u2069 wins!", "You scored 3 and came #3 of 3"],
  );
});

test("a game's own headline comes before ours", () => {
  assert.equal(headline({ ...results([1], 0), headline: "What a mural" }, 0), "What a mural");
});
