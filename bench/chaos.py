"""Kills and freezes the real processes of a wall at random, on loopback.

They are the server, its child, a node, Redis, two relays, the MQTT broker and the players, of whom
some play through each relay. Recovery is timed from the restart or the thaw. It ends when the LEDs
and both relays show the live picture, every player has a seat or a place, and a command sent
through the broker has been reported back. The server is left to replace its child, in which the
games run, so that is timed from the blow. Fails unless the wall ends up playing, with no shown
score lost.
"""

import argparse
import asyncio
import json
import signal
import sys
import tempfile
import time
from collections import Counter, defaultdict
from itertools import cycle
from pathlib import Path
from random import Random

import socketio

from bench.rig.processes import ProcessTree
from tests.support.harness import PATIENCE_S, ROOT, SLIDER, Client, Command, Server, until
from tests.support.mosquitto import Mosquitto, Subscriber
from tests.support.programs import redis_server
from tests.support.receivers import DdpReceiver

PLAYERS = 6
RELAYS = 2
RETRY_S = 0.5
KILLED = 0.8  # of the blows; the others freeze


async def play(url, notes):
    """A player's process. It notes the results that it sees, and when it was last in the game."""
    random, token = Random(), None
    while True:
        client = Client()
        try:
            await client.connect(url, "player", token=token)
            token, phase = client.hello["token"], "results"
            while client.sio.connected:
                for show in client.heard["show"]:
                    if show["phase"] == "results" != phase:
                        # A round that has crashed shows zeros, which are nobody's score.
                        people = [p for p in show["players"] if p["score"] and not p["bot"]]
                        rows = [[show["game"], p["name"], p["score"]] for p in people]
                        with notes.with_suffix(".shown").open("a") as file:
                            file.write(json.dumps(rows) + "\n")
                    phase = show["phase"]
                client.heard["show"].clear()
                if client.you["seat"] is None and not client.you["place"]:
                    await client.sio.emit("join", {})
                elif client.heard.pop("state", None):
                    notes.touch()
                    if client.you["seat"] is not None and client.you["controls"]:
                        control = random.choice(client.you["controls"])
                        value = {"button": random.random() < 0.5, "dial": random.random()}
                        move = {"control": control["name"], "value": value[control["kind"]]}
                        await client.sio.emit("input", move)
                await asyncio.sleep(0.1)
        except (socketio.exceptions.SocketIOError, AssertionError):
            await asyncio.sleep(RETRY_S)
        await client.close()


async def command_through(broker):
    """Change the volume as Home Assistant would, until the wall reports the new one."""
    home = Subscriber(broker)
    await until(lambda: home.last("config") and home.last("state"))
    topic = home.last("config")["components"]["volume"]["command_topic"]
    volume = (home.last("state")["volume"] + 1) % 100
    async with asyncio.timeout(PATIENCE_S):
        while home.last("state")["volume"] != volume:
            home.publish(topic, volume)  # again, since it is lost while the wall is reconnecting
            await asyncio.sleep(RETRY_S / 2)
    home.close()


async def recovery_s(server, relays, broker, leds, notes, since):
    probe, *afar = [await Client().connect(each.url) for each in (server, *relays)]
    leds.frames.clear()

    def recovered():
        live = {probe.frame(state).tobytes() for state in probe.heard["state"][-30:]}
        shown = any(frame.tobytes() in live for frame in list(leds.frames)[-5:])
        ticking = len({state["tick"] for state in probe.heard["state"]}) > 1
        relayed = all(
            any(each.frame(state).tobytes() in live for state in each.heard["state"][-5:])
            for each in afar
        )
        return (
            shown
            and relayed
            and ticking
            and all(path.exists() and path.stat().st_mtime > since for path in notes)
        )

    await asyncio.gather(until(recovered), command_through(broker))
    seconds = time.time() - since
    for client in (probe, *afar):
        await client.close()
    return seconds


def game_process(server):
    """The server's child, if it has one. Python may add a small one of its own."""
    children = ProcessTree(server.process.pid).children()
    return max(children, key=lambda child: child.memory_info().rss, default=None)


