// The set-up page: from LEDs in a box to a lit wall, a step at a time, on a phone.

import { Connection } from "../connection/connection";
import { OwnerApi } from "../connection/owner-api";
import { followState, type OwnerState } from "../connection/owner-state";
import { isSignedOut, ownerToken, signInForSetup, signOutWithOtherTabs } from "../owner/token";
import { ArrangeStep } from "../setup/arrange/arrange-step";
import { mountCameraStep } from "../setup/camera/camera-step";
import { showDone } from "../setup/done-step";
import { showDisplays } from "../setup/leds/display-list";
import { Finder } from "../setup/leds/finder";
import { showOtherNodes } from "../setup/leds/other-nodes";
import { showPower } from "../setup/power/power-step";
import { Sheet } from "../setup/sheet";
import { SignStep } from "../setup/sign-step";
import { showSound } from "../setup/sound-step";
import { runSteps } from "../setup/steps";
import { WallSetup } from "../setup/wall-setup";
import { showConnectionStatus } from "../ui/connection-notice";
import { byId } from "../ui/dom";
import { showWall } from "../wall/wall";

const WALL_FPS = 15;

const token = ownerToken();
const api = new OwnerApi(token);
const connection = new Connection(() => ({ role: "operator", key: token }));

function mount(state: OwnerState): WallSetup {
  const setup = new WallSetup(api, state);
  const sheet = new Sheet(setup);
  const finder = new Finder(setup, sheet);
  const arrange = new ArrangeStep(setup);
  const sign = new SignStep(setup);
  showDisplays(setup, sheet);
  showOtherNodes(setup);
  showPower(setup);
  showSound(setup);
  mountCameraStep(byId("camera"), api);
  showDone(setup);
  runSteps((step) => {
    setup.resume();
    arrange.leave();
    if (step === "leds") finder.enter();
    if (step === "sign") sign.enter();
  });
  return setup;
}

let setup: WallSetup | undefined;
followState(connection, (state) => {
  if (setup) setup.take(state);
  else setup = mount(state);
});
connection.on("changed", (status) => isSignedOut(status) && signInForSetup());
signOutWithOtherTabs();
showWall(byId("wall"), connection, WALL_FPS);
showWall(byId("finished-wall"), connection, WALL_FPS);
showConnectionStatus(byId("notice"), connection);
if (token) connection.connect();
else signInForSetup();
