"""Real nodes on mock pins: they play with a phone on a real server, and test themselves."""

import asyncio
import os
import pty
import termios
from pathlib import Path

import numpy as np
import pytest

from tests.node.stations.hardware import edges
from tests.support.harness import BIN_DIR, NODE_KEY, until
from tests.support.receivers import DdpReceiver
from wallcade.games.starlords.drawing import SHIELD_WHITENESS
from wallcade.kit.colors import SEAT_COLORS, WHITE, mix

LAUNCHER = Path(__file__).with_name("pin_launcher.py")
KNOBS, BUTTONS = [(17, 27), (5, 6)], [22, 13]
SEATS = [1, 3]
NODE = """
server = "{url}"
volume = 0

[[output]]
type = "ddp"
host = "127.0.0.1"
port = {wall}
width = 18
height = 18
gamma = 1

[rings]
type = "ddp"
host = "127.0.0.1"
port = {rings}
gamma = 1

[[station]]
seat = 1
knob = [17, 27]
buttons = {{ fire = 22 }}
ring = 16

[[station]]
seat = 3
knob = [5, 6]
buttons = {{ fire = 13 }}
ring = 16
"""


class Table:
    """A node's wall, rings, knobs and buttons, from the outside."""

    def __init__(self, spawn, folder):
        self._spawn, self._folder = spawn, folder
        self.wall, self.rings = DdpReceiver(), DdpReceiver()
        os.mkfifo(folder / "pins")
        self._pipe = os.open(folder / "pins", os.O_RDWR)

    def start(self, verb, url="http://127.0.0.1:1"):
        config = self._folder / "node.toml"
        config.write_text(NODE.format(url=url, wall=self.wall.port, rings=self.rings.port))
        arguments = [LAUNCHER, self._folder / "pins", verb, "--config", config]
        return self._spawn("python", *arguments, env={"GPIOZERO_PIN_FACTORY": "mock"})

    def close(self):
        os.close(self._pipe)
        self.wall.close()
        self.rings.close()

    def turn(self, station, clicks):
        self._drive(edges(KNOBS[station], clicks))

    def button(self, station, down):
        self._drive([(BUTTONS[station], not down)])

    def tap(self, station):
        self.button(station, True)
        self.button(station, False)

    def shield(self, seat):
        """The columns of a seat's shield, which is a pale tint of its colour."""
        tint = np.array(mix(SEAT_COLORS[seat], WHITE, SHIELD_WHITENESS))
        return set(np.nonzero(np.abs(self.wall.picture(18, 18) - tint).max(axis=2) < 12)[1])

    def ring(self, station):
        return self.rings.frames[-1].reshape(2, 16, 3)[station]

    def pointer(self, station):
        return self.ring(station).sum(axis=1).argmax()

    def _drive(self, changes):
        os.write(self._pipe, "".join(f"{pin} {high:d}\n" for pin, high in changes).encode())


@pytest.fixture
def table(spawn, tmp_path):
    table = Table(spawn, tmp_path)
    yield table
    table.close()


def people(watcher):
    return {player["seat"] for player in watcher.show.get("players", ()) if not player["bot"]}


@pytest.mark.timeout(300)  # a round is about 70 s, and at most a little over three minutes
async def test_two_knobs_and_a_phone_play_a_round_of_starlords(serve, connect, browser, table):
    server = serve("--game", "starlords", "--size", "18x18", "--seed", "1")
    node, watcher = table.start("run", server.url), await connect(server)
    phone = await browser.phone(server)
    await until(lambda: table.rings.frames and table.rings.frames[-1].all())

    await phone.join()
    for station, seat in enumerate(SEATS):
        table.tap(station)
        await until(lambda seat=seat: seat in people(watcher))
    assert len(people(watcher)) == 3
    await until(
        lambda: [tuple(table.ring(n)[0]) for n in (0, 1)] == [SEAT_COLORS[s] for s in SEATS]
    )

    # Each knob moves its own shield, on the LEDs, and its own ring.
    await until(lambda: table.shield(1) and table.shield(3))
    assert not {0, 17} & (table.shield(1) | table.shield(3))
    table.turn(0, 30)
    table.turn(1, -30)
    await until(lambda: 17 in table.shield(1) and 0 in table.shield(3))
    await until(lambda: (table.pointer(0), table.pointer(1)) == (6, 10))

    await phone.press(phone.control("catch"))
    await phone.lift()
    for station in (0, 1):
        table.tap(station)
    await until(lambda: watcher.show["phase"] == "play")

    # With the people's shields parked at one end, their castles fall.
    await phone.press(phone.control("shield"), x=0.99, y=0.5)
    await phone.lift()
    async with asyncio.timeout(240):
        while watcher.show["phase"] == "play":
            table.turn(0, 1)  # against the end stop, so as not to be taken for idle
            table.turn(1, -1)
            await asyncio.sleep(0.5)
    assert watcher.show["phase"] == "results"
    assert watcher.show["winner"] in range(4)
    assert len(people(watcher)) == 3
    assert node.stop() == 0
    assert "Traceback" not in node.output + server.output
    await until(lambda: not table.rings.frames[-1].any())


async def test_the_test_command_shows_patterns_and_prints_events_with_no_server(table):
    node = table.start("test")
    await until(lambda: table.wall.frames)
    first = table.wall.frames[0].reshape(18, 18, 3)
    assert [first[y, x].nonzero()[0].tolist() for y, x in [(0, 0), (0, -1), (-1, 0)]] == [
        [0],
        [1],
        [2],
    ]
    table.turn(1, 6)
    table.turn(0, -1)
    table.button(0, True)
    await until(lambda: "Seat 1: button fire pressed" in node.output)
    assert "Orientation: a letter F" in node.output
    assert "Seat 3: knob clockwise, to 6" in node.output
    assert "Seat 1: knob anticlockwise, to -1" in node.output
    await until(lambda: table.pointer(1) == 4)
    assert node.stop() == 0
    await until(lambda: not table.wall.frames[-1].any())


async def test_a_knob_steers_a_ship_in_swarm_and_its_button_drops_a_bomb(serve, connect, table):
    server = serve("--game", "swarm", "--size", "18x18", "--seed", "1")
    table.start("run", server.url)
    watcher = await connect(server)
    await until(lambda: table.rings.frames and table.rings.frames[-1].all())
    table.tap(0)
    await until(lambda: people(watcher) == {SEATS[0]} and watcher.show["phase"] == "play")

    table.turn(0, 30)
    await until(lambda: tuple(table.wall.picture(18, 18)[16, 17]) == SEAT_COLORS[SEATS[0]])
    table.tap(0)
    await until(lambda: any("explode" in cue["sound"] for cue in watcher.heard["cue"]))


async def test_a_keyboard_joins_with_no_config_and_the_terminal_is_put_back(serve, connect):
    server = serve("--game", "starlords", "--size", "18x18")
    watcher, (keys, terminal) = await connect(server), pty.openpty()
    modes = termios.tcgetattr(terminal)
    command = [BIN_DIR / "wallcade-node", "run", "--keyboard", "--server", server.url]
    env = os.environ | {"WALLCADE_NODE_KEY": NODE_KEY}
    node = await asyncio.create_subprocess_exec(*command, stdin=terminal, env=env)
    try:
        await until(lambda: termios.tcgetattr(terminal) != modes)
        await until(lambda: os.write(keys, b"A") and people(watcher) == {0})
    finally:
        node.terminate()
    assert await node.wait() == 0
    assert termios.tcgetattr(terminal) == modes
    os.close(keys)
    os.close(terminal)
