"""The wall as the server runs it: events in from the sockets, and frames and announcements out.

SocketServer ─► Gateway ─► EventQueue ─► TickLoop ─► Supervisor ─► Session ─► the arcade
sockets ◄─ Fanout ◄─ Publisher ◄─ LiveWall.tick ◄──────────────── TickResult ◄────┘
"""

import logging
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from wallcade.arcade import events
from wallcade.arcade.handover import Handover
from wallcade.arcade.seated_round import Opening
from wallcade.data.folder import DataFolder
from wallcade.kit.options import Values
from wallcade.kit.wall import Wall
from wallcade.runner.faults import GameFault
from wallcade.runner.memory import garbage
from wallcade.runner.messages import TickResult
from wallcade.runner.process import Launch
from wallcade.settings.live import LiveSettings
from wallcade.settings.model import SESSION_KEYS, Settings
from wallcade.settings.stored import Choices
from wallcade.transport.fanout import Fanout
from wallcade.transport.publisher import Publisher
from wallcade.wall.censor import Censor
from wallcade.wall.clock import SystemClock, WallClock
from wallcade.wall.event_queue import EventQueue, Posted
from wallcade.wall.fault_log import FaultLog
from wallcade.wall.gateway import Gateway
from wallcade.wall.newest_moves import without_superseded
from wallcade.wall.records import VisitorRecords
from wallcade.wall.rounds import Rounds
from wallcade.wall.saved_games import SavedGames
from wallcade.wall.session import Session
from wallcade.wall.signal import Signal
from wallcade.wall.supervisor import Supervisor
from wallcade.wall.tick_loop import TickLoop
from wallcade.wall.visitors import Visitors
from wallcade_shared.mistakes import Mistake, suggest
from wallcade_shared.protocol import VERSION, Hello, Show

EXPECT_CRASH_S = 0.45  # a tick that has taken this long may well never end

log = logging.getLogger(__name__)


