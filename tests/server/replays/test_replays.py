import threading
import zlib

import msgpack
import pytest
from msgspec.structs import replace

from tests.support.scene import BotRace, Scene
from tests.support.shapes import TREE
from wallcade.arcade.events import Eject, Join, Leave, Switch
from wallcade.kit.sounds import STOCK_SOUNDS
from wallcade.replays import replay_file
from wallcade.replays.archive import Archive
from wallcade.replays.recorder import (
    FALSE_START_S,
    FALSE_STARTS,
    FLUSH_S,
    MAX_PENDING_WRITES,
    Recorder,
)
from wallcade.replays.replay_file import Replay
from wallcade.runner.faults import GameFault
from wallcade.runner.messages import TickResult
from wallcade.settings import sources
from wallcade_shared import frames
from wallcade_shared.mistakes import Mistake

SETTINGS = replace(sources.load(None, "16x16"), tick_ms=50)


class Fragile(BotRace):
    def update(self, dt):
        super().update(dt)
        if self.players[0].stick("move") == (1, 0) or self.time > 20:
            raise RuntimeError(f"at {self.time:.2f}, with {self.random.random()}")


class Recorded(Scene):
    def __init__(self, game, folder, budget=1e9, shape=None):
        self.steps = []
        sounds = {name: name.encode() for name in STOCK_SOUNDS}
        self.recorder = Recorder(Archive(folder, budget), sounds)
        super().__init__(game, shape=shape)

    def step(self, *events):
        step = super().step(*events)
        result = TickResult(
            tick=step.tick,
            took_s=0,
            pixels=frames.encode(step.frame),
            picture=frames.encode(step.picture),
            cues=step.cues,
            show=step.show,
            yous={},
            renamed={},
            named=False,
            renamed_scores=[],
            refusals={},
            scores=step.report.scores,
            faults=[GameFault(fault.game, "failed", "") for fault in step.report.faults],
            rounds=step.report.rounds,
            line_up=None,
            empty=False,
        )
        self.recorder.take(result, self.arcade.wall, SETTINGS, [], 0)
        self.recorder.wait()  # simulated time would outrun the disk, which then counts as stalled
        self.steps.append(step)
        return step


def only_replay(folder):
    [path] = replay_file.listing(folder).values()
    return Replay(path)


def test_a_replay_holds_the_frames_cues_and_sounds_of_a_round_and_demos_are_not_kept(tmp_path):
    scene = Recorded(BotRace, tmp_path)
    scene.wait(2)
    scene.steps.clear()
    scene.join(1)
    scene.wait(1.5)
    scene.win(1)
    scene.recorder.close()
    ticks = list(only_replay(tmp_path).ticks())
    assert [frame.tobytes() for _, frame in ticks] == [s.frame.tobytes() for s in scene.steps]
    assert [cue for tick, _ in ticks for cue in tick.cues] == [("join", "mix"), ("win", "mix")]
    assert ticks[-1][0].sounds == {"win": b"win"}


def test_a_round_on_a_tree_is_run_again_in_the_same_rectangle_and_keeps_its_shape(tmp_path):
    scene = Recorded(BotRace, tmp_path, shape=TREE)
    scene.join(1)
    scene.wait(1)
    scene.recorder.close()
    replay = only_replay(tmp_path)
    assert replay.wall.shape == TREE
    *_, last = replay.rerun(BotRace)
    assert last[TREE.mask].any()
    assert last.tobytes() == scene.last.picture.tobytes()
    replay.header.play_areas = False  # as in a file from an earlier release
    *_, last = replay.rerun(BotRace)
    assert last[:2].any()


@pytest.mark.parametrize("visited", [True, False])
def test_a_failed_round_fails_in_the_same_way_when_run_again(tmp_path, visited):
    scene = Recorded(Fragile, tmp_path)
    if visited:
        scene.join(1)
        scene.wait(1)
        scene.move(1, "move", (1.0, 0.0))
    while not scene.faults:
        scene.step()
    scene.recorder.close()
    with pytest.raises(RuntimeError) as caught:
        list(only_replay(tmp_path).rerun(Fragile))
    assert str(caught.value) == str(scene.faults[0].error)


@pytest.mark.parametrize("visited", [True, False])
def test_a_round_that_crashed_its_process_reaches_the_fatal_tick_when_run_again(tmp_path, visited):
    scene = Recorded(Fragile, tmp_path)
    if visited:
        scene.join(1)
    round_ = scene.arcade.phases.current.round
    while round_.seconds < 20:
        scene.step()
    scene.recorder.end(failed="fragile")  # the tick that crashes is never reported
    scene.recorder.close()
    with pytest.raises(RuntimeError) as caught:
        list(only_replay(tmp_path).rerun(Fragile))
    round_.tick()
    assert str(caught.value) == str(round_.failure)


def test_a_demo_is_not_kept_for_another_games_crash(tmp_path):
    scene = Recorded(BotRace, tmp_path)
    scene.wait(2)
    scene.recorder.end(failed="another")
    scene.recorder.close()
    assert not replay_file.listing(tmp_path)


def test_a_flood_of_joins_and_leaves_writes_few_replays(tmp_path):
    scene = Recorded(BotRace, tmp_path)
    scene.connect(1)
    for _ in range(160):
        scene.step(*[Join(1), Leave(1)] * 6)
    scene.recorder.close()
    assert 1 <= len(replay_file.listing(tmp_path)) <= 5


