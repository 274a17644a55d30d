// The owner's HTTP API.

import type { Refused } from "./protocol";

/** Longer than a search takes, or a node to start. */
const TIMEOUT_MS = 30_000;
/** A photo or a wiring file may have a poor link to cross. */
const UPLOAD_TIMEOUT_MS = 180_000;
/** A backup holds every replay, and a GIF has first to be made. */
const DOWNLOAD_TIMEOUT_MS = 1_800_000;

type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

/** Why a request changed nothing. `code` is "no_answer" if the server did not answer. */
export class Mistake extends Error implements Refused {
  constructor(
    readonly field: string,
    readonly reason: string,
    readonly code = "invalid",
  ) {
    super(reason);
  }
}

/** Makes requests with a browser's token. Each gives the answer, or throws a Mistake. */
export class OwnerApi {
  constructor(private readonly token: string) {}

  /** `path` is what follows /api/. A Blob is sent as it is, and any other body as JSON. */
  async call<Answer = object>(method: Method, path: string, body?: object): Promise<Answer> {
    const timeoutMs = body instanceof Blob ? UPLOAD_TIMEOUT_MS : TIMEOUT_MS;
    return JSON.parse(await (await this.request(method, path, timeoutMs, body)).text());
  }

  /** Fetches an answer that is not JSON. The file is named by the server, or after the path. */
  file(path: string): Promise<File> {
    return this.request("GET", path, DOWNLOAD_TIMEOUT_MS);
  }

  private async request(
    method: Method,
    path: string,
    timeoutMs: number,
    body?: object,
  ): Promise<File> {
    const isFile = body instanceof Blob;
    let response: Response;
    let answer: Blob;
    try {
      response = await fetch(`api/${path}`, {
        method,
        headers: {
          Authorization: `Bearer ${this.token}`,
          "Content-Type": isFile ? "application/octet-stream" : "application/json",
        },
        body: isFile ? body : JSON.stringify(body),
        signal: AbortSignal.timeout(timeoutMs),
      });
      answer = await response.blob();
    } catch {
      throw new Mistake("", "The wall’s server does not answer. Check the Wi-Fi.", "no_answer");
    }
    const given = response.headers.get("Content-Disposition")?.match(/filename="(.+)"/)?.[1];
    const name = given ?? path.slice(path.lastIndexOf("/") + 1);
    if (response.ok) return new File([answer], name, { type: answer.type });
    const { field, reason, code } = refused(await answer.text(), response.status);
    throw new Mistake(field, reason, code);
  }
}

/** `path` with a query of `keys`, leaving out those that are empty or undefined. */
export function withQuery(path: string, keys: object): string {
  const given = Object.entries(keys).filter(([, value]) => (value ?? "") !== "");
  return `${path}?${new URLSearchParams(given)}`;
}

/** Reads an error's body. It may come from a proxy, and then it is not in our format. */
function refused(text: string, status: number): Refused {
  try {
    const { field, reason, code } = JSON.parse(text);
    if ([field, reason, code].every((part) => typeof part === "string"))
      return { field, reason, code };
  } catch {}
  return {
    field: "",
    reason: `The server answered with error ${status}.`,
    code: status === 413 ? "too_large" : "unavailable",
  };
}
