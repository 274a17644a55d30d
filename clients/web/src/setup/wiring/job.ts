// What the wiring quiz and the upload of a wiring file are both given.

import type { OutputTable } from "../../connection/nodes-messages";

/** One display that is to be wired, and what to do with the keys that are found. */
export interface WiringJob {
  node: string;
  output: OutputTable;
  save(output: OutputTable): Promise<void>;
}
