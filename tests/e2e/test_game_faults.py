"""No game can stop a real server, and no game's process outlives one."""

import asyncio
import signal
from contextlib import suppress

import psutil
import pytest

from tests.support.harness import free_port, until

# Each is one line of a game, with the words in which the owner is told of it.
FAULTS = {
    "loop": ("while True: pass", "did not return"),
    "hold_gil": ("sum(range(10**15))", "did not return"),
    "exit": ("os._exit(7)", "status 7"),
    "segfault": ("ctypes.string_at(0)", "crashed"),
    "eat": ("self.hoard = b'x' * 520_000_000; time.sleep(999)", "512 MB"),
    "crawl": ("time.sleep(2.7)", "did not return"),
}
THREAD = "threading.Thread(target=time.sleep, args=[999]).start()"
HEAD = "import ctypes, os, subprocess, threading, time\nfrom wallcade import Button, Game\n"
LOADING_LINE, PLAYING_LINE = 3, 11
GAME = """\
class Faulty(Game):
    max_players = 3
    controls = {{"go": Button("Go")}}
    gone = False
    def update(self, dt):
        self.gone = self.gone or any(player.pressed("go") for player in self.players)
        if self.gone:
            print("going")
            {line}
    def draw(self, canvas):
        canvas.pixel(self.time * 20 % self.width, 0, (0, 255, 0))
"""


@pytest.fixture
def faulty(serve, tmp_path):
    """Serves a game that runs this line at every update, once its button has been pressed."""

    def start(line):
        (tmp_path / "faulty.py").write_text(HEAD + GAME.format(line=line))
        return serve("--game", tmp_path / "faulty.py", "--size", "8x8")

    return start


async def set_off(server, player):
    await until(lambda: player.show.get("phase") == "play" and player.you["controls"])
    await player.sio.emit("input", {"control": "go", "value": True})
    await until(lambda: "going" in server.output)


def descendants(server):
    return psutil.Process(server.process.pid).children(recursive=True)


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


async def all_end(processes):
    assert processes
    try:
        await until(lambda: not any(map(alive, processes)))
    finally:
        for process in filter(alive, processes):
            process.kill()


async def error_about(operator, words):
    def errors():
        return [e["text"] for e in operator.status.get("errors", ()) if words in e["text"]]

    [text] = await until(errors)
    return text


@pytest.mark.parametrize("fault", FAULTS)
async def test_a_game_that_takes_its_process_down_loses_only_its_round(faulty, connect, fault):
    def line_up():
        return [(phone.you["name"], phone.you["seat"], phone.you["place"]) for phone in phones]

    line, words = FAULTS[fault]
    server = faulty(line)
    operator, node = await connect(server, "operator"), await connect(server, "node")
    phones = [await connect(server, "player") for _ in range(5)][::-1]
    for phone in phones:
        await phone.join()
    before, first = line_up(), descendants(server)
    assert [who[1:] for who in before] == [(0, None), (1, None), (2, None), (None, 1), (None, 2)]

    await set_off(server, phones[0])
    for client in (node, *phones):
        await until(lambda client=client: len(client.heard["hello"]) == 2)
    since = len(node.heard["state"])
    await until(lambda: len({state["pixels"] for state in node.heard["state"][since:]}) > 1)
    for phone in phones:
        await until(lambda phone=phone: "you" in phone.since_hello())
        assert phone.sio.connected
        assert phone.heard["hello"][0] == phone.hello
    assert line_up() == before
    place = "faulty.py." if fault == "exit" else f"faulty.py, line {PLAYING_LINE}."
    assert place in await error_about(operator, words)
    assert b"wallcade_errors_total 1.0" in server.get("/metrics")
    assert "Traceback" not in server.output
    await all_end(first)


async def test_a_game_that_crashes_in_every_demo_is_benched(serve, connect, tmp_path):
    always = GAME.format(line=FAULTS["segfault"][0]).replace("gone = False", "gone = True")
    (tmp_path / "faulty.py").write_text(HEAD + always + "    def bot(self, player): return {}")
    (tmp_path / "wall.toml").write_text('playlist = ["faulty.py", "snake"]')
    operator = await connect(serve("--config", tmp_path / "wall.toml"), "operator")
    assert "The game faulty" in await error_about(operator, "crashed")
    for hellos in (2, 3):
        await until(lambda hellos=hellos: len(operator.heard["hello"]) == hellos)
        await operator.pick("faulty")
    assert "faulty" in await error_about(operator, "left the playlist")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL], ids=lambda n: n.name)
@pytest.mark.parametrize(
    "line", [FAULTS["hold_gil"][0], f"{THREAD}; self.finish()"], ids=["stuck", "thread"]
)
async def test_the_games_process_ends_with_the_server(faulty, connect, line, number):
    server = faulty(line)
    await set_off(server, await (await connect(server, "player")).join())
    children = descendants(server)
    server.process.send_signal(number)
    assert await asyncio.to_thread(server.wait) == (0 if number == signal.SIGTERM else -number)
    await all_end(children)
    assert "The game" not in server.output
    assert "Traceback" not in server.output


async def test_a_program_that_a_game_started_ends_with_its_session(faulty, connect):
    server = faulty("subprocess.run(['sleep', '999'])")
    await set_off(server, await (await connect(server, "player")).join())
    await all_end(await until(lambda: [p for p in descendants(server) if p.name() == "sleep"]))


@pytest.mark.parametrize(
    "number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda n: n.name
)
async def test_a_server_that_is_still_loading_can_be_ended(spawn, tmp_path, number):
    (tmp_path / "endless.py").write_text("print('loading')\nsum(range(10**15))")
    where = ("--host", "127.0.0.1", "--port", free_port(), "--data-dir", tmp_path)
    server = spawn("wallcade", "serve", *where, "--games", tmp_path)
    await until(lambda: "loading" in server.output)
    children = descendants(server)
    server.process.send_signal(number)
    server.wait()
    await all_end(children)
    assert server.output.split() == ["loading"]  # it did not wait to leave the game out


async def test_games_that_hang_or_crash_while_loading_are_left_out(serve, connect, tmp_path):
    for fault in ("hold_gil", "segfault", "exit"):
        (tmp_path / f"{fault}.py").write_text(HEAD + FAULTS[fault][0])
    (tmp_path / "wall.toml").write_text(
        'playlist = ["hold_gil.py", "snake", "segfault.py", "exit.py", "pong"]'
    )
    server = serve("--config", tmp_path / "wall.toml")
    operator = await connect(server, "operator")
    for fault in ("hold_gil", "segfault"):
        assert f"{fault}.py, line {LOADING_LINE}:" in await error_about(operator, FAULTS[fault][1])
    assert "exit.py:" in await error_about(operator, FAULTS["exit"][1])
    assert [g["game"] for g in operator.status["games"] if not g["problem"]] == ["snake", "pong"]
    problems = await until(lambda: operator.status["problems"])
    assert sorted(problem["text"].partition(":")[0] for problem in problems) == [
        f"The game {name} does not load" for name in ("exit", "hold_gil", "segfault")
    ]
    player = await (await connect(server, "player")).join()
    await until(lambda: player.show["phase"] == "play")
