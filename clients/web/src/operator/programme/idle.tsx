// What the wall shows while nobody plays, and whether it keeps its LEDs.

import { MAX_MESSAGE_CHARS } from "../../connection/slides-messages";
import { Button, Input, Scope, Select, useDraft } from "../../owner/form";
import { state } from "../../owner/store";
import { DraftForm, type Settings, Switch, set } from "../settings";

const SHARING: [Settings["share_leds"], string][] = [
  ["never", "Never"],
  ["closed", "Outside the opening hours"],
  ["idle", "Whenever nobody plays"],
];

export function IdlePanel() {
  const { settings, locked } = state();
  return (
    <div id="idle" class="card">
      <h2>When nobody plays</h2>
      <Scope class="stack">
        <Select
          name="share_leds"
          label="Leave the LEDs to their own effects"
          locked={locked.share_leds}
          value={settings.share_leds}
          choices={SHARING}
          onValue={(when) => set({ share_leds: when as Settings["share_leds"] })}
        />
        <Switch name="demos">Show demos of the games</Switch>
        {!settings.demos && <small>The wall shows only slides, or is dark if it has none.</small>}
      </Scope>
      {settings.demos && <Banner />}
    </div>
  );
}

/** The setting is null for the invitation to play, and empty for no banner. */
function Banner() {
  const { settings, locked } = state();
  const { banner } = settings;
  const draft = useDraft(banner ?? "");
  const isOn = banner !== "";
  return (
    <>
      <Scope class="stack">
        <Button class="switch" aria-pressed={isOn} onTap={() => set({ banner: isOn ? "" : null })}>
          Show a banner
        </Button>
      </Scope>
      {isOn && (
        <DraftForm
          id="banner"
          class="stack"
          noun="banner"
          draft={draft}
          stored={banner ?? ""}
          save={(words) => set({ banner: words.trim() || null }, { banner })}
        >
          <Input
            name="banner"
            label="Words of the banner"
            placeholder="The invitation to play"
            locked={locked.banner}
            value={draft.value}
            onValue={draft.set}
            maxLength={MAX_MESSAGE_CHARS}
            dir="auto"
            enterKeyHint="done"
          />
        </DraftForm>
      )}
    </>
  );
}
