// The camera view: the game lies on a real wall, and the controls lie over the picture.

import { moveToHttps, redeemTicket } from "../ar/crossing";
import { showTimings } from "../ar/debug";
import { Overlay } from "../ar/overlay";
import { Pacer } from "../ar/pacer";
import { type PhotoDescription, PhotoFetcher } from "../ar/photo";
import { Scene } from "../ar/scene";
import { Connection } from "../connection/connection";
import type { Picture } from "../connection/held";
import { PlayerScreen, playerCredentials } from "../player/player-screen";
import { browserClock } from "../ui/clock";
import { showConnectionStatus } from "../ui/connection-notice";
import { byId, write } from "../ui/dom";
import { say } from "../ui/words";

/** As often as the camera's picture changes, which leaves gaps wide enough to grab a frame in. */
const WALL_FPS = 30;

const connection = new Connection(playerCredentials);
const overlay = new Overlay(byId("overlay"));
const pacer = new Pacer<Picture>((state) => overlay.draw(state), browserClock);
const scene = new Scene(overlay, pacer);
const photos = new PhotoFetcher(offerHttps, (news) => scene.usePhoto(news));

function offerHttps({ secure_url: secureUrl }: PhotoDescription): void {
  byId("cross").setAttribute("href", (secureUrl ?? "ar") + location.search);
  byId("cross").hidden = !secureUrl;
  write(
    byId("cross-help"),
    secureUrl
      ? say("If your browser warns of the wall’s own certificate, choose to go on.")
      : say("This wall has no HTTPS address, but you can still play here."),
  );
}

connection.on("hello", ({ width, height, tick_ms }) => {
  pacer.discard();
  overlay.resize(width, height);
  scene.resize({ width, height });
  pacer.scheduler.periodMs = Math.max(tick_ms, 1000 / WALL_FPS);
  connection.send("watch", { fps: WALL_FPS });
  // The server greets everyone again when the photo changes, and may have restarted with another.
  photos.refresh();
});
connection.on("show", ({ phase }) => document.body.classList.toggle("playing", phase === "play"));
connection.on("state", (state) => pacer.present(state));

byId("cross").addEventListener("click", (event) => {
  event.preventDefault();
  moveToHttps((byId("cross") as HTMLAnchorElement).href);
});
// Space and Enter belong to the game, not to the button that was just pressed.
window.addEventListener(
  "click",
  ({ target }) => target instanceof HTMLButtonElement && target.blur(),
);

const debug = new URLSearchParams(location.search).get("debug");
if (debug !== null) showTimings(byId("debug"), pacer, debug === "naive");
showConnectionStatus(byId("notice"), connection);
// This comes before connecting, since it may bring the visitor's token and name.
redeemTicket().then(() => {
  const player = new PlayerScreen(connection, (work) => pacer.defer("show", work));
  // A still wall may be a small part of the screen, so a tap beside it joins too.
  document.body.addEventListener("click", (event) => {
    if (event.target instanceof Element && event.target.closest("a, button, label, dialog")) return;
    if (!scene.tap(event)) player.join();
  });
  connection.connect();
});
