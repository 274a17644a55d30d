import json
import signal
import socket
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.support.harness import SLIDER, free_port, until
from wallcade.load import target
from wallcade.load.connection import Connection, Trace
from wallcade.load.crowd import Crowd
from wallcade.load.report import Measurement, summarise
from wallcade.load.websocket import WebSocket
from wallcade.transport import wire
from wallcade_shared.mistakes import Mistake


def load(spawn, url, *flags):
    command = spawn("wallcade", "load", "--server", url, *flags)
    return command.wait(), command.output


async def test_a_crowd_is_served_and_timed_and_gives_its_seats_back(serve, spawn, connect):
    server = serve("--game", SLIDER)
    flags = ("--watchers", 20, "--players", 6, "--seconds", 2, "--json")
    status, output = load(spawn, server.url, *flags)
    report = json.loads(output)
    assert (status, report["watchers"], report["players"]) == (0, 20, 6)
    assert report["fps_mean"] >= report["fps_slowest"] > 0
    assert report["bytes"] > report["frames"] > 20
    for latency in (report["player_latency_ms"], report["watcher_latency_ms"]):
        assert 0 < latency["median"] <= latency["p95"] <= latency["max"]
    assert report["failed"] == report["dropped"] == {}
    watcher = await connect(server)
    await until(lambda: watcher.show)
    # A seat that was dropped, and not given back, is held for 20 s.
    await until(lambda: all(player["bot"] for player in watcher.show["players"]), patience=10)


def test_its_players_can_work_a_choice_and_a_point(serve, spawn):
    flags = ("--watchers", 0, "--players", 4, "--seconds", 2, "--json")
    report = json.loads(load(spawn, serve("--game", "mural").url, *flags)[1])
    assert report["refused"] == {}
    assert report["player_latency_ms"]["samples"] > 0


def test_those_that_a_full_wall_turns_away_are_counted_with_its_reason(serve, spawn, tmp_path):
    (config := tmp_path / "wall.toml").write_text("max_connections = 5")
    server = serve("--config", config)
    status, output = load(spawn, server.url, "--watchers", 9, "--players", 0, "--seconds", 1)
    assert status == 0
    assert "5 watching and 0 playing" in output
    assert "4  the wall is full" in output


def test_refused_messages_and_dropped_connections_are_counted(serve):
    server = serve()
    with Crowd(target.locate(server.url)) as crowd:
        crowd.gather("watcher", 3)
        connection = next(iter(crowd.connections))
        connection.emit("join", {})
        while not connection.trace.refusals:
            crowd.stay(0.05)
        assert connection.trace.refusals == {"only a player may send join": 1}
        server.stop()
        assert sum(crowd.measure(60).dropped.values()) == 3


def test_the_frame_rate_is_over_the_time_that_passed_if_the_server_goes(serve):
    server = serve("--game", "snake")
    with Crowd(target.locate(server.url)) as crowd:
        crowd.gather("watcher", 1)
        (watcher,) = crowd.connections
        report = crowd.measure(
            60, lambda seconds: seconds > 1 and watcher.trace.states and server.process.kill()
        )
    assert report.frames > 0
    assert report.fps_mean == pytest.approx(report.frames / report.seconds, abs=0.5)


def test_a_crowd_that_leaves_before_it_is_answered_leaves_no_fault(serve):
    server = serve()
    address = target.locate(server.url)
    server.process.send_signal(signal.SIGSTOP)
    for _ in range(20):
        websocket = Connection(address, "watcher").websocket
        websocket.socket.setblocking(True)
        websocket.upgrade()
        websocket.socket.close()
    server.process.send_signal(signal.SIGCONT)
    with Crowd(address) as crowd:
        crowd.gather("watcher", 20)
        assert crowd.measure(0.5).watchers == 20
    assert server.stop() == 0
    assert "Traceback" not in server.output


def test_pings_keep_coming_and_the_client_is_told_how_long_to_wait(serve):
    heard = []

    class Listener(Connection):
        def take(self, message, now):
            heard.append(message)
            super().take(message, now)

    with Crowd(target.locate(serve().url), Listener) as crowd:
        crowd.gather("watcher", 1)
        (listener,) = crowd.connections
        while heard.count(b"2") < 3 and listener in crowd.connections:
            crowd.stay(0.1)
    terms = json.loads(heard[0][1:])
    assert (terms["pingInterval"], terms["pingTimeout"], heard.count(b"2")) == (3000, 5000, 3)


def test_with_no_server_it_says_so(spawn):
    status, output = load(spawn, f"http://127.0.0.1:{free_port()}")
    assert status == 2
    assert "Start `wallcade serve`" in output
    assert "Traceback" not in output


def test_another_kind_of_server_is_sent_no_crowd(spawn):
    requests = []

    class NotFound(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), NotFound) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        status, output = load(spawn, f"http://127.0.0.1:{other.server_port}")
        other.shutdown()
    assert (status, len(requests)) == (2, 1)
    assert "404" in output


@pytest.mark.parametrize("url", ["", "https://127.0.0.1", "http://127.0.0.1:port", "http://[::1"])
def test_a_bad_address_is_a_mistake(url):
    with pytest.raises(Mistake, match="not a plain HTTP address"):
        target.locate(url)


@pytest.mark.parametrize(
    "url", ["127.0.0.1:81", " http://127.0.0.1:81/", "http://127.0.0.1:81/play"]
)
def test_an_address_may_be_typed_in_the_usual_ways(url):
    assert target.locate(url) == target.locate("http://127.0.0.1:81")


@pytest.mark.parametrize("piece", [7, 5000])
def test_messages_of_every_length_are_read_however_they_are_cut(piece):
    messages = [bytes([size % 251]) * size for size in (0, 125, 126, 65535, 65536, 3)]
    stream = b"HTTP/1.1 101 OK\r\n\r\n" + b"".join(map(wire.frame, messages))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        websocket = WebSocket(target.locate(f"127.0.0.1:{listener.getsockname()[1]}"), "/")
        with websocket.socket, listener.accept()[0] as far_end:
            far_end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            websocket.socket.setblocking(True)
            heard = []
            for at in range(0, len(stream), piece):
                far_end.sendall(stream[at : at + piece])
                heard += websocket.read()
            while len(heard) < len(messages):
                heard += websocket.read()
    assert heard == messages


def test_an_input_is_timed_to_its_own_tick_or_for_a_watcher_the_next_that_it_gets():
    player = Trace(0, arrivals=[(5, 1.010), (9, 1.5)], inputs=[(5, 1.0), (7, 1.1)])
    behind = Trace(0, states=20, arrivals=[(4, 0.99), (6, 1.030)])
    measurements = [Measurement("player", player, 2), Measurement("watcher", behind, 2)]
    report = summarise(
        [*measurements, Measurement("watcher", Trace(0, states=60), 2)], 2, 1, Counter(), Counter()
    )
    assert (report.player_latency_ms.samples, report.player_latency_ms.max) == (1, 10)
    assert (report.watcher_latency_ms.samples, report.watcher_latency_ms.max) == (1, 30)
    assert (report.fps_mean, report.fps_slowest, report.own_cpu) == (20, 10, 0.5)
