// How much room words need, without laying them out.

/** A bold letter's width, roughly. Chinese and Japanese characters are a whole em. */
const LETTER_EMS = 0.68;
const FIRST_WIDE_CHARACTER = "\u2e80";
const RULER_PX = 100;
/** Small letters are spaced more widely than large ones, and their widths are rounded. */
const SLACK = 1.08;

let ruler: CanvasRenderingContext2D | null = null;

export function widthEms(text: string): number {
  return [...text].reduce((sum, one) => sum + (one < FIRST_WIDE_CHARACTER ? LETTER_EMS : 1), 0);
}

/**
 * Measured in the page's own bold letters, since a word that is a pixel too wide breaks. Chinese
 * and Japanese may break between any two characters, so they have no long words.
 */
export function longestWordEms(text: string): number {
  if (!ruler) {
    ruler = document.createElement("canvas").getContext("2d");
    if (ruler) ruler.font = `700 ${RULER_PX}px ${getComputedStyle(document.body).fontFamily}`;
  }
  const words = text.split(/[\s\u2e80-\u9fff]/);
  const widest = Math.max(...words.map((word) => ruler?.measureText(word).width ?? 0));
  return Math.max(1, (widest / RULER_PX) * SLACK);
}
