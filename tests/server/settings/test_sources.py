import pytest

from wallcade.settings import sources
from wallcade_shared.mistakes import Mistake

WALL = "[wall]\nwidth = 52\nheight = 34\nblocked = [[16, 7, 10, 8]]\n"


def load(tmp_path, content, **flags):
    path = tmp_path / "wall.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return sources.load(path, **flags)


def test_flags_beat_the_file(tmp_path):
    chosen = load(tmp_path, "port = 9000\nseed = 3\n" + WALL, size="60X40", port=0, seed=None)
    assert (chosen.port, chosen.seed) == (0, 3)
    assert (chosen.wall.width, chosen.wall.height) == (60, 40)
    assert len(chosen.shape().shape.blocked) == 80


def test_a_file_saved_by_notepad_reads_the_same(tmp_path):
    assert load(tmp_path, WALL.replace("\n", "\r\n").encode("utf-8-sig")) == load(tmp_path, WALL)


def test_paths_are_relative_to_the_file(tmp_path):
    chosen = load(tmp_path, 'data_dir = "data"\ngame = "mine.py"')
    assert (chosen.data_dir, chosen.game) == (tmp_path / "data", str(tmp_path / "mine.py"))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("[wall]\nwidht = 5", "wall: unknown key `widht`. Did you mean `width`?"),
        ("width = 5", "Move it under [wall]."),
        ("[wall]\nport = 5", "Move it above the first [table]."),
        ('[wall]\nwidth = "5"', "wall.width: expected a whole number, got text in quotes."),
        ("[wall]\nwidth = 0", "wall.width: give a whole number from 1 to 1024."),
        ("[wall]\nwidth = 1000\nheight = 300", "1000x300 is too large"),
        ("[wall]\nblocked = [[1, 2, 3]]", "wall.blocked[0]"),
        ("[wall]\nblocked = [[30, 0, 5, 5]]", "reaches past the 32x32 wall"),
        ("brightness = 0.5", "set on the operator's page"),
        ("tick_ms = nan", "tick_ms"),
        ('public_url = "10.0.0.5"', "public_url: `10.0.0.5` is not a web address"),
        ("game = “snake”", "Use straight quotes"),
        ('data_dir = "C:\\Users\\me"', "single quotes"),
        ("port =\u00a01", "Column 7 has an invisible character"),
        ("\u00a0\u00a0port = 1", "Column 1 has an invisible character"),
        ("port = 1\rseed = 2", "LF or CRLF"),
        ("```toml\nport = 1\n```", "Take out the lines of ```"),
        ("port = 1\nport = 2", "once"),
        ("game = snake", 'key = "text"'),
        ("a = " + "[" * 5000, "nested too deeply"),
        (WALL.encode("utf-16"), "Save it with the encoding UTF-8"),
        (b"#" * 1_000_001, "larger than the limit of 1 MB"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_names_the_file_the_key_and_the_mend(tmp_path, content, words):
    with pytest.raises(Mistake) as caught:
        load(tmp_path, content)
    assert "wall.toml" in str(caught.value)
    assert words in str(caught.value)
