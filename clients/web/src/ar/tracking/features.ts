// Finds features in the same way in the target and in a frame, so that they can be matched.

import { even, type Gray } from "./gray";
import type { Feature, Vision } from "./vision";

/** This is wide, so that evening out the light hardly depends on the surface's distance. */
const EVEN_RADIUS_PX = 24;
/** Limits the number of features, since the time to match them grows with its square. */
const PIXELS_A_FEATURE = 190;

/** The picture's features. Large ones come first, as they span more than one tile. */
export function findFeatures(vision: Vision, picture: Gray): Feature[] {
  return vision
    .features(even(picture, EVEN_RADIUS_PX))
    .sort((a, b) => b.strength * b.size - a.strength * a.size)
    .slice(0, picture.data.length / PIXELS_A_FEATURE);
}
