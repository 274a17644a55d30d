"""Puts the pictures of one stream together from their parts. It knows no protocol and no socket."""

from math import inf

SYNC_LASTS_S = 4.0  # after the last push or sync packet, as Art-Net lays down


class Stream:
    """Owns the picture that is being received, and the last whole one.

    A sender that marks the ends of its frames is taken at its word. For any other, a frame ends
    with the wall's last pixel, or else after one more read has failed to bring that.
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
        """Whether any part of a picture has come, since the last stream ended."""
        return self._heard_at > -inf

    def begin_read(self, now: float) -> None:
        self._now = now

    def end_read(self) -> None:
        if self.is_open and self._now - self._heard_at > self._timeout_s:
            self.end()
        elif self._begun_at not in (None, self._now) and not self._is_synced:
            self._finish_frame()

    def write(self, offset: int, values: bytes) -> None:
        """Whatever lies outside the wall is left out."""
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
        """What has been written belongs this much nearer to the start."""
        self._draft[:] = self._draft[channels:].ljust(self.channels, b"\0")

    def sync(self) -> None:
        """The sender says that the frame is whole. It may have sent nothing, if nothing changed."""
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
