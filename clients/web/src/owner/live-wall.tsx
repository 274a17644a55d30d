// The wall as it is now, in glowing LEDs.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { Picture } from "../connection/held";
import { WallView } from "../wall/wall";
import { connection, hello } from "./store";

const FPS = 15;

const views = new Set<WallView>();
let latest: Picture | undefined;

connection.on("hello", () => {
  latest = undefined;
  connection.send("watch", { fps: FPS });
});
connection.on("state", (state) => {
  latest = state;
  for (const view of views) view.draw(state);
});

/** It is as large as fits in its element, which the page's styles must give a size. */
export function LiveWall({ id }: { id?: string }) {
  const frame = useRef<HTMLDivElement>(null);
  const size = hello.value;
  useLayoutEffect(() => {
    if (!frame.current || !size) return;
    const view = new WallView(frame.current);
    view.resize(size.width, size.height, size.missing);
    if (latest) view.draw(latest);
    views.add(view);
    return () => void views.delete(view);
  }, [size]);
  return <div ref={frame} id={id} class="wall" role="img" aria-label="The wall, live" />;
}
