"""A stock client, whose decoder knows only the manual's protocol, follows a real server."""

import zlib

import pytest

from tests.support.harness import until

pytestmark = pytest.mark.slow


def pictures_of(client):
    """Each picture as rows of pixels, by the wall's size and the tick."""
    heard = {event: iter(payloads) for event, payloads in client.heard.items()}
    pictures, rows = {}, None
    for event in client.order:
        payload = next(heard[event])
        if event == "hello":
            width, height = payload["width"], payload["height"]
        elif event == "state":
            rgb = iter(zlib.decompress(payload["pixels"]))
            rows = [[[next(rgb) for _ in "rgb"] for _ in range(width)] for _ in range(height)]
        elif event == "change" and payload["diff"]:
            plain = zlib.decompress(payload["diff"], -15)
            steps = iter(plain[(width * height + 7) // 8 :])
            for place, pixel in enumerate(pixel for row in rows for pixel in row):
                if plain[place // 8] >> (7 - place % 8) & 1:
                    pixel[:] = ((level + next(steps)) % 256 for level in pixel)
            assert next(steps, None) is None
        if event in ("state", "change"):
            pictures[width, height, payload["tick"]] = [list(map(tuple, row)) for row in rows]
    return pictures


def merged_show(client):
    show = {}
    for fields in client.heard["show"]:
        known = {row["seat"]: row for row in show.get("players", ())}
        show |= fields
        show["players"] = [
            known[row[0]] | {"score": row[1]} if isinstance(row, list) else row
            for row in show["players"]
        ]
    return show


async def test_changes_give_the_same_wall_even_when_it_is_turned_on_its_side(serve, connect):
    server = serve("--game", "pong")
    assert server.api("PATCH", "/api/settings", {"wall": {"width": 32, "height": 18}})[0] == 200
    plain, changing = await connect(server), await connect(server, changes=True)
    player = await connect(server, "player", changes=True)
    await player.sio.emit("join", {})
    await until(lambda: len(changing.heard["change"]) > 40)
    assert "code" not in await plain.set(wall={"width": 18, "height": 32})
    await until(lambda: changing.hello["width"] == 18)
    await until(lambda: changing.since_hello().count("change") > 20)
    await until(lambda: merged_show(changing) == plain.show)

    whole = pictures_of(plain)
    for client in (changing, player):
        assert next(e for e in client.since_hello() if e in ("state", "change")) == "state"
        held = pictures_of(client)
        assert {key[:2] for key in held.keys() & whole} == {(32, 18), (18, 32)}
        assert all(held[key] == whole[key] for key in held.keys() & whole)
