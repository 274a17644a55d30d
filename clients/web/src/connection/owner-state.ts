// The owner's state: the wall's own fields, and those that each feature adds.

import type { CameraState } from "./camera-messages";
import type { HomeAssistantState } from "./home-assistant-messages";
import type { LiveInputState } from "./live-input-messages";
import type { ModerationState } from "./moderation-messages";
import type { NodesState } from "./nodes-messages";
import type { OptionsState } from "./options-messages";
import type { Status } from "./owner-messages";
import type { ReplaysState } from "./replays-messages";
import type { ScoresState } from "./scores-messages";
import type { SlidesState } from "./slides-messages";

export type OwnerState = Status &
  CameraState &
  HomeAssistantState &
  LiveInputState &
  ModerationState &
  NodesState &
  OptionsState &
  ReplaysState &
  ScoresState &
  SlidesState;

/** The first `status` on a connection has every field, and later ones have those that changed. */
export function followState(
  connection: { on(event: "status", listener: (changes: Partial<OwnerState>) => void): unknown },
  listener: (state: OwnerState) => void,
  known?: OwnerState,
): void {
  let state = known;
  connection.on("status", (changes) => {
    state = { ...state, ...changes } as OwnerState;
    listener(state);
  });
}
