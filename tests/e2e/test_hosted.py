"""The server behind a real Caddy with deploy/Caddyfile, and everyone else 40 ms away over TLS."""

import asyncio
import socket
import ssl
from contextlib import suppress
from types import SimpleNamespace

import aiohttp
import pytest
import socketio
import yaml

from tests.support.bad_link import Conditions, bad_link
from tests.support.harness import ROOT, SLIDER, Client, free_port, until
from tests.support.programs import Program
from tests.support.receivers import DdpReceiver
from wallcade.transport.keyring import FREE_GUESSES

ROUND_TRIP_S = 0.04
CROWD = 150
# Caddy's own CA stands in for a public one, and nothing is changed outside the test's folder.
ON_LOOPBACK = """{
	admin off
	local_certs
	skip_install_trust
	auto_https disable_redirects
	default_bind 127.0.0.1
}
"""


def trust_in_caddy(port, root_ca):
    """A context that trusts Caddy, or None until it has made its certificate and serves it."""
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as plain:
        trust = ssl.create_default_context(cafile=root_ca)
        trust.wrap_socket(plain, server_hostname="localhost").close()
        return trust
    return None


@pytest.fixture
async def host(serve, tmp_path):
    port, clients = free_port(), []
    root_ca = tmp_path / "caddy/pki/authorities/local/root.crt"
    async with bad_link(port, Conditions(round_trip_s=ROUND_TRIP_S)) as link:
        url = f"https://localhost:{link.port}"
        server = serve("--game", SLIDER, "--size", "16x16", "--public-url", url)
        site = (ROOT / "deploy/Caddyfile").read_text().replace("server:8080", server.url)
        (tmp_path / "Caddyfile").write_text(ON_LOOPBACK + site)
        folders = [f"{name}={tmp_path}" for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME")]
        caddy = [*folders, f"PUBLIC_URL=https://localhost:{port}", "caddy", "run"]
        with Program(port, "env", *caddy, cwd=tmp_path) as program:
            trust = await until(lambda: trust_in_caddy(port, root_ca))

            def browser():
                connector = aiohttp.TCPConnector(ssl=trust)
                return aiohttp.ClientSession(connector=connector, headers={"Origin": url})

            async def connect(role, **auth):
                clients.append(client := Client())
                client.sio.eio.http = browser()
                return await client.connect(url, role, **auth)

            yield SimpleNamespace(
                url=url, root_ca=root_ca, caddy=program, browser=browser, connect=connect
            )
            await asyncio.gather(*(client.close() for client in clients))


def start_node(spawn, host, leds, folder, trusted):
    output = f'type = "ddp"\nhost = "127.0.0.1"\nport = {leds.port}\nwidth = 16\nheight = 16\n'
    (folder / "node.toml").write_text(f'server = "{host.url}"\nvolume = 0\n[[output]]\n{output}')
    env = {"SSL_CERT_FILE": host.root_ca} if trusted else {}
    return spawn("wallcade-node", "run", "--config", folder / "node.toml", env=env)


async def test_a_phone_moves_the_leds_of_a_node_that_connects_out(host, spawn, tmp_path):
    with DdpReceiver() as leds:
        node = start_node(spawn, host, leds, tmp_path, trusted=True)
        await until(lambda: f"Connected to {host.url} as a node" in node.output and leds.frames)
        phone = await (await host.connect("player")).join()
        assert phone.hello["join_url"] == f"{host.url}/play"
        await until(lambda: phone.show.get("phase") == "play")
        for dial, x in ((1, 15), (0, 0)):
            await phone.input("slide", dial)
            await until(lambda x=x: list(leds.picture(16, 16)[0].any(axis=1).nonzero()[0]) == [x])

        host.caddy.kill()
        await until(lambda: "Lost the server" in node.output)
        host.caddy.start()
        await until(lambda: node.output.count("as a node") == 2)


async def test_a_node_keeps_its_key_from_a_certificate_that_it_cannot_trust(host, spawn, tmp_path):
    with DdpReceiver() as leds:
        node = start_node(spawn, host, leds, tmp_path, trusted=False)
        await until(lambda: host.url in node.output)
        assert "Connected" not in node.output


async def test_a_crowd_behind_one_address_all_get_in_beside_one_who_mistypes_the_key(host):
    for _ in range(FREE_GUESSES + 1):
        with pytest.raises(socketio.exceptions.ConnectionError):
            await host.connect("operator", key="mistyped")

    async def arrive():
        return await (await host.connect("player")).join()

    phones = await asyncio.gather(*(arrive() for _ in range(CROWD)))
    await until(lambda: len({(phone.you["seat"], phone.you["place"]) for phone in phones}) == CROWD)
    await until(lambda: all(phone.state for phone in phones))
    assert (await host.connect("operator")).hello
    assert all(phone.sio.connected for phone in phones)


async def test_the_pages_are_compressed_and_the_metrics_are_not_public(host):
    async with host.browser() as browser:
        for path in ("/play", "/static/play.js", "/static/play.css"):
            async with browser.get(host.url + path, headers={"Accept-Encoding": "gzip"}) as got:
                assert (got.status, got.headers["Content-Encoding"]) == (200, "gzip")
        async with browser.get(f"{host.url}/metrics") as got:
            assert got.status == 404


def test_the_hosted_profile_gives_caddy_its_file_and_keeps_its_certificates():
    compose = yaml.safe_load((ROOT / "docker-compose.yml").read_text())
    caddy = compose["services"]["caddy"]
    sources = {target: source for source, target, *_ in (v.split(":") for v in caddy["volumes"])}
    assert sources["/data"] in compose["volumes"]
    caddyfile = (ROOT / sources["/etc/caddy/Caddyfile"]).read_text()
    assert all(f"{{${variable}}}" in caddyfile for variable in caddy["environment"])
    assert all(f"reverse_proxy {service}:8080" in caddyfile for service in caddy["depends_on"])
