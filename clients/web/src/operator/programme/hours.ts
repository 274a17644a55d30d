// The opening hours, and the zone that they are in.

import { Refusal } from "../../connection/owner-api";
import type { OpenHours } from "../../connection/owner-messages";
import { byId, make, write } from "../../ui/dom";
import { capitalised, input, labelled, lock } from "../../ui/widgets";
import type { OperatedWall, Settings } from "../operated-wall";
import { opening, wallTime } from "../wall-time";
import { Draft } from "./draft";
import { DAYS, forFields, type Opening } from "./opening";

type Hours = Pick<Settings, "hours" | "timezone">;

const EVENING = { open: "18:00", close: "02:00" };

/** Owns the form's lines, one for each opening. */
export class HoursForm {
  private readonly lines = new Map<HTMLElement, () => Opening>();
  private readonly zone = byId("timezone") as HTMLSelectElement;

  constructor(private readonly wall: OperatedWall) {
    const zones = new Set(["UTC", ...Intl.supportedValuesOf("timeZone")]);
    this.zone.append(new Option("The server’s own", ""), ...[...zones].map(zoneOption));
    byId("add-hours").addEventListener("click", () => {
      // A Pi that nobody has told is on London time.
      if (this.lines.size === 0 && !this.zone.value && !this.zone.disabled)
        this.choose(Intl.DateTimeFormat().resolvedOptions().timeZone);
      this.add(EVENING).querySelector("input")?.focus();
    });
    const draft = new Draft<Hours>(byId("hours"), byId("hours-changed"), {
      draw: (hours) => this.draw(hours),
      read: () => ({
        hours: [...this.lines.values()].map((read) => read()),
        timezone: this.zone.value || null,
      }),
      save: (hours) => this.save(hours),
    });
    wall.watch(() => {
      const { hours, timezone, opens, locked } = wall.status;
      draft.follow({ hours, timezone });
      lock(byId("hours-fields") as HTMLFieldSetElement, locked.hours);
      lock(this.zone, locked.timezone);
      const open = hours.length ? "Open now" : "Always open";
      write(byId("open-now"), opens ? `Opens ${opening(opens)}` : open);
      write(byId("wall-time"), `By the wall’s clock it is ${wallTime(wall.status)}.`);
    });
  }

  private draw({ hours, timezone }: Hours): void {
    this.lines.clear();
    byId("hours-rows").replaceChildren();
    for (const each of hours) this.add(each);
    this.choose(timezone ?? "");
  }

  private save({ hours, timezone }: Hours): Promise<void> {
    for (const [index, line] of [...this.lines.keys()].entries()) {
      for (const field of line.querySelectorAll<HTMLInputElement>("[name]"))
        field.name = field.name.replace(/^(.*\.)?/, `hours[${index}].`);
    }
    // To the server, no days would mean all of them.
    const dayless = hours.findIndex(({ days }) => days?.length === 0);
    if (dayless >= 0) throw new Refusal(`hours[${dayless}].days`, "Choose at least one day.");
    const { locked } = this.wall.status;
    return this.wall.set({
      ...(!locked.hours && { hours }),
      ...(!locked.timezone && { timezone }),
    });
  }

  /** A zone has several names, and the browser lists only one. */
  private choose(zone: string): void {
    if (![...this.zone.options].some(({ value }) => value === zone))
      this.zone.append(zoneOption(zone));
    this.zone.value = zone;
  }

  private add(hours: OpenHours): HTMLElement {
    const given = forFields(hours);
    const boxes = DAYS.map((day) =>
      Object.assign(make("input", ""), { type: "checkbox", checked: given.days.includes(day) }),
    );
    const chips = boxes.map((box, index) => make("label", "", box, capitalised(DAYS[index] ?? "")));
    const days = Object.assign(make("fieldset", "days", ...chips), { name: "days" });
    days.setAttribute("aria-label", "Days on which it opens");
    const open = input("open", { type: "time", value: given.open, required: true });
    const close = input("close", { type: "time", value: given.close, required: true });
    const drop = Object.assign(make("button", "quiet", "Drop"), { type: "button" });
    const line = make("li", "line", days, labelled("Opens", open), labelled("Closes", close), drop);
    drop.addEventListener("click", () => {
      this.lines.delete(line);
      line.remove();
      byId("add-hours").focus();
    });
    this.lines.set(line, () => ({
      days: DAYS.filter((_, index) => boxes[index]?.checked),
      open: open.value,
      close: close.value,
    }));
    byId("hours-rows").append(line);
    return line;
  }
}

function zoneOption(zone: string): HTMLOptionElement {
  return new Option(zone.replaceAll("_", " "), zone);
}
