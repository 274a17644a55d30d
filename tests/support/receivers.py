"""A DDP receiver that follows the rules of WLED and FPP, and shares no code with our sender."""

import socket
import threading
import time
from collections import deque

import numpy as np

WLED_TIMEOUT_S = 2.5
BUFFER_BYTES = 4_000_000
END_LIVE = b"end live"  # which the receiver sends to itself


class DdpReceiver:
    """Listens on loopback. `frames` has the latest pushed frames, each of shape (LEDs, 3).

    A packet that either product would drop or misread is not shown, and is named in `faults`.
    """

    def __init__(self, port=0, host="127.0.0.1"):
        self.frames = deque(maxlen=5000)
        self.faults = []
        self.packets = 0
        self.live_until = 0.0
        self._channels = bytearray()
        self._written = 0
        self._sequence = 0
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        # The usual buffer holds half a second of frames, so a stall could lose the last one.
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, BUFFER_BYTES)
        self._socket.bind((host, port))
        self._socket.settimeout(0.05)
        self.port = self._socket.getsockname()[1]
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._listen, daemon=True)
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self._closing.set()
        self._thread.join()
        self._socket.close()

    @property
    def shows_own_effects(self):
        return time.monotonic() > self.live_until

    def end_live(self):
        """Go back to its own effects, after the packets that have come and are still unread."""
        self._socket.sendto(END_LIVE, self._socket.getsockname())

    def picture(self, width, height):
        """The last frame as rows of pixels, or None unless it has just so many LEDs."""
        if self.frames and len(leds := self.frames[-1]) == width * height:
            return leds.reshape(height, width, 3)
        return None

    def _listen(self):
        while not self._closing.is_set():
            try:
                packet = self._socket.recv(65536)
            except TimeoutError:
                continue
            if packet == END_LIVE:
                self.live_until = 0.0
                continue
            self.packets += 1
            self.live_until = time.monotonic() + WLED_TIMEOUT_S
            if fault := self._take(packet):
                self.faults.append(fault)

    def _take(self, packet):
        if len(packet) < 10:
            return "shorter than a header"
        flags, sequence, data_type, destination = packet[:4]
        offset, length = int.from_bytes(packet[4:8]), int.from_bytes(packet[8:10])
        data = packet[14 if flags & 0x10 else 10 :]
        sequence &= 0x0F
        skipped = sequence and self._sequence and sequence != self._sequence % 15 + 1
        self._sequence = sequence
        rules = {
            "not version 1": flags >> 6 != 1,
            "a query, a reply or a read from storage": flags & 0x0E,
            "FPP takes only destination 1": destination != 1,
            "FPP counts a gap in the sequence": skipped,
            "WLED would read this type as RGBW": data_type >> 3 & 7 == 3,
            "WLED needs whole pixels": offset % 3 or length % 3,
            "the length is not that of the data": length != len(data),
            "over 1440 bytes of data": length > 1440,
        }
        if broken := [rule for rule, is_broken in rules.items() if is_broken]:
            return "; ".join(broken)
        self._channels = self._channels.ljust(offset + length, b"\0")
        self._channels[offset : offset + length] = data
        self._written = max(self._written, offset + length)
        if flags & 0x01:
            shown = bytes(self._channels[: self._written])
            self.frames.append(np.frombuffer(shown, np.uint8).reshape(-1, 3))
            self._written = 0
        return None
