// The Programme tab: what the wall shows, and when.

import { AllGameOptions } from "../options/game-options";
import { Logo } from "../slides/logo";
import { Slides } from "../slides/slides";
import { EventPanel } from "./event";
import { HomeAssistantPanel } from "./home-assistant";
import { Hours } from "./hours";
import { IdlePanel } from "./idle";
import { LiveInputPanel } from "./live-input";
import { Games } from "./playlist";

export function ProgrammeTab() {
  return (
    <>
      <h1>Programme</h1>
      <Games />
      <AllGameOptions />
      <Hours />
      <IdlePanel />
      <div id="slides" class="stack">
        <Slides />
        <Logo />
      </div>
      <EventPanel />
      <LiveInputPanel />
      <HomeAssistantPanel />
    </>
  );
}
