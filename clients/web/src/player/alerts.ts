// Gets a player's attention when their turn comes, when they win, and when the game asks.

import type { You } from "../connection/protocol";
import { animate, make } from "../ui/dom";
import { say } from "../ui/words";
import { Speaker } from "../wall/speaker";
import { TurnReminder } from "./turn-reminder";

const TURN_BUZZ_MS = [250, 100, 250, 100, 400];
const WIN_BUZZ_MS = [60, 50, 60, 50, 60, 50, 300];
const GAME_BUZZ_MS = [120];
/** How long the call stays, once it can be seen, unless a press dismisses it. */
const CALL_MS = 2000;
const CONFETTI = 48;

/** Owns the "Your turn" call, the winner's confetti, and the vibration for each. */
export class Alerts {
  private readonly title = document.title;
  private timer: number | undefined;
  private readonly reminder = new TurnReminder();
  private readonly flash = make("div", "flash");
  /** Made only once a game plays a sound here, as it would silence the visitor's own music. */
  private speaker: Speaker | undefined;

  constructor(
    private readonly call: HTMLElement,
    private readonly confetti: HTMLElement,
  ) {
    for (const type of ["pointerdown", "keydown"]) {
      window.addEventListener(type, () => this.hideCall(), { capture: true });
    }
    document.addEventListener("visibilitychange", () => this.countDown());
    confetti.after(this.flash);
  }

  /** Buzzes and plays what the game has asked for since `before`. */
  follow(before: You, you: You): void {
    if (you.buzzed !== null && you.buzzed !== before.buzzed) {
      buzz(GAME_BUZZ_MS);
      animate(this.flash);
    }
    if (you.cues[0]?.tick === before.cues[0]?.tick) return;
    for (const cue of you.cues) {
      this.speaker ??= new Speaker();
      void this.speaker.play(cue);
    }
  }

  yourTurn(): void {
    buzz(TURN_BUZZ_MS);
    document.title = `▶ ${say("Your turn!")}`;
    this.call.hidden = false;
    this.countDown();
  }

  /** Tells a seated player that their round is starting, if a dialog is hiding the game. */
  remind(): void {
    if (this.reminder.show()) buzz(GAME_BUZZ_MS);
  }

  hideReminder(): void {
    this.reminder.hide();
  }

  hideCall(): void {
    document.title = this.title;
    this.call.hidden = true;
  }

  celebrate(hasWon: boolean): void {
    if (hasWon === this.confetti.hasChildNodes()) return;
    if (hasWon) buzz(WIN_BUZZ_MS);
    this.confetti.replaceChildren(...Array.from({ length: hasWon ? CONFETTI : 0 }, makeConfetti));
  }

  private countDown(): void {
    clearTimeout(this.timer);
    if (!document.hidden) this.timer = window.setTimeout(() => this.hideCall(), CALL_MS);
  }
}

/** iPhones have no vibration for pages. */
function buzz(pattern: number[]): void {
  navigator.vibrate?.(pattern);
}

function makeConfetti(): HTMLElement {
  const piece = make("i", "");
  for (const trait of ["--across", "--late", "--size"]) {
    piece.style.setProperty(trait, `${Math.random()}`);
  }
  return piece;
}
