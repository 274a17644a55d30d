// The wall's slides and logo, as the server last listed them, and the requests that change them.

import type { OwnerApi } from "../../connection/owner-api";
import type { NewSlide, SlideChange, SlideList } from "../../connection/slides-messages";
import { checkPictureSize } from "../../ui/picture-files";

/** Owns the listing. Each request gives a new one, or throws a Refusal. */
export class SlideStore {
  private readonly listeners: ((slides: SlideList) => void)[] = [];
  private lastPreview: Promise<unknown> = Promise.resolve();

  constructor(private readonly api: OwnerApi) {}

  watch(listener: (slides: SlideList) => void): void {
    this.listeners.push(listener);
  }

  refresh(): Promise<void> {
    return this.ask("GET", "slides");
  }

  add(slide: NewSlide): Promise<void> {
    return this.ask("POST", "slides", slide);
  }

  addPicture(file: File): Promise<void> {
    return this.ask("POST", `slides/file?${new URLSearchParams({ name: file.name })}`, file);
  }

  change(id: string, change: SlideChange): Promise<void> {
    return this.ask("PATCH", `slides/${id}`, change);
  }

  remove(id: string): Promise<void> {
    return this.ask("DELETE", `slides/${id}`);
  }

  setLogo(file: File | null): Promise<void> {
    return file ? this.ask("PUT", "logo", file) : this.ask("DELETE", "logo");
  }

  /** The server makes one at a time, and waiting there would take all of a browser's sockets. */
  preview(id: string): Promise<Blob> {
    const preview = this.lastPreview.then(() => this.api.file(`slides/${id}.png`));
    this.lastPreview = preview.catch(() => {});
    return preview;
  }

  private async ask(...[method, path, body]: Parameters<OwnerApi["call"]>): Promise<void> {
    if (body instanceof File) checkPictureSize(body);
    const slides = await this.api.call<SlideList>(method, path, body);
    for (const listener of this.listeners) listener(slides);
  }
}
