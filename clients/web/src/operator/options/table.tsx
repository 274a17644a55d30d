// One of a game's tables: the owner uploads a file for it, and sees what was read.

import { useState } from "preact/hooks";
import type { OptionStatus, TableContent } from "../../connection/options-messages";
import { useCommand } from "../../owner/command";
import { FileButton } from "../../owner/file-button";
import { Button, Scope } from "../../owner/form";
import { api, send } from "../../owner/store";
import { useAnswer } from "../answer";

const FIRST_ROWS = 5;
const MORE_ROWS = 100;

export interface OptionProps {
  /** The path of the game's options, after /api/. */
  path: string;
  option: OptionStatus;
}

export function TableOption({ path, option }: OptionProps) {
  const { info, value: count, is_set, revision } = option;
  const tablePath = `${path}/${encodeURIComponent(option.key)}`;
  const command = useCommand();
  const [isOpen, setOpen] = useState(false);
  const upload = async (file: File) => {
    await send("PUT", tablePath, file);
    setOpen(true);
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
        Upload an xlsx or CSV file whose first row names these columns: {info.columns.join(", ")}
        {info.optional.length > 0 && `, and any of ${info.optional.join(", ")}`}.
      </small>
      <div class="actions">
        <FileButton
          accept=".xlsx,.xls,.ods,.csv,.tsv,.txt"
          disabled={command.isPending.value}
          onFiles={([file]) => upload(file)}
        >
          {command.isPending.value ? "Reading…" : "Upload a file"}
        </FileButton>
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
