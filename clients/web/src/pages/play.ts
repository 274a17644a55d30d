// The phone's page: one tap joins, and the game's controls fill the screen.

import { Connection } from "../connection/connection";
import { keepNameFitted } from "../player/fit-name";
import { PlayerScreen, playerCredentials } from "../player/player-screen";
import { showConnectionStatus } from "../ui/connection-notice";
import { byId } from "../ui/dom";
import { showWall } from "../wall/wall";

/** Enough for a glance, and it spares the Wi-Fi for input. */
const WALL_FPS = 20;

const connection = new Connection(playerCredentials);
const scheduler = showWall(byId("wall"), connection, WALL_FPS);
new PlayerScreen(connection, (work) => scheduler.defer("show", work));
connection.on("you", ({ side }) => {
  const { dataset } = byId("wall");
  if (dataset.side !== side) dataset.side = side;
});

keepNameFitted(byId("name"), byId("name-room"));
showConnectionStatus(byId("notice"), connection);
connection.connect();
