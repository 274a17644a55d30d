"""The live input of a real server, from senders on loopback and from OLA over a virtual cable."""

import asyncio
import socket
import sys
from random import Random

import pytest

from tests.support import senders
from tests.support.harness import BIN_DIR, ROOT, SLIDER, free_port, until
from tests.support.namespaces import Namespace
from tests.support.ola import Ola

PICTURE = Random(1).randbytes(32 * 32 * 3)
WATCH_FOR_PICTURE = """
import asyncio, sys
from tests.support.harness import Client, until

async def main(wanted):
    while True:
        try:
            watcher = await (client := Client()).connect("http://127.0.0.1:8080")
            break
        except Exception:  # the server has yet to start
            await client.close()
            await asyncio.sleep(0.1)
    await until(lambda: watcher.state and watcher.frame().tobytes().endswith(wanted), 60)
    await watcher.close()

asyncio.run(main(bytes.fromhex(sys.argv[1])))
"""


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def server(serve, port):
    server = serve("--game", SLIDER)
    setting = {"protocol": "ddp", "sender": "127.0.0.1", "port": port}
    assert server.api("PATCH", "/api/settings", {"live_input": setting})[0] == 200
    return server


@pytest.fixture
async def stream(port):
    """Starts sending packets, over and over, until the task that it gives is cancelled."""

    async def send(packets, address):
        with socket.socket(type=socket.SOCK_DGRAM) as udp:
            udp.bind((address, 0))
            while True:
                for packet in packets:
                    udp.sendto(packet, ("127.0.0.1", port))
                await asyncio.sleep(0.05)

    def start(packets, address="127.0.0.1"):
        tasks.append(asyncio.create_task(send(packets, address)))
        return tasks[-1]

    tasks = []
    yield start
    for task in tasks:
        task.cancel()


def shows(client, pixels=PICTURE):
    return bool(client.state) and client.frame().tobytes() == pixels


def reception(server):
    return server.api("GET", "/api/state")[1]["reception"]


async def test_shared_leds_go_from_a_stream_to_a_game_and_back(server, stream, connect):
    node = await connect(server, "node")
    await node.set(share_leds="idle")
    await until(lambda: node.show.get("released"))
    sending = stream(senders.xlights_ddp(PICTURE, first_channel=30_000))
    await until(lambda: shows(node) and not node.show["released"])
    player = await (await connect(server, "player")).join()
    await until(lambda: node.show["phase"] == "play" and not shows(node))
    await player.sio.emit("leave", {})
    await until(lambda: shows(node))
    sending.cancel()
    await until(lambda: node.show["released"])


async def test_only_the_named_sender_is_shown(server, stream, connect):
    watcher = await connect(server)
    stream(senders.ledfx_ddp(PICTURE), "127.0.0.2")
    await until(lambda: reception(server)["stranger"] == "127.0.0.2")
    stream([b"", b"\x41", bytes(60_000)])
    await until(lambda: reception(server)["is_unusable"])
    assert not reception(server)["is_live"]
    stream(senders.ledfx_ddp(PICTURE[::-1]))
    await until(lambda: shows(watcher, PICTURE[::-1]))
    assert PICTURE not in [watcher.frame(state).tobytes() for state in watcher.heard["state"][-5:]]


async def test_a_still_picture_outlasts_a_new_session_until_switched_off(server, stream, connect):
    watcher = await connect(server)
    stream(senders.ledfx_ddp(PICTURE))
    await until(lambda: shows(watcher))
    await watcher.set(seed=5)
    await until(lambda: len(watcher.heard["hello"]) == 2)
    await until(lambda: watcher.since_hello().count("state") > 3 and shows(watcher))
    await watcher.set(wall={"height": 16})
    await until(lambda: watcher.hello["height"] == 16 and "state" in watcher.since_hello())
    await until(lambda: shows(watcher, PICTURE[: len(PICTURE) // 2]))
    await watcher.set(live_input=None)
    await until(lambda: not shows(watcher, PICTURE[: len(PICTURE) // 2]))


async def test_a_port_that_is_taken_is_a_problem_until_it_is_free(server):
    def problems():
        return " ".join(server.api("GET", "/api/status")[1]["problems"])

    with socket.socket(type=socket.SOCK_DGRAM) as other:
        other.bind(("127.0.0.1", 0))
        setting = {"protocol": "ddp", "sender": "127.0.0.1", "port": other.getsockname()[1]}
        server.api("PATCH", "/api/settings", {"live_input": setting})
        assert "another program has its port" in problems()
    await until(lambda: reception(server) and not problems())
    assert b'sender = "127.0.0.1"' in server.api("GET", "/api/setup/wall.toml")[1]


@pytest.mark.parametrize(
    ("protocol", "plugin", "settings", "size", "universes"),
    [
        ("artnet", "artnet", "always_broadcast = true", (34, 20), range(4)),
        # The last of 24 multicast groups, which is more than one socket can join.
        ("sacn", "e131", "", (68, 60), range(21, 25)),
    ],
)
async def test_what_ola_sends_is_shown(protocol, plugin, settings, size, universes, tmp_path):
    values = Random(3).randbytes(510 * len(universes))
    (config := tmp_path / "wall.toml").write_text(
        f"https = false\ngame = '{SLIDER}'\n[wall]\nwidth = {size[0]}\nheight = {size[1]}\n"
        f"[live_input]\nprotocol = '{protocol}'\nsender = '10.9.0.2'"
    )
    with Namespace() as ours, ours.neighbour("10.9.0.1/24", "10.9.0.2/24") as theirs:
        ours.start(BIN_DIR / "wallcade", "serve", "--config", config, "--data-dir", tmp_path / "d")
        watcher = ours.start(sys.executable, "-c", WATCH_FOR_PICTURE, values.hex(), cwd=ROOT)
        ola = Ola(theirs, tmp_path, plugin, f"ip = 10.9.0.2\n{settings}")
        await ola.patch(dict(enumerate(universes)), as_output=True)
        while watcher.poll() is None:
            for universe, part in zip(universes, senders.parts(values, 510), strict=True):
                ola.send(universe, part)
            await asyncio.sleep(0.1)
        assert watcher.returncode == 0
