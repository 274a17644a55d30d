"""Carries out the owner's actions against visitors, names and scores, and undoes them."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import count
from math import inf

from msgspec.structs import replace

from wallcade.arcade import events
from wallcade.arcade.seating.names import Names
from wallcade.data.folder import DataFolder
from wallcade.data.rows import OLD
from wallcade.moderation.messages import Action, Delete, Remove, Ruling, Unname
from wallcade.transport.messages import tidy_name
from wallcade.wall.censor import EVERYONE, Censor, phone_of, searchable
from wallcade.wall.clock import EARLIEST
from wallcade.wall.live_wall import LiveWall
from wallcade.wall.nights import night_of
from wallcade.wall.records import FoundVisitor, StoredScore
from wallcade.wall.visitors import KnownVisitor
from wallcade_shared.mistakes import Mistake

FILE_NAME = "moderation.json"
MAX_RULINGS = 10_000
UNDATED_NIGHT_S = 12 * 3600  # with no clock, nobody knows when the morning is


class Rulings:
    """Owns the rulings that stand, and `moderation.json`. The wall's `Censor` applies them."""

    def __init__(self, wall: LiveWall) -> None:
        self._wall = wall
        self._queue = wall.queue
        self._visitors = wall.visitors
        self._now = wall.clock.time
        self._dawn: Callable[[], float] = lambda: night_of(wall.clock.now())[1]
        self._taken: dict[int, dict[int, str]] = {}  # names, by ruling and visitor, for an undo
        self._set(read_rulings(wall.data))
        self._ids = count(max((ruling.id for ruling in self.rulings), default=0) + 1)

    async def act(self, action: Action) -> Ruling:
        """Raises Mistake. An action that stands already changes nothing."""
        ruling = await self._judge(action)
        for standing in self.rulings:
            if _covers(standing, ruling):
                return standing
        if len(self.rulings) >= MAX_RULINGS:
            raise Mistake(f"{MAX_RULINGS:,} actions stand already. Undo some.")
        ruling = replace(ruling, id=next(self._ids))
        self._save((*self.rulings, ruling))
        for visitor in self._affected(ruling):
            if visitor.names.chosen:
                self._taken.setdefault(ruling.id, {})[visitor.number] = visitor.names.chosen
            self._rename(visitor, None, removed=ruling.do == "remove")
            self.greet(visitor)
        return ruling

    async def undo(self, number: int) -> None:
        undone = next((ruling for ruling in self.rulings if ruling.id == number), None)
        if undone is None:
            raise Mistake(
                "no such action stands. It may have been undone already.", code="not_found"
            )
        self._save(tuple(ruling for ruling in self.rulings if ruling is not undone))
        for taken_from, name in self._taken.pop(number, {}).items():
            visitor = self._visitors.by_number.get(taken_from)
            if visitor and not visitor.names.chosen and self._may_be_called(visitor, name):
                self._rename(visitor, name)
        for visitor in self._affected(undone):
            self.greet(visitor)

    async def find(self, part: str) -> list[FoundVisitor]:
        """All who have or had a name with this in it, the last seen first."""
        found = [
            visitor
            for visitor in _merged(await self._stored(), self._present()).values()
            if any(searchable(part) in searchable(n) for n in (visitor.given_name, *visitor.names))
        ]
        return sorted(found, key=lambda visitor: -visitor.last_seen)

    async def scores_of(self, key: str) -> list[StoredScore]:
        return [score for each in self._wall.records for score in await each.scores_of(key)]

    async def _stored(self, only: str | None = None) -> dict[str, FoundVisitor]:
        found: dict[str, FoundVisitor] = {}
        for records in self._wall.records:
            found |= await records.visitors(only)
        return found

    def greet(self, visitor: KnownVisitor) -> bool:
        """Give a visitor tonight's key, and tell them if they are kept out. True if they are."""
        self._date_rulings()
        now, removed = self._now(), self._removed_until
        keys = (f"{visitor.phone}.{n}" if n else visitor.phone for n in count())
        key = next(key for key in keys if key not in removed or removed[key] > now)
        if not self._visitors.is_lined_up(visitor.number):  # or a last score would escape
            visitor.key = key
        kept_out = self._kept_out_until.get(visitor.phone, -inf) > now
        self._visitors.add_to_you(visitor.number, kept_out=kept_out)
        return kept_out

    def check(self, event: events.VisitorEvent) -> None:
        """Raise Mistake if a ruling forbids it."""
        if not self.rulings or not isinstance(event, events.Join | events.Vote | events.Rename):
            return
        visitor = self._visitors.by_number[event.visitor]
        if self.greet(visitor):
            raise Mistake("the operator has removed you for tonight")
        if isinstance(event, events.Rename) and not self._may_be_called(visitor, event.name):
            raise Mistake("the operator has removed this name, or your last")

    def vet(self, renamed: Mapping[int, Names]) -> None:
        """A name may have been on its way to the arcade when it was reset."""
        for number, names in renamed.items():
            visitor = self._visitors.by_number.get(number)
            if visitor and names.chosen and self._wall.censor.is_reset(visitor.key, names.chosen):
                self._rename(visitor, None)

    async def _judge(self, action: Action) -> Ruling:
        now = self._now()
        dawn = self._dawn() if now > EARLIEST else now + UNDATED_NIGHT_S
        match action:
            case Unname(visitor="", name=name) if name.strip():
                return Ruling(0, "unname", now, dawn, EVERYONE, "", (tidy_name(name),))
            case Unname(visitor=key, name="") if key:
                who = await self._look_up(key)
                return Ruling(0, "unname", now, dawn, key, who.given_name, tuple(who.names))
            case Remove(visitor=key):
                who, here = await self._look_up(key), self._visitors.by_phone.get(phone_of(key))
                until = now if here and here.station is not None else dawn  # many share its knobs
                return Ruling(0, "remove", now, until, key, who.given_name, tuple(who.names))
            case Delete(visitor=key, score=wanted):
                done = (ruling.score for ruling in self.rulings if ruling.visitor == key)
                scores = [*await self.scores_of(key), *done]
                if not (score := next((s for s in scores if s and s.id == wanted), None)):
                    raise Mistake("this visitor has no such score.", code="not_found")
                return Ruling(0, "delete", now, now, key, "", (), score)
        raise Mistake("give either `visitor` or `name`.", field="name")

    async def _look_up(self, key: str) -> FoundVisitor:
        stored: dict[str, FoundVisitor] = {}
        with suppress(Mistake):  # one who is here can be removed, whatever the disk does
            stored = await self._stored(key)
        if who := _merged(stored, self._present(key)).get(key):
            return who
        raise Mistake("there is no such visitor.", code="not_found")

    def _present(self, key: str | None = None) -> list[FoundVisitor]:
        """Those whom the server still knows, though they may never have joined."""
        now, visitors = self._now(), self._visitors
        return [
            FoundVisitor(
                v.key,
                v.names.given,
                [v.names.chosen] if v.names.chosen else [],
                scores=0,
                last_seen=now - visitors.gone_s(v),
                here=v.number in visitors.connections,
                removed=v.key in self._removed_until,
            )
            for v in visitors.by_number.values()
            if key in (None, v.key)
        ]

    def _affected(self, ruling: Ruling) -> list[KnownVisitor]:
        if ruling.visitor == EVERYONE:
            names = {name.casefold() for name in ruling.names}
            everyone = self._visitors.by_number.values()
            return [v for v in everyone if v.names.chosen and v.names.chosen.casefold() in names]
        visitor = self._visitors.by_phone.get(phone_of(ruling.visitor))
        return [visitor] if visitor and ruling.do != "delete" else []

    def _may_be_called(self, visitor: KnownVisitor, name: str) -> bool:
        """One whose name was reset gets no other that night, and never that one."""
        is_barred = any(
            phone_of(ruling.visitor) == visitor.phone
            or visitor.number in self._taken.get(ruling.id, ())
            for ruling in self._tonights
            if ruling.until > self._now()
        )
        return not name or not (is_barred or self._wall.censor.is_reset(visitor.key, name))

    def _rename(self, visitor: KnownVisitor, name: str | None, removed: bool = False) -> None:
        visitor.names = replace(visitor.names, chosen=name)
        self._queue.post(events.Moderate(visitor.number, name, removed))
        if removed:
            self._queue.post(events.Eject(visitor.number))

    def _date_rulings(self) -> None:
        """Those made before the clock was set would lapse as it is. They count as tonight's."""
        if self._undated and (now := self._now()) > EARLIEST:
            dated = {old: replace(old, at=now, until=self._dawn()) for old in self._undated}
            self._save(tuple(dated.get(ruling, ruling) for ruling in self.rulings))

    def _set(self, rulings: tuple[Ruling, ...]) -> None:
        self.rulings = rulings
        removals = sorted((each.until, each.visitor) for each in rulings if each.do == "remove")
        self._removed_until = {key: until for until, key in removals}
        self._kept_out_until = {phone_of(key): until for until, key in removals}  # the latest
        self._tonights = [ruling for ruling in rulings if ruling.until > self._now()]
        self._undated = [ruling for ruling in rulings if ruling.at < min(ruling.until, EARLIEST)]
        self._wall.set_censor(censor_for(rulings))

    def _save(self, rulings: tuple[Ruling, ...]) -> None:
        self._wall.data.save_json(FILE_NAME, rulings, "who was removed")
        self._set(rulings)


