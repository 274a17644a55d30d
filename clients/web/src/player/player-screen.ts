// What /play and /ar share: joining, playing and voting.

import type { Connection } from "../connection/connection";
import { MAX_INPUT_HZ, type Show, type You } from "../connection/protocol";
import type { Credentials } from "../connection/socket";
import {
  bestCaption,
  isWinner,
  outcome,
  playerMessage,
  queueCaption,
  scoreOf,
  seatCaption,
  seatsCaption,
  waitCaption,
} from "../ui/captions";
import { closure, isDark } from "../ui/closure";
import { animate, byId, tint, write } from "../ui/dom";
import { keep, recall } from "../ui/storage";
import { widthEms } from "../ui/text-width";
import { say, sayName } from "../ui/words";
import { Alerts } from "./alerts";
import { CardView } from "./card";
import { Controller } from "./controls/controller";
import { GamePicker } from "./game-picker";
import { showNameAndScores } from "./name-and-scores";
import { OwnReplay } from "./own-replay";
import { SeatRequest } from "./seat-request";
import { Standing } from "./standing";
import { StayAwake } from "./stay-awake";
import { Voting } from "./voting";

/** Messages wider than these are set smaller, so as to take no more room than a short one. */
const LONG_EMS = 42;
const LONGEST_EMS = 68;
const LINE_EMS = LONG_EMS / 2;

const NOT_JOINED: You = {
  seat: null,
  place: null,
  controls: [],
  name: "",
  color: null,
  note: "",
  vote: null,
  side: "bottom",
  wait_s: null,
  best: null,
  picks: [],
  score: null,
  rank: null,
  team: null,
  input_hz: MAX_INPUT_HZ,
  mark: null,
  won: false,
  replay: null,
  kept_out: false,
  card: null,
  buzzed: null,
  cues: [],
};

/** A token that was kept gets a visitor their seat back after a reload. */
export function playerCredentials(): Credentials {
  const token = recall("token");
  return token ? { role: "player", token } : { role: "player" };
}

/**
 * Owns the latest `show` and `you`, and all that is shown from them: the seat or place in the
 * queue, the controller, the ballot and the text. It sends the visitor's input to the server.
 */
export class PlayerScreen {
  private show: Show | undefined;
  private you = NOT_JOINED;
  /** False from a new connection until the server has said whether the seat is still ours. */
  private isSeatKnown = false;
  /** True from a `hello` to the next `you`. A new session's round may have the same game and phase. */
  private isSessionNew = false;
  private readonly seatRequest: SeatRequest;
  private readonly nameAndScores: ReturnType<typeof showNameAndScores>;
  private readonly voting: Voting;
  private readonly picker: GamePicker;
  private readonly awake = new StayAwake();
  private readonly controller: Controller;
  private readonly alerts = new Alerts(byId("call"), byId("confetti"));
  private readonly card = new CardView(byId("words"));
  private readonly standing = new Standing(byId("words"));
  private readonly ownReplay = new OwnReplay(byId("own-replay"));

  /** `later` runs work that must not hold up a state. */
  constructor(
    private readonly connection: Connection,
    private readonly later: (work: () => void) => void,
  ) {
    this.nameAndScores = showNameAndScores(connection);
    this.seatRequest = new SeatRequest((request) => connection.send(request, {}));
    this.voting = new Voting(byId("ballot"), (game) => connection.send("vote", { game }));
    this.picker = new GamePicker(byId("pick"), (game) => {
      connection.send("vote", { game });
      this.join();
    });
    this.controller = new Controller(
      byId("controller"),
      (control, value, onAnswer) => connection.send("input", { control, value }, onAnswer),
      () => this.join(),
    );
    connection.on("opened", () => {
      this.isSeatKnown = false;
      this.seatRequest.opened();
    });
    connection.on("hello", ({ token, width, height, missing }) => {
      this.controller.see({ size: [width, height], missing, state: undefined });
      this.isSessionNew = true;
      if (!token || token === recall("token")) return;
      keep("token", token);
      this.nameAndScores.onNewToken();
    });
    connection.on("changed", ({ is }) => {
      if (is === "live") this.seatRequest.resumed();
      if (is === "live" && this.isSeatKnown) this.controller.resend();
      if (is === "replaced") {
        this.seatRequest.forget();
        this.controller.build([]);
      }
      this.render();
    });
    connection.on("state", (state) => this.controller.see({ state }));
    connection.on("you", (you) => this.onYou(you));
    connection.on("show", (show) => this.onShow(show));

    byId("join").addEventListener("click", () => this.join());
    byId("leave").addEventListener("click", () => this.leave());
    byId("resume").addEventListener("click", () => connection.connect());
    // Space and Enter belong to the game from here on, not to the button that was just pressed.
    for (const id of ["join", "resume"]) byId(id).addEventListener("click", () => byId(id).blur());
    window.addEventListener("keydown", ({ code, target }) => {
      if (target === document.body && (code === "Space" || code === "Enter")) this.join();
    });
  }

  join(): void {
    if (this.view() !== "join" || this.you.kept_out) return;
    this.seatRequest.ask("join");
    // Now, because an iPhone allows it only during the tap.
    this.awake.want(true);
  }

