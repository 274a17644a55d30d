// A card with a list that shows its first few rows until it is asked for all.

import type { VNode } from "preact";
import { useState } from "preact/hooks";

const FEW = 6;

export function ShortList({
  id,
  heading,
  children,
}: {
  id: string;
  heading: string;
  children: VNode[];
}) {
  const [isWhole, setWhole] = useState(false);
  return (
    <div id={id} class="card">
      <h2>{heading}</h2>
      <ul class="rows">{isWhole ? children : children.slice(0, FEW)}</ul>
      {children.length > FEW && (
        <button type="button" class="quiet" onClick={() => setWhole(!isWhole)}>
          {isWhole ? "Show fewer" : `Show all ${children.length}`}
        </button>
      )}
    </div>
  );
}