async def strike(victim, kill, away_s):
    """Kill a command and start it again, or freeze it for a while."""
    victim.process.send_signal(signal.SIGKILL if kill else signal.SIGSTOP)
    await asyncio.sleep(away_s)
    since = time.time()
    if kill:
        victim.process.wait()
        victim.start()
    else:
        victim.process.send_signal(signal.SIGCONT)
    return since


def strike_child(child, kill):
    """A frozen child is never thawed: the server must end it, as it would a stuck game."""
    child.send_signal(signal.SIGKILL if kill else signal.SIGSTOP)
    return time.time()


async def chaos(kills, folder, leds, running):
    (folder / "wall.toml").write_text(f"playlist = [{json.dumps(SLIDER)}, 'pong']")
    output = f"[[output]]\ntype = 'ddp'\nhost = '127.0.0.1'\nport = {leds.port}\ngamma = 1"
    (folder / "node.toml").write_text(output)
    running.append(redis := redis_server())
    flags = ["--size", "18x18", "--config", folder / "wall.toml", "--redis", redis.url]
    running.append(broker := Mosquitto(folder))
    running.append(
        server := Server(*flags, "--relay-players", "--mqtt", broker.url, data_dir=folder)
    )
    relays = [Server("--redis", redis.url, verb="relay", data_dir=None) for _ in range(RELAYS)]
    node = Command("wallcade-node", "run", "--server", server.url, "--config", folder / "node.toml")
    notes = [folder / f"player-{number}" for number in range(PLAYERS)]
    players = [
        Command("python", "-m", "bench.chaos", "--play", host.url, path, cwd=ROOT)
        for host, path in zip(cycle([*relays, server]), notes)
    ]
    running += [*relays, node, *players]
    await recovery_s(server, relays, broker, leds, notes, time.time())
    random, recoveries = Random(1), defaultdict(list)
    while kills:
        victims = {"server": server, "node": node, "Redis": redis, "broker": broker}
        victims |= {"relay": random.choice(relays), "player": random.choice(players)}
        if child := game_process(server):
            victims["child"] = child
        name, kill = random.choice(list(victims)), random.random() < KILLED
        kills -= kill and name != "player"
        if name == "child":
            since = strike_child(child, kill)
        else:
            since = await strike(victims[name], kill, random.uniform(0.2, 2 if kill else 10))
        blow = f"{name} {'killed' if kill else 'frozen'}"
        recoveries[blow].append(await recovery_s(server, relays, broker, leds, notes, since))
        await asyncio.sleep(random.uniform(0, 5))
    probe = await Client().connect(server.url)
    await until(lambda: probe.show.get("phase") == "play")
    await probe.close()

    shown = Counter()
    for path in folder.glob("*.shown"):
        results = [json.loads(line) for line in path.read_text().splitlines()]
        shown |= Counter(tuple(row) for rows in results for row in rows)
    stored = Counter(
        tuple(row.values()) for row in json.loads(server.get("/api/scores?limit=1000"))
    )
    for blow, seconds in sorted(recoveries.items()):
        print(f"{blow:14} {len(seconds):3} times; slowest recovery {max(seconds):.1f} s")
    print(f"scores shown: {shown.total()}; of those not stored: {(shown - stored).total()}")
    for row, times in (shown - stored).items():
        print(f"  not stored: {row}, {times} times")
    tracebacks = sum(each.output.count("Traceback") for each in (server, node, *relays))
    print(f"tracebacks: {tracebacks}")
    return bool(shown - stored or not shown or tracebacks)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100, help="not counting those of players")
    parser.add_argument("--play", nargs=2, help=argparse.SUPPRESS)
    flags, running = parser.parse_args(), []
    if flags.play:
        asyncio.run(play(flags.play[0], Path(flags.play[1])))
    with tempfile.TemporaryDirectory() as folder, DdpReceiver() as leds:
        try:
            sys.exit(asyncio.run(chaos(flags.kills, Path(folder), leds, running)))
        finally:
            for command in running:
                command.process.kill()


if __name__ == "__main__":
    main()