  leave(): void {
    this.seatRequest.ask("leave");
  }

  private onYou(you: You): void {
    const isMoved = this.isIn() && you.seat !== null && you.seat !== this.you.seat;
    if (you.seat !== null && you.seat !== this.you.seat) this.alerts.remind();
    // Alert a player who leaves the queue, and also one who changes seat and so colour.
    if (isMoved) this.alerts.yourTurn();
    if (this.isSeatKnown) this.alerts.follow(this.you, you);
    this.you = you;
    this.seatRequest.told(you);
    this.controller.limit(you.input_hz);
    this.controller.see({ side: you.side, mark: you.mark });
    this.controller.build(you.seat === null ? [] : you.controls);
    if (!this.isSeatKnown) this.controller.restoreValues();
    if (!this.isSeatKnown) this.controller.resend();
    else if (isMoved || this.isSessionNew) this.resendHeldControls();
    this.isSessionNew = false;
    this.isSeatKnown = true;
    this.updateNameAndScores();
    this.render();
  }

  private onShow(show: Show): void {
    const isNew = show.phase !== this.show?.phase || show.game !== this.show.game;
    const isUnderWay = (phase = "") => ["lobby", "countdown", "play"].includes(phase);
    const isStart = isUnderWay(show.phase) && !isUnderWay(this.show?.phase);
    if (isStart && this.you.seat !== null) this.alerts.remind();
    if (!isUnderWay(show.phase)) this.alerts.hideReminder();
    this.show = show;
    this.updateNameAndScores();
    if (isNew) this.render();
    else this.later(() => this.render());
    if (isNew && this.isSeatKnown) this.resendHeldControls();
  }

  /** The server starts each round with every control at rest, so send those that are not. */
  private resendHeldControls(): void {
    // In a lobby a press means "ready", so a button held since the last round is not sent.
    this.controller.resendMoved(this.show?.phase === "lobby" ? "dial" : undefined);
  }

  private updateNameAndScores(): void {
    if (this.show && this.isSeatKnown) this.nameAndScores.onUpdate(this.show, this.you);
  }

  private isIn(): boolean {
    return this.you.seat !== null || this.you.place !== null;
  }

  private view(): string {
    if (this.connection.status.is === "replaced") return "replaced";
    if (this.you.seat !== null) return "seated";
    if (this.isIn()) return "queued";
    return closure(this.show) ? "shut" : "join";
  }

  private render(): void {
    const { show, you } = this;
    const { body } = document;
    const view = this.view();
    const shut = closure(show);
    const results = show?.phase === "results" && view === "seated" ? show : undefined;
    const isIn = view === "seated" || view === "queued";
    this.awake.want(isIn);
    this.voting.update(isIn ? show : undefined, you.vote);
    this.picker.offer(view === "replaced" || shut || you.kept_out ? [] : you.picks);
    this.alerts.celebrate(results !== undefined && (isWinner(results, you) || you.best !== null));
    if (view !== "seated") this.alerts.hideCall();
    if (view !== "seated") this.alerts.hideReminder();
    this.card.show(view === "seated" ? you.card : null);
    if (show) this.ownReplay.update(show, you);

    body.dataset.view = view;
    body.dataset.phase = show?.phase ?? "";
    body.classList.toggle("voting", this.voting.isOpen);
    body.classList.toggle("results", results !== undefined);
    byId("join").toggleAttribute("disabled", you.kept_out);
    body.classList.toggle("paused", show?.paused === true || show?.blackout === true);
    body.classList.toggle("next", you.place === 1);
    tint(body, you.color);

    const title = show && isDark(show) ? show.event_name : say(show?.title ?? "");
    write(byId("title"), title || "Wallcade");
    byId("title").style.setProperty("--ems", `${widthEms(title || "Wallcade")}`);
    write(byId("closure-title"), shut?.title ?? "");
    write(byId("closure-detail"), shut?.detail ?? "");
    write(byId("seats"), seatsCaption(show?.seats ?? 0));
    write(byId("badge"), you.seat === null ? "" : seatCaption(show, you.seat));
    write(byId("name"), sayName(you.name));
    const score = scoreOf(show, you);
    if (score > Number(byId("score").textContent)) animate(byId("score"));
    write(byId("score"), `${score}`);
    this.standing.update(show, you);
    write(byId("place"), you.place === null ? "" : `#${you.place}`);
    write(byId("ahead"), you.place === null ? "" : queueCaption(you.place));
    write(byId("wait"), waitCaption(you.wait_s));
    write(byId("best"), results ? bestCaption(you.best) : "");
    write(byId("instructions"), results ? outcome(results, you) : say(show?.instructions ?? ""));
    if (view === "replaced") writeMessage(say("Open in another tab"));
    else writeMessage(show && view !== "shut" ? playerMessage(show, you) : "");
  }
}

function writeMessage(text: string): void {
  const ems = Math.max(widthEms(text), text.split("\n").length * LINE_EMS);
  write(byId("message"), text);
  byId("message").dataset.length = ems > LONGEST_EMS ? "longest" : ems > LONG_EMS ? "long" : "";
}
