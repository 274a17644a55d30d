// The opening hours, and the zone that they are in.

import { useMemo, useRef } from "preact/hooks";
import { Mistake } from "../../connection/owner-api";
import { type Choice, Input, Problem, Select, useDraft, useField } from "../../owner/form";
import { state } from "../../owner/store";
import { capitalised } from "../../owner/wording";
import { DraftForm, set } from "../settings";
import { opening, wallTime } from "../wall-time";
import { DAYS, forFields, type Opening } from "./opening";

const EVENING = forFields({ open: "18:00", close: "02:00" });

export function Hours() {
  const { hours, timezone, opens, locked } = state();
  const stored = { lines: hours.map(forFields), zone: timezone ?? "" };
  const draft = useDraft(stored);
  const { lines, zone } = draft.value;
  const zones = useMemo(() => zoneChoices(zone), [zone]);
  const adder = useRef<HTMLButtonElement>(null);

  const add = () => {
    // A new Pi is on London time, so the first hours take this phone's time zone.
    const hasNoZone = !lines.length && !zone && !locked.timezone;
    const phonesZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
    draft.set({ lines: [...lines, EVENING], zone: hasNoZone ? phonesZone : zone });
  };
  const replace = (index: number, ...by: Opening[]) => {
    draft.set({ zone, lines: lines.flatMap((line, at) => (at === index ? by : line)) });
    if (!by.length) adder.current?.focus();
  };
  const save = () => {
    // To the server, no days would mean all of them.
    const dayless = lines.findIndex(({ days }) => !days.length);
    if (dayless >= 0) throw new Mistake(`hours[${dayless}].days`, "Choose at least one day.");
    return set(
      {
        ...(!locked.hours && { hours: lines }),
        ...(!locked.timezone && { timezone: zone || null }),
      },
      { hours, timezone },
    );
  };

  const open = hours.length ? "Open now" : "Always open";
  return (
    <DraftForm id="hours" class="card" noun="hours" draft={draft} stored={stored} save={save}>
      <h2>
        Opening hours<small id="open-now">{opens ? `Opens ${opening(opens)}` : open}</small>
      </h2>
      <fieldset
        id="hours-fields"
        class="stack"
        aria-label="Opening hours"
        disabled={Boolean(locked.hours)}
      >
        <ul id="hours-rows" class="rows">
          {lines.map((line, index) => (
            <Line
              key={index}
              name={`hours[${index}]`}
              line={line}
              replace={(...by) => replace(index, ...by)}
            />
          ))}
        </ul>
        <button ref={adder} class="quiet" type="button" onClick={add}>
          Add hours
        </button>
      </fieldset>
      {locked.hours && <p class="lock">{locked.hours}</p>}
      <Select
        name="timezone"
        label="Time zone"
        locked={locked.timezone}
        value={zone}
        choices={zones}
        onValue={(chosen) => draft.set({ lines, zone: chosen })}
      />
      <small>By the wall’s clock it is {wallTime(state())}.</small>
    </DraftForm>
  );
}

function Line({
  name,
  line,
  replace,
}: {
  name: string;
  line: Opening;
  replace(...by: Opening[]): void;
}) {
  const reason = useField(`${name}.days`);
  const toggle = (day: string) =>
    replace({ ...line, days: DAYS.filter((each) => line.days.includes(each) !== (each === day)) });
  return (
    <li class="line">
      <fieldset class="days" aria-label="Days on which it opens">
        {DAYS.map((day) => (
          <label key={day}>
            <input type="checkbox" checked={line.days.includes(day)} onChange={() => toggle(day)} />
            {capitalised(day)}
          </label>
        ))}
      </fieldset>
      <Problem reason={reason} />
      <Input
        name={`${name}.open`}
        label="Opens"
        type="time"
        required
        value={line.open}
        onValue={(open) => replace({ ...line, open })}
      />
      <Input
        name={`${name}.close`}
        label="Closes"
        type="time"
        required
        value={line.close}
        onValue={(close) => replace({ ...line, close })}
      />
      <button class="quiet" type="button" onClick={() => replace()}>
        Drop
      </button>
    </li>
  );
}

/** A zone has several names and the browser lists only one, so `chosen` is added. */
function zoneChoices(chosen: string): Choice[] {
  const zones = new Set(["", "UTC", ...Intl.supportedValuesOf("timeZone"), chosen]);
  return [...zones].map((zone) => [zone, zone.replaceAll("_", " ") || "The server’s own"]);
}