class LiveWall:
    """Owns what outlasts a session: connections, visitors and settings. It knows no feature.

    Features subscribe to its signals, and to those of `rounds` and `gateway`. They act on it by
    posting to `queue`, or for an event that is needed in every tick, through `event_sources`.
    Call `start`, then `run`, and at the end `close`.
    """

    def __init__(
        self, settings: LiveSettings, data: DataFolder, launch: Launch, system: SystemClock
    ) -> None:
        self.session_began: Signal[[]] = Signal()
        self.ticked: Signal[[TickResult]] = Signal()
        # The ticks stop, or go on in another session. It gives the game that crashed, if one did.
        self.interrupted: Signal[[str | None]] = Signal()
        self.game_failed: Signal[[GameFault]] = Signal()
        self.censor_changed: Signal[[]] = Signal()
        self.event_sources: list[Callable[[], Iterable[events.Event]]] = []
        self.game_options: dict[str, Values] = {}  # the owner's, for each session to start from
        self.records: list[VisitorRecords] = []
        self.added_to_show: dict[str, object] = {}  # fields of which the arcade knows nothing

        now = settings.current
        fanout = Fanout(now.phone_megabits)
        self.settings = settings
        self.data = data
        self.own_url = ""  # on the machine's own network
        self.sounds: dict[str, bytes] = {}
        self.show: Show | None = None  # None while the loop sleeps
        self.censor = Censor(banned_words=now.banned_words, names=now.names)
        self.clock = WallClock(settings, data, system)
        self.queue = EventQueue()
        self.visitors = Visitors(self.queue)
        self.rounds = Rounds(self.clock.time)
        self.saved = SavedGames(data)
        self.supervisor = Supervisor(settings, launch, self)
        self.tick_loop = TickLoop(self.queue, self)
        self.publisher = Publisher(fanout)
        self.gateway = Gateway(
            _hello(now.shape(), now, join_url=""),
            fanout,
            now.max_connections,
            self.queue,
            self.visitors,
        )
        self._faults = FaultLog()
        self._session: Session | None = None  # whose ticks the connections have been getting
        self._empty = True
        self._is_unseen = False
        self._opens: str | None = None  # as the arcade was last told
        self.game_failed.subscribe(self._faults.add)
        settings.followers.append(self._follow)

    @property
    def join_url(self) -> str:
        return self.gateway.hello.join_url

    @property
    def server_url(self) -> str:
        """Where the owner and the nodes find this server. Players may be sent to its relays."""
        if self.settings.current.relay_players:
            return self.own_url
        return self.join_url.removesuffix("/play")

    @property
    def proxy_url(self) -> str | None:
        """The `public_url`, if that leads to this server and not to its relays."""
        settings = self.settings.current
        return None if settings.relay_players else settings.public_url

    @property
    def game(self) -> str:
        """The game that is on, or while the loop sleeps, the one that it will start with."""
        if self.show:
            return self.show.game
        picked, titles = self.settings.current.picked, self.supervisor.titles
        return picked if picked in titles else next(iter(titles), "")

    async def start(self, join_url: str) -> None:
        """Load the games. Raises Mistake if none can be loaded."""
        await self.supervisor.start()
        self.sounds.update(self.supervisor.session.sounds)
        self._session = self.supervisor.session
        self.gateway.hello = _hello(self._session.wall, self._session.settings, join_url)
        self.publisher.restart(self.dt)

    async def run(self) -> None:
        await self.tick_loop.run()

    async def close(self) -> None:
        self.ended(None)
        await self.supervisor.close()

    async def change_settings(self, changes: Choices, was: Choices | None = None) -> None:
        """The one way to change a setting. Raises Mistake, and then nothing has changed.

        It is refused unless the settings in `was` still have those values.
        """

        def apply(session: Session) -> None:
            self.settings.check_unchanged(was or {})
            game, games = self.settings.preview(changes).picked, session.titles
            if game and game not in (self.settings.current.picked, *games):
                reason = f"`{game}` is not in the playlist. {suggest(game, games)}"
                raise Mistake(reason, field="picked")
            self.settings.change(changes)
            if changes.get("picked") in games.keys() - {self.game}:
                self.queue.post(events.Switch(game))

        if changes.keys().isdisjoint(SESSION_KEYS):
            apply(self.supervisor.newest)
        else:
            await self.supervisor.rebuild(changes, apply)

    def set_censor(self, censor: Censor) -> None:
        """Its `banned_words` and `names` always come from the settings."""
        censor = censor.under(self.settings.current)
        if censor != self.censor:
            self.censor = censor
            self.censor_changed.emit()

    def move_to(self, join_url: str) -> None:
        """Point every QR code at this address."""
        if join_url != self.gateway.hello.join_url:
            log.info("The address to join is now %s", join_url)
            self.gateway.greet_again(replace(self.gateway.hello, join_url=join_url))
            self.queue.post(events.Address(join_url))

    # For the tick loop.

    @property
    def dt(self) -> float:
        return self.supervisor.session.settings.dt

    @property
    def needed(self) -> bool:
        return not self._empty or any(sink.watched for sink in self.publisher.sinks)

    @property
    def is_unseen(self) -> bool:
        has_audience = any(sink.has_audience for sink in self.publisher.sinks)
        return self._is_unseen and not has_audience and self.clock.opens() == self._opens

    @property
    def next_minute_s(self) -> float:
        return 60 - self.clock.time() % 60

    def heartbeat(self) -> None:
        self.publisher.repeat()

    async def tick(self, posted: list[Posted]) -> None:
        posted = without_superseded(posted, self.visitors.by_number)
        if (opens := self.clock.opens()) != self._opens:
            self._opens, posted = opens, [Posted(events.Hours(opens)), *posted]
        happened = [each.event for each in posted]
        happened += (event for source in self.event_sources for event in source())
        result = await self.supervisor.tick(happened)
        if (session := self.supervisor.session) is not self._session:
            self._session = session
            self.publisher.restart(self.dt)
            self.gateway.greet_again(
                _hello(session.wall, session.settings, self.gateway.hello.join_url)
            )
        if self.show and _switches(self.show) != _switches(result.show):
            self.gateway.fanout.expedite_show()
        self.show = replace(result.show, **self.added_to_show)
        self.publisher.publish(
            result.tick, result.pixels, self.show, result.cues, result.led_pixels
        )
        self._answer(posted, result)  # after the nodes, and before the fan-out gets to the players
        self._keep(result)
        self.ticked.emit(result)
        self.rounds.follow(result)
        garbage.tick()

    def overdue(self, seconds: float) -> None:
        self.publisher.repeat()
        if seconds >= EXPECT_CRASH_S:
            self.supervisor.expect_crash()

    def sleep(self) -> None:
        self.show, self._is_unseen = None, False
        self.publisher.restart(self.dt)
        self.interrupted.emit(None)
        self.rounds.interrupt(())

    # For the supervisor.

    def session_ready(self) -> None:
        self._faults.clear()
        self.queue.awake.set()

    async def begin(self, session: Session, crashed: Opening | None, pick: str | None) -> None:
        self.sounds.update(session.sounds)
        self.session_began.emit()
        visitors, settings = self.visitors, self.settings.current.operator()
        handover = Handover(
            settings,
            visitors.line_up.standing(),
            visitors.present(),
            visitors.away_s(),
            crashed,
            pick,
            self.saved.by_game,
            opens=self._opens,
            options=self.game_options,
        )
        await session.begin(self.join_url, handover)

    def ended(self, fault: GameFault | None) -> None:
        self.interrupted.emit(fault.game if fault else None)
        self.rounds.interrupt(list(self.visitors.points.values()))
        self.visitors.points.clear()
        if fault:
            self.game_failed.emit(fault)
            decided = self.show is not None and self.show.phase == "results"
            if (lost := self.supervisor.session.playing) and not decided:
                self.saved.update({lost.game: lost.saved})  # as if that round had never been

    def _follow(self, settings: Settings) -> None:
        self.gateway.fanout.phone_megabits = settings.phone_megabits
        self.gateway.make_room(settings.max_connections)
        self.set_censor(self.censor)
        if settings.public_url:
            self.move_to(f"{settings.public_url}/play")
        self.queue.post(events.Configure(settings.operator()))

    def _answer(self, posted: list[Posted], result: TickResult) -> None:
        refusals = result.refusals
        for index, each in enumerate(posted):
            if refusals and index in refusals and each.sender:
                each.sender.refuse(Mistake(refusals[index]), each.ack)
            elif each.ack is not None and each.sender:
                each.sender.acknowledge(each.ack, {"tick": result.tick})
        for visitor, you in result.yous.items():
            self.visitors.tell(visitor, you)

    def _keep(self, result: TickResult) -> None:
        """Note all that must outlast the session."""
        benched = self.visitors.line_up.playlist.benched
        self._empty, self._is_unseen = result.empty, result.is_unseen
        self.visitors.record(result.renamed, result.line_up)
        self.visitors.record_points(result.points)
        self.saved.update(result.saved)
        for complaint in result.complaints:
            log.warning("%s", complaint)
        for fault in result.faults:
            self.game_failed.emit(fault)
        for game in self.visitors.line_up.playlist.benched - benched:
            log.warning("The game %s keeps failing, so it has left the playlist.", game)
        if result.message_ran and result.message_ran == self.settings.current.message:
            self.settings.change({"message_once": False})


def _switches(show: Show) -> tuple[bool, ...]:
    """What a node must know at once, since the server may be stopped straight afterwards."""
    return show.blackout, show.closed, show.released, show.shared


def _hello(wall: Wall, settings: Settings, join_url: str) -> Hello:
    return Hello(
        VERSION, wall.width, wall.height, float(settings.tick_ms), join_url, missing=wall.missing
    )
