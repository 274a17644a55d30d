"""The requests and replies in the API's pages of the manual, and a real wall to replay them on.

    python -m tests.support.api_examples

That command captures anew each reply that no longer agrees with the server. For a new route, write
its request followed by the line `HTTP/1.1 000`, and run the command.
"""

import asyncio
import json
import re
import tempfile
import time
from contextlib import AsyncExitStack, asynccontextmanager
from ipaddress import ip_address
from pathlib import Path
from typing import NamedTuple

import aiohttp

from tests.support import pictures
from tests.support.harness import (
    OPERATOR_KEY,
    ROOT,
    SLIDER,
    Client,
    Command,
    Server,
    free_port,
    until,
    until_seen,
)
from tests.support.owner import TO_WIN
from tests.support.setup_owner import stand_in_wled

# In the order of their replay. The set-up comes last, because it changes the size of the wall.
PAGES = [ROOT / "docs/owners" / name for name in ("api-pages.md", "api.md", "api-setup.md")]
METHOD = "GET|POST|PUT|PATCH|DELETE"
EXAMPLE = re.compile(
    rf"^(?P<request>(?:{METHOD}) /.*?)\n+(?P<reply>HTTP/1\.1 .*?)(?=\n+(?:```|(?:{METHOD}) /))",
    re.DOTALL | re.MULTILINE,
)
LEFT_OUT = "…"  # as a key, it stands for the fields that an example does not show
RANDOM_FIELDS = {"id", "visitor", "token", "url", None}  # None is a reply that is a bare string
LINE_CHARS, SHOWN_ITEMS, SHOWN_LINES = 110, 2, 12
FILES = {
    "cat.gif": pictures.moving([pictures.RED, pictures.BLUE], 500),
    "logo.png": pictures.saved(pictures.quarters(), "PNG"),
    "building.jpg": pictures.saved(pictures.quarters((800, 600))),
    "questions.csv": b"question,answer,wrong 1\nWhich is longer?,The Nile,The Rhine\n",
    "ledmap.json": b'{"width": 3, "height": 2, "map": [0, 1, 2, 5, 4, 3]}',
}
SILENT_SOUND_CARD = "pcm.default.type null"


class Message(NamedTuple):
    """A request or a reply, as the manual writes it."""

    first_line: str
    headers: dict[str, str]
    body: str

    @classmethod
    def parse(cls, text):
        head, _, body = text.partition("\n\n")
        first_line, *headers = head.splitlines()
        return cls(first_line, dict(line.split(": ", 1) for line in headers), body)

    @property
    def is_json(self):
        return self.headers.get("Content-Type") == "application/json"

    def __str__(self):
        headers = "".join(f"\n{name}: {value}" for name, value in self.headers.items())
        return f"{self.first_line}{headers}\n\n{self.body}".rstrip()


class Example(NamedTuple):
    page: Path
    request: Message
    reply: Message
    reply_span: tuple[int, int]  # in the text of the page


def examples():
    return [
        Example(page, *map(Message.parse, found.groups()), found.span("reply"))
        for page in PAGES
        for found in EXAMPLE.finditer(page.read_text(encoding="utf-8"))
    ]


def differences(documented, real):
    """How two replies differ in their status, their type, and the names of their fields."""
    if (documented.first_line, documented.headers) != (real.first_line, real.headers):
        return [f"{real.first_line} {real.headers} {real.body[:300]}"]
    if real.is_json:
        return list(_field_differences(json.loads(documented.body), json.loads(real.body), "reply"))
    if real.headers.get("Content-Type") == "text/csv":
        header = real.body.splitlines()[0]
        return [] if documented.body.splitlines()[0] == header else [f"the columns are {header}"]
    return []


def _field_differences(documented, real, where):
    """Values change from run to run, so a null, or a list shown as empty, agrees with any value."""
    if documented is None or real is None:
        return
    if _kind(documented) != _kind(real):
        yield f"{where} is {real!r}"
    elif isinstance(real, dict):
        shown = documented.keys() - {LEFT_OUT}
        yield from (f"{where}.{key} is gone" for key in shown - real.keys())
        if LEFT_OUT not in documented:
            yield from (f"{where}.{key} is new" for key in real.keys() - shown)
        for key in shown & real.keys():
            yield from _field_differences(documented[key], real[key], f"{where}.{key}")
        if "reason" in real and documented.get("code") != real.get("code"):
            yield f"the refusal's code is {real['code']}"
    elif isinstance(real, list):
        if documented and not real:
            yield f"{where} is empty"
        for number, pair in enumerate(zip(documented, real, strict=False)):
            yield from _field_differences(*pair, f"{where}[{number}]")


