from importlib.resources import files

import miniaudio
import pytest

from wallcade import Canvas, Game, Playtest
from wallcade.kit.sounds import stock_wav
from wallcade.kit.wall import Wall
from wallcade.runner import catalog, loading
from wallcade.runner.messages import GameLoaded, LoadGame
from wallcade.runner.sound_library import SoundLibrary
from wallcade.runner.worker import Worker
from wallcade.settings.model import Settings
from wallcade_shared.mistakes import Mistake

HEAD = "from wallcade import *\n"
WALL = Wall(32, 32)


def load(tmp_path, source, library=None):
    path = tmp_path / "mine.py"
    path.write_bytes(source if isinstance(source, bytes) else source.encode())
    return loading.load(catalog.from_file(path), WALL, library or SoundLibrary())


def replies(wall=WALL, **settings):
    worker, sources = Worker(lambda notice: None), catalog.chosen(Settings(**settings))
    return {source.name: worker.answer(LoadGame(1, source, wall)) for source in sources}


def names(wall=WALL, **settings):
    answered = replies(wall, **settings)
    return [name for name, reply in answered.items() if isinstance(reply, GameLoaded)]


def test_by_default_every_game_that_fits_is_offered_with_snake_first():
    others = ["blocks", "pong", "pulse", "quiz", "rally", "ricochet", "sprint", "starlords"]
    assert names() == ["snake", *others, "swarm"]
    assert names(Wall(32, 8)) == ["snake", "pong", "rally", "sprint", "swarm"]
    assert replies(Wall(32, 8))["blocks"].unfit


def test_the_config_chooses_and_orders_the_games():
    assert names(playlist=["pong", "Snake", "pong"]) == ["pong", "snake"]
    with pytest.raises(Mistake, match="Did you mean `pong`"):
        names(playlist=["ping"])


def test_a_folder_adds_games_and_one_that_fails_is_named_with_its_line(tmp_path):
    (tmp_path / "_tools.py").write_text("SEATS = 3")
    (tmp_path / "good.py").write_text(
        HEAD + "import _tools\nclass G(Game): max_players = _tools.SEATS"
    )
    (tmp_path / "bad.py").write_text(HEAD + "\nimport json\njson.loads('')")
    offered = names(games=tmp_path)
    assert offered[-1] == "good"
    assert "bad" not in offered
    assert (
        f"{tmp_path / 'bad.py'}, line 4: JSONDecodeError" in replies(games=tmp_path)["bad"].reason
    )


def test_namesakes_in_two_folders_are_not_taken_for_each_other(tmp_path):
    for name in ("one", "two"):
        (folder := tmp_path / name).mkdir()
        (folder / "_twin.py").write_text("")
        for file in (f"{name}.py", "game.py"):
            (folder / file).write_text(HEAD + "import _twin\nclass G(Game): pass")
    answered = replies(playlist=[f"{tmp_path}/one/one.py", f"{tmp_path}/two/two.py"])
    assert isinstance(answered["one"], GameLoaded)
    assert "_twin.py would be imported in its place" in answered["two"].reason
    with pytest.raises(Mistake, match="both called game"):
        names(playlist=[f"{tmp_path}/one/game.py", f"{tmp_path}/two/game.py"])


def test_a_package_adds_games_by_entry_point(tmp_path, monkeypatch):
    (tmp_path / "extra.py").write_text(HEAD + "class Tag(Game): pass")
    (info := tmp_path / "extra-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: extra\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[wallcade.games]\ntag = extra:Tag\ngone = nowhere:Gone\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    assert names()[-1] == "tag"


def test_a_game_saved_by_notepad_loads(tmp_path):
    source = HEAD + 'class Base(Game):\n    """Déjà vu."""\nclass Mine(Base): pass\n'
    game = load(tmp_path, source.replace("\n", "\r\n").encode("utf-8-sig"))
    assert (game.name, game.title, game.instructions) == ("mine", "Mine", "Déjà vu.")


def test_the_lobby_of_an_untitled_game_shows_its_files_name(tmp_path):
    lobby, expected = Canvas(32, 32), Canvas(32, 32)
    game = load(tmp_path, HEAD + "class G(Game): lobby = True").kind
    Playtest(game, people=0).game.draw_lobby(lobby, 0)
    expected.scroll("Mine", 0, 12)
    assert (lobby.pixels == expected.pixels).all()


def test_a_games_own_sounds_lie_beside_it(tmp_path):
    (tmp_path / "my pop.WAV").write_bytes(stock_wav("blip"))
    library = SoundLibrary()
    game = load(tmp_path, HEAD + "class G(Game): sounds = {'big pop': 'my pop.WAV'}", library)
    assert game.sounds["big pop"].startswith("big-pop-")
    assert library.sounds[game.sounds["big pop"]] == stock_wav("blip")


def test_ogg_is_served_as_the_same_sound_in_wav_which_every_phone_plays(tmp_path):
    ogg = (files("wallcade.games.starlords") / "sounds/begins.ogg").read_bytes()
    (tmp_path / "go.ogg").write_bytes(ogg)
    library = SoundLibrary()
    served = load(tmp_path, HEAD + "class G(Game): sounds = {'go': 'go.ogg'}", library).sounds["go"]
    assert served.endswith(".wav")
    assert library.sounds[served].startswith(b"RIFF")
    heard, meant = miniaudio.decode(library.sounds[served]), miniaudio.decode(ogg)
    assert list(heard.samples) == pytest.approx(list(meant.samples), abs=2)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def oops(:", "mine.py, line 2"),
        ("x = 1", "define one class"),
        ("class A(Game): pass\nclass B(Game): pass", "Found: A, B"),
        ("class G(Game): controls = {'a': Button}", "Controls must map names to controls"),
        ("class G(Game): max_players = 0", "from 1 to 10,000 seats"),
        ("class G(Game): min_size = (40, 8)", "at least 40x8"),
        ("class G(Game): sounds = {'a': 'gone.wav'}", "gone.wav: No such file"),
        ("class G(Game): sounds = {'a': 'mine.py'}", "must end in one of"),
        ("class G(Game): min_size = 16", "`min_size` has the wrong type"),
        ("class G(Game): controls = [Button('a')]", "`controls` has the wrong type"),
        ("class G(Game): sounds = ['a.wav']", "`sounds` has the wrong type"),
        ("x = 1".encode("utf-16-le").decode(), "mine.py: .* Save it as UTF-8"),
        ("raise SystemExit", "line 2: SystemExit"),
    ],
)
def test_a_mistake_in_a_game_is_explained(tmp_path, source, words):
    with pytest.raises(Mistake, match=words):
        load(tmp_path, HEAD + source)


@pytest.mark.parametrize("own", ["seats_on = True", "def seats_on(self, side): return []"])
def test_a_games_own_seats_on_is_not_taken_for_the_hook(tmp_path, own):
    assert load(tmp_path, f"{HEAD}class G(Game):\n    max_players = 3\n    {own}").seats == 3


def test_the_lobby_shares_its_width_among_the_seats_that_the_shape_leaves():
    class Pair(Game):
        lobby = True

        @classmethod
        def seats_on(cls, shape):
            return 2

    canvas = Canvas(32, 32)
    Playtest(Pair, people=2).game.draw_lobby(canvas, 0.0)
    assert canvas.pixels[-1].any(axis=1).sum() == 30
