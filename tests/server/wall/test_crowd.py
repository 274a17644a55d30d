"""The default wall, with its own games, shared by more phones than most of them seat."""

import asyncio
from collections import Counter
from random import Random

import pytest

from tests.support.local_wall import local_wall, seat
from tests.support.phone import Phone
from tests.support.skipping_clock import now, on_skipping_clock

# At which second each phone does what. 7 and 9 lock for long, and 1 has a stall in its seat.
SCRIPT = {
    10: [(1, "lock")],
    20: [(0, "leave"), (1, "wake")],
    25: [(0, "join")],
    40: [(5, "leave")],
    140: [(7, "lock"), (9, "lock")],
    150: [(5, "join")],
    200: [(7, "wake")],
    260: [(9, "wake")],
    300: [(2, "leave"), (3, "leave")],
    330: [(2, "join")],
    420: [(3, "join"), (4, "lock")],
    430: [(4, "wake")],
}


def do(wall, phone, deed):
    if deed == "wake":
        woken = Phone(wall.gateway, token=phone.heard["hello"]["token"])
        if (
            phone.heard["you"]["seat"] is not None
        ):  # as the page does, since a seat is held for 20 s
            woken.send("join")
        return woken
    if deed == "lock":
        phone.drop()
    else:
        phone.send(deed)
    return phone


def play(phone, random):
    for control in phone.heard["you"]["controls"]:
        x, y = random.random(), random.random()
        values = {"button": x < 0.5, "dial": x, "stick": [x * 2 - 1, y * 2 - 1]}
        values |= {"choice": 0, "text": "seven"}
        phone.send("input", control=control["name"], value=values[control["kind"]])


@pytest.mark.slow
@pytest.mark.parametrize(
    "playlist", [None, ["starlords", "ricochet"]], ids=["default", "few seats"]
)
@on_skipping_clock
async def test_twelve_phones_that_come_and_go_each_get_a_whole_round_in_turn(tmp_path, playlist):
    async with local_wall(tmp_path, seed=1, tick_ms=200, playlist=playlist) as wall:
        phones, watcher, random = await seat(wall, 12), Phone(wall.gateway, "watcher"), Random(1)
        began, starters, phase, gone = now(), set(), None, set()
        turns, waited = Counter(), [Counter() for _ in phones]  # others' turns since one's own
        for second in range(600):
            for number, deed in SCRIPT.get(second, ()):
                phones[number] = do(wall, phones[number], deed)
                (gone.add if deed in ("lock", "leave") else gone.discard)(number)
                waited[number].clear()
            await asyncio.sleep(began + second + 1 - now())
            here = {n: phone.heard["you"] for n, phone in enumerate(phones) if n not in gone}
            seated = {number for number, you in here.items() if you["seat"] is not None}
            assert all(you["place"] and you["wait_s"] for n, you in here.items() if n not in seated)
            was, phase = phase, watcher.heard["show"]["phase"]
            if phase == "play" != was:
                starters = seated
            elif phase == "results" != was:
                turns.update(whole := starters & seated)
                for number in here:
                    waited[number] = (
                        Counter() if number in whole else waited[number] + Counter(whole)
                    )
                    assert max(waited[number].values(), default=0) <= 1, f"{number} was overtaken"
            for number in seated:
                play(phones[number], random)
        assert min(turns[number] for number in range(12)) >= 1
