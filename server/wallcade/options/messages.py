"""What the owner's pages and programs are told of games' options."""

from msgspec import Struct

from wallcade.kit.options import OptionInfo


class OptionStatus(Struct):
    key: str  # the attribute's name
    info: OptionInfo
    value: bool | float | None  # a number's or a switch's value, or a table's number of rows
    is_set: bool  # the owner has set it
    revision: int  # changes with the value


class GameOptions(Struct):
    game: str
    title: str
    options: list[OptionStatus]


class OptionsState(Struct):
    game_options: list[GameOptions]  # of the games in the playlist that have any


class TableContent(Struct):
    """A table as it was read."""

    columns: list[str]  # those that have anything in them
    rows: list[dict[str, str]]  # without their empty cells
    is_set: bool  # the owner uploaded it
