"""The `wallcade` command, as its users run it."""

import json
import signal

import pytest
from PIL import Image

from tests.support.harness import SLIDER, until


def test_simulate_gives_the_same_rounds_for_a_seed_in_a_new_process(spawn):
    def rounds(seed, hash_seed):
        args = ("simulate", "snake", "--size", "16x16", "--rounds", 2, "--seed", seed, "--json")
        command = spawn("wallcade", *args, "--tick-ms", 50, env={"PYTHONHASHSEED": hash_seed})
        assert command.wait() == 0
        return [json.loads(line) for line in command.output.splitlines()]

    first, again, other = rounds(1, 1), rounds(1, 2), rounds(2, 1)
    assert first[0].keys() == {"seconds", "winner", "digest", "tick_us", "stats"}
    assert [row["digest"] for row in first] == [row["digest"] for row in again]
    assert len({row["digest"] for row in first + other}) == 4


def test_simulate_plays_a_game_with_no_bot_at_random_and_films_it(spawn, tmp_path):
    command = spawn("wallcade", "simulate", SLIDER, "--json", "--gif", tmp_path / "film.gif")
    assert command.wait() == 0
    assert json.loads(command.output)["winner"] in range(4)
    with Image.open(tmp_path / "film.gif") as film:
        assert film.n_frames > 10


def test_any_stats_make_valid_json(spawn, tmp_path):
    (tmp_path / "odd.py").write_text(
        "import numpy, wallcade\nclass Odd(wallcade.Game):\n  def update(self, dt):\n"
        "    self.stats.update(a=1e999, b={1}, c=numpy.int64(2))\n    self.finish()"
    )
    command = spawn("wallcade", "simulate", tmp_path / "odd.py", "--json")
    assert command.wait() == 0
    assert json.loads(command.output)["stats"] == {"a": None, "b": [1], "c": 2}


def test_a_round_that_never_ends_is_cut_at_thirty_minutes(spawn, tmp_path):
    (tmp_path / "calm.py").write_text("from wallcade import Game\nclass Calm(Game): pass\n")
    command = spawn("wallcade", "simulate", tmp_path / "calm.py", "--json", "--tick-ms", 1000)
    assert command.wait() == 0
    assert json.loads(command.output).items() >= {"seconds": 1800, "winner": None}.items()


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["serve", "--size", "big"], "such as 32x32"),
        (["serve", "--tick-ms", "1"], "from 4 to 1000"),
        (["serve", "--game", "snek"], "Did you mean `snake`?"),
        (["serve", "--game", "snake", "--size", "3x3"], "needs a wall of at least"),
        (["serve", "--config", "missing.toml"], "missing.toml: No such file"),
        (["simulate", "snake", "--gif", "no/such/film.gif"], "--gif"),
    ],
)
def test_a_mistake_is_explained_with_status_two(spawn, args, words):
    command = spawn("wallcade", *args)
    assert command.wait() == 2
    assert words in command.output
    assert "Traceback" not in command.output


def test_a_port_in_use_is_explained(serve, spawn):
    server = serve()
    second = spawn("wallcade", "serve", "--host", "127.0.0.1", "--port", server.port)
    assert second.wait() == 2
    assert f"port {server.port} is in use" in second.output


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
async def test_it_prints_a_qr_code_and_ends_cleanly_with_clients_connected(serve, connect, number):
    server = serve("--public-url", "https://wall.example/")
    client = await connect(server, "player")
    assert client.hello["join_url"] == "https://wall.example/play"
    await until(lambda: "https://wall.example/play" in server.output)
    assert "█" in server.output
    server.process.send_signal(number)
    assert server.wait() == 0
    assert "Traceback" not in server.output


def test_a_second_server_on_one_data_folder_is_refused(serve, spawn):
    first = serve()
    second = spawn(
        "wallcade", "serve", "--host=127.0.0.1", "--port=0", "--data-dir", first.data_dir
    )
    assert second.wait() == 2
    assert f"another Wallcade is using {first.data_dir}" in second.output
    first.process.kill()
    first.process.wait()
    assert serve().get("/healthz") == b"ok\n"
