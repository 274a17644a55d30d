// The event's name and logo, above the game's title.

import type { Show } from "../connection/protocol";
import { byId, write } from "../ui/dom";

export function showEvent({ event_name, logo }: Show): void {
  const [image, source] = [byId("logo"), `logo.png?${logo}`];
  if (logo && image.getAttribute("src") !== source) image.setAttribute("src", source);
  image.hidden = !logo;
  write(byId("event-name"), event_name);
  byId("event").hidden = !(event_name || logo);
}
