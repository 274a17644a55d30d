"""Each kind of flood that one connection can send, and the connection that sends it."""

import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from random import Random
from time import perf_counter
from typing import Any, NamedTuple
from urllib.request import Request, urlopen

from bench.rig.puppets import POLL_S, Puppet
from tests.support.harness import OPERATOR_KEY
from wallcade.load.websocket import BINARY, TEXT, Address

FULL_RATE_HZ = 240  # just within the limit
MAX_BURST_S = 0.1  # what is owed from longer ago is forgotten, to keep within the limit
LONG_NAME = "e\u0301" * 1300  # nearly 4 KB, all of which is to be normalised
GAMES = ("ricochet", "pong")  # in every playlist that is flooded
JOIN_WAIT_S = 0.1  # a visitor who hangs up waits no longer for a seat

_requests = ThreadPoolExecutor(32)

Send = Callable[[Puppet, int], None]  # sends the message with this number


class Flood(NamedTuple):
    send: Send
    role: str = "player"
    rate_hz: float = FULL_RATE_HZ
    hangs_up: bool = False  # as soon as it has joined, to connect again
    keeps_token: bool = True


def in_turn(*sends: Send) -> Send:
    return lambda puppet, number: sends[number % len(sends)](puppet, number // len(sends))


def event(name: str, payload: Callable[[int], Any] = lambda _: {}) -> Send:
    return lambda puppet, number: puppet.emit(name, payload(number))


def command(method: str, route: str, body: Callable[[Puppet, int], dict[str, Any]]) -> Send:
    """The owner's commands go over HTTP, each without waiting for the answer to the last."""

    def send(puppet: Puppet, number: int) -> None:
        url = f"http://{puppet.address.host}/api/{route}"
        content = json.dumps(body(puppet, number)).encode()
        request = Request(url, content, {"Authorization": f"Bearer {OPERATOR_KEY}"}, method=method)
        _requests.submit(lambda: urlopen(request).close())  # most are refused, which is expected

    return send


def raw(kind: int, message: bytes) -> Send:
    return lambda puppet, _: puppet.websocket.send(kind, message)


def move(puppet: Puppet, number: int) -> None:
    """Work one of the controls that it has been given, at random."""
    random = Random(number)
    controls = puppet.latest.get("you", {}).get("controls") or [{"name": "none", "kind": "dial"}]
    control = random.choice(controls)
    values = {"dial": random.random(), "stick": [random.uniform(-1, 1), random.uniform(-1, 1)]}
    value = values.get(control["kind"], random.random() < 0.5)
    puppet.emit("input", {"control": control["name"], "value": value})


def vote(puppet: Puppet, number: int) -> None:
    ballot = [choice["game"] for choice in puppet.latest.get("show", {}).get("ballot", ())] or GAMES
    puppet.emit("vote", {"game": ballot[number % len(ballot)]})


def settings(puppet: Puppet, number: int) -> dict[str, Any]:
    return {
        "brightness": 0.5 + number % 50 / 100,
        "volume": number % 10 / 10,
        "names": number % 2 == 0,
        "message": f"Message {number} " * 12,
    }


def skip(puppet: Puppet, number: int) -> dict[str, Any]:
    return {"skip": puppet.latest.get("status", {}).get("round", 0)}


join, leave = event("join"), event("leave")
rename = event("name", lambda number: {"name": f"Name {number}"})
watch = event("watch", lambda number: {"fps": (0, 60, 1, 250)[number % 4]})
leave_join = in_turn(leave, join)

FLOODS = {
    "none": Flood(lambda *_: None, rate_hz=1),
    "join-leave": Flood(leave_join),
    "join-leave-20": Flood(leave_join, rate_hz=20),
    "join-leave-2": Flood(leave_join, rate_hz=2),
    "join-leave-0.5": Flood(leave_join, rate_hz=0.5),
    "join": Flood(join),
    "leave": Flood(leave),
    "input": Flood(move),
    "vote": Flood(vote),
    "name": Flood(rename),
    "long-name": Flood(event("name", lambda _: {"name": LONG_NAME})),
    "watch": Flood(watch),
    "mixed": Flood(in_turn(leave, join, rename, move, vote, watch)),
    "refused": Flood(
        in_turn(
            event("input", lambda _: {"control": "x" * 3000, "value": 1}),
            event("input", lambda _: {"control": "x", "value": float("nan")}),
            event("vote", lambda _: {"game": "none"}),
            event("name", lambda _: [[]] * 3000),
            event("unknown"),
        )
    ),
    "malformed": Flood(
        in_turn(raw(BINARY, b"\xc1"), raw(BINARY, b"\x91" * 4000), raw(TEXT, b'42["join"]'))
    ),
    "reconnect": Flood(lambda *_: None, hangs_up=True),
    "reconnect-anew": Flood(lambda *_: None, hangs_up=True, keeps_token=False),
    "reconnect-leave": Flood(leave, hangs_up=True, keeps_token=False),
    "pick": Flood(command("POST", "playing", lambda _, n: {"pick": GAMES[n % 2]}), "operator"),
    "skip": Flood(command("POST", "playing", skip), "operator"),
    "set": Flood(command("PATCH", "settings", settings), "operator"),
}


class Flooder:
    """Owns one connection at a time, sends a flood on it, and connects again when it ends."""

    def __init__(self, address: Address, flood: Flood) -> None:
        self.puppet = Puppet(address, flood.role)
        self.sent = 0
        self.connections = 1
        self._address = address
        self._flood = flood
        self._token: str | None = None
        self._due: float | None = None  # known once the connection is greeted

    def tend(self) -> float:
        """Send what is due, and return the seconds for which it can be left."""
        puppet, flood, now = self.puppet, self._flood, perf_counter()
        if puppet.lost:
            self.puppet, self._due = Puppet(self._address, flood.role, self._token), None
            self.connections += 1
        if puppet.lost or not puppet.greeted:
            return POLL_S
        if flood.keeps_token:
            self._token = puppet.latest["hello"].get("token")
        if self._due is None:
            self._due = now + (JOIN_WAIT_S if flood.hangs_up else 1 / flood.rate_hz)
        if flood.hangs_up and (puppet.joined or now >= self._due):
            self._send()
            puppet.close()
            return 0
        self._due = max(self._due, now - MAX_BURST_S)
        while self._due <= now:
            self._send()
            self._due += 1 / flood.rate_hz
        return min(self._due - now, POLL_S)

    def _send(self) -> None:
        self.puppet.attempt(self._flood.send, self.puppet, self.sent)
        self.sent += 1
