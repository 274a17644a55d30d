// The fields that slides and the logo are added and edited with.

import { useState } from "preact/hooks";
import { Mistake } from "../../connection/owner-api";
import { type Ink, MAX_MESSAGE_CHARS } from "../../connection/slides-messages";
import { FileButton } from "../../owner/file-button";
import { checkPictureSize, PICTURE_TYPES } from "../../ui/picture-files";

/** The attributes of a text area for a slide's words. */
export const WORDS = {
  rows: 2,
  maxLength: MAX_MESSAGE_CHARS,
  required: true,
  dir: "auto",
} as const;

export function toHex(color: Ink): string {
  return `#${color.map((level) => level.toString(16).padStart(2, "0")).join("")}`;
}

export function fromHex(hex: string): Ink {
  const level = (at: number) => Number.parseInt(hex.slice(at, at + 2), 16);
  return [level(1), level(3), level(5)];
}

/** A button that asks for pictures, and sends each. One that is refused does not stop the rest. */
export function PictureButton(props: {
  children: string;
  multiple?: boolean;
  send: (file: File) => Promise<unknown>;
}) {
  const [progress, setProgress] = useState("");
  const sendAll = async (files: File[]) => {
    const reasons: string[] = [];
    for (const [index, file] of files.entries()) {
      setProgress(files.length > 1 ? `Sending ${index + 1}/${files.length}` : "Sending…");
      try {
        checkPictureSize(file);
        await props.send(file);
      } catch (error) {
        if (!(error instanceof Mistake)) throw error;
        reasons.push(`“${file.name}”: ${error.reason}`);
      }
    }
    setProgress("");
    if (reasons.length) throw new Mistake("", reasons.join("\n"));
  };
  return (
    <FileButton
      aria-live="polite"
      accept={PICTURE_TYPES}
      multiple={props.multiple}
      onFiles={sendAll}
    >
      {progress || props.children}
    </FileButton>
  );
}
