"""What the owner may set or press in a game. Each is declared on the game's class, under any name.

A value travels as JSON, so every round gets a copy of its own, and a replay can hold it.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import (
    TYPE_CHECKING,
    Any,
    Generic,
    Literal,
    NamedTuple,
    Self,
    TypeGuard,
    TypeVar,
    overload,
)

import msgspec
from msgspec import Struct

from wallcade.kit.assets import asset
from wallcade.kit.plain import plain
from wallcade.kit.sheets import Row, read_rows
from wallcade_shared.mistakes import Mistake, suggest

MAX_FILE_BYTES = 5_000_000
MAX_ROWS = 10_000
MAX_CELL_CHARS = 600  # as on a card
MAX_TEXT_BYTES = 1_000_000  # in all the cells of a table, which each round and its replay copy

T = TypeVar("T")
N = TypeVar("N", int, float)
Values = dict[str, bytes]  # of one game's options, as JSON, by the attribute's name


class OptionInfo(Struct, frozen=True):
    """A plain copy of a declared option, for processes that do not run the game's code."""

    kind: Literal["number", "switch", "table", "action"]
    label: str
    default: bool | int | float | None = None
    low: int | float = 0
    high: int | float = 0
    whole: bool = False  # a number has no fraction
    columns: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()  # columns that may be left out

    def fit(self, value: object) -> bool | int | float:
        """A number's or a switch's value as a round reads it. Raises Mistake."""
        if self.kind == "switch":
            if isinstance(value, bool):
                return value
            raise Mistake("give true or false.")
        if self.kind != "number":
            raise Mistake(f"this {self.kind} is neither a number nor a switch.")
        if _is_number(value) and self.low <= value <= self.high and not (self.whole and value % 1):
            return int(value) if self.whole else float(value)
        what = "a whole number" if self.whole else "a number"
        raise Mistake(f"give {what} from {self.low} to {self.high}.")


class DeclaredOptions(NamedTuple):
    """All the options of one game, by the attribute's name."""

    infos: dict[str, OptionInfo]
    defaults: Values  # for every option except the actions


class Option(Generic[T]):
    """The base of all options. A round sets the value on the game, which hides the declaration."""

    info: OptionInfo

    if TYPE_CHECKING:

        @overload
        def __get__(self, game: None, kind: type) -> Self: ...
        @overload
        def __get__(self, game: object, kind: type) -> T: ...
        def __get__(self, game: object, kind: type) -> Self | T: ...

    @cached_property
    def default(self) -> bytes:
        return msgspec.json.encode(self.info.default)

    def encode(self, given: Any) -> bytes:
        """Encode a value that an author gives in a test or a simulation. Raises Mistake."""
        return msgspec.json.encode(self.info.fit(given))


class Number(Option[N]):
    """A number that the owner can set. It is an int if the default and both limits are."""

    def __init__(self, label: str, default: N, *, low: N, high: N) -> None:
        numbers = default, low, high
        if not (all(map(_is_number, numbers)) and low <= default <= high):
            raise ValueError(
                'A Number needs a default between its limits, like Number("Lives", 3, low=1, '
                f"high=9), not {default!r} with low={low!r} and high={high!r}."
            )
        whole = all(isinstance(number, int) for number in numbers)
        kind = int if whole else float
        self.info = OptionInfo("number", plain(label), kind(default), kind(low), kind(high), whole)


class Switch(Option[bool]):
    def __init__(self, label: str, default: bool = False) -> None:
        if not isinstance(default, bool):
            raise TypeError(f"A Switch's default must be True or False, not {default!r}.")
        self.info = OptionInfo("switch", plain(label), default)


class Action(Option[bool]):
    """A button on the owner's page. It reads true in the tick after it was pressed."""

    def __init__(self, label: str) -> None:
        self.info = OptionInfo("action", plain(label), False)


