// Plays the cues and loop of the wall, or of a replay.

import type { Cue, Show } from "../connection/protocol";

/** A cue that a download or the queue delays by more than this is dropped as out of date. */
const MAX_DELAY_S = 5;
/** Two sounds can play at once without clipping. The limiter is for when there are more. */
const LIMITER = { threshold: -3, knee: 0, ratio: 20, attack: 0, release: 0.15 };

/** Owns the audio context and the fetched sounds. Make it during a tap, as browsers require. */
export class Speaker {
  private readonly audio = new AudioContext();
  private readonly volume = new GainNode(this.audio);
  private readonly sounds = new Map<string, Promise<AudioBuffer | undefined>>();
  private readonly playing = new Set<AudioBufferSourceNode>();
  private readonly closing = new AbortController();
  private queueEndsAt = 0;
  private loop: { name: string | null; source?: AudioBufferSourceNode } = { name: null };

  constructor(private readonly bytesOf = fromServer) {
    const limiter = new DynamicsCompressorNode(this.audio, LIMITER);
    this.volume.connect(limiter).connect(this.audio.destination);
    // Otherwise an iPhone's ring switch mutes the sound that its owner has just asked for.
    if (navigator.audioSession) navigator.audioSession.type = "playback";
    // An iPhone leaves the context "interrupted" after a call, and may want a touch to go on.
    const options = { signal: this.closing.signal };
    this.audio.addEventListener("statechange", () => this.resume(), options);
    for (const type of ["visibilitychange", "pointerup", "keydown"]) {
      document.addEventListener(type, () => this.resume(), options);
    }
  }

  async follow(show: Pick<Show, "sounds" | "loop"> & { volume?: number }): Promise<void> {
    this.volume.gain.value = show.volume ?? this.volume.gain.value;
    for (const name of show.sounds) void this.load(name);
    if (show.loop === this.loop.name) return;
    this.loop.source?.stop();
    const loop: typeof this.loop = { name: show.loop };
    this.loop = loop;
    const buffer = show.loop && (await this.load(show.loop));
    if (!buffer || this.loop !== loop) return;
    loop.source = this.start(buffer, 0);
    loop.source.loop = true;
  }

  async play(cue: Pick<Cue, "sound" | "mode">): Promise<void> {
    const cuedAt = this.audio.currentTime;
    const buffer = await this.load(cue.sound);
    if (!buffer || this.audio.state !== "running") return;
    if (cue.mode === "interrupt") {
      for (const source of this.playing) source.stop();
      this.queueEndsAt = 0;
    }
    const at = Math.max(this.audio.currentTime, cue.mode === "queue" ? this.queueEndsAt : 0);
    if (at - cuedAt > MAX_DELAY_S) return;
    if (cue.mode !== "mix") this.queueEndsAt = at + buffer.duration;
    const source = this.start(buffer, at);
    this.playing.add(source);
    source.onended = () => this.playing.delete(source);
  }

  close(): void {
    this.closing.abort();
    void this.audio.close();
  }

  /** Resumes the audio. The browser refuses during a phone call, so later events try again. */
  private resume(): void {
    if (this.audio.state !== "running" && !document.hidden) this.audio.resume().catch(() => {});
  }

  private start(buffer: AudioBuffer, at: number): AudioBufferSourceNode {
    const source = new AudioBufferSourceNode(this.audio, { buffer });
    source.connect(this.volume);
    source.start(at);
    return source;
  }

  private load(name: string): Promise<AudioBuffer | undefined> {
    const sound = this.sounds.get(name) ?? this.fetch(name);
    this.sounds.set(name, sound);
    return sound;
  }

  private async fetch(name: string): Promise<AudioBuffer | undefined> {
    try {
      return await this.audio.decodeAudioData(await this.bytesOf(name));
    } catch (error) {
      console.warn(`Cannot play ${name}`, error);
      // A failed download is worth another try; a file that will not decode is not.
      if (error instanceof TypeError) this.sounds.delete(name);
      return undefined;
    }
  }
}

async function fromServer(name: string): Promise<ArrayBuffer> {
  return (await fetch(`sounds/${encodeURIComponent(name)}`)).arrayBuffer();
}
