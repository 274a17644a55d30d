"""Blocks in Chromium, by touch and by keyboard, judged by what the page shows of the wall."""

import asyncio

from playwright.async_api import expect

from tests.support.browser import picture
from tests.support.harness import until, until_seen
from wallcade import Shape, dim
from wallcade.games.blocks import drawing
from wallcade.games.blocks.buttons import BOUNCE_S
from wallcade.games.blocks.layout import booths

SEED = 1  # the first piece is not the square, whose turns do not show


class View:
    """One seat's booth, as the page shows it."""

    def __init__(self, page, size, seat=0):
        self.page = page
        self.booth = booths(Shape(*size))[seat]

    async def cells(self, brightness=1, columns=range(10), rows=None):
        """The (column, row from the top) of the cells that have a piece's colour."""
        lit, (x, y, _, _), px = await picture(self.page), self.booth.well, self.booth.cell
        colors = [dim(color, brightness) for color in drawing.COLORS.values()]
        return {
            (column, row)
            for column in columns
            for row in rows or range(self.booth.rows)
            if (pixel := lit.get((x + column * px, y + row * px)))
            and any(all(abs(a - b) < 4 for a, b in zip(pixel, c, strict=True)) for c in colors)
        }

    async def piece(self):
        """The falling piece's left column, top row and width."""
        cells = await until_seen(self.cells, lambda cells: len(cells) >= 4)
        columns = {column for column, _ in cells}
        return min(columns), min(row for _, row in cells), len(columns)

    async def stack(self):
        return await self.cells(drawing.STACK_BRIGHTNESS)

    async def held(self):
        shelf = range(self.booth.rows - 3, self.booth.rows)
        return await self.cells(drawing.SPENT_BRIGHTNESS, range(11, 15), shelf)


async def steer(view, tap, press, lift):
    _, _, flat = await view.piece()
    await tap("turn")
    await until_seen(view.piece, lambda piece: piece[2] < flat)
    await tap("back")
    await until_seen(view.piece, lambda piece: piece[2] == flat)
    await press("left")
    await until_seen(view.piece, lambda piece: piece[0] == 0)
    await lift("left")
    await tap("right")
    await until_seen(view.piece, lambda piece: piece[0] > 0)
    await tap("hold")
    await until_seen(view.held, lambda cells: len(cells) == 4)
    await press("down")  # gravity alone would take longer than the test waits
    await until_seen(view.stack, lambda cells: len(cells) >= 12)
    await lift("down")


async def drop_until_topped_out(view, tap):
    async def drop():
        await tap("drop")
        await asyncio.sleep(BOUNCE_S * 3)  # a finger's pace: any faster is taken for a bounce
        return await view.page.locator("#message").inner_text()

    await until_seen(drop, lambda message: "Topped out" in message)


async def test_a_phone_plays_by_touch_with_large_buttons_and_a_thumb_that_rocks(
    serve, browser, tmp_path
):
    (config := tmp_path / "wall.toml").write_text("demos = false")  # so that every piece is ours
    server = serve("--config", config, "--game", "blocks", "--size", "32x64", "--seed", SEED)
    phone = await browser.phone(server)
    await phone.join()
    await expect(phone.page.locator("#message")).to_contain_text("Level 1")
    view = View(phone.page, (32, 64))
    await steer(
        view,
        tap=lambda name: phone.control(name).tap(),
        press=lambda name: phone.press(phone.control(name)),
        lift=lambda _: phone.lift(),
    )

    left = await phone.control("left").bounding_box()
    await phone.press(phone.control("left"), 1 + 2 / left["width"])  # in the gap
    await until_seen(view.piece, lambda piece: piece[0] == 0)
    await phone.drag(left["width"] / 2, 0)
    await until_seen(view.piece, lambda piece: piece[0] + piece[2] == 10)
    await phone.lift()
    await expect(phone.page.locator(".control.active")).to_have_count(0)

    for width, height in [(568, 320), (320, 568)]:
        await phone.page.set_viewport_size({"width": width, "height": height})
        for control in await phone.page.locator(".control").all():
            box = await control.bounding_box()
            assert min(box["width"], box["height"]) >= 48
            assert box["x"] + box["width"] <= width
            assert box["y"] + box["height"] <= height

    await drop_until_topped_out(view, lambda name: phone.control(name).tap())


async def test_a_keyboard_plays_the_second_well_with_the_usual_keys(serve, browser, connect):
    server = serve("--game", "blocks", "--size", "64x32", "--seed", SEED)
    rival = await (await connect(server, "player")).join()
    page = await browser.screen(server, "/play")
    await page.get_by_role("button", name="Tap to play").click()
    await expect(page.locator("#message")).to_contain_text("Level 1")
    keys = {
        "left": "ArrowLeft",
        "right": "ArrowRight",
        "down": "ArrowDown",
        "turn": "ArrowUp",
        "back": "z",
        "hold": "c",
        "drop": "Space",
    }
    view = View(page, (64, 32), seat=1)
    await steer(
        view,
        tap=lambda name: page.keyboard.press(keys[name]),
        press=lambda name: page.keyboard.down(keys[name]),
        lift=lambda name: page.keyboard.up(keys[name]),
    )
    await drop_until_topped_out(view, lambda name: page.keyboard.press(keys[name]))
    await until(lambda: rival.show.get("winner") == 0)
