import pytest

from wallcade.data import folder


@pytest.fixture
async def data(tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "RETRY_S", 0.01)
    monkeypatch.setattr(folder, "WRITE_INTERVAL_S", 0)
    async with folder.DataFolder(tmp_path).writing() as opened:
        yield opened
