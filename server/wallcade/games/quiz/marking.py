"""Whether a typed answer counts, and what a right answer is worth."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz.distance import OSA

MOST_POINTS = 1000  # for an instant answer; one at the last moment gets half
SLIP_EVERY_CHARS, MAX_SLIPS = 5, 2  # so that Iraq is not Iran, and Austria is not Australia
ARTICLES = ("the", "a", "an")
NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
DIGITS = {word: str(number) for number, word in enumerate(NUMBER_WORDS.split())}
ACCENTS = re.compile("[\u0300-\u036f]")
# Letters whose accents Unicode does not take apart, as they are typed on an English keyboard.
PLAIN_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe"})
HYPHEN = re.compile(r"(?<=[^\W\d])-(?=[^\W\d])")  # between letters, so not a minus sign
LAST_LETTER = re.compile(r"(?<= )[a-z]$")  # which tells vitamin C from vitamin D
THOUSANDS = re.compile(r"(?<=\d)[,. ](?=\d{3}\b)")
NUMBER = re.compile(r"(?<!\w)-?\d+(?:\.\d+)?|\d+")
ROMAN_NUMERAL = re.compile("[ivx]+")


def points(seconds: float, limit_s: float) -> int:
    return round(MOST_POINTS * (1 - min(max(seconds / limit_s, 0), 1) / 2))


def counts(typed: str, accepted: Iterable[str]) -> bool:
    """Case, accents, punctuation and a slip or two are forgiven, but never in a number."""
    letters, numbers, _ = _reduce(typed)
    for wanted, wanted_numbers, last_letter in map(_reduce, accepted):
        slips = min(len(wanted) // SLIP_EVERY_CHARS, MAX_SLIPS)
        is_near = letters[:1] == wanted[:1] and OSA.distance(letters, wanted) <= slips
        if is_near and numbers == wanted_numbers and letters.endswith(last_letter):
            return True
    return False


@lru_cache(maxsize=1024)
def _reduce(text: str) -> tuple[str, tuple[str, ...], str]:
    """The characters that matter, the numbers among them, and a last letter that stands alone."""
    text = ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold())).replace("\u2212", "-")
    text = THOUSANDS.sub("", text.translate(PLAIN_LETTERS)).replace(",", ".")
    words = text.replace(" & ", " and ").rstrip(".!?").split()
    if len(words) > 1 and words[0] in ARTICLES:
        del words[0]
    phrase = HYPHEN.sub(" ", " ".join(words))
    words = [DIGITS.get(word, word) for word in phrase.split()]
    # A Roman numeral follows a name, as in Henry VIII.
    numerals = [word for word in words[1:] if ROMAN_NUMERAL.fullmatch(word)]
    kept = "".join(c for c in "".join(words) if c == "#" or unicodedata.category(c)[0] != "P")
    numbers = (*NUMBER.findall(" ".join(words)), *numerals)
    return kept or text, numbers, "".join(LAST_LETTER.findall(phrase))
