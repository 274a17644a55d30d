// The set-up's step for the camera view: a photo, its corners, and the windows to avoid.

import { loadImage } from "../../ar/photo";
import { mapQuad, type Quad } from "../../ar/tracking/homography";
import { isFacing } from "../../ar/tracking/quad";
import type { CameraSetup } from "../../connection/camera-messages";
import { type OwnerApi, Refusal } from "../../connection/owner-api";
import { MAX_BYTES } from "../../connection/slides-messages";
import { make, write } from "../../ui/dom";
import { checkPictureSize, PICTURE_TYPES } from "../../ui/picture-files";
import { carefulButton } from "../../ui/widgets";
import { CornerEditor } from "./corner-editor";
import { Verdict } from "./verdict";
import { WindowPainter } from "./window-painter";

/** Its styles are in camera.css. It fetches nothing until it is on screen. */
export function mountCameraStep(parent: HTMLElement, api: OwnerApi): void {
  parent.append(new CameraStep(api).element);
}

/** The part of the step that sets one key, with its own lock and its own errors. */
class Part {
  private readonly lock = make("p", "lock");
  readonly problem = make("p", "problem");
  readonly element: HTMLElement;

  constructor(
    readonly key: string,
    title: string,
    help: string,
    ...controls: HTMLElement[]
  ) {
    const heading = [make("h2", "", title), make("small", "", help), this.lock];
    this.element = make("section", "camera-part", ...heading, ...controls, this.problem);
    this.element.setAttribute("aria-label", title);
    this.problem.setAttribute("role", "alert");
  }

  /** Says whether it is locked. */
  showLock({ locked }: CameraSetup): boolean {
    const reason = locked[this.key];
    write(this.lock, reason ?? "");
    return reason !== undefined;
  }
}

/** Owns what the server last said, and sends it the owner's changes one at a time. */
class CameraStep {
  private readonly remove = carefulButton(
    "Remove",
    () => "Remove the photo and its corners?",
    () => this.change(this.photo, () => this.api.call("DELETE", "setup/camera/photo")),
  );
  private readonly buttons = make(
    "fieldset",
    "camera-buttons",
    ...this.makePicker("Take one", "loud", "environment"),
    ...this.makePicker("Upload", "quiet"),
    this.remove,
  );
  private readonly editor = new CornerEditor((corners) => this.moveCorners(corners));
  private readonly verdict = new Verdict();
  private readonly painter = new WindowPainter((blocked) =>
    this.change(this.windows, () => this.api.call("PATCH", "settings", { wall: { blocked } })),
  );
  private readonly photo = new Part(
    "ar.target",
    "Photo",
    `Show all of the wall, straight on. A photo as the phone saved it, up to ${MAX_BYTES / 1e6} MB.`,
    this.buttons,
  );
  private readonly corners = new Part(
    "ar.corners",
    "Corners",
    "Drag each ring onto a corner of the part to play on.",
    this.editor.element,
    this.verdict.element,
  );
  private readonly windows = new Part(
    "wall.blocked",
    "Windows",
    "Drag over each window or door that games must avoid. Tap one to clear it. A change starts the round again.",
    this.painter.element,
    this.painter.advice,
  );
  private readonly tryIt = make("a", "quiet", "Try it through the camera");
  private readonly forPhoto = [this.corners.element, this.windows.element, this.tryIt, this.remove];
  readonly element = make(
    "div",
    "camera-step",
    ...[this.photo, this.corners, this.windows].map((part) => part.element),
    this.tryIt,
  );
  private setup: CameraSetup | undefined;
  private changes = Promise.resolve();

  constructor(private readonly api: OwnerApi) {
    for (const element of this.forPhoto) element.hidden = true;
    Object.assign(this.tryIt, { href: "/ar", target: "_blank" });
    // Another step may have changed the wall's size since this one was last seen.
    new IntersectionObserver((entries) => {
      if (entries.at(-1)?.isIntersecting) this.change(this.photo, async () => {});
      else this.verdict.rest();
    }).observe(this.element);
  }

  private makePicker(label: string, style: string, capture?: string): HTMLElement[] {
    const input = Object.assign(make("input", ""), {
      type: "file",
      accept: PICTURE_TYPES,
      hidden: true,
    });
    if (capture) input.setAttribute("capture", capture);
    input.addEventListener("change", () => {
      const file = input.files?.[0];
      input.value = ""; // or the same file could not be chosen twice
      if (file) this.upload(file);
    });
    const button = Object.assign(make("button", style, label), { type: "button" });
    button.addEventListener("click", () => input.click());
    return [button, input];
  }

  private upload(file: File): void {
    this.change(this.photo, async () => {
      checkPictureSize(file);
      this.buttons.disabled = true;
      this.buttons.setAttribute("aria-busy", "true");
      await this.api.call("PUT", "setup/camera/photo", file).finally(() => {
        this.buttons.disabled = false;
        this.buttons.removeAttribute("aria-busy");
      });
    });
  }

  private moveCorners(fractions: Quad): void {
    if (!this.setup?.photo) return;
    const { width, height } = this.setup.photo;
    const corners = mapQuad(fractions, ([x, y]) => [Math.round(x * width), Math.round(y * height)]);
    this.change(this.corners, async () => {
      if (!isFacing(corners))
        throw new Refusal("", "That makes no wall, so the corner is put back.");
      await this.api.call("PATCH", "settings", { ar: { corners } });
    });
  }

  /** Whatever comes of it, the step then shows what the server has. */
  private change(part: Part, request: () => Promise<unknown>): void {
    const tell = (error: Error) => write(part.problem, error.message);
    const done = this.changes.then(async () => {
      write(part.problem, "");
      await request().catch(tell);
      // An answer from before a later change would undo that on screen.
      await this.refresh(() => this.changes === done).catch(tell);
    });
    this.changes = done;
  }

  private async refresh(isLatest: () => boolean): Promise<void> {
    const setup = await this.api.call<CameraSetup>("GET", "setup/camera");
    const image = setup.photo && (await loadImage(`/ar/target.jpg?${setup.photo.digest}`));
    if (!isLatest()) return;
    this.setup = setup;
    this.buttons.disabled = this.photo.showLock(setup);
    for (const element of this.forPhoto) element.hidden = !image;
    if (!image) return;
    this.editor.show(image, setup.corners, this.corners.showLock(setup));
    this.painter.show(image, setup.corners, setup, this.windows.showLock(setup));
    this.verdict.judge(image, setup.corners);
  }
}
