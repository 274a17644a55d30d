import io
import os
import shutil
import sqlite3
import stat
import subprocess
import sys
from itertools import count
from pathlib import Path
from zipfile import ZipFile, ZipInfo

import pytest

from wallcade.data import backup
from wallcade.data.folder import lock
from wallcade_shared.mistakes import Mistake

RELEASED = Path(__file__).parents[2] / "released/0.1.0/data"
# Restores a backup, and dies just before the given number of changes to the disk.
KILLED_RESTORE = """
import os, sys
from pathlib import Path
from wallcade.data import backup

def count_down(event, _, left=[int(sys.argv[3])]):
    left[0] -= event in ("os.rename", "os.remove", "os.rmdir")
    if not left[0]:
        os._exit(9)

sys.addaudithook(count_down)
backup.restore(Path(sys.argv[1]), Path(sys.argv[2]), force=True)
"""


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
    return {path.relative_to(folder): path.read_bytes() for path in found}


def zipped(members):
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def link(name):
    info = ZipInfo(name)
    info.external_attr = stat.S_IFLNK << 16
    return info


def newer_scores():
    database = sqlite3.connect(":memory:")
    database.executescript("CREATE TABLE future (x); PRAGMA user_version = 9")
    return database.serialize()


@pytest.fixture
def packed(tmp_path):
    (tmp_path / "backup.zip").write_bytes(b"".join(backup.pack(RELEASED, {})))
    return tmp_path / "backup.zip"


def test_a_folder_comes_back_as_it_was_with_its_keys_private(tmp_path, packed):
    assert backup.restore(packed, tmp_path / "new/data", force=False) == (6, None)
    assert files(tmp_path / "new/data") == files(RELEASED)
    assert stat.S_IMODE((tmp_path / "new/data/operator.key").stat().st_mode) == 0o600


def test_a_backup_has_what_is_unsaved_and_no_draft_or_journal(tmp_path):
    for name in ("operator.json", ".operator.json.a1b2c3d4", "scores.db-wal", "scores.snapshot.db"):
        (tmp_path / name).write_text("old")
    os.mkfifo(tmp_path / "pipe")
    newer = {tmp_path / "operator.json": b"new", tmp_path / "saved/mural.json": b"{}"}
    with ZipFile(io.BytesIO(b"".join(backup.pack(tmp_path, newer)))) as archive:
        assert {tmp_path / name: archive.read(name) for name in archive.namelist()} == newer


@pytest.mark.parametrize("slash", ["/", "\\"])
def test_a_backup_that_a_file_manager_has_zipped_again_restores(tmp_path, slash):
    members = {f"My wall/{path}": data for path, data in files(RELEASED).items()}
    members |= {"My wall/": b"", "My wall/.DS_Store": b"x", "__MACOSX/My wall/._scores.db": b"x"}
    (tmp_path / "zip").write_bytes(zipped({k.replace("/", slash): v for k, v in members.items()}))
    backup.restore(tmp_path / "zip", tmp_path / "data", force=False)
    assert files(tmp_path / "data") == files(RELEASED)


def test_nothing_is_overwritten_unless_forced_and_then_it_is_kept(tmp_path, packed):
    (data := tmp_path / "data").mkdir()
    for name in ("scores.db", "scores.db-wal", "scores.snapshot.db", "moderation.json", ".tokens"):
        (data / name).write_text("mine")
    before = files(data)
    with pytest.raises(Mistake, match=r"already has scores\.db.*--force"):
        backup.restore(packed, data, force=False)
    assert files(data) == before
    _, aside = backup.restore(packed, data, force=True)
    assert files(aside) == before
    shutil.rmtree(aside)
    assert files(data) == files(RELEASED)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda good: b"", "not a zip"),
        (lambda good: b'{"field": "", "reason": "wrong operator key"}', "not a zip"),
        (lambda good: good[: len(good) // 2], "cut short"),
        (lambda good: good[:2000] + bytes(50) + good[2050:], "damaged"),
        (lambda good: zipped({"holiday.jpg": b"x"}), "not a backup"),
        (lambda good: zipped({"node.key": b"x", "../outside": b"x"}), "leads out"),
        (lambda good: zipped({"node.key": b"x", link("saved"): b".."}), "leads out"),
        (lambda good: zipped({"node.key": b"x", "node.key/inner": b"x"}), "cannot restore"),
        (lambda good: zipped({"scores.db": b"no database" * 99}), "damaged scores.db"),
        (lambda good: zipped({"scores.db": newer_scores()}), "newer Wallcade"),
    ],
)
def test_a_bad_zip_is_refused_with_its_cause_and_changes_nothing(tmp_path, packed, spoil, words):
    shutil.copytree(RELEASED, tmp_path / "data")
    packed.write_bytes(spoil(packed.read_bytes()))
    before = files(tmp_path)
    with pytest.raises(Mistake, match=words):
        backup.restore(packed, tmp_path / "data", force=True)
    assert files(tmp_path) == before


def test_a_zip_that_would_fill_the_disk_is_refused_unread(tmp_path, packed, monkeypatch):
    usage = shutil.disk_usage(tmp_path)._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    with pytest.raises(Mistake, match="needs more room"):
        backup.restore(packed, tmp_path / "data", force=False)


def test_a_folder_that_is_in_use_is_not_restored_to(tmp_path, packed):
    with lock(tmp_path / "data"), pytest.raises(Mistake, match="another Wallcade is using"):
        backup.restore(packed, tmp_path / "data", force=True)
    assert files(tmp_path / "data") == {}


def test_a_restore_that_is_killed_at_any_step_leaves_the_old_wall_or_the_new(tmp_path, packed):
    old = {Path(name): b"old" for name in ("scores.db", "node.key", "moderation.json")}
    new = files(RELEASED) | {".before-restore-1" / name: b"old" for name in old}
    outcomes = []
    for step in count(1):
        (data := tmp_path / str(step)).mkdir()
        for name, content in old.items():
            (data / name).write_bytes(content)
        status = subprocess.call([sys.executable, "-c", KILLED_RESTORE, packed, data, str(step)])
        with lock(data):  # as the next server does
            outcomes.append([old, new].index(files(data)))
        assert not list(data.glob(".restoring*"))
        if status != 9:
            break
    assert (status, outcomes[0], outcomes[-1]) == (0, 0, 1)
    assert len(outcomes) > 8


def test_a_backup_that_the_second_release_made_restores(tmp_path):
    backup.restore(file := RELEASED.parents[1] / "c86495a/backup.zip", tmp_path, force=False)
    with ZipFile(file) as archive:
        names = set(archive.namelist()) - {"sign-in.salt"}
        assert files(tmp_path) == {Path(name): archive.read(name) for name in names}
