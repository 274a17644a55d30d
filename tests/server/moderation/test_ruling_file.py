"""Damage to the stored rulings never puts a removed name back on show."""

from contextlib import nullcontext

import pytest

from tests.support.disk import full_disk
from tests.support.owner import TO_WIN, owned_wall, play
from tests.support.skipping_clock import on_skipping_clock
from wallcade.data.folder import DataFolder
from wallcade.moderation.ruling_file import FILE_NAMES
from wallcade.moderation.rulings import stored_censor


async def remove_rudy(folder):
    async with owned_wall(folder) as owner:
        kim, rudy = await owner.arrive("Kim"), await owner.arrive("Rudy")
        await play({kim: 2, rudy: TO_WIN})
        await owner.moderate("remove", visitor=await owner.key_of(rudy))


@on_skipping_clock
async def test_no_flipped_bit_changes_a_ruling(tmp_path):
    await remove_rudy(tmp_path)
    censor, path = stored_censor(DataFolder(tmp_path)), tmp_path / FILE_NAMES[0]
    sound = path.read_bytes()
    for at, byte in enumerate(sound):
        path.write_bytes(sound[:at] + bytes([byte ^ 1]) + sound[at + 1 :])
        assert stored_censor(DataFolder(tmp_path)) == censor


@on_skipping_clock
async def test_a_missing_copy_is_written_again_from_the_other(tmp_path):
    await remove_rudy(tmp_path)
    for name in FILE_NAMES:
        (tmp_path / name).unlink()
        async with owned_wall(tmp_path) as owner:
            assert await owner.board() == [("Kim", 2)]


@pytest.mark.parametrize("is_disk_full", [False, True])
@on_skipping_clock
async def test_with_no_sound_copy_names_are_hidden_until_the_owner_says(tmp_path, is_disk_full):
    await remove_rudy(tmp_path)
    for name in FILE_NAMES:
        (tmp_path / name).write_text('{"checks')
    assert stored_censor(DataFolder(tmp_path)).allowed("anyone", "Kim") is None
    with full_disk() if is_disk_full else nullcontext():
        async with owned_wall(tmp_path):
            pass
    async with owned_wall(tmp_path) as owner:
        assert {"Kim", "Rudy"}.isdisjoint(dict(await owner.board()))
        assert "reason" in await (await owner.arrive()).call("name", name="Rudy")
        [problem] = owner.wall.moderation.problems()
        assert "undo" in problem.text
        [hiding] = await owner.get("/api/moderation")
        await owner.ask("DELETE", f"/api/moderation/{hiding['id']}")
    async with owned_wall(tmp_path) as owner:
        assert ("Kim", 2) in await owner.board()
        assert not list(owner.wall.moderation.problems())
