"""Of the moves that share a tick, a game misses only those that it has said it can do without."""

import asyncio

import pytest

from tests.support.local_wall import local_wall, seat
from tests.support.skipping_clock import on_skipping_clock, until

GAME = """
from wallcade import Button, Dial, Game, Stick


class Echo(Game):
    "Tells each player the moves of the last tick that had any."

    controls = {
        "dial": Dial("Dial", newest_only=True),
        "stick": Stick("Stick", newest_only=True),
        "every": Dial("Every"),
        "fire": Button("Fire"),
    }

    def update(self, dt):
        for player in self.players:
            player.note = player.note or "ready"
            if player.events:
                player.note = str([event.value for event in player.events])

    def draw(self, canvas):
        pass
"""


def dial(value=None, **more):
    return {"control": "dial", "value": value, **more}


def stick(*value):
    return {"control": "stick", "value": value}


@pytest.mark.parametrize(
    ("moves", "seen", "refusals"),
    [
        ([dial(0.1), dial(0), dial(0.3)], [0.3], 0),
        ([stick(1, 0), stick(0, 1)], [(0.0, 1.0)], 0),
        ([dial(0.1, control="every"), dial(0.2, control="every")], [0.1, 0.2], 0),
        ([dial(0.25), dial(delta=0.25), dial(delta=0.25)], [0.25, 0.5, 0.75], 0),
        ([dial(0.1), dial(True, control="fire"), dial(0.2)], [0.1, True, 0.2], 0),
        ([dial(0.1), dial(0.2, ack=True), dial(0.3)], [0.2, 0.3], 0),
        ([dial(True), dial(0.1), dial(True)], [0.1], 2),
    ],
)
@on_skipping_clock
async def test_what_the_game_sees_of_moves_in_one_tick(tmp_path, moves, seen, refusals):
    (game := tmp_path / "echo.py").write_text(GAME)
    async with local_wall(tmp_path, game=str(game)) as wall:
        phones = await seat(wall, 2)
        await until(lambda: all(phone.heard["you"]["note"] == "ready" for phone in phones))
        for move in moves:
            payload = {key: value for key, value in move.items() if key != "ack"}
            for phone in phones:
                if "ack" in move:
                    phone.call("input", **payload)
                else:
                    wall.gateway.received(phone.connection, "input", payload, None)
        await asyncio.sleep(0.5)
        for phone in phones:
            assert phone.heard["you"]["note"] == str(seen)
            assert len(phone.all("refused")) == refusals
