// A button that opens the browser's file chooser.

import type { ComponentProps } from "preact";
import { useRef } from "preact/hooks";
import { useScope } from "./form";

type Props = Omit<ComponentProps<"button">, "onClick"> & {
  accept: string;
  multiple?: boolean;
  /** Opens a phone's rear camera in place of its files. */
  capture?: "environment";
  /** Runs as the command of the nearest Scope. */
  onFiles(files: [File, ...File[]]): unknown;
};

export function FileButton({ accept, multiple, capture, onFiles, ...button }: Props) {
  const command = useScope();
  const chooser = useRef<HTMLInputElement>(null);
  const take = (input: HTMLInputElement) => {
    const [first, ...rest] = input.files ?? [];
    input.value = ""; // or the same file could not be chosen twice
    if (first) command.runLatest(() => onFiles([first, ...rest]));
  };
  return (
    <>
      <button type="button" class="quiet" {...button} onClick={() => chooser.current?.click()} />
      <input
        ref={chooser}
        type="file"
        hidden
        {...{ accept, multiple, capture }}
        onChange={(event) => take(event.currentTarget)}
      />
    </>
  );
}
