import csv
import io
from contextlib import ExitStack, nullcontext
from datetime import datetime
from zoneinfo import ZoneInfo

import openpyxl
import pytest
from openpyxl.utils.escape import unescape

from tests.support.disk import no_room
from wallcade.data.rows import Entry, RoundRow, Visit
from wallcade.scores import figures, history, spreadsheets, xlsx_writer
from wallcade.scores.csv_writer import CsvWriter
from wallcade.scores.history import History
from wallcade.scores.messages import RoundQuery
from wallcade.scores.store import ScoreStore
from wallcade.wall.censor import Censor
from wallcade.wall.nights import nights_of
from wallcade.web.queries import Span


@pytest.fixture(params=[nullcontext, no_room], ids=["saved", "unsaved"])
def history_of(tmp_path, request):
    def make(entries=(), rounds=(), visits=()):
        scores = ScoreStore(tmp_path)
        with request.param():
            scores.add(entries, rounds, visits)
        return History(scores.open_reader(stack), Censor())

    with ExitStack() as stack:
        yield make


def one_round(history_of, name):
    entry = Entry("pong", -3, "Calm Owl", name, 100.0, "1e10", "tag", 1)
    return history_of([entry], [RoundRow("tag", "pong", 90.0, 10.0)])


def exported(table, record, query=None, zone=None, kind=CsvWriter):
    page = table(query or RoundQuery(), zone, record)
    writer = kind("table", page.header)
    content = writer.add(page.rows)
    while page.next:
        page = page.next(record)
        content += writer.add(page.rows)
    return content + writer.finish()


def many_rounds(history_of):
    """Rounds 1 to 30, in each of which Owl plays. Zoë plays in every seventh."""
    tags = [str(number) for number in range(1, 31)]
    owls = [Entry("pong", int(tag), "Owl", None, int(tag), "owl", tag) for tag in tags]
    zoes = [Entry("pong", 0, "Fox", "Zoë_", int(tag), "zoe", tag) for tag in tags[6::7]]
    return history_of(owls + zoes, [RoundRow(tag, "pong", int(tag), 1) for tag in tags])


@pytest.mark.parametrize("name", [None, "zoe"])
@pytest.mark.parametrize(("table", "lines"), [(spreadsheets.rounds, 31), (spreadsheets.scores, 35)])
def test_an_export_in_pages_is_the_same_as_in_one(history_of, monkeypatch, table, lines, name):
    record, query = many_rounds(history_of), RoundQuery(name=name)
    whole = exported(table, record, query)
    assert len(whole.splitlines()) == (5 if name else lines)
    monkeypatch.setattr(spreadsheets, "PAGE_SCORES", 3)
    assert table(query, None, record).next
    assert exported(table, record, query) == whole


@pytest.mark.parametrize("name", ["ZOE", "oë", "_", "fox"])
def test_a_name_is_found_in_old_rounds_as_in_new_ones(history_of, monkeypatch, name):
    monkeypatch.setattr(history, "PROBED_ROUNDS", 10)
    record = many_rounds(history_of)
    assert [played.id for played in record.rounds(RoundQuery(name=name))] == [28, 21, 14, 7]
    assert record.search(name, 5) == {"zoe"}


def test_a_search_that_finds_too_many_keeps_the_latest(history_of):
    visits = [Visit(at, f"key{at}", "Owl", None, 1) for at in range(9) for _ in range(3)]
    assert history_of(visits=visits).search("owl", 2) == {"key7", "key8"}


def test_figures_count_from_their_first_second_to_before_their_last(history_of):
    total = figures.read(many_rounds(history_of).database, Span(8, 14), None).total
    assert (total.rounds, total.visitors, total.games) == (6, 1, {"pong": 6})


@pytest.mark.parametrize("separator", [",", ";"])
@pytest.mark.parametrize("export", [spreadsheets.rounds, spreadsheets.scores])
@pytest.mark.parametrize("name", ["=1+1", "+1", "-A1", "@SUM(A1)", "a;=1+1", 'a",=1', "\uff1d1+1"])
def test_no_name_becomes_a_formula(history_of, name, export, separator):
    text = exported(export, one_round(history_of, name)).decode("utf-8-sig")
    cells = {cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row}
    assert not [cell for cell in cells - {"-3"} if cell.startswith(tuple("=+-@\uff1d"))]
    assert name in "".join(next(csv.reader([text.splitlines()[1]]))).replace("'", "")


