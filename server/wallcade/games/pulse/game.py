"""A round of Pulse: joins the rules to the players, their links, the clock and the speaker."""

from math import ceil

from wallcade import Button, Canvas, Game, Moves, Player
from wallcade.games.cards import PULSE
from wallcade.games.pulse.bot import LOOK_S, Bot
from wallcade.games.pulse.drawing import Painter
from wallcade.games.pulse.rules import COMEBACK_HITS, Contestant, Judge, Result, Verdict, compose

MISSES_PER_S = 6000  # a large crowd's misses are judged over several ticks, so that none is late
ON_THE_BEAT_S = 0.025
FIRST_FINAL_VERSE = 2  # from this verse on, the round ends when a verse leaves nobody in


class Pulse(Game):
    """Watch the wall, and press as each ring meets the mark. The best timing wins."""

    title = "Pulse"
    title_card = PULSE
    controls = {"beat": Button("Beat")}
    min_players = 2
    max_players = 10_000
    min_size = (12, 12)
    reaction_s = LOOK_S

    def setup(self) -> None:
        self.judge = Judge(compose(self.random))
        self.stats = {"hits": 0, "faults": 0, "comebacks": 0}
        self._painter = Painter(self.judge, self.width, self.height)
        self._seated: dict[int, Player] = {}
        self._bots: dict[int, Bot] = {}
        self._beats_sounded = 0

    def on_join(self, player: Player) -> None:
        self._seated[player.seat] = player
        self.judge.join(player.seat, self.time)
        if player.bot:
            self._bots[player.seat] = Bot(self.judge, self.random, self.time)
        player.note = "Watch the wall, not your phone"
        self.mark(player, *self._painter.place(player.seat))

    def on_leave(self, player: Player) -> None:
        del self._seated[player.seat]
        self.judge.leave(player.seat)

    def update(self, dt: float) -> None:
        arrived = self.time - dt / 2  # on average, between the last tick and this
        for player, (_, down) in self.inputs():
            if down and (
                verdict := self.judge.press(player.seat, arrived, self.link_delay(player))
            ):
                self._apply_verdict(verdict)
        for verdict in self.judge.misses(self.time, ceil(MISSES_PER_S * dt)):
            self._apply_verdict(verdict)
        self._sound_beats()
        if self._song_is_over():
            best = max((player.score for player in self.players), default=0)
            winners = [player for player in self.players if player.score == best > 0]
            self.finish(winners[0] if len(winners) == 1 else winners)

    def draw(self, canvas: Canvas) -> None:
        self._painter.draw(
            canvas, self.players if self._painter.shows_each_player else (), self.time
        )

    def bot(self, player: Player) -> Moves:
        return {"beat": self._bots[player.seat].presses(self.time)}

    def _apply_verdict(self, verdict: Verdict) -> None:
        player, contestant = self._seated[verdict.seat], self.judge.contestants[verdict.seat]
        player.score += verdict.points
        player.note = _note(verdict, contestant)
        self._painter.show(verdict, player)
        self.stats["faults" if verdict.result in (Result.MISSED, Result.MISTIMED) else "hits"] += 1
        if player.out == bool(contestant.lives):
            player.out = not contestant.lives
            self.stats["comebacks"] += not player.out
            if self._painter.shows_each_player:
                self.play("die" if player.out else "eat")
                if player.out:
                    self._painter.fall(player)

    def _sound_beats(self) -> None:
        beats, passed = self.judge.beats, self.judge.upcoming(self.time)
        if passed > self._beats_sounded:
            self._beats_sounded = passed
            ends_verse = passed == len(beats) or beats[passed].verse != beats[passed - 1].verse
            self.play("clear" if ends_verse else "bounce")

    def _song_is_over(self) -> bool:
        judge = self.judge
        if not judge.closed or not judge.settled:
            return False
        if judge.closed == len(judge.beats):
            return True
        last, following = judge.beats[judge.closed - 1 : judge.closed + 1]
        return not judge.standing and FIRST_FINAL_VERSE <= last.verse < following.verse


def _note(verdict: Verdict, contestant: Contestant) -> str:
    if not contestant.lives:
        return f"You are out. Hits in a row to come back: {COMEBACK_HITS - contestant.streak}"
    hearts, early = "♥" * contestant.lives, verdict.error_s < 0
    match verdict.result:
        case Result.REVIVED:
            return f"You are back in! {hearts}"
        case Result.MISSED:
            return f"Missed · {hearts}"
        case Result.MISTIMED:
            return f"Too early · {hearts}" if early else f"Too late · {hearts}"
    if abs(verdict.error_s) <= ON_THE_BEAT_S:
        return f"On the beat! {hearts}"
    ms = round(abs(verdict.error_s) * 100) * 10
    return f"Early by {ms} ms · {hearts}" if early else f"Late by {ms} ms · {hearts}"
