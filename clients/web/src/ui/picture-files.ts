// What the server takes as a picture.

import { Mistake } from "../connection/owner-api";
import { MAX_BYTES } from "../connection/slides-messages";

const TYPES = ["jpeg", "png", "gif", "webp", "avif", "bmp", "tiff"].map((type) => `image/${type}`);

/** For a file picker. HEIC goes by its endings, since not every system has a type for it. */
export const PICTURE_TYPES = [...TYPES, ".heic", ".heif"].join();

/** Throws a Mistake for a file that is too large to send. Most such files are videos. */
export function checkPictureSize(file: File): void {
  if (file.size <= MAX_BYTES) return;
  const tooLarge = `this file is larger than ${MAX_BYTES / 1e6} MB. Save a smaller copy.`;
  const video = "this is a video, not a picture. Save a still from it.";
  throw new Mistake("", file.type.startsWith("video/") ? video : tooLarge);
}