def workbook(table, record, zone=None):
    content = exported(table, record, zone=zone, kind=xlsx_writer.XlsxWriter)
    return openpyxl.load_workbook(io.BytesIO(content))


@pytest.mark.parametrize("name", ["007", "=1+1", "1/2", "<b>&amp;", " Zoë 🎉", "a\x07", "_x0041_"])
def test_a_name_in_a_workbook_is_the_text_that_was_typed(history_of, name):
    cell = workbook(spreadsheets.scores, one_round(history_of, name)).active["B2"]
    assert (cell.data_type, unescape(cell.value)) == ("s", name)


def test_numbers_and_times_in_a_workbook_have_their_types(history_of):
    entry = Entry("pong", -3, "Owl", None, 100.0, "1e10", "lost", 1)
    record = history_of([entry], [RoundRow("tag", "pong", 90.0, 4.3)])
    rounds, scores, hours = (
        list(workbook(table, record, ZoneInfo("Japan")).active.values)[1]
        for table in (spreadsheets.rounds, spreadsheets.scores, spreadsheets.hours)
    )
    at = datetime.fromisoformat
    assert rounds[:4] == (1, "pong", at("1970-01-01 09:01:30"), 4.3)
    assert scores == ("pong", "Owl", -3, at("1970-01-01 09:01:40"), None, 1, "1e10")
    assert hours == (at("1970-01-01 09:00"), 1, 1, 0, 0, 0, 1)


def test_rows_past_the_end_of_a_sheet_go_on_in_the_next(history_of, monkeypatch):
    monkeypatch.setattr(xlsx_writer, "MAX_ROWS", 21)
    sheets = workbook(spreadsheets.rounds, many_rounds(history_of))
    assert [[row[0] for row in sheet.values] for sheet in sheets] == [
        ["id", *range(30, 10, -1)],
        ["id", *range(10, 0, -1)],
    ]


def test_a_line_of_scores_has_its_round_and_the_walls_time(history_of):
    content = exported(spreadsheets.scores, one_round(history_of, "Zoë"), zone=ZoneInfo("Japan"))
    assert content.decode().splitlines() == [
        "\ufeffgame,name,score,at,round,won,visitor",
        "pong,Zoë,-3,1970-01-01 09:01:40,1,1,#1e10",
    ]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({"name": "ZOE"}, 1),
        ({"name": "owl"}, 1),
        ({"name": "%"}, 0),
        ({"name": "o_l"}, 0),
        ({"name": "!"}, 0),
        ({"name": "\0"}, 0),
        ({"game": "pong", "since": 90, "until": 91}, 1),
        ({"game": "snake"}, 0),
        ({"until": 90}, 0),
        ({"before": 1}, 0),
    ],
)
def test_a_round_is_found_by_time_game_or_name(history_of, query, found):
    assert len(list(one_round(history_of, "Zoë").rounds(RoundQuery(**query)))) == found


@pytest.mark.parametrize(
    ("zone", "hours"),
    [
        ("Europe/Berlin", ["2026-10-25 02:00", "2026-10-25 02:00"]),  # the clocks go back
        ("Asia/Kathmandu", ["2026-10-25 06:00", "2026-10-25 07:00"]),
    ],
)
def test_figures_go_by_the_hours_of_the_walls_zone(history_of, zone, hours):
    first = datetime.fromisoformat("2026-10-25T00:20Z").timestamp()
    waits = {0: 10, 1800: 30, 3600: 5}
    visits = [Visit(first + later, "key", "Owl", None, wait) for later, wait in waits.items()]
    found = figures.read(history_of(visits=visits).database, Span(), ZoneInfo(zone))
    assert [hour.local for hour in found.hours] == hours
    assert [(h.turns, h.mean_wait_s) for h in found.hours] == [(2, 20), (1, 5)]
    assert (found.total.visitors, found.total.longest_wait_s) == (1, 30)


def test_nights_run_from_dawn_to_dawn_and_tonight_is_always_one(history_of):
    times = ["2026-10-23T05:59+02", "2026-10-24T06:00+02", "2026-10-25T05:59+01"]
    visits = [Visit(datetime.fromisoformat(at).timestamp(), "key", "Owl", None, 1) for at in times]
    now = datetime(2026, 10, 28, 1, tzinfo=ZoneInfo("Europe/Berlin"))
    nights = nights_of(figures.busy_quarters(history_of(visits=visits).database), now)
    hours = [(night.date, (night.until - night.since) / 3600) for night in nights]
    assert hours == [("2026-10-27", 24), ("2026-10-24", 25), ("2026-10-22", 24)]
