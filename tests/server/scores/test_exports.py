import io

import openpyxl
import pytest
from aiohttp import ClientPayloadError

from tests.support.owner import OWNER, owned_wall
from wallcade.data.database import TooNew
from wallcade.data.rows import Entry, RoundRow
from wallcade.scores import spreadsheets
from wallcade.scores.history import History
from wallcade.scores.store import ScoreStore

pytestmark = pytest.mark.slow

TAGS = "abcde"


@pytest.fixture
async def owner(tmp_path, monkeypatch):
    monkeypatch.setattr(spreadsheets, "PAGE_SCORES", 2)
    entries = [Entry("pong", 1, "Owl", "007", 9e8, "key", tag) for tag in TAGS]
    ScoreStore(tmp_path).add(entries, [RoundRow(tag, "pong", 9e8, 4.3) for tag in TAGS])
    async with owned_wall(tmp_path) as owner:
        yield owner


@pytest.mark.parametrize(("table", "count"), [("rounds", 5), ("scores", 5), ("figures", 1)])
async def test_a_workbook_has_the_rows_of_its_csv(owner, table, count):
    lines = await owner.get(f"/api/{table}.csv")
    content = await owner.get(f"/api/{table}.xlsx")
    header, *rows = openpyxl.load_workbook(io.BytesIO(content)).active.values
    assert list(header) == list(lines[0])
    assert len(rows) == len(lines) == count


async def test_an_export_that_fails_halfway_does_not_look_complete(owner, monkeypatch):
    def first_page_only(history, query, before):
        if before <= len(TAGS):
            raise TooNew
        return scores(history, query, before)

    scores = History.scores
    monkeypatch.setattr(History, "scores", first_page_only)
    response = await owner.client.get("/api/scores.csv", headers=OWNER)
    with pytest.raises(ClientPayloadError):
        await response.read()
