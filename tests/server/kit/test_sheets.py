import datetime
import io

import pytest
from openpyxl import Workbook

from wallcade import Game, Playtest, Table
from wallcade.kit import options
from wallcade_shared.mistakes import Mistake

CLEAN = "riddle,answer\nWhere is Zürich?,Switzerland\n“Jane Eyre” is by whom?,Brontë\n"
ROWS = [("Where is Zürich?", "Switzerland"), ("“Jane Eyre” is by whom?", "Brontë")]


@pytest.fixture
def read(tmp_path):
    def read(content, columns=("riddle", "answer")):
        path = tmp_path / "table"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        game = type("Reader", (Game,), {"table": Table("Table", columns=columns, file=path)})
        return [tuple(row.values()) for row in Playtest(game).game.table]

    return read


def xlsx(*sheets):
    book, file = Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252", "mac_roman"])
@pytest.mark.parametrize("separator", ",;\t|")
def test_any_separator_and_encoding_give_the_same_rows(read, separator, encoding):
    assert read(CLEAN.replace(",", separator).replace("\n", "\r\n").encode(encoding)) == ROWS


@pytest.mark.parametrize(
    "content",
    [
        f"Riddles for Friday, with answers\n\n{CLEAN}\n,\n",
        f"sep=,\n{CLEAN}",
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("riddle,answer", "RIDDLES,Answer (one word)"),
        CLEAN.replace("Switzerland\n", "Switzerland\nriddle,answer\n"),
        CLEAN.replace("ü", "u\u0308"),
        xlsx(
            [["Notes"]],
            [["Riddles"], [], [None, "Answer", "Riddle"], *([1, a, r] for r, a in ROWS)],
        ),
    ],
    ids=range(9),
)
def test_an_untidy_file_gives_the_same_rows(read, content):
    assert read(content) == ROWS


def test_a_spreadsheets_numbers_read_as_they_were_typed(read):
    values = [1969, 0.1 + 0.2, datetime.date(1969, 7, 20), datetime.time(9, 30), True]
    rows = read(xlsx([["riddle", "answer"], *(["?", value] for value in values)]))
    assert [answer for _, answer in rows] == ["1969", "0.3", "1969-07-20", "9:30", "True"]


@pytest.mark.parametrize("header", ["", "Words\n", "Words for Friday\n\nword\n"])
def test_a_plain_list_needs_no_header_and_no_quotes(read, header):
    rows = read(f"{header}cat\nsalt, pepper\nword game\n", ["word"])
    assert rows == [("cat",), ("salt, pepper",), ("word game",)]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (f"Title\n\n{CLEAN}Why?,\n", "row 6: “answer” is empty"),
        (xlsx([[], [], ["riddle", "answer"], [], [None, "x"]]), "row 5: “riddle” is empty"),
        (f"{CLEAN}Red, or blue?,Red\n", "row 4 has more cells than the header"),
        (f'{CLEAN}"Why?,So\nHow?,Thus\n', "row 4 has a cell that begins with a double quote"),
        (f"{CLEAN}{'x' * 601},y\n", "row 4: “riddle” has more than 600 characters"),
        ("riddle,solution\nWhy?,So\n", "row 1 looks like the header, but has no column called “an"),
        ("Why?,So\n", "the table has no column called “riddle”"),
        ("riddle,answer A,answer B\nWhy?,So,Thus\n", "both “answer A” and “answer B”"),
        ("riddle,answer\n", "no rows"),
        ("", "no column"),
        (xlsx([["riddle", "answer"]])[:900], "damaged"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "neither text nor a spreadsheet"),
        ("riddle,answer\n" + "a,b\n" * (options.MAX_ROWS + 1), "at most 10,000 rows"),
        ("riddle,answer\n" + f"{'a' * 600},b\n" * 1700, "at most 1 MB of text"),
    ],
    ids=range(14),
)
def test_a_mistake_is_named_with_its_row(read, content, reason):
    with pytest.raises(Mistake, match=reason):
        read(content)
