// Hands a file to the browser, to keep.

import { make } from "./dom";

/** Safari reads the address only once its question has been answered. */
const KEEP_MS = 120_000;

export function downloadFrom(href: string, name: string): void {
  Object.assign(make("a", ""), { href, download: name }).click();
}

export function download(file: File): void {
  const href = URL.createObjectURL(file);
  downloadFrom(href, file.name);
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}
