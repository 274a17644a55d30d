"""Puts `wallcade serve` together: a wall, its features, and the ports on which they are served."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing
from typing import NamedTuple

from aiohttp import web

from wallcade.backup.feature import Backup
from wallcade.camera.feature import Camera
from wallcade.data.folder import DataFolder
from wallcade.feature import Feature
from wallcade.home_assistant.feature import HomeAssistant
from wallcade.live_input.feature import LiveInput
from wallcade.moderation.feature import Moderation
from wallcade.nodes.arrangement import sized_for
from wallcade.nodes.feature import NodesFeature
from wallcade.options.feature import Options
from wallcade.owner.feature import Owner
from wallcade.owner.recent_errors import RecentErrors
from wallcade.owner.sign_in import link_advice
from wallcade.replays.feature import Replays
from wallcade.runner.process import ArcadeProcess, Launch
from wallcade.scores.feature import Scores
from wallcade.settings.live import LiveSettings
from wallcade.settings.sources import Given
from wallcade.slides.feature import Slides
from wallcade.wall.clock import SystemClock
from wallcade.wall.commands import RoundCommands
from wallcade.wall.live_wall import LiveWall
from wallcade.wall.reloader import Reloader, follow_folders
from wallcade.web import addresses, internet_checks, pages
from wallcade.web.api import add_public
from wallcade.web.app import spectator_app
from wallcade.web.https import Https, owners_url
from wallcade.web.lifetime import run_until_stopped
from wallcade.web.metrics import registry_for
from wallcade_shared.outputs import WledSettings
from wallcade_shared.watchdog import keep_alive

ADDRESS_CHECK_S = 3


class Addresses(NamedTuple):
    visitors: str
    camera: str  # the server's own address, because relays do not serve the camera view
    owner: str
    sign_in_link: str
    advice: tuple[str, ...]  # lines that explain the browser's warning at the owner's address


class Server(NamedTuple):
    """A wall and its features, ready to be started."""

    wall: LiveWall
    features: list[Feature]
    owner: Owner
    app: web.Application
    listener: socket.socket
    https: Https

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self.wall.run())
            for feature in self.features:
                tasks.create_task(feature.run())


@asynccontextmanager
async def assemble(
    given: Given,
    wleds: Sequence[WledSettings] = (),
    launch: Launch = ArcadeProcess.launch,
    system: SystemClock | None = None,
) -> AsyncIterator[Server]:
    settings = given.settings
    async with AsyncExitStack() as stack:
        errors = stack.enter_context(closing(RecentErrors()))  # first, to catch every warning
        listener = stack.enter_context(addresses.listen(settings.host, settings.port))
        data = await stack.enter_async_context(DataFolder(settings.data_dir).writing())
        https = Https(settings, data)
        wall = LiveWall(LiveSettings(given, data), data, launch, system or SystemClock())
        registry = registry_for(wall.gateway.fanout)
        rounds = RoundCommands(wall)

        def problems() -> list[str]:
            return [problem.text for problem in owner.health.problems()]

        features: list[Feature] = [
            scores := Scores(wall),
            replays := Replays(wall),
            Moderation(wall),
            Options(wall),
            slides := Slides(wall),
            NodesFeature(wall, listener.getsockname()[1], wleds),
            Camera(wall, https),
            LiveInput(wall),
            HomeAssistant(wall, rounds, problems),
        ]
        features.append(Backup(wall, features))
        if settings.redis:
            from wallcade.relay.feed import RelayFeed  # redis is an optional dependency

            features.append(RelayFeed(settings.redis, wall, scores.keeper, slides.library))
        if settings.redis and settings.relay_players:
            from wallcade.relay.relayed_players import RelayedPlayers
            from wallcade.relay.replay_copies import ReplaySender

            features.append(RelayedPlayers(settings.redis, wall))
            features.append(ReplaySender(settings.redis, replays.for_players))
        features.append(owner := Owner(wall, rounds, features, https, errors, registry))

        for feature in features:
            stack.push_async_callback(feature.close)
        stack.push_async_callback(wall.close)
        app = spectator_app(
            wall.gateway.sockets,
            wall.sounds,
            lambda: wall.join_url,
            lambda: wall.tick_loop.healthy,
            registry,
        )
        app[pages.GAME_TRANSLATIONS] = lambda: wall.supervisor.session.translations.values()
        add_public(app, [web.get("/play", pages.page("play")), *internet_checks.ROUTES])
        for feature in features:
            feature.mount(app)
        yield Server(wall, features, owner, app, listener, https)


async def serve(
    given: Given,
    reload: bool,
    on_ready: Callable[[Addresses], None],
    wleds: Sequence[WledSettings] = (),
) -> None:
    """Serve until the process is stopped. `on_ready` is called with the wall's addresses."""
    async with assemble(await sized_for(wleds, given), wleds) as server:
        wall, https, address = server.wall, server.https, server.listener.getsockname()[:2]
        wall.own_url = addresses.own_url(*address)
        url = wall.settings.current.public_url or wall.own_url
        if reloader := Reloader(given.settings, wall.supervisor.reload) if reload else None:
            wall.supervisor.on_files = reloader.watch
        # Write new keys now, because a node on this machine may be waiting to read its key.
        await asyncio.gather(https.renew(), wall.data.flush())
        await wall.start(f"{url}/play")
        owners = owners_url(wall.server_url, https.port)
        advice = link_advice(wall.server_url, owners, https.is_self_signed)

        async def work() -> None:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(server.run())
                tasks.create_task(keep_alive(lambda: wall.tick_loop.healthy))
                tasks.create_task(https.keep_in_date())
                tasks.create_task(follow_address(wall, *address))
                tasks.create_task(follow_folders(given.settings, wall.supervisor.refresh))
                if reloader:
                    tasks.create_task(reloader.run())

        await run_until_stopped(
            server.app,
            wall.gateway.sockets,
            {server.listener: None, **https.listeners},
            work(),
            lambda: on_ready(
                Addresses(url, wall.server_url, owners, server.owner.access.link(), advice)
            ),
        )


async def follow_address(wall: LiveWall, host: str, port: int) -> None:
    """Keep the join address up to date.

    A Pi often starts before its network is up, and may be given another address later.
    """
    while True:
        await asyncio.sleep(ADDRESS_CHECK_S)
        wall.own_url = await asyncio.to_thread(addresses.own_url, host, port)
        wall.move_to(f"{wall.settings.current.public_url or wall.own_url}/play")
