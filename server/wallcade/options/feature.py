"""Hands the arcade the options that the owner has set, and serves the routes for them."""

import asyncio
import zlib
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import msgspec
from aiohttp import web

from wallcade.arcade import events
from wallcade.feature import Feature, Finding
from wallcade.kit.options import MAX_FILE_BYTES, DeclaredOptions, OptionInfo
from wallcade.options import jobs
from wallcade.options.messages import GameOptions, OptionsState, OptionStatus, TableContent
from wallcade.options.store import OptionStore, rows_of
from wallcade.runner import catalog
from wallcade.runner.catalog import Source
from wallcade.wall.live_wall import LiveWall
from wallcade.wall.session import Session
from wallcade.web.api import Routes, answer, read_body, read_json
from wallcade_shared.mistakes import Mistake, suggest

OPTIONS = "/api/games/{game}/options"
TABLE = OPTIONS + "/{key}"


class NamedGame(NamedTuple):
    """The game that a route names."""

    source: Source
    declared: DeclaredOptions


class Options(Feature):
    """The routes for options. Each one that makes a change responds as its GET then would."""

    def __init__(self, wall: LiveWall) -> None:
        self._wall = wall
        self._store = OptionStore(wall.data)
        self._state = OptionsState([])
        self._problems: list[Finding] = []
        # The session from which the state and the problems were last built.
        self._described: Session | None = None
        wall.session_began.subscribe(self._hand_over)

    def routes(self) -> Routes:
        return [
            web.get(OPTIONS, self._get),
            web.patch(OPTIONS, self._change),
            web.get(TABLE, self._get_table),
            web.put(TABLE, self._put_table),
            web.delete(TABLE, self._delete_table),
        ]

    def state(self) -> OptionsState:
        self._describe()
        return self._state

    def problems(self) -> Iterable[Finding]:
        self._describe()
        return self._problems

    def _hand_over(self) -> None:
        self._wall.game_options = {
            game: self._store.fitting(game, declared.infos)[0]
            for game, declared in self._wall.supervisor.session.options.items()
        }

    def _describe(self) -> None:
        if (session := self._wall.supervisor.newest) is self._described:
            return
        self._described, self._state, self._problems = session, OptionsState([]), []
        for game, (infos, defaults) in session.options.items():
            title, (own, invalid_keys) = session.titles[game], self._store.fitting(game, infos)
            values = defaults | own
            options = [_status(key, infos[key], values.get(key), key in own) for key in infos]
            if options:
                self._state.game_options.append(GameOptions(game, title, options))
            for key in invalid_keys:
                text = (
                    f"{title} has changed, so your choice for “{infos[key].label}” no longer fits "
                    "and the game uses its own. Set it again."
                )
                self._problems.append(Finding("game", f"{game} {key}", text))

    async def _get(self, request: web.Request) -> web.Response:
        return self._numbers_and_switches(await self._game(request))

    async def _change(self, request: web.Request) -> web.Response:
        game = await self._game(request)
        infos, changes = game.declared.infos, dict[str, bytes | None]()
        for key, value in (await read_json(request, dict[str, Any])).items():
            try:
                if key not in infos:
                    raise Mistake(f"there is no such option. {suggest(key, infos)}")
                fitted = infos[key].fit(infos[key].default if value is None else value)
            except Mistake as mistake:
                raise Mistake(mistake.reason, field=key) from None
            changes[key] = None if value is None else msgspec.json.encode(fitted)
        self._set(game, changes)
        return self._numbers_and_switches(game)

    async def _get_table(self, request: web.Request) -> web.Response:
        return self._table(*await self._game_and_table(request))

    async def _put_table(self, request: web.Request) -> web.Response:
        game, key = await self._game_and_table(request)
        rows = await jobs.read_table(game.source, key, await read_body(request, MAX_FILE_BYTES))
        self._set(game, {key: rows})
        return self._table(game, key)

    async def _delete_table(self, request: web.Request) -> web.Response:
        game, key = await self._game_and_table(request)
        self._set(game, {key: None})
        return self._table(game, key)

    def _set(self, game: NamedGame, changes: Mapping[str, bytes | None]) -> None:
        name = game.source.name
        self._store.change(name, changes)
        self._described = None
        if running := self._wall.supervisor.session.options.get(name):
            values, _ = self._store.fitting(name, running.infos)
            self._wall.queue.post(events.SetOptions(name, values))

    def _numbers_and_switches(self, game: NamedGame) -> web.Response:
        infos, defaults = game.declared
        values = defaults | self._store.fitting(game.source.name, infos)[0]
        keys = [key for key, info in infos.items() if info.kind in ("number", "switch")]
        return answer({key: msgspec.Raw(values[key]) for key in keys})

    def _table(self, game: NamedGame, key: str) -> web.Response:
        infos, defaults = game.declared
        own = self._store.fitting(game.source.name, infos)[0].get(key)
        rows = rows_of(own or defaults[key])
        used = {*infos[key].columns}.union(*rows)
        columns = [name for name in infos[key].columns + infos[key].optional if name in used]
        return answer(TableContent(columns, rows, is_set=own is not None))

    async def _game(self, request: web.Request) -> NamedGame:
        """Find the game that a route names. It need not be in the playlist yet."""
        name, session = request.match_info["game"], self._wall.supervisor.newest
        for source in session.sources:
            if source.name == name:
                return NamedGame(source, session.options[name])
        known = await asyncio.to_thread(catalog.known, self._wall.settings.current)
        if name not in known:
            reason = f"there is no game {name[:40]!r}. {suggest(name, known)}"
            raise Mistake(reason, code="not_found")
        return NamedGame(known[name], await jobs.describe(known[name]))

    async def _game_and_table(self, request: web.Request) -> tuple[NamedGame, str]:
        game, key = await self._game(request), request.match_info["key"]
        tables = [name for name, info in game.declared.infos.items() if info.kind == "table"]
        if key not in tables:
            reason = f"this game has no table {key[:40]!r}. {suggest(key, tables)}"
            raise Mistake(reason, code="not_found")
        return game, key


def _status(key: str, info: OptionInfo, value: bytes | None, is_set: bool) -> OptionStatus:
    if value is None:  # it is an action
        return OptionStatus(key, info, None, is_set, 0)
    shown = len(rows_of(value)) if info.kind == "table" else msgspec.json.decode(value)
    return OptionStatus(key, info, shown, is_set, zlib.crc32(value))
