"""A wall whose whole data folder is damaged."""

import json
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.e2e.test_https import hello_over, trusting
from tests.support.disk import NOT_FILES
from tests.support.harness import BIN_DIR, OPERATOR_KEY, ROOT, SLIDER, until
from wallcade.replays import replay_file

STORED = ROOT / "tests" / "released" / "0.1.0" / "data"
FILES = ["node.key", "operator.key", "operator.json", "https.pem", "scores.db"]
STORED_KEYS = {"WALLCADE_NODE_KEY": None, "WALLCADE_OPERATOR_KEY": None}


def noise(path):
    path.write_bytes(random.Random(1).randbytes(9000))


@pytest.mark.parametrize("make", [noise, *NOT_FILES], ids=["noise", "folder", "pipe", "loop"])
async def test_the_wall_plays_when_every_stored_file_is_damaged(serve, connect, tmp_path, make):
    (data := tmp_path / "damaged" / "replays").mkdir(parents=True)
    data = data.parent
    for name in (*FILES, "replays/000001-slider.replay"):
        make(data / name)
    server = serve("--game", SLIDER, data_dir=data, env=STORED_KEYS)

    player = await connect(server, "player")
    await player.join()
    await until(lambda: player.state and player.frame().any())
    await until(lambda: 2 in replay_file.listing(data))
    assert json.loads(server.get("/api/scores")) == []
    secure_url = json.loads(server.get("/ar/target.json"))["secure_url"]
    assert await hello_over(secure_url.removesuffix("/ar"), trusting(server))

    key = (data / "operator.key").read_text().strip()
    owner = await connect(server, "operator", key=key)
    asides = [name.replace(".", ".damaged-1.") for name in FILES]
    await until(lambda: all(name in str(owner.status) for name in asides))
    assert server.stop() == 0
    assert "Traceback" not in server.output


def test_the_boards_outlast_damage_to_the_scores(serve, tmp_path):
    (data := tmp_path / "damaged").mkdir()
    shutil.copy(STORED / "scores.db", data)
    server = serve("--game", SLIDER, data_dir=data)
    boards = json.loads(server.get("/api/scores"))
    server.stop()
    with (data / "scores.db").open("r+b") as file:
        file.write(bytes(100))
    server.start()
    assert json.loads(server.get("/api/scores")) == boards != []


@pytest.mark.parametrize("words", [["backup"], ["wall.width"]], ids=["large", "small"])
def test_output_to_a_full_disk_is_an_error_with_no_traceback(serve, words):
    server = serve("--game", SLIDER)
    command = [BIN_DIR / "wallcade", "get", *words, "--server", server.url]
    with Path("/dev/full").open("wb") as full:
        ended = subprocess.run(
            command,
            env={"WALLCADE_OPERATOR_KEY": OPERATOR_KEY},
            stdout=full,
            stderr=subprocess.PIPE,
            check=False,
        )
    message = b"error: cannot write the output: No space left on device.\n"
    assert (ended.returncode, ended.stderr) == (2, message)