def test_a_file_cut_anywhere_plays_up_to_the_cut(tmp_path):
    scene = Recorded(BotRace, tmp_path)
    scene.join(1)
    scene.wait(1)
    scene.recorder.close()
    whole = only_replay(tmp_path)
    pictures = [frame.tobytes() for _, frame in whole.ticks()]
    content, lengths = whole.path.read_bytes(), set()
    for cut in range(200, len(content), 7):
        # A power cut can leave zeros where the last blocks should be.
        whole.path.write_bytes(content[:cut] + b"\0" * (cut % 2) * 3)
        played = [frame.tobytes() for _, frame in Replay(whole.path).ticks()]
        assert played == pictures[: len(played)]
        lengths.add(len(played))
    assert len(lengths) >= len(pictures) - 2


def test_the_oldest_replays_make_way_within_the_budget(tmp_path):
    for _ in range(5):
        scene = Recorded(BotRace, tmp_path, budget=20_000)
        for _ in range(2):
            scene.join(1)
            scene.wait(1)
            scene.step(Eject(1))
        scene.recorder.close()
    kept = replay_file.listing(tmp_path)
    assert list(kept) == [8, 9, 10]
    assert sum(path.stat().st_size for path in kept.values()) <= 20_000


def test_a_folder_that_cannot_be_written_warns_once(tmp_path, caplog):
    (tmp_path / "data").write_text("a file, where the folder should be")
    scene = Recorded(BotRace, tmp_path / "data")
    for _ in range(2):
        scene.join(1)
        scene.wait(3)
        scene.leave(1)
    scene.recorder.close()
    assert caplog.text.count("Cannot save replays") == 1


def test_a_stalled_disk_cuts_the_recording_short_at_a_whole_tick(tmp_path, monkeypatch):
    scene, disk = Recorded(BotRace, tmp_path), threading.Event()
    append = Archive.append
    monkeypatch.setattr(Archive, "append", lambda *given: disk.wait() and append(*given))
    monkeypatch.setattr(scene.recorder, "wait", lambda: None)
    scene.steps.clear()
    try:
        scene.join(1)
        scene.wait(2 * MAX_PENDING_WRITES * FLUSH_S)
    finally:
        disk.set()
    scene.recorder.close()
    played = [frame.tobytes() for _, frame in only_replay(tmp_path).ticks()]
    assert len(played) * SETTINGS.dt == pytest.approx(MAX_PENDING_WRITES * FLUSH_S, abs=FLUSH_S)
    assert played == [step.frame.tobytes() for step in scene.steps[: len(played)]]


def test_a_version_1_file_plays(tmp_path):
    """Every later release must pass this as it stands."""
    header = {"game": "gone", "started": 1e9, "width": 2, "height": 1, "blocked": [], "sides": []}
    show = {
        "game": "gone",
        "phase": "play",
        "players": [{"seat": 0, "name": "Ada", "color": [1, 2, 3], "score": 4, "bot": False}],
    }
    records = [
        {**header, "tick_ms": 50.0, "seed": 7},
        {"pixels": zlib.compress(b"abcdef"), "show": show, "calls": [["seat", [0, "Ada", False]]]},
        {"cues": [["a.wav", "mix"]], "sounds": {"a.wav": b"RIFF"}, "calls": [["tick", []]]},
    ]
    path = tmp_path / "old.replay"
    path.write_bytes(b"Wallcade replay 1\n" + b"".join(map(msgpack.packb, records)))
    (first, _), (second, frame) = Replay(path).ticks()
    assert (first.show.players[0].score, frame.tobytes()) == (4, b"abcdef")
    assert (second.cues, second.sounds) == ([("a.wav", "mix")], {"a.wav": b"RIFF"})


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "not a Wallcade replay"),
        (b"Wallcade replay 3\n", "newer"),
        (b"Wallcade replay 1\n\x88", "cut short"),
    ],
)
def test_a_file_that_cannot_be_played_says_why(tmp_path, content, words):
    (tmp_path / "x.replay").write_bytes(content)
    with pytest.raises(Mistake, match=words):
        Replay(tmp_path / "x.replay")


def test_two_walls_that_share_a_folder_keep_their_replays_apart(tmp_path):
    scenes = [Recorded(BotRace, tmp_path) for _ in range(2)]
    for seconds, scene in enumerate(scenes, 2):
        scene.join(1)
        scene.wait(seconds)
        scene.recorder.close()
    paths = replay_file.listing(tmp_path).values()
    assert [len(list(Replay(path).ticks())) for path in paths] == [41, 61]


def start_again_and_again(scene):
    """Six rounds that never get past their countdown, and then a seventh."""
    scene.join(1)
    for _ in range(6):
        scene.wait(1.2)
        scene.step(Switch())


def test_only_a_few_false_starts_leave_a_replay(tmp_path):
    start_again_and_again(Recorded(BotRace, tmp_path))
    assert len(replay_file.listing(tmp_path)) == FALSE_STARTS


@pytest.mark.parametrize("how", ["lasts", "is won"])
def test_a_real_round_after_many_false_starts_is_kept_whole(how, tmp_path):
    start_again_and_again(scene := Recorded(BotRace, tmp_path))
    real = scene.openings[-1]
    if how == "lasts":
        scene.wait(FALSE_START_S + 0.1)
    else:
        scene.until("play")
        scene.win(1)
    scene.step(Switch())
    replay = Replay(replay_file.listing(tmp_path)[FALSE_STARTS + 1])
    assert replay.header.round_id == real.id
    assert next(replay.ticks())[0].show.phase == "countdown"
