import io
import stat
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import pytest
from PIL import Image

from tests.support import riddles
from tests.support.harness import Command, Server, until
from wallcade.runner import catalog, packs
from wallcade_shared.mistakes import Mistake

MANIFEST = {catalog.MANIFEST: '{"format": 1, "name": "maze"}'}
SOUND = {**MANIFEST, "maze.py": "from wallcade import Game\nclass Maze(Game): ...\n"}
LINK = ZipInfo("link")
LINK.external_attr = (stat.S_IFLNK | 0o777) << 16


def zipped(files):
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def install(tmp_path, content):
    (tmp_path / "given").write_bytes(content)
    return packs.install(tmp_path / "given", tmp_path / "data")


def files_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_pack_has_what_the_game_uses_and_nothing_else(tmp_path):
    later = "\ndef level(n):\n    return f'levels/{n}.png'\nimport _riddle_rules\n"
    game = riddles.write(tmp_path, riddles.CODE + later)
    (tmp_path / "levels").mkdir()
    Image.new("RGB", (1, 1)).save(tmp_path / "levels/1.png")
    for name in "_riddle_rules.py", "riddles.de.toml", "other.py", "guests.csv", "wall.toml":
        (tmp_path / name).touch()
    _, names = packs.pack(catalog.from_file(game))
    assert names == [
        "_riddle_rules.py",
        "levels/1.png",
        "riddles.csv",
        "riddles.de.toml",
        "riddles.py",
    ]


def test_a_game_that_uses_a_file_outside_its_folder_is_not_packed(tmp_path):
    riddles.write(tmp_path)
    game = riddles.write(tmp_path / "in", riddles.CODE.replace("riddles.csv", "../riddles.csv"))
    with pytest.raises(Mistake, match="outside the game's folder"):
        packs.pack(catalog.from_file(game))


def test_installing_again_replaces_the_whole_game_and_runs_none_of_it(tmp_path):
    assert install(tmp_path, zipped(SOUND | {"old.png": ""})) == ("maze", False)
    assert install(tmp_path, zipped(SOUND | {"maze.py": "raise SystemExit"})) == ("maze", True)
    left = {path.name for path in files_in(tmp_path / "data/games")}
    assert left == {"maze", "maze.py", catalog.MANIFEST}


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (SOUND | {"../../operator.key": "mine"}, "not a plain file inside"),
        (SOUND | {"/wallcade-test-file": ""}, "not a plain file inside"),
        (SOUND | {"..\\up": ""}, "not a plain file inside"),
        (SOUND | {LINK: "../.."}, "not a plain file inside"),
        (SOUND | {"__pycache__/rules.cpython-311.pyc": ""}, "not a plain file inside"),
        (SOUND | {"MAZE.py": ""}, "two files with the same name"),
        (SOUND | {"a": "", "a/b": ""}, "cannot install"),
        (SOUND | {f"{number}.png": "" for number in range(2000)}, "at most 2,000 files"),
        (SOUND | {"maze.py": "#" * 1_000_001}, "more than 1 MB of code"),
        (SOUND | {"maze.py": "def"}, "maze.py, line 1"),
        (SOUND | {"maze.py": "x = " + "-" * 100_000 + "1"}, "damaged"),
        (SOUND | {"maze.py": "import nothing_of_the_kind"}, "needs the Python package"),
        (SOUND | {"maze.py": "from wallcade import Hologram"}, "which this Wallcade lacks"),
        (SOUND | {catalog.MANIFEST: '{"format": 2, "name": "maze"}'}, "newer Wallcade"),
        (SOUND | {catalog.MANIFEST: '{"format": 1, "name": ".."}'}, "cannot be a game's name"),
        (SOUND | {catalog.MANIFEST: '{"format": 1, "name": "Snake"}'}, "called Snake already"),
        ({catalog.MANIFEST: '{"format": 1, "name": "b"}', "b.py": "", "maze.py": ""}, "another"),
        (SOUND | {catalog.MANIFEST: "["}, "not a packed game"),
        ({"maze.py": ""}, "not a packed game"),
        (MANIFEST, "lacks maze.py"),
    ],
    ids=range(20),
)
def test_a_bad_pack_is_refused_and_changes_nothing(tmp_path, files, reason):
    install(tmp_path, zipped(SOUND))
    before = files_in(tmp_path / "data")
    with pytest.raises(Mistake, match=reason):
        install(tmp_path, zipped(files))
    assert files_in(tmp_path / "data") == before


def test_a_pack_that_is_damaged_anywhere_is_refused_or_installs_unchanged(tmp_path):
    content = zipped(SOUND)
    for at in range(0, len(content), 3):
        try:
            install(tmp_path, content[:at] + bytes([content[at] ^ 0x55]) + content[at + 1 :])
        except Mistake:
            continue
        assert (tmp_path / "data/games/maze/maze.py").read_text() == SOUND["maze.py"]


@pytest.mark.parametrize("name", ["..", "snake", "maze/../maze", ""])
def test_only_an_installed_game_can_be_uninstalled(tmp_path, name):
    install(tmp_path, zipped(SOUND))
    with pytest.raises(Mistake, match="no game"):
        packs.uninstall(name, tmp_path / "data")


@pytest.mark.slow
async def test_a_running_wall_follows_what_is_installed(tmp_path):
    def run(*args):
        command = Command("wallcade", *args, "--data-dir", str(tmp_path / "data"), cwd=tmp_path)
        assert command.wait() == 0, command.output

    def points():
        games = server.api("GET", "/api/state")[1]["game_options"]
        return [each["options"][0]["value"] for each in games if each["game"] == "riddles"]

    server = Server(data_dir=tmp_path / "data")
    try:
        for default in 10, 20:
            riddles.write(tmp_path / "code", riddles.CODE.replace(", 10,", f", {default},"))
            run("pack", "code/riddles.py")
            run("install", "riddles.wallcade")
            await until(lambda default=default: points() == [default])
        run("uninstall", "riddles")
        await until(lambda: not points())
    finally:
        server.stop()
