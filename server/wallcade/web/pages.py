"""Serves each page with the visitor's language written into it, so no English shows first."""

import asyncio
import os
import re
from collections.abc import Callable, Iterable
from importlib.resources import files
from pathlib import Path

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from wallcade.languages.phrasebook import ENGLISH, LANGUAGES, Phrasebook, Translations
from wallcade.web.api import FRESH
from wallcade_shared.mistakes import Mistake

STATIC = Path(str(files("wallcade_web"))) / "static"
HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:",
    "Referrer-Policy": "no-referrer",
    "Vary": "Accept-Language",
}
OWNERS_PAGES = ("operator", "setup", "sign")  # these stay in English
LANGUAGE_RANGE = re.compile(r"\s*([a-z]+)[-\w]*\s*(?:;\s*q=([01](?:\.\d*)?))?\s*")
# Returns the games' own translations. It is called for each request, because games can be reloaded.
GAME_TRANSLATIONS = web.AppKey[Callable[[], Iterable[Translations]]]("game_translations")


def page(name: str, without: str | None = None) -> Handler:
    """Make the handler for a page. `without` is the id of an element to hide."""

    async def serve(request: web.Request) -> web.StreamResponse:
        path = STATIC / f"{name}.html"
        language = choose_language(request.headers.get("Accept-Language", ""))
        if (language == ENGLISH and not without) or name in OWNERS_PAGES:
            return web.FileResponse(path, headers=HEADERS)
        words = Phrasebook(language, request.app.get(GAME_TRANSLATIONS, tuple)())
        html = await asyncio.to_thread(path.read_text, encoding="utf-8")
        if without:
            html = html.replace(f'id="{without}"', f'id="{without}" hidden', 1)
        if language != ENGLISH:
            html = _translated(html, language, words)
        response = web.Response(text=html, content_type="text/html", headers=HEADERS)
        response.enable_compression()
        return response

    return serve


async def static_file(request: web.Request) -> web.StreamResponse:
    """Serve a script, style sheet or picture. Only names that the folder lists are opened."""
    name = request.match_info["name"]
    if name not in await asyncio.to_thread(os.listdir, STATIC):
        raise Mistake("there is no such file.", code="not_found")
    return web.FileResponse(STATIC / name, headers=FRESH)


def choose_language(accept_language: str) -> str:
    """Return the supported language that the browser prefers."""
    asked = filter(None, map(LANGUAGE_RANGE.fullmatch, accept_language.lower().split(",")))
    weights = [(found[1], float(found[2] or 1)) for found in asked if found[1] in LANGUAGES]
    return max([(ENGLISH, 0.0), *weights], key=lambda pair: pair[1])[0]


def _translated(html: str, language: str, words: Phrasebook) -> str:
    """Embed the translations in the page, for `ui/words.ts` to read.

    Every `<` is escaped, so that a game's text cannot close the script element.
    """
    parts = [words.built_in, words.of_games, words.names]
    sentences = msgspec.json.encode(parts).decode().replace("<", "\\u003c")
    head = (
        '<link rel="stylesheet" href="static/untranslated.css">'
        f'<script id="translation" type="application/json">{sentences}</script></head>'
    )
    return html.replace('lang="en"', f'lang="{language}"', 1).replace("</head>", head, 1)
