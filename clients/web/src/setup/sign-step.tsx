// The Wi-Fi that the sign names, and a small preview of the sign.

import { Input } from "../owner/form";
import { send, state } from "../owner/store";
import { Step, StepForm } from "./step";
import { useTyped } from "./typed";

const LABELS = { name: "The Wi-Fi’s name", password: "Its password, if it has one" };

export function SignStep() {
  const { wifi, wifi_password, wifi_qr, locked } = state();
  const name = useTyped(wifi ?? "");
  const password = useTyped(wifi_password ?? "");
  const save = async () => {
    const changes = Object.entries({ name, password }).filter(([, draft]) => draft.isChanged);
    if (changes.length === 0) return;
    const keys = Object.fromEntries(changes.map(([key, { value }]) => [key, value]));
    await send("PATCH", "settings", { wifi: name.value || password.value ? keys : null });
    for (const draft of [name, password]) draft.saved();
  };
  const field = (key: keyof typeof LABELS, draft: typeof name) => (
    <Input
      name={`wifi.${key}`}
      label={LABELS[key]}
      locked={locked[`wifi.${key}`]}
      value={draft.value}
      onValue={draft.set}
      autocapitalize="none"
      spellcheck={false}
    />
  );
  return (
    <Step heading="The sign" lead="Print a sign that tells passers-by how to join.">
      <StepForm id="wifi" class="card" savesOnChange onSubmit={save}>
        {field("name", name)}
        {field("password", password)}
        <button
          type="submit"
          class="quiet"
          hidden={Boolean(locked["wifi.name"] && locked["wifi.password"])}
        >
          Save
        </button>
      </StepForm>
      <div id="likeness">
        {wifi_qr && (
          <figure>
            <img src={wifi_qr} alt="QR code" />
            <figcaption>
              Join <bdi>{wifi}</bdi>
            </figcaption>
          </figure>
        )}
        <figure>
          <img src="qr.svg" alt="QR code" />
          <figcaption>Scan to play</figcaption>
        </figure>
        <a class="quiet" href="sign" target="_blank" rel="noopener">
          Print the sign
        </a>
      </div>
    </Step>
  );
}
