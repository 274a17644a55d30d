"""Stations in this process, on mock pins and fake pads, against a real server."""

import asyncio
import signal

import msgspec
import pytest

from tests.node.stations.hardware import GAMEPAD
from tests.support.harness import NODE_KEY, PATIENCE_S, until
from wallcade_node.connection.auth import Credentials
from wallcade_node.stations import outbox
from wallcade_node.stations.devices import watch_devices
from wallcade_node.stations.gestures import Press, Push, Turn
from wallcade_node.stations.settings import StationConfig, StationSettings
from wallcade_node.stations.station import MAX_UNANSWERED, Station

pytestmark = pytest.mark.slow

GAME = '''
from wallcade import Button, Dial, Game, Stick


class Gauges(Game):
    """Each seat's row shows the dial, the button, the count of presses and the stick."""

    title = "Gauges"
    max_players = 4
    controls = {"dial": Dial("Dial"), "tap": Button("Tap"), "stick": Stick("Stick")}

    def update(self, dt):
        for player in self.players:
            player.score += player.events.count(("tap", True))

    def draw(self, canvas):
        for player in self.players:
            gauges = round(player.dial("dial") * 24), player.held("tap"), min(player.score, 50)
            canvas.pixel(0, player.seat, gauges)
            canvas.pixel(1, player.seat, (round(player.stick("stick")[0] * 10) + 10, 0, 1))
'''
SEAT = 2
TAP = Press("fire", True), Press("fire", False)


class Booth:
    def __init__(self, server, watcher, config):
        self.server, self.watcher, self.config = server, watcher, config
        self.station = Station(config, lambda: None)
        self.refusals = []
        self._on_message, self.station._on_message = self.station._on_message, self._overhear

    def _overhear(self, event, payload):
        if event == "refused":
            self.refusals.append(payload)
        self._on_message(event, payload)

    def do(self, *gestures):
        for gesture in gestures:
            self.station.on_gesture(gesture)

    async def becomes(self, state):
        await until(lambda: self.station.ring_state.status == state)

    async def join(self):
        await self.becomes("free")
        self.do(*TAP)
        await self.becomes("seated")
        await until(lambda: self.watcher.show["phase"] == "play")
        await self.shows(dial=12, held=0, presses=0)

    def gauges(self):
        (dial, held, presses), (stick, *_) = self.watcher.frame()[SEAT, :2].tolist()
        return {"dial": dial, "held": held, "presses": presses, "stick": stick - 10}

    async def shows(self, **wanted):
        await until(lambda: self.watcher.state and wanted.items() <= self.gauges().items())


@pytest.fixture
def booth(serve, connect, background, tmp_path, monkeypatch):
    async def start(**table):
        monkeypatch.setenv("WALLCADE_NODE_KEY", NODE_KEY)
        # A reconnection would drop the input, and a frozen server must not cause one.
        monkeypatch.setattr("wallcade_node.connection.connection.SILENT_HEARTBEATS", 100)
        (tmp_path / "gauges.py").write_text(GAME)
        server = serve("--game", str(tmp_path / "gauges.py"))
        table = table or {"knob": [17, 27], "buttons": {"fire": 22}}
        config = StationConfig("station", msgspec.convert({"seat": SEAT, **table}, StationSettings))
        booth = Booth(server, await connect(server), config)
        background(booth.station.run(server.url, Credentials(tmp_path)))
        return booth

    return start


async def test_a_station_joins_its_seat_on_a_press_and_a_storm_of_input_is_thinned(
    booth, monkeypatch
):
    booth = await booth()
    await booth.join()
    with monkeypatch.context() as patch:
        patch.setattr(outbox, "STALE_S", PATIENCE_S)  # or a stall would drop the turns
        booth.do(Turn(1), Turn(1), Press("fire", True))
        await booth.shows(dial=14, held=1, presses=1)
    assert booth.station.ring_state.dial == pytest.approx(14 / 24)
    for n in range(400):
        booth.do(*TAP * 5, Turn(-1), Push("stick", (n / 400, 0.1)))
        await asyncio.sleep(0)
    booth.do(Push("stick", (-1.0, 0.0)))
    await booth.shows(held=0, stick=-10)
    assert booth.refusals == []


async def test_input_made_while_the_server_is_frozen_is_not_played_back_later(booth):
    booth = await booth()
    await booth.join()
    booth.server.process.send_signal(signal.SIGSTOP)
    for _ in range(30):
        booth.do(*TAP)
        await asyncio.sleep(0.03)
    booth.do(Push("stick", (1.0, 0.0)))
    booth.server.process.send_signal(signal.SIGCONT)
    await booth.shows(stick=10, held=0)
    assert booth.gauges()["presses"] <= MAX_UNANSWERED + 5


async def test_after_a_restart_a_station_rejoins_only_if_it_was_playing(booth, connect):
    booth = await booth()
    await booth.becomes("free")
    for playing in (False, True):
        if playing:
            await booth.join()
        booth.server.stop()
        await booth.becomes("offline")
        booth.do(*TAP, Turn(1))
        booth.server.start()
        booth.watcher = await connect(booth.server)
        await booth.becomes("seated" if playing else "free")
    await booth.shows(dial=12, presses=0)


async def test_a_pad_that_is_pulled_out_lets_go_and_plays_again_when_it_is_back(
    booth, plug, background
):
    booth = await booth(pad=True)
    background(watch_devices([booth.config], [booth.station.on_gesture]))
    await booth.becomes("free")
    pad = plug(GAMEPAD)
    pad.send(BTN_START=1)
    await booth.becomes("seated")
    await until(lambda: booth.watcher.show["phase"] == "play")
    await booth.shows(dial=12, presses=0)
    pad.send(BTN_START=0, BTN_SOUTH=1, ABS_HAT0X=1)
    await booth.shows(dial=24, held=1, stick=10)
    pad.unplug()
    await booth.shows(held=0, stick=0)
    plug(GAMEPAD).send(ABS_HAT0X=0, BTN_EAST=1)
    await booth.shows(held=1, presses=2)
