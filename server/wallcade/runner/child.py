"""The arcade's process: requests come on standard input, and replies go to standard output.

The process never outlives the server. While it waits for a request, it ends when its input closes.
While it works, a timer ends it if it takes too long. The timer does not need the GIL, so it also
stops a game that is stuck in C code.
"""

import ctypes
import faulthandler
import gc
import io
import logging
import os
import signal
import sys
import traceback
from typing import BinaryIO

from wallcade.runner import messages
from wallcade.runner.memory import garbage
from wallcade.runner.worker import Worker
from wallcade_shared.logs import FORMAT, TIME_FORMAT

STDIN, STDOUT, STDERR = 0, 1, 2
PR_SET_PDEATHSIG = 1


def main() -> None:
    requests, replies = _take_pipes()
    _prepare_to_end(replies)
    logging.basicConfig(format=FORMAT, datefmt=TIME_FORMAT)
    sys.dont_write_bytecode = True  # a cached .pyc can hide a quick second save of a game

    def send(message: messages.Reply | messages.Notice) -> None:
        replies.write(messages.pack(message))
        replies.flush()

    worker = Worker(send)
    send(messages.Started(os.getpid()))
    while header := requests.read(messages.HEADER.size):
        _, size = messages.HEADER.unpack(header)
        request = messages.read_request(requests.read(size))
        _end_after(request.patience_s, replies)
        send(worker.answer(request))
        _end_after(0, replies)
        if isinstance(request, messages.Begin):
            gc.freeze()  # exempts what is loaded so far from garbage collection during play
        elif isinstance(request, messages.Tick):
            garbage.suit(len(worker.arcade.seats.visitors))
            garbage.tick()


def _end_after(seconds: float, replies: BinaryIO) -> None:
    """Set the timer that ends this process, or stop it if `seconds` is 0.

    faulthandler's own timer is used only on Windows, since it starts a thread each time it is set.
    """
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_REAL, seconds)
    elif seconds:
        faulthandler.dump_traceback_later(seconds, file=replies, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()


def _take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Move the pipes out of games' reach. A game's input is empty, and it prints to the log."""
    pipes = os.fdopen(os.dup(STDIN), "rb"), os.fdopen(os.dup(STDOUT), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), STDIN)
    os.dup2(STDERR, STDOUT)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True, errors="backslashreplace")
    return pipes


def _prepare_to_end(replies: BinaryIO) -> None:
    """Arrange for the stack to be sent to the server, however this process dies."""
    faulthandler.enable(replies, all_threads=False)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which ends us
    if sys.platform != "win32":
        import resource

        for number in (signal.SIGTERM, signal.SIGALRM):
            signal.signal(number, signal.SIG_DFL)
            faulthandler.register(number, replies, chain=True)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":  # here the kernel can end this process as soon as the server ends
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


if __name__ == "__main__":
    status = 0
    try:
        main()
    except BrokenPipeError:
        pass
    except BaseException:
        traceback.print_exc()
        status = 1
    finally:
        os._exit(status)  # without waiting for a game's threads
