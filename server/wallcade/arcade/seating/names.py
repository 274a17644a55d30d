"""Visitors' names, and the owner's rules for them."""

from msgspec import Struct
from msgspec.structs import replace

from wallcade.kit.controls import BadInput
from wallcade.languages.rude_names import is_rude
from wallcade.settings.model import OperatorSettings


class Names(Struct, frozen=True, array_like=True):
    """One visitor's names."""

    given: str
    chosen: str | None = None

    def shown(self, may_choose: bool) -> str:
        return (may_choose and self.chosen) or self.given


class NameRules:
    """Owns the words that the owner has banned, and whether visitors may choose names at all."""

    def __init__(self, settings: OperatorSettings) -> None:
        self.allowed, self.banned_words = settings.names, settings.banned_words

    def follow(self, settings: OperatorSettings) -> bool:
        """Take up these settings, and say whether the rules have changed."""
        before = self.allowed, self.banned_words
        self.allowed, self.banned_words = settings.names, settings.banned_words
        return before != (self.allowed, self.banned_words)

    def shown(self, names: Names) -> str:
        return names.shown(self.allowed)

    def choose(self, names: Names, name: str) -> Names:
        """Apply a visitor's choice, or raise BadInput. An empty name restores the given one."""
        if not self.allowed:
            raise BadInput("names are turned off on this wall")
        if is_rude(name, self.banned_words):
            raise BadInput("please choose another name")
        return replace(names, chosen=name or None)

    def vet(self, names: Names) -> Names:
        """Return the names, without the chosen one if it contains a banned word."""
        if names.chosen and is_rude(names.chosen, self.banned_words):
            return replace(names, chosen=None)
        return names
