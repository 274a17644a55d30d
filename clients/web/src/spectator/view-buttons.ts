// The buttons that change how the page fills its screen, and which hide when they are not in use.

import { byId } from "../ui/dom";

/** The buttons and the cursor leave the picture after this long without a touch. */
const RESTING_MS = 3000;
/**
 * Each has a button's id, which is also a class of the body. Its key is in the address, so that a
 * projector can start with it and keeps it over a reload.
 */
const VIEWS = [
  { id: "wall-only", key: "wall", replaces: "tv" },
  { id: "tv", key: "tv", replaces: "wall" },
  { id: "solid", key: "solid", replaces: "" },
];
/** If a wall of full height leaves less of the screen's width, the scores go under it. */
const LEAST_SHARE_BESIDE = 0.24;

let restTimer: number | undefined;
let wallAspect = 1;

export function offerViews(): void {
  for (const view of VIEWS) byId(view.id).addEventListener("click", () => toggle(view));
  window.addEventListener("resize", () => fitViewsTo(wallAspect));
  byId("fullscreen").addEventListener("click", toggleFullscreen);
  byId("fullscreen").hidden = !document.fullscreenEnabled;
  byId("wall").addEventListener("dblclick", toggleFullscreen);
  for (const type of ["pointermove", "pointerdown", "keydown"])
    window.addEventListener(type, showButtons);
  showButtons();
  followAddress();
}

/** Takes the wall's width over its height. */
export function fitViewsTo(aspect: number): void {
  wallAspect = aspect;
  const shareBeside = 1 - (innerHeight * aspect) / innerWidth;
  document.body.style.setProperty("--wall-aspect", `${aspect}`);
  document.body.toggleAttribute("data-wide-wall", shareBeside < LEAST_SHARE_BESIDE);
}

function toggle({ key, replaces }: (typeof VIEWS)[number]): void {
  const url = new URL(location.href);
  if (url.searchParams.has(key)) url.searchParams.delete(key);
  else url.searchParams.set(key, "");
  url.searchParams.delete(replaces);
  history.replaceState(null, "", url);
  followAddress();
}

function followAddress(): void {
  for (const { id, key } of VIEWS) {
    const isOn = new URLSearchParams(location.search).has(key);
    document.body.classList.toggle(id, isOn);
    byId(id).setAttribute("aria-pressed", `${isOn}`);
  }
}

function toggleFullscreen(): void {
  if (document.fullscreenElement) void document.exitFullscreen();
  else if (document.fullscreenEnabled) void document.documentElement.requestFullscreen();
}

function showButtons(): void {
  document.body.classList.remove("resting");
  clearTimeout(restTimer);
  restTimer = window.setTimeout(() => document.body.classList.add("resting"), RESTING_MS);
}
