"""Serves the data folder as a zip, including changes that are not on the disk yet."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack
from typing import BinaryIO

from aiohttp import web

from wallcade.data import backup
from wallcade.feature import Feature
from wallcade.wall.live_wall import LiveWall
from wallcade.web.api import Routes, download_headers


class Backup(Feature):
    def __init__(self, wall: LiveWall, features: Sequence[Feature]) -> None:
        self._wall = wall
        self._features = features

    def routes(self) -> Routes:
        return [web.get("/api/backup", self._download, allow_head=False)]

    async def _download(self, request: web.Request) -> web.StreamResponse:
        data, now = self._wall.data, self._wall.clock.now()
        async with AsyncExitStack() as stack:
            overrides: dict[str, bytes | BinaryIO | None] = {}
            for feature in self._features:
                overrides |= await feature.open_for_backup(stack)
            overrides |= data.unsaved()
            headers = download_headers(f"wallcade-backup-{now:%Y-%m-%d-%H%M}.zip")
            response = web.StreamResponse(headers=headers)
            response.content_type = "application/zip"
            await response.prepare(request)
            chunks = backup.pack(data.path, {data.path / n: file for n, file in overrides.items()})
            while (chunk := await asyncio.to_thread(next, chunks, None)) is not None:
                await response.write(chunk)
        await response.write_eof()
        return response
