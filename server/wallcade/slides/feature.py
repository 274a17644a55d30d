"""Hands the arcade the owner's slides, and serves the routes for them and the logo."""

from collections.abc import Callable

from aiohttp import web

from wallcade.feature import Feature
from wallcade.media.photos import MAX_BYTES
from wallcade.runner.messages import TickResult
from wallcade.slides.library import SlideLibrary
from wallcade.slides.messages import NewPicture, NewSlide, SlideChange, SlidesState
from wallcade.wall.live_wall import LiveWall
from wallcade.web.api import FRESH, PRIVATE, Routes, answer, read_body, read_json, read_query
from wallcade_shared.mistakes import Mistake

SLIDE = "/api/slides/{id:[0-9a-f]+}"


class Slides(Feature):
    """The routes for slides. Each one that makes a change responds with the new list."""

    def __init__(self, wall: LiveWall) -> None:
        self.library = SlideLibrary(wall)
        wall.session_began.subscribe(self.library.tell_arcade)
        wall.event_sources += self.library.pictures, self.library.time_of_day
        wall.ticked.subscribe(self._note_wanted)

    def routes(self) -> Routes:
        return [
            web.get("/api/slides", self._list),
            web.post("/api/slides", self._add),
            web.post("/api/slides/file", self._add_picture),
            web.get(f"{SLIDE}.png", self._preview),
            web.patch(SLIDE, self._change),
            web.delete(SLIDE, self._remove),
            web.put("/api/logo", self._set_logo),
            web.delete("/api/logo", self._remove_logo),
        ]

    def public_routes(self) -> Routes:
        return [logo_route(lambda: self.library.logo)]

    def state(self) -> SlidesState:
        return SlidesState(self.library.listing())

    async def run(self) -> None:
        await self.library.run()

    def _note_wanted(self, result: TickResult) -> None:
        self.library.wanted = result.slide_wanted

    async def _list(self, request: web.Request) -> web.Response:
        return answer(self.library.listing())

    async def _add(self, request: web.Request) -> web.Response:
        self.library.add(await read_json(request, NewSlide))
        return await self._list(request)

    async def _add_picture(self, request: web.Request) -> web.Response:
        new = read_query(request, NewPicture)
        await self.library.add_picture(new, await read_body(request, MAX_BYTES))
        return await self._list(request)

    async def _change(self, request: web.Request) -> web.Response:
        self.library.change(request.match_info["id"], await read_json(request, SlideChange))
        return await self._list(request)

    async def _remove(self, request: web.Request) -> web.Response:
        await self.library.remove(request.match_info["id"])
        return await self._list(request)

    async def _preview(self, request: web.Request) -> web.Response:
        content = await self.library.preview(request.match_info["id"])
        return web.Response(body=content, content_type="image/png", headers=PRIVATE)

    async def _set_logo(self, request: web.Request) -> web.Response:
        await self.library.change_logo(await read_body(request, MAX_BYTES))
        return await self._list(request)

    async def _remove_logo(self, request: web.Request) -> web.Response:
        await self.library.change_logo(None)
        return await self._list(request)


def logo_route(logo: Callable[[], bytes]) -> web.RouteDef:
    """Make the public route for the logo, which a relay serves too."""

    async def get(request: web.Request) -> web.Response:
        if not logo():
            raise Mistake("this wall has no logo.", code="not_found")
        return web.Response(body=logo(), content_type="image/png", headers=FRESH)

    return web.get("/logo.png", get)
