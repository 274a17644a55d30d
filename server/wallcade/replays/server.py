"""Plays a replay to the displays, standing in for the server while it does."""

import asyncio
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from wallcade.arcade.flashes import FlashLimiter
from wallcade.arcade.programme import Programme
from wallcade.languages.phrasebook import Phrasebook
from wallcade.replays.replay_file import Replay, Tick
from wallcade.settings.model import Settings
from wallcade.transport.connection import Connection
from wallcade.transport.fanout import Fanout
from wallcade.transport.publisher import Publisher
from wallcade.transport.watcher_handler import WatcherHandler
from wallcade.wall.tick_loop import MAX_CATCH_UP_S
from wallcade.web import addresses
from wallcade.web.app import spectator_app
from wallcade.web.lifetime import run_until_stopped
from wallcade.web.metrics import registry_for
from wallcade_shared import frames
from wallcade_shared.frames import Frame
from wallcade_shared.protocol import VERSION, Auth, Cue, Hello, Show

GATHER_S = 1.5  # the wait after the first display connects, so that the others can too
LINGER_S = 0.5  # the wait at the end, so that the last frame arrives


class ReplayHandler(WatcherHandler):
    async def admit(self, connection: Connection, claim: Auth) -> None:
        if claim.role != "node":  # a node needs no key, as it gets only what a watcher does
            await super().admit(connection, claim)


async def serve_replay(
    replay: Replay,
    ticks: Iterable[tuple[Tick, Frame]],
    settings: Settings,
    on_ready: Callable[[str], None],
) -> None:
    listener = addresses.listen(settings.host, settings.port)
    url = settings.public_url or addresses.own_url(*listener.getsockname()[:2])
    wall, dt = replay.wall, replay.dt
    handler = ReplayHandler(
        Hello(VERSION, wall.width, wall.height, dt * 1000, f"{url}/", missing=wall.missing),
        Fanout(settings.phone_megabits),
        settings.max_connections,
    )
    sounds = {name: sound for tick, _ in replay.ticks() for name, sound in tick.sounds.items()}
    publisher = Publisher(handler.fanout)
    publisher.restart(dt)
    limiter = (
        FlashLimiter(wall.width, wall.height, dt, wall.missing) if settings.flash_limiter else None
    )
    # The owner's settings apply as on the live wall, except those that only concern play.
    operator = replace(settings.operator(), paused=False, message="")
    programme, words = Programme(wall, dt, operator, opens=None), Phrasebook(settings.language, ())

    async def play() -> None:
        loop = asyncio.get_running_loop()
        while not handler.fanout.watched:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        await asyncio.sleep(GATHER_S)
        show, deadline = Show(replay.header.game, "play"), loop.time()
        for number, (tick, frame) in enumerate(ticks, 1):
            if tick.show:
                show = replace(tick.show, sounds=tuple(sounds), ballot=())
            cues = [Cue(number, sound, mode) for sound, mode in programme.cues(tick.cues)]
            programme.picture = frame
            shown = programme.frame(words)
            pixels, led_pixels = frames.encode_for_displays(
                limiter.limit(shown) if limiter else shown, settings.brightness
            )
            publisher.publish(number, pixels, programme.amend(show), cues, led_pixels)
            deadline = max(deadline + dt, loop.time() - MAX_CATCH_UP_S)
            await asyncio.sleep(deadline - loop.time())
        await asyncio.sleep(LINGER_S)

    app = spectator_app(
        handler.sockets, sounds, lambda: url, lambda: True, registry_for(handler.fanout)
    )
    await run_until_stopped(app, handler.sockets, {listener: None}, play(), lambda: on_ready(url))
