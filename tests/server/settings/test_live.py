"""Stored choices, the file and the flags, and changes while the server runs."""

import json

import pytest

from wallcade.settings import sources
from wallcade.settings.live import LiveSettings
from wallcade_shared.mistakes import Mistake


@pytest.fixture
def start(tmp_path, data):
    """Starts from these stored choices."""

    def live(choices, file="", **flags):
        (path := tmp_path / "wall.toml").write_text(file)
        (tmp_path / "operator.json").write_text(json.dumps(choices))
        return LiveSettings(sources.read(path, **flags), data)

    return live


@pytest.fixture
def on_disk(tmp_path, data):
    async def read():
        await data.flush()
        return json.loads((tmp_path / "operator.json").read_text())

    return read


@pytest.mark.parametrize(
    ("stored", "file", "flag", "tick_ms"),
    [
        ({}, "", None, 1000 / 60),
        ({"tick_ms": 20}, "", None, 20),
        ({"tick_ms": 20}, "tick_ms = 30", None, 30),
        ({"tick_ms": 20}, "tick_ms = 30", 40, 40),
    ],
)
async def test_a_flag_beats_the_file_which_beats_a_stored_choice(
    start, stored, file, flag, tick_ms
):
    assert start(stored, file, tick_ms=flag).current.tick_ms == tick_ms


async def test_the_keys_of_the_wall_are_fixed_one_by_one(start):
    live = start({"wall": {"width": 10, "height": 20}}, "[wall]\nwidth = 50")
    assert (live.current.wall.width, live.current.wall.height) == (50, 20)
    live.change({"wall": {"height": 40}})
    assert (live.current.wall.width, live.current.wall.height) == (50, 40)


async def test_a_choice_that_a_flag_hid_returns_when_the_flag_is_gone(start, on_disk):
    start({"wall": {"width": 10}}, size="50x50").change({"volume": 0.5})
    assert start(await on_disk()).current.wall.width == 10


async def test_only_what_was_chosen_is_stored_beside_the_keys_of_a_later_release(start, on_disk):
    live = start({"hologram": True}, "port = 9000")
    live.change({"wall": {"width": 40}})
    live.change({"wall": {"height": 20}, "paused": True})
    stored = await on_disk()
    assert stored == {"hologram": True, "wall": {"width": 40, "height": 20}, "paused": True}
    assert start(stored, "port = 9000").current == live.current


@pytest.mark.parametrize(
    ("changes", "field", "words"),
    [
        ({"tick_ms": 20}, "tick_ms", "the flag --tick-ms, which sets this"),
        ({"wall": {"blocked": []}}, "wall.blocked", "wall.toml sets this"),
        ({"data_dir": "/tmp"}, "data_dir", "cannot be changed"),
        ({"brightness": 1.5}, "brightness", "a number from 0 to 1"),
        ({"brightness": float("nan")}, "brightness", "give a number"),
        ({"paused": "yes"}, "paused", "true or false"),
        ({"message": "x" * 201}, "message", "200"),
        ({"wall": {"width": 0}}, "wall.width", "a whole number from 1 to 1024"),
        ({"wall": None}, "wall", "a JSON object"),
        ({"wall": {"widht": 20}}, "wall.widht", "Did you mean `width`?"),
    ],
)
async def test_a_bad_change_names_its_key_and_changes_nothing(
    start, on_disk, changes, field, words
):
    live = start({}, "[wall]\nblocked = [[25, 0, 5, 5]]", tick_ms=50)
    before = live.current
    with pytest.raises(Mistake) as caught:
        live.change({"volume": 0.5} | changes)
    assert caught.value.field == field
    assert words in caught.value.reason
    assert (live.current, await on_disk()) == (before, {})


@pytest.mark.parametrize("bad", [{"brightness": "dim"}, {"wall": [32, 32]}, {"tick_ms": 0}])
async def test_a_bad_stored_choice_stays_stored_while_the_others_apply(start, on_disk, bad):
    live = start({"volume": 0.5, **bad})
    assert (live.current.volume, live.ignored.keys()) == (0.5, bad.keys())
    live.change({"paused": True})
    assert await on_disk() == {"volume": 0.5, "paused": True, **bad}


ONCE = {"message": "Last orders", "message_once": True}


@pytest.mark.parametrize(
    ("changes", "shown", "standing"),
    [
        ([ONCE], ("Last orders", True), "Welcome"),
        ([ONCE, {"volume": 0.5}], ("Last orders", True), "Welcome"),
        ([ONCE, {"message_once": False}], ("Welcome", False), "Welcome"),
        ([ONCE, {"message": ""}], ("", False), ""),
        ([ONCE, {"message": "Bye"}], ("Bye", False), "Bye"),
        ([ONCE, {"message": "Bye", "message_once": False}], ("Bye", False), "Bye"),
        ([{"message": ""}, {"message_once": True}, {"message": "Bye"}], ("Bye", True), ""),
        ([{"message": ""}], ("", False), ""),
    ],
)
async def test_a_message_that_runs_once_is_never_stored(start, on_disk, changes, shown, standing):
    live = start({"message": "Welcome"})
    for change in changes:
        live.change(change)
    assert (live.current.message, live.current.message_once) == shown
    assert (await on_disk())["message"] == live.standing_message == standing


async def test_a_stored_choice_cannot_set_what_is_for_the_file_alone(start):
    assert start({"port": 1, "game": "evil.py"}).current == start({}).current
