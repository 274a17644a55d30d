// The sign to print. The Wi-Fi's code holds its password, so only the operator's browser gets it.

import type { PhotoDescription } from "../ar/photo";
import { Connection } from "../connection/connection";
import { followState } from "../connection/owner-state";
import { isSignedOut, ownerToken, signOutWithOtherTabs } from "../owner/token";
import { unreachable } from "../owner/unreachable";
import { shortAddress } from "../ui/captions";
import { showConnectionStatus } from "../ui/connection-notice";
import { byId, make, write } from "../ui/dom";

const WORD = [
  "####..#......###..#...#",
  "#...#.#.....#...#.#...#",
  "#...#.#.....#...#..#.#.",
  "####..#.....#####...#..",
  "#.....#.....#...#...#..",
  "#.....#.....#...#...#..",
  "#.....#####.#...#...#..",
];

let token = ownerToken();
const connection = new Connection(() =>
  token ? { role: "operator", key: token } : { role: "watcher" },
);

function drawWord(svg: Element): void {
  svg.setAttribute("viewBox", `-0.5 -0.5 ${WORD[0]?.length} ${WORD.length}`);
  for (const [y, row] of WORD.entries()) {
    for (const [x, mark] of [...row].entries()) {
      const led = document.createElementNS(svg.namespaceURI, "circle");
      const shape = { cx: x, cy: y, r: mark === "#" ? 0.46 : 0.06 };
      for (const [name, value] of Object.entries(shape)) led.setAttribute(name, `${value}`);
      svg.append(led);
    }
  }
}

function finish(hint: string): void {
  write(byId("hint"), hint);
  byId("sheet").hidden = false;
  connection.stop();
}

/** Only a wall with a photo has somewhere to point a camera. */
async function offerCamera(joinUrl: string): Promise<void> {
  const { image }: PhotoDescription = await (await fetch("ar/target.json")).json();
  if (!image) return;
  write(byId("camera-address"), shortAddress(joinUrl.replace(/\/play$/, "/ar")));
  byId("camera-qr").setAttribute("src", "ar/qr.svg");
  byId("camera").hidden = false;
}

connection.on("hello", ({ join_url }) => {
  offerCamera(join_url);
  write(byId("address"), shortAddress(join_url));
  byId("qr").setAttribute("src", "qr.svg");
  write(byId("warning"), unreachable(join_url));
  if (!token) finish("To add the Wi-Fi, sign in at /operator and choose “Print a sign” there.");
});
followState(connection, ({ wifi, wifi_password, wifi_qr }) => {
  if (!wifi || !wifi_qr)
    return finish(
      "The sign has no Wi-Fi code. To add one, enter the Wi-Fi in the set-up’s step “Sign”.",
    );
  write(byId("wifi"), wifi);
  const password = wifi_password
    ? ["Password: ", make("code", "", wifi_password)]
    : ["No password"];
  byId("password").replaceChildren(...password);
  byId("wifi-qr").setAttribute("src", wifi_qr);
  byId("wifi-step").hidden = false;
  finish("Anyone who sees this sign can join the Wi-Fi.");
});
showConnectionStatus(byId("notice"), connection);
connection.on("changed", (status) => {
  if (!isSignedOut(status)) return;
  token = "";
  connection.connect();
});
byId("print").addEventListener("click", () => window.print());

signOutWithOtherTabs();
drawWord(byId("dots"));
connection.connect();
