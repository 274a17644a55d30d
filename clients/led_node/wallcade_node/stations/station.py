"""Connects a station as a player, who joins on a press and rejoins after a dropout."""

import asyncio
import logging
import time
from collections.abc import Callable

import msgspec

from wallcade_node.connection.auth import Credentials
from wallcade_node.connection.connection import CHECK_S, REFUSED_RETRY_S, RETRY_S, Connection
from wallcade_node.stations.bindings import bind
from wallcade_node.stations.gestures import CENTRE, Gesture, Plug, Press, Push, Turn
from wallcade_node.stations.mapper import GestureMapper
from wallcade_node.stations.outbox import Outbox
from wallcade_node.stations.ring import RingState
from wallcade_node.stations.settings import StationConfig
from wallcade_shared.node_reports import StationReport
from wallcade_shared.protocol import HEARTBEAT_S, VERSION, Auth, Input, Show, Watch, You

SEND_GAP_S = 0.01  # 100 messages a second at most; the server allows 250
MAX_UNANSWERED = 12  # beyond this the connection has stalled, so input stays in the outbox
REJOIN_S = 120  # after a longer dropout, we assume that the player has walked away
DIAL_REST = 0.5
KINDS: dict[type, str] = {bool: "button", tuple: "stick", int: "choice"}

log = logging.getLogger(__name__)


