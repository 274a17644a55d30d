// The set-up's step for the camera view: a photo, its corners, and the windows to avoid.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { loadImage } from "../../ar/photo";
import { mapQuad, type Quad } from "../../ar/tracking/homography";
import { isFacing } from "../../ar/tracking/quad";
import type { CameraPhoto } from "../../connection/camera-messages";
import { Mistake } from "../../connection/owner-api";
import { MAX_BYTES } from "../../connection/slides-messages";
import { type Command, useCommand } from "../../owner/command";
import { FileButton } from "../../owner/file-button";
import { Button, Scope } from "../../owner/form";
import { connectionStatus, send, state } from "../../owner/store";
import { checkPictureSize, PICTURE_TYPES } from "../../ui/picture-files";
import { Step } from "../step";
import { useUnsaved } from "../unsaved";
import type { Block } from "./blocks";
import { CornerEditor } from "./corner-editor";
import { Verdict } from "./verdict";
import { WindowPainter } from "./window-painter";

export function CameraStep() {
  const { photo, blocked } = state().camera;
  const image = useImage(photo && `ar/target.jpg?${photo.digest}`);
  return (
    <Step
      heading="The camera view"
      lead="This step is optional. It lets players see the game on a real wall, through their cameras."
    >
      <Photo />
      {photo && image && <Corners photo={photo} image={image} />}
      {(image || blocked.length > 0) && <Windows image={image} />}
      {image && (
        <a class="quiet" href="ar" target="_blank" rel="noopener">
          Try it through the camera
        </a>
      )}
    </Step>
  );
}

/** The picture at `url`, once it has loaded. If it fails to, it is tried again on reconnecting. */
function useImage(url: string | null): HTMLImageElement | undefined {
  const [image, setImage] = useState<HTMLImageElement>();
  const loaded = url && image?.src.endsWith(url) ? image : undefined;
  useLayoutEffect(() => {
    let isCurrent = true;
    if (url && !loaded) loadImage(url).then((fresh) => isCurrent && setImage(fresh), console.warn);
    return () => {
      isCurrent = false;
    };
  }, [url, connectionStatus.value.is]);
  return loaded;
}

interface PartProps {
  title: string;
  help: string;
  locked: string | undefined;
  command: Command;
  children: ComponentChildren;
}

/** The part of the step that sets one key, with its own lock and its own refusals. */
function Part({ title, help, locked, command, children }: PartProps) {
  return (
    <Scope as="section" class="camera-part" aria-label={title} command={command}>
      <h2>{title}</h2>
      <small>{help}</small>
      {locked && <p class="lock">{locked}</p>}
      {children}
    </Scope>
  );
}

function Photo() {
  const { photo, locked } = state().camera;
  const command = useCommand();
  const help = `Photograph the whole wall from straight in front. The file may be up to ${MAX_BYTES / 1e6} MB.`;
  return (
    <Part title="Photo" help={help} locked={locked["ar.target"]} command={command}>
      <fieldset class="camera-buttons" disabled={"ar.target" in locked}>
        <FileButton class="loud" accept={PICTURE_TYPES} capture="environment" onFiles={uploadPhoto}>
          Take one
        </FileButton>
        <FileButton accept={PICTURE_TYPES} onFiles={uploadPhoto}>
          Upload
        </FileButton>
        {photo && (
          <Button
            question="Remove the photo and its corners?"
            onTap={() => send("DELETE", "setup/camera/photo")}
          >
            Remove
          </Button>
        )}
      </fieldset>
    </Part>
  );
}

async function uploadPhoto([file]: [File, ...File[]]): Promise<void> {
  checkPictureSize(file);
  await send("PUT", "setup/camera/photo", file);
}

function Corners({ photo, image }: { photo: CameraPhoto; image: HTMLImageElement }) {
  const { corners: stored, locked } = state().camera;
  const command = useCommand();
  const [shown, move] = useUnsaved<Quad>(stored, command, async (shares) => {
    const { width, height } = photo;
    const corners = mapQuad(shares, ([x, y]) => [Math.round(x * width), Math.round(y * height)]);
    if (!isFacing(corners))
      throw new Mistake(
        "",
        "The corners would no longer outline a wall, so that one was put back.",
      );
    await send("PATCH", "settings", { ar: { corners } });
  });
  return (
    <Part
      title="Corners"
      help="Drag each ring onto a corner of the part to play on."
      locked={locked["ar.corners"]}
      command={command}
    >
      <CornerEditor
        image={image}
        corners={shown}
        isLocked={"ar.corners" in locked}
        onMoved={move}
      />
      <Verdict image={image} corners={stored} />
    </Part>
  );
}

/** Windows that were set with no photo cannot be painted, but they can be cleared. */
function Windows({ image }: { image: HTMLImageElement | undefined }) {
  const { corners, width, height, blocked: stored, locked } = state().camera;
  const isLocked = "wall.blocked" in locked;
  const command = useCommand();
  const save = (blocked: Block[]) => send("PATCH", "settings", { wall: { blocked } });
  const [blocked, paint] = useUnsaved(stored, command, save);
  const help = image
    ? "Drag over each window or door that games must avoid. Tap one to clear it."
    : `Games avoid ${blocked.length === 1 ? "one part" : `${blocked.length} parts`} of the wall.`;
  return (
    <Part
      title="Windows"
      help={`${help} A change starts the round again.`}
      locked={locked["wall.blocked"]}
      command={command}
    >
      {image && (
        <WindowPainter
          {...{ image, corners, width, height, blocked, isLocked }}
          onPainted={paint}
        />
      )}
      {blocked.length > 0 && !isLocked && (
        <button type="button" class="quiet" onClick={() => paint([])}>
          Clear all windows
        </button>
      )}
    </Part>
  );
}
