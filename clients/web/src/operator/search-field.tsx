// A field to look for a name with.

export function SearchField(props: { label: string; value: string; onValue(value: string): void }) {
  return (
    <input
      class="field"
      type="search"
      placeholder={props.label}
      aria-label={props.label}
      maxLength={200}
      autocomplete="off"
      autocapitalize="none"
      spellcheck={false}
      value={props.value}
      onInput={(event) => props.onValue(event.currentTarget.value)}
    />
  );
}
