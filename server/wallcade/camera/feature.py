"""Serves the camera view's page and the photo that it tracks, and moves visitors to HTTPS."""

from aiohttp import web

from wallcade.camera.live_target import LiveTarget, decode_photo
from wallcade.camera.messages import CameraPhoto, CameraSetup, CameraState
from wallcade.camera.target import BLANK, WHOLE_PHOTO
from wallcade.camera.tickets import Identity, Tickets
from wallcade.feature import Feature
from wallcade.media.photos import MAX_BYTES
from wallcade.wall.live_wall import LiveWall
from wallcade.web.api import FRESH, Routes, answer, read_body, read_json
from wallcade.web.app import qr_svg
from wallcade.web.https import Https
from wallcade.web.pages import page
from wallcade_shared.mistakes import Mistake

MAX_IDENTITY_BYTES = 4000  # anyone may send one


class Camera(Feature):
    """The camera view's routes. The corners and the blocked cells are ordinary settings."""

    def __init__(self, wall: LiveWall, https: Https) -> None:
        self._wall = wall
        self._https = https
        self._target = LiveTarget(wall.settings, wall.data)
        self._tickets = Tickets()
        # An open camera view looks for a new target at each `hello`.
        self._target.on_change = lambda: wall.gateway.greet_again(wall.gateway.hello)

    def routes(self) -> Routes:
        return [
            web.get("/api/setup/camera", self._setup),
            web.put("/api/setup/camera/photo", self._upload),
            web.delete("/api/setup/camera/photo", self._remove),
            web.delete("/api/setup/camera/windows", self._clear_windows),
        ]

    def public_routes(self) -> Routes:
        return [
            web.get("/ar", page("ar")),
            web.get("/ar/target.json", self._describe),
            web.get("/ar/target.jpg", self._photo),
            web.get("/ar/qr.svg", self._qr),
            web.post("/ar/tickets", self._issue_ticket),
            web.delete("/ar/tickets/{ticket}", self._redeem_ticket),
        ]

    def state(self) -> CameraState:
        target, settings = self._target, self._wall.settings
        photo, wall = target.photo, settings.current.wall.fitted()
        locked = {key: settings.locked.get(key) for key in ("ar.corners", "wall.blocked")}
        setup = CameraSetup(
            photo=CameraPhoto(photo.digest, *photo.size) if photo else None,
            corners=target.current.corners if target.current else WHOLE_PHOTO,
            width=wall.width,
            height=wall.height,
            blocked=wall.blocked,
            locked={k: why for k, why in (locked | {"ar.target": target.locked}).items() if why},
        )
        return CameraState(setup)

    async def _setup(self, request: web.Request) -> web.Response:
        return answer(self.state().camera)

    async def _upload(self, request: web.Request) -> web.Response:
        self._target.check_unlocked()
        photo = await decode_photo(await read_body(request, MAX_BYTES))
        if photo.is_blank:
            raise Mistake(BLANK, field="ar.target")
        self._target.change_photo(photo)
        return await self._setup(request)

    async def _remove(self, request: web.Request) -> web.Response:
        self._target.change_photo(None)
        return await self._setup(request)

    async def _clear_windows(self, request: web.Request) -> web.Response:
        await self._wall.change_settings({"wall": {"blocked": []}})
        return await self._setup(request)

    async def _describe(self, request: web.Request) -> web.Response:
        base = self._https.url(request, self._wall.proxy_url)
        current = self._target.current
        description = {
            "image": "/ar/target.jpg" if current else None,
            "corners": current.corners if current else WHOLE_PHOTO,
            "version": f"{current.photo.digest} {current.corners}" if current else "none",
            "secure_url": base and f"{base}/ar",
        }
        return answer(description)

    async def _photo(self, request: web.Request) -> web.Response:
        if (target := self._target.current) is None:
            raise Mistake("this wall has no photo for the camera view.", code="not_found")
        return web.Response(body=target.photo.jpeg, content_type="image/jpeg", headers=FRESH)

    async def _qr(self, request: web.Request) -> web.Response:
        code = qr_svg(f"{self._wall.server_url}/ar")
        return web.Response(body=code, content_type="image/svg+xml", headers=FRESH)

    async def _issue_ticket(self, request: web.Request) -> web.Response:
        return answer(self._tickets.issue(await read_json(request, Identity, MAX_IDENTITY_BYTES)))

    async def _redeem_ticket(self, request: web.Request) -> web.Response:
        if identity := self._tickets.redeem(request.match_info["ticket"]):
            return answer(identity)
        raise Mistake("there is no such ticket.", code="not_found")
