// How much room words need, without laying them out.

/** A bold letter's width, roughly. Chinese and Japanese characters are a whole em. */
const LETTER_EMS = 0.68;
const FIRST_WIDE_CHARACTER = "\u2e80";

export function widthEms(text: string): number {
  return [...text].reduce((sum, one) => sum + (one < FIRST_WIDE_CHARACTER ? LETTER_EMS : 1), 0);
}

/** Chinese and Japanese may break between any two characters, so they have no long words. */
export function longestWordEms(text: string): number {
  return Math.max(1, ...text.split(/[\s\u2e80-\u9fff]/).map(widthEms));
}
