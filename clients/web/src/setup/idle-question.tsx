// One question that sets `share_leds` and `demos`. The operator's page has a control for each.

import { newClock } from "../owner/clock-slide";
import { type Choice, Scope, Select } from "../owner/form";
import { send, state } from "../owner/store";

const DEMOS: Choice = ["demos", "Show demos of the games"];
const CLOCK: Choice = ["clock", "Show a clock, and any slides"];
const EFFECTS: Choice = ["effects", "Go back to their own effects"];

export function IdleQuestion() {
  const { settings, locked, setup } = state();
  const shares = settings.share_leds === "idle";
  const hasLeds = setup.displays.length > 0 || shares;
  const shown = settings.demos ? DEMOS : CLOCK;
  return (
    <Scope class="card">
      <Select
        name="share_leds"
        label={`What should the ${hasLeds ? "LEDs" : "screen"} do when nobody plays?`}
        locked={locked.share_leds && locked.demos}
        choices={hasLeds ? [DEMOS, CLOCK, EFFECTS] : [DEMOS, CLOCK]}
        value={(shares ? EFFECTS : shown)[0]}
        onValue={answer}
      />
      {shares && (
        <small>
          The LEDs are left to WLED or another program until someone joins. They show no QR code in
          that time, so print the sign.
        </small>
      )}
    </Scope>
  );
}

/** It sends only what changes, since wall.toml may have fixed the rest. */
async function answer(choice: string): Promise<void> {
  const { settings, slide_list, timezone, hours, locked } = state();
  const changes: Record<string, unknown> = {};
  const [shares, demos] = [choice === "effects", choice === "demos"];
  if (shares !== (settings.share_leds === "idle")) changes.share_leds = shares ? "idle" : "never";
  if (!shares && demos !== settings.demos) changes.demos = demos;
  // A new machine is often still on UTC. Hours that are set already must keep their meaning.
  if (choice === "clock" && !timezone && !locked.timezone && hours.length === 0)
    changes.timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  await send("PATCH", "settings", changes);
  if (choice === "clock" && !slide_list.slides.some(({ slide }) => slide.kind === "clock"))
    await send("POST", "slides", newClock());
}
