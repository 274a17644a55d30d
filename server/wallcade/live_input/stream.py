"""Assembles a stream's packets into pictures. It knows nothing of protocols or sockets."""

from math import inf

SYNC_LASTS_S = 4.0  # how long after a push or sync packet more are expected, as in Art-Net


class Stream:
    """Holds the picture that is being received, and the last complete one.

    If the sender marks the ends of its frames, those marks are used. Otherwise a frame ends with
    the wall's last pixel, or after one more read if that pixel never comes.
    """

    def __init__(self, channels: int, timeout_s: float) -> None:
        self.channels = channels
        self.picture: bytes | None = None  # RGB from the top left; None while there is no stream
        self._timeout_s = timeout_s
        self._draft = bytearray(channels)
        self._now = 0.0
        self._heard_at = self._synced_at = -inf
        self._begun_at: float | None = None  # the read that first changed the draft

    @property
    def is_open(self) -> bool:
        """Whether any part of a picture has arrived since the last stream ended."""
        return self._heard_at > -inf

    def begin_read(self, now: float) -> None:
        self._now = now

    def end_read(self) -> None:
        if self.is_open and self._now - self._heard_at > self._timeout_s:
            self.end()
        elif self._begun_at not in (None, self._now) and not self._is_synced:
            self._finish_frame()

    def write(self, offset: int, values: bytes) -> None:
        """Write channel values at an offset. Any that lie outside the wall are ignored."""
        if not (values and 0 <= offset < self.channels):
            return
        end = min(offset + len(values), self.channels)
        self._draft[offset:end] = values[: end - offset]
        self._heard_at = self._now
        if self._begun_at is None:
            self._begun_at = self._now
        if end == self.channels and not self._is_synced:
            self._finish_frame()

    def shift(self, channels: int) -> None:
        """Move what has been written this many channels towards the start."""
        self._draft[:] = self._draft[channels:].ljust(self.channels, b"\0")

    def sync(self) -> None:
        """Handle the sender's mark of a frame's end. An unchanged frame may have had no data."""
        if self.is_open:
            self._heard_at = self._synced_at = self._now
            if self._begun_at is not None:
                self._finish_frame()

    def end(self) -> None:
        if self.is_open:
            self.picture = self._begun_at = None
            self._draft = bytearray(self.channels)
            self._heard_at = self._synced_at = -inf

    @property
    def _is_synced(self) -> bool:
        return self._now - self._synced_at < SYNC_LASTS_S

    def _finish_frame(self) -> None:
        self.picture, self._begun_at = bytes(self._draft), None