class Station:
    """Owns one station's connection, token and unsent input, and what its ring should show."""

    def __init__(self, config: StationConfig, on_ring_change: Callable[[], None]) -> None:
        self._name = config.name
        self._settings = config.settings
        self._on_ring_change = on_ring_change
        self._outbox = Outbox()
        self._mapper = GestureMapper(config.settings, self._outbox)
        self._pad_buttons: tuple[str, ...] = ()
        self._token: str | None = None
        self._you: You | None = None  # None while there is no server
        self._phase = ""
        self._played_at = -float("inf")  # when the connection broke, if seated or queued then
        self._wants_to_join = False
        self._unanswered = 0
        self._dial = DIAL_REST  # the server does not report the dial, so we add up what we send
        self._dial_of: object = None
        self._wake = asyncio.Event()

    @property
    def ring_state(self) -> RingState:
        if self._you is None:
            return RingState("offline")
        if self._you.seat is None or self._you.color is None:
            return RingState("waiting" if self._you.place else "free")
        dial = next((control for control in self._you.controls if control.kind == "dial"), None)
        choice = next((control for control in self._you.controls if control.kind == "choice"), None)
        if dial is None and choice and (option := self._mapper.option) is not None:
            color = choice.options[option].color or self._you.color
            return RingState("seated", color, option / len(choice.options), wraps=True)
        if dial is None:
            return RingState("seated", self._you.color)
        return RingState("seated", self._you.color, self._dial, dial.wraps)

    def report(self, label: str) -> StationReport:
        unplugged = self._settings.pad and not self._pad_buttons
        problem = "Its pad is not plugged in." if unplugged else None
        return StationReport(label, self._you is not None, problem)

    @property
    def _is_playing(self) -> bool:
        return self._you is not None and (self._you.seat, self._you.place) != (None, None)

    def on_gesture(self, gesture: Gesture) -> None:
        if isinstance(gesture, Plug):
            self._pad_buttons = gesture.buttons
            self._rebind()
        elif self._you and self._you.seat is not None:
            option = self._mapper.option
            self._mapper.on_gesture(gesture, time.monotonic())
            if option != self._mapper.option:
                self._on_ring_change()
        elif self._you and self._you.place is None and self._asks_to_play(gesture):
            self._wants_to_join = True
        self._wake.set()

    async def run(self, server: str, credentials: Credentials) -> None:
        """Stay connected until cancelled. Failures to connect are logged by the WallFeed."""
        warned = False
        while True:
            if not (key := credentials.key()):
                if not warned:
                    log.warning("%s cannot play until there is a node key.", self._name)
                warned = True
                await asyncio.sleep(REFUSED_RETRY_S)
                continue
            connection = Connection(self._on_message)
            try:
                auth = Auth(
                    VERSION, "player", self._token, key, self._settings.seat, credentials.id
                )
                await connection.open(server, auth)
                if connection.hello:
                    await self._play(connection, connection.hello.token)
            finally:
                self._lose_server()
                await connection.close()
            await asyncio.sleep(REFUSED_RETRY_S if connection.refusal else RETRY_S)

    async def _play(self, connection: Connection, token: str | None) -> None:
        self._token, self._unanswered = token, 0
        self._wants_to_join = time.monotonic() - self._played_at < REJOIN_S
        await connection.send("watch", Watch(1 / HEARTBEAT_S))  # states serve only as a heartbeat
        loop = asyncio.get_running_loop()
        while connection.is_alive():
            self._wake.clear()
            if await self._send_next(connection):
                await asyncio.sleep(SEND_GAP_S)
            else:
                timer = loop.call_later(
                    SEND_GAP_S if self._mapper.busy else CHECK_S, self._wake.set
                )
                await self._wake.wait()
                timer.cancel()

    async def _send_next(self, connection: Connection) -> bool:
        now = time.monotonic()
        self._mapper.advance(now)
        if self._wants_to_join and self._you:
            self._wants_to_join = False
            if not self._is_playing:
                await connection.send("join", {})
                return True
        while self._unanswered < MAX_UNANSWERED and (message := self._outbox.take(now)):
            if self._is_offered(message):
                self._unanswered += 1
                self._follow_dial(message)
                await connection.send("input", message, self._on_answer)
                return True
        return False

    def _asks_to_play(self, gesture: Gesture) -> bool:
        match gesture:
            case Press(_, down):
                return down
            case Push("dpad", at):
                return at != CENTRE
            case Turn():
                return not (self._settings.buttons or self._pad_buttons)
        return False

    def _on_message(self, event: str, payload: object) -> None:
        if event == "you":
            before, self._you = self._you or You(), msgspec.convert(payload, You)
            if (before.seat, before.controls) != (self._you.seat, self._you.controls):
                self._outbox.keep_releases()
                self._rebind()
            # The dial outlasts a reconnection, but not a change of seat or game.
            if (dial_of := (self._you.name, self._you.seat, self._you.controls)) != self._dial_of:
                self._dial, self._dial_of = DIAL_REST, dial_of
        elif event == "show":
            phase = msgspec.convert(payload, Show).phase
            if self._phase == "results" != phase:
                self._dial = DIAL_REST
            self._phase = phase
        else:
            return
        self._wake.set()
        self._on_ring_change()

    def _on_answer(self, *_: object) -> None:
        self._unanswered = max(0, self._unanswered - 1)
        self._wake.set()

    def _rebind(self) -> None:
        controls = self._you.controls if self._you and self._you.seat is not None else ()
        self._mapper.rebind(bind(controls, self._settings, self._pad_buttons), time.monotonic())

    def _is_offered(self, message: Input) -> bool:
        you = self._you or You()
        offered = {(control.name, control.kind) for control in you.controls}
        kind = KINDS.get(type(message.value), "dial")
        return you.seat is not None and (message.control, kind) in offered

    def _follow_dial(self, message: Input) -> None:
        if isinstance(message.value, float):
            self._dial = message.value
        elif message.delta is not None:
            turned = self._dial + message.delta
            self._dial = turned % 1 if self.ring_state.wraps else max(0.0, min(turned, 1.0))
        self._on_ring_change()

    def _lose_server(self) -> None:
        if self._you:
            self._played_at = time.monotonic() if self._is_playing else -float("inf")
        self._you = None
        self._rebind()
        self._outbox.clear()  # the server releases the controls of a player who drops
        self._on_ring_change()
