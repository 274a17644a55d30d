"""Mixes effects and a loop into one stream of samples. It has no device and no clock."""

import threading
from collections import deque
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wallcade_shared.protocol import CueMode

RATE_HZ = 44100
CHANNELS = 2
FULL_SCALE = 32768
MAX_VOICES = 24
MAX_QUEUED = 16
CUT_FRAMES = RATE_HZ // 200  # 5 ms: a sound that is cut fades this long, so as not to click
KNEE = 0.9  # of full scale: below this, samples pass unchanged
RECOVERY_PER_S = 2.0  # how fast the gain returns after a loud moment

Sound = NDArray[np.int16]  # of shape (frames, CHANNELS), never empty
Block = NDArray[np.float32]


@dataclass
class Voice:
    sound: Sound
    at: int = 0

    @property
    def is_over(self) -> bool:
        return self.at >= len(self.sound)

    def add_to(self, block: Block) -> int:
        """Add what comes next to the start of `block`, and return how many frames that was."""
        part = self.sound[self.at : self.at + len(block)]
        block[: len(part)] += part
        self.at += len(part)
        return len(part)

    def cut(self) -> "Voice":
        """A voice that fades out from where this one has got to."""
        tail = self.sound[self.at : self.at + CUT_FRAMES if self.at else 0]
        return Voice((tail * np.linspace(1, 0, len(tail))[:, None]).astype(np.int16))


class Mixer:
    """Owns the sounds that are playing. They start on one thread and render on the device's."""

    def __init__(self, volume: float = 1.0) -> None:
        self.volume = volume
        self._lock = threading.Lock()
        self._voices: deque[Voice] = deque(maxlen=MAX_VOICES)
        self._queue: deque[Voice] = deque()
        self._loop: Voice | None = None
        self._gain = 1.0

    def play(self, sound: Sound, mode: CueMode) -> None:
        """Play at once (`mix`), after the queue (`queue`), or in place of all effects."""
        with self._lock:
            if mode == "interrupt":
                playing = (voice for voice in (*self._voices, *self._queue) if voice.at)
                self._voices = deque((voice.cut() for voice in playing), MAX_VOICES)
                self._queue.clear()
            if mode == "mix":
                self._voices.append(Voice(sound))
            elif len(self._queue) < MAX_QUEUED:
                self._queue.append(Voice(sound))

    def loop(self, sound: Sound | None) -> None:
        """Repeat this sound under the effects. The one already looping carries on."""
        with self._lock:
            if self._loop:
                if self._loop.sound is sound:
                    return
                self._voices.append(self._loop.cut())
            self._loop = None if sound is None else Voice(sound)

    def drop_effects(self) -> None:
        with self._lock:
            self._voices.clear()
            self._queue.clear()

    def render(self, frames: int) -> Sound:
        if not (self._voices or self._queue or self._loop) and self._gain == 1:
            return np.zeros((frames, CHANNELS), np.int16)  # a quick path, as silence is common
        block = np.zeros((frames, CHANNELS), np.float32)
        with self._lock:
            for voice in self._voices:
                voice.add_to(block)
            self._voices = deque((voice for voice in self._voices if not voice.is_over), MAX_VOICES)
            filled = 0
            while self._queue and filled < frames:
                filled += self._queue[0].add_to(block[filled:])
                if self._queue[0].is_over:
                    self._queue.popleft()
            filled = 0
            while self._loop and filled < frames:
                filled += self._loop.add_to(block[filled:])
                self._loop.at %= len(self._loop.sound)
        return self._limit(block)

    def _limit(self, block: Block) -> Sound:
        """Lower the gain of a loud mix, and soft-clip the peaks that pass while it falls."""
        level = block * (self.volume / FULL_SCALE)
        peak = float(np.abs(level).max(initial=KNEE))
        gain = min(KNEE / peak, self._gain + RECOVERY_PER_S * len(block) / RATE_HZ)
        level *= np.linspace(self._gain, gain, len(block), dtype=np.float32)[:, None]
        self._gain = gain
        under = level.clip(-KNEE, KNEE)
        room = 1 - KNEE - 1 / FULL_SCALE
        samples: Sound = np.rint((under + room * np.tanh((level - under) / room)) * FULL_SCALE)
        return samples.astype(np.int16)
