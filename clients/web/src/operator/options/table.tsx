// One of a game's tables: uploading another, and seeing what was read from it.

import { useRef, useState } from "preact/hooks";
import type { OptionStatus, TableContent } from "../../connection/options-messages";
import { useCommand } from "../../owner/command";
import { Button, Scope } from "../../owner/form";
import { api, send } from "../../owner/store";
import { useAnswer } from "../answer";

const FIRST_ROWS = 5;
const MORE_ROWS = 100;

export interface OptionProps {
  /** Of the game's options, after /api/. */
  path: string;
  option: OptionStatus;
}

export function TableOption({ path, option }: OptionProps) {
  const { info, value: count, is_set, revision } = option;
  const tablePath = `${path}/${encodeURIComponent(option.key)}`;
  const command = useCommand();
  const picker = useRef<HTMLInputElement>(null);
  const [isOpen, setOpen] = useState(false);
  const upload = async (input: HTMLInputElement) => {
    const [file] = input.files ?? [];
    input.value = ""; // so that the same file can be chosen again, once it is mended
    if (file && (await command.run(() => send("PUT", tablePath, file)))) setOpen(true);
  };
  return (
    <Scope class="stack" command={command}>
      <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>
          {info.label}
          <small>
            {count === 1 ? "1 row" : `${count?.toLocaleString("en")} rows`},{" "}
            {is_set ? "from your file" : "the game’s own"}
          </small>
        </summary>
        {isOpen && <Rows key={revision} path={tablePath} />}
      </details>
      <small>
        An xlsx or CSV file. Its header names the columns: {info.columns.join(", ")}
        {info.optional.length > 0 && `, and any of ${info.optional.join(", ")}`}.
      </small>
      <input
        ref={picker}
        type="file"
        hidden
        accept=".xlsx,.xls,.ods,.csv,.tsv,.txt"
        onChange={(event) => upload(event.currentTarget)}
      />
      <div class="actions">
        <button
          type="button"
          class="quiet"
          disabled={command.isPending.value}
          onClick={() => picker.current?.click()}
        >
          {command.isPending.value ? "Reading…" : "Upload a file"}
        </button>
        {is_set && (
          <Button
            question={`Remove your table from “${info.label}”, and go back to the game’s own?`}
            onTap={() => send("DELETE", tablePath)}
          >
            Remove mine
          </Button>
        )}
      </div>
    </Scope>
  );
}

function Rows({ path }: { path: string }) {
  const { value: table, failure } = useAnswer(() => api().call<TableContent>("GET", path), []);
  const [shown, setShown] = useState(FIRST_ROWS);
  if (!table) return <>{failure}</>;
  return (
    <div class="stack">
      <ol class="table-rows">
        {table.rows.slice(0, shown).map((row, index) => (
          <li key={index}>
            {table.columns
              .filter((column) => row[column])
              .map((column) => (
                <p key={column}>
                  <small>{column}</small> <span dir="auto">{row[column]}</span>
                </p>
              ))}
          </li>
        ))}
      </ol>
      {shown < table.rows.length && (
        <button type="button" class="quiet" onClick={() => setShown(shown + MORE_ROWS)}>
          Show more
        </button>
      )}
    </div>
  );
}
