"""From an empty data folder to a lit wall, with real processes, seen from the LEDs' side."""

import asyncio
import re

import psutil
import pytest

from tests.e2e.test_node import GAME, card, shows
from tests.support.harness import NODE_KEY, until
from tests.support.receivers import DdpReceiver
from tests.support.setup_owner import SetupOwner, stand_in_wled

ODD = {"width": 6, "height": 12, "wiring": "serpentine", "color_order": "GRB", "gamma": 1}


@pytest.fixture
def wall(serve, tmp_path):
    (tmp_path / "card.py").write_text(GAME)
    return lambda *flags: serve("--game", tmp_path / "card.py", *flags)


def after_gamma(picture):
    return (255 * (picture / 255) ** 2.2).round()


def children(server):
    return [p for p in psutil.Process(server.process.pid).children() if "--child" in p.cmdline()]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def test_one_command_lights_wleds_side_by_side_at_their_size(wall, connect):
    async with stand_in_wled(16, 12) as left, stand_in_wled(8, 12) as right:
        flags = ("--wled", left.address, "--wled", right.address)
        server = await asyncio.to_thread(wall, *flags)
        player = await (await connect(server, "player")).join()
        # If a WLED takes a second to answer, the server starts without it and resizes later.
        await until(lambda: (player.hello["width"], player.hello["height"]) == (24, 12))
        picture = after_gamma(card(24, 12))
        await until(lambda: shows(left, picture[:, :16]) and shows(right, picture[:, 16:]))

        [child] = children(server)
        assert server.stop() == 0
        assert has_ended(child)
        await until(lambda: not left.frames[-1].any())


async def test_chosen_outputs_stay_lit_whichever_process_is_killed(wall, connect):
    server = wall()
    owner = SetupOwner(server.url)
    assert (await owner.state())["new"]
    assert children(server) == []
    async with stand_in_wled(16, 12) as wled:
        with DdpReceiver() as strip:
            await owner.post("start")
            await owner.put(
                "local",
                {"type": "wled", "host": wled.address, "region": [6, 0, 16, 12], "gamma": 1},
                {"type": "ddp", "host": "127.0.0.1", "port": strip.port, "region": [0, 0, 6, 12]}
                | ODD,
            )
            picture = card(22, 12)
            wired = picture[:, :6, [1, 0, 2]]
            wired[1::2] = wired[1::2, ::-1]

            async def is_lit_anew():
                wled.frames.clear()
                strip.frames.clear()
                await until(lambda: shows(wled, picture[:, 6:]) and shows(strip, wired))

            await (await connect(server, "player")).join()
            await is_lit_anew()

            [first] = children(server)
            first.kill()
            await until(lambda: has_ended(first))
            await is_lit_anew()

            [second] = children(server)
            server.process.kill()
            await until(lambda: has_ended(second) and not strip.frames[-1].any())
            server.start()
            await (await connect(server, "player")).join()
            await is_lit_anew()


async def test_a_node_is_let_in_by_its_code_and_lights_without_the_server(wall, spawn, tmp_path):
    server, folder = wall(), tmp_path / "far"
    owner = SetupOwner(server.url)
    flags = ("--server", server.url, "--name", "porch", "--data-dir", folder)
    node = spawn("wallcade-node", "run", *flags, env={"WALLCADE_NODE_KEY": None})
    code = (await until(lambda: re.search(r"let this node in, type (\d+ \d+)", node.output)))[1]
    assert (await owner.state())["waiting_nodes"] == 1

    await owner.post("admit", {"code": code})
    await owner.node("porch")
    assert (folder / "node-porch.key").read_text().strip() != NODE_KEY
    await owner.post("admit", {"code": code}, status=401)

    with DdpReceiver() as leds:
        await owner.put("porch", {"type": "ddp", "host": "127.0.0.1", "port": leds.port} | ODD)
        await until(lambda: leds.frames and (folder / "node-porch.json").exists())
        server.stop()
        node.stop()
        leds.frames.clear()
        node.start()
        await until(lambda: leds.picture(6, 12) is not None and leds.frames[-1].any())
