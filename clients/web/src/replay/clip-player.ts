// Plays a clip: the picture, the scores as they stood, the sound, and a scrubber.

import type { Seated, Show } from "../connection/protocol";
import type { ReplayClip } from "../connection/replays-messages";
import { headline } from "../ui/captions";
import { browserClock } from "../ui/clock";
import { make, makeName, tint, write } from "../ui/dom";
import { type Row, Rows } from "../ui/rows";
import { say, sayName } from "../ui/words";
import { Speaker } from "../wall/speaker";
import { WallView } from "../wall/wall";
import { ClipPictures } from "./clip-pictures";
import { clockTime, during, latest, Playhead } from "./playhead";

const MAX_SCORES = 4;
const ARROW_STEP_S = 1;
const ARROWS: Record<string, number> = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

/** Owns the playhead, and draws from it at each of the screen's frames while it plays. */
export class ClipPlayer {
  private readonly picture = make("div", "wall");
  private readonly caption = make("p", "caption");
  private readonly scores = make("ul", "standings");
  private readonly toggle = make("button", "toggle");
  private readonly scrubber = make("input", "");
  private readonly time = make("span", "time");
  readonly soundButton = make("button", "quiet", say("Sound"));
  readonly element = make(
    "div",
    "clip",
    make("div", "screen", this.picture, this.caption),
    this.scores,
    make("div", "transport", this.toggle, this.scrubber, this.time),
  );
  private readonly wall = new WallView(this.picture);
  private readonly rows = new Rows<Seated>(this.scores, ({ seat }) => seat, scoreRow);
  private readonly playhead: Playhead;
  private readonly pictures: ClipPictures;
  private speaker: Speaker | undefined;
  private drawn: { rgb?: Uint8Array; show?: Show; seconds: number } = { seconds: 0 };
  private nextFrame = 0;

  constructor(private readonly clip: ReplayClip) {
    this.playhead = new Playhead(clip.seconds, browserClock);
    this.pictures = new ClipPictures(clip);
    this.wall.resize(clip.width, clip.height, clip.missing);
    this.picture.setAttribute("role", "img");
    this.picture.setAttribute("aria-label", say("Replay"));
    for (const element of [this.toggle, this.picture]) {
      element.addEventListener("click", () => this.setPlaying(!this.playhead.isPlaying));
    }
    this.soundButton.setAttribute("aria-pressed", "false");
    this.soundButton.addEventListener("click", () => this.setSound(!this.speaker));
    this.connectScrubber();
    document.addEventListener("visibilitychange", this.pause);
    this.setPlaying(!matchMedia("(prefers-reduced-motion)").matches);
  }

  close(): void {
    document.removeEventListener("visibilitychange", this.pause);
    this.pause();
    this.setSound(false);
  }

  private readonly pause = () => this.setPlaying(false);

  private setPlaying(isPlaying: boolean): void {
    if (isPlaying) this.playhead.play();
    else this.playhead.pause();
    this.draw();
  }

  private setSound(isOn: boolean): void {
    this.speaker?.close();
    // Decoding takes the bytes away, so it gets a copy.
    const copyOf = async (name: string) => this.clip.sounds[name]?.slice(0) ?? new ArrayBuffer(0);
    this.speaker = isOn ? new Speaker(copyOf) : undefined;
    this.soundButton.setAttribute("aria-pressed", `${isOn}`);
  }

  /** The clip waits while the scrubber is held, and then goes on if it was playing. */
  private connectScrubber(): void {
    const { scrubber, playhead } = this;
    Object.assign(scrubber, { type: "range", max: playhead.length, step: "any" });
    scrubber.setAttribute("aria-label", say("Time"));
    let wasPlaying = false;
    const hold = (seconds: number) => {
      wasPlaying ||= playhead.isPlaying;
      playhead.seek(seconds);
      this.draw();
    };
    const release = () => {
      if (wasPlaying && playhead.seconds < playhead.length) this.setPlaying(true);
      wasPlaying = false;
    };
    scrubber.addEventListener("pointerdown", () => hold(playhead.seconds));
    scrubber.addEventListener("input", () => hold(scrubber.valueAsNumber));
    for (const type of ["change", "pointerup", "pointercancel"]) {
      scrubber.addEventListener(type, release);
    }
    scrubber.addEventListener("keydown", (event) => {
      const direction = ARROWS[event.key];
      if (!direction) return;
      event.preventDefault();
      hold(playhead.seconds + direction * ARROW_STEP_S);
      release();
    });
  }

  private draw(): void {
    const { clip, drawn } = this;
    const { seconds, isPlaying } = this.playhead;
    const rgb = this.pictures.at(seconds);
    const show = latest(clip.shows, seconds)?.[1];
    if (rgb && rgb !== drawn.rgb) this.wall.draw({ rgb });
    if (show && show !== drawn.show) {
      write(this.caption, headline(show));
      this.rows.show([...show.players].sort((a, b) => b.score - a.score).slice(0, MAX_SCORES));
    }
    const loop = isPlaying && show ? show.loop : null;
    void this.speaker?.follow({ sounds: Object.keys(clip.sounds), loop });
    for (const [, sound, mode] of isPlaying ? during(clip.cues, drawn.seconds, seconds) : []) {
      void this.speaker?.play({ sound, mode });
    }
    this.drawn = { rgb, show, seconds };
    this.drawTransport(seconds, isPlaying);
    cancelAnimationFrame(this.nextFrame);
    if (isPlaying) this.nextFrame = requestAnimationFrame(() => this.draw());
  }

  private drawTransport(seconds: number, isPlaying: boolean): void {
    const time = `${clockTime(seconds)} / ${clockTime(this.clip.seconds)}`;
    write(this.time, time);
    this.scrubber.valueAsNumber = seconds;
    this.scrubber.setAttribute("aria-valuetext", time);
    this.scrubber.style.setProperty("--played", `${seconds / this.clip.seconds}`);
    this.toggle.classList.toggle("pauses", isPlaying);
    this.toggle.setAttribute("aria-label", isPlaying ? say("Pause replay") : say("Play replay"));
  }
}

function scoreRow(): Row<Seated> {
  const [name, score] = [makeName(), make("b", "")];
  const element = make("li", "", name, score);
  const update = (player: Seated) => {
    write(name, sayName(player.name));
    write(score, `${player.score}`);
    tint(element, player.color);
  };
  return { element, update };
}
