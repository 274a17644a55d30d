"""A tree of LEDs, from its wiring file to the games, the pages and the commands."""

from tests.support.browser import picture
from tests.support.harness import until
from tests.support.receivers import DdpReceiver
from tests.support.shapes import RING_FILE, TREE, TREE_FILE

COUNTER = """
from wallcade import Game
class Counter(Game):
    def update(self, dt):
        self.announce(f"{len(self.blocked)} of {self.width}x{self.height}")
    def draw(self, canvas):
        canvas.fill((0, 0, 255))
"""


async def test_a_node_with_a_trees_wiring_shapes_the_games_and_the_page(
    serve, spawn, connect, browser, tmp_path
):
    (game := tmp_path / "counter.py").write_text(COUNTER)
    server = serve("--game", game, "--tick-ms", "50")
    phone = await connect(server, "player")
    with DdpReceiver() as leds:
        output = f"type = 'ddp'\nhost = '127.0.0.1'\nport = {leds.port}\nwiring = '{TREE_FILE}'"
        (config := tmp_path / "node.toml").write_text(f"volume = 0\n[[output]]\n{output}")
        node = spawn("wallcade-node", "run", "--config", config, "--server", server.url)
        await until(lambda: phone.hello.get("missing"))
        node.stop()
    await phone.join()
    await until(lambda: phone.show.get("headline") == "480 of 32x32")
    page = await browser.screen(server)
    rgba = await page.locator(".panel.shaped canvas.unlit").evaluate(
        "canvas => [...canvas.getContext('2d').getImageData(0, 0, 32, 32).data]"
    )
    assert [alpha > 0 for alpha in rgba[3::4]] == TREE.mask.ravel().tolist()
    assert (await picture(page)).keys() <= TREE.lit


def test_the_commands_take_a_wiring_file_and_say_why_a_game_is_left_out(spawn):
    ring = "--wiring", RING_FILE, "--size", "32x32"
    listing = spawn("wallcade", "games", *ring, env={"COLUMNS": 300})
    assert listing.wait() == 0
    rows = dict(line.split(maxsplit=1) for line in listing.output.splitlines()[1:])
    assert [game for game, row in rows.items() if "does not fit" not in row] == ["sprint"]
    assert "It needs" in rows["pong"]
    refused = spawn("wallcade", "simulate", "pong", *ring)
    assert refused.wait() == 2
    assert "pong cannot be played on this wall. It needs" in refused.output


def test_the_commands_take_one_model_of_a_show(spawn, tmp_path):
    line = '<model name="{}" DisplayAs="Single Line" parm1="1" parm2="{}" X2="100"/>'
    show = tmp_path / "xlights_rgbeffects.xml"
    models = line.format("Roof", 60) + line.format("Porch", 30)
    show.write_text(f"<xrgb><models>{models}</models></xrgb>")
    listing = spawn("wallcade", "games", "--wiring", show, "--model", "Porch", env={"COLUMNS": 300})
    assert listing.wait() == 0
    assert "seats at 30x1" in listing.output
