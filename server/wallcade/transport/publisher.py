"""Passes on each tick's picture, show and cues, if they are new."""

import asyncio
from collections.abc import Iterable, Sequence
from typing import Protocol

from wallcade.transport import wire
from wallcade.transport.pictures import Picture
from wallcade_shared.protocol import HEARTBEAT_S, Cue, Show

REPEAT_S = HEARTBEAT_S * 0.8  # so that a late tick or a limited rate still keeps the promise


class Sink(Protocol):
    """Where messages go: the fan-out, or the feed to relays."""

    @property
    def watched(self) -> bool:
        """Whether it has anyone to serve."""

    @property
    def has_audience(self) -> bool:
        """Whether it serves any screen, and not only nodes and their stations."""

    def set_state(self, picture: Picture, for_nodes: Picture | None = None) -> None:
        """`for_nodes` is what they get instead, if they get another."""

    def set_show(self, show: Show) -> None: ...

    def add_cue(self, data: bytes) -> None: ...

    def flush(self) -> None: ...

    def forget(self) -> None: ...


class Publisher:
    """Owns what was last published, and passes on to its sinks only what is new."""

    def __init__(self, sink: Sink) -> None:
        self.sinks = [sink]
        self._now = asyncio.get_running_loop().time
        self.restart(HEARTBEAT_S)

    def restart(self, dt: float) -> None:
        """Forget what was showing. From now on, ticks have this length."""
        self._repeat_after_s = REPEAT_S - dt  # since the next tick would be too late
        self._pixels: tuple[bytes, bytes | None] = (b"", None)
        self._picture: Picture | None = None
        self._node_picture: Picture | None = None
        self._state_at = 0.0
        self._show: Show | None = None
        for sink in self.sinks:
            sink.forget()

    def publish(
        self,
        tick: int,
        pixels: bytes,
        show: Show,
        cues: Iterable[Cue],
        led_pixels: bytes | None = None,
    ) -> None:
        new_picture = new_show = None
        both = pixels, led_pixels
        if both != self._pixels or self._now() - self._state_at > self._repeat_after_s:
            new_picture = self._picture = Picture(tick, pixels)
            self._node_picture = Picture(tick, led_pixels) if led_pixels else None
            self._pixels, self._state_at = both, self._now()
        if show != self._show:
            new_show = self._show = show
        self._send(new_picture, new_show, [wire.event("cue", cue) for cue in cues])

    def repeat(self) -> None:
        """Send the last state again, so that nobody takes a late tick for a dead connection."""
        self._send(self._picture, None, ())

    def _send(self, picture: Picture | None, show: Show | None, cues: Sequence[bytes]) -> None:
        for sink in self.sinks:
            if picture:
                sink.set_state(picture, self._node_picture)
            if show:
                sink.set_show(show)
            for cue in cues:
                sink.add_cue(cue)
            sink.flush()
