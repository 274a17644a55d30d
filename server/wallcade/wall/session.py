"""One session: an arcade in a process of its own, built from settings."""

import logging
from collections.abc import Callable, Sequence

from wallcade.arcade.events import Event
from wallcade.arcade.handover import Handover
from wallcade.arcade.seated_round import Opening
from wallcade.kit.options import DeclaredOptions
from wallcade.kit.wall import Wall
from wallcade.languages.phrasebook import Translations
from wallcade.runner import faults, messages
from wallcade.runner.catalog import Source
from wallcade.runner.faults import GameFault
from wallcade.runner.messages import GameFiles, GameLoaded, GameRefused, TickResult
from wallcade.runner.process import ArcadeStopped, Launch, Runner
from wallcade.settings.model import Settings
from wallcade_shared.mistakes import Mistake

LOAD_FILE_S = 10.0  # a game may import something large
LOAD_PACKAGE_S = 60.0
# A game is stopped when its ticks have run over by MAX_OVERRUN_S, in one or added up over many. A
# tick runs over when it takes longer than SLOW_TICK_S and than its period. A quicker one pays back.
MAX_OVERRUN_S = 3.0
SLOW_TICK_S = 0.1
LAGGING_S = 5.0  # of ticks that each miss their period, after which the owner is told
LAGGING_SHARE = 1.25  # of the period

log = logging.getLogger(__name__)


class Session:
    """Owns the arcade's process and what is known of its games. `Supervisor` replaces it.

    It holds nothing of visitors or connections, so it can be thrown away at any time.
    """

    def __init__(
        self, settings: Settings, wall: Wall, runner: Runner, on_files: Callable[[GameFiles], None]
    ) -> None:
        self.settings = settings
        self.wall = wall
        self.wanted: Sequence[Source] = ()  # in the playlist's order, whether they loaded or not
        self.sources: list[Source] = []  # of the games that have loaded
        self.titles: dict[str, str] = {}
        self.sounds: dict[str, bytes] = {}
        self.translations: dict[str, Translations] = {}  # by game
        self.options: dict[str, DeclaredOptions] = {}  # by game
        self.refused: dict[Source, GameRefused] = {}
        self.playing: Opening | None = None  # the round whose code ran last
        self._runner = runner
        self._on_files = on_files
        self._files: dict[str, list[str]] = {}
        self._overrun_s = self._lagging_s = 0.0
        self._lagged: set[str] = set()

    @classmethod
    async def start(
        cls,
        settings: Settings,
        wall: Wall,
        sources: Sequence[Source],
        launch: Launch,
        on_files: Callable[[GameFiles], None],
    ) -> "Session":
        """Load what can be loaded. A game that takes the process down is left out of the next."""
        fatal: dict[Source, GameRefused] = {}
        while True:
            try:
                session = cls(settings, wall, await launch(), on_files)
            except (ArcadeStopped, OSError) as error:
                reason = f"the process for the games would not start: {error}"
                raise Mistake(reason, code="unavailable") from error
            try:
                session.wanted = sources
                for source in sources:
                    if refusal := fatal.get(source) or await session._load(source):
                        session.refused[source] = refusal
                return session
            except ArcadeStopped as stop:
                fault = session.fault(stop, source.name)
                fatal[source] = GameRefused(f"{fault.where}: while loading, it {fault.what}.")
            except BaseException:
                await session.close()
                raise

    @property
    def no_game_problem(self) -> str:
        """What to tell the owner if no game has loaded, because none fits the wall."""
        wall = self.wall
        shape = "" if wall.is_full else "the shape of "
        return (
            f"No game in the playlist fits {shape}this {wall.width}x{wall.height} wall, so nobody "
            "can play. The playlist on the operator's page says what each game needs."
        )

    async def begin(self, join_url: str, handover: Handover) -> None:
        """Build the arcade. Raises ArcadeStopped."""
        settings = self.settings
        begin = messages.Begin(
            MAX_OVERRUN_S,
            self.wall,
            settings.dt,
            join_url,
            None if settings.seed is None else str(settings.seed),
            settings.flash_limiter,
            handover,
        )
        await self._runner.ask(begin, self._hear)

    async def tick(self, events: list[Event]) -> TickResult:
        """Step the arcade. Raises ArcadeStopped, after which the session is of no more use."""
        dt = self.settings.dt
        allowed_s = max(dt, SLOW_TICK_S)
        patience_s = max(MAX_OVERRUN_S - self._overrun_s, allowed_s)
        result = await self._runner.ask(messages.Tick(patience_s, events), self._hear)
        assert isinstance(result, TickResult)
        self._overrun_s = max(self._overrun_s + result.took_s - allowed_s, 0)
        lagging = result.took_s > dt * LAGGING_SHARE
        self._lagging_s = self._lagging_s + result.took_s if lagging else 0
        if self._lagging_s > LAGGING_S and (game := result.show.game) not in self._lagged:
            self._lagged.add(game)
            text = "The game %s runs slowly: a tick takes %.0f ms, and should take %.0f at most."
            log.warning(text, game, result.took_s * 1000, dt * 1000)
        return result

    def fault(self, stop: ArcadeStopped, game: str) -> GameFault:
        return faults.stopped(game, stop.what, stop.dump, self._files.get(game) or [game])

    async def close(self) -> None:
        await self._runner.close()

    async def _load(self, source: Source) -> GameRefused | None:
        if not source.origin:
            return GameRefused("it is not installed.")
        patience_s = LOAD_FILE_S if source.is_file else LOAD_PACKAGE_S
        request = messages.LoadGame(patience_s, source, self.wall)
        reply = await self._runner.ask(request, self._hear)
        if isinstance(reply, GameRefused):
            return reply
        assert isinstance(reply, GameLoaded)
        self.sources.append(source)
        self.titles[source.name] = reply.title
        self.sounds.update(reply.sounds)
        self.translations[source.name] = reply.translations
        self.options[source.name] = reply.options
        return None

    def _hear(self, notice: messages.Notice) -> None:
        if isinstance(notice, Opening):
            self.playing = notice
        else:
            self._files[notice.game] = notice.files
            self._on_files(notice)
