"""A real page is sent changes, and draws only pictures that the wall has shown."""

import asyncio
import zlib
from random import Random

from aiohttp.test_utils import TestServer

from tests.support.bad_link import Conditions, bad_link
from tests.support.harness import until
from wallcade.transport.fanout import Fanout
from wallcade.transport.publisher import Publisher
from wallcade.transport.watcher_handler import WatcherHandler
from wallcade.web.app import spectator_app
from wallcade.web.metrics import registry_for
from wallcade_shared.protocol import VERSION, Hello, Show

DT = 1 / 60
URL = "http://wall.test/play"
# The wall has only reds, so the opacity that a page draws is exactly the red.
NOTE_DRAWN = """() => {
  const { putImageData } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.putImageData = function (image, x, y) {
    noteDrawn(image.width, [...image.data.filter((_, at) => at % 4 === 3)]);
    putImageData.call(this, image, x, y);
  };
}"""
# The page connects again within a second, so polling could miss the loss.
NOTE_LOSS = """() => new MutationObserver(() => {
  window.wasLost ||= document.body.dataset.connection === "lost";
}).observe(document.body, { attributes: true })"""


class RedWall:
    """The real fan-out, with a picture of which a few pixels change at each tick."""

    def __init__(self):
        self.handler = WatcherHandler(Hello(VERSION, 1, 1, 0, URL), Fanout(), 10)
        self.publisher = Publisher(self.handler.fanout)
        self.random, self.shown = Random(0), set()
        self.resize(15, 9)

    def resize(self, width, height):
        self.publisher.restart(DT)
        self.handler.greet_again(Hello(VERSION, width, height, DT * 1000, URL))
        self.width, self.reds = width, bytearray(self.random.randbytes(width * height))

    async def play(self):
        while True:
            for _ in range(3):
                self.reds[self.random.randrange(len(self.reds))] = self.random.randrange(256)
            self.shown.add((self.width, bytes(self.reds)))
            rgb = bytes(level for red in self.reds for level in (red, 0, 0))
            self.publisher.publish(len(self.shown), zlib.compress(rgb), Show("red", "play"), ())
            await asyncio.sleep(DT)


async def test_a_page_that_stalls_skips_reconnects_or_is_resized_draws_no_wrong_picture(browser):
    wall, drawn, conditions = RedWall(), [], Conditions()
    handler, fanout = wall.handler, wall.handler.fanout
    app = spectator_app(handler.sockets, {}, lambda: URL, lambda: True, registry_for(fanout))
    playing = asyncio.create_task(wall.play())

    async def draws_more():
        count = len(drawn)
        await until(lambda: len(drawn) > count + 10 and drawn[-1][0] == wall.width)

    async with TestServer(app) as server, bad_link(server.port, conditions) as link:
        page = await browser.screen(link)
        await page.expose_function("noteDrawn", lambda w, reds: drawn.append((w, bytes(reds))))
        await page.evaluate(NOTE_DRAWN)
        await draws_more()
        [connection] = handler.connections
        assert connection.takes_changes

        conditions.stalled, skipped = True, fanout.skipped
        await until(lambda: connection.state_sent < len(wall.shown) - 10)
        conditions.stalled = False
        await until(lambda: fanout.skipped > skipped or connection not in handler.connections)
        await draws_more()
        for size in [(9, 15), (20, 7)]:  # the first has as many pixels as before
            wall.resize(*size)
            await draws_more()
        await page.evaluate(NOTE_LOSS)
        handler.sockets.abort_all()
        await page.wait_for_function("() => window.wasLost")
        await draws_more()
        await page.close()
        handler.sockets.abort_all()
    playing.cancel()
    assert wall.shown.issuperset(drawn)
