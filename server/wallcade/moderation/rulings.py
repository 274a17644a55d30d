"""The rulings that are in force, and the bans and blocked names that follow from them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from math import inf

from msgspec.structs import replace

from wallcade.data.folder import DataFolder
from wallcade.data.rows import OLD, digest
from wallcade.languages.rude_names import skeletons
from wallcade.moderation import ruling_file
from wallcade.moderation.messages import Ruling
from wallcade.moderation.ruling_file import StoredRulings
from wallcade.wall.censor import Censor, name_digest, phone_of
from wallcade.wall.clock import EARLIEST
from wallcade.wall.live_wall import LiveWall
from wallcade.wall.nights import night_of
from wallcade_shared.mistakes import Mistake

MAX_RULINGS = 10_000
UNDATED_NIGHT_S = 12 * 3600  # the length of a ban when the clock is not set
REMOVALS = ("remove", "erase")


class Rulings:
    """The rulings in force. Each change is stored, and gives the wall a new `Censor`."""

    def __init__(self, wall: LiveWall) -> None:
        self._wall = wall
        self._now = wall.clock.time
        stored, needs_saving = ruling_file.load(wall.data, self._now())
        self._ids = count(max((ruling.id for ruling in stored.rulings), default=0) + 1)
        self._apply(stored)
        if needs_saving:
            self.save(stored.rulings)

    def add(self, ruling: Ruling) -> Ruling:
        """Put a ruling in force, and return it with its id. Raises Mistake."""
        if len(self.standing) >= MAX_RULINGS and ruling.do != "erase":
            raise Mistake(f"{MAX_RULINGS:,} actions are in force, which is the limit. Undo some.")
        ruling = replace(ruling, id=next(self._ids))
        self.save((*self.standing, ruling))
        return ruling

    def get(self, number: int) -> Ruling | None:
        return next((ruling for ruling in self.standing if ruling.id == number), None)

    def save(self, rulings: Iterable[Ruling]) -> None:
        """Replace the rulings that are in force."""
        stored = StoredRulings(self.revision + 1, tuple(rulings))
        ruling_file.save(self._wall.data, stored)
        self._apply(stored)

    def end_of_night(self) -> float:
        now = self._now()
        return night_of(self._wall.clock.now())[1] if now > EARLIEST else now + UNDATED_NIGHT_S

    def tonights(self) -> list[Ruling]:
        self._date_rulings()
        return [ruling for ruling in self._recent if ruling.until > self._now()]

    def is_banned(self, phone: str) -> bool:
        self._date_rulings()
        return self._banned_until.get(phone, -inf) > self._now()

    def key_for(self, phone: str) -> str:
        """Return a phone's key. After a ban it gets a new one, so that its new scores are shown."""
        self._date_rulings()
        keys = (f"{phone}.{n}" if n else phone for n in count())
        return next(key for key in keys if self._removed_until.get(key, inf) > self._now())

    def is_name_blocked(self, phone: str, name: str) -> bool:
        """Whether this resembles a removed name. Others who already had the name may keep it."""
        return any(
            phone not in (ruling.namesakes or ())
            for fingerprint in fingerprints([name])
            for ruling in self._by_fingerprint.get(fingerprint, ())
        )

    def _date_rulings(self) -> None:
        """Move bans from before the clock was set to tonight, or setting it would end them."""
        if self._undated and (now := self._now()) > EARLIEST:
            dated = {old: replace(old, at=now, until=self.end_of_night()) for old in self._undated}
            self.save(dated.get(ruling, ruling) for ruling in self.standing)

    def _apply(self, stored: StoredRulings) -> None:
        self.revision: int = stored.revision
        self.standing: tuple[Ruling, ...] = stored.rulings
        rulings = stored.rulings
        removals = sorted((each.until, each.visitor) for each in rulings if each.do in REMOVALS)
        self._removed_until = {key: until for until, key in removals}
        # The latest ban wins.
        self._banned_until = {phone_of(key): until for until, key in removals}
        self._recent = [ruling for ruling in rulings if ruling.until > self._now()]
        self._undated = [ruling for ruling in rulings if ruling.at < min(ruling.until, EARLIEST)]
        self._by_fingerprint: defaultdict[str, list[Ruling]] = defaultdict(list)
        for ruling in rulings:
            for fingerprint in fingerprints_of(ruling) if ruling.do != "erase" else ():
                self._by_fingerprint[fingerprint].append(ruling)
        self._wall.set_censor(censor_for(rulings))


def fingerprints(names: Iterable[str]) -> set[str]:
    """Return digests of these names.

    Two names share a digest if one is a respelling of the other.
    """
    return {digest(f"skeleton\n{skeleton}") for name in names for skeleton in skeletons(name)}


def fingerprints_of(ruling: Ruling) -> set[str]:
    return fingerprints(ruling.names).union(ruling.erased_names)


def stored_censor(data: DataFolder) -> Censor:
    """Build the censor from the data folder, for a command that runs without a wall."""
    return censor_for(ruling_file.load(data, now=0).stored.rulings)


def _owners_of_names(ruling: Ruling) -> tuple[str, ...]:
    """Old replays have no keys, so an old visitor's names are also listed under `OLD`."""
    phone = phone_of(ruling.visitor)
    return (phone, OLD) if ruling.visitor.startswith(OLD) else (phone,)


def censor_for(rulings: Sequence[Ruling]) -> Censor:
    return Censor(
        removed=frozenset(each.visitor for each in rulings if each.do in REMOVALS),
        renamed=frozenset(each.visitor for each in rulings if each.do == "unname"),
        reset_names=frozenset(
            (whose, name)
            for each in rulings
            for name in (*map(name_digest, each.names), *each.erased_names)
            for whose in _owners_of_names(each)
        ),
        hidden_scores=frozenset((each.visitor, each.score.id) for each in rulings if each.score),
        hidden_rounds=frozenset((each.visitor, each.score.round) for each in rulings if each.score),
        hides_all_names=any(each.do == "hide_names" for each in rulings),
    )
