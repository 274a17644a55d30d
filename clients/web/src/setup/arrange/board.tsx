// The displays as tiles over the wall's picture, to be dragged or moved with the arrow keys.

import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import type { DisplayState } from "../../connection/nodes-messages";
import { Badge, colorOf, numberOf } from "../displays";
import { ARROWS, preventFling, useSize } from "../gestures";
import { at, dropped, extent, type Size, snapped, stepped, type Tile } from "./tiles";

/** Room to drag a tile past the others. */
const MARGIN_PX = 22;
const SNAP_PX = 14;
/** A finger that moves less than this has tapped. */
const TAP_PX = 6;

interface Props {
  displays: DisplayState[];
  wall: Size;
  selected: string | undefined;
  onSelect(id: string): void;
  /** Is given every display's tile, in order. */
  onMove(tiles: Tile[]): void;
  /** The picture, which shows only where a display is. */
  children: ComponentChildren;
}

export function Board({ displays, wall, selected, onSelect, onMove, children }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const [across, down] = useSize(frame);
  const tiles = displays.map(({ tile }) => tile);
  const [width, height] = extent([...tiles, [0, 0, ...wall]]);
  const most = Math.min((across - 2 * MARGIN_PX) / width, (down - 2 * MARGIN_PX) / height);
  // Whole device pixels, as the picture under the tiles has.
  const pitch = Math.floor(most * devicePixelRatio) / devicePixelRatio || most;
  const outline = tiles.map((tile) => {
    const [x, y, across, down] = tile.map((leds) => leds * pitch);
    return `M${x} ${y}h${across}v${down}H${x}z`;
  });
  const clipPath = outline.length ? `path("${outline.join("")}")` : "";
  const box = place([0, 0, width, height]);
  return (
    <div ref={frame} id="board-frame" style={{ "--led": `${pitch}px` }}>
      <div id="picture" aria-hidden="true" style={{ ...box, clipPath }}>
        <div style={place([0, 0, ...wall])}>{children}</div>
      </div>
      <fieldset id="tiles" aria-label="Displays" aria-describedby="keys" style={box}>
        {displays.map((display, index) => (
          <DisplayTile
            key={display.id}
            display={display}
            others={tiles.filter((_, each) => each !== index)}
            pitch={pitch}
            isSelected={display.id === selected}
            onSelect={() => onSelect(display.id)}
            onDrop={(tile) => onMove(dropped(tiles, index, tile))}
          />
        ))}
      </fieldset>
    </div>
  );
}

interface TileProps {
  display: DisplayState;
  others: Tile[];
  pitch: number;
  isSelected: boolean;
  onSelect(): void;
  onDrop(tile: Tile): void;
}

function DisplayTile({ display, others, pitch, isSelected, onSelect, onDrop }: TileProps) {
  const { id, name, tile, output } = display;
  const start = useRef<PointerEvent | undefined>(undefined);
  const [held, setHeld] = useState<Tile>();

  const press = (event: PointerEvent) => {
    onSelect();
    if (!output || !event.isPrimary) return;
    start.current = event;
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
  };
  const draggedTo = ({ x, y, pointerId }: PointerEvent) => {
    if (start.current?.pointerId !== pointerId) return undefined;
    const [dx, dy] = [x - start.current.x, y - start.current.y];
    if (!held && Math.hypot(dx, dy) <= TAP_PX) return undefined;
    return snapped(at(tile, tile[0] + dx / pitch, tile[1] + dy / pitch), others, SNAP_PX / pitch);
  };
  const step = (event: KeyboardEvent) => {
    const arrow = ARROWS[event.key];
    if (!arrow || !output) return;
    event.preventDefault();
    const [dx, dy] = arrow;
    const nudged = at(tile, tile[0] + dx, tile[1] + dy);
    onDrop(event.shiftKey ? nudged : stepped(tile, others, dx ? 0 : 1, dx + dy > 0 ? 1 : -1));
  };
  return (
    <button
      type="button"
      class={held ? "display held" : "display"}
      style={{ ...place(held ?? tile), ...colorOf(id) }}
      aria-label={`${numberOf(id)}: ${name}, at ${tile[0]}, ${tile[1]}`}
      aria-pressed={isSelected}
      onFocus={onSelect}
      onKeyDown={step}
      onTouchMove={preventFling}
      onPointerDown={press}
      onPointerMove={(event) => setHeld(draggedTo(event))}
      onPointerUp={(event) => {
        const to = draggedTo(event);
        if (to) onDrop(to);
      }}
      onLostPointerCapture={() => {
        start.current = undefined;
        setHeld(undefined);
      }}
    >
      <Badge id={id} />
    </button>
  );
}

function place([x, y, width, height]: Tile) {
  return { "--x": x, "--y": y, "--width": width, "--height": height };
}
