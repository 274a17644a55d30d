"""An owner on another machine: python -m tests.e2e.owner_afar SCENE ADDRESS LINK.

It runs in a network namespace, beside the one that the server is in.
"""

import asyncio
import json
import subprocess
import sys
from contextlib import asynccontextmanager
from http.client import HTTPConnection, HTTPSConnection
from unittest.mock import patch

import aiohttp
import socketio
from playwright.async_api import expect

from tests.support.browser import FLAGS, confirm, open_chromium
from tests.support.harness import BIN_DIR, OPERATOR_KEY, Client
from wallcade.commands.owner_client import OwnerClient


@asynccontextmanager
async def phone(host):
    """A page whose owner has accepted the certificate, and all that it sends over plain http."""
    flags = [f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {host}", *FLAGS[1:]]
    async with open_chromium(flags) as chromium:
        context = await chromium.new_context(ignore_https_errors=True, has_touch=True)
        page, in_clear, origins = await context.new_page(), [], set()

        def note(url, content):
            scheme, _, origin = url.split("/")[:3]
            if scheme in ("http:", "ws:"):
                in_clear.append(f"{url.partition('#')[0]} {content}")
            elif scheme in ("https:", "wss:"):
                origins.add(origin)

        page.on("request", lambda sent: note(sent.url, (sent.headers, sent.post_data)))
        page.on("websocket", lambda ws: ws.on("framesent", lambda frame: note(ws.url, frame)))
        yield page
        assert in_clear
        assert [text for text in in_clear if OPERATOR_KEY in text or "wallcade-token" in text] == []
        assert len(origins) <= 1, "each origin has a warning of its own"


async def status_of(url, secret):
    headers = {"Authorization": f"Bearer {secret}"}
    async with aiohttp.ClientSession() as session:
        return (await session.get(f"{url}/api/status", headers=headers, ssl=False)).status


async def is_let_in(url, secret, user_agent="a program"):
    client = Client()
    client.sio.eio.http = aiohttp.ClientSession(headers={"User-Agent": user_agent})
    try:
        return bool(await client.connect(url, "operator", key=secret))
    except socketio.exceptions.ConnectionError:
        assert client.connect_error["data"]["code"] == "unauthorized"
        return False
    finally:
        await client.close()


def wallcade(*words):
    command = [BIN_DIR / "wallcade", *words]
    return subprocess.run(command, capture_output=True, text=True, check=True)


async def with_https(host, link):
    plain, secure = f"http://{host}:8080", f"https://{host}:8443"
    async with phone(host) as page:
        await page.goto(f"{plain}/healthz")
        await page.evaluate("key => localStorage.setItem('wallcade.key', key)", OPERATOR_KEY)
        await page.goto(f"{plain}/setup")
        await expect(page).to_have_url(f"{secure}/operator?setup")
        await expect(page.get_by_label("Operator key")).to_be_visible()
        await page.goto(f"{plain}/sign")
        await expect(page.locator("#hint")).to_contain_text("sign in")
        assert await page.evaluate("localStorage.length") == 0

        await page.goto(link)
        await expect(page.get_by_role("heading", name="Find your LEDs")).to_be_visible()
        await expect(page.get_by_text("wallcade-node run")).to_contain_text(f"--server {plain} ")
        await page.goto(f"{plain}/operator")
        await page.get_by_role("link", name="Print a sign").tap()
        await expect(page.locator("#hint")).to_contain_text("has no Wi-Fi code")
        stored = await page.evaluate("({ ...localStorage })")
        assert OPERATOR_KEY not in json.dumps(stored)
        token = stored["wallcade.owner"]

        assert [await status_of(url, token) for url in (secure, plain)] == [200, 401]
        assert not await is_let_in(plain, token)
        await page.goto(f"{secure}/operator")
        await confirm(page, "Sign out")
        await expect(page.get_by_label("Operator key")).to_be_visible()
        assert await status_of(secure, token) == 401

    assert await status_of(plain, OPERATOR_KEY) == 200
    assert await is_let_in(plain, OPERATOR_KEY)
    assert not await is_let_in(plain, OPERATOR_KEY, user_agent="Mozilla/5.0")
    async with aiohttp.request("POST", f"{plain}/api/sign-in", json={"key": "any"}) as refused:
        assert "HTTPS" in (await refused.json())["reason"]

    with patch.object(
        HTTPConnection, "send", autospec=True, side_effect=HTTPConnection.send
    ) as send:
        assert OwnerClient(plain, None).table("settings")["game"] == "snake"
    with_key = [call.args[0] for call in send.mock_calls if OPERATOR_KEY.encode() in call.args[1]]
    assert {type(connection) for connection in with_key} == {HTTPSConnection}


async def without_https(host, link):
    async with phone(host) as page:
        await page.goto(link)
        await expect(page.locator("#key-problem")).to_contain_text("HTTPS is off")
        await expect(page.get_by_label("Operator key")).to_be_disabled()
    printed = wallcade("get", "game", "--server", f"{host}:8080")
    assert (printed.stdout, "in clear" in printed.stderr) == ("snake\n", True)


if __name__ == "__main__":
    scene, *arguments = sys.argv[1:]
    asyncio.run({"with_https": with_https, "without_https": without_https}[scene](*arguments))
