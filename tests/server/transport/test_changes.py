"""A client that takes changes always holds the wall's own picture, show and you."""

import asyncio
import zlib
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from tests.support.phone import FakeTransport
from tests.support.skipping_clock import on_skipping_clock
from wallcade.transport import pictures
from wallcade.transport.connection import Connection
from wallcade.transport.fanout import Fanout
from wallcade.transport.publisher import Publisher
from wallcade_shared import frames
from wallcade_shared.partial_show import merged_show
from wallcade_shared.protocol import Seated, Show, You

DT = 1 / 60
SHOW = Show("rally", "play")


def as_documented(before, diff):
    """Applies a change as docs/contributors/protocol.md says, with none of our own code."""
    if not diff:
        return before
    plain, after, count = zlib.decompress(diff, -15), bytearray(before), len(before) // 3
    steps = iter(plain[(count + 7) // 8 :])
    for pixel in range(count):
        if plain[pixel // 8] & 0x80 >> pixel % 8:
            for at in range(3 * pixel, 3 * pixel + 3):
                after[at] = (after[at] + next(steps)) % 256
    assert next(steps, None) is None
    return bytes(after)


class Viewer(FakeTransport):
    """Keeps each picture, show and you that it comes to hold."""

    def __init__(self, fanout, role="watcher", changes=True):
        super().__init__()
        self.pictures, self.shows, self.yous = [], [], []  # a picture is (tick, rgb, coarse)
        self.connection = Connection(self, "127.0.0.1", role, takes_changes=changes)
        fanout.add(self.connection)

    def hear(self, data):
        super().hear(data)
        _, event, payload = self.log[-1]
        if event == "state":
            self.pictures.append((payload["tick"], zlib.decompress(payload["pixels"]), False))
        elif event == "change":
            rgb = as_documented(self.pictures[-1][1], payload["diff"])
            self.pictures.append((payload["tick"], rgb, payload.get("coarse", False)))
        elif event == "show":
            self.shows.append(merged_show(self.shows[-1] if self.shows else None, payload))
        elif event == "you":
            held = msgspec.to_builtins(self.yous[-1]) if self.yous else {}
            self.yous.append(msgspec.convert(held | payload, You))


class Painter:
    """A wall of noise, of which a few pixels change at each tick. It remembers every picture."""

    def __init__(self, fanout, seed=0, pixels=64):
        self.random = Random(seed)
        self.publisher = Publisher(fanout)
        self.shown, self.dimmed = [], []
        self.show, self.dims = SHOW, False
        self.resize(pixels)

    def resize(self, pixels):
        self.publisher.restart(DT)
        self.rgb = bytearray(self.random.randbytes(3 * pixels))

    async def tick(self, strokes=3):
        for _ in range(strokes):
            self.rgb[self.random.randrange(len(self.rgb))] = self.random.randrange(256)
        self.shown.append(bytes(self.rgb))
        self.dimmed.append(bytes(level // 2 for level in self.rgb) if self.dims else self.shown[-1])
        leds = zlib.compress(self.dimmed[-1]) if self.dims else None
        self.publisher.publish(len(self.shown) - 1, zlib.compress(self.rgb), self.show, (), leds)
        await asyncio.sleep(DT)


def random_show(random):
    rows = (
        Seated(seat, random.choice(["Owl", "Owl", "Eel"]), (1, 2, seat), random.randrange(3), False)
        for seat in random.sample(range(5), random.randrange(5))
    )
    phase, winner = random.choice(["play", "results"]), random.choice([None, 1])
    return Show("rally", phase, tuple(rows), winner=winner)


@pytest.mark.parametrize("seed", range(8))
@on_skipping_clock
async def test_no_skip_stall_reconnection_or_new_size_gives_a_wrong_picture(seed, monkeypatch):
    monkeypatch.setattr(pictures, "KEPT_PICTURES", 20)
    fanout = Fanout(phone_megabits=[10, 0.05][seed % 2])
    wall = Painter(fanout, seed)
    random, shows, yous = wall.random, {SHOW}, {}
    roles = ["watcher", "node", "player", "player"] * 3
    everyone = [Viewer(fanout, role, changes=index > 2) for index, role in enumerate(roles)]
    here = everyone.copy()
    for _ in range(600):
        viewer = random.choice(here)
        match random.randrange(30):
            case 0:
                viewer.stalled = True
            case 1 | 2 | 3:
                viewer.resume()
            case 4:
                fanout.watch(viewer.connection, random.choice([0, 1, 7, 20, 60]))
            case 5:
                fanout.remove(old := viewer.connection)
                everyone.append(Viewer(fanout, old.role, old.takes_changes))
                here[here.index(viewer)] = everyone[-1]
            case 6 if random.random() < 0.3:
                wall.resize(random.choice([1, 63, 64, 100]))
            case 7:
                wall.dims = not wall.dims
            case 8:
                wall.publisher.repeat()
            case 9 | 10:
                shows.add(show := random_show(random))
                wall.show = show
            case 11 | 12 | 13 if viewer.connection.role == "player":
                you = You(seat=random.choice([0, 0, None]), score=random.randrange(3))
                yous[viewer] = you
                viewer.connection.tell(you)
        await wall.tick(random.choice([0, 1, 3, 3, 500]))
    for viewer in here:
        viewer.resume()
        fanout.watch(viewer.connection, 60)
    fanout.phone_megabits = 10
    for _ in range(400):
        await wall.tick(0)

    for viewer in everyone:
        truth = wall.dimmed if viewer.connection.role == "node" else wall.shown
        for tick, rgb, coarse in viewer.pictures:
            assert rgb == (frames.with_fewer_colors(truth[tick]) if coarse else truth[tick])
            assert not coarse or viewer.connection.role == "player"
        assert shows.issuperset(viewer.shows)
        if not viewer.connection.takes_changes:
            assert not viewer.all("change")
            assert all(len(show) == len(Show.__struct_fields__) for show in viewer.all("show"))
        if viewer in here:
            assert (viewer.pictures[-1][1], viewer.shows[-1]) == (truth[-1], wall.show)
            assert viewer.yous[-1:] == ([yous[viewer]] if viewer in yous else [])
    changes = [change for viewer in everyone for change in viewer.all("change")]
    assert len(changes) > 300
    assert any("coarse" in change for change in changes) == bool(seed % 2)


@pytest.fixture
def encodings(monkeypatch):
    made, encode = [], frames.encode_change
    monkeypatch.setattr(frames, "encode_change", lambda *pair: made.append(pair) or encode(*pair))
    return made


@on_skipping_clock
async def test_a_change_is_encoded_once_for_all_who_hold_the_same_picture(encodings):
    wall = Painter(fanout := Fanout())
    crowd = [Viewer(fanout) for _ in range(50)]
    for _ in range(11):
        await wall.tick()
    assert {len(viewer.all("change")) for viewer in crowd} == {len(encodings)} == {10}


@on_skipping_clock
async def test_clients_that_all_hold_different_pictures_cost_a_bounded_time(encodings):
    wall = Painter(fanout := Fanout())
    crowd = [Viewer(fanout) for _ in range(40)]
    for viewer in crowd:
        viewer.stalled = True
        await wall.tick()
    encodings.clear()
    for viewer in crowd:
        viewer.resume()
    await wall.tick()
    assert len(encodings) == pictures.MAX_CHANGES_PER_TICK
    assert {viewer.pictures[-1][1] for viewer in crowd} == {wall.shown[-1]}


@on_skipping_clock
async def test_only_the_changed_part_of_you_and_show_is_sent():
    wall = Painter(fanout := Fanout())
    phone = Viewer(fanout, "player")
    owl, eel = Seated(0, "Owl", (1, 2, 3), 0, False), Seated(1, "Eel", (4, 5, 6), 0, False)
    for rows, score in [((owl,), 0), ((eel, replace(owl, score=7)), 7)]:
        wall.show = replace(SHOW, players=rows)
        phone.connection.tell(You(seat=0, score=score))
        for _ in range(15):
            await wall.tick()
    new_row = {"seat": 1, "name": "Eel", "color": [4, 5, 6], "score": 0, "bot": False}
    assert phone.all("show")[1:] == [{"players": [new_row, [0, 7]]}]
    assert phone.all("you")[1:] == [{"score": 7}]


@on_skipping_clock
async def test_the_first_picture_of_a_session_is_whole_though_it_has_as_many_pixels():
    fanout = Fanout()
    wall, viewers = Painter(fanout), [Viewer(fanout, role) for role in ("watcher", "node")]
    await wall.tick()
    await wall.tick()
    wall.publisher.restart(DT)
    await wall.tick()
    for viewer in viewers:
        events = [event for _, event, _ in viewer.log if event != "show"]
        assert events == ["state", "change", "state"]
