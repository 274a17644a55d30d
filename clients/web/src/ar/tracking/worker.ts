// The tracker's thread: it loads OpenCV.js, then answers the page's requests in order.

import { type Gray, toGray } from "./gray";
import { mapQuad } from "./homography";
import type { Answers, Report, Request } from "./messages";
import { learn } from "./target";
import { FRAME_PX, Tracker } from "./tracker";
import { type Cv, type Vision, whenReady } from "./vision";

/** The build fills this in. The response's own length is that of the compressed file. */
declare const OPENCV_BYTES: number;
declare const cv: Cv;
declare function importScripts(url: string): void;

const PHOTO_PX = 1600;

let tracker: Tracker | undefined;
let context: OffscreenCanvasRenderingContext2D | null = null;

function report(message: Report, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

async function load(): Promise<Vision> {
  const response = await fetch("opencv.js"); // beside this script
  if (!response.ok) throw new Error(`opencv.js: ${response.status}`);
  let bytes = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      bytes += chunk.length;
      report({ is: "loading", share: bytes / OPENCV_BYTES });
      stream.enqueue(chunk);
    },
  });
  const script = await new Response(response.body?.pipeThrough(counter), response).blob();
  const url = URL.createObjectURL(script);
  importScripts(url);
  URL.revokeObjectURL(url);
  return whenReady(cv);
}

function read(picture: ImageBitmap, mostPx: number): Gray {
  const scale = Math.min(1, mostPx / Math.max(picture.width, picture.height));
  const [width, height] = [Math.ceil(picture.width * scale), Math.ceil(picture.height * scale)];
  if (context?.canvas.width !== width || context.canvas.height !== height) {
    context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  }
  if (!context) throw new Error("no canvas");
  context.drawImage(picture, 0, 0, width, height);
  return toGray(context.getImageData(0, 0, width, height));
}

function answer(vision: Vision, request: Request): Answers[keyof Answers] {
  if (request.to === "track") {
    const frame = read(request.picture, FRAME_PX);
    const found = tracker?.track(frame);
    if (!found) return undefined;
    const corners = mapQuad(found, ([x, y]) => [x / frame.width, y / frame.height]);
    return { picture: request.picture, corners };
  }
  const cornersIn = ({ width, height }: Gray) =>
    mapQuad(request.corners, ([x, y]) => [x * width, y * height]);
  const photo = read(request.picture, request.isLive ? FRAME_PX : PHOTO_PX);
  const target = learn(vision, photo, cornersIn(photo));
  tracker = target && new Tracker(vision, target);
  if (request.isLive) tracker?.begin(photo, cornersIn(photo));
  return tracker !== undefined;
}

const loaded = load();
loaded.catch((error) => report({ is: "broken", cause: `${error}` }));

addEventListener("message", async ({ data: request }: MessageEvent<Request>) => {
  try {
    const reply = answer(await loaded, request);
    report({ is: "answer", answer: reply }, typeof reply === "object" ? [reply.picture] : []);
  } catch (error) {
    report({ is: "broken", cause: `${error}` });
  } finally {
    request.picture.close();
  }
});
