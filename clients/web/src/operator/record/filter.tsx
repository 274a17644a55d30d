// A list that narrows what the record shows.

import type { Choice } from "../../owner/form";

export function Filter(props: {
  label: string;
  choices: Choice[];
  value: string;
  onValue(value: string): void;
}) {
  return (
    <select
      class="field"
      aria-label={props.label}
      value={props.value}
      onChange={(event) => props.onValue(event.currentTarget.value)}
    >
      {props.choices.map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}
