// The frame of one step or of one screen of the sheet, and the forms within it.

import type { ComponentChildren, ComponentProps } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { useCommand } from "../owner/command";
import { Form, Scope } from "../owner/form";

interface StepProps extends ComponentProps<typeof Scope> {
  heading: ComponentChildren;
  lead?: string;
}

/** The heading takes the focus, so that a screen reader starts each step from the top. */
export function Step({ heading, lead, children, ...rest }: StepProps) {
  const title = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    // This runs a frame or more after the step appears, and a field may be in use by then.
    if (!title.current?.parentElement?.contains(document.activeElement)) title.current?.focus();
  }, []);
  return (
    <Scope as="section" class="step" {...rest}>
      <h1 ref={title} tabIndex={-1}>
        {heading}
      </h1>
      {lead && <p class="lead">{lead}</p>}
      {children}
    </Scope>
  );
}

interface StepFormProps extends ComponentProps<typeof Form> {
  /** Saves when a field is left, since an owner who types a value and moves on expects that. */
  savesOnChange?: boolean;
}

/** A form whose refusal lasts, and stops Next, until the owner types something else. */
export function StepForm({ onSubmit, savesOnChange, ...rest }: StepFormProps) {
  const command = useCommand();
  const latest = useRef(onSubmit);
  latest.current = onSubmit;
  const hasChanged = useRef(false);
  const isDueAgain = useRef(false);
  // What is changed and submitted while a save is on its way is sent after it.
  const submit = async (event: SubmitEvent) => {
    do {
      hasChanged.current = isDueAgain.current = false;
      await latest.current(event);
    } while (isDueAgain.current);
  };
  const save = ({ currentTarget }: Event) => {
    hasChanged.current = true;
    (currentTarget as HTMLFormElement).requestSubmit();
  };
  return (
    <Form
      {...rest}
      noValidate
      command={command}
      onSubmit={submit}
      onSubmitCapture={() => {
        isDueAgain.current ||= hasChanged.current;
      }}
      onChange={savesOnChange ? save : undefined}
      onInput={() => {
        hasChanged.current = true;
        command.refusal.value = undefined;
      }}
    />
  );
}
