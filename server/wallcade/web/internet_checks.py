"""Answers the requests by which a phone decides whether its Wi-Fi reaches the internet.

They arrive when the Pi is its own access point, and gives its address for every name. A phone that
gets a wrong answer leaves the network, or opens a sign-in window that is too limited to play in.
"""

from aiohttp import web

from wallcade.web.api import Routes

APPLE = "<HTML><HEAD><TITLE>Success</TITLE></HEAD><BODY>Success</BODY></HTML>"
FIREFOX = (
    '<meta http-equiv="refresh" content="0;url=https://support.mozilla.org/kb/captive-portal"/>'
)

# By path alone, since each maker asks several hosts. Bodies are compared byte for byte.
ANSWERS = {
    "/generate_204": "",  # Android and ChromeOS
    "/gen_204": "",
    "/hotspot-detect.html": APPLE,
    "/library/test/success.html": APPLE,
    "/connecttest.txt": "Microsoft Connect Test",
    "/ncsi.txt": "Microsoft NCSI",
    "/canonical.html": FIREFOX,
    "/success.txt": "success\n",  # Firefox too
}


async def _answer(request: web.Request) -> web.Response:
    body = ANSWERS[request.path]
    return web.Response(
        status=200 if body else 204,
        text=body,
        content_type="text/html" if request.path.endswith(".html") else "text/plain",
        headers={"Cache-Control": "no-store"},  # on the next network, the phone must ask again
    )


ROUTES: Routes = [web.get(path, _answer) for path in ANSWERS]
