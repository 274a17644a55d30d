"""The profile `relays` as plain processes, with the wall and the phones 40 ms away over TLS."""

import asyncio
import re
import socket
import subprocess
from contextlib import AsyncExitStack, closing
from types import SimpleNamespace

import aiohttp
import pytest
import redis
import yaml

from tests.e2e.test_hosted import ON_LOOPBACK, ROUND_TRIP_S, trust_in_caddy
from tests.support.bad_link import Conditions, bad_link
from tests.support.harness import ROOT, Client, free_port, until, until_seen
from tests.support.programs import Program

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
PASSWORD = "0123456789abcdef"
RELAYS = ("127.0.0.2", "127.0.0.3")
GAME = """
from wallcade import Button, Game


class Timer(Game):
    controls = {"tap": Button("Tap")}

    def update(self, dt):
        for player in self.players:
            player.score += player.pressed("tap")
            player.note = str(self.link_delay(player))

    def draw(self, canvas):
        canvas.pixel(round(self.time * 60) % self.width, 0, (0, 0, 9))
"""


class RelayNames(asyncio.DatagramProtocol):
    """Answers as Docker's DNS does, with every relay's address, even that of one that has died."""

    def connection_made(self, transport):
        self._transport = transport

    def datagram_received(self, query, asker):
        question = query[12 : query.index(0, 12) + 5]
        found = RELAYS if question.endswith(b"\0\1\0\1") else ()  # it asks for IPv4
        header = query[:2] + b"\x85\x80\0\1" + len(found).to_bytes(2) + bytes(4)
        records = (b"\xc0\x0c\0\1\0\1\0\0\0\1\0\4" + socket.inet_aton(each) for each in found)
        self._transport.sendto(header + question + b"".join(records), asker)


def start_redis(folder, plain_port, tls_port):
    """With the certificate that the manual makes."""
    manual = (ROOT / "docs/owners/hosted.md").read_text()
    make = re.search(r"^mkdir -m 700 redis-tls.*?^chmod .*?$", manual, re.M | re.S)[0]
    subprocess.run(["sh", "-ec", make.replace("wall.example", "localhost")], cwd=folder, check=True)
    *shell, line = SERVICES["public-redis"]["command"]
    swaps = {"$$": "$", "6379": plain_port, "6380": tls_port, "/tls/": "redis-tls/"}
    line = re.sub("|".join(map(re.escape, swaps)), lambda found: str(swaps[found[0]]), line)
    line = line.replace("<<END\n", "<<END\nbind 127.0.0.1\n")
    command = (f"REDIS_PASSWORD={PASSWORD}", *shell, line)
    return Program(tls_port, "env", *command, cwd=folder)


