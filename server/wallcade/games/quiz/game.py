"""A round of Quiz: asks the questions on the phones, marks the answers, and keeps the pace."""

from enum import Enum, auto
from heapq import nlargest
from itertools import islice
from math import ceil
from typing import NamedTuple

from wallcade import (
    Action,
    Answers,
    Canvas,
    Choice,
    Controls,
    Game,
    Moves,
    Number,
    Player,
    Saved,
    Switch,
    Table,
    Text,
)
from wallcade.games.cards import QUIZ
from wallcade.games.quiz import drawing, marking
from wallcade.games.quiz.questions import (
    MAX_S,
    MAX_TYPED_CHARS,
    MIN_S,
    OPTIONAL_COLUMNS,
    Deck,
    check_row,
    parse,
)

# Phones are updated a few at a time, a little more slowly than the arcade can send updates. The
# moment at which a question leaves for each phone is then known, and that player's time counts from
# it.
TOLD_PER_S = 1200
SLOWEST_TRIP_S = 1.0  # a question stays open this long after the clock ends, for answers in transit
SOLUTION_S, LEADERS_S = 5.0, 3.5
DOUBLE_TAP_S = 0.7
MAX_ANNOUNCED_CHARS = 200  # the most that `Game.announce` accepts
HOST_PATIENCE_S = 600.0  # after this long, the quiz continues without the host
HOSTED_HOLD_S = 1800.0  # how long a locked phone keeps its seat and score, as in an interval
BOT_SKILL, BOT_THINKS_S = 0.6, (1.5, 6.0)


class Stage(Enum):
    WELCOME = auto()
    QUESTION = auto()
    SOLUTION = auto()
    LEADERS = auto()


class Answer(NamedTuple):
    text: str
    points: int  # 0 if the answer is wrong


