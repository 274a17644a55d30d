// The photo, with four handles to drag onto the wall's corners.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { mapQuad, type Point, type Quad } from "../../ar/tracking/homography";
import { ARROWS, preventFling } from "../gestures";

const NAMES = ["Top left", "Top right", "Bottom right", "Bottom left"];
/** How far an arrow key moves a corner, as a share of the photo. */
const KEY_STEP = 0.004;
const LOUPE_PX = 200;
/** How much of the photo's longer side the loupe shows. */
const LOUPE_SHARE = 0.1;

const clamp = (share: number) => Math.max(0, Math.min(1, share));

interface Props {
  image: HTMLImageElement;
  /** As shares of the photo. */
  corners: Quad;
  isLocked: boolean;
  /** Called when a corner is let go. */
  onMoved(corners: Quad): void;
}

export function CornerEditor({ image, corners, isLocked, onMoved }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const finger = useRef<PointerEvent | undefined>(undefined);
  const [held, setHeld] = useState<{ index: number; at: Point }>();
  const shown = mapQuad(corners, (corner, index) => (index === held?.index ? held.at : corner));

  const move = (index: number, dx: number, dy: number) =>
    setHeld((last) => {
      const [x, y] = (last?.index === index ? last.at : corners[index]) ?? [0, 0];
      return { index, at: [clamp(x + dx), clamp(y + dy)] };
    });
  const letGo = () => {
    finger.current = undefined;
    if (held) onMoved(shown);
    setHeld(undefined);
  };
  // The corner moves by as much as the finger does, so it never jumps under the finger.
  const follow = (index: number, event: PointerEvent) => {
    const last = finger.current;
    if (last?.pointerId !== event.pointerId || !frame.current) return;
    const { width, height } = frame.current.getBoundingClientRect();
    move(index, (event.x - last.x) / width, (event.y - last.y) / height);
    finger.current = event;
  };

  const places = shown.map(([x, y]) => ({ left: `${100 * x}%`, top: `${100 * y}%` }));
  const wall = [...places, ...places.slice(0, 1)].map(({ left, top }) => `${left} ${top}`);
  const clipPath = `polygon(evenodd, 0 0, 100% 0, 100% 100%, 0 100%, 0 0, ${wall})`;
  const aspect = image.naturalWidth / image.naturalHeight;
  return (
    <div ref={frame} class="camera-corners" style={{ "--aspect": aspect }}>
      <img src={image.src} alt="The wall" />
      <div class="camera-shade" style={{ clipPath }} />
      {NAMES.map((name, index) => (
        <button
          key={name}
          type="button"
          class="camera-handle"
          aria-label={`${name} corner`}
          style={places[index]}
          disabled={isLocked}
          onTouchMove={isLocked ? undefined : preventFling}
          onPointerDown={(event) => {
            if (isLocked) return;
            finger.current = event;
            event.currentTarget.setPointerCapture(event.pointerId);
          }}
          onPointerMove={(event) => follow(index, event)}
          onLostPointerCapture={letGo}
          onKeyDown={(event) => {
            const arrow = ARROWS[event.key];
            if (!arrow) return;
            event.preventDefault();
            move(index, arrow[0] * KEY_STEP, arrow[1] * KEY_STEP);
          }}
          onKeyUp={letGo}
        />
      ))}
      {held && <Loupe image={image} at={held.at} />}
    </div>
  );
}

/** Shows what the finger hides, in the other half of the photo. */
function Loupe({ image, at: [x, y] }: { image: HTMLImageElement; at: Point }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const { naturalWidth: width, naturalHeight: height } = image;
    const side = LOUPE_SHARE * Math.max(width, height);
    const [left, top] = [x * width - side / 2, y * height - side / 2];
    const pen = canvas.current?.getContext("2d");
    if (!pen) return;
    pen.clearRect(0, 0, LOUPE_PX, LOUPE_PX);
    pen.drawImage(image, left, top, side, side, 0, 0, LOUPE_PX, LOUPE_PX);
    pen.fillStyle = "white";
    pen.fillRect(LOUPE_PX / 2 - 1, 0, 2, LOUPE_PX);
    pen.fillRect(0, LOUPE_PX / 2 - 1, LOUPE_PX, 2);
  });
  const left = x < 0.5 ? "70%" : "30%";
  return (
    <canvas ref={canvas} class="camera-loupe" width={LOUPE_PX} height={LOUPE_PX} style={{ left }} />
  );
}
