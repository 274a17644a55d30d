// Forms, fields and buttons that run commands, and show a refusal beside the field at fault.

import { type ComponentChildren, type ComponentProps, createContext, h } from "preact";
import { useContext, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Command, useCommand } from "./command";
import { isSure } from "./dialog";

const NearestCommand = createContext(new Command());

/** The command of the nearest Scope or Form. */
export function useScope(): Command {
  return useContext(NearestCommand);
}

interface ScopeProps {
  as?: "div" | "section" | "li" | "form";
  /** Give one if the caller needs to run it too. */
  command?: Command;
  id?: string;
  class?: string;
  children?: ComponentChildren;
  [attribute: string]: unknown;
}

/**
 * An element whose buttons and fields share a command. A refusal that names none of its fields is
 * shown at its end.
 */
export function Scope({ as = "div", command: given, children, ...rest }: ScopeProps) {
  const own = useCommand();
  const command = given ?? own;
  return h(
    as as string,
    { ...rest, "aria-busy": command.isPending.value || undefined },
    <NearestCommand.Provider value={command}>{children}</NearestCommand.Provider>,
    <Problem reason={command.reasonFor("")} />,
  );
}

export function Form(props: ScopeProps & { onSubmit: (event: SubmitEvent) => unknown }) {
  const own = useCommand();
  const command = props.command ?? own;
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    command.run(() => props.onSubmit(event));
  };
  return <Scope {...props} as="form" command={command} onSubmit={submit} />;
}

export function Problem({ reason, id }: { reason: string; id?: string }) {
  const element = useRef<HTMLParagraphElement>(null);
  useLayoutEffect(() => {
    element.current?.closest("details")?.setAttribute("open", "");
    element.current?.scrollIntoView({ block: "nearest" });
  }, [reason]);
  if (!reason) return null;
  return (
    <p ref={element} id={id} class="problem refusal" role="alert">
      {reason}
    </p>
  );
}

interface Labelled {
  /** The key, as the server names it in a refusal. */
  name: string;
  label: ComponentChildren;
  /** Why a flag or a file has fixed it, if one has. */
  locked?: string;
  /** The class of the label element, which contains the control. */
  class?: string;
}

interface ControlProps {
  name: string;
  class: string;
  disabled: boolean;
  "aria-invalid"?: true;
  "aria-errormessage"?: string;
}

/** Registers the field `name` with the nearest Scope, and returns its refusal's reason, if any. */
export function useField(name: string): string {
  const command = useScope();
  useLayoutEffect(() => {
    command.fields.add(name);
    return () => void command.fields.delete(name);
  }, [command, name]);
  return command.reasonFor(name);
}

/** Any control with its label, its refusal and its lock. Spread the argument on the control. */
export function Field(
  props: Labelled & { children: (control: ControlProps) => ComponentChildren },
) {
  const { name, label, locked } = props;
  const id = useId();
  const reason = useField(name);
  const invalid = reason ? ({ "aria-invalid": true, "aria-errormessage": id } as const) : {};
  return (
    <>
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the caller gives the control */}
      <label class={props.class}>
        <span>{label}</span>
        {props.children({ name, class: "field", disabled: Boolean(locked), ...invalid })}
      </label>
      <Problem id={id} reason={reason} />
      {locked && <p class="lock">{locked}</p>}
    </>
  );
}

type InputProps = Labelled & {
  value: string;
  onValue: (value: string) => void;
  [attribute: string]: unknown;
};

/** Other attributes, such as `type`, go to the input. */
export function Input({ name, label, locked, class: look, onValue, ...rest }: InputProps) {
  return (
    <Field name={name} label={label} locked={locked} class={look}>
      {(control) => (
        <input
          autocomplete="off"
          {...control}
          {...rest}
          onInput={(event) => onValue(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}

export type Choice = readonly [value: string, label: string];

/** If `onValue` makes a request, the choice shows until that ends, and a refusal takes it back. */
export function Select(
  props: Labelled & {
    id?: string;
    value: string;
    choices: readonly Choice[];
    onValue: (value: string) => unknown;
  },
) {
  const command = useScope();
  const [chosen, setChosen] = useState<string>();
  if (chosen !== undefined && !command.isPending.value) setChosen(undefined);
  const choose = (value: string) => {
    setChosen(value);
    // Arrow keys choose each option on the way, and only the last is meant.
    command.runLatest(() => props.onValue(value));
  };
  return (
    <Field {...props}>
      {(control) => (
        <select
          {...control}
          id={props.id}
          value={chosen ?? props.value}
          onChange={(event) => choose(event.currentTarget.value)}
        >
          {props.choices.map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

type ButtonProps = ComponentProps<"button"> & {
  onTap: () => unknown;
  /** If given, the button first asks for confirmation with this text. */
  question?: string;
  /** The label of the confirming button. By default it is this button's own text. */
  verb?: string;
};

/** Runs `onTap` as the command of the nearest Scope, after any that another button has begun. */
export function Button({ onTap, question, verb, ...rest }: ButtonProps) {
  const command = useScope();
  const latest = useRef(onTap);
  latest.current = onTap;
  const isRunning = useRef(false);
  const tap = (button: HTMLElement) => {
    if (isRunning.current) return;
    command.runLatest(async () => {
      isRunning.current = true;
      try {
        if (!question) await latest.current();
        else if (await isSure(button, question, verb ?? button.textContent ?? "")) await onTap();
      } finally {
        isRunning.current = false;
      }
    });
  };
  return (
    <button type="button" class="quiet" {...rest} onClick={(event) => tap(event.currentTarget)} />
  );
}

/** An unsaved edit of the server's `stored` value. While there is no edit, it follows `stored`. */
export function useDraft<Value>(stored: Value) {
  const [edit, setEdit] = useState<{ value: Value; base: Value }>();
  const isChanged = edit !== undefined && !isSame(edit.value, stored);
  if (edit && !isChanged) setEdit(undefined);
  return {
    value: edit ? edit.value : stored,
    /** What the server had when the edit began. */
    base: edit ? edit.base : stored,
    isChanged,
    set: (value: Value) => setEdit((old) => ({ value, base: old ? old.base : stored })),
    reset: () => setEdit(undefined),
  };
}

export function isSame(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}
