// Reads what the owner has typed in a field.

import { Refusal } from "../connection/owner-api";

/** Whether the number is in range is for the server to say. */
export function wholeNumber(field: string, text: string): number {
  if (!/^\s*\d{1,9}\s*$/.test(text)) throw new Refusal(field, "Type a whole number.");
  return Number(text);
}