def read_rulings(data: DataFolder) -> tuple[Ruling, ...]:
    outcome = "Names and scores that were removed are back."
    return data.read_json(FILE_NAME, tuple[Ruling, ...], outcome) or ()


def censor_for(rulings: Sequence[Ruling]) -> Censor:
    return Censor(
        removed=frozenset(each.visitor for each in rulings if each.do == "remove"),
        renamed=frozenset(each.visitor for each in rulings if each.do == "unname"),
        reset_names=frozenset(
            (whose, name.casefold())
            for each in rulings
            for name in each.names
            for whose in (phone_of(each.visitor), *[OLD] * each.visitor.startswith(OLD))
        ),
        hidden_scores=frozenset((each.visitor, each.score.id) for each in rulings if each.score),
        hidden_rounds=frozenset((each.visitor, each.score.round) for each in rulings if each.score),
    )


def _covers(standing: Ruling, new: Ruling) -> bool:
    same = (standing.do, standing.visitor, standing.score) == (new.do, new.visitor, new.score)
    names = {name.casefold() for name in standing.names}
    return same and (new.do != "unname" or all(name.casefold() in names for name in new.names))


def _merged(
    stored: dict[str, FoundVisitor], present: list[FoundVisitor]
) -> dict[str, FoundVisitor]:
    for visitor in present:
        if before := stored.get(visitor.visitor):
            visitor.names = list(dict.fromkeys([*before.names, *visitor.names]))
            visitor.scores = before.scores
        stored[visitor.visitor] = visitor
    return stored
