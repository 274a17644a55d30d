// Generated from wallcade.slides.messages by `make types`. Do not edit.

export const LEAST_S = 2;
export const MOST_S = 600;
export const USUAL_S = 8;
export const MAX_BYTES = 30000000;
export const MAX_MESSAGE_CHARS = 200;
export const MAX_SLIDES = 30;

export type Background = "aurora" | "lava" | "sunset";
export type Fit = "fill" | "whole";
export type Ink = readonly [number, number, number];

/** Give exactly one of `text`, `background` and `clock`. */
export interface NewSlide {
  text?: string;
  color?: Ink;
  background?: Background | null;
  clock?: boolean;
  twelve_hour?: boolean;
  seconds?: number;
}

export interface NewPicture {
  name?: string;
  fit?: Fit;
  seconds?: number | null;
}

export interface SlideChange {
  place?: number | null;
  seconds?: number | null;
  text?: string | null;
  color?: Ink | null;
  fit?: Fit | null;
  twelve_hour?: boolean | null;
}

export interface ListedSlide {
  slide: Slide;
  problem: string;
}

/** One of the owner's slides. Slides are also stored in this form. */
export interface Slide {
  id: string;
  kind: "background" | "clock" | "picture" | "text";
  seconds: number;
  text: string;
  color: Ink;
  background: Background;
  fit: Fit;
  twelve_hour: boolean;
}

export interface SlideList {
  slides: ListedSlide[];
  width: number;
  height: number;
  logo: string;
}

export interface SlidesState {
  slide_list: SlideList;
}
