// The live input: whose pictures the idle wall shows, and what is arriving.

import type { LiveInputSection, Reception } from "../../connection/live-input-messages";
import { Input, Select, useDraft } from "../../owner/form";
import { USUAL_PORTS } from "../../owner/led-defaults";
import { hello, state } from "../../owner/store";
import { DraftForm, set } from "../settings";

const PROTOCOLS = [
  ["", "Off"],
  ["ddp", "DDP"],
  ["artnet", "Art-Net"],
  ["sacn", "sACN"],
] as const;

type Typed = Record<keyof LiveInputSection, string>;

export function LiveInputPanel() {
  const { live_input, reception, locked } = state();
  const stored = asTyped(live_input);
  const draft = useDraft(stored);
  const { protocol } = draft.value;
  const field = (key: keyof Typed, label: string, placeholder: string | undefined) => (
    <Input
      name={`live_input.${key}`}
      label={label}
      placeholder={placeholder}
      {...(key === "sender" ? { required: true } : { type: "number" })}
      {...(locked.live_input && { disabled: true })}
      value={draft.value[key]}
      onValue={(text) => draft.set({ ...draft.value, [key]: text })}
    />
  );
  return (
    <div class="card">
      <h2>Live input</h2>
      <small>While nobody plays, show what a program such as xLights or LedFx sends.</small>
      <DraftForm
        id="live-input"
        class="stack"
        noun="live input"
        draft={draft}
        stored={stored}
        save={(typed) => set({ live_input: asSetting(typed) }, { live_input })}
      >
        <Select
          name="live_input.protocol"
          label="Protocol"
          locked={locked.live_input}
          value={protocol}
          choices={PROTOCOLS}
          onValue={(chosen) => draft.set({ ...draft.value, protocol: chosen })}
        />
        {protocol && field("sender", "Address of the sender", "192.168.1.9")}
        {protocol &&
          field("port", "Port", `${USUAL_PORTS[protocol as LiveInputSection["protocol"]]}`)}
        {hasUniverses(protocol) && (
          <>
            {field("start_universe", "First universe", protocol === "sacn" ? "1" : "0")}
            {field("channels_per_universe", "Channels in a universe", "510")}
          </>
        )}
        {live_input && reception && !draft.isChanged && (
          <p id="reception" role="status">
            {describe(live_input.sender, reception)}
          </p>
        )}
      </DraftForm>
    </div>
  );
}

function describe(sender: string, reception: Reception): string {
  const { port, universes, is_live, is_unusable, stranger } = reception;
  if (is_live) return `Pictures are arriving from ${sender}.`;
  const size = hello.value ? `${hello.value.width}×${hello.value.height} ` : "";
  const where = universes ? `, in universes ${universes[0]} to ${universes[1]}` : "";
  const advice = `Send ${size}RGB pixels to port ${port}${where}, in rows from the top left.`;
  if (is_unusable) return `${sender} is sending, but no picture for this wall. ${advice}`;
  if (stranger) return `Nothing is arriving from ${sender}, but ${stranger} is sending.`;
  return `Nothing is arriving. ${advice}`;
}

function hasUniverses(protocol: string): boolean {
  return protocol === "artnet" || protocol === "sacn";
}

function asTyped(setting: LiveInputSection | null): Typed {
  return {
    protocol: setting?.protocol ?? "",
    sender: setting?.sender ?? "",
    port: String(setting?.port ?? ""),
    start_universe: String(setting?.start_universe ?? ""),
    channels_per_universe: String(setting?.channels_per_universe ?? ""),
  };
}

function asSetting(typed: Typed): LiveInputSection | null {
  if (!typed.protocol) return null;
  const number = (text: string) => (text ? Number(text) : null);
  return {
    protocol: typed.protocol as LiveInputSection["protocol"],
    sender: typed.sender.trim(),
    port: number(typed.port),
    ...(hasUniverses(typed.protocol) && {
      start_universe: number(typed.start_universe),
      channels_per_universe: number(typed.channels_per_universe),
    }),
  };
}
