"""Nothing stops a real server: faulty games, bad disks, crowds and clocks."""

import asyncio
import json
import re
import signal
import sqlite3
from contextlib import closing

import pytest
import socketio
from PIL import Image

from tests.support.harness import SLIDER, Client, until

MOODY = """
import time
from wallcade import Button, Game

class Moody(Game):
    moods = ("win", "score", "raise", "cling")
    controls = {name: Button(name) for name in moods}

    def update(self, dt):
        for player in self.players:
            if player.pressed("win"):
                player.score = 42
                self.finish(player)
            if player.pressed("raise"):
                raise ValueError("a bad mood")
            player.score += player.pressed("score")
            while player.pressed("cling"):
                try:
                    time.sleep(999)
                except BaseException:
                    pass

    def draw(self, canvas):
        canvas.pixel(self.time * 20 % self.width, 0, (0, 255, 0))
"""
# Run by the server as it starts: at each SIGUSR1, its clock steps on by an hour.
STEPPED_CLOCK = """
import signal, time
steps, now = [], time.time
time.time = lambda: now() + sum(steps)
signal.signal(signal.SIGUSR1, lambda *_: steps.append(3600))
"""


@pytest.fixture
def moody(serve, tmp_path):
    (tmp_path / "moody.py").write_text(MOODY)
    return lambda *args, **options: serve(
        "--game", tmp_path / "moody.py", "--size", "8x8", *args, **options
    )


async def press(player, control):
    await until(lambda: player.show.get("phase") == "play")
    await player.sio.emit("input", {"control": control, "value": True})
    await until(lambda: player.show["phase"] == "results")


def open_connections(server):
    counts = re.findall(rb"^wallcade_clients\S+ (\S+)", server.get("/metrics"), re.M)
    return sum(map(float, counts))


async def test_a_game_that_raises_or_hangs_ends_only_its_round(moody, connect, spawn, tmp_path):
    server = moody()
    player = await (await connect(server, "player")).join()
    operator = await connect(server, "operator")
    for control in ("raise", "raise", "cling"):
        await press(player, control)
        await player.sio.emit("leave", {})
        await until(lambda: player.show["phase"] == "attract")
        await player.join()
    assert server.output.count("ValueError: a bad mood") == 1
    assert "did not return" in server.output
    assert b"wallcade_errors_total 3.0" in server.get("/metrics")
    await until(lambda: any("ValueError" in error["text"] for error in operator.status["errors"]))
    rerun = spawn(
        "wallcade",
        "replay",
        1,
        "--rerun",
        "--games",
        tmp_path,
        "--data-dir",
        server.data_dir,
        "--gif",
        tmp_path / "fault.gif",
    )
    assert rerun.wait() == 1
    assert "ValueError: a bad mood" in rerun.output
    assert (tmp_path / "fault.gif").read_bytes().startswith(b"GIF")


async def test_points_are_kept_when_the_server_is_stopped_in_a_round(moody, connect):
    server = moody()
    player = await (await connect(server, "player")).join()
    await player.tap("score")
    await asyncio.to_thread(server.restart)
    assert [row["score"] for row in json.loads(server.get("/api/scores"))] == [1]


async def test_points_are_kept_when_the_game_hangs(moody, connect):
    server = moody()
    player = await (await connect(server, "player")).join()
    await player.tap("score")
    await press(player, "cling")
    [row] = await until(lambda: json.loads(server.get("/api/scores")))
    assert row["score"] == 1


