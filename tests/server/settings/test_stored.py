import pytest

from tests.support.disk import NOT_FILES
from wallcade.settings import stored


async def test_a_new_wall_has_no_choices(data, caplog):
    assert (stored.read(data), caplog.text) == ({}, "")


async def test_choices_come_back_as_they_were_written(data):
    choices = {"message": "Hej, 李", "wall": {"width": 18}, "hours": [None, 0.5]}
    stored.write(data, choices)
    await data.flush()
    assert stored.read(data) == choices


@pytest.mark.parametrize(
    "content",
    [b"", b"\0" * 40, b'{"a": 1', b"[]", b'{"a": "\xff"}', b'{"a": 1e999}', b'{"a":' * 100_000],
    ids=lambda content: repr(content[:12]),
)
async def test_a_damaged_file_is_set_aside(tmp_path, data, caplog, content):
    (tmp_path / "operator.json").write_bytes(content)
    assert stored.read(data) == {}
    assert (tmp_path / "operator.damaged-1.json").read_bytes() == content
    assert "default settings apply" in caplog.text


@pytest.mark.parametrize("make", NOT_FILES)
async def test_what_is_not_a_file_makes_way_for_the_choices(tmp_path, data, make):
    make(tmp_path / "operator.json")
    assert stored.read(data) == {}
    stored.write(data, {"volume": 1})
    await data.flush()
    assert stored.read(data) == {"volume": 1}


async def test_a_stored_message_that_was_to_run_once_does_not_become_a_standing_one(tmp_path, data):
    (tmp_path / "operator.json").write_text('{"message": "Hi", "message_once": true, "volume": 0}')
    assert stored.read(data) == {"volume": 0}
