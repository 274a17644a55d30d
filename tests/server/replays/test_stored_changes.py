"""Replays and clips keep most pictures as changes, and give back the same pictures."""

import zlib
from random import Random

from wallcade.replays import clips, erasing, replay_file
from wallcade.replays.erasing import ErasedVisitor
from wallcade.replays.replay_file import Header, Holder, Replay, Tick
from wallcade.wall.censor import Censor
from wallcade_shared import frames
from wallcade_shared.protocol import Show

HEADER = Header("paint", 0, 8, 8, (), ("bottom",), 50, 1)


def painted(count):
    """Pictures of dim noise, in which a pixel changes each time."""
    random = Random(0)
    rgb = bytearray(random.randrange(20) for _ in range(192))
    for number in range(count):
        rgb[number % 192] += 1
        yield bytes(rgb)


def saved(folder, ticks):
    (path := folder / "1-paint.replay").write_bytes(b"".join(replay_file.encode(HEADER, ticks)))
    return path


def pictures_in(path):
    return [frame.tobytes() for _, frame in Replay(path).ticks()]


def test_a_file_of_changes_gives_back_its_pictures_from_a_third_of_the_bytes(tmp_path):
    pictures = list(painted(150))
    ticks = [Tick(zlib.compress(rgb)) for rgb in pictures]
    path = saved(tmp_path, ticks)
    assert pictures_in(path) == pictures
    assert path.stat().st_size < sum(len(tick.pixels) for tick in ticks) / 3


def test_no_change_gives_away_a_picture_that_was_erased(tmp_path):
    pictures = list(painted(9))
    ticks = [Tick(zlib.compress(rgb)) for rgb in pictures]
    ticks[0].seats = [Holder(0, "key", "Owl")]
    ticks[3].show, ticks[6].show = Show("paint", "results"), Show("paint", "play")
    path = saved(tmp_path, ticks)
    path.write_bytes(erasing.without(path, ErasedVisitor("key", frozenset({"Owl"}))))
    assert pictures_in(path) == [*pictures[:3], *[pictures[2]] * 3, *pictures[6:]]


def test_a_clip_of_changes_has_the_pictures_of_the_whole_clip(tmp_path):
    path = saved(tmp_path, [Tick(zlib.compress(rgb)) for rgb in painted(150)])
    whole = clips.clip(Replay(path), Censor())
    short = clips.with_changes(whole)
    assert (len(short.frames), len(short.changes)) == (3, 147)
    starts, changes, rgb = dict(short.frames), dict(short.changes), b""
    for at, pixels in whole.frames:
        rgb = zlib.decompress(starts[at]) if at in starts else frames.apply_change(rgb, changes[at])
        assert rgb == zlib.decompress(pixels)
