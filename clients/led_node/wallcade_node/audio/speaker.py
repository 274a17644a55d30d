"""Keeps the mixer playing on a sound device, which may come and go."""

import ctypes
import logging
import threading
from collections.abc import Generator
from contextlib import closing, suppress
from typing import Any

import miniaudio

from wallcade_node.audio.cards import Card, choose_card
from wallcade_node.audio.mixer import CHANNELS, RATE_HZ, Mixer

PERIOD_MS = 20
STALLED_S = 1.5  # miniaudio does not always report that a device has stopped
RETRY_S = 2.0
# NULL would always open, and play nothing, and JACK would try to start a server of its own.
BACKENDS = [backend for backend in miniaudio.Backend if backend.name not in ("NULL", "JACK")]

log = logging.getLogger(__name__)
_ignore_alsa_error = ctypes.CFUNCTYPE(None)(lambda: None)


class Speaker:
    """Owns the sound device, and a thread that opens it again whenever it stops."""

    def __init__(self, mixer: Mixer, sound_card: str | None = None) -> None:
        self.sound_card = sound_card  # may be changed at any time
        self.playing = False
        self.problem: str | None = None  # while a card that was chosen, or has played, is missing
        self._mixer = mixer
        self._blocks = 0
        self._has_warned = False
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="speaker", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()

    def join(self, timeout_s: float) -> None:
        self._thread.join(timeout_s)

    def _run(self) -> None:
        # ALSA, where there is one, would print thirty lines each time that a device is missing.
        with suppress(OSError):
            ctypes.CDLL("libasound.so.2").snd_lib_error_set_handler(_ignore_alsa_error)
        while not self._stopping.is_set():
            wanted = self.sound_card
            try:
                self._play(choose_card(wanted))
            except miniaudio.MiniaudioError:
                self._note_missing("No sound device was found.")
            except LookupError as error:
                self._note_missing(str(error))
            self.playing = False
            self._stopping.wait(RETRY_S if wanted == self.sound_card else 0)

    def _note_missing(self, what: str) -> None:
        self.problem = what if self.sound_card or self._blocks else None
        if not self._has_warned:
            self._has_warned = True
            log.warning("%s The node runs without sound until one appears.", what)

    def _play(self, card: Card | None) -> None:
        """Play until the device stops asking for samples, or another card is the one to use."""
        device = miniaudio.PlaybackDevice(
            nchannels=CHANNELS,
            sample_rate=RATE_HZ,
            buffersize_msec=PERIOD_MS,
            device_id=card and _alsa_id(card),
            backends=[miniaudio.Backend.ALSA] if card else BACKENDS,
            app_name="Wallcade",
        )
        with closing(device):
            self._mixer.drop_effects()  # those cued while there was no device are stale
            stream = self._stream()
            next(stream)
            blocks = self._blocks
            device.start(stream)
            self.playing, self.problem = True, None
            while not self._stopping.wait(STALLED_S) and self._blocks != blocks:
                if choose_card(self.sound_card) != card:
                    return
                blocks = self._blocks
                if self._has_warned:
                    self._has_warned = False
                    log.info("Found a sound device.")

    def _stream(self) -> Generator[bytes, int, None]:
        frames = yield b""
        while True:
            self._blocks += 1
            frames = yield self._mixer.render(frames).tobytes()


def _alsa_id(card: Card) -> Any:
    """`sysdefault` converts the format and shares the card, as the default device does."""
    name = f"sysdefault:CARD={card.id}".encode()
    device_id = miniaudio.ffi.new("ma_device_id *")  # a union, which for ALSA holds the name
    miniaudio.ffi.buffer(device_id)[: len(name)] = name
    return device_id
