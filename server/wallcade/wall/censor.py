"""Says which names and scores may be shown. Whatever reads stored ones passes them through it."""

import unicodedata
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from wallcade.data.rows import OLD, Entry, digest
from wallcade.languages.rude_names import is_rude
from wallcade.settings.model import OperatorSettings

EVERYONE = ""  # in place of a visitor's key

_is_rude = lru_cache(20_000)(is_rude)


class Censor(Struct, frozen=True):
    """It is immutable, so any thread or process may use it. It knows visitors by their keys."""

    removed: frozenset[str] = frozenset()
    renamed: frozenset[str] = frozenset()  # those who have had a name reset
    reset_names: frozenset[tuple[str, str]] = frozenset()  # a phone, and a `name_digest`
    hidden_scores: frozenset[tuple[str, str]] = frozenset()  # a visitor, and a score's id
    hidden_rounds: frozenset[tuple[str, str]] = frozenset()  # a visitor, and a round's id
    banned_words: tuple[str, ...] = ()
    names: bool = True  # whether chosen names are shown at all
    hides_all_names: bool = False  # the rulings were lost, so any name may have been removed

    def under(self, settings: OperatorSettings) -> "Censor":
        """The same rulings, with the owner's rules for names."""
        return replace(self, banned_words=settings.banned_words, names=settings.names)

    def is_removed(self, visitor: str) -> bool:
        return visitor in self.removed

    def touches(self, visitor: str) -> bool:
        """Whether this visitor has been removed, or had their name reset."""
        return visitor in self.removed or visitor in self.renamed

    def is_reset(self, visitor: str, name: str) -> bool:
        """Whether this name has been taken from this visitor's phone, or from everyone."""
        if self.hides_all_names or not self.reset_names:
            return self.hides_all_names
        known_as = name_digest(name)
        return any((whose, known_as) in self.reset_names for whose in (EVERYONE, phone_of(visitor)))

    def is_reset_in_old_replays(self, name: str) -> bool:
        """For an old replay, which knows people only by the name on show."""
        return (OLD, name_digest(name)) in self.reset_names or self.is_reset(EVERYONE, name)

    def is_out_of(self, visitor: str, round_id: str) -> bool:
        """Whether this visitor's part in a round is not to be shown."""
        return self.is_removed(visitor) or (visitor, round_id) in self.hidden_rounds

    def allowed(self, visitor: str, chosen: str | None) -> str | None:
        """A chosen name, unless it has been reset or has a banned word."""
        if not chosen or self.is_reset(visitor, chosen) or _is_rude(chosen, self.banned_words):
            return None
        return chosen

    def name(self, visitor: str, given: str, chosen: str | None) -> str:
        return (self.names and self.allowed(visitor, chosen)) or given

    def vet(self, entry: Entry) -> Entry | None:
        """A score as it may be shown, or None if it may not."""
        key = entry.key
        if key in self.removed or (self.hidden_scores and (key, entry.id) in self.hidden_scores):
            return None
        if self.allowed(key, entry.chosen_name) == entry.chosen_name:
            return entry
        return entry._replace(chosen_name=None, visitor=key)


def name_digest(name: str) -> str:
    """What a reset name is known by, so that it stays reset after it has been erased."""
    return digest(name.casefold())


def phone_of(visitor: str) -> str:
    """A phone that was removed comes back on a later night as KEY.1, then KEY.2, and so on."""
    return visitor.partition(".")[0]


def searchable(name: str) -> str:
    """In one case and with no accents, so that "ZOE" finds "Zoë"."""
    if name.isascii():
        return name.lower().strip()
    letters = unicodedata.normalize("NFKD", name).casefold()
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).strip()
