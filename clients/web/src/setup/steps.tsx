// The steps, and moving between them. To add one, give it a line in STEPS.

import type { FunctionComponent } from "preact";
import { Button, Scope } from "../owner/form";
import { state } from "../owner/store";
import { currentTab, type Tab, TabLinks } from "../owner/tabs";
import { ArrangeStep } from "./arrange/arrange-step";
import { CameraStep } from "./camera/camera-step";
import { DoneStep, finish } from "./done-step";
import { LedsStep } from "./leds/leds-step";
import { PowerStep } from "./power/power-step";
import { SignStep } from "./sign-step";
import { SoundStep } from "./sound-step";

const STEPS = {
  leds: { title: "LEDs", icon: "#_#_# _____ #_#_# _____ #_#_#", Body: LedsStep },
  arrange: { title: "Arrange", icon: "##_## ##_## _____ ##___ ##___", Body: ArrangeStep },
  power: { title: "Power", icon: "___#_ _##__ ##### __##_ _#___", Body: PowerStep },
  sound: { title: "Sound", icon: "__#__ ###_# ###_# ###_# __#__", Body: SoundStep },
  sign: { title: "Sign", icon: "##### #___# ##### __#__ __#__", Body: SignStep },
  camera: { title: "Camera", icon: "##_## #___# __#__ #___# ##_##", Body: CameraStep },
  done: { title: "Finish", icon: "_____ ____# ___#_ #_#__ _#___", Body: DoneStep },
} satisfies Record<string, Tab & { Body: FunctionComponent }>;

const NAMES = Object.keys(STEPS) as (keyof typeof STEPS)[];

export function Steps() {
  const name = currentTab(STEPS);
  const next = NAMES[NAMES.indexOf(name) + 1];
  const { Body } = STEPS[name];
  return (
    <>
      <nav class="tabs" aria-label="Steps" onClickCapture={followLink}>
        <TabLinks tabs={STEPS} />
      </nav>
      <main id="main" key={name}>
        <Body />
      </main>
      {next && (
        <footer>
          <Scope id="foot">
            <Button id="leave" class="" onTap={async () => (await mayLeave()) && finish()}>
              {state().setup.new ? "Skip set-up" : "Close"}
            </Button>
            <a class="loud" href={`#${next}`} onClickCapture={followLink}>
              Next: {STEPS[next].title}
            </a>
          </Scope>
        </footer>
      )}
    </>
  );
}

async function followLink(event: MouseEvent): Promise<void> {
  const link = (event.target as Element).closest("a");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (await mayLeave()) location.hash = link.hash;
}

/** Saves what has been typed, and waits for the step's forms. If one is refused, its field gets the focus. */
async function mayLeave(): Promise<boolean> {
  const main = document.getElementById("main");
  const forms = [...(main?.querySelectorAll("form") ?? [])];
  // On an iPhone, a tap on a link leaves the focus in the field, so no `change` event is fired.
  for (const form of forms) form.dispatchEvent(new Event("change"));
  await new Promise(requestAnimationFrame);
  const saving = forms.filter((form) => form.hasAttribute("aria-busy"));
  while (saving.some((form) => form.isConnected && form.hasAttribute("aria-busy")))
    await new Promise(requestAnimationFrame);
  const refused = main?.querySelector<HTMLElement>("input[aria-invalid]");
  refused?.focus();
  const hasMoreToAsk = document.querySelector("dialog[open]") !== null;
  return !refused && !hasMoreToAsk && !saving.some((form) => form.querySelector(".refusal"));
}