def _kind(value):
    return float if type(value) is int else type(value)


class ExampleWall:
    """A running server, and what each id and address in the manual stands for on it."""

    def __init__(self, server, folder, stack):
        self.real_values = {"OPERATOR_KEY": OPERATOR_KEY}
        self._server = server
        self._folder = folder
        self._stack = stack
        self._porch = None

    async def replay(self, example):
        """The real reply, with the manual's ids and addresses in place of this run's."""
        if example.request.first_line == "POST /api/setup/admit":
            await self._start_unpaired_node()
        elif example.request.first_line == "POST /api/setup/nodes/porch/sound":
            await until_seen(self._is_porch_playing_sound)
        elif example.request.first_line == "DELETE /api/nodes/porch":
            await asyncio.to_thread(self._porch.stop)  # its silent card keeps a core busy
        request = Message.parse(_replaced(str(example.request), self.real_values))
        reply = await self._send(request)
        if reply.is_json and example.reply.body:
            self._note_random_values(json.loads(example.reply.body), json.loads(reply.body))
        documented_values = {real: shown for shown, real in self.real_values.items()}
        return reply._replace(body=_replaced(reply.body, documented_values))

    async def _send(self, request):
        method, path = request.first_line.split()
        _check_stays_on_loopback(path, request.body)
        is_file = request.body.startswith("< ")
        body = FILES[request.body.removeprefix("< ")] if is_file else request.body.encode()
        url = self._server.url + path
        async with aiohttp.request(method, url, headers=request.headers, data=body or None) as got:
            has_body = got.status not in (101, 204)
            content = await got.read() if has_body else b""
        is_shown = got.content_type in ("application/json", "text/plain", "text/csv")
        return Message(
            f"HTTP/1.1 {got.status} {got.reason}",
            {"Content-Type": got.content_type} if has_body else {},
            content.decode("utf-8-sig") if is_shown else "",
        )

    def _note_random_values(self, documented, real, field=None):
        if isinstance(documented, dict) and isinstance(real, dict):
            for key in documented.keys() & real.keys():
                self._note_random_values(documented[key], real[key], key)
        elif isinstance(documented, list) and isinstance(real, list):
            for pair in zip(documented, real, strict=False):
                self._note_random_values(*pair, "item")
        elif field in RANDOM_FIELDS and isinstance(real, str) and documented and real:
            self.real_values.setdefault(documented, real)

    async def _start_unpaired_node(self):
        (alsa_config := self._folder / "alsa.conf").write_text(SILENT_SOUND_CARD)
        flags = ["--name", "porch", "--server", self._server.url, "--data-dir", self._folder / "n"]
        env = {"WALLCADE_NODE_KEY": None, "ALSA_CONFIG_PATH": alsa_config}
        node = self._porch = Command("wallcade-node", "run", *flags, env=env)
        self._stack.callback(node.stop)
        shown = await until(lambda: re.search(r"type (\d{3} \d{3}) at", node.output))
        self.real_values["482 913"] = shown[1]

    async def _is_porch_playing_sound(self):
        _, state = await asyncio.to_thread(self._server.api, "GET", "/api/state")
        nodes = state["setup"]["nodes"]
        return any(n["name"] == "porch" and n["report"] and n["report"]["sound"] for n in nodes)


def _replaced(text, replacements):
    longest_first = sorted(replacements, key=len, reverse=True)
    pattern = rf"(?<![\w-])({'|'.join(map(re.escape, longest_first))})(?![\w-])"
    return re.sub(pattern, lambda found: replacements[found[1]], text)


def _check_stays_on_loopback(path, body):
    """An example that names some other device, or searches for all of them, is never sent."""
    hosts = re.findall(r'"host": "([^":]*)', body)
    assert all(ip_address(host).is_loopback for host in hosts), f"{hosts} have no stand-in"
    assert hosts or not path.endswith("/search"), "a search without a host would broadcast"


