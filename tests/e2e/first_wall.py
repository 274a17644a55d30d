"""An owner's first five minutes: python -m tests.e2e.first_wall FOLDER, in an empty namespace.

The search broadcasts, so the server, the phone and the LEDs all run in here, on a network that
this makes. It prints how many taps the owner made.
"""

import asyncio
import os
import pty
import re
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from playwright.async_api import expect
from zeroconf.asyncio import AsyncZeroconf

from tests.support.browser import open_browser
from tests.support.controllers import serve_wled
from tests.support.harness import BIN_DIR, Client, until
from tests.support.looking_owner import LookingOwner, built
from tests.support.receivers import DdpReceiver
from wallcade.nodes import wiring_quiz
from wallcade_shared.outputs import DDP_PORT

PORT = 8080
SERVER, PORCH, GARAGE, STRIP = (f"10.9.0.{n}" for n in (1, 2, 3, 4))
# Two panels, wired from the bottom up in columns, of which the upper is upside down.
ODD_WIRING = {
    "width": 8,
    "height": 16,
    "panel_size": [8, 8],
    "panel_start": "bottom-left",
    "wiring": "serpentine-columns",
    "start": ["bottom-right", "top-left"],
    "color_order": "BRG",
}
LEVELS = np.rint(255 * np.linspace(0, 1, 256) ** 2.2).astype(np.uint8)
COUNT_TAPS = """addEventListener("pointerdown", () => window.tapped(), true)"""


def make_network():
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "this needs a new namespace"
    commands = ["link add eth0 type veth peer name far", "link set eth0 up", "link set far up"]
    commands += [f"address add {a}/24 broadcast + dev eth0" for a in (SERVER, PORCH, GARAGE, STRIP)]
    commands.append("route add default dev eth0")
    subprocess.run(
        ["/usr/sbin/ip", "-batch", "-"], input="\n".join(commands), text=True, check=True
    )


@contextmanager
def serving(folder):
    """`wallcade serve` in a terminal, to be ended by kill -9. Gives the link that it prints."""
    screen, terminal = pty.openpty()
    command = [BIN_DIR / "wallcade", "serve", "--data-dir", folder]
    with subprocess.Popen(command, stdout=terminal) as server, os.fdopen(screen) as lines:
        os.close(terminal)
        try:
            yield next(filter(None, (re.search(r"/operator#code=\S+", line) for line in lines)))[0]
        finally:
            server.kill()


async def wire_by_looking(page, strip):
    owner, answers = LookingOwner(ODD_WIRING), []
    while isinstance(question := wiring_quiz.next_step(answers), wiring_quiz.Question):
        await expect(page.get_by_role("heading", name=question.text)).to_be_visible()
        await expect(
            page.get_by_role("button", name="Add Porch", include_hidden=True)
        ).to_have_count(0)
        await until(lambda: strip.frames and lit(strip.frames[-1]) == question.lights)
        answers.append(owner.answer(question))
        words = str(answers[-1]).replace("-", " ").capitalize()
        async with page.expect_response("**/quiz?*"):
            await page.get_by_role("button", name=words, exact=True).tap()
        await expect(page.locator("#sheet [aria-busy]")).to_have_count(0)


def lit(leds):
    return {number: tuple(led) for number, led in enumerate(leds.tolist()) if any(led)}


async def set_up(phone, strip):
    page = phone.page

    async def tap(name, role="button"):
        await page.get_by_role(role, name=name, exact=True).tap()

    async def fill(label, text):
        await page.get_by_label(label).tap()
        await page.get_by_label(label).fill(text)

    async def slowly(route):
        await asyncio.sleep(2)
        await route.continue_()

    await tap("Search the network")
    await page.route(
        "**/api/setup/displays", slowly, times=2
    )  # so that the quiz could overtake a save
    await tap("Add Garage")
    await tap("Add Porch")
    await fill("Or type an address", STRIP)
    await tap("Add")
    await tap("DDP")
    await wire_by_looking(page, strip)

    await tap("Next: Arrange", "link")
    garage, porch = (page.get_by_role("button", name=name) for name in (": Garage", ": Porch"))
    await expect(page.locator("#wall-size")).to_have_text("40 × 16")
    await phone.press(garage)
    await phone.drag((await porch.bounding_box())["width"], 3)
    await phone.lift()
    await expect(porch).to_have_accessible_name(re.compile("at 0, 0"))

    await tap("Next: Power", "link")
    await fill("The supply’s amps", "60")
    await tap("Set")
    await expect(page.locator(".verdict")).to_contain_text("Enough for all white")
    await tap("Finish", "link")
    await expect(page.get_by_role("heading", name="The wall is lit")).to_be_visible()
    await tap("Run the wall")
    await expect(page.locator("#dashboard")).to_be_visible()


async def check_picture(porch, garage, strip):
    """Wait until one of the server's frames, lopsided in each part, is on all three."""
    order, _, places = built(ODD_WIRING)
    columns, rows = zip(*places, strict=True)
    channels = ["RGB".index(color) for color in order]

    def is_shown(state):
        parts = np.split(LEVELS[watcher.frame(state)], [16, 32], axis=1)
        views = [(part, part[::-1], part[:, ::-1], part[..., channels]) for part in parts]
        if any(np.array_equal(part, other) for part, *others in views for other in others):
            return False
        wires = (parts[0], parts[1], parts[2][rows, columns][:, channels])
        return all(
            wire.tobytes() in {frame.tobytes() for frame in list(leds.frames)[-100:]}
            for wire, leds in zip(wires, (porch, garage, strip), strict=True)
        )

    for leds in (porch, garage, strip):
        leds.frames.clear()
    watcher = await Client().connect(f"http://127.0.0.1:{PORT}")
    assert (watcher.hello["width"], watcher.hello["height"]) == (40, 16)
    await until(lambda: any(map(is_shown, watcher.heard["state"][-10:-5])))
    assert porch.faults == garage.faults == strip.faults == []
    await watcher.close()


async def main(folder):
    make_network()
    mdns, taps = AsyncZeroconf(), []
    leds = {"count": 256, "matrix": {"w": 16, "h": 16}}
    wleds = {"Porch": PORCH, "Garage": GARAGE}
    await asyncio.gather(
        *(
            serve_wled(mdns, name, at, 80, {"name": name, "leds": leds})
            for name, at in wleds.items()
        )
    )
    with ExitStack() as stack:
        lights = [stack.enter_context(DdpReceiver(DDP_PORT, a)) for a in (PORCH, GARAGE, STRIP)]
        with serving(folder) as link:
            async with open_browser() as browser:
                phone = await browser.phone(SimpleNamespace(port=PORT), link, (390, 664))
                await phone.page.expose_function("tapped", lambda: taps.append(1))
                await phone.page.evaluate(COUNT_TAPS)
                await set_up(phone, lights[2])
            await check_picture(*lights)
        with serving(folder):
            await check_picture(*lights)
    await mdns.async_close()
    print(len(taps))


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
