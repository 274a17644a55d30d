"""A wall and its relays on a skipping clock, with messages that are delayed or lost at will."""

import asyncio
import gc
from collections import defaultdict
from contextlib import AsyncExitStack, asynccontextmanager
from random import Random
from types import SimpleNamespace
from unittest.mock import patch

import msgspec
import pytest

from tests.support.local_wall import local_wall
from tests.support.phone import Phone
from tests.support.skipping_clock import now, on_skipping_clock, until
from wallcade.relay import batches, relayed_players
from wallcade.relay.batches import Arrived, MessageReport, RelayBatch, WallBatch, pack_yous
from wallcade.relay.carried_players import LONG_MESSAGES
from wallcade.relay.channel import RedisChannel
from wallcade.relay.relay_handler import RelayHandler
from wallcade.relay.replay_copies import ReplayCopies, ReplaySender
from wallcade.runner.memory import CROWD, GarbagePolicy
from wallcade_shared.mistakes import Mistake
from wallcade_shared.protocol import MAX_MESSAGES_PER_S

GAME = """
from wallcade import Button, Dial, Game, Text


class Echo(Game):
    max_players = 100
    controls = {
        "tap": Button("Tap"),
        "dial": Dial("Dial"),
        "bat": Dial("Bat", newest_only=True),
        "say": Text("Say"),
    }

    def update(self, dt):
        for player, (control, value) in self.inputs():
            player.score += control == "dial" or value is True
            if control == "say":
                self.card(player, value)
                self.buzz(player)
                self.play("blip", to=player)
        for player in self.players:
            player.note = f"{player.held('tap')} {player.dial('dial')} {self.link_delay(player)}"
"""
ONE_WAY_S = 0.02


class Bus:
    """Stands for Redis. Messages keep their order, and those that `loses` picks never come."""

    def __init__(self):
        self.loses = lambda message: False
        self.held_until = 0.0
        self.sent = []
        self._queues = defaultdict(list)

    async def send(self, message, to=""):
        self.sent.append(message)
        for queue in () if self.loses(message) else self._queues[message.topic, to]:
            queue.put_nowait((now() + ONE_WAY_S, msgspec.msgpack.encode(message)))

    async def listen(self, channel, hear):
        self._queues[channel._kind.topic, channel._to].append(queue := asyncio.Queue())
        while True:
            due, data = await queue.get()
            await asyncio.sleep(max(due, self.held_until) - now())
            hear(channel._decode(data))


@asynccontextmanager
async def relayed(folder):
    bus, url = Bus(), "redis://127.0.0.1:1"
    (folder / "echo.py").write_text(GAME)
    flags = {"game": str(folder / "echo.py"), "redis": url, "relay_players": True}
    async with AsyncExitStack() as stack:
        stack.enter_context(patch.object(RedisChannel, "send", bus.send))
        stack.enter_context(patch.object(RedisChannel, "listen", lambda *args: bus.listen(*args)))
        wall = await stack.enter_async_context(local_wall(folder / "data", **flags))
        relay = RelayHandler(url, 100)
        stack.callback(asyncio.create_task(relay.run()).cancel)
        await until(lambda: relay.takes_players)
        yield SimpleNamespace(bus=bus, wall=wall, relay=relay)


def you(phone):
    return phone.heard["you"] or {}


def note(phone):
    held, dial, delay_s = you(phone)["note"].split()
    return SimpleNamespace(held=held == "True", dial=float(dial), delay_s=float(delay_s))


async def playing(handler):
    phone = Phone(handler)
    await until(lambda: you(phone))
    phone.send("join")
    await until(lambda: you(phone)["note"].startswith("False"))
    return phone


async def back_in_touch(phone):
    await until(lambda: not phone.heard["stale"]["stale"])
    await asyncio.sleep(1)


@on_skipping_clock
async def test_a_crowds_messages_go_in_one_batch_a_tick(tmp_path):
    async with relayed(tmp_path) as rig:
        phones = [await playing(rig.relay) for _ in range(5)]
        rig.bus.sent.clear()
        began = now()
        for step in range(500):
            phones[step % 5].send("input", control="tap", value=step % 10 < 5)
            await asyncio.sleep(0.002)
        ticks = (now() - began) / rig.wall.dt
        for kind in (RelayBatch, WallBatch):
            assert sum(type(message) is kind for message in rig.bus.sent) <= ticks + 2
        await until(lambda: [you(phone)["score"] for phone in phones] == [50] * 5)


@on_skipping_clock
async def test_overtaken_positions_are_left_out_only_of_a_dial_that_is_newest_only(tmp_path):
    async with relayed(tmp_path) as rig:
        phone = await playing(rig.relay)
        rig.bus.sent.clear()
        for control in ("bat", "dial"):
            for value in (0.1, 0.2, 0.3):
                phone.send("input", control=control, value=value)
        await until(lambda: note(phone).dial == 0.3)
        reports = [each for b in rig.bus.sent if type(b) is RelayBatch for each in b.reports]
        moves = [tuple(msgspec.msgpack.decode(each.payload).values()) for each in reports]
        assert moves == [("bat", 0.3), ("dial", 0.1), ("dial", 0.2), ("dial", 0.3)]


