"""The data folders of release c86495a, opened through today's commands and public routes."""

import io
import json
import shutil

import numpy as np
import pytest
from PIL import Image

from tests.support.harness import ROOT, until
from tests.support.receivers import DdpReceiver

RELEASED = ROOT / "tests" / "released" / "c86495a"
STORED_KEYS = {"WALLCADE_NODE_KEY": None, "WALLCADE_OPERATOR_KEY": None}
OPERATOR_KEY = (RELEASED / "data" / "operator.key").read_text().strip()
USED_CODE, UNUSED_CODE = "8-exkxMGSSLDFA9hsv8y", "YZh-2oq9kfCmegvX2mJs"  # of sign-in links
ZOE_TOKEN = "Merry-Crab.af2X2eilT_XIno1geSDxqQ.lEta"
ZOE, BEGONA, NAMELESS = "4bae6db7f6919c62", "c7e66702cc2dc3f0", "feaed3561dc039cd"
REMOVED, UNNAMED = "8f7ce11c8d7af014", "17c681ac111e612b"
SCORES = [("Zoë", 5), ("Begoña", 3), ("Fancy Ibis", 2), ("Daring Tiger", 1)]
SETTINGS = {
    "wall": {"width": 24, "height": 12, "blocked": [[22, 10, 2, 2]], "sides": []},
    "playlist": ["tally", "snake"],
    "picked": "tally",
    "tick_ms": 50,
    "timezone": "Europe/Madrid",
    "hours": [{"open": "18:00", "close": "02:00", "days": ["fri", "sat"]}],
    "ar": {"corners": [[20, 30], [140, 30], [140, 90], [20, 90]]},
    "wifi": {"name": "Plaza", "password": "play-with-us"},
    "message": "Last round at ten",
    "brightness": 0.5,
    "volume": 0.25,
    "event_name": "Fiesta",
    "banned_words": ["blobby"],
}
RED, GREEN, BLUE = (200, 0, 0), (0, 200, 0), (0, 0, 200)


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "wall")


@pytest.fixture
def leds(folder):
    """A receiver for each node, whose port takes the place of the stored one in the copy."""
    with DdpReceiver() as local, DdpReceiver() as porch, DdpReceiver() as shed:
        for name in ("data/nodes.json", "porch/node-porch.json", "node.toml"):
            text = (folder / name).read_text()
            for stored, receiver in ((":4051}", local), (":4052,", porch), (" 4053\n", shed)):
                text = text.replace(stored, f"{stored[0]}{receiver.port}{stored[-1]}")
            (folder / name).write_text(text)
        yield {"local": local, "porch": porch, "shed": shed}


@pytest.fixture
def start(serve, folder, leds):
    return lambda: serve("--config", folder / "wall.toml", data_dir=None, env=STORED_KEYS)


def ask(server, path, method="GET", body=None):
    status, answer = server.api(method, f"/api/{path}", body, OPERATOR_KEY)
    assert status < 300, answer
    return answer


