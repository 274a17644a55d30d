"""The running node: frames go to every output and cues to the speaker, and the stations play."""

import asyncio
import logging
import socket
import time
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from wallcade_node.audio.cue_scheduler import CueScheduler
from wallcade_node.audio.mixer import Mixer
from wallcade_node.config.node_config import NodeConfig
from wallcade_node.connection.auth import Credentials
from wallcade_node.connection.setup_link import SetupLink
from wallcade_node.connection.wall_feed import WallFeed
from wallcade_node.hardware import DEFAULT_SIZE, running_hardware
from wallcade_node.outputs.terminal import Terminal
from wallcade_node.render.driver import OutputDriver
from wallcade_node.render.idle_animation import idle_frame
from wallcade_node.setup.kept_programme import KeptProgramme
from wallcade_node.setup.live_outputs import LiveOutputs
from wallcade_node.setup.remote_setup import RemoteSetup, assignment_file
from wallcade_node.stations.devices import watch_devices
from wallcade_node.stations.ring import draw_rings
from wallcade_node.stations.station import Station
from wallcade_shared.frames import Frame, for_leds
from wallcade_shared.node_link import Origin, is_node_name
from wallcade_shared.node_reports import OutputReport, Report
from wallcade_shared.outputs import WledSettings
from wallcade_shared.protocol import Cue, Show
from wallcade_shared.watchdog import keep_alive

IDLE_AFTER_S = 1.0  # so that a quick reconnection does not start the animation
IDLE_FRAME_S = 1 / 30

log = logging.getLogger(__name__)


class Node:
    """Owns the feed, the sound and the stations, and passes each frame to every output's driver.

    While there is no server, it shows the idle animation instead, unless the wall was dark or
    its LEDs were released or shared.
    """

    def __init__(
        self, config: NodeConfig, data_dir: Path, name: str | None = None, child: bool = False
    ) -> None:
        """A node with a `name` can be set up from the server's page.

        A `child` was started by the server, and saves nothing to disk.
        """
        self._config = config
        self._name = name
        self._kept = assignment_file(data_dir, name) if name and not child else None
        wall = zlib.crc32(f"{config.server} {name}".encode())  # nodes may share a folder
        self._programme = KeptProgramme(None if child else data_dir / f"programme-{wall:08x}.json")
        self._origin: Origin = "server" if child else "flag" if name else "machine"
        self._live = LiveOutputs()
        wleds = [(o.name, s) for o in config.outputs if isinstance(s := o.settings, WledSettings)]
        self._live.want(wleds, config.side_by_side, own=True)
        self._fixed = tuple(o for o in config.outputs if not isinstance(o.settings, WledSettings))
        self._outlines = [output.outline(*DEFAULT_SIZE) for output in self._fixed]
        self._credentials = Credentials(data_dir, name, config.source)
        self._feed = WallFeed(config.server, self._credentials, self)
        self._mixer = Mixer(config.volume)
        self._cues = CueScheduler(config.server, self._mixer)
        self._stations = [Station(each, self._light_rings) for each in config.stations]
        self._drivers: list[OutputDriver] = []
        self._rings: OutputDriver | None = None
        self._last: Frame = np.zeros((*DEFAULT_SIZE, 3), np.uint8)
        self._lost = asyncio.Event()
        self._lost_at = 0.0
        self._wall_size = (0, 0)
        self._is_silent = self._programme.current.dark
        self._is_released = self._programme.current.released

    async def run(self) -> None:
        """Run until cancelled, and leave the LEDs dark."""
        config = replace(self._config, outputs=self._fixed)
        async with running_hardware(config, self._mixer) as (self._drivers, self._rings, speaker):
            self.on_lost()
            gestures = [station.on_gesture for station in self._stations]
            jobs = [
                watch_devices(config.stations, gestures, config.keyboard),
                self._live.run(),
                self._programme.run(),
                self._play_idle_animation(),
                keep_alive(lambda: True),  # it only has to prove that the event loop runs
                *(station.run(config.server, self._credentials) for station in self._stations),
            ]
            link = None
            if name := self._name or self._name_for_reports():
                setup = RemoteSetup(
                    config, self._kept, self._live, self._report, self._mixer, speaker
                )
                link = SetupLink(config.server, name, self._origin, self._credentials, setup)
                jobs.append(link.run())
            await asyncio.gather(self._feed.run(link), *jobs)

    def on_frame(self, frame: Frame) -> None:
        self._lost.clear()
        if not self._feed.is_dimmed:
            frame = for_leds(frame, self._programme.current.brightness)
        self._last = frame
        self._offer(frame)
        if (size := (frame.shape[1], frame.shape[0])) != self._wall_size:
            self._wall_size = size
            self._outlines = [output.outline(*size) for output in self._fixed]
            self._warn_of_size_mismatches()

    def on_show(self, show: Show) -> None:
        before = self._programme.current, self._is_silent
        self._programme.follow(show)
        self._is_silent = show.blackout or show.closed
        if before != (self._programme.current, self._is_silent):
            self._light_rings()
            if self._is_silent:
                self._cues.stop()
                self._mixer.drop_effects()
        was_released, self._is_released = self._is_released, show.released
        if show.released and not was_released:
            self._offer(self._last)
        if self._config.volume:
            self._mixer.volume = self._config.volume * show.volume
            self._cues.follow(show)

    def on_cue(self, cue: Cue) -> None:
        if self._config.volume:
            self._cues.cue(cue)

    def on_lost(self) -> None:
        self._cues.stop()
        if not self._lost.is_set():
            self._lost_at = time.monotonic()
            self._lost.set()

    def _name_for_reports(self) -> str | None:
        """The name under which an unnamed node reports its health.

        A node that only draws in a terminal has none, so it is not listed as a problem if it stops.
        """
        config = self._config
        has_stations = config.stations and not config.keyboard
        if not has_stations and all(output.kind is Terminal for output in config.outputs):
            return None
        name = socket.gethostname().partition(".")[0]
        return name if is_node_name(name) else "node"

    def _report(self) -> Report:
        return Report(
            outputs=tuple(map(OutputDriver.report, self._drivers, self._outlines)),
            stations=tuple(each.report(f"Station {n}") for n, each in enumerate(self._stations, 1)),
            rings=self._rings.report(OutputReport("The rings", "waiting")) if self._rings else None,
        )

    def _warn_of_size_mismatches(self) -> None:
        for output in self._fixed:
            if mismatch := output.size_mismatch(*self._wall_size):
                log.warning("%s %s", output.name, mismatch)

    def _light_rings(self) -> None:
        if self._rings:
            settings = [station.settings for station in self._config.stations]
            rings = draw_rings(settings, [station.ring_state for station in self._stations])
            brightness = 0 if self._is_silent else self._programme.current.brightness
            self._rings.offer(for_leds(rings, brightness))

    async def _play_idle_animation(self) -> None:
        while await self._lost.wait():
            seconds = time.monotonic() - self._lost_at - IDLE_AFTER_S
            if seconds > 0 and self._lost.is_set():
                programme = self._programme.current
                self._is_released = programme.released
                brightness = 0 if programme.dark else programme.brightness
                self._offer(idle_frame(seconds, self._last, brightness))
            await asyncio.sleep(IDLE_FRAME_S)

    def _offer(self, frame: Frame) -> None:
        card = self._live.card()
        released = self._is_released
        if card is not None and card.shape == frame.shape:
            frame, released = card, False
        for driver in self._drivers:
            driver.offer(None if released else frame)
        self._live.offer(frame, released)