@on_skipping_clock
async def test_typed_text_goes_up_and_a_card_a_buzz_and_a_sound_come_down_to_one_phone(tmp_path):
    async with relayed(tmp_path) as rig:
        phone, other = await playing(rig.relay), await playing(rig.relay)
        assert "tick" in await phone.call("input", control="say", value="Grüß dich")
        await until(lambda: you(phone)["card"])
        assert you(phone)["card"]["text"] == "Grüß dich"
        assert you(phone)["buzzed"]
        assert [cue["sound"].split("-")[0] for cue in you(phone)["cues"]] == ["blip"]
        await asyncio.sleep(1)
        assert "Grüß" not in str(other.log)
        assert (you(other)["buzzed"], you(other)["cues"]) == (None, [])


@on_skipping_clock
async def test_a_phone_cannot_fill_the_uplink_with_long_messages(tmp_path):
    async with relayed(tmp_path) as rig:
        phone = await playing(rig.relay)
        calls = [phone.call("input", control="say", value="x" * 4000) for _ in range(100)]
        codes = [answer.get("code") for answer in await asyncio.gather(*calls)]
        assert codes.count("busy") == 100 - LONG_MESSAGES
        assert "tick" in await phone.call("input", control="tap", value=True)


@on_skipping_clock
async def test_a_relays_phones_count_as_a_crowd_for_the_walls_garbage_collector(tmp_path):
    with patch.object(relayed_players, "garbage", GarbagePolicy()) as garbage:
        async with relayed(tmp_path) as rig:
            usual, phones = gc.get_threshold(), [Phone(rig.relay) for _ in range(CROWD)]
            await until(lambda: gc.get_threshold() != usual)
            garbage.suit(0)  # as the server's own sockets are counted
            assert gc.get_threshold() != usual
            for phone in phones:
                phone.drop()
            await until(lambda: gc.get_threshold() == usual)


@on_skipping_clock
async def test_link_delay_includes_the_way_through_the_relay(tmp_path):
    async with relayed(tmp_path) as rig:
        near, far = await playing(rig.wall.gateway), await playing(rig.relay)
        for phone in (near, far):
            phone.connection.take_round_trip(0.1)
        await until(lambda: note(near).delay_s and note(far).delay_s)
        assert note(near).delay_s == pytest.approx(0.05)
        assert 0.05 + ONE_WAY_S - 1e-6 <= note(far).delay_s <= 0.05 + ONE_WAY_S + rig.wall.dt


@on_skipping_clock
async def test_input_that_a_short_stall_has_held_up_is_dropped_and_no_button_sticks(tmp_path):
    async with relayed(tmp_path) as rig:
        phone = await playing(rig.relay)
        await phone.call("input", control="tap", value=True)
        rig.bus.held_until = now() + 1
        phone.send("input", control="tap", value=False)
        answer = await phone.call("input", control="tap", value=True)
        await until(lambda: not note(phone).held)
        assert (answer["code"], you(phone)["score"], phone.times("stale")) == ("busy", 1, [])


@on_skipping_clock
async def test_no_input_counts_of_a_backlog_that_arrives_just_before_the_wall_gives_up(tmp_path):
    async with relayed(tmp_path) as rig:
        phone = await playing(rig.relay)
        rig.bus.held_until = now() + relayed_players.SILENCE_S - 0.5
        while now() < rig.bus.held_until - relayed_players.LATE_S - 0.1:
            phone.send("input", control="dial", value=0.9)
            await asyncio.sleep(rig.wall.dt)
        await back_in_touch(phone)
        assert (you(phone)["score"], note(phone).dial) == (0, 0.5)


@pytest.mark.parametrize(
    "yous", [b"not zlib", pack_yous({0: {"seat": "first"}})], ids=["bytes", "field"]
)
@on_skipping_clock
async def test_a_relay_asks_for_a_new_link_after_a_batch_that_it_cannot_read(tmp_path, yous):
    async with relayed(tmp_path) as rig:
        phone = await playing(rig.relay)
        with patch.object(batches, "pack_yous", lambda _: yous):
            await until(lambda: phone.heard["stale"])
        await back_in_touch(phone)
        assert "tick" in await phone.call("input", control="tap", value=True)


