"""Keeps a session running, by starting another whenever one must end.

A stuck game, a saved game file and a new size or shape are all met in one way: start another
session, and hand it the same visitors in the same order.
"""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from wallcade.arcade.events import Event, Switch
from wallcade.arcade.seated_round import Opening
from wallcade.kit.wall import Wall
from wallcade.runner import catalog
from wallcade.runner.catalog import Source
from wallcade.runner.faults import GameFault
from wallcade.runner.messages import GameFiles, TickResult
from wallcade.runner.process import ArcadeStopped, Launch, Runner
from wallcade.settings.live import LiveSettings, dotted
from wallcade.settings.model import SESSION_KEYS, Settings
from wallcade.settings.stored import Choices
from wallcade.wall.session import Session
from wallcade_shared.mistakes import Code, Mistake

RETRY_S = 2.0  # between tries, while no game can be loaded at all
START_TRIES = 3
ROUND_PHASES = ("play", "results")

log = logging.getLogger(__name__)


class Carryover(Protocol):
    """What lasts from one session to the next."""

    def session_ready(self) -> None:
        """Another session has loaded its games, and takes over at the next tick."""

    async def begin(self, session: Session, crashed: Opening | None, pick: str | None) -> None:
        """Give the session its `Handover`."""

    def ended(self, fault: GameFault | None) -> None:
        """The session that was running has ended, with this fault if it crashed."""


class Successor(NamedTuple):
    session: Session
    pick: str | None = None  # the game to start at once
    patient: bool = False  # it waits for the round to end, if it has that round's game too


