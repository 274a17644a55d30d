"""Connections without sockets."""

import asyncio
from collections import defaultdict, deque

import msgspec
from socketio import packet

from tests.support.harness import NODE_KEY
from wallcade.transport.connection import Connection
from wallcade_shared import frames
from wallcade_shared.mistakes import Mistake
from wallcade_shared.protocol import VERSION, Auth


def unframe(data):
    """The kind and message of the first WebSocket frame, and the rest. None if it is not whole."""
    if len(data) < 2:
        return None
    start = {126: 4, 127: 10}.get(data[1], 2)
    end = start + (int.from_bytes(data[2:start]) or data[1])
    return (data[0], data[start:end], data[end:]) if end <= len(data) else None


class FakeTransport:
    """Decodes what is written to it. While `stalled`, it holds the bytes as a full socket would."""

    remembered = None  # a limit on the log, for long runs

    def __init__(self):
        self.heard = defaultdict(dict)  # the last of each event
        self.log = deque(maxlen=self.remembered)  # (time, event, payload)
        self.stalled = self.aborted = self.dismissed = False
        self.unsent = b""
        self.answers = {}

    def all(self, event):
        return [payload for _, name, payload in self.log if name == event]

    def times(self, event):
        return [at for at, name, _ in self.log if name == event]

    def resume(self):
        self.stalled, data, self.unsent = False, self.unsent, b""
        self.write(data)

    def write(self, data):
        if self.stalled:
            self.unsent += data
        while data and not self.stalled:
            _, message, data = unframe(data)
            self.hear(message)

    def hear(self, data):
        message = msgspec.msgpack.decode(data)
        if message["type"] == packet.ACK:
            self.answers.pop(message["id"]).set_result(*message["data"])
        elif message["type"] == packet.DISCONNECT:
            self.dismissed = True
        else:
            event, payload = message["data"]
            self.heard[event] = self.heard[event] | payload if event == "status" else payload
            self.log.append((asyncio.get_running_loop().time(), *message["data"]))

    def get_write_buffer_size(self):
        return len(self.unsent)

    def is_closing(self):
        return self.aborted

    def abort(self):
        self.aborted = True


class Phone(FakeTransport):
    """A client of any role that has been let in by a `Gateway`, or another `Handler`."""

    def __init__(self, handler, role="player", token=None, changes=False):
        super().__init__()
        self.connection = Connection(self, "127.0.0.1")
        self._handler = handler
        self._asked = 0
        key = NODE_KEY if role == "node" else None
        handler.opened(self.connection, Auth(VERSION, role, token, key, changes=changes))

    def send(self, event, /, **payload):
        self._handler.received(self.connection, event, payload, None)

    def call(self, event, /, **payload):
        """Send at once, and return a future of the acknowledgement."""
        self._asked += 1
        answer = self.answers[self._asked] = asyncio.get_running_loop().create_future()
        try:
            self._handler.received(self.connection, event, payload, self._asked)
        except Mistake as refusal:
            self.connection.refuse(refusal, self._asked)
        return answer

    def drop(self):
        self.abort()
        self._handler.closed(self.connection)

    def frame(self):
        hello = self.heard["hello"]
        return frames.decode(self.heard["state"]["pixels"], hello["width"], hello["height"])
