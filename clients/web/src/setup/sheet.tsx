// The dialog that covers the step while one display is being added or changed.

import { signal } from "@preact/signals";
import { type ComponentProps, Fragment, type VNode } from "preact";
import { useEffect } from "preact/hooks";
import { Dialog } from "../owner/dialog";
import { Step } from "./step";

const shown = signal<{ screen: VNode; key: number } | undefined>(undefined);
let screenCount = 0;

/** `screen` draws a `Screen`. It takes the place of any that is open. */
export function openSheet(screen: VNode): void {
  shown.value = { screen, key: screenCount++ };
}

export function closeSheet(): void {
  shown.value = undefined;
}

/** A save can be slow, and by its end the owner may have opened the sheet for something else. */
export async function closeSheetAfter(work: Promise<unknown>): Promise<void> {
  const before = shown.peek();
  await work;
  if (shown.peek() === before) closeSheet();
}

export function Sheet() {
  useEffect(() => closeSheet, []);
  if (!shown.value) return null;
  return (
    <Dialog id="sheet" aria-labelledby="subject" onClose={closeSheet}>
      <Fragment key={shown.value.key}>{shown.value.screen}</Fragment>
    </Dialog>
  );
}

/** `subject` says which display it is about. With a new one, the screen starts afresh. */
export function Screen({ subject, ...step }: ComponentProps<typeof Step> & { subject: string }) {
  return (
    <>
      <header>
        <bdi id="subject" class="name">
          {subject}
        </bdi>
        <button type="button" class="quiet" onClick={closeSheet}>
          Close
        </button>
      </header>
      <div id="sheet-body">
        <Step key={subject} {...step} />
      </div>
    </>
  );
}
