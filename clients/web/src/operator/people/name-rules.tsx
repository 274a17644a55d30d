// The switch that lets players choose names, and the words that are banned in them.

import { useState } from "preact/hooks";
import { Button, Form, Input, Scope } from "../../owner/form";
import { state } from "../../owner/store";
import { Switch, set } from "../settings";

const COMMAS = /[,;，、]/;

export function NameRules() {
  const [typed, setTyped] = useState("");
  const { settings, locked } = state();
  const ban = async () => {
    const words = typed.split(COMMAS).map((word) => word.trim());
    await changeBanned((banned) => [...new Set([...banned, ...words.filter(Boolean)])]);
    setTyped((now) => (now === typed ? "" : now));
  };
  return (
    <Scope class="card">
      <Switch name="names">Players may choose names</Switch>
      <fieldset class="stack" disabled={Boolean(locked.banned_words)}>
        <Form class="line" onSubmit={ban}>
          <Input
            name="banned_words"
            label="More words to ban"
            value={typed}
            onValue={setTyped}
            autocapitalize="none"
            spellcheck={false}
            required
          />
          <button class="loud" type="submit">
            Ban
          </button>
        </Form>
        <div id="banned-words" class="chips">
          {[...new Set(settings.banned_words)].map((word) => (
            <Button
              key={word}
              aria-label={`Allow ${word}`}
              question={`Names may have “${word}” in them again.`}
              verb="Allow"
              onTap={() => changeBanned((banned) => banned.filter((other) => other !== word))}
            >
              <bdi>{word}</bdi>
            </Button>
          ))}
        </div>
      </fieldset>
      {locked.banned_words && <p class="lock">{locked.banned_words}</p>}
      <small>Common rude words are refused already.</small>
    </Scope>
  );
}

function changeBanned(change: (banned: string[]) => string[]): Promise<object> {
  const { banned_words } = state().settings;
  return set({ banned_words: change(banned_words) }, { banned_words });
}