class Table(Option[list[Row]]):
    """Rows of text, from the game's `file` until the owner uploads another.

    Every row has all of `columns` filled in, and any of `optional` may be empty. `check` is given
    each row as it is read. It raises ValueError to refuse the file, or returns False to skip it.
    """

    def __init__(
        self,
        label: str,
        *,
        columns: Sequence[str],
        file: str | Path | None = None,
        optional: Sequence[str] = (),
        check: Callable[[Row], object] | None = None,
    ) -> None:
        names = [*columns, *optional]
        is_named = all(isinstance(name, str) and any(map(str.isalnum, name)) for name in names)
        is_list = not isinstance(columns, str) and not isinstance(optional, str)
        if not (is_list and columns and is_named and len(set(names)) == len(names)):
            raise ValueError(
                "A Table's columns must be a list of different names, "
                f'like ["riddle", "answer"], not {names!r}.'
            )
        self.info = OptionInfo("table", plain(label), columns=(*columns,), optional=(*optional,))
        self._file = None if file is None else asset(inspect.stack(0)[1].filename, file)
        self._check = check

    @cached_property
    def default(self) -> bytes:
        return b"[]" if self._file is None else self.encode(self._file)

    def encode(self, given: str | Path | Sequence[Mapping[str, object]]) -> bytes:
        """Encode a table that is given as the path of a file, or as its rows."""
        if isinstance(given, list | tuple):
            empty = dict.fromkeys(self.info.columns + self.info.optional, "")
            rows = [empty | {name: str(cell) for name, cell in row.items()} for row in given]
            return self._checked(enumerate(rows, 1))
        try:
            with Path(str(given)).open("rb") as file:
                return self.read(file.read(MAX_FILE_BYTES + 1))
        except OSError as error:
            raise Mistake(f"{given}: {error.strerror}. Check the path of the table.") from error
        except Mistake as mistake:
            raise Mistake(f"{given}: {mistake}") from None

    def read(self, content: bytes) -> bytes:
        """The rows of a CSV file or a spreadsheet, as JSON. A Mistake names the row at fault."""
        if len(content) > MAX_FILE_BYTES:
            raise Mistake(f"the file is larger than the limit of {MAX_FILE_BYTES / 1e6:g} MB.")
        return self._checked(read_rows(content, self.info.columns, self.info.optional))

    def _checked(self, numbered: Iterable[tuple[int, Row]]) -> bytes:
        rows = []
        for number, row in numbered:
            try:
                if self._check is None or self._check(row.copy()) is not False:
                    self._check_cells(row)
                    rows.append(row)
            except ValueError as error:
                raise Mistake(f"row {number}: {plain(error)}") from None
            if len(rows) > MAX_ROWS:
                raise Mistake(f"row {number}: a table may have at most {MAX_ROWS:,} rows.")
        if not rows:
            raise Mistake("the table has no rows under its header.")
        if sum(len(cell.encode()) for row in rows for cell in row.values()) > MAX_TEXT_BYTES:
            raise Mistake(f"a table may have at most {MAX_TEXT_BYTES / 1e6:g} MB of text.")
        return msgspec.json.encode([{n: cell for n, cell in row.items() if cell} for row in rows])

    def _check_cells(self, row: Row) -> None:
        for name, cell in row.items():
            if not cell and name in self.info.columns:
                raise ValueError(f"“{name}” is empty. Fill it in.")
            if len(cell) > MAX_CELL_CHARS:
                raise ValueError(f"“{name}” has more than {MAX_CELL_CHARS} characters. Shorten it.")


def options_of(game: type) -> dict[str, Option[Any]]:
    """Return a game's options by name, in the order in which they are declared."""
    attributes = {name: value for base in game.__mro__[::-1] for name, value in vars(base).items()}
    return {name: value for name, value in attributes.items() if isinstance(value, Option)}


def declared_options(game: type) -> DeclaredOptions:
    """Copy a game's options. Raises Mistake if the file of a table cannot be read."""
    options = options_of(game).items()
    return DeclaredOptions(
        {name: option.info for name, option in options},
        {name: option.default for name, option in options if not isinstance(option, Action)},
    )


def encode(game: type, given: Mapping[str, object]) -> Values:
    """The values that an author gives, in a test or a simulation. Raises Mistake."""
    options, values = options_of(game), {}
    for name, value in given.items():
        if name not in options:
            raise Mistake(f"there is no option `{name}`. {suggest(name, options)}")
        try:
            values[name] = options[name].encode(value)
        except Mistake as mistake:
            raise Mistake(f"{name}: {mistake}") from None
    return values


def decode(game: type, values: Mapping[str, bytes]) -> dict[str, object]:
    """What a round's game reads. An option that is not among the values has its default."""
    read: dict[str, object] = {}
    for name, option in options_of(game).items():
        value = msgspec.json.decode(values.get(name) or option.default)
        if isinstance(option, Table):  # empty cells are not stored
            empty = dict.fromkeys(option.info.columns + option.info.optional, "")
            value = [empty | row for row in value]
        read[name] = value
    return read


def _is_number(value: object) -> TypeGuard[int | float]:
    """Whether this is a finite number that a browser can hold exactly."""
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 2**53