def start_caddy(folder, port, relay_port, dns_port):
    site = (ROOT / "deploy/relays.Caddyfile").read_text()
    site = site.replace("8080 {", f"{relay_port} {{\nresolvers udp/127.0.0.1:{dns_port}")
    (folder / "Caddyfile").write_text(ON_LOOPBACK + site)
    folders = [f"{name}={folder}" for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME")]
    url = f"PUBLIC_URL=https://localhost:{port}"
    return Program(port, "env", *folders, url, "caddy", "run", cwd=folder)


@pytest.fixture
async def host(serve, spawn, tmp_path):
    plain_port, tls_port, relay_port, caddy_port = (free_port() for _ in range(4))
    far = Conditions(round_trip_s=ROUND_TRIP_S)
    async with AsyncExitStack() as stack:
        stack.enter_context(start_redis(tmp_path, plain_port, tls_port))
        command = SERVICES["public-relay"]["command"]
        env = {
            name: value.replace("${REDIS_PASSWORD:-}", PASSWORD).replace(
                "public-redis:6379", f"127.0.0.1:{plain_port}"
            )
            for name, value in SERVICES["public-relay"]["environment"].items()
        }
        relays = [spawn(*command, "--host", each, "--port", relay_port, env=env) for each in RELAYS]
        dns, _ = await asyncio.get_running_loop().create_datagram_endpoint(
            RelayNames, ("127.0.0.1", 0)
        )
        stack.enter_context(closing(dns))
        dns_port = dns.get_extra_info("sockname")[1]
        stack.enter_context(start_caddy(tmp_path, caddy_port, relay_port, dns_port))
        uplink = await stack.enter_async_context(bad_link(tls_port, far))
        mobile = await stack.enter_async_context(bad_link(caddy_port, far))
        url, certificate = f"https://localhost:{mobile.port}", tmp_path / "redis-tls/redis.crt"
        redis_url = f"rediss://:{PASSWORD}@localhost:{uplink.port}?ssl_ca_certs={certificate}"
        (tmp_path / "timer.py").write_text(GAME)
        flags = ("--game", tmp_path / "timer.py", "--relay-players", "--public-url", url)
        server = await asyncio.to_thread(serve, *flags, env={"WALLCADE_REDIS": redis_url})
        root_ca = tmp_path / "caddy/pki/authorities/local/root.crt"
        trust = await until(lambda: trust_in_caddy(caddy_port, root_ca))

        def browser():
            connector = aiohttp.TCPConnector(ssl=trust)
            return aiohttp.ClientSession(connector=connector, headers={"Origin": url})

        async def status(address):
            async with browser() as session, session.get(address) as got:
                return got.status

        async def connect(role, **auth):
            stack.push_async_callback((client := Client()).close)
            client.sio.eio.http = browser()
            return await client.connect(url, role, **auth)

        for relay, address in zip(relays, RELAYS, strict=True):
            await until(lambda relay=relay: "Watch at" in relay.output)
            relay.url = f"http://{address}:{relay_port}"
            await until_seen(lambda r=relay: status(f"{r.url}/play"), lambda got: got == 200)
        yield SimpleNamespace(**locals())


async def test_a_phone_plays_at_a_wall_that_connects_out_and_outlives_its_relay(host):
    phone = await (await host.connect("player")).join()
    assert phone.hello["join_url"] == f"{host.url}/play"
    await until(lambda: phone.show.get("phase") == "play")
    await phone.tap("tap")
    await until(lambda: float(phone.you["note"] or 0) > 0)
    assert float(phone.you["note"]) >= ROUND_TRIP_S  # half of each of the two round trips
    # A wall that waited for Redis's answers would skip at least every other tick.
    await until(lambda: phone.heard["state"][-1]["tick"] - phone.heard["state"][-9]["tick"] == 8)

    async with host.browser() as session:
        for relay in host.relays:
            async with session.get(f"{relay.url}/metrics") as got:
                if 'role="player"} 1.0' in await got.text():
                    relay.process.kill()
    await until(lambda: not phone.sio.connected)
    for _ in range(4):  # whichever relay Caddy tries first
        again = await host.connect("player", token=phone.hello["token"])
        assert again.you | {"note": ""} == phone.you | {"note": "", "score": 1}


def test_no_service_has_a_secret_on_its_command_line():
    """Compose fills in `$NAME` itself. A shell's `$$NAME` may be passed on only as input."""
    for service in SERVICES.values():
        command = " ".join(service.get("command", ()))
        assert not re.search(r"(?<!\$)\$\{?REDIS_", command)
        assert "REDIS_" not in command.partition("exec ")[2].partition("<<END")[0]


async def test_only_what_visitors_need_faces_the_internet(host):
    paths = {"/play": 200, "/metrics": 404, "/operator": 404, "/api/settings": 404}
    assert {path: await host.status(host.url + path) for path in paths} == paths
    assert re.search(r"Operate +https?://127\.0\.0\.1:", host.server.output)
    assert PASSWORD not in host.server.output
    assert SERVICES["public-redis"]["ports"] == ["6380:6380"]
    address = f"localhost:{host.tls_port}?ssl_ca_certs={host.certificate}"
    stranger, insider = (
        redis.from_url(f"rediss://{who}{address}") for who in ("", f":{PASSWORD}@")
    )
    with stranger, pytest.raises(redis.AuthenticationError):
        stranger.publish("wallcade:0", "")
    with insider, pytest.raises(redis.exceptions.NoPermissionError):
        insider.set("key", "value")