async def test_a_step_of_the_clock_while_a_ping_is_out_disconnects_nobody(moody, connect, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(STEPPED_CLOCK)
    server = moody(env={"PYTHONPATH": tmp_path})
    player = await (await connect(server, "player")).join()
    answer, pings = player.sio.eio._receive_packet, []

    async def answer_late(packet):
        if packet.packet_type == 2:
            server.process.send_signal(signal.SIGUSR1)
            await asyncio.sleep(0.7)
            pings.append(packet)
        await answer(packet)

    player.sio.eio._receive_packet = answer_late
    await until(lambda: len(pings) == 2)
    assert await player.input("win", True)


async def test_a_shown_score_survives_a_kill_and_its_round_can_be_replayed(
    moody, serve, connect, spawn, tmp_path
):
    server = moody()
    player = await (await connect(server, "player")).join()
    await player.sio.call("name", {"name": "<i>李</i>"})
    await until(lambda: player.show.get("phase") == "play" and player.state)
    written = player.state["tick"] + 120  # a replay goes to the disk once a second
    await until(lambda: player.state["tick"] > written)
    assert await player.command("GET", "replays")  # which waits for the thread that writes them
    await press(player, "win")
    server.process.kill()
    server.wait()
    server.start()
    row = {"game": "moody", "name": "<i>李</i>", "score": 42}
    for query, rows in [("", [row]), ("?period=today&limit=1", [row]), ("?game=other", [])]:
        assert json.loads(server.get(f"/api/scores{query}")) == rows
    with pytest.raises(OSError, match="400"):
        server.get("/api/scores?limit=lots")

    listing = spawn("wallcade", "replay", "--data-dir", server.data_dir)
    film = spawn(
        "wallcade", "replay", "last", "--gif", tmp_path / "x.gif", "--data-dir", server.data_dir
    )
    assert (listing.wait(), film.wait()) == (0, 0)
    assert "moody" in listing.output
    with Image.open(tmp_path / "x.gif") as gif:
        assert gif.n_frames > 8
    projector = serve("1", verb="replay")
    node = await connect(projector, "node")
    await until(lambda: node.cue and node.frame()[0, :, 1].any())
    assert projector.get(f"/sounds/{node.cue['sound']}").startswith(b"RIFF")
    assert projector.wait() == 0


async def test_results_wait_for_a_database_that_is_locked(moody, connect):
    server = moody()
    player = await (await connect(server, "player")).join()
    await until(lambda: player.show.get("phase") == "play")
    assert json.loads(server.get("/api/scores")) == []  # so the thread has made the database
    with closing(sqlite3.connect(server.data_dir / "scores.db")) as other:
        other.execute("BEGIN EXCLUSIVE")
        await player.input("win", True)
        await until(lambda: "locked" in server.output)
        assert player.show["phase"] == "play"
        other.rollback()
        await until(lambda: player.show["phase"] == "results")
        assert other.execute("SELECT score FROM scores").fetchall() == [(42,)]


async def test_a_data_folder_that_cannot_be_written_stops_only_the_saving(moody, connect, tmp_path):
    (tmp_path / "file").touch()
    server = moody(data_dir=tmp_path / "file" / "data", env={"WALLCADE_NODE_KEY": None})
    player = await (await connect(server, "player")).join()
    await press(player, "win")
    assert json.loads(server.get("/api/scores"))[0]["score"] == 42
    assert "Cannot save scores" in server.output
    assert "Traceback" not in server.output


async def test_past_the_cap_only_the_node_the_operator_and_the_seated_get_in(
    serve, connect, tmp_path
):
    (tmp_path / "wall.toml").write_text("max_connections = 2")
    server = serve("--game", SLIDER, "--config", tmp_path / "wall.toml")
    player = await (await connect(server, "player")).join()
    watcher = await connect(server)
    late = Client()
    with pytest.raises(socketio.exceptions.ConnectionError):
        await late.connect(server.url)
    await late.close()
    assert "full" in late.connect_error["message"]
    keyed = [await connect(server, "node"), await connect(server, "operator")]
    assert (await connect(server, "player", token=player.hello["token"])).you["seat"] == 0
    for client in (watcher, *keyed):
        await client.close()
    await until(lambda: not player.sio.connected)
    await until(lambda: open_connections(server) == 1)  # the server learns of each close later
    assert (await connect(server)).hello
