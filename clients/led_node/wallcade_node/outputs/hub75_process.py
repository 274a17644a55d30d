"""The process that holds rpi-rgb-led-matrix for one `hub75` output.

The library keeps the GIL until the panels' next refresh, and it answers options that it rejects by
exiting or crashing. In the node's own process, that would hold up or end the sound and the knobs.

The argument is the library's options, as JSON, and standard input is a socket. This process sends
the panels' size, and sends it again each time that it has shown a frame of RGB bytes.
"""

import json
import signal
import socket
import struct
import sys
from typing import Any

from PIL import Image

SIZE = struct.Struct("II")  # width and height


def show_frames(values: dict[str, Any], link: socket.socket) -> None:
    import rgbmatrix

    options = rgbmatrix.RGBMatrixOptions()
    for key, value in values.items():
        setattr(options, key, value)
    matrix = rgbmatrix.RGBMatrix(options=options)  # it stops the refresh when it is freed
    canvas = matrix.CreateFrameCanvas()
    size, frame_bytes = (canvas.width, canvas.height), canvas.width * canvas.height * 3
    frames = link.makefile("rb")
    link.sendall(SIZE.pack(*size))
    while len(frame := frames.read(frame_bytes)) == frame_bytes:
        canvas.SetImage(Image.frombytes("RGB", size, frame))
        canvas = matrix.SwapOnVSync(canvas)
        link.sendall(SIZE.pack(*size))


if __name__ == "__main__":
    # Ctrl-C and systemd signal this process along with the node, which has a dark frame to show.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    show_frames(json.loads(sys.argv[1]), socket.socket(fileno=sys.stdin.fileno()))
