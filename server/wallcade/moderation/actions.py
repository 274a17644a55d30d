"""Turns what the owner asks for into rulings, and undoes them."""

import asyncio
import sys
from contextlib import suppress
from functools import cache

from msgspec.structs import replace

from wallcade.languages.typed_text import tidy
from wallcade.moderation.directory import Directory
from wallcade.moderation.enforcer import Enforcer
from wallcade.moderation.erasure import Eraser
from wallcade.moderation.messages import Action, Delete, Erase, Remove, Ruling, Unname
from wallcade.moderation.rulings import Rulings, fingerprints, fingerprints_of
from wallcade.wall.censor import EVERYONE, phone_of
from wallcade.wall.live_wall import LiveWall
from wallcade_shared.mistakes import Mistake


class Actions:
    def __init__(self, wall: LiveWall, rulings: Rulings, directory: Directory) -> None:
        self._wall = wall
        self._rulings = rulings
        self._directory = directory
        self._enforcer = Enforcer(wall, rulings)
        self.eraser = Eraser(wall, rulings, self._enforcer)

    async def act(self, action: Action) -> Ruling:
        """Carry out an action, or raise Mistake. Repeating one that is in force changes nothing."""
        wanted = await self._ruling_for(action)
        ruling = next((each for each in self._rulings.standing if _covers(each, wanted)), None)
        if ruling is None:
            ruling = self._rulings.add(wanted)
            self._enforcer.apply(ruling)
        if ruling.do == "erase":
            await asyncio.shield(self.eraser.finish_all())  # continues if the request is cancelled
            return replace(ruling, given_name="", names=())
        await self.note_namesakes()
        return self._rulings.get(ruling.id) or ruling

    async def undo(self, number: int) -> None:
        undone = self._rulings.get(number)
        if undone is None:
            reason = "no such action is in force. It may have been undone already."
            raise Mistake(reason, code="not_found")
        if undone.do == "erase":
            raise Mistake("an erasure cannot be undone.", code="not_now")
        self._rulings.save(ruling for ruling in self._rulings.standing if ruling is not undone)
        self._enforcer.lift(undone)

    async def note_namesakes(self) -> None:
        """Add to each new ruling the other visitors who had its names, who may keep them.

        The search is slow, so it runs after the ruling has taken effect.
        """
        new = [
            ruling
            for ruling in self._rulings.standing
            if ruling.names and ruling.namesakes is None and ruling.do != "erase"
        ]
        if not new:
            return
        with suppress(Mistake):  # if the database cannot be read, this is retried later
            found = await asyncio.to_thread(_namesakes, new, await self._directory.chosen_names())
            self._rulings.save(
                replace(ruling, namesakes=found.get(ruling.id, ruling.namesakes))
                for ruling in self._rulings.standing
            )

    async def _ruling_for(self, action: Action) -> Ruling:
        now, morning = self._wall.clock.time(), self._rulings.end_of_night()
        match action:
            case Unname(visitor="", name=name) if name.strip():
                return Ruling(0, "unname", now, morning, EVERYONE, "", (tidy(name),))
            case Unname(visitor=key, name="") if key:
                who = await self._directory.look_up(key)
                return Ruling(0, "unname", now, morning, key, who.given_name, tuple(who.names))
            case Remove(visitor=key):
                who = await self._directory.look_up(key)
                here = self._wall.visitors.by_phone.get(phone_of(key))
                # A station is never banned, since many people share it.
                until = now if here and here.station is not None else morning
                return Ruling(0, "remove", now, until, key, who.given_name, tuple(who.names))
            case Erase(visitor=key):
                who = await self._directory.look_up(key)
                return Ruling(0, "erase", now, now, key, who.given_name, tuple(who.names))
            case Delete(visitor=key, score=wanted):
                done = (ruling.score for ruling in self._rulings.standing if ruling.visitor == key)
                scores = [*await self._directory.scores_of(key), *done]
                if not (score := next((s for s in scores if s and s.id == wanted), None)):
                    raise Mistake(
                        "this visitor has no such score. Look up their scores again.",
                        code="not_found",
                    )
                return Ruling(0, "delete", now, now, key, "", (), score)
        raise Mistake("give either `visitor` or `name`.", field="name")


def _covers(standing: Ruling, new: Ruling) -> bool:
    same = (standing.do, standing.visitor, standing.score) == (new.do, new.visitor, new.score)
    names = {name.casefold() for name in standing.names}
    return same and (new.do != "unname" or all(name.casefold() in names for name in new.names))


def _namesakes(rulings: list[Ruling], names: list[tuple[str, str]]) -> dict[int, tuple[str, ...]]:
    """Return, by each ruling's id, the other phones that have had a name like one of its own."""
    wanted = {fingerprint for ruling in rulings for fingerprint in fingerprints_of(ruling)}
    shared_by = cache(lambda name: tuple(fingerprints([name]) & wanted))
    phones: dict[str, set[str]] = {}
    for key, name in names:
        for fingerprint in shared_by(name):
            # Every ruling on a common name lists the same phones, so they share one copy of each.
            phones.setdefault(fingerprint, set()).add(sys.intern(phone_of(key)))
    found = {}
    for ruling in rulings:
        alike = {phone for each in fingerprints_of(ruling) for phone in phones.get(each, ())}
        found[ruling.id] = tuple(sorted(alike - {phone_of(ruling.visitor)}))
    return found
