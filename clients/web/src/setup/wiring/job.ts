import type { OutputTable } from "../../connection/nodes-messages";
import type { Sheet } from "../sheet";
import type { WallSetup } from "../wall-setup";

/** One display that is to be wired, and what to do with the keys that are found. */
export interface WiringJob {
  setup: WallSetup;
  sheet: Sheet;
  node: string;
  output: OutputTable;
  save(output: OutputTable): Promise<void>;
}