class Quiz(Game):
    """Answer the questions on your phone. The sooner you are right, the more you score."""

    title = "Quiz"
    title_card = QUIZ
    controls = {"typed": Text("Your answer", max_length=MAX_TYPED_CHARS)}
    max_players = 10_000
    min_size = (12, 12)
    reaction_s = 0.5
    saved = Saved()

    questions = Table(
        "Questions",
        columns=["question"],
        optional=OPTIONAL_COLUMNS,
        file="questions.csv",
        check=check_row,
    )
    length = Number("Questions in a round", 5, low=1, high=100)
    seconds = Number("Seconds to answer, unless the row has a time", 15, low=MIN_S, high=MAX_S)
    in_order = Switch("Ask in the table’s order", False)
    hosted = Switch("Wait for the host to press Next", False)
    next = Action("Next")

    def setup(self) -> None:
        self.stage, self.number = Stage.WELCOME, 0
        self.stats = {"answers": 0, "right": 0}
        shuffler = None if self.in_order else self.random
        self._deck = Deck(self.questions, self.saved.get("asked", []), shuffler)
        self._in_table = marking.right_answers([parse(row) for row in self.questions])
        self._count = min(self.length, len(self._deck))
        self._began = 0.0  # when this stage began
        self._next_was_pressed = False  # the host has pressed Next in this stage
        self._people = 0
        self._to_update: dict[Player, None] = {}  # phones to update, the longest waiting first
        self._offered: dict[Player, Controls] = {}
        self._asked_at: dict[Player, float] = {}
        self._answers: dict[Player, Answer] = {}
        self._leaders: list[Player] = []
        if self.hosted:
            self.hold_seats(HOSTED_HOLD_S)

    def controls_for(self, player: Player) -> Controls:
        return self._offered.get(player, {})

    def on_join(self, player: Player) -> None:
        self._people += not player.bot
        self._to_update[player] = None

    def on_leave(self, player: Player) -> None:
        self._people -= not player.bot
        for by_player in self._to_update, self._offered, self._asked_at, self._answers:
            by_player.pop(player, None)
        if player in self._leaders:
            self._leaders.remove(player)

    def update(self, dt: float) -> None:
        if self.stage is Stage.QUESTION:
            for player, (_, value) in self.inputs():
                self._mark(player, value)
        # A press just after a stage has begun was meant for the one before it.
        is_settled = self.stage is Stage.WELCOME or self.time - self._began >= DOUBLE_TAP_S
        self._next_was_pressed |= self.next and is_settled
        if self._is_stage_over():
            self._next_stage()
        for player in list(islice(self._to_update, ceil(TOLD_PER_S * dt))):
            del self._to_update[player]
            self._update_phone(player)
        self.announce(_shortened(self._public_words()))

    def draw(self, canvas: Canvas) -> None:
        small, seconds = drawing.blank(self.width, self.height), self.time - self._began
        words = self._public_words()
        match self.stage:
            case Stage.WELCOME:
                drawing.draw_welcome(small, self.time)
            case Stage.QUESTION:
                left_s = min(max(self._closes - self.time, 0), self._limit_s)
                answered = len(self._answers) / max(len(self.players), 1)
                drawing.draw_clock(small, left_s, answered, words, seconds)
            case Stage.SOLUTION:
                drawing.draw_split(small, self.question, self.votes, words, seconds)
            case Stage.LEADERS:
                drawing.draw_leaders(small, self._leaders, seconds)
        drawing.draw_progress(small, self.number, self._count)
        drawing.enlarge(small, canvas)

    def bot(self, player: Player) -> Moves:
        if player not in self._offered or player in self._answers:
            return {}
        if self.time - self._asked_at[player] < self.random.uniform(*BOT_THINKS_S):
            return {}
        question, knows = self.question, self.random.random() < BOT_SKILL
        if question.is_typed:
            return {"typed": question.answers[0] if knows else "pass"}
        guess = min(question.right) if knows else self.random.randrange(len(question.answers))
        return dict.fromkeys(self._controls, guess)

    def _public_words(self) -> str:
        """For the wall and a TV: the question once every phone has it, and then its answer."""
        if not self._people:  # a demo would give away tonight's questions
            return ""
        if self.stage is Stage.QUESTION and self.time >= self._closes - self._limit_s:
            return self.question.text
        if self.stage is Stage.SOLUTION:
            question = self.question
            return " / ".join(question.answers[at] for at in sorted(question.right or {0}))
        return ""

    def _is_stage_over(self) -> bool:
        if self.stage is Stage.QUESTION:
            all_in = len(self._answers) >= len(self.players) > 0
            return all_in or self._next_was_pressed or self.time >= self._closes + SLOWEST_TRIP_S
        # Some players have not got their points yet.
        if self.stage is Stage.SOLUTION and self._to_update:
            return False
        if self.hosted and self._people:
            return self._next_was_pressed or self.time - self._began >= HOST_PATIENCE_S
        lasts_s = {Stage.WELCOME: 0, Stage.SOLUTION: SOLUTION_S, Stage.LEADERS: LEADERS_S}
        return self._next_was_pressed or self.time - self._began >= lasts_s[self.stage]

    def _next_stage(self) -> None:
        self._began, self._next_was_pressed = self.time, False
        if self.stage is Stage.QUESTION:
            self._show_solution()
        elif self.number == self._count:
            best = max((player.score for player in self.players), default=0)
            winners = [player for player in self.players if player.score == best > 0]
            self.finish(winners[0] if len(winners) == 1 else winners)
        elif self.stage is Stage.SOLUTION and self._find_leaders():
            self.stage = Stage.LEADERS
        else:
            self._ask()

    def _ask(self) -> None:
        self.stage, self.number = Stage.QUESTION, self.number + 1
        self.question = question = parse(self._deck.deal()).shuffled(self.random)
        self.saved["asked"] = self._deck.asked
        self._accepted = Answers(question.right_answers)
        self.votes = [0] * (2 if question.is_typed else len(question.answers))
        self._limit_s = question.seconds or self.seconds
        self._closes = self.time + len(self.players) / TOLD_PER_S + self._limit_s
        self._asked_at, self._answers = {}, {}
        # Each choice has a name of its own, since a control stays where it was put.
        self._controls: Controls = self.controls
        if not question.is_typed:
            self._controls = {f"answer{self.number}": Choice("Your answer", question.options)}
        # In a crowd, it is not always the same phones that hear first.
        self._to_update = dict.fromkeys(self.players[:: 1 if self.number % 2 else -1])
        self.play("blip")

    def _mark(self, player: Player, value: object) -> None:
        """Mark an answer. Network delay in both directions is not counted against the player."""
        sent = self.time - 2 * self.link_delay(player)
        if player in self._answers or player not in self._asked_at or sent > self._closes:
            return
        question = self.question
        if isinstance(value, int):
            text, is_right, vote = question.options[value], value in question.right, value
        else:
            is_right = marking.counts(text := str(value), self._accepted, self._in_table)
            vote = 0 if is_right else 1
        points = marking.points(sent - self._asked_at[player], self._limit_s)
        self._answers[player] = Answer(text, points if is_right else 0)
        self._to_update[player] = None
        self.votes[vote] += 1
        self.stats["answers"] += 1
        self.stats["right"] += is_right

    def _show_solution(self) -> None:
        self.stage = Stage.SOLUTION
        self._solution = "\n".join(self.question.solutions)
        self._to_update = dict.fromkeys(self._asked_at) | self._to_update
        self.play("clear")

    def _find_leaders(self) -> bool:
        """Update the leaders, and return whether there are any to show."""
        best = nlargest(drawing.MAX_LEADERS, self.players, key=lambda player: player.score)
        self._leaders = [player for player in best if player.score]
        return len(self.players) > 1 and bool(self._leaders)

    def _update_phone(self, player: Player) -> None:
        """Bring one phone up to date. Points wait for the solution, or they would give it away."""
        self._offered.pop(player, None)
        answer = self._answers.get(player)
        if self.stage is Stage.QUESTION and answer:
            player.note = "Your answer is in"
            self.card(player, f"{self.question.text[:450]}\n\n{answer.text}", self._heading())
        elif self.stage is Stage.QUESTION:
            self._asked_at[player], self._offered[player] = self.time, self._controls
            player.note = ""
            self.card(player, self.question.text, self._heading())
            self.buzz(player)
        elif self.stage is Stage.SOLUTION and player in self._asked_at:
            self._show_result(player, answer)
        elif self.hosted and self.stage is Stage.WELCOME:
            self.card(player, "The host will begin in a moment", self.title)
        else:
            self.card(player, "The next question is on its way", self.title)

    def _show_result(self, player: Player, answer: Answer | None) -> None:
        if answer is None:
            verdict = "Time is up. The answer was"
        elif answer.points:
            verdict = f"Right! +{answer.points}"
            player.score += answer.points
        else:
            verdict = "Not this time. The answer was"
        player.note = ""
        self.card(player, self._solution, verdict)
        self.play("score" if answer and answer.points else "thud", to=player)

    def _heading(self) -> str:
        return f"Question {self.number} of {self._count}"


def _shortened(text: str) -> str:
    return text if len(text) <= MAX_ANNOUNCED_CHARS else f"{text[: MAX_ANNOUNCED_CHARS - 1]}…"
