// The wall's photo and corners, as the server has them now.

import { make } from "../ui/dom";
import type { Quad } from "./tracking/homography";

/** A picture of the wall, already decoded. */
export interface Photo {
  image: HTMLImageElement;
  corners: Quad;
}

/** What /ar/target.json says. */
export interface PhotoDescription {
  image: string | null;
  corners: Quad;
  version: string;
  secure_url: string | null;
}

export type PhotoNews = Photo | "none" | "fetching" | "unfetched";

const RETRY_MS = 2000;
/** Each retry is given twice as long, so that a slow network gets there in the end. */
const FIRST_TIMEOUT_MS = 8000;
const MAX_TIMEOUT_MS = 120_000;

export async function loadImage(src: string): Promise<HTMLImageElement> {
  const image = Object.assign(make("img", "photo"), { src, alt: "" });
  await image.decode();
  return image;
}

/** Owns the download of the photo. It tries until it succeeds, and tells only of changes. */
export class PhotoFetcher {
  /** The version of the photo that was last reported, until the server has another. */
  private version: string | undefined;
  private attempt = new AbortController();
  private timer: number | undefined;

  constructor(
    private readonly onDescribed: (described: PhotoDescription) => void,
    private readonly onNews: (news: PhotoNews) => void,
  ) {}

  async refresh(timeoutMs = FIRST_TIMEOUT_MS): Promise<void> {
    this.attempt.abort();
    clearTimeout(this.timer);
    const attempt = new AbortController();
    this.attempt = attempt;
    this.timer = window.setTimeout(() => attempt.abort(), timeoutMs);
    try {
      await this.download(attempt.signal);
    } catch {
      if (attempt !== this.attempt) return;
      if (!this.version) this.onNews("unfetched");
      clearTimeout(this.timer);
      const longerMs = Math.min(2 * timeoutMs, MAX_TIMEOUT_MS);
      this.timer = window.setTimeout(() => this.refresh(longerMs), RETRY_MS);
    }
  }

  private async download(signal: AbortSignal): Promise<void> {
    const described: PhotoDescription = await (await fetch("ar/target.json", { signal })).json();
    this.onDescribed(described);
    const { image: path, corners, version } = described;
    if (version === this.version) return;
    // The game is already the new wall's, so the old photo goes at once.
    if (this.version) this.onNews("fetching");
    this.version = undefined;
    let news: PhotoNews = "none";
    if (path) {
      const src = URL.createObjectURL(await (await fetch(`.${path}`, { signal })).blob());
      news = { image: await loadImage(src).finally(() => URL.revokeObjectURL(src)), corners };
    }
    signal.throwIfAborted();
    this.version = version;
    this.onNews(news);
  }
}
