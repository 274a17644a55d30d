import pytest
from wallcade.store.choices import ChoicesFile

from tests.support.disk import NOT_FILES


@pytest.fixture
def file(tmp_path, saver):
    return ChoicesFile(tmp_path, saver)


def test_a_new_wall_has_no_choices(file, caplog):
    assert (file.read(), caplog.text) == ({}, "")


def test_choices_come_back_as_they_were_written(file, saver):
    choices = {"message": "Hej, 李", "wall": {"width": 18}, "hours": [None, 0.5]}
    file.write(choices)
    saver.close()
    assert file.read() == choices


@pytest.mark.parametrize(
    "content",
    [b"", b"\0" * 40, b'{"a": 1', b"[]", b'{"a": "\xff"}', b'{"a": 1e999}', b'{"a":' * 100_000],
    ids=lambda content: repr(content[:12]),
)
def test_a_damaged_file_is_set_aside(tmp_path, file, caplog, content):
    (tmp_path / "operator.json").write_bytes(content)
    assert file.read() == {}
    assert (tmp_path / "operator.damaged-1.json").read_bytes() == content
    assert "default settings apply" in caplog.text


@pytest.mark.parametrize("make", NOT_FILES)
def test_what_is_not_a_file_makes_way_for_the_choices(tmp_path, file, saver, make):
    make(tmp_path / "operator.json")
    assert file.read() == {}
    file.write({"volume": 1})
    saver.close()
    assert file.read() == {"volume": 1}


def test_a_file_with_refused_values_is_kept_with_the_reason_told(tmp_path, file, caplog):
    (tmp_path / "operator.json").write_text('{"volume": 9}')
    file.set_aside("volume is too high")
    assert (tmp_path / "operator.damaged-1.json").read_text() == '{"volume": 9}'
    assert "volume is too high" in caplog.text