class Supervisor:
    """Owns the session that runs and the one that is to follow it. The tick loop ticks it."""

    def __init__(self, settings: LiveSettings, launch: Launch, wall: Carryover) -> None:
        self.on_files: Callable[[GameFiles], None] = lambda files: None
        # Gives the cells that have no LED, as `masks` encodes them, for a width and a height.
        self.missing_leds: Callable[[int, int], bytes] = lambda width, height: b""
        self.is_size_of_leds: Callable[[int, int], bool] = lambda width, height: False
        self.standstill = ""  # while no game can be loaded at all, why
        self._settings = settings
        self._launch = launch
        self._wall = wall
        self._running = False
        self._successor: Successor | None = None
        self._crashed: Opening | None = None
        self._in_round: str | None = None  # the game that visitors are playing
        self._spare: asyncio.Future[Runner] | None = None
        self._starting = asyncio.Lock()

    @property
    def titles(self) -> dict[str, str]:
        """Of the games in the playlist, in order."""
        return self.newest.titles

    @property
    def newest(self) -> Session:
        """The session that is to take over, or else the one that runs."""
        return self._successor.session if self._successor else self.session

    async def start(self) -> None:
        """Start the first session. Raises Mistake if no game can be loaded.

        If the owner's stored choices allow none, it does without as few of them as it can.
        """
        settings = self._settings
        try:
            self.session = await self._start_first(settings.current)
        except Mistake as mistake:
            keys = differing(settings.current, settings.given)
            tries = [[key] for key in keys] + [keys] * (len(keys) > 1)
            for ignored in tries if mistake.code != "unavailable" else ():
                with suppress(Mistake):
                    self.session = await self._start_first(settings.without_stored(ignored))
                    settings.ignore(ignored, str(mistake))
                    break
            else:
                raise
        session, given = self.session, settings.given
        if not session.sources and given.game and session.wall == given.shape():
            await session.close()  # the command names both the game and the wall, so it is at fault
            raise _why_no_game(session)
        self._successor = Successor(session)

    async def tick(self, events: list[Event]) -> TickResult:
        """Step the wall. If its process dies, these same events go to the next session."""
        while True:
            try:
                if not self._running or self._should_switch_session(events):
                    await self._take_over()
                result = await self.session.tick(events)
            except ArcadeStopped as stop:
                self._running = False
                self._crashed = self.session.playing or self._crashed
                game = self._crashed.game if self._crashed else next(iter(self.session.titles), "")
                self._wall.ended(self.session.fault(stop, game))
            else:
                self._crashed = None
                self._in_round = result.show.game if result.show.phase in ROUND_PHASES else None
                return result

    def expect_crash(self) -> None:
        """Start a process now, since that takes seconds on a Pi. If not needed yet, it waits."""
        if self._running and not self._spare:
            self._spare = asyncio.ensure_future(self._launch())

    async def rebuild(self, changes: Choices, accept: Callable[[Session], None]) -> None:
        """Have a session ready for these changes to what sessions are built from.

        `accept` is given it just before it takes over, and may raise Mistake to refuse it.
        """
        async with self._starting:
            changed = self._settings.preview(changes)
            if not (keys := differing(changed, self._settings.current)):
                accept(self.newest)
                return
            try:
                self._chosen(replace(changed, game=None))  # even while one game is played
                session = await self._start(changed, self._chosen(changed))
            except Mistake as mistake:
                field = next(dotted({key: changes[key] for key in keys}))
                code: Code = "unavailable" if mistake.code == "unavailable" else "invalid"
                raise Mistake(
                    str(mistake), field=field, code=code, on_page=mistake.on_page
                ) from None
            try:
                self._check_added(session)
                self._check_playable(session, field=next(dotted({keys[0]: changes[keys[0]]})))
                accept(session)
            except Mistake:
                await session.close()
                raise
            patient = {*differing(changed, self.session.settings)} <= {"game", "playlist"}
            await self._offer(Successor(session, patient=patient))

    async def refresh(self, needed: str | None = None) -> None:
        """Take in the games that have come or gone, once the round is over. Raises Mistake.

        If the game that is `needed` did not load before, it is tried again.
        """
        async with self._starting:
            settings = self._settings.current
            sources = await asyncio.to_thread(self._chosen, settings)
            tries_again = needed not in self.titles and any(s.name == needed for s in sources)
            if tries_again or set(sources) != set(self.newest.wanted):
                await self._offer_after_round(await self._start(settings, sources))

    async def reshape(self) -> None:
        """Take in a change of `missing_leds`, once the round is over. Raises Mistake."""
        async with self._starting:
            settings = self._settings.current
            if self._wall_of(settings) != self.newest.wall:
                await self._offer_after_round(await self._start(settings, self.newest.wanted))

    async def reload(self, saved: Source) -> None:
        """Play a game as it has been saved. If it does not load, the session that runs goes on."""
        async with self._starting:
            sources = {source.name: source for source in self.newest.wanted} | {saved.name: saved}
            try:
                session = await self._load(self._settings.current, list(sources.values()))
            except Mistake as mistake:
                log.error("Cannot load %s: %s", saved.name, mistake)
                return
            if refusal := session.refused.get(saved):
                await session.close()
                log.error(
                    "Cannot load %s: %s", saved.name, refusal.reason, extra={"trace": refusal.trace}
                )
            else:
                _log_refusals(session)
                log.info("Loaded %s again.", saved.name)
                await self._offer(Successor(session, saved.name))

    async def close(self) -> None:
        if self._spare:
            self._spare.cancel()
            with suppress(asyncio.CancelledError, ArcadeStopped, OSError):
                await (await self._spare).close()
        if self._successor:
            await self._successor.session.close()
        if self._running:
            await self.session.close()

    def _should_switch_session(self, events: list[Event]) -> bool:
        if self._successor is None:
            return False
        waits = self._successor.patient and self._in_round in self.titles
        return not waits or any(isinstance(event, Switch) for event in events)

    def _check_added(self, session: Session) -> None:
        """A game that does not load may stay in the playlist, but cannot be added to it."""
        had = self._settings.current.playlist or [source.name for source in self.newest.wanted]
        for source, refusal in session.refused.items():
            if source.name in (session.settings.playlist or ()) and source.name not in had:
                raise Mistake(refusal.reason, field="playlist")

    def _check_playable(self, session: Session, field: str) -> None:
        """Refuse a change that leaves no game, unless it gives the wall the size of its LEDs."""
        if session.sources or not self.titles:
            return
        size, old = (session.wall.width, session.wall.height), self.newest.wall
        if size == (old.width, old.height) or not self.is_size_of_leds(*size):
            raise _why_no_game(session, field)

    def _chosen(self, settings: Settings) -> list[Source]:
        """A game of the stored playlist that has been uninstalled must not cost the others."""
        is_stored = self._settings.given.playlist is None
        return catalog.chosen(settings, (is_stored and self._settings.current.playlist) or ())

    async def _start_first(self, settings: Settings) -> Session:
        """While a Pi boots, a process may fail to start for reasons that soon pass."""
        for _ in range(START_TRIES - 1):
            try:
                return await self._start(settings, self._chosen(settings))
            except Mistake as mistake:
                if mistake.code != "unavailable":
                    raise
                log.warning("Trying again, since %s", mistake)
                await asyncio.sleep(RETRY_S)
        return await self._start(settings, self._chosen(settings))

    async def _take_over(self) -> None:
        if self._running:
            self._running = False
            self._wall.ended(None)
            await self.session.close()
        while self._successor is None:
            try:
                await self._restart()
            except Mistake as mistake:  # its files have changed since they were last loaded
                if str(mistake) != self.standstill:
                    self.standstill = str(mistake)
                    log.error("The wall stands still until this is mended: %s", mistake)
                await asyncio.sleep(RETRY_S)
        self.standstill = ""
        (self.session, pick, _), self._successor = self._successor, None
        self._running = True
        await self._wall.begin(self.session, self._crashed, pick)

    async def _restart(self) -> None:
        async with self._starting:
            if self._successor is None:
                session = await self._start(self._settings.current, self.newest.wanted)
                self._successor = Successor(session)

    async def _offer_after_round(self, session: Session) -> None:
        """It takes over sooner only if it replaces a successor that was not going to wait."""
        waiting = self._successor or Successor(session, patient=True)
        await self._offer(waiting._replace(session=session))

    async def _offer(self, successor: Successor) -> None:
        unused, self._successor = self._successor, successor
        self._wall.session_ready()
        if unused:
            await unused.session.close()

    async def _start(self, settings: Settings, sources: Sequence[Source]) -> Session:
        """Raises Mistake if every game is broken. A session in which none fits the wall is fine."""
        session = await self._load(settings, sources)
        if not session.sources and not any(each.unfit for each in session.refused.values()):
            await session.close()
            raise _why_no_game(session)
        _log_refusals(session)
        return session

    async def _load(self, settings: Settings, sources: Sequence[Source]) -> Session:
        return await Session.start(
            settings, self._wall_of(settings), sources, self._runner, self.on_files
        )

    def _wall_of(self, settings: Settings) -> Wall:
        return settings.shape(self.missing_leds(settings.wall.width, settings.wall.height))

    async def _runner(self) -> Runner:
        spare, self._spare = self._spare, None
        if spare and not (runner := await spare).closed:  # it may have waited for hours
            return runner
        return await self._launch()


def differing(settings: Settings, others: Settings) -> list[str]:
    return [key for key in SESSION_KEYS if getattr(settings, key) != getattr(others, key)]


def _log_refusals(session: Session) -> None:
    for source, refusal in session.refused.items():
        level = logging.INFO if refusal.unfit else logging.WARNING
        log.log(level, "Leaving out %s: %s", source.name, refusal.reason)
    if not session.sources:
        log.warning("%s", session.no_game_problem)


def _why_no_game(session: Session, field: str = "") -> Mistake:
    reasons = [refusal.reason for refusal in session.refused.values()]
    if len(reasons) == 1:
        return Mistake(reasons[0], field=field)
    text = "\n".join(["no game can be played.", *reasons])
    on_page = "none of these games can be played."
    if all(refusal.unfit for refusal in session.refused.values()):
        on_page = f"no game fits a wall of {session.wall.width}x{session.wall.height}."
    return Mistake(text, field=field, on_page=on_page)
