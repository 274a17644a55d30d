"""Makes questions of a table's rows, in Kahoot's form or a plain one, and chooses those to ask."""

import re
import unicodedata
import zlib
from dataclasses import dataclass, replace
from random import Random

from wallcade.languages.rude_names import is_rude

LETTERS = "ABCDEF"
WRONG = ("wrong 1", "wrong 2", "wrong 3")
NUMBERED = tuple(f"answer {number}" for number in range(1, len(LETTERS) + 1))
OPTIONAL_COLUMNS = ("answer", *WRONG, *NUMBERED, "correct", "time")
MIN_S, MAX_S = 5, 240
MAX_ANSWER_CHARS = 120
MAX_TYPED_CHARS = 60

Row = dict[str, str]


@dataclass(frozen=True)
class Question:
    text: str
    answers: tuple[str, ...]  # the choices, or for a typed question, every accepted answer
    right: frozenset[int] = frozenset()  # the indexes of the right choices
    seconds: int | None = None
    may_shuffle: bool = False  # numbered answers keep their order, for "All of these"

    @property
    def is_typed(self) -> bool:
        return not self.right

    @property
    def options(self) -> list[str]:
        """The choices, each with the letter by which the wall shows it."""
        return [f"{letter} · {text}" for letter, text in zip(LETTERS, self.answers, strict=False)]

    @property
    def right_answers(self) -> list[str]:
        return [self.answers[index] for index in sorted(self.right)] or [*self.answers]

    @property
    def solutions(self) -> list[str]:
        return [self.options[index] for index in sorted(self.right)] or [self.answers[0]]

    def shuffled(self, random: Random) -> "Question":
        if not self.may_shuffle:
            return self
        order = random.sample(range(len(self.answers)), len(self.answers))
        answers = tuple(self.answers[index] for index in order)
        return replace(self, answers=answers, right=frozenset(map(order.index, self.right)))


def check_row(row: Row) -> bool:
    """Raise ValueError for a bad row, or return False for one that is to be skipped.

    A Kahoot sheet may have rows with nothing but a time limit, and those are skipped.
    """
    if not any(cell for name, cell in row.items() if name != "time"):
        return False
    question = parse(row)
    most = MAX_TYPED_CHARS if question.is_typed else MAX_ANSWER_CHARS
    if max(map(len, question.answers)) > most:
        kind = "typed" if question.is_typed else "chosen"
        raise ValueError(f"an answer that is {kind} may have at most {most} characters.")
    if question.is_typed and all(map(is_rude, question.answers)):
        raise ValueError(
            f"nobody could send “{question.answers[0]}”, since the filter for rude words stops it. "
            "Add wrong answers, so that players choose it."
        )
    return True


def parse(row: Row) -> Question:
    text, seconds = row["question"], _seconds(row["time"])
    numbered = {number: row[name] for number, name in enumerate(NUMBERED, 1) if row[name]}
    if len(numbered) > 1:
        chosen = _right_numbers(row, numbered)
        right = frozenset(index for index, number in enumerate(numbered) if number in chosen)
        return Question(text, tuple(numbered.values()), right, seconds)
    answer = row["answer"] or next(iter(numbered.values()), row["correct"])
    accepted = tuple(filter(None, map(str.strip, answer.split("|"))))
    if not accepted:
        raise ValueError("this question has no answer.")
    if wrong := [row[name] for name in WRONG if row[name]]:
        if answer in wrong:
            raise ValueError(f"“{answer}” is both the right answer and a wrong one.")
        return Question(text, (answer, *wrong), frozenset({0}), seconds, may_shuffle=True)
    if not (row["answer"] or numbered) and re.fullmatch("[1-6A-F]", answer):
        raise ValueError(
            f"the correct answer is “{answer}”, but the row has no “Answer 1”, “Answer 2” and so "
            "on. If that is the answer itself, call its column “Answer”."
        )
    return Question(text, accepted, seconds=seconds)


def _right_numbers(row: Row, numbered: dict[int, str]) -> set[int]:
    """Return the numbers of the right answers.

    The cell may give numbers such as 1,3 (which a spreadsheet may have turned into 1.3), letters,
    or the full text of an answer.
    """
    given = row["correct"] or row["answer"]
    in_full = {number for number, text in numbered.items() if text.casefold() == given.casefold()}
    marks = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", given).upper().removesuffix(".0"))
    by_mark = {mark: number for number in numbered for mark in (str(number), LETTERS[number - 1])}
    marked = {by_mark[mark] for mark in marks} if by_mark.keys() >= set(marks) else set()
    # In Kahoot's form, digits give an answer's position even if the answers are numbers.
    is_kahoots = row["correct"] and all(map(str.isdigit, marks))
    if right := (marked or in_full) if is_kahoots else (in_full or marked):
        return right
    listed = ", ".join(map(str, numbered))
    raise ValueError(f"the correct answer must be one or more of {listed}, not “{given[:40]}”.")


def _seconds(cell: str) -> int | None:
    if not cell:
        return None
    found = re.fullmatch(r"(\d{1,3})(?:[.,]0{1,2})? ?(?:s|secs?|seconds)?", cell, re.IGNORECASE)
    if not (found and MIN_S <= int(found[1]) <= MAX_S):
        raise ValueError(
            f"the time limit must be from {MIN_S} to {MAX_S} seconds, not “{cell[:40]}”."
        )
    return int(found[1])


class Deck:
    """Deals rows so that none comes again until all have been asked, from round to round."""

    def __init__(self, rows: list[Row], asked: list[int], random: Random | None) -> None:
        """Without `random`, rows are dealt in the table's order."""
        self._rows = {zlib.crc32("\n".join(row.values()).encode()): row for row in rows}
        self._random = random
        self._in_round: set[int] = set()
        self.asked = [mark for mark in asked if mark in self._rows]  # the rows' checksums

    def __len__(self) -> int:
        return len(self._rows)

    def deal(self) -> Row:
        """Return the next row. A round gets no row twice, so it must not deal more than exist."""
        if len(self.asked) >= len(self._rows):
            self.asked = []
        used = self._in_round.union(self.asked)
        left = [mark for mark in self._rows if mark not in used]
        mark = self._random.choice(left) if self._random else left[0]
        self.asked.append(mark)
        self._in_round.add(mark)
        return self._rows[mark]
