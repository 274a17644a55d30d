"""A wall in this process, with the owner's API on a loopback port."""

import csv
import io
from contextlib import asynccontextmanager

from aiohttp import ClientTimeout
from aiohttp.test_utils import TestClient, TestServer

from tests.support.harness import OPERATOR_KEY, SLIDER
from tests.support.local_wall import local_wall
from tests.support.phone import Phone
from tests.support.skipping_clock import until

OWNER = {"Authorization": f"Bearer {OPERATOR_KEY}"}
TO_WIN = 10  # taps, in Slider


class Owner:
    def __init__(self, wall, client):
        self.wall = wall
        self.client = client

    async def ask(self, method, path, json=None, status=200, headers=OWNER, data=None):
        """The answer: parsed if it is JSON or CSV, and else as bytes."""
        response = await self.client.request(method, path, json=json, data=data, headers=headers)
        body = await response.read()
        assert response.status == status, body
        if response.content_type == "text/csv":
            return list(csv.DictReader(io.StringIO(body.decode("utf-8-sig"))))
        return await response.json() if response.content_type == "application/json" else body

    async def get(self, path, **options):
        return await self.ask("GET", path, **options)

    async def moderate(self, do, status=200, **fields):
        return await self.ask("POST", "/api/moderation", {"do": do, **fields}, status)

    async def board(self, path="/api/leaders"):
        return [(row["name"], row["score"]) for row in await self.get(path)]

    async def key_of(self, phone):
        given = phone.heard["hello"]["token"].partition(".")[0].replace("-", " ")
        [found] = await self.get(f"/api/visitors?name={given}")
        return found["visitor"]

    async def arrive(self, name=None, token=None):
        """A phone that has asked for this name, and has joined."""
        phone = Phone(self.wall.gateway, token=token)
        if name:
            await phone.call("name", name=name)
        phone.answer = await phone.call("join")
        await until(lambda: phone.heard["you"] and phone.heard["show"])
        return phone


@asynccontextmanager
async def owned_wall(data_dir, game=SLIDER, **flags):
    async with (
        local_wall(data_dir, game=game, **flags) as wall,
        TestClient(TestServer(wall.server.app), timeout=ClientTimeout()) as client,
    ):
        yield Owner(wall, client)


async def play(taps):
    """Tap so many times on each phone in turn, the winner last, and wait for the results."""
    for phone, times in taps.items():
        await until(lambda phone=phone: phone.heard["show"]["phase"] == "play")
        for pressed in (True, False) * times:
            await phone.call("input", control="tap", value=pressed)
    if times >= TO_WIN:
        await until(lambda: all(phone.heard["show"]["phase"] == "results" for phone in taps))