@asynccontextmanager
async def example_wall(folder):
    """A wall on which Sam has won a round of Slider, with a WLED and a DDP strip beside it."""
    async with AsyncExitStack() as stack:
        (config := folder / "wall.toml").write_text(f'playlist = [{json.dumps(SLIDER)}, "quiz"]')
        https_port = free_port()
        flags = ["--config", config, "--https-port", https_port]
        server = Server(*flags, data_dir=folder / "data")
        stack.callback(server.stop)
        stack.push_async_callback((phone := Client()).close)
        await phone.connect(server.url, "player")
        await _win_a_round(phone)
        wled = await stack.enter_async_context(stand_in_wled(16, 16))
        strip = await stack.enter_async_context(stand_in_wled(16, 16))
        wall = ExampleWall(server, folder, stack)
        wall.real_values |= {
            "examples/slider.py": SLIDER,
            "8080": str(server.port),
            "8443": str(https_port),
            "192.168.1.50": wled.address,
            "192.168.1.60": strip.address.partition(":")[0],
            "1798905600": str(int(time.time())),
            "7be0c41d92a35f68e014": phone.you["replay"].removeprefix("/replays/"),
            "blip-b2d0884647.wav": phone.show["sounds"][0],
        }
        yield wall


async def _win_a_round(phone):
    await phone.pick("slider")
    await until(lambda: phone.show.get("game") == "slider")
    await phone.sio.call("name", {"name": "Sam"})
    await phone.join()
    await phone.tap("tap")  # which tells the lobby that Sam is ready
    await until(lambda: phone.show["phase"] == "play")
    for _ in range(TO_WIN):
        await phone.tap("tap")
    await until(lambda: phone.you.get("replay"))
    await phone.sio.call("leave", {})
    await until_seen(
        lambda: phone.command("GET", "rounds"), lambda rounds: rounds and rounds[0]["replay"]
    )


def _shortened(real, documented):
    if isinstance(real, dict):
        documented = documented if isinstance(documented, dict) else {}
        kept = [key for key in real if key in documented or LEFT_OUT not in documented]
        rest = {LEFT_OUT: LEFT_OUT} if LEFT_OUT in documented else {}
        return {key: _shortened(real[key], documented.get(key)) for key in kept} | rest
    if isinstance(real, list) and real and isinstance(real[0], dict):
        first = documented[0] if isinstance(documented, list) and documented else None
        return [_shortened(item, first) for item in real[:SHOWN_ITEMS]]
    return real


def _laid_out(value, indent="", lead=""):
    """As JSON, with each object or list on one line if it fits there."""
    line = indent + lead + json.dumps(value, ensure_ascii=False)
    if len(line) <= LINE_CHARS or not isinstance(value, dict | list):
        return line
    if isinstance(value, dict):
        brackets, items = "{}", [(item, f'"{key}": ') for key, item in value.items()]
    else:
        brackets, items = "[]", [(item, "") for item in value]
    inside = ",\n".join(_laid_out(item, indent + "  ", key) for item, key in items)
    return f"{indent}{lead}{brackets[0]}\n{inside}\n{indent}{brackets[1]}"


def _for_the_manual(real, documented):
    if real.is_json:
        value = _shortened(json.loads(real.body), json.loads(documented.body or "null"))
        return real._replace(body=_laid_out(value))
    lines = real.body.splitlines()
    rest = [LEFT_OUT] if len(lines) > SHOWN_LINES else []
    return real._replace(body="\n".join(lines[:SHOWN_LINES] + rest))


async def capture():
    with tempfile.TemporaryDirectory() as folder:
        async with example_wall(Path(folder)) as wall:
            replies = [(example, await wall.replay(example)) for example in examples()]
    for example, real in reversed(replies):  # so that the spans before it stay right
        if differences(example.reply, real):
            text, (start, end) = example.page.read_text(encoding="utf-8"), example.reply_span
            reply = _for_the_manual(real, example.reply)
            example.page.write_text(f"{text[:start]}{reply}{text[end:]}", encoding="utf-8")
            print(f"{example.request.first_line}: {real.first_line}")


if __name__ == "__main__":
    asyncio.run(capture())
