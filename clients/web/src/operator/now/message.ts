// A message on the wall: once, or between rounds until it is stopped.

import { byId, write } from "../../ui/dom";
import { onSubmit, onTap } from "../../ui/widgets";
import type { OperatedWall } from "../operated-wall";

export function showMessage(wall: OperatedWall): void {
  const field = byId("new-message") as HTMLInputElement;
  onSubmit(byId("announce"), async ({ submitter }) => {
    const message_once = submitter !== byId("message-between");
    await wall.set({ message: field.value.trim(), message_once });
    field.value = "";
  });
  /** The message that returns after the one that is scrolling once. */
  const waiting = () => (wall.status.settings.message_once ? wall.status.standing_message : "");
  onTap(byId("stop-message"), () => wall.set({ message: waiting(), message_once: false }));
  wall.watch(() => {
    const { message, message_once } = wall.status.settings;
    const lacking = [...wall.status.unwritable].join(" ");
    byId("scrolling").hidden = !message;
    write(byId("message"), message);
    write(byId("message-when"), message_once ? "Scrolling once" : "Scrolling between rounds");
    byId("standing-message").hidden = !waiting();
    write(byId("standing-message"), `Afterwards, between rounds: ${waiting()}`);
    write(byId("unwritable"), lacking && `This wall cannot show ${lacking}, and writes ? instead.`);
  });
}
