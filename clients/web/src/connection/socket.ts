// Opens one Socket.IO socket. This is the only file that uses a private name of engine.io-client:
// package.json pins that package's version, and socket.test.ts fails if the name goes.

import { io, type Socket } from "socket.io-client";
import * as parser from "socket.io-msgpack-parser";
import { type Auth, VERSION } from "./protocol";

export type Credentials = Omit<Auth, "v" | "changes">;

/** The socket never reconnects by itself. */
export function openSocket(credentials: Credentials): Socket {
  const socket = io({
    auth: { v: VERSION, changes: true, ...credentials },
    path: new URL("socket.io", location.href).pathname,
    transports: ["websocket"],
    parser,
    forceNew: true,
    reconnection: false,
  });
  // Engine.IO times its pings by the date, so it would disconnect when the phone's clock is set.
  socket.io.engine._hasPingExpired = () => false;
  return socket;
}
