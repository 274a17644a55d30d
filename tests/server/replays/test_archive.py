import pytest

from tests.support.disk import NOT_FILES
from wallcade.replays import replay_file
from wallcade.replays.archive import BLOCK_BYTES, Archive, Recording


@pytest.mark.parametrize("make", NOT_FILES)
def test_a_replay_that_is_not_a_file_does_not_stop_the_oldest_making_way(tmp_path, make):
    (tmp_path / "replays").mkdir()
    make(tmp_path / "replays" / "000001-snake.replay")
    archive = Archive(tmp_path, BLOCK_BYTES + 100)
    for content in (b"first", b"second"):
        archive.append(Recording("snake"), content)
    assert [path.read_bytes() for path in replay_file.listing(tmp_path).values()] == [b"second"]


def test_a_file_in_place_of_the_folder_is_set_aside(tmp_path, caplog):
    (tmp_path / "replays").write_text("not a folder")
    Archive(tmp_path, 1e6).append(Recording("snake"), b"a round")
    assert replay_file.listing(tmp_path)[1].read_bytes() == b"a round"
    assert (tmp_path / "replays.damaged-1").read_text() == "not a folder"
    assert "kept as replays.damaged-1" in caplog.text