@on_skipping_clock
async def test_a_fault_in_making_a_replay_for_a_relay_does_not_end_the_server(caplog):
    async def render(round_id, kind):
        raise OSError("out of files")

    bus, url = Bus(), "redis://127.0.0.1:1"
    with (
        patch.object(RedisChannel, "send", bus.send),
        patch.object(RedisChannel, "listen", lambda *args: bus.listen(*args)),
    ):
        copies = ReplayCopies(url)
        ends = asyncio.gather(ReplaySender(url, render).run(), copies.run())
        with pytest.raises(Mistake, match="could not be made"):
            await copies.get("a1", "gif")
        assert not ends.done()
        assert "out of files" in caplog.text
        ends.cancel()
        await asyncio.gather(ends, return_exceptions=True)


@on_skipping_clock
async def test_phones_get_seats_again_after_a_break_that_outlasts_their_hold(tmp_path):
    async with relayed(tmp_path) as rig:
        player, onlooker = await playing(rig.relay), Phone(rig.relay)
        await until(lambda: you(onlooker))
        rig.bus.loses = lambda _: True
        await asyncio.sleep(40)
        assert player.heard["stale"]["stale"]
        assert not rig.wall.visitors.connections
        assert not rig.wall.visitors.line_up.seated
        assert (await player.call("join"))["code"] == "unavailable"
        rig.bus.loses = lambda _: False
        await back_in_touch(player)
        assert (you(player)["seat"], you(onlooker)["seat"]) == (0, None)


@on_skipping_clock
async def test_a_relay_that_returns_does_not_take_a_visitor_who_has_moved_on(tmp_path):
    async with relayed(tmp_path) as rig:
        old = await playing(rig.relay)
        rig.bus.loses = lambda _: True
        await until(lambda: old.heard["stale"])
        new = Phone(rig.wall.gateway, token=old.heard["hello"]["token"])
        rig.bus.loses = lambda _: False
        await until(lambda: old.dismissed)
        assert (new.dismissed, you(new)["seat"]) == (False, 0)


@on_skipping_clock
async def test_whichever_messages_are_lost_phones_end_up_knowing_what_the_wall_knows(tmp_path):
    async with relayed(tmp_path) as rig:
        phones, random = [await playing(rig.relay) for _ in range(4)], Random(1)
        seats, taps = [you(phone)["seat"] for phone in phones], [0] * 4
        rig.bus.loses = lambda _: random.random() < 0.05
        for _ in range(200):
            taps[number := random.randrange(4)] += 1
            for value in (True, False):
                phones[number].send("input", control="tap", value=value)
                await asyncio.sleep(0.02)
        rig.bus.loses = lambda _: False
        await asyncio.sleep(3)
        visitors = rig.wall.visitors
        assert len(visitors.connections) == 4
        for phone, seat, most in zip(phones, seats, taps, strict=True):
            known = visitors.by_number[
                visitors.connection_of(phone.heard["hello"]["token"]).visitor
            ]
            assert 0 < you(phone)["score"] == known.you.score <= most
            assert (you(phone)["seat"], note(phone).held) == (seat, False)
            assert not phone.heard["stale"]["stale"]


@on_skipping_clock
async def test_a_relay_can_do_nothing_that_a_phone_cannot(tmp_path):
    def said(event, payload, ack=None, phone=0):
        return MessageReport(phone, event, msgspec.msgpack.encode(payload), ack)

    async def report(serial, *reports):
        await rig.bus.send(RelayBatch("bad", 0, serial, now() - ONE_WAY_S, 0, list(reports)))
        await asyncio.sleep(0.5)

    async with relayed(tmp_path) as rig:
        other = await playing(rig.wall.gateway)
        await report(0)
        await report(1, Arrived(0, "made up"), said("join", {}))
        wrong = [
            said("set", {"paused": True}),
            said("input", {"control": "dial", "value": float("nan")}),
            said("input", {"control": "dial", "value": {}}),
            said("vote", {"game": 7}),
            MessageReport(0, "name", b"\xc1"),
        ]
        rig.bus.sent.clear()
        await report(2, *wrong, said("leave", {}, phone=other.connection.visitor))
        answers = [data for b in rig.bus.sent if type(b) is WallBatch for _, data in b.messages]
        assert [b"refused" in data for data in answers] == [True] * len(wrong)
        await report(3, *[said("input", {"control": "dial", "value": 0.5})] * 1000)
        scores = sorted(visitor.you.score for visitor in rig.wall.visitors.by_number.values())
        assert (scores, you(other)["seat"]) == ([0, MAX_MESSAGES_PER_S], 0)


@on_skipping_clock
async def test_a_full_wall_turns_away_a_newcomer_but_not_one_who_comes_back(tmp_path):
    async with relayed(tmp_path) as rig:
        with patch.object(relayed_players, "MAX_PHONES", 1):
            first = await playing(rig.relay)
            newcomer = Phone(rig.relay)
            await until(lambda: newcomer.aborted)
            assert newcomer.heard["refused"]["code"] == "busy"
            again = Phone(rig.relay, token=first.heard["hello"]["token"])
            await until(lambda: you(again) and first.dismissed)
