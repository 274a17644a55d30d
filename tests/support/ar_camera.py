"""Chromium with a film for its camera, and a record of what the camera view made of each frame."""

import json
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from playwright.async_api import Browser, Page

from tests.support.ar_films import HEIGHT, STAMP_BITS, STAMP_PX, WIDTH
from tests.support.browser import FLAGS, open_chromium

# At each frame of the camera, this reads the stamp of the picture that is really under the overlay.
WATCH_FRAMES = """([bits, px]) => {
    const video = document.querySelector("video"), overlay = document.querySelector("#overlay");
    const tracked = document.querySelector("#tracked");
    const pen = new OffscreenCanvas(bits * px, px).getContext("2d", { willReadFrequently: true });
    window.shown = [];
    const stampOf = (picture) => {
        pen.drawImage(picture, 0, 0);
        const row = pen.getImageData(0, px / 2, bits * px, 1).data;
        let number = 0;
        for (let bit = 0; bit < bits; bit++) number |= (row[4 * px * (bit + 0.5)] > 127) << bit;
        return number;
    };
    video.requestVideoFrameCallback(function note() {
        video.requestVideoFrameCallback(note);
        const newest = stampOf(video);
        const onScreen = tracked.checkVisibility() ? stampOf(tracked) : newest;
        shown.push([newest, onScreen, overlay.dataset.corners]);
    });
}"""


class Shown(NamedTuple):
    """Two frames, by their numbers in the film, and the overlay's corners in pixels."""

    newest: int
    on_screen: int
    corners: np.ndarray | None


def chromium_with(
    film: Path | None, *, allowed: bool = True
) -> AbstractAsyncContextManager[Browser]:
    """With no film, it has no camera."""
    flags = [flag.replace("~NOTFOUND", "~NOTFOUND, EXCLUDE 127.0.0.1") for flag in FLAGS]
    flags.append("--use-fake-ui-for-media-stream" + ("" if allowed else "=deny"))
    if film:
        flags += ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={film}"]
    else:
        flags.append("--use-fake-device-for-media-stream=device-count=0")
    return open_chromium(flags)


async def watch_frames(page: Page) -> None:
    await page.evaluate(WATCH_FRAMES, [STAMP_BITS, STAMP_PX])


async def frames_shown(page: Page) -> list[Shown]:
    """What was on screen at each frame of the camera since the last call."""
    return [
        Shown(
            newest, on_screen, np.array(json.loads(corners)) * (WIDTH, HEIGHT) if corners else None
        )
        for newest, on_screen, corners in await page.evaluate("shown.splice(0)")
    ]


def worst_corner_px(corners: np.ndarray | None, truth: np.ndarray) -> float:
    return np.inf if corners is None else float(np.linalg.norm(corners - truth, axis=1).max())
