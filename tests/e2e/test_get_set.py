"""`wallcade get` and `set`, and the link that signs the owner in."""

import io
import json
import os
import pty
import re
import shutil
import subprocess
from unittest.mock import patch

import pytest
from PIL import Image

from tests.support.harness import BIN_DIR, OPERATOR_KEY, ROOT, SLIDER, Command, free_port
from wallcade.cli import app
from wallcade.commands.get_set import parse_pairs
from wallcade_shared.mistakes import Mistake


@pytest.mark.parametrize(
    ("pair", "changes"),
    [
        ("brightness=0.5", {"brightness": 0.5}),
        ("paused=On", {"paused": True}),
        ("message=1=1", {"message": "1=1"}),
        ("message=null", {"message": "null"}),
        ('message="Last orders"', {"message": "Last orders"}),
        ("wifi.password=12345678", {"wifi": {"password": "12345678"}}),
        ("game=", {"game": None}),
        ("playlist=snake, blocks", {"playlist": ["snake", "blocks"]}),
        ('playlist=["snake"]', {"playlist": ["snake"]}),
        ("hours=", {"hours": []}),
        ('hours=[{open="9:00", close="1:00"}]', {"hours": [{"open": "9:00", "close": "1:00"}]}),
    ],
)
def test_a_value_is_read_by_the_type_of_its_key(pair, changes):
    assert parse_pairs([pair]) == changes


def test_get_and_set_work_a_running_wall(serve):
    server = serve("--game", "snake")

    def run(*args, url=server.url):
        command = Command("wallcade", *args, "--server", url)
        return command.wait(), command.output

    assert run("set", "wall.width=40", "wall.height=20", "message=Grüße") == (0, "")
    assert run("get", "message") == (0, "Grüße\n")
    status, output = run("set", "volume=0", "game=blocks")
    assert (status, output.partition(",")[0]) == (
        2,
        "error: game: the server was started with the flag --game",
    )
    settings = json.loads(run("get")[1])
    assert (settings["wall"]["width"], settings["wall"]["height"], settings["volume"]) == (
        40,
        20,
        1,
    )
    assert run("set", "time=now") == (0, "")
    assert run("get", "problems") == (0, "[]\n")
    assert "no Wallcade answers" in run("get", url=f"{server.url}/static")[1]


def test_the_record_is_read_moderated_and_restored_from_a_shell(serve, tmp_path, capfdbinary):
    shutil.copytree(ROOT / "tests/released/0.1.0/data", tmp_path / "old")
    server = serve("--game", SLIDER, data_dir=tmp_path / "old")

    def run(*args):
        with patch.dict(os.environ, WALLCADE_OPERATOR_KEY=OPERATOR_KEY):
            app([*args, "--server", server.url], standalone_mode=False)
        return capfdbinary.readouterr().out

    def get(*args):
        return json.loads(run("get", *args))

    before = get("scores")
    [found] = get("visitors", "name=ZOE")
    ruling = json.loads(run("set", "moderation", "do=remove", f"visitor={found['visitor']}"))
    assert get("scores") == [row for row in before if row["score"] != 12] != before
    (tmp_path / "wall.zip").write_bytes(run("get", "backup"))
    assert run("set", "--delete", f"moderation/{ruling['id']}") == b""
    assert len(run("get", "scores.csv").splitlines()) == len(before) + 1
    assert run("get", "/api/replays/1.gif").startswith(b"GIF89a")
    assert json.loads(run("set", "moderation", "do=unname", "name=1e3"))["names"] == ["1e3"]
    assert run("set", "playing", "pick=slider") == b""
    Image.new("RGB", (8, 8), "red").save(picture := tmp_path / "red.png")
    run("set", "slides/file?name=Rote Wand", "--file", str(picture))
    run("set", "slides", "text=2027", "seconds=9")
    assert [listed["slide"]["text"] for listed in get("slides")["slides"]][1:] == ["2027"]
    run("set", "time", "time=1900000000")
    assert get("nights")[0]["date"].startswith("2030-03")
    for args, words in {
        ("get", "volum"): "Did you mean `volume`",
        ("get", "rounds", "limit=0"): "limit: ",
        ("get", "scores", "period=never"): "give all or today",
        ("get", "round/1"): "no route GET /api/round/1",
        ("set", "volume", "0.5"): "write KEY=VALUE",
        ("set", "replays/99/show"): "no such replay",
        ("set", "--delete", "volume=1"): "one route",
    }.items():
        with pytest.raises(Mistake, match=words):
            run(*args)

    restore = Command("wallcade", "restore", tmp_path / "wall.zip", "--data-dir", tmp_path / "old")
    assert (restore.wait(), "another Wallcade is using" in restore.output) == (2, True)
    server.stop()
    restore.start()
    assert (restore.wait(), "--force" in restore.output) == (2, True)
    assert Command(*["wallcade", *restore.argv[1:], "--force"]).wait() == 0
    server.start()
    assert get("moderation") == [ruling]


def test_set_fails_if_the_disk_does_not_take_the_change(serve, tmp_path):
    (blocked := tmp_path / "blocked").write_text("a file, where the folder should be")
    server = serve("--game", "snake", data_dir=blocked)
    command = Command("wallcade", "set", "blackout=on", "--server", server.url)
    assert command.wait() == 2
    assert command.output.startswith("error: the disk has not taken this change")
    assert "a restart will undo it" in command.output
    assert server.api("GET", "/api/settings")[1]["blackout"]


def test_a_terminal_alone_is_shown_a_link_that_signs_in_once(serve, tmp_path):
    ours, theirs = pty.openpty()
    where = ["--host", "127.0.0.1", "--port", str(free_port()), "--data-dir", tmp_path / "data"]
    argv = [BIN_DIR / "wallcade", "serve", "--game", "snake", *where]
    env = os.environ | {"WALLCADE_OPERATOR_KEY": OPERATOR_KEY}
    with subprocess.Popen(argv, stdout=theirs, env=env) as first, io.FileIO(ours) as terminal:
        os.close(theirs)
        screen = b""
        while b"works once" not in screen:
            screen += terminal.read(10_000)
        first.terminate()
    assert OPERATOR_KEY not in screen.decode()
    code = {"code": re.search(r"/operator#code=(\S+)", screen.decode())[1]}

    server = serve("--game", "snake", data_dir=tmp_path / "data")
    token = server.api("POST", "/api/sign-in", code, key=None)[1]["token"]
    server.restart()
    assert server.api("GET", "/api/status", key=token)[0] == 200
    assert server.api("POST", "/api/sign-in", code, key=None)[0] == 401
    assert server.api("POST", "/api/setup/links", key=None)[0] == 401
    code = {"code": server.api("POST", "/api/setup/links")[1]["url"].partition("#code=")[2]}
    assert server.api("POST", "/api/sign-in", code, key=None)[0] == 200
    assert "code=" not in server.output
