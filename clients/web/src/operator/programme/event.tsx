// The event's name, and the language that the wall writes in.

import { Input, Scope, Select, useDraft } from "../../owner/form";
import { state } from "../../owner/store";
import { DraftForm, type Settings, set } from "../settings";

const languageNames = new Intl.DisplayNames("en", { type: "language" });

export function EventPanel() {
  const { settings, locked, languages, language_fits } = state();
  const { event_name } = settings;
  const draft = useDraft(event_name);
  return (
    <div class="card">
      <DraftForm
        id="event"
        class="stack"
        noun="name"
        draft={draft}
        stored={event_name}
        save={(name) => set({ event_name: name.trim() }, { event_name })}
      >
        <Input
          name="event_name"
          label="Name of the event"
          locked={locked.event_name}
          value={draft.value}
          onValue={draft.set}
          maxLength={60}
          enterKeyHint="done"
        />
      </DraftForm>
      <Scope class="stack">
        <Select
          id="language"
          name="language"
          label="Language on the wall"
          locked={locked.language}
          value={settings.language}
          choices={languages.map((code) => [code, languageNames.of(code) ?? code])}
          onValue={(code) => set({ language: code as Settings["language"] })}
        />
        {!language_fits && (
          <p id="language-problem" class="note">
            The wall is too low for this script’s letters, so it writes English instead.
          </p>
        )}
      </Scope>
    </div>
  );
}
