"""HTTPS of our own, and behind a real TLS proxy."""

import json
import re
import ssl
import subprocess
import sys
from dataclasses import replace

import aiohttp
import msgpack
import pytest

from tests.support.harness import ROOT, SLIDER, free_port, until
from tests.support.namespaces import Namespace
from tests.support.programs import nginx
from wallcade.load import crowd, target


def trusting(server):
    return ssl.create_default_context(cafile=server.data_dir / "https.pem")


async def hello_over(url, context):
    """Connect as a browser on that origin would."""
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(ssl=context)) as session:
        async with session.get(f"{url}/ar") as page:
            assert page.status == 200
        path = "/socket.io/?EIO=4&transport=websocket"
        async with session.ws_connect(url + path, origin=url) as socket:
            await socket.receive()
            auth = {"v": 1, "role": "watcher"}
            await socket.send_bytes(msgpack.packb({"type": 0, "nsp": "/", "data": auth}))
            await socket.receive()
            return msgpack.unpackb(await socket.receive_bytes())["data"][1]


async def test_a_self_signed_certificate_is_made_once_and_served_beside_plain_http(serve):
    server = serve("--game", SLIDER)
    context = trusting(server)
    server.restart()
    secure_url = json.loads(server.get("/ar/target.json"))["secure_url"]
    hello = await hello_over(secure_url.removesuffix("/ar"), context)
    assert hello["join_url"] == f"{server.url}/play"


async def test_a_node_that_is_given_the_https_address_is_told_which_to_use(serve, spawn):
    serve("--game", SLIDER, "--https-port", port := free_port())
    node = spawn("wallcade-node", "run", "--server", f"https://127.0.0.1:{port}")
    await until(lambda: "use the wall's http:// address" in node.output)


def test_the_wall_outlives_phones_that_go_before_they_are_answered(serve, monkeypatch):
    server = serve("--game", SLIDER, "--https-port", port := free_port())
    monkeypatch.setattr(crowd, "LEAVE_S", 0)
    context = trusting(server)
    context.check_hostname = False
    for _ in range(12):
        with crowd.Crowd(replace(target.locate(f"127.0.0.1:{port}"), tls=context)) as phones:
            phones.gather("player", 5)
            assert len(phones.connections) == 5
    assert server.stop() == 0
    assert "Traceback" not in server.output


async def test_the_owners_certificate_is_used_and_a_wrong_one_is_explained(serve, spawn, tmp_path):
    first = serve("--game", SLIDER)
    pem, port = first.data_dir / "https.pem", free_port()
    serve(
        "--game",
        SLIDER,
        "--cert",
        pem,
        "--key",
        pem,
        "--https-port",
        port,
        data_dir=tmp_path / "other",
    )
    assert await hello_over(f"https://127.0.0.1:{port}", trusting(first))
    where = ("--host", "127.0.0.1", "--port", 0, "--data-dir", tmp_path)
    wrong = spawn("wallcade", "serve", *where, "--cert", pem, "--key", SLIDER)
    assert wrong.wait() == 2
    assert "in PEM" in wrong.output


async def test_the_proxy_config_in_the_docs_works_with_nginx(serve, tmp_path):
    port = free_port()
    url = f"https://127.0.0.1:{port}"
    server = serve("--game", SLIDER, "--public-url", url)
    [block] = re.findall(
        r"```nginx\n(.*?)```", (ROOT / "docs/owners/proxy.md").read_text(), re.DOTALL
    )
    block = block.replace("8080", str(server.port))  # first, as the other port may be 18080
    block = block.replace("listen 443", f"listen 127.0.0.1:{port}")
    block = re.sub(r"/etc/\S+\.pem", str(server.data_dir / "https.pem"), block)
    temp = "".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    config = f"pid pid; events {{}} http {{ access_log off; {temp} {block} }}"
    with nginx(tmp_path, config, port):
        assert (await hello_over(url, trusting(server)))["join_url"] == f"{url}/play"
        async with aiohttp.ClientSession() as session:
            link = server.api("POST", "/api/setup/links")[1]["url"]
            code = {"code": link.removeprefix(f"{url}/operator#code=")}
            signed_in = await session.post(f"{url}/api/sign-in", json=code, ssl=trusting(server))
            assert "token" in await signed_in.json()
    assert json.loads(server.get("/ar/target.json"))["secure_url"] == f"{url}/ar"


@pytest.mark.timeout(400)
def test_everything_works_under_a_path_of_a_proxy(tmp_path):
    with Namespace() as here:
        run = (sys.executable, "-m", "pytest", "-q", "--basetemp", tmp_path / "inner")
        subprocess.run(here.command(*run, "tests/e2e/under_a_path.py"), cwd=ROOT, check=True)


def test_the_camera_view_follows_a_public_url_that_is_set_while_the_wall_runs(serve):
    server = serve("--game", SLIDER)
    server.api("PATCH", "/api/settings", {"public_url": "https://localhost:1"})
    assert json.loads(server.get("/ar/target.json"))["secure_url"] == "https://localhost:1/ar"


async def test_https_is_served_while_the_disk_refuses_the_certificate(serve, tmp_path):
    (blocked := tmp_path / "blocked").write_text("a file, where the folder should be")
    server = serve("--game", SLIDER, data_dir=blocked)
    url = server.api("GET", "/api/sign-in", key=None)[1]["secure_url"]
    assert await hello_over(url, False)
    blocked.unlink()
    await until((blocked / "https.pem").exists)
    assert await hello_over(url, trusting(server))
