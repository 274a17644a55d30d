"""The tutorial is followed as printed, and the authors' reference is held to the kit."""

import inspect
import re
import sys

import pytest

import wallcade
from tests.support.guides import Reader, blocks, sections
from tests.support.harness import ROOT, until
from wallcade import Button, Canvas, Dial, Game, Pen, Playtest, Sprite, Stick, Text
from wallcade.commands.template import ROUND_S, Template
from wallcade.kit.font import GLYPHS
from wallcade.kit.sounds import STOCK_SOUNDS, stock_wav
from wallcade.runner import catalog, loading
from wallcade.runner.sound_library import CONTENT_TYPES, MAX_SOUND_BYTES

REFERENCE = (ROOT / "docs/authors/reference.md").read_text(encoding="utf-8")
DRAWING = (ROOT / "docs/authors/drawing.md").read_text(encoding="utf-8")
GOLD = [255, 190, 0]


async def test_the_tutorial_works_as_printed(tmp_path, spawn, serve, connect):
    def count(color):
        return (phone.frame() == color).all(axis=2).sum()

    reader = Reader("tutorial", tmp_path, spawn, serve, game="catcher")
    await reader.follow_step()
    phone = await (await connect(reader.server, "player")).join()
    wall = await connect(reader.server)
    await until(lambda: phone.show.get("phase") == "play" and phone.state)
    assert not count(GOLD)

    await reader.follow_step()
    await until(lambda: count(GOLD))

    (reader.folder / "ding.wav").write_bytes(ding := stock_wav("clear"))
    await reader.follow_step()
    # The step saves twice, and the first version's stock sound may still be on its way.
    await until(
        lambda: (
            wall.cue.get("sound", "").startswith("score")
            and reader.server.get(f"/sounds/{wall.cue['sound']}") == ding
        )
    )

    await reader.follow_step()
    await until(lambda: (count(GOLD), count([255, 255, 255])) == (8, 5))

    await reader.follow_step()
    await until(lambda: [c["name"] for c in phone.you["controls"]] == ["slide", "stretch"])
    await phone.tap("stretch")
    await until(lambda: any(cue["sound"].startswith("blip") for cue in wall.heard["cue"]))

    await reader.follow_step()
    bots = Playtest(
        loading.game_class(catalog.from_file(reader.folder / "catcher.py")), people=0, bots=2
    )
    bots.run(ROUND_S)
    assert "blip" in bots.sounds
    assert (phone.sio.connected, phone.you["seat"]) == (True, 0)
    assert "Traceback" not in reader.server.output

    (tested,) = await reader.follow_step()
    assert "1 passed" in tested

    small, wide = await reader.follow_step()
    assert len(re.findall(r"seat \d won", small + wide)) == 4
    assert (reader.folder / "catcher.gif").read_bytes().startswith(b"GIF")

    await reader.follow_step()
    wall = await connect(reader.server)  # the others answered no pings while the commands ran
    await until(lambda: [team["name"] for team in wall.show.get("teams", [])] == ["Moon", "Sun"])
    game = loading.game_class(catalog.from_file(reader.folder / "catcher.py"))
    teams = Playtest(game, people=0, bots=4)
    teams.run(ROUND_S)
    assert teams.headline == f"{teams.winner.name} caught ten"

    for listing in await reader.follow_step():
        assert re.search(r"^catcher +4 +8x8", listing, re.M)
        assert "test_catcher" not in listing
    assert not reader.steps


@pytest.fixture(autouse=True)
def _keep_the_import_path(monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])


@pytest.mark.parametrize("size", [(8, 8), (32, 8), (64, 64)])
@pytest.mark.parametrize(("people", "tick_ms"), [(0, 50), (4, 50), (0, 1000)])
def test_a_new_game_ends_with_bots_or_idle_people(size, people, tick_ms):
    test = Playtest(Template, size=size, people=people, bots=4 - people, tick_ms=tick_ms)
    test.run(ROUND_S + 3)
    assert test.winner.score == max(player.score for player in test.game.players) > 0


def entries(text):
    """The code in the first column of each table, as names with their parameters or None."""
    cells = " ".join(re.findall(r"^\| (`.*?) \|", text, re.M))
    return {
        name: call[1:-1] if call else None for name, call in re.findall(r"`(\w+)(\(.*?\))?`", cells)
    }


