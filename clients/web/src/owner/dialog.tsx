// Dialogs, which Back and Escape close, and the one way to ask the owner "Sure?".

import { type ComponentChildren, render } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { closeOnBack } from "./back";

/** The confirming button is disabled for this long, which outlasts a double tap. */
const DISABLED_MS = 600;

interface DialogProps {
  /** Called when the owner closes the dialog. The caller must then stop rendering it. */
  onClose: () => void;
  children: ComponentChildren;
  [attribute: string]: unknown;
}

/** A modal dialog that is open for as long as it is rendered. */
export function Dialog({ onClose, ...rest }: DialogProps) {
  const element = useRef<HTMLDialogElement>(null);
  const close = useRef(onClose);
  close.current = onClose;
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    const forget = closeOnBack(() => close.current());
    return () => {
      forget();
      dialog?.close(); // which gives the focus back to what opened it
    };
  }, []);
  const onClosed = () => element.current?.isConnected && onClose();
  return <dialog {...rest} ref={element} onClose={onClosed} />;
}

/**
 * Asks `question`, and says whether the owner chose `verb`. A double tap on `asker` cannot answer:
 * the dialog opens on the other half of the screen, starts disabled, and has its focus on Cancel.
 */
export function isSure(asker: Element, question: string, verb: string): Promise<boolean> {
  const { top, bottom } = asker.getBoundingClientRect();
  const side = top + bottom > innerHeight ? "above" : "below";
  const holder = document.body.appendChild(document.createElement("div"));
  return new Promise((resolve) => {
    const answer = (isYes: boolean) => {
      holder.querySelector("dialog")?.close();
      render(null, holder);
      holder.remove();
      resolve(isYes);
    };
    render(<Sure question={question} verb={verb} side={side} answer={answer} />, holder);
  });
}

function Sure(props: { question: string; verb: string; side: string; answer(yes: boolean): void }) {
  const [isDisabled, setDisabled] = useState(true);
  useEffect(() => {
    const timer = setTimeout(() => setDisabled(false), DISABLED_MS);
    return () => clearTimeout(timer);
  }, []);
  return (
    <Dialog
      class={`sure card ${props.side}`}
      role="alertdialog"
      aria-label="Sure?"
      aria-describedby="sure-question"
      onClose={() => props.answer(false)}
    >
      <h2>Sure?</h2>
      <p id="sure-question">{props.question}</p>
      <div class="actions">
        <button type="button" class="quiet" autofocus onClick={() => props.answer(false)}>
          Cancel
        </button>
        <button type="button" class="loud" disabled={isDisabled} onClick={() => props.answer(true)}>
          {props.verb}
        </button>
      </div>
    </Dialog>
  );
}
