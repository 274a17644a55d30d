"""A game that has been loaded and is ready to play."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field

from wallcade.kit.controls import describe
from wallcade.kit.game import Game, has_bot
from wallcade.kit.options import DeclaredOptions, declared_options
from wallcade.kit.plain import plain
from wallcade.languages.phrasebook import Translations
from wallcade_shared.protocol import Choice, ControlInfo

PHONE_KINDS = ("point", "pen", "text")


@dataclass(frozen=True, eq=False)
class LoadedGame:
    """A game's class, with plain copies of what it declares, which are safe to read at any time."""

    name: str
    kind: type[Game]
    title: str
    instructions: str
    seats: int  # on this wall
    min_players: int
    lobby: bool
    has_bot: bool
    controls: tuple[ControlInfo, ...]
    sounds: Mapping[str, str]  # from the name that the game plays to the name under /sounds/
    options: DeclaredOptions
    translations: Translations = field(default_factory=dict)

    @classmethod
    def of(cls, name: str, kind: type[Game], seats: int, sounds: Mapping[str, str]) -> "LoadedGame":
        authored = kind.__mro__[: kind.__mro__.index(Game)]
        docstring = next((base.__doc__ for base in authored if base.__doc__), "")
        return cls(
            name=name,
            kind=kind,
            title=plain(kind.title),
            instructions=plain(inspect.cleandoc(docstring).partition("\n")[0]),
            seats=int(seats),
            min_players=int(min(kind.min_players, seats)),
            lobby=bool(kind.lobby),
            has_bot=has_bot(kind),
            controls=describe(kind.controls),
            sounds=sounds,
            options=declared_options(kind),
        )

    @property
    def needs_phone(self) -> bool:
        """Whether it declares a control that no knob or button can work."""
        return any(control.kind in PHONE_KINDS for control in self.controls)

    def choice(self, votes: int = 0) -> Choice:
        return Choice(self.name, self.title, votes, self.seats)
