import os
import signal
import subprocess
import sys
import threading

import pytest

from tests.support.disk import full_disk, wait_until
from wallcade.data import files
from wallcade.data.files import read_whole, write_whole

KILLED_WHILE_WRITING = """
import os, pathlib, signal, sys
from wallcade.data.files import write_whole
os.fsync = lambda descriptor: os.kill(os.getpid(), signal.SIGKILL)
write_whole(pathlib.Path(sys.argv[1]), b"new")
"""


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_saves_made_while_the_disk_stalls_cost_one_write(tmp_path, saver, monkeypatch):
    writes, stall = [], threading.Event()
    monkeypatch.setattr(os, "fsync", lambda descriptor: writes.append(1) or stall.wait(10))
    saver.save(tmp_path / "a", b"first", "a")
    wait_until(lambda: writes)
    for number in range(250):
        saver.save(tmp_path / "a", b"%d" % number, "a")
    stall.set()
    saver.close()
    assert ((tmp_path / "a").read_bytes(), len(writes)) == (b"249", 2)


def test_what_met_a_full_disk_is_written_when_there_is_room(tmp_path, saver, caplog):
    with full_disk() as refusals:
        saver.save(tmp_path / "a", b"old", "the list")
        wait_until(lambda: len(refusals) >= 3)
        saver.save(tmp_path / "a", b"new", "the list")
    wait_until(lambda: (tmp_path / "a").exists() and (tmp_path / "a").read_bytes() == b"new")
    assert caplog.text.count("Cannot save the list") == 1
    assert names(tmp_path) == ["a"]


def test_closing_makes_a_last_try(tmp_path, saver, monkeypatch, caplog):
    monkeypatch.setattr(files, "RETRY_S", 3600)
    with full_disk():
        saver.save(tmp_path / "a", b"kept", "a")
        wait_until(lambda: caplog.text)
    saver.close()
    assert (tmp_path / "a").read_bytes() == b"kept"


def test_a_file_that_cannot_be_written_does_not_hold_up_another(tmp_path, saver):
    (tmp_path / "a").mkdir()
    saver.save(tmp_path / "a", b"refused", "a")
    saver.save(tmp_path / "b", b"taken", "b")
    wait_until((tmp_path / "b").exists)


@pytest.mark.parametrize(
    "use", [lambda path: read_whole(path, bytes, ""), lambda path: write_whole(path, b"old")]
)
def test_the_draft_of_a_killed_writer_is_cleared(tmp_path, use):
    path = tmp_path / "operator.json"
    path.write_bytes(b"old")
    (tmp_path / ".operator.json.swp").write_text("an editor's")
    writer = subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING, path], check=False)
    assert (writer.returncode, len(names(tmp_path))) == (-signal.SIGKILL, 3)
    use(path)
    assert names(tmp_path) == [".operator.json.swp", "operator.json"]
    assert path.read_bytes() == b"old"
