// The Now tab: the controls that an owner needs in a hurry.

import { Button, Scope } from "../../owner/form";
import { LiveWall } from "../../owner/live-wall";
import { send, show, state } from "../../owner/store";
import { GameActions } from "../options/game-options";
import { Switch } from "../settings";
import { SignOut } from "../sign-in";
import { opening } from "../wall-time";
import { ignoreSecondTap } from "./double-tap";
import { PlayNow, SavedGames } from "./game-lists";
import { Message } from "./message";
import { Slider } from "./slider";

const PHASES: Record<string, string> = {
  attract: "Nobody is playing",
  lobby: "Getting ready",
  countdown: "Starting",
  play: "In play",
  results: "Results",
  replay: "Showing a replay",
};

export function NowTab() {
  return (
    <div class="stack" onClickCapture={ignoreSecondTap}>
      <OnNow />
      <Scope id="hurry" class="stack">
        <div class="tiles">
          <Switch name="paused" class="tile">
            Pause
          </Switch>
          <Button class="tile" onTap={() => send("POST", "playing", { skip: state().round })}>
            Skip
          </Button>
          <Switch name="blackout" class="tile">
            Blackout
          </Switch>
        </div>
      </Scope>
      <GameActions />
      <div id="levels" class="card">
        <Slider name="brightness" />
        <Slider name="volume" />
      </div>
      <SavedGames />
      <PlayNow />
      <Message />
      <Scope class="card">
        <Switch name="released" aria-describedby="release-means">
          Release the LEDs
        </Switch>
        <small id="release-means">
          Nodes send them nothing, so a lighting desk or WLED’s own effects can take over. Nobody
          can join meanwhile.
        </small>
      </Scope>
      <Scope class="stack">
        <div class="tiles">
          <a class="tile" href="sign">
            Print a sign
          </a>
          <SignOut route="sign-in" outcome="Every tab of this browser is signed out.">
            Sign out
          </SignOut>
          <SignOut route="sign-ins" outcome="Every browser is signed out, this one too.">
            Sign everyone out
          </SignOut>
        </div>
      </Scope>
    </div>
  );
}

function OnNow() {
  const { playing, waiting, watchers } = state();
  const counts = Object.entries({ playing, waiting, watching: watchers }).filter(
    ([, count]) => count,
  );
  const held = interruptions().join(". ");
  return (
    <div id="on-now">
      <LiveWall id="wall" />
      <div class="who">
        <h1 id="title">{show.value?.title || "Wallcade"}</h1>
        <p id="phase" class={held && "held"} role="status">
          {held || PHASES[show.value?.phase ?? ""]}
        </p>
        <small id="crowd">
          {counts.map(([doing, count]) => `${count}\u00a0${doing}`).join(" · ")}
        </small>
      </div>
    </div>
  );
}

/** Each reason why the LEDs are not showing the game. */
function interruptions(): string[] {
  const { settings, opens } = state();
  return [
    settings.blackout && "Blacked out",
    settings.paused && "Paused",
    settings.released && "LEDs released",
    show.value?.released && show.value.shared && "The LEDs show their own effects",
    settings.brightness === 0 && "Brightness is off",
    opens && (show.value?.closed ? `Closed until ${opening(opens)}` : "Last round"),
  ].filter((text): text is string => Boolean(text));
}
