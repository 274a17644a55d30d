import pytest

from tests.support.disk import NOT_FILES, full_disk
from tests.support.harness import until
from wallcade.data.keys import load_key
from wallcade_shared.keys import find_key


@pytest.fixture(autouse=True)
def no_given_keys(monkeypatch):
    monkeypatch.delenv("WALLCADE_NODE_KEY", raising=False)
    monkeypatch.delenv("WALLCADE_OPERATOR_KEY", raising=False)


async def load_keys(data):
    keys = {name: load_key(name, data) for name in ("node", "operator")}
    await data.flush()
    return keys


async def test_new_keys_are_on_the_disk_at_once(tmp_path, data):
    keys = await load_keys(data)
    assert keys == {name: find_key(name, tmp_path) for name in ("node", "operator")}
    assert keys["node"] != keys["operator"]


async def test_the_environment_comes_before_the_file(tmp_path, data, monkeypatch):
    monkeypatch.setenv("WALLCADE_NODE_KEY", "given")
    (tmp_path / "node.key").write_text("stored")
    (tmp_path / "operator.key").write_text("Zoë's key\r\n", encoding="utf-8-sig")
    assert await load_keys(data) == {"node": "given", "operator": "Zoë's key"}


async def test_a_key_that_met_a_full_disk_is_saved_when_there_is_room(tmp_path, data):
    with full_disk():
        keys = await load_keys(data)
        assert find_key("node", tmp_path) is None
    await until(lambda: keys == {name: find_key(name, tmp_path) for name in keys})


async def test_a_key_that_turns_up_while_ours_is_unsaved_is_kept(tmp_path, data, caplog):
    with full_disk():
        keys = await load_keys(data)
        (tmp_path / "node.key").write_text("from a disk that was mounted late")
    await until(lambda: find_key("node", tmp_path) == keys["node"])
    assert (tmp_path / "node.damaged-1.key").read_text() == "from a disk that was mounted late"
    assert "node.damaged-1.key" in caplog.text


@pytest.mark.parametrize("content", [b"", b"\0" * 21, b"ab\xe3d\n", b"ab\x13d\n"])
async def test_a_damaged_key_is_set_aside(tmp_path, data, caplog, content):
    (tmp_path / "node.key").write_bytes(content)
    assert (await load_keys(data))["node"] == find_key("node", tmp_path)
    assert (tmp_path / "node.damaged-1.key").read_bytes() == content
    assert "new node key" in caplog.text


@pytest.mark.parametrize("make", NOT_FILES)
async def test_what_is_not_a_file_makes_way_for_a_key(tmp_path, data, caplog, make):
    make(tmp_path / "node.key")
    assert find_key("node", tmp_path) is None
    assert (await load_keys(data))["node"] == find_key("node", tmp_path)
    assert "node.damaged-1.key" in caplog.text
