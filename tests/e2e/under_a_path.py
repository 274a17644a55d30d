"""A wall and a relay under paths of one nginx. test_https.py runs this where only loopback is."""

import asyncio
import re
import socket
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest
from playwright.async_api import expect

from tests.support.ar_visit import BUILDING
from tests.support.browser import HOST
from tests.support.harness import ROOT, SLIDER, free_port, until
from tests.support.pictures import quarters, saved
from tests.support.programs import nginx, redis_server
from tests.support.receivers import DdpReceiver
from wallcade.web.app import qr_svg

MAKING_MS = 150_000  # clips and GIFs get only what time a busy machine has left


def documented_config(port, paths, pem):
    """The manual's server block, with a location for each path and its server's port."""
    docs = (ROOT / "docs/owners/proxy.md").read_text()
    block = re.search(r"```nginx\n(.*?)```", docs, re.DOTALL)[1]
    changed_lines = re.search(r" +location /arcade/ .*\n.*\n", docs)[0]
    location = re.search(r" +location / .*\n.*\n([^}]*}\n)", block)
    locations = "".join(
        (changed_lines + location[1]).replace("arcade", path).replace("8080", str(upstream))
        for path, upstream in paths.items()
    )
    block = block.replace("443", f"127.0.0.1:{port}")  # first, as a server's port may be 14430
    block = block.replace(location[0], locations)
    block = re.sub(r"/etc/\S+\.pem", str(pem), block)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temp = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    log = "log_format brief '$status $uri'; access_log requests brief;"
    return f"user root; pid pid; events {{}} http {{ {log} {temp} {block} }}"


def numeric(url):
    """For all but the browser, which alone knows the host's name."""
    return url.replace(HOST, "127.0.0.1")


@pytest.fixture
def site(serve, tmp_path):
    """Fails if nginx is asked for anything outside the two paths, or for what is not there."""
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "/setup searches the network"
    port, log = free_port(), tmp_path / "requests"
    origin = f"https://{HOST}:{port}"
    with redis_server() as redis:
        flags = ("--config", BUILDING, "--game", SLIDER, "--redis", redis.url)
        server = serve(*flags, "--public-url", f"{origin}/arcade")
        relay = serve("--redis", redis.url, verb="relay", data_dir=None)
        pem = server.data_dir / "https.pem"
        paths = {"arcade": server.port, "far/away": relay.port}
        with nginx(tmp_path, documented_config(port, paths, pem), port):
            yield SimpleNamespace(
                server=server,
                url=f"{origin}/arcade",
                relay_url=f"{origin}/far/away",
                trust={"SSL_CERT_FILE": pem},
                served=lambda path: until(lambda: f"200 {path}" in log.read_text()),
            )
    lines = log.read_text().splitlines()
    assert [line for line in lines if not re.match(r"\d+ /(arcade|far/away)(/|$)", line)] == []
    assert [line for line in lines if line.startswith("404")] == []


@asynccontextmanager
async def opened(browser, url, **device):
    """A live page, none of whose links may lead out of its folder, even if they are hidden."""
    page = await browser.chromium.new_page(ignore_https_errors=True, **device)
    page.on("pageerror", lambda error: browser.errors.append(str(error)))
    await page.goto(url)
    await expect(page.locator("body")).to_have_attribute("data-connection", "live")
    yield page
    links = await page.locator("a[href]").evaluate_all("links => links.map(link => link.href)")
    assert [link for link in links if "/arcade/" not in link] == []
    await page.close()


async def test_visitors_play_watch_and_save_a_replay(site, browser):
    site.server.api("PUT", "/api/logo", saved(quarters(), "PNG"))
    async with (
        opened(browser, site.url) as screen,
        opened(browser, site.relay_url) as far_screen,
        opened(browser, f"{site.url}/play/?from=sign", locale="de") as phone,
    ):
        assert phone.url == f"{site.url}/play?from=sign"
        for page in (screen, far_screen):
            await page.mouse.click(1, 1)
            await page.locator("#sound").dispatch_event("click")
        await phone.get_by_role("button", name="spielen").click()
        for score in range(1, 11):
            await phone.locator("[data-control=tap]").click()
            await expect(phone.locator("#score")).to_have_text(str(score))
        await expect(phone.locator("#own-replay")).to_be_visible()
        site.server.api("PATCH", "/api/settings", {"paused": True})
        await phone.locator("#own-replay").click()
        async with phone.expect_download(timeout=MAKING_MS) as saving:
            await phone.get_by_role("button", name="GIF").click(timeout=MAKING_MS)
        assert (await (await saving.value).path()).read_bytes().startswith(b"GIF")
        for folder in ("/arcade", "/far/away"):
            for path in ("sounds/", "qr.svg", "logo.png"):
                await site.served(f"{folder}/{path}")
        code = await screen.request.get(numeric(f"{site.relay_url}/qr.svg"))
        assert await code.body() == qr_svg(f"{site.url}/play")
        moved = await screen.request.get(numeric(f"{site.relay_url}/play"), max_redirects=0)
        assert moved.headers["location"] == f"{site.url}/play"
        await far_screen.goto(f"{site.relay_url}/ar")
        assert far_screen.url == f"{site.url}/play"
        assert "wallcade/arcade.token" in await phone.evaluate("Object.keys(localStorage)")


async def test_the_camera_view_gets_its_photo_and_its_tracker(site, visit, swaying):
    page = await visit(site.server, swaying[0], path=None)
    await page.goto(numeric(f"{site.url}/ar"))
    await page.get_by_role("button", name="Tap to play").tap()
    for path in ("ar/target.jpg", "static/tracker.js", "static/opencv.js"):
        await site.served(f"/arcade/{path}")
    assert site.server.get("/ar/qr.svg") == qr_svg(f"{site.url}/ar")


async def test_the_owner_signs_in_by_a_link_and_opens_every_tab(site, browser):
    link = site.server.api("POST", "/api/setup/links")[1]["url"]
    assert link.startswith(f"{site.url}/operator#code=")
    async with opened(browser, link) as page:
        for name in ("setup", "operator", "sign"):
            await page.goto(f"{site.url}/{name}")
            await expect(page.locator("body")).to_have_attribute("data-connection", "live")
            tabs = await page.locator("nav a[href^='#']").all()
            assert bool(tabs) == (name != "sign")
            for tab in tabs:
                await tab.click()
                await expect(tab).to_have_attribute("aria-current", "true")
                assert await page.locator("a[href^='/']").count() == 0
        await site.served("/arcade/ar/qr.svg")


async def test_a_node_and_the_commands_take_the_address_of_any_page(site, spawn, tmp_path):
    url = numeric(site.url)
    for command in (("set", "brightness=0.5"), ("get", "brightness")):
        ran = spawn("wallcade", *command, "--server", f"{url}/operator", env=site.trust)
        assert await asyncio.to_thread(ran.wait) == 0
    assert ran.output.strip() == "0.5"
    with DdpReceiver() as strip:
        config = tmp_path / "node.toml"
        config.write_text(f'[[output]]\ntype = "ddp"\nhost = "127.0.0.1"\nport = {strip.port}')
        flags = ("--server", f"{url}/play", "--data-dir", tmp_path / "node")
        spawn("wallcade-node", "run", "--config", config, *flags, env=site.trust)
        await site.served("/arcade/sounds/")
