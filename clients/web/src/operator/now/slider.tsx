// The sliders for brightness and volume.

import { useState } from "preact/hooks";
import { useCommand } from "../../owner/command";
import { Scope } from "../../owner/form";
import { state } from "../../owner/store";
import { capitalised } from "../../owner/wording";
import { set } from "../settings";

/** A dragged slider is sent at most this often, since the server saves each change. */
const SEND_EVERY_MS = 150;

/** It shows the wall's level, except while it is being dragged or its last move is being saved. */
export function Slider({ name }: { name: "brightness" | "volume" }) {
  const command = useCommand();
  const [movedTo, setMovedTo] = useState<number>();
  const [isHeld, setHeld] = useState(false);
  if (movedTo !== undefined && !isHeld && !command.isPending.value) setMovedTo(undefined);
  const level = movedTo ?? Math.round(state().settings[name] * 100);
  const move = (to: number) => {
    setMovedTo(to);
    command.runLatest(() =>
      Promise.all([
        set({ [name]: to / 100 }),
        new Promise((resolve) => setTimeout(resolve, SEND_EVERY_MS)),
      ]),
    );
  };
  return (
    <Scope command={command}>
      <label for={name}>{capitalised(name)}</label>
      <input
        id={name}
        type="range"
        value={level}
        style={{ "--level": `${level}%` }}
        onInput={(event) => move(event.currentTarget.valueAsNumber)}
        onPointerDown={() => setHeld(true)}
        onPointerUp={() => setHeld(false)}
        onPointerCancel={() => setHeld(false)}
        onBlur={() => setHeld(false)}
      />
      <span>{level}%</span>
    </Scope>
  );
}
