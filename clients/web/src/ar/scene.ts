// What the game is laid over: the camera's picture when that can be tracked, and else a still one.

import type { Picture } from "../connection/held";
import { byId, write } from "../ui/dom";
import { closeCamera, playCamera, requestCamera } from "./camera";
import { CornerPicker } from "./corner-picker";
import { FrameFeeder } from "./frame-feeder";
import { frameCamera, frameWall } from "./framing";
import { type BadTaps, hint, type Mode, type Reason } from "./hints";
import { forgetMarkedWall, keepMarkedWall, recallMarkedWall } from "./marked-wall";
import type { Overlay } from "./overlay";
import type { Pacer } from "./pacer";
import type { Photo, PhotoNews } from "./photo";
import type { Size } from "./tracking/gray";
import { type Quad, UNIT_SQUARE } from "./tracking/homography";
import { RemoteTracker } from "./tracking/remote-tracker";

const THUMBNAIL_PX = 240;
/** For these, trying the camera again would not help, so its button is hidden. */
const FINAL_REASONS: Reason[] = ["fetching", "unfetched", "asking", "insecure", "plain"];

/**
 * Owns the camera view's mode, the camera and the tracker. It moves between the still photo,
 * picking corners, searching and tracking, and tells the overlay where the wall is.
 */
export class Scene {
  private mode: Mode = { is: "still", why: "fetching" };
  /** The visitor has turned the camera off, and a new photo must not turn it on. */
  private isCameraOff = false;
  private photo: Photo | undefined;
  private wall: Size = { width: 1, height: 1 };
  private tracking: { tracker: RemoteTracker; feeder: FrameFeeder } | undefined;
  private readonly video = byId("camera") as HTMLVideoElement;
  private readonly picker = new CornerPicker(byId("marks"));

  constructor(
    private readonly overlay: Overlay,
    private readonly pacer: Pacer<Picture>,
  ) {
    const resized = new ResizeObserver(() => this.layOut());
    for (const id of ["room", "sight"]) resized.observe(byId(id));
    this.video.addEventListener("resize", () => this.layOut());
    byId("use-camera").addEventListener("click", () => this.useCamera());
    byId("use-still").addEventListener("click", () => {
      this.isCameraOff = true;
      this.useStill("chosen");
    });
    byId("pick-again").addEventListener("click", () => this.pick());
    // Phones pause a video, or end its camera, while the page is out of sight.
    document.addEventListener("visibilitychange", () => {
      if (document.hidden) return;
      if (this.mode.is === "still" && this.mode.why === "absent") this.useCamera();
      else if (this.video.srcObject && !this.picker.count) this.resume();
    });
    this.enter(this.mode);
  }

  usePhoto(news: PhotoNews): void {
    this.photo?.image.remove();
    this.photo = typeof news === "string" ? undefined : news;
    if (this.photo) byId("view").prepend(this.photo.image);
    if (news === "fetching" || news === "unfetched") this.useStill(news);
    else if (this.isCameraOff) this.useStill("chosen");
    else this.useCamera();
  }

  resize(wall: Size): void {
    this.wall = wall;
    this.layOut();
  }

  /** Says whether taps are being taken as corners. One beside the picture marks nothing. */
  tap(event: MouseEvent): boolean {
    if (this.mode.is !== "picking") return false;
    if (!this.picker.covers(event)) return true;
    this.picker.tap(event);
    // The hand moves between taps, so all four are made on one frame.
    if (this.picker.count) this.video.pause();
    else this.resume();
    const corners = this.picker.corners();
    if (corners) this.learn(this.video, corners);
    else if (this.picker.count === UNIT_SQUARE.length) this.pick("shape");
    else this.enter({ is: "picking", taps: this.picker.count });
    return true;
  }

  private async useCamera(): Promise<void> {
    this.isCameraOff = false;
    this.useStill("asking");
    const asking = this.mode;
    const known = this.photo ?? (await recallMarkedWall());
    const camera = await requestCamera();
    if (this.mode !== asking) return closeCamera(camera);
    if (typeof camera === "string") return this.useStill(camera);
    const isPlaying = await playCamera(this.video, camera, () => this.useStill("absent"));
    if (this.mode !== asking) return;
    if (!isPlaying) return this.useStill("absent");
    this.tracking ??= this.startTracker();
    if (known) this.learn(known.image, known.corners);
    else this.pick();
  }

  private useStill(why: Reason): void {
    closeCamera(this.video.srcObject);
    this.video.srcObject = null;
    this.picker.clear();
    this.enter({ is: "still", why });
  }

