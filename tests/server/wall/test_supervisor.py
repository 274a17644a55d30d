"""A session is replaced while the connections stay open."""

import asyncio

import pytest

from tests.support.harness import SLIDER
from tests.support.local_wall import Launcher, local_wall, seat
from tests.support.phone import Phone
from tests.support.skipping_clock import now, on_skipping_clock, until
from wallcade.runner import catalog
from wallcade_shared.mistakes import Mistake

LARGE_GAME = """
from wallcade import Game

class Large(Game):
    min_size = (20, 20)
    def update(self, dt): pass
    def draw(self, canvas): pass
"""


def line_up(phones):
    return [tuple(phone.heard["you"][key] for key in ("name", "seat", "place")) for phone in phones]


def size(phone):
    return phone.heard["hello"]["width"], phone.heard["hello"]["height"]


async def greeted_again(phone):
    greetings = len(phone.all("hello"))
    await until(lambda: len(phone.all("hello")) > greetings)
    await asyncio.sleep(0.3)


@pytest.fixture
def large(tmp_path):
    (file := tmp_path / "large.py").write_text(LARGE_GAME)
    return file


@on_skipping_clock
async def test_a_crash_keeps_connections_names_seats_and_the_order_of_the_queue(tmp_path, caplog):
    async with local_wall(tmp_path, launch := Launcher(), game=SLIDER) as wall:
        node, phones = Phone(wall.gateway, "node"), await seat(wall, 7)
        await phones[0].call("name", name="Ada")
        await phones[4].call("leave")
        await phones[4].call("join")
        await asyncio.sleep(2)
        before = line_up(phones)
        assert [place for _, _, place in before] == [None] * 4 + [3, 1, 2]
        for phone in phones:
            del phone.heard["you"]
        launch.runners[0].crash()
        await greeted_again(node)
        assert line_up(phones) == before
        for phone in (node, *phones):
            first, second = phone.all("hello")
            assert first == second and not phone.aborted
        assert "The game slider crashed its process, at " + SLIDER in caplog.text
    assert not launch.alive


@on_skipping_clock
async def test_what_was_sent_as_the_process_died_is_carried_out_by_the_next(tmp_path):
    async with local_wall(tmp_path, launch := Launcher(), game=SLIDER) as wall:
        phones = await seat(wall, 5)
        launch.launch_s = 2
        launch.runners[0].crash()
        calls = [phones[4].call("leave"), (during := Phone(wall.gateway)).call("join")]
        await asyncio.sleep(1)
        calls.append((after := Phone(wall.gateway)).call("join"))
        assert all("tick" in answer for answer in await asyncio.gather(*calls))
        await asyncio.sleep(2)
        assert [place for _, _, place in line_up([phones[4], during, after])] == [None, 1, 2]


@on_skipping_clock
async def test_a_seat_that_is_being_held_outlasts_a_crash(tmp_path):
    async with local_wall(tmp_path, launch := Launcher(), game=SLIDER) as wall:
        staying, away = await seat(wall, 2)
        away.drop()
        await asyncio.sleep(1)
        launch.runners[0].crash()
        await greeted_again(staying)
        back = Phone(wall.gateway, token=away.heard["hello"]["token"])
        await until(lambda: back.heard["you"])
        assert line_up([back]) == line_up([away])


@pytest.mark.parametrize(("tick_s", "within_s"), [(1000, 3.5), (2.7, 3.5), (0.5, 5), (0.2, 7)])
@on_skipping_clock
async def test_a_slow_game_is_stopped_and_logged(tmp_path, caplog, tick_s, within_s):
    async with local_wall(tmp_path, launch := Launcher(), game=SLIDER) as wall:
        [phone] = await seat(wall, 1)
        launch.runners[0].tick_s, began = tick_s, now()
        await greeted_again(phone)
        assert 3 <= phone.times("hello")[1] - began < within_s
        assert "The game slider did not return in time" in caplog.text


@on_skipping_clock
async def test_a_game_that_only_lags_plays_on_and_is_logged_once(tmp_path, caplog):
    async with local_wall(tmp_path, launch := Launcher(), game=SLIDER) as wall:
        [phone] = await seat(wall, 1)
        launch.runners[0].tick_s = 0.08
        await asyncio.sleep(20)
        assert len(phone.all("hello")) == 1
        assert caplog.text.count("slider runs slowly: a tick takes 80 ms") == 1


@on_skipping_clock
async def test_the_next_process_starts_while_a_game_is_still_stuck(tmp_path):
    async with local_wall(tmp_path, launch := Launcher(), game=SLIDER) as wall:
        [phone] = await seat(wall, 1)
        launch.launch_s, launch.runners[0].tick_s, began = 4, 1000, now()
        await greeted_again(phone)
        assert phone.times("hello")[1] - began < 5


@on_skipping_clock
async def test_waiting_for_a_process_to_start_does_not_start_another(tmp_path):
    async with local_wall(tmp_path, launch := Launcher(), game=SLIDER) as wall:
        [phone] = await seat(wall, 1)
        launch.launch_s = 4
        launch.runners[0].crash()
        await greeted_again(phone)
        await asyncio.sleep(5)
        assert len(launch.alive) == 1


