// The Now tab: what is needed in a hurry.

import { byId, write } from "../../ui/dom";
import { onTap } from "../../ui/widgets";
import type { OperatedWall, Tab } from "../operated-wall";
import { opening } from "../wall-time";
import { ignoreSecondTaps } from "./double-tap";
import { showGames } from "./game-lists";
import { showMessage } from "./message";
import { Slider } from "./slider";

const SWITCHES = ["paused", "blackout", "released"] as const;
const PHASES: Record<string, string> = {
  attract: "Nobody is playing",
  lobby: "Getting ready",
  countdown: "Starting",
  play: "In play",
  results: "Results",
};

export function mountNow(wall: OperatedWall): Tab {
  const sliders = [new Slider("brightness", wall), new Slider("volume", wall)];
  ignoreSecondTaps(byId("now-tab"));
  for (const name of SWITCHES)
    onTap(byId(name), () => wall.set({ [name]: !wall.status.settings[name] }));
  onTap(byId("skip"), () => wall.api.call("POST", "playing", { skip: wall.status.round }));
  showGames(wall);
  showMessage(wall);
  wall.watch(() => {
    const { settings } = wall.status;
    const held = holds(wall).join(". ");
    write(byId("title"), wall.show?.title || "Wallcade");
    write(byId("phase"), held || (PHASES[wall.show?.phase ?? ""] ?? ""));
    byId("phase").classList.toggle("held", held !== "");
    write(byId("crowd"), crowd(wall));
    for (const name of SWITCHES) byId(name).setAttribute("aria-pressed", `${settings[name]}`);
    for (const slider of sliders) slider.update(settings);
  });
  return {};
}

/** All that keeps the LEDs from showing the game. */
function holds({ status: { settings, opens }, show }: OperatedWall): string[] {
  return [
    settings.blackout && "Blacked out",
    settings.paused && "Paused",
    settings.released && "LEDs released",
    settings.brightness === 0 && "Brightness is off",
    opens && (show?.closed ? `Closed until ${opening(opens)}` : "Last round"),
  ].filter((text): text is string => Boolean(text));
}

function crowd({ status, show }: OperatedWall): string {
  const counts = { playing: show?.playing, waiting: show?.waiting, watching: status.watchers };
  const some = Object.entries(counts).filter(([, count]) => count);
  return some.map(([doing, count]) => `${count}\u00a0${doing}`).join(" · ");
}
