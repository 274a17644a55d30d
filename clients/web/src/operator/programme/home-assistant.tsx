// Home Assistant's MQTT broker. Its address holds a password, so the server never sends it back.

import type { BrokerStatus } from "../../connection/home-assistant-messages";
import { Button, Input, Scope, useDraft } from "../../owner/form";
import { state } from "../../owner/store";
import { DraftForm, set } from "../settings";

const STATUS: Record<BrokerStatus, string> = {
  off: "Enter the address of Home Assistant’s MQTT broker, and the wall appears there as a device.",
  connecting: "Connecting to the broker…",
  connected: "Connected to the broker.",
};

export function HomeAssistantPanel() {
  const { broker, locked } = state();
  const draft = useDraft("");
  const isOn = broker !== "off";
  return (
    <div id="home-assistant" class="card">
      <h2>Home Assistant</h2>
      <small role="status">{STATUS[broker]}</small>
      <DraftForm
        id="broker"
        class="stack"
        noun="broker"
        draft={draft}
        stored=""
        save={(mqtt) => set({ mqtt })}
      >
        <Input
          name="mqtt"
          label={isOn ? "Another broker" : "Broker"}
          placeholder="mqtt://user:password@host"
          locked={locked.mqtt}
          value={draft.value}
          onValue={draft.set}
          inputMode="url"
          autocapitalize="none"
          spellcheck={false}
          enterKeyHint="done"
        />
      </DraftForm>
      {isOn && !locked.mqtt && (
        <Scope class="stack">
          <Button
            question="The wall will leave Home Assistant, and forget the broker’s address."
            onTap={() => set({ mqtt: null })}
          >
            Disconnect
          </Button>
        </Scope>
      )}
    </div>
  );
}
