"""Stored choices, the file and the flags, and changes while the server runs."""

import pytest

from wallcade.settings import sources
from wallcade.settings.live import LiveSettings
from wallcade_shared.mistakes import Mistake


class Store:
    def __init__(self, **choices):
        self.choices = choices
        self.complaints = []

    def read(self):
        return self.choices

    def write(self, choices):
        self.choices = dict(choices)

    def set_aside(self, reason):
        self.complaints.append(reason)


@pytest.fixture
def start(tmp_path):
    def live(store, file="", **flags):
        (path := tmp_path / "wall.toml").write_text(file)
        return LiveSettings(sources.read(path, **flags), store)

    return live


@pytest.mark.parametrize(
    ("stored", "file", "flag", "tick_ms"),
    [
        ({}, "", None, 1000 / 60),
        ({"tick_ms": 20}, "", None, 20),
        ({"tick_ms": 20}, "tick_ms = 30", None, 30),
        ({"tick_ms": 20}, "tick_ms = 30", 40, 40),
    ],
)
def test_a_flag_beats_the_file_which_beats_a_stored_choice(start, stored, file, flag, tick_ms):
    assert start(Store(**stored), file, tick_ms=flag).current.tick_ms == tick_ms


def test_the_keys_of_the_wall_are_fixed_one_by_one(start):
    live = start(Store(wall={"width": 10, "height": 20}), "[wall]\nwidth = 50")
    assert (live.current.wall.width, live.current.wall.height) == (50, 20)
    live.change({"wall": {"height": 40}})
    assert (live.current.wall.width, live.current.wall.height) == (50, 40)


def test_a_choice_that_a_flag_hid_returns_when_the_flag_is_gone(start):
    start(store := Store(wall={"width": 10}), size="50x50").change({"volume": 0.5})
    assert start(store).current.wall.width == 10


def test_only_what_was_chosen_is_stored_beside_the_keys_of_a_later_release(start):
    live = start(store := Store(hologram=True), "port = 9000")
    live.change({"wall": {"width": 40}})
    live.change({"wall": {"height": 20}, "paused": True})
    assert store.choices == {"hologram": True, "wall": {"width": 40, "height": 20}, "paused": True}
    assert start(store, "port = 9000").current == live.current


@pytest.mark.parametrize(
    ("changes", "field", "words"),
    [
        ({"tick_ms": 20}, "tick_ms", "the flag --tick-ms sets this"),
        ({"wall": {"blocked": []}}, "wall.blocked", "wall.toml sets this"),
        ({"data_dir": "/tmp"}, "data_dir", "cannot be changed"),
        ({"brightness": 1.5}, "brightness", "<= 1"),
        ({"brightness": float("nan")}, "brightness", "expected a number"),
        ({"paused": "yes"}, "paused", "true or false"),
        ({"message": "x" * 201}, "message", "200"),
        ({"wall": {"width": 0}}, "wall.width", ">= 1"),
        ({"wall": {"width": 20}}, "wall.blocked[0]", "reaches past the 20x32 wall"),
        ({"wall": None}, "wall", "a table"),
        ({"wall": {"widht": 20}}, "wall.widht", "Did you mean `width`?"),
    ],
)
def test_a_bad_change_names_its_key_and_changes_nothing(start, changes, field, words):
    live = start(store := Store(), "[wall]\nblocked = [[25, 0, 5, 5]]", tick_ms=50)
    before = live.current
    with pytest.raises(Mistake) as caught:
        live.change({"volume": 0.5} | changes)
    assert caught.value.field == field
    assert words in caught.value.reason
    assert (live.current, store.choices) == (before, {})


@pytest.mark.parametrize("bad", [{"brightness": "dim"}, {"wall": [32, 32]}, {"tick_ms": 0}])
def test_a_bad_stored_choice_is_set_aside_and_the_others_apply(start, bad):
    live = start(store := Store(volume=0.5, **bad))
    assert live.current == start(Store(volume=0.5)).current
    assert store.choices == {"volume": 0.5}
    [complaint] = store.complaints
    assert complaint.startswith(*bad)


def test_a_stored_choice_cannot_set_what_is_for_the_file_alone(start):
    assert start(Store(port=1, game="evil.py")).current == start(Store()).current