@on_skipping_clock
async def test_a_game_that_broke_on_disk_before_a_crash_returns_when_mended(large, caplog):
    async with local_wall(large.parent, launch := Launcher(), game=str(large)) as wall:
        [phone] = await seat(wall, 1)
        large.write_text("def")
        launch.runners[0].crash()
        await until(lambda: "stands still until this is mended" in caplog.text)
        await asyncio.sleep(10)
        assert caplog.text.count("stands still") == 1
        large.write_text(LARGE_GAME)
        await greeted_again(phone)
        assert phone.heard["you"]["seat"] == 0


@on_skipping_clock
async def test_a_saved_game_takes_over_with_the_same_people(large):
    async with local_wall(large.parent, game=str(large)) as wall:
        [phone] = await seat(wall, 1)
        large.write_text(LARGE_GAME + "    title = 'Larger'")
        await wall.supervisor.reload(catalog.from_file(large))
        await greeted_again(phone)
        assert (phone.heard["show"]["title"], phone.heard["you"]["seat"]) == ("Larger", 0)


@pytest.mark.parametrize("trouble", ["a typing slip", "no process"])
@on_skipping_clock
async def test_a_saved_game_that_cannot_be_loaded_leaves_the_old_one_on(large, caplog, trouble):
    async with local_wall(large.parent, launch := Launcher(), game=str(large)) as wall:
        [phone] = await seat(wall, 1)
        if trouble == "no process":
            launch.error = OSError("out of memory")
        else:
            large.write_text("def")
        await wall.supervisor.reload(catalog.from_file(large))
        await asyncio.sleep(1)
        assert "Cannot load large" in caplog.text
        assert len(phone.all("hello")) == 1
        assert launch.alive == launch.runners[:1]


@on_skipping_clock
async def test_a_new_size_keeps_the_same_people_in_the_same_order(tmp_path):
    async with local_wall(tmp_path, launch := Launcher(), game=SLIDER) as wall:
        node, phones = Phone(wall.gateway, "node"), await seat(wall, 6)
        before = line_up(phones)
        for phone in phones:
            del phone.heard["you"]
        await wall.change_settings({"wall": {"width": 48, "height": 20}})
        await greeted_again(node)
        assert {size(phone) for phone in (node, *phones)} == {(48, 20)}
        assert node.frame().shape == (20, 48, 3)
        assert line_up(phones) == before
        assert launch.alive == launch.runners[1:]


@on_skipping_clock
async def test_a_size_chosen_while_nobody_is_there_greets_the_next_to_come(tmp_path):
    async with local_wall(tmp_path, game=SLIDER) as wall:
        await wall.change_settings({"wall": {"width": 48}})
        await asyncio.sleep(1)
        assert size(Phone(wall.gateway, "node")) == (48, 32)


@on_skipping_clock
async def test_of_two_quick_changes_both_hold_and_one_process_is_left(tmp_path):
    async with local_wall(tmp_path, launch := Launcher(), game=SLIDER) as wall:
        node = Phone(wall.gateway, "node")
        await asyncio.gather(*map(wall.change_settings, [{"wall": {"width": 48}}, {"tick_ms": 25}]))
        await asyncio.sleep(1)
        assert (size(node), node.heard["hello"]["tick_ms"]) == ((48, 32), 25)
        assert len(launch.alive) == 1


@on_skipping_clock
async def test_a_new_size_is_kept_over_a_restart(tmp_path):
    async with local_wall(tmp_path, game=SLIDER) as wall:
        await wall.change_settings({"wall": {"width": 48}})
    async with local_wall(tmp_path, game=SLIDER) as wall:
        assert size(Phone(wall.gateway, "node")) == (48, 32)


@pytest.mark.parametrize(
    ("flags", "code", "words"),
    [({"size": "32x32"}, "locked", "the flag --size"), ({}, "invalid", "at least 20x20")],
)
@on_skipping_clock
async def test_a_size_that_is_fixed_or_fits_no_game_changes_nothing(large, flags, code, words):
    async with local_wall(large.parent, launch := Launcher(), game=str(large), **flags) as wall:
        node, before = Phone(wall.gateway, "node"), wall.settings.current
        with pytest.raises(Mistake, match=words, check=lambda error: error.code == code):
            await wall.change_settings({"wall": {"width": 10}, "brightness": 0.5})
        await asyncio.sleep(1)
        assert wall.settings.current == before
        assert len(node.all("hello")) == 1
        assert launch.alive == launch.runners[:1]
    assert not (large.parent / "operator.json").exists()


@on_skipping_clock
async def test_a_spare_process_that_died_while_it_waited_is_not_used(tmp_path):
    async with local_wall(tmp_path, launch := Launcher(), game=SLIDER) as wall:
        [phone] = await seat(wall, 1)
        launch.runners[0].tick_s = 1
        await until(lambda: len(launch.runners) == 2)
        await launch.runners[1].close()
        launch.runners[0].crash()
        await greeted_again(phone)
        assert launch.alive == [launch.runners[2]]


@on_skipping_clock
async def test_a_seed_of_more_than_64_bits_starts_a_session(tmp_path):
    async with local_wall(tmp_path, game=SLIDER) as wall:
        node = Phone(wall.gateway, "node")
        await until(lambda: node.all("hello"))
        await wall.change_settings({"seed": 10**30, "wall": {"width": 48}})
        await until(lambda: size(node) == (48, 32))
        states = len(node.all("state"))
        await until(lambda: len(node.all("state")) > states)