def fields(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def picture(content):
    return np.asarray(Image.open(io.BytesIO(content)).convert("RGB"))


def check_settings(server):
    settings = ask(server, "settings")
    assert {key: settings[key] for key in SETTINGS} == SETTINGS
    assert sorted(fields(ask(server, "status")["nodes"], "name")) == [
        ("local",),
        ("porch",),
        ("shed",),
    ]


def check_record(server):
    assert fields(ask(server, "scores"), "name", "score") == SCORES
    assert fields(ask(server, "leaders?period=all"), "name", "score") == SCORES
    rounds = ask(server, "rounds")
    assert fields(rounds, "game", "started", "seconds", "winners", "replay") == [
        ("tally", 1798890386.784161, 1.5, [], 2),
        ("tally", 1798890383.03492, 1.2, ["Zoë"], 1),
    ]
    assert [fields(each["players"], "name", "score", "visitor") for each in rounds] == [
        [("Fancy Ibis", 2, UNNAMED)],
        [("Zoë", 5, ZOE), ("Begoña", 3, BEGONA), ("Daring Tiger", 1, NAMELESS)],
    ]
    total = ask(server, "figures")["total"]
    assert fields([total], "visitors", "rounds", "turns", "games") == [(5, 2, 6, {"tally": 2})]
    assert fields(ask(server, "moderation"), "id", "do", "visitor") == [
        (3, "delete", ZOE),
        (2, "unname", UNNAMED),
        (1, "remove", REMOVED),
    ]
    assert fields(ask(server, "replays"), "id", "game", "started") == [
        (2, "tally", 1798890386.784161),
        (1, "tally", 1798890383.03492),
    ]


def check_pictures(server):
    slides = ask(server, "slides")["slides"]
    assert [each["problem"] for each in slides] == ["", ""]
    text, halves = (each["slide"] for each in slides)
    assert fields([text], "text", "color", "seconds") == [("Feliz año", [255, 120, 0], 7)]
    assert fields([halves], "text", "fit", "seconds") == [("halves.png", "fill", 9)]
    preview = picture(ask(server, f"slides/{halves['id']}.png"))
    assert (tuple(preview[0, 0]), tuple(preview[0, -1])) == (RED, BLUE)
    logo = picture(server.get("/logo.png"))
    assert (tuple(logo[0, 0]), tuple(logo[4, 4])) == ((0, 160, 80), (255, 255, 255))
    assert picture(server.get("/ar/target.jpg")).shape == (120, 160, 3)
    corners = json.loads(server.get("/ar/target.json"))["corners"]
    assert corners == [[0.125, 0.25], [0.875, 0.25], [0.875, 0.75], [0.125, 0.75]]


def check_all(server, folder):
    check_settings(server)
    check_record(server)
    check_pictures(server)
    assert not list(folder.rglob("*damaged*"))


async def play(server, connect, **auth):
    """Open the wall whatever the day, and sit down."""
    ask(server, "settings", "PATCH", {"hours": []})
    player = await (await connect(server, "player", **auth)).join()
    await until(lambda: player.show["phase"] == "play" and player.you["seat"] is not None)
    return player


def test_all_that_was_stored_is_served_at_the_first_start_and_the_second(start, folder):
    server = start()
    check_all(server, folder)
    server.restart()
    check_all(server, folder)


def test_the_backup_restores_all_that_was_stored(start, spawn, folder):
    shutil.rmtree(folder / "data")
    restore = spawn("wallcade", "restore", folder / "backup.zip", "--data-dir", folder / "data")
    assert restore.wait() == 0, restore.output
    check_all(start(), folder)


def test_each_ruling_can_be_undone(start):
    server = start()
    for ruling in (1, 2, 3):
        ask(server, f"moderation/{ruling}", "DELETE")
    assert fields(ask(server, "scores"), "name", "score") == [
        ("Zoë", 6),
        ("Zoë", 5),
        ("Spoiler", 4),
        ("Begoña", 3),
        ("Silly", 2),
        ("Daring Tiger", 1),
    ]


def test_only_the_sign_in_link_that_was_not_used_works(start):
    server = start()
    for code, status in ((USED_CODE, 401), (UNUSED_CODE, 200)):
        assert server.api("POST", "/api/sign-in", {"code": code}, None)[0] == status


async def test_a_visitor_returns_to_what_the_game_saved(start, connect):
    server = start()
    player = await play(server, connect, token=ZOE_TOKEN)
    await until(lambda: player.you["note"] == "21 in all")
    for _ in range(7):
        await player.tap("count")
    await player.input("stop", True)
    await until(lambda: ask(server, "scores")[0]["score"] == 7)
    assert fields(ask(server, "rounds")[0]["players"], "score", "visitor") == [(7, ZOE)]


async def test_every_node_lights_its_leds_with_its_stored_key(start, connect, spawn, folder, leds):
    server = start()
    run = ("wallcade-node", "run", "--server", server.url)
    spawn(*run, "--name", "porch", "--data-dir", folder / "porch", env=STORED_KEYS)
    own = ("--config", folder / "node.toml", "--data-dir", folder / "data")
    spawn(*run, "--name", "shed", *own, env=STORED_KEYS)
    player = await play(server, connect)
    for _ in range(2):
        await player.tap("count")
    await until(lambda: player.you["note"] == "23 in all")

    # The game knows nothing of shapes, so it has the 22 columns to the left of the stored window.
    wall = np.zeros((12, 24, 3), np.uint8)
    wall[0, :22], wall[2:4, 0] = GREEN, RED
    wall //= 2  # the stored brightness
    porch = wall[:, 12:, [1, 0, 2]]  # in the order GRB; its one lit row runs from the left
    for name, expected in {"local": wall[:, :12], "porch": porch, "shed": wall}.items():
        await until(
            lambda shown=leds[name], expected=expected: np.array_equal(
                shown.picture(expected.shape[1], 12), expected
            )
        )
    await until(lambda: all(node["online"] for node in ask(server, "status")["nodes"]))
    assert len(ask(server, "status")["nodes"]) == 3


@pytest.mark.parametrize("flags", [[], ["--rerun"]], ids=["as recorded", "run again"])
def test_a_replay_shows_the_round_that_was_played(flags, spawn, folder, tmp_path):
    film = tmp_path / "film.gif"
    replay = spawn("wallcade", "replay", 1, "--gif", film, *flags, "--config", folder / "wall.toml")
    assert replay.wait() == 0, replay.output
    with Image.open(film) as gif:
        pitch, frames = gif.width // 24, []
        for number in range(gif.n_frames):
            gif.seek(number)
            frames.append(np.asarray(gif.convert("RGB"))[pitch // 2 :: pitch, pitch // 2 :: pitch])
    wall = np.zeros((12, 24, 3), np.uint8)
    wall[0, :9], wall[2:7, 0], wall[2:5, 1], wall[2, 2] = GREEN, BLUE, RED, RED
    unlit_grey = 14  # a GIF shows no LED darker
    assert any(np.array_equal(frame, np.maximum(wall, unlit_grey)) for frame in frames)
