// Shows a drag's result at once, before the server has saved it.

import { useRef, useState } from "preact/hooks";
import type { Command } from "../owner/command";

/**
 * Gives the value to draw, and a function that changes it. Changes that come while one is being
 * saved are shown too, and only the last is sent. After that, or a refusal, `stored` shows again.
 */
export function useUnsaved<Value>(
  stored: Value,
  command: Command,
  save: (value: Value) => Promise<unknown>,
): [Value, (value: Value) => void] {
  const [shown, setShown] = useState<Value>();
  const next = useRef<Value | undefined>(undefined);
  const sendAll = async () => {
    try {
      while (next.current !== undefined) {
        const value = next.current;
        next.current = undefined;
        await save(value);
      }
    } finally {
      next.current = undefined;
      setShown(undefined);
    }
  };
  const change = (value: Value) => {
    next.current = value;
    setShown(value);
    command.run(sendAll);
  };
  return [shown ?? stored, change];
}
