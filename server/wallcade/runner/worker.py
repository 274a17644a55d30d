"""Handles the server's requests in the child process: loads games, and steps the arcade."""

import secrets
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import assert_never

from wallcade.arcade.arcade import Arcade
from wallcade.arcade.events import Event
from wallcade.arcade.loaded_game import LoadedGame
from wallcade.kit import assets
from wallcade.kit.plain import plain
from wallcade.kit.wall import Wall
from wallcade.runner import faults, loading, messages
from wallcade.runner.catalog import Source
from wallcade.runner.messages import GameFiles, GameLoaded, GameRefused, TickResult
from wallcade.runner.sound_library import SoundLibrary
from wallcade_shared import frames
from wallcade_shared.mistakes import Mistake

ROUND_ID_BYTES = 10  # an id must be unguessable, because it gives access to the round's replay


class Worker:
    """Holds the loaded games and the arcade. `child.py` does the I/O, and passes it requests."""

    def __init__(self, notify: Callable[[messages.Notice], None]) -> None:
        self._notify = notify
        self._games: dict[str, LoadedGame] = {}
        self._code: dict[str, list[str]] = {}  # each game's files
        self._assets = assets.asked_for()
        self._sounds_sent: set[str] = set()
        self._drawn: tuple[bytes, float] | None = None  # the last frame, and its brightness
        self._pixels = b""
        self._led_pixels: bytes | None = None

    def answer(self, request: messages.Request) -> messages.Reply:
        match request:
            case messages.LoadGame():
                reply: messages.Reply = self._load(request.source, request.wall)
            case messages.Begin():
                reply = self._begin(request)
            case messages.Tick():
                reply = self._tick(request.events)
            case _:
                assert_never(request)
        if (asked_for := assets.asked_for()) != self._assets:
            self._assets = asked_for
            for game in self._code:
                self._list_files(game)
        return reply

    def _load(self, source: Source, wall: Wall) -> GameLoaded | GameRefused:
        self._code[source.name] = [*map(str, loading.code_files(source))] or [source.origin]
        self._list_files(source.name)
        library = SoundLibrary()
        try:
            game = self._games[source.name] = loading.load(source, wall, library)
        except Mistake as mistake:
            cause = traceback.format_exception(mistake.__cause__) if mistake.__cause__ else []
            unfit = mistake.code == "too_large"
            return GameRefused(plain(mistake), unfit, plain("".join(cause).rstrip()))
        new = {name: data for name, data in library.sounds.items() if name not in self._sounds_sent}
        self._sounds_sent.update(new)
        return GameLoaded(game.title, new, game.translations, game.options)

    def _list_files(self, game: str) -> None:
        code = self._code[game]
        used = (self._assets.get(Path(file).resolve(), ()) for file in code)
        self._notify(GameFiles(game, [*code, *(str(path) for paths in used for path in paths)]))

    def _begin(self, begin: messages.Begin) -> messages.Begun:
        self.arcade = Arcade(
            begin.wall,
            begin.dt,
            list(self._games.values()),
            begin.join_url,
            None if begin.seed is None else int(begin.seed),
            begin.flash_limiter,
            begin.handover,
            announce=self._notify,
            new_round_id=partial(secrets.token_hex, ROUND_ID_BYTES),
        )
        return messages.Begun()

    def _tick(self, events: list[Event]) -> TickResult:
        began = perf_counter()
        step = self.arcade.step(events)
        took_s = perf_counter() - began
        brightness = step.show.brightness
        if (drawn := (step.frame.tobytes(), brightness)) != self._drawn:
            self._drawn = drawn
            self._pixels, self._led_pixels = frames.encode_for_displays(step.frame, brightness)
        return TickResult(
            tick=step.tick,
            took_s=took_s,
            pixels=self._pixels,
            led_pixels=self._led_pixels,
            picture=None if step.picture is step.frame else frames.encode(step.picture),
            cues=step.cues,
            show=step.show,
            message_ran=step.message_ran,
            is_unseen=step.is_unseen,
            slide_wanted=step.slide_wanted,
            yous=step.yous,
            renamed=step.renamed,
            named=step.report.named,
            renamed_scores=step.renamed_scores,
            refusals=step.refusals,
            scores=step.report.scores,
            points=step.report.points,
            saved=step.report.saved,
            complaints=step.report.complaints,
            faults=[
                faults.raised(fault, self._games[fault.game].kind, self._code[fault.game])
                for fault in step.report.faults
            ],
            rounds=step.report.rounds,
            line_up=step.line_up,
            empty=self.arcade.empty,
        )
