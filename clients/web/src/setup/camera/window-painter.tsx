// The wall seen straight on, where a drag paints a window that games must avoid.

import { useRef, useState } from "preact/hooks";
import {
  chain,
  cssMatrix,
  invert,
  mapQuad,
  onto,
  type Point,
  type Quad,
  scaling,
} from "../../ar/tracking/homography";
import { aspect } from "../../ar/tracking/quad";
import { preventFling, useSize } from "../gestures";
import { afterStroke, type Block, between } from "./blocks";

/** The owner is warned if the wall's pixels are stretched by this ratio or more. */
const MAX_STRETCH = 1.25;

interface Props {
  image: HTMLImageElement;
  corners: Quad;
  width: number;
  height: number;
  blocked: Block[];
  isLocked: boolean;
  /** Called with all the blocks when a stroke ends. */
  onPainted(blocks: Block[]): void;
}

export function WindowPainter(props: Props) {
  const { image, corners, width, height, blocked, isLocked, onPainted } = props;
  const frame = useRef<HTMLDivElement>(null);
  const start = useRef<{ cell: Point; pointerId: number } | undefined>(undefined);
  const [stroke, setStroke] = useState<Block>();

  const cellAt = ({ x, y }: PointerEvent): Point => {
    const box = frame.current?.getBoundingClientRect() ?? new DOMRect();
    const cell = (share: number, cells: number) =>
      Math.max(0, Math.min(cells - 1, Math.floor(share * cells)));
    return [cell((x - box.left) / box.width, width), cell((y - box.top) / box.height, height)];
  };
  const strokeTo = (event: PointerEvent) =>
    start.current?.pointerId === event.pointerId
      ? between(start.current.cell, cellAt(event))
      : undefined;

  // The photo fills the frame, and is then pulled until the wall's corners are the frame's.
  const toScreen = scaling(...useSize(frame));
  const transform = cssMatrix(chain(invert(toScreen), invert(onto(corners)), toScreen));
  const shape = aspect(
    mapQuad(corners, ([x, y]) => [x * image.naturalWidth, y * image.naturalHeight]),
  );
  const stretch = (shape * height) / width;
  const place = ([x, y, across, down]: Block) => ({
    left: `${(100 * x) / width}%`,
    top: `${(100 * y) / height}%`,
    width: `${(100 * across) / width}%`,
    height: `${(100 * down) / height}%`,
  });
  return (
    <>
      <div
        ref={frame}
        class={isLocked ? "camera-wall locked" : "camera-wall"}
        style={{ "--aspect": shape }}
        onTouchMove={isLocked ? undefined : preventFling}
        onPointerDown={(event) => {
          if (start.current || event.button || isLocked) return;
          start.current = { cell: cellAt(event), pointerId: event.pointerId };
          event.currentTarget.setPointerCapture(event.pointerId);
        }}
        onPointerMove={(event) => setStroke(strokeTo(event))}
        onPointerUp={(event) => {
          const last = strokeTo(event);
          if (last) onPainted(afterStroke(blocked, last));
        }}
        onLostPointerCapture={() => {
          start.current = undefined;
          setStroke(undefined);
        }}
      >
        <img src={image.src} alt="The wall, straight on" draggable={false} style={{ transform }} />
        {blocked.map((block) => (
          <i key={`${block}`} style={place(block)} />
        ))}
        {stroke && <i style={place(stroke)} />}
      </div>
      {Math.max(stretch, 1 / stretch) >= MAX_STRETCH && (
        <small>
          The wall’s {width}×{height} pixels will look stretched here. At{" "}
          {Math.round(shape * height)}×{height} they would be square.
        </small>
      )}
    </>
  );
}
