"""A wall of the first release, with its data folder, games and configs, under today's commands."""

import json
import re
import shutil

import msgpack
import numpy as np
import pytest
from PIL import Image, ImageSequence

from tests.support.harness import ROOT, until
from tests.support.receivers import DdpReceiver
from wallcade_shared import frames

RELEASED = ROOT / "tests" / "released" / "0.1.0"
WIDTH, HEIGHT, TICK_MS = 16, 8, 100
REPLAYS = {1: "000001-tug.replay", 2: "000002-chase.replay"}
STORED_KEYS = {"WALLCADE_NODE_KEY": None, "WALLCADE_OPERATOR_KEY": None}
LIT = {"blackout": False, "paused": False, "message": ""}
UNLIT_GREY = 14  # a GIF shows no LED darker


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "wall")


@pytest.fixture
def start(serve, folder):
    """Serve the wall, with some of the stored settings changed if they would hide what is asked."""

    def start(**changes):
        path = folder / "data" / "operator.json"
        if changes:
            path.write_text(json.dumps(json.loads(path.read_text()) | changes))
        return serve("--config", folder / "wall.toml", data_dir=None, env=STORED_KEYS)

    return start


@pytest.fixture
def replay(spawn, folder):
    """The stored settings are left out, since they turn names off and so change the pictures."""
    (folder / "data" / "operator.json").unlink()

    def replay(*args):
        command = spawn("wallcade", "replay", *args, "--config", folder / "wall.toml")
        assert command.wait() == 0, command.output
        return command.output

    return replay


def recorded(number):
    """The ticks of a replay, read as the manual describes the format."""
    with (RELEASED / "data" / "replays" / REPLAYS[number]).open("rb") as file:
        assert file.readline() == b"Wallcade replay 1\n"
        _, *ticks = msgpack.Unpacker(file)
    return ticks


def recorded_frames(number):
    pictures = []
    for tick in recorded(number):
        changed = "pixels" in tick
        pictures.append(frames.decode(tick["pixels"], WIDTH, HEIGHT) if changed else pictures[-1])
    return np.maximum(pictures, UNLIT_GREY)


def filmed_frames(path):
    """The colour at the middle of each LED of a GIF, at each tick."""
    pictures = []
    with Image.open(path) as gif:
        pitch = gif.width // WIDTH
        for image in ImageSequence.Iterator(gif):
            leds = np.asarray(image.convert("RGB"))[pitch // 2 :: pitch, pitch // 2 :: pitch]
            pictures += [leds] * (image.info["duration"] // 10)
    return np.array(pictures[TICK_MS // 10 * 3 // 4 :: TICK_MS // 10])


async def play_tug(server, connect):
    players = [await (await connect(server, "player")).join() for _ in range(2)]
    for player in players:
        await player.tap("pull")
    await until(lambda: players[0].show["phase"] == "play")
    return players


def scores(server):
    return [tuple(row.values()) for row in json.loads(server.get("/api/scores"))]


def test_the_scores_are_served_with_their_chosen_names(start):
    assert scores(start(names=True)) == [
        ("chase", "Keen Zebra", 10),
        ("tug", "Zoë", 12),
        ("tug", "ليلى", 11),
    ]


def test_with_names_stored_as_off_the_scores_have_their_given_names(start):
    assert [name for _, name, _ in scores(start())] == ["Keen Zebra", "Keen Zebra", "Peppy Crane"]


async def test_the_config_and_the_stored_settings_apply(start, connect):
    watcher = await connect(start())
    await until(lambda: watcher.show and watcher.state)
    hello, show = watcher.hello, watcher.show
    assert (hello["width"], hello["height"], hello["tick_ms"]) == (WIDTH, HEIGHT, TICK_MS)
    assert hello["join_url"] == "http://wall.test:8090/play"
    assert (show["game"], show["title"]) == ("tug", "Tug of war")
    assert (show["volume"], show["paused"], show["names"]) == (0.25, True, False)
    assert not watcher.frame().any()


async def test_the_stored_message_shows_at_the_stored_brightness(start, connect):
    key = (RELEASED / "data" / "node.key").read_text().strip()
    node = await connect(start(blackout=False), "node", key=key)
    await until(lambda: node.state)
    colors = node.frame().reshape(-1, 3)
    red, green, blue = colors[colors.sum(axis=1).argmax()]
    assert red in (127, 128)
    assert red > green > 2 * blue, "a message is gold, and the word Paused is white"


@pytest.mark.parametrize("role", ["node", "operator"])
async def test_the_stored_key_is_accepted(role, start, connect):
    key = (RELEASED / "data" / f"{role}.key").read_text().strip()
    assert (await connect(start(), role, key=key)).hello


async def test_a_new_round_is_stored_beside_the_old_ones(start, connect, folder):
    server = start(**LIT, names=True)
    winner, leaver = await play_tug(server, connect)
    for _ in range(3):
        await winner.tap("pull")
    await leaver.sio.emit("leave", {})
    await until(lambda: winner.show["phase"] == "results")
    await until(lambda: [score for *_, score in scores(server)] == [10, 13, 12, 11, 10])
    server.stop()
    data = folder / "data"
    names = sorted(path.name for path in (data / "replays").iterdir())
    assert names == [*REPLAYS.values(), "000003-tug.replay"]
    assert not list(data.glob("*damaged*"))


async def test_the_nodes_config_lights_its_part_of_the_wall(start, connect, spawn, folder):
    server, config = start(**LIT), folder / "node.toml"
    with DdpReceiver() as leds:
        ports = {"8090": server.port, "4048": leds.port}
        config.write_text(
            re.sub("|".join(ports), lambda old: str(ports[old[0]]), config.read_text())
        )
        flags = ["--config", config, "--data-dir", folder / "data"]
        spawn("wallcade-node", "run", *flags, env=STORED_KEYS)
        player, _ = await play_tug(server, connect)

        def wired():
            part = player.frame()[:, 8:][:, ::-1].copy()
            part[1::2] = part[1::2, ::-1]
            return part[..., [1, 0, 2]] // 2  # the stored brightness, which phones do not get

        await until(lambda: wired().any() and np.array_equal(leds.picture(8, 8), wired()))
        await until(lambda: b'wallcade_clients{role="node"} 1' in server.get("/metrics"))


def test_the_replays_hold_every_kind_of_call():
    calls = {name for n in REPLAYS for tick in recorded(n) for name, _ in tick.get("calls", [])}
    assert calls == {
        *("seat", "unseat", "rename", "move", "release", "ready"),
        *("start", "tick", "wait", "pause", "call_time"),
    }


def test_the_replays_are_listed(replay):
    rows = [line.split() for line in replay().splitlines()]
    assert [(row[0], row[3]) for row in rows] == [("1", "tug"), ("2", "chase")]


@pytest.mark.parametrize("number", REPLAYS)
def test_a_replay_is_filmed_as_it_was_recorded(number, replay, tmp_path):
    replay(number, "--gif", tmp_path / "film.gif")
    np.testing.assert_array_equal(filmed_frames(tmp_path / "film.gif"), recorded_frames(number))


@pytest.mark.parametrize("number", REPLAYS)
def test_a_replay_run_again_gives_the_recorded_frames_of_play(number, replay, tmp_path):
    replay(number, "--rerun", "--gif", tmp_path / "film.gif")
    # Outside play, the arcade draws its countdown and results over what the game drew.
    play = [["tick", []] in tick.get("calls", []) for tick in recorded(number)]
    assert sum(play) > 15
    np.testing.assert_array_equal(
        filmed_frames(tmp_path / "film.gif")[play], recorded_frames(number)[play]
    )
