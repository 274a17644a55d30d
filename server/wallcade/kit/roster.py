"""A round's players, with plain copies of what the game has set on each."""

from bisect import bisect_left, insort
from collections.abc import Callable
from dataclasses import dataclass, field
from operator import attrgetter

from wallcade.kit.controls import Controls, describe
from wallcade.kit.plain import plain, plain_color, plain_score
from wallcade.kit.player import Player
from wallcade.kit.wall import Cell
from wallcade_shared.protocol import (
    MAX_CARD_CHARS,
    MAX_LISTED_PLAYERS,
    MAX_NOTE_CHARS,
    Card,
    ControlInfo,
    Seated,
)

SWEEP_SLICE = 24  # how many players of a crowd are read in each tick, changed or not


@dataclass(slots=True)
class PlayerCopy:
    """What callers may read of a player, at any time."""

    row: Seated
    note: str = ""
    out: bool = False
    mark: Cell | None = None
    team: int | None = None
    card: Card | None = None
    controls: tuple[ControlInfo, ...] = ()
    offered: Controls = field(default_factory=dict)


class Roster:
    """Owns the players and their copies. Only `Round` changes it, and inside its guard.

    With few players, all are read every time. In a crowd, only those on whom something was set are
    read, along with a rotating slice of the others, since `controls_for` may depend on anything.
    """

    def __init__(self) -> None:
        self.players: dict[int, Player] = {}
        self.copies: dict[int, PlayerCopy] = {}
        self.in_order: list[Player] = []  # sorted by seat
        self.touched: set[int] = set()  # seats whose players are to be read
        self.changed: set[int] = set()  # seats whose copies have changed
        self.complaint = ""  # a warning about the first text that had to be cut
        # Whether the picture may show a name: the game has read one, or lets people type or draw.
        self.names_read = False
        self._swept = 0
        self._last_offer: tuple[Controls, tuple[ControlInfo, ...]] = {}, ()

    def add(self, player: Player) -> None:
        self.players[player.seat] = player
        insort(self.in_order, player, key=attrgetter("seat"))
        self.touched.add(player.seat)

    def remove(self, seat: int) -> Player:
        player = self.players.pop(seat)
        del self.in_order[bisect_left(self.in_order, seat, key=attrgetter("seat"))]
        del self.copies[seat]
        self.changed.add(seat)
        return player

    def take_changed(self) -> set[int]:
        changed, self.changed = self.changed, set()
        return changed

    def due(self, sweep: bool) -> list[Player]:
        """The players to read now."""
        if len(self.players) <= MAX_LISTED_PLAYERS:
            due = list(self.players.values())
        else:
            if sweep:
                start = self._swept if self._swept < len(self.in_order) else 0
                self._swept = start + SWEEP_SLICE
                self.touched.update(player.seat for player in self.in_order[start : self._swept])
            due = [self.players[seat] for seat in sorted(self.touched) if seat in self.players]
        self.touched.clear()
        return due

    def read(
        self,
        player: Player,
        controls_for: Callable[[Player], Controls],
        mark: Cell | None,
        team: int | None,
        card: Card | None,
    ) -> None:
        seat, copy = player.seat, self.copies.get(player.seat)
        self.names_read |= player._name_was_read
        same_color = copy is not None and copy.row.color == tuple(player.color)
        if copy is None or not same_color or copy.row.score != player.score:
            color = copy.row.color if copy and same_color else plain_color(player.color)
            row = Seated(seat, player._name, color, plain_score(player.score), player.bot)
            copy = self.copies[seat] = copy or PlayerCopy(row)
            copy.row = row
            self.changed.add(seat)
        note = player.note or ""
        if type(note) is not str or note != copy.note:
            note = self.fit_text("note", note)
        if (note, player.out, mark, team) != (copy.note, copy.out, copy.mark, copy.team):
            copy.note, copy.out, copy.mark, copy.team = note, player.out, mark, team
            self.changed.add(seat)
        if card is not copy.card and (card := card and self._fit_card(card)) != copy.card:
            copy.card = card
            self.changed.add(seat)
        if (controls := controls_for(player)) != copy.offered:
            self._offer(player, copy, controls)

    def fit_text(self, what: str, words: object) -> str:
        text = plain(words)
        return self._cut(what, text, MAX_NOTE_CHARS, f": {text[:40]!r}…")

    def _fit_card(self, card: Card) -> Card:
        """Cut a card to its limits. The warning is logged, so it never quotes the card."""
        title = self._cut("card's title", card.title, MAX_NOTE_CHARS)
        text = self._cut("card", card.text, MAX_CARD_CHARS)
        return card if (title, text) == (card.title, card.text) else Card(title, text, card.secret)

    def _cut(self, what: str, text: str, most: int, quote: str = ".") -> str:
        if len(text) <= most:
            return text
        self.complaint = self.complaint or (
            f"A {what} may have at most {most} characters, but this has {len(text)}{quote}"
        )
        return text[: most - 1] + "…"

    def _offer(self, player: Player, copy: PlayerCopy, controls: Controls) -> None:
        if controls != self._last_offer[0]:  # most players have the same, and share one copy
            described = describe(controls)
            self._last_offer = dict(controls), described
            self.names_read |= any(control.kind in ("text", "pen") for control in described)
        before = copy.offered
        copy.offered, copy.controls = self._last_offer
        for name in {*before, *controls}:
            if before.get(name) != controls.get(name):
                player._positions[name] = (controls.get(name) or before[name]).rest
        self.changed.add(player.seat)
