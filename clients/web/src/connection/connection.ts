// A page's connection to the server.

import type { Socket } from "socket.io-client";
import type { Answer, FromServer, ToServer } from "./events";
import { Held, type Picture } from "./held";
import { CHECK_EVERY_MS, Liveness } from "./liveness";
import type { Change } from "./protocol";
import { type Credentials, openSocket } from "./socket";

/** The wait before trying again is spread over this range, so a crowd does not reconnect at once. */
const RETRY_MIN_MS = 300;
const RETRY_MAX_MS = 1300;
/** A server that refused, as a full one does, is asked again this many times more slowly. */
const REFUSED_BACKOFF = 8;

export type ConnectionStatus =
  | { is: "connecting" | "live" | "lost" | "replaced" }
  | { is: "refused"; reason: string; code: string };

interface Events extends FromServer {
  /** A new connection, before its first message. */
  opened: undefined;
  /** The connection's own status has changed. */
  changed: ConnectionStatus;
}

/**
 * Owns the page's socket and its status. It passes the server's messages to listeners, notices a
 * dead socket and opens another, and never buffers what the page sends.
 */
export class Connection {
  status: ConnectionStatus = { is: "connecting" };
  private socket: Socket | undefined;
  private retry: number | undefined;
  private isWanted = false;
  private readonly liveness = new Liveness();
  private readonly listeners = new Map<string, ((message: never) => void)[]>();

  constructor(private readonly credentials: () => Credentials) {
    this.on("hello", (hello) => {
      this.liveness.tickMs = hello.tick_ms;
    });
    setInterval(() => this.check(), CHECK_EVERY_MS);
    // Phones drop sockets in the background, so reconnect as soon as the page is back.
    const retryNow = () => {
      if (!document.hidden && !this.socket && this.isWanted) this.connect();
    };
    document.addEventListener("visibilitychange", retryNow);
    window.addEventListener("online", retryNow);
  }

  on<E extends keyof Events>(event: E, listener: (message: Events[E]) => void): void {
    this.listeners.set(event, [...(this.listeners.get(event) ?? []), listener]);
  }

  /** Returns false, and drops the message, if the connection is not live. */
  send<E extends keyof ToServer>(
    event: E,
    message: ToServer[E],
    onAnswer?: (answer: Answer) => void,
  ): boolean {
    if (this.status.is !== "live" || !this.socket?.connected) return false;
    this.socket.emit(event, message, ...(onAnswer ? [onAnswer] : []));
    return true;
  }

  /** Each attempt gets a new socket, so nothing that an old one had buffered is ever sent. */
  connect(): void {
    this.close();
    this.isWanted = true;
    this.liveness.heard();
    const socket = openSocket(this.credentials());
    this.socket = socket;
    socket.on("connect", () => this.notify("opened", undefined));
    socket.on("disconnect", () => this.fail({ is: "lost" }));
    socket.on("connect_error", ({ message, data }: Error & { data?: { code?: string } }) => {
      const refused = { is: "refused", reason: message, code: data?.code ?? "" } as const;
      // A socket stays active when the network failed it, but not when the server refused it.
      this.fail(socket.active ? { is: "lost" } : refused);
    });
    const held = new Held();
    socket.onAny((event, message) => {
      if (event === "replaced") {
        this.stop();
        this.setStatus({ is: "replaced" });
        return;
      }
      this.liveness.heard();
      if (this.status.is !== "live") this.setStatus({ is: "live" });
      if (event === "change") this.takeChange(held, message);
      else if (event === "state") this.notify("state", held.takeState(message));
      else if (event === "show") this.notify("show", held.takeShow(message));
      else if (event === "you") this.notify("you", held.takeYou(message));
      else this.notify(event, message);
    });
  }

  /** Disconnects, and does not retry until `connect`. */
  stop(): void {
    this.isWanted = false;
    this.close();
  }

  /** After a change that does not fit, only a new connection gives a picture that is right. */
  private takeChange(held: Held, change: Change): void {
    let picture: Picture;
    try {
      picture = held.takeChange(change);
    } catch {
      this.fail({ is: "lost" });
      return;
    }
    this.notify("state", picture);
  }

  private check(): void {
    if (!this.socket) return;
    const health = this.liveness.check();
    // The silence was already a long wait, so retry at once.
    if (health === "dead") this.fail({ is: "lost" }, 0);
    if (health === "quiet" && this.status.is === "live") this.setStatus({ is: "lost" });
  }

  private fail(
    status: ConnectionStatus,
    backoff = status.is === "refused" ? REFUSED_BACKOFF : 1,
  ): void {
    this.close();
    const delay = RETRY_MIN_MS + Math.random() * (RETRY_MAX_MS - RETRY_MIN_MS);
    this.retry = window.setTimeout(() => this.connect(), delay * backoff);
    this.setStatus(status);
  }

  private close(): void {
    clearTimeout(this.retry);
    this.socket?.off().offAny().disconnect();
    this.socket = undefined;
  }

  private setStatus(status: ConnectionStatus): void {
    this.status = status;
    this.notify("changed", status);
  }

  private notify<E extends keyof Events>(event: E, message: Events[E]): void {
    for (const listener of this.listeners.get(event) ?? []) listener(message as never);
  }
}
