// A message on the wall: once, or between rounds until it is stopped.

import { useState } from "preact/hooks";
import { Button, Form, Input } from "../../owner/form";
import { show, state } from "../../owner/store";
import { set } from "../settings";

export function Message() {
  const [typed, setTyped] = useState("");
  const { settings, standing_message, unwritable } = state();
  const afterwards = settings.message_once ? standing_message : "";
  const submit = async ({ submitter }: SubmitEvent) => {
    await set({ message: typed.trim(), message_once: submitter?.id !== "message-between" });
    setTyped((now) => (now === typed ? "" : now));
  };
  return (
    <Form id="announce" class="card" onSubmit={submit}>
      <Input
        name="message"
        label="Message on the wall"
        value={typed}
        onValue={setTyped}
        maxLength={200}
        enterKeyHint="send"
        pattern=".*\S.*"
        required
      />
      <div class="actions">
        <button class="quiet" type="submit">
          Once, now
        </button>
        <button id="message-between" class="quiet" type="submit">
          Between rounds
        </button>
      </div>
      {settings.message && (
        <p class="line">
          <span class="who">
            <small id="message-when">{when()}</small>
            <bdi id="message">{settings.message}</bdi>
          </span>
          <Button onTap={() => set({ message: afterwards, message_once: false })}>Stop</Button>
        </p>
      )}
      {afterwards && <small id="standing-message">Afterwards, between rounds: {afterwards}</small>}
      <p id="unwritable" class="note" aria-live="polite">
        {unwritable
          ? `This wall cannot show ${[...unwritable].join(" ")}, and writes ? instead.`
          : null}
      </p>
    </Form>
  );
}

function when(): string {
  const { message_once, blackout } = state().settings;
  const times = message_once ? "once" : "between rounds";
  if (show.value?.closed) return `Will scroll ${times} when the wall opens`;
  return blackout ? `Will scroll ${times} after the blackout` : `Scrolling ${times}`;
}
