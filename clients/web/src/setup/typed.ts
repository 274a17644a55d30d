// What the owner has typed in a field.

import { useRef } from "preact/hooks";
import { Mistake } from "../connection/owner-api";
import { useDraft } from "../owner/form";

/** A draft that, once `saved`, follows the server again, unless more has been typed meanwhile. */
export function useTyped(stored: string) {
  const draft = useDraft(stored);
  const latest = useRef("");
  latest.current = draft.value;
  return { ...draft, saved: () => latest.current === draft.value && draft.reset() };
}

/** Parses a field's text, or throws a Mistake. The server checks the number's range. */
export function wholeNumber(field: string, text: string): number {
  if (!/^\s*\d{1,9}\s*$/.test(text)) throw new Mistake(field, "Type a whole number.");
  return Number(text);
}
