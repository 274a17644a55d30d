// The controls that change settings: at once, or as a draft that is saved.

import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import type { LiveInputState } from "../connection/live-input-messages";
import type { OperatorSettings, Status } from "../connection/owner-messages";
import { useCommand } from "../owner/command";
import { isSure } from "../owner/dialog";
import { Button, Form, isSame, type useDraft } from "../owner/form";
import { send, state } from "../owner/store";

export type Settings = OperatorSettings &
  Pick<LiveInputState, "live_input"> &
  Pick<Status, "playlist" | "hours" | "timezone"> & { game: string | null; mqtt: string | null };

type Switchable = {
  [Key in keyof OperatorSettings]: OperatorSettings[Key] extends boolean ? Key : never;
}[keyof OperatorSettings];

/** Changes the given settings. The server refuses if any setting in `was` has another value now. */
export function set(changes: Partial<Settings>, was: Partial<Settings> = {}): Promise<object> {
  return send("PATCH", "settings", { ...changes, was });
}

export function Switch(props: {
  name: Switchable;
  children: string;
  class?: string;
  "aria-describedby"?: string;
}) {
  const { name, ...rest } = props;
  const isOn = state().settings[name];
  return (
    <Button
      id={name}
      class="switch"
      {...rest}
      aria-pressed={isOn}
      onTap={() => set({ [name]: !isOn })}
    />
  );
}

interface DraftFormProps<Value> {
  id: string;
  class: string;
  /** What is edited, as in "Save playlist". */
  noun: string;
  draft: ReturnType<typeof useDraft<Value>>;
  stored: Value;
  /** It should give `set` a `was`, to catch a change that has not reached this page yet. */
  save: (value: Value) => Promise<unknown>;
  children: ComponentChildren;
}

/** Offers Save and Cancel while there is an edit, and asks before it replaces someone else's. */
export function DraftForm<Value>({
  noun,
  draft,
  stored,
  save,
  children,
  ...rest
}: DraftFormProps<Value>) {
  const command = useCommand();
  const latest = useRef(draft);
  latest.current = draft;
  const isOvertaken = draft.isChanged && !isSame(draft.base, stored);
  const warning = `Someone else has changed the ${noun} since you began.`;
  const submit = async ({ submitter, target }: SubmitEvent) => {
    const asker = submitter ?? (target as Element);
    if (isOvertaken && !(await isSure(asker, `${warning} Their change will be lost.`, "Replace")))
      return;
    if (draft.isChanged) await save(draft.value);
    const { value } = latest.current;
    draft.reset();
    // A slow disk holds up the answer. What was edited meanwhile becomes an edit of what was saved.
    if (!isSame(value, draft.value)) latest.current.set(value);
  };
  return (
    <Form {...rest} command={command} onSubmit={submit}>
      {children}
      {isOvertaken && !command.isPending.value && (
        <p class="note" role="status">
          {warning} Cancel to see their change.
        </p>
      )}
      {draft.isChanged && (
        <div class="actions">
          <Button onTap={draft.reset}>Cancel</Button>
          <button class="loud" type="submit">
            Save {noun}
          </button>
        </div>
      )}
    </Form>
  );
}
