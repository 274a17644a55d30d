"""Whatever keeps a wall from starting, the owner's stored settings stay as they are."""

import json

import pytest

from tests.support.local_wall import Launcher, local_wall
from tests.support.skipping_clock import on_skipping_clock
from wallcade_shared.mistakes import Mistake

CHOICES = {"wall": {"width": 40, "blocked": [[1, 1, 2, 2]]}, "tick_ms": 20, "playlist": ["pong"]}


class FailingLauncher(Launcher):
    def __init__(self, failures):
        super().__init__()
        self._failures = failures

    async def __call__(self):
        self._failures -= 1
        self.error = OSError("out of memory") if self._failures >= 0 else None
        return await super().__call__()


@pytest.fixture
def store(tmp_path):
    """Stores these choices, and at the end checks that the file is unchanged and alone."""
    file, stored = tmp_path / "operator.json", []
    yield lambda choices: (stored.append(json.dumps(choices)), file.write_text(stored[0]))
    assert [path.read_text() for path in tmp_path.glob("operator*.json")] == stored


@on_skipping_clock
async def test_a_typo_in_a_flag_is_explained(tmp_path, store):
    store(CHOICES)
    with pytest.raises(Mistake, match="Did you mean `snake`"):
        async with local_wall(tmp_path, game="snak"):
            pass


@on_skipping_clock
async def test_a_process_that_fails_to_start_once_is_started_again(tmp_path, store):
    store(CHOICES)
    async with local_wall(tmp_path, FailingLauncher(1)) as wall:
        assert (wall.gateway.hello.width, wall.gateway.hello.tick_ms) == (40, 20)


@on_skipping_clock
async def test_a_process_that_never_starts_is_not_blamed_on_the_settings(tmp_path, store):
    store(CHOICES)
    with pytest.raises(Mistake, match="would not start: out of memory"):
        async with local_wall(tmp_path, FailingLauncher(3)):
            pass


@pytest.mark.parametrize(
    ("choices", "ignored", "width"),
    [
        ({"playlist": ["gone"]}, ["playlist"], 40),
        ({"game": "gone"}, ["game"], 40),
        ({"wall": {"width": 0, "height": 2}}, ["wall"], 32),
        ({"brightness": "dim"}, ["brightness"], 40),
    ],
)
@on_skipping_clock
async def test_only_the_choice_at_fault_is_ignored_and_the_owner_is_told(
    tmp_path, store, choices, ignored, width
):
    store(CHOICES | choices)
    async with local_wall(tmp_path) as wall:
        assert (wall.gateway.hello.width, wall.gateway.hello.tick_ms) == (width, 20)
        assert [p.subject for p in wall.owner.health.problems() if p.kind == "wall"] == ignored


@on_skipping_clock
async def test_slides_are_fitted_to_the_wall_that_replaces_an_ignored_one(tmp_path, store):
    store(CHOICES | {"wall": {"width": 0, "height": 2}})
    async with local_wall(tmp_path) as wall:
        slides = wall.slides.library.listing()
        assert (slides.width, slides.height) == (32, 32)


@on_skipping_clock
async def test_a_change_to_an_ignored_wall_outlasts_a_restart(tmp_path):
    (tmp_path / "operator.json").write_text(json.dumps({"wall": {"width": 0, "height": 2}}))
    async with local_wall(tmp_path) as wall:
        await wall.change_settings({"wall": {"width": 40}})
    async with local_wall(tmp_path) as wall:
        assert (wall.gateway.hello.width, wall.gateway.hello.height) == (40, 32)