def assert_described(thing, parameters):
    if parameters is None:
        assert not inspect.isroutine(thing), f"{thing} lacks its parameters"
        return

    def shape(function):
        return [
            (p.name, p.kind, p.default) for p in inspect.signature(function).parameters.values()
        ]

    assert shape(eval(f"lambda {parameters}: 0", {"WHITE": (255, 255, 255)})) == shape(thing)


class Crowd(Game):
    teams = wallcade.Teams("Moon", "Sun")
    controls = {"ink": wallcade.Choice("A", ["B", "C"]), "spot": wallcade.Point("A")}


def test_the_reference_has_every_public_name_and_no_other():
    parts = sections(REFERENCE + DRAWING)
    described = entries(parts["Controls"] + parts["Colours and curves"])
    for name, parameters in described.items():
        assert_described(getattr(wallcade, name), parameters)
    headings = re.findall(r"`(\w+)`", " ".join(parts))
    assert {*described, *headings} == set(wallcade.__all__)


@pytest.mark.parametrize(
    "samples",
    [
        [Playtest(Game).game],
        [Playtest(Crowd).game.players[0]],
        [Playtest(Crowd).game.players[0].team],
        [Button("A"), Dial("A"), Stick("A"), *Crowd.controls.values(), Pen("A"), Text("A")],
        [wallcade.Answers([])],
        [wallcade.Shape(1, 1)],
        [Canvas(1, 1)],
        [Sprite("#")],
        [wallcade.TileMap("", {})],
        [wallcade.Animation([Sprite("#")])],
        [wallcade.TitleCard(Sprite("#"))],
        [wallcade.Effects(1, 1)],
        [Playtest(Game)],
    ],
    ids=lambda samples: type(samples[0]).__name__,
)
def test_the_reference_has_every_member_with_its_parameters_and_no_other(samples):
    kind = type(samples[0])
    heading = ", ".join(f"`{type(s).__name__}`" for s in samples)
    described = entries(sections(REFERENCE + DRAWING)[heading])
    if kind.__name__ in described:
        assert_described(kind, described.pop(kind.__name__))
    members = {name: getattr(s, name) for s in samples for name in dir(s) if name[0] != "_"}
    members = {name: member for name, member in members.items() if name.isidentifier()}
    inherited = set(dir(Sprite)) if kind is wallcade.TileMap else set()
    assert set(described) == set(members) - inherited
    for name, parameters in described.items():
        assert_described(members[name], parameters)


def test_the_reference_lists_the_sounds_characters_and_skipped_files_that_there_are():
    parts = sections(REFERENCE + DRAWING)
    rows = " ".join(line for line in parts["Sounds"].splitlines() if line.startswith("|"))
    assert set(re.findall(r"`(\w+)`", rows)) == set(STOCK_SOUNDS)
    assert set(re.findall(r"`(\.\w+)`", parts["Sounds"])) == set(CONTENT_TYPES)
    assert f"{MAX_SOUND_BYTES / 1e6:g} MB" in parts["Sounds"]
    marks = re.search(r"``(.+)``", parts["`Canvas`"])[1]
    assert set(marks) == {glyph for glyph in GLYPHS if not glyph.isalnum()} - {" "}
    skipped = re.search(r"begin with (.*?):", parts["Files and packages"])[1]
    assert tuple(re.findall(r"`(.+?)`", skipped)) == catalog.NOT_GAMES


def test_the_game_on_the_drawing_page_answers_a_tap():
    names = {}
    exec(blocks(DRAWING)[0][1], names)
    test = Playtest(names["Stars"])
    test.tap(0, "tap")
    assert test.pixel(16, 16)[1] > test.pixel(0, 16)[1]


def test_the_riddles_example_takes_an_answer_and_the_owners_skip():
    riddles = loading.game_class(catalog.from_file(ROOT / "examples" / "riddles.py"))
    test = Playtest(riddles, people=2, options={"points": 3})
    assert test.card(1).text == "What has keys but opens no lock?"
    test.input(0, "answer", "harp")
    test.input(1, "answer", " Piano ")
    test.run()
    assert ([player.score for player in test.game.players], test.buzzes) == ([0, 3], [1])
    test.act("skip")
    assert test.card(0).text == "What has a neck but no head?"
    test.act("skip")
    assert test.finished
