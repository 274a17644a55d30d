"""The word that is being drawn: which guesses match it, and the hint that guessers see."""

import re
from collections.abc import Mapping
from random import Random

from wallcade import Answers
from wallcade.languages.rude_names import is_rude

MAX_CHARS = 40  # of a word, as of a guess
# A guess with this share of the word's letters is "close". A typing slip never counts as right, or
# "horse" would pass for "house".
CLOSE = 0.75
HINTS_AT = (0.5, 0.75)  # shares of the time, at each of which one more letter is shown
LETTERS_PER_HINT = 3  # a word gets one hint for every this many letters, so none is spelled out


def check_row(row: Mapping[str, str]) -> None:
    if len(row["word"]) > MAX_CHARS:
        raise ValueError(f"a word may have at most {MAX_CHARS} characters.")
    if row["word"] and not any(map(str.isalnum, row["word"])):
        raise ValueError("a word needs a letter or a digit, or nobody could type it.")
    if is_rude(row["word"]):
        raise ValueError(
            f"nobody could send “{row['word']}”, since the filter for rude words stops it."
        )


class Word:
    def __init__(self, row: Mapping[str, str], random: Random) -> None:
        self.text = row["word"]
        texts = [
            text for each in [self.text, *re.split("[;,/]", row["also"])] if (text := each.strip())
        ]
        self._answers = Answers(texts)
        self._plurals = Answers(f"{text}s" for text in texts)
        letters = [at for at, letter in enumerate(self.text) if letter.isalnum()]
        self._hinted = random.sample(letters, min(len(letters) // LETTERS_PER_HINT, len(HINTS_AT)))

    def is_right(self, guess: str) -> bool:
        return guess in self._answers or guess in self._plurals

    def is_close(self, guess: str) -> bool:
        return self._answers.likeness(guess) >= CLOSE

    def hint(self, share_of_time: float) -> str:
        """A gap for each letter that is still hidden, such as "_ c _ · _ _ _ _ _"."""
        shown = self._hinted[: sum(share_of_time >= at for at in HINTS_AT)]
        return " ".join(
            "_" if letter.isalnum() and at not in shown else letter.replace(" ", "·")
            for at, letter in enumerate(self.text)
        )
