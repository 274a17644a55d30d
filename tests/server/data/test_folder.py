import asyncio
import os
import signal
import sys
import threading

import pytest

from tests.support.disk import full_disk
from tests.support.harness import until
from wallcade.data import folder
from wallcade.data.folder import DataFolder
from wallcade_shared.mistakes import Mistake

KILLED_WHILE_WRITING = """
import os, pathlib, signal, sys
from wallcade.data.files import write_whole
os.fsync = lambda descriptor: os.kill(os.getpid(), signal.SIGKILL)
write_whole(pathlib.Path(sys.argv[1]), b"new")
"""


def names(path):
    return sorted(each.name for each in path.iterdir() if each.name != folder.LOCK_FILE)


async def test_saves_made_while_the_disk_stalls_cost_one_write(tmp_path, data, monkeypatch):
    writes, stall = [], threading.Event()
    monkeypatch.setattr(os, "fsync", lambda descriptor: writes.append(1) or stall.wait(10))
    data.save("a", b"first", "a")
    await until(lambda: writes)
    for number in range(250):
        data.save("a", b"%d" % number, "a")
    stall.set()
    await data.flush()
    assert ((tmp_path / "a").read_bytes(), len(writes)) == (b"249", 2)


async def test_what_met_a_full_disk_is_written_when_there_is_room(tmp_path, data, caplog):
    with full_disk() as refusals:
        data.save("a", b"old", "the list")
        await until(lambda: len(refusals) >= 3)
        data.save("a", b"new", "the list")
    await until(lambda: not data.unsaved())
    assert (tmp_path / "a").read_bytes() == b"new"
    assert caplog.text.count("Cannot save the list") == 1
    assert (names(tmp_path), data.troubles()) == (["a"], [])


async def test_closing_makes_a_last_try(tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "RETRY_S", 3600)
    async with DataFolder(tmp_path).writing() as data:
        with full_disk():
            data.save("a", b"kept", "a")
            await data.flush()
    assert (tmp_path / "a").read_bytes() == b"kept"


async def test_a_block_hears_only_of_the_files_that_it_saved(tmp_path, data):
    (tmp_path / "a").mkdir()
    with pytest.raises(Mistake, match="Is a directory", check=lambda e: e.code == "not_stored"):
        async with data.confirming():
            data.save("a", b"refused", "a")
    async with data.confirming():
        data.save("b", b"taken", "b")
    assert (tmp_path / "b").read_bytes() == b"taken"


async def test_a_disk_that_stalls_is_not_waited_for_without_end(data, monkeypatch):
    stall = threading.Event()
    monkeypatch.setattr(os, "fsync", lambda descriptor: stall.wait(10))
    monkeypatch.setattr(folder, "STALL_S", 0.01)
    with pytest.raises(Mistake, match="does not answer"):
        async with data.confirming():
            data.save("a", b"late", "a")
    stall.set()


async def test_all_that_can_be_saved_can_be_read_back(data):
    data.save("a", largest := bytes(folder.MAX_FILE_BYTES), "the list")
    with pytest.raises(Mistake, match="the list would take more than 16 MB"):
        data.save("a", largest + b"!", "the list")
    await data.flush()
    assert data.read("a", bytes, "") == largest


async def test_a_second_writer_is_refused_until_the_first_has_ended(tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "LOCK_WAIT_S", 0)
    async with DataFolder(tmp_path).writing():
        with pytest.raises(Mistake, match="another Wallcade is using"), folder.lock(tmp_path):
            pass
    with folder.lock(tmp_path):
        pass


def test_a_reader_leaves_a_damaged_file_where_it_is(tmp_path):
    (tmp_path / "a.json").write_text("{")
    assert DataFolder(tmp_path).read_json("a.json", dict, "") is None
    assert names(tmp_path) == ["a.json"]


@pytest.mark.parametrize(
    "use",
    [lambda data, name: data.read(name, bytes, ""), lambda data, name: data.save(name, b"old", "")],
)
async def test_the_draft_of_a_killed_writer_is_cleared(tmp_path, data, use):
    path = tmp_path / "operator.json"
    path.write_bytes(b"old")
    (tmp_path / ".operator.json.swp").write_text("an editor's")
    writer = await asyncio.create_subprocess_exec(sys.executable, "-c", KILLED_WHILE_WRITING, path)
    assert (await writer.wait(), len(names(tmp_path))) == (-signal.SIGKILL, 3)
    use(data, path.name)
    await data.flush()
    assert names(tmp_path) == [".operator.json.swp", "operator.json"]
    assert path.read_bytes() == b"old"
