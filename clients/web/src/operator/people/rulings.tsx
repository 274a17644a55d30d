// What the owner has done about visitors, names and scores, with buttons to undo it.

import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Action, Ruling } from "../../connection/moderation-messages";
import { Button, Scope } from "../../owner/form";
import { send, state } from "../../owner/store";
import { describe, since } from "./people-text";
import { ShortList } from "./short-list";

const RECEIPT_MS = 15_000;

const lastMadeHere = signal<Ruling | undefined>(undefined);

export async function rule(action: Action): Promise<void> {
  lastMadeHere.value = undefined; // or a quick Undo would take back the ruling before this one
  lastMadeHere.value = await send<Ruling>("POST", "moderation", action);
}

export function Rulings() {
  const newestFirst = [...state().rulings].reverse();
  if (!newestFirst.length) return null;
  return (
    <ShortList id="rulings" heading="Taken off">
      {newestFirst.map((ruling) => {
        const given = ruling.names.length > 0 && ruling.given_name;
        return (
          <Scope as="li" key={ruling.id}>
            <span class="who">
              {describe(ruling).done}
              <small>
                {given && `${given} · `}
                {since(ruling.at)}
              </small>
            </span>
            <Undo ruling={ruling} />
          </Scope>
        );
      })}
    </ShortList>
  );
}

/** Shows the last ruling made on this page for a short while, unless any page undoes it. */
export function Receipt() {
  const made = lastMadeHere.value;
  useEffect(() => {
    const timer = setTimeout(() => {
      lastMadeHere.value = undefined;
    }, RECEIPT_MS);
    return () => clearTimeout(timer);
  }, [made]);
  const ruling = made?.do === "erase" ? made : state().rulings.find(({ id }) => id === made?.id);
  return (
    <Scope class={ruling ? "card receipt" : "stack"} role="status">
      {ruling && (
        <>
          <span class="who">{describe(ruling).done}</span>
          <Undo ruling={ruling} />
        </>
      )}
    </Scope>
  );
}

/** It asks first, because it shows a name again and a double tap would also undo the next row. */
export function Undo({ ruling }: { ruling: Ruling }) {
  if (ruling.do === "erase") return null;
  return (
    <Button
      question={describe(ruling).undoing}
      onTap={() => send("DELETE", `moderation/${ruling.id}`)}
    >
      Undo
    </Button>
  );
}