  private pick(badTaps?: BadTaps): void {
    forgetMarkedWall();
    this.picker.clear();
    this.resume();
    this.enter({ is: "picking", taps: 0, badTaps });
  }

  private resume(): void {
    // `play` rejects only if the video was paused or closed before it started, which is harmless.
    this.video.play().catch(() => {});
  }

  private startTracker() {
    const tracker = new RemoteTracker(
      (share) => byId("progress").setAttribute("value", `${share}`),
      () => {
        this.useStill("broken");
        this.tracking = undefined;
      },
    );
    const screen = byId("tracked") as HTMLCanvasElement;
    const feeder = new FrameFeeder(this.video, screen, tracker, this.pacer, (corners) => {
      this.overlay.place(corners, true);
      const is = corners ? "tracking" : "searching";
      if (this.mode.is === is) return;
      this.mode = { is };
      this.describe();
    });
    return { tracker, feeder };
  }

  private async learn(source: HTMLImageElement | HTMLVideoElement, corners: Quad): Promise<void> {
    const isLive = source === this.video;
    const loading: Mode = { is: "loading", isLive };
    this.enter(loading);
    this.drawThumbnail(source, corners);
    const picture = await createImageBitmap(source);
    const isTrackable = await this.tracking?.tracker.ask({ to: "learn", picture, corners, isLive });
    if (this.mode !== loading) return;
    if (!isTrackable) return this.photo ? this.useStill("plain") : this.pick("plain");
    if (isLive) keepMarkedWall(this.video, corners);
    this.picker.clear();
    this.resume();
    this.tracking?.feeder.start();
  }

  /** Keeps a small picture of the wall, to show where to point. */
  private drawThumbnail(source: HTMLImageElement | HTMLVideoElement, corners: Quad): void {
    const room = { left: 0, top: 0, width: THUMBNAIL_PX, height: THUMBNAIL_PX * 0.75 };
    const { left, top, width, height } = frameWall(sizeOf(source), corners, room);
    const canvas = byId("wanted") as HTMLCanvasElement;
    Object.assign(canvas, { width: room.width, height: room.height });
    canvas.getContext("2d")?.drawImage(source, left, top, width, height);
  }

  private enter(mode: Mode): void {
    this.mode = mode;
    this.tracking?.feeder.stop();
    this.pacer.idle();
    this.overlay.place(this.isStill() ? (this.photo?.corners ?? UNIT_SQUARE) : undefined, false);
    this.describe();
  }

  /** The game goes on over the photo while the tracker loads, however long that takes. */
  private isStill(): boolean {
    return this.mode.is === "still" || (this.mode.is === "loading" && !this.mode.isLive);
  }

  private describe(): void {
    const { mode } = this;
    const why = mode.is === "still" ? mode.why : undefined;
    document.body.dataset.mode = mode.is;
    document.body.classList.toggle("still", this.isStill());
    write(byId("hint"), hint(mode, this.photo !== undefined));
    byId("secure").hidden = why !== "insecure";
    byId("unblock").hidden = why !== "refused";
    byId("use-camera").hidden = !why || FINAL_REASONS.includes(why);
    byId("use-still").hidden = mode.is === "still";
    byId("pick-again").hidden = this.photo !== undefined || !/searching|tracking/.test(mode.is);
    this.layOut();
  }

  private layOut(): void {
    const isStill = this.isStill();
    const room = (isStill ? byId("room") : document.body).getBoundingClientRect();
    const { left, top, width, height } = isStill
      ? frameWall(
          this.photo ? sizeOf(this.photo.image) : this.wall,
          this.photo?.corners ?? UNIT_SQUARE,
          room,
        )
      : frameCamera(sizeOf(this.video), room, byId("sight").getBoundingClientRect());
    Object.assign(byId("view").style, {
      left: `${left}px`,
      top: `${top}px`,
      width: `${width}px`,
      height: `${height}px`,
    });
    this.overlay.fit({ width, height });
    // What the photo shows beyond the room would lie under the words and the controls.
    const right = left + width - room.right;
    const spill = [room.top - top, right, top + height - room.bottom, room.left - left];
    this.photo?.image.style.setProperty("clip-path", `inset(${spill.join("px ")}px)`);
  }
}

function sizeOf(source: HTMLImageElement | HTMLVideoElement): Size {
  return source instanceof HTMLVideoElement
    ? { width: source.videoWidth, height: source.videoHeight }
    : { width: source.naturalWidth, height: source.naturalHeight };
}
